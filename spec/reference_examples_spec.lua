-- Runs the example of each entry of lua/meta/, and checks what it shows. They need hundreds of kernels, which
-- Oclgrind builds thirty times faster than PoCL. With CLUA_DEVICE set they run on that device instead.
local cluster = require "spec.cluster"
local lfs = require "lfs"
local support = require "spec.support"
local reference = dofile "cli/reference.lua"

-- These run on the real device: they need sub-devices, several ranks, or Mesa, which crashes beside Oclgrind.
local LAUNCHERS = {
  ["context.lua"] = function(command) return command end,
  ["mpi.lua"] = function(command) return cluster.command(2, command) end,
  ["window.lua"] = support.on_display,
}

local function simulated(command)
  return os.getenv "CLUA_DEVICE" and command or support.oclgrind .. " " .. command
end

-- Whether the code has the last word of the entry's name, as a call.
local function calls(code, name)
  return code:find("[.:]" .. name:match "[%w_]+$" .. " ?[({\"[]") ~= nil
end

describe("the reference's examples in", function()
  local files = {}
  for name in lfs.dir "lua/meta" do files[#files + 1] = name:match ".*%.lua$" end
  table.sort(files)

  for _, file in ipairs(files) do
    local entries = reference.parse(support.read("lua/meta/" .. file)).entries

    it(file .. " call every function", function()
      local lacking = {}
      for _, entry in ipairs(entries) do
        if entry.kind == "function" and not calls(entry.example or "", entry.name) then
          table.insert(lacking, entry.name)
        end
      end
      assert.equal("", table.concat(lacking, " "))
    end)

    it(file .. " give what they show", function()
      local folder <close> = support.folder()
      local command = support.shown
      for _, entry in ipairs(entries) do
        if entry.example then
          support.write(folder.path .. "/" .. entry.name, entry.example)
          command = command .. " " .. entry.name
        end
      end
      command = (LAUNCHERS[file] or simulated)(command)
      local output, status = support.shell(("cd %s && %s >/dev/null"):format(support.quote(folder.path), command))
      assert.equal(0, status, output)
    end)
  end
end)

describe("a result that the manual shows", function()
  local function complaint(code)
    local folder <close> = support.folder()
    support.write(folder.path .. "/page", code)
    return (support.shell(("cd %s && %s page"):format(support.quote(folder.path), support.shown)))
  end

  it("may be rounded or cut short", function()
    assert.equal("", complaint "cl.array {{math.pi}, {-1e-7}}, 'so on'  --> {{3.142}, {-1e-07}}, so ...")
  end)

  it("is checked", function()
    assert.equal("page:2: it shows 3.15, but gives 3.14\n", complaint "\nprint(3.14)\n--> 3.15")
    for _, line in ipairs {"10001 --> 10000", "1 --> 1.0", "1e-9 --> 2e-9", "12 --> 1, 2", "{1, 2} --> {1}",
                           "cl.complex(1, 2) --> 1.0-2.0i", "cl.array {1} --> {1} int32 (1)", "nil --> false"} do
      assert.matches("it shows", complaint(line))
    end
  end)
end)
