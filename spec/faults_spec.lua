-- Quick samples of spec/faults/. `scripts/prove faults endurance` runs the whole.
local support = require "spec.support"

local function run(arguments)
  local output, status = support.shell("shimmed spec/faults/" .. arguments)
  assert.equal(0, status, output)
  return output
end

describe("a failing allocation or OpenCL call", function()
  it("gives an error or the right result, leaks nothing and spoils no array", function()
    local output = run "sweep.lua 2"
    for _, kind in ipairs {"lua", "malloc", "opencl"} do
      assert.matches(kind .. ": [1-9]%d+ faults, of which [1-9]%d+ gave errors", output)
    end
  end)

  it("can be any that clua makes", function()
    local symbols = support.shell 'nm -D --undefined-only "$(dirname "$(command -v clua)")/libclua.so"'
    local shim, count = support.read "spec/faults/shim.c", 0
    for name in symbols:gmatch "U (cl%u%a+)" do
      assert(shim:find("\n[%u_]+%(" .. name .. "[,)]"), name .. " is not in the shim")
      count = count + 1
    end
    assert.is_true(count > 40)
  end)
end)

describe("memory and events stay flat", function()
  for name, steps in pairs {loop = 10000, expressions = 2000, plans = 400, snippets = 4, programs = 4} do
    it("in the run '" .. name .. "'", function()
      assert.matches("events +peak %d+", run(("endure.lua %s %d"):format(name, steps)))
    end)
  end
end)
