local support = require "spec.support"

-- Oclgrind is a simulated device that prints every race and every access out of bounds.
local function simulate(script)
  local preamble = [[
    local values = {}
    for k = 1, 9000 do values[k] = k * 7919 % 1000 end
    local a = cl.array(values, "float32")
  ]]
  local command = "CLUA_TUNING=gpu CLUA_DEVICE=1 oclgrind --data-races clua -e "
  return (support.shell(command .. support.quote(preamble .. script)))
end

describe("under a race detector, the GPU shape", function()
  it("sorts long rows and short ones", function()
    assert.equal("555.0\t1000\n", simulate [[print(a:sort()[5000], a[{{1, 1000}}]:astype("int16"):argsort()[1])]])
  end)

  it("selects and scatters", function()
    assert.equal("4500\t5.0\n", simulate [[
      local z = cl.zeros(3)
      z[cl.array {1, 1, 3}] = {4, 5, 6}
      print(#a[a:ge(500)], z[1])
    ]])
  end)

  it("counts on chip and off it", function()
    assert.equal("2250\t280125.0\t9\n", simulate [[
      local function first(bins, weights) return a:histogram {bins = bins, range = {0, 1000}, weights = weights}[1] end
      print(first(4), first(4, a), first(10000))
    ]])
  end)
end)
