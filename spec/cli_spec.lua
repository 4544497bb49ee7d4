local cl = require "clua"
local support = require "spec.support"

local function prints(want, command, want_status)
  assert.same({want, want_status or 0}, {support.shell(command)})
end

local function within(folder, command)
  return "cd " .. support.quote(folder.path) .. " && " .. command
end

describe("the clua program", function()
  it("has the module as `cl`, with a generational collector", function()
    prints("true\tgenerational\n", [[LUA_CPATH= clua -e 'print(cl == require "clua", collectgarbage "incremental")']])
  end)

  it("gives a script its arguments", function()
    local folder <close> = support.folder()
    support.write(folder.path .. "/-s.lua", "#!/usr/bin/env clua\nprint(arg[-2], arg[0], #arg, ...)")
    prints("clua\t-s.lua\t2\t-e\tb c\n", within(folder, "clua -- -s.lua -e 'b c'"))
  end)

  it("runs -e and -l in order", function()
    local folder <close> = support.folder()
    support.write(folder.path .. "/m.lua", "return x + 1")
    prints("2\t2\n", within(folder, "clua -ex=1 -l m -ln=m -e 'print(m, n)'"))
  end)

  it("runs standard input", function()
    prints("1\n", "echo 'print(1)' | clua")
    prints("a\n", "echo 'print(...)' | clua - a")
    prints("", "echo 'print(1)' | clua -e ''")
  end)

  it("runs LUA_INIT, except with -E", function()
    prints("1\n", "LUA_INIT=x=1 clua -e 'print(x)'")
    prints("2\n", "LUA_INIT=x=1 LUA_INIT_5_4=x=2 clua -e 'print(x)'")
    prints("nil\tfalse\n", [[LUA_INIT=x=1 LUA_PATH=mine clua -E -e 'print(x, package.path == "mine")']])
  end)

  it("shows warnings after -W", function()
    prints("Lua warning: b\n", [[clua -e 'warn "a"' -W -e 'warn "b"']])
  end)

  it("shows its version and usage", function()
    assert.matches("^clua " .. cl.version .. " %(Lua 5%.4%.%d+%)\n$", (support.shell "clua -v"))
    assert.matches("^usage: clua .*%-%-devices", (support.shell "clua --help"))
  end)

  it("refuses a bad command line", function()
    for option, message in pairs {["-x"] = "unrecognized option '-x'", ["-e"] = "'-e' needs an argument",
                                  ["--dev"] = "unrecognized option '--dev'", ["none.lua"] = "cannot open none.lua"} do
      local output, status = support.shell("clua " .. option)
      assert.matches("clua: " .. message, output, 1, true)
      assert.equal(1, status)
    end
  end)

  it("ends with the script's status", function()
    prints("", "clua -e 'os.exit(3)'", 3)
    prints("clua: mine\n", [[clua -e 'error(setmetatable({}, {__tostring = function() return "mine" end}))']], 1)
    assert.equal(1, select(2, support.shell "echo 'error()' | clua"))
  end)

  it("traces an error back through the user's code alone", function()
    local output, status = support.shell [[clua -e 'local function f() cl.progress(-1) end f()']]
    assert.equal(1, status)
    assert.matches("^clua: %(command line%):1: progress: the count must be at least 0, got %-1\nstack trace", output)
    assert.matches("in local 'f'", output)
    assert.not_matches("lua/clua", output)
  end)

  it("starts no driver for plain Lua", function()
    local count = [[print(select(2, io.open "/proc/self/maps":read "a":gsub("libpocl", "")))]]
    prints("0\n", "clua -e " .. support.quote(count))
  end)

  it("lists the devices, or says how to get one", function()
    local output, status = support.shell "clua --devices"
    assert.matches(cl.devices()[1].name, output, 1, true)
    assert.equal(0, status)
    local folder <close> = support.folder()
    output, status = support.shell("OCL_ICD_VENDORS=" .. support.quote(folder.path) .. " clua --devices")
    assert.matches("pocl-opencl-icd", output, 1, true)
    assert.equal(1, status)
  end)
end)
