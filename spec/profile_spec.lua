local support = require "spec.support"
local quote = support.quote

local SCRIPT = [[
local twice = cl.program("kernel void twice(global float *x) { x[get_global_id(0)] *= 2; }").twice
local a = cl.frombytes(("\0"):rep(4096), "float32")
for _ = 1, 1500 do twice(a.size, a) end
coroutine.wrap(function()
  for _ = 1, 3 do (a + 4):eval() end
end)()
print "done"
]]

describe("clua --profile", function()
  local function profile(name, script, option)
    local folder <close> = support.folder()
    support.write(folder.path .. "/" .. name, script)
    local inside = "cd " .. quote(folder.path) .. " && "
    local output, status = support.shell(inside .. "clua " .. option .. " " .. quote(name))
    local slices = support.shell(inside .. "python3 -c " .. quote [[
import json
for e in json.load(open("trace.json", encoding="utf-8"))["traceEvents"]:
    if e["ph"] == "X" and 0 <= e["ts"] < 1e9 and e["dur"] >= 0: print(e["name"], e["args"]["line"])]])
    return output, status, slices
  end

  it("ends with each kernel's line, calls, time, speed and compile time", function()
    local output, status, slices = profile("run.lua", SCRIPT, "--profile=trace.json")
    assert.equal(0, status)
    assert.matches("^done\nline +kernel +calls +device ms +%% +GB/s +compile ms\n", output)
    assert.matches("\nrun.lua:2 +%(upload%) +1 ", output)
    assert.matches("\nrun.lua:3 +twice +1500 +%d+%.%d+ +%d+%.%d +%S+ +%d+%.%d\n", output)
    assert.matches("\nrun.lua:5 +%S[^\n]- 3 +%d+%.%d+ +%S+ +%d+%.%d +%d+%.%d\n", output)
    assert.matches("\n1504 commands: ", output)
    assert.equal(1500, select(2, slices:gsub("twice run.lua:3\n", "")))
    assert.matches("(build) run.lua:1\n", slices, 1, true)
  end)

  it("reports after an error and after os.exit, and keeps the status", function()
    for ending, want in pairs {["error 'no'"] = 1, ["os.exit(3)"] = 3, ["os.exit(false, true)"] = 1} do
      local output, status = profile("end.lua", "cl.buffer 'abc' " .. ending, "--profile")
      assert.equal(want, status)
      assert.equal(1, select(2, output:gsub("end.lua:1 +%(upload%)", "")))
    end
  end)

  it("keeps an awkward file name as text", function()
    local output, _, slices = profile('a"\\\27\255é.lua', "cl.buffer 'abc'", "--profile=trace.json")
    assert.matches('a"\\??é.lua:1', output, 1, true)
    assert.equal('(upload) a"\\??é.lua:1\n', slices)
  end)

  it("refuses a trace that cannot be written before the script runs", function()
    local output, status = profile("run.lua", "print 'ran'", "--profile=missing/trace.json")
    assert.equal(1, status)
    assert.matches("^clua: cannot write missing/trace.json", output)
    assert.not_matches("ran\n", output)
  end)
end)
