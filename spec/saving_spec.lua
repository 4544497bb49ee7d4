-- When programs reach the disk cache. PoCL's wait, and other drivers' are saved at once.
local support = require "spec.support"

local quote = support.quote

local PRELUDE = [[
local x = cl.array({0}, "int32")
local function add(k) cl.program(("kernel void f(global int *x) { *x += %d; }"):format(k)).f(1, x) end
local function report() print(x:item(), cl.stats().compiles) end
local function count_binaries() os.execute "grep -ls poclbin cache/* | wc -l" end
]]

-- Runs in the folder, with a cache named relative to it.
local function run(folder, script, program)
  local command = "cd %s && CLUA_CACHE_DIR=cache exec timeout 300 %s -e %s"
  return (support.shell(command:format(quote(folder.path), program or "clua", quote(PRELUDE .. script))))
end

describe("a built program", function()
  it("is saved however the process exits", function()
    for _, ending in ipairs {"", "os.exit(0)", "os.exit(0, true)", "error()", "require 'lfs'.chdir '/'"} do
      local folder <close> = support.folder()
      run(folder, "add(1) collectgarbage() " .. ending, "lua5.4 -l cl=clua")
      assert.equal("1\t0\n", run(folder, "add(1) report()"), ending)
    end
  end)

  it("is found again by the process that built it", function()
    local folder <close> = support.folder()
    assert.equal("2\t1\n", run(folder, "add(1) add(1) report()"))
  end)

  if not support.runs_on "Portable Computing Language" then return end

  it("is not saved on PoCL before its context is destroyed", function()
    local folder <close> = support.folder()
    assert.equal("0\n1\n", run(folder, [[
      local other = cl.program("kernel void f(global int *x) {}", {context = cl.context()})
      add(1) count_binaries()
      other = nil for _ = 1, 3 do collectgarbage() end count_binaries()]]))
  end)

  it("waits among at most 64", function()
    local folder <close> = support.folder()
    local script = "for k = 1, 66 do add(k) end count_binaries() report() os.execute 'rm -r cache'"
    assert.equal("2\n2211\t66\n", run(folder, script))
    assert.equal("", (support.shell("ls " .. quote(folder.path))))
  end)

  it("is not saved in part, after PoCL's own cache was deleted", function()
    local folder <close> = support.folder()
    local program = ("env POCL_CACHE_DIR=%s/pocl clua"):format(quote(folder.path))
    -- PoCL itself may crash at the end of this.
    assert.matches("^1\t1\n", run(folder, "add(1) report() os.execute 'rm -r pocl'", program))
    assert.equal("1\t1\n", run(folder, "add(1) report()", program))
  end)

  it("does not delay a script that Ctrl-C ends", function()
    local folder <close> = support.folder()
    assert.matches("interrupted!", run(folder, "add(1) io.popen 'kill -INT $PPID' while true do end"))
    assert.equal("0\n", run(folder, "count_binaries()"))
  end)
end)
