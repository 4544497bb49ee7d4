local cl = require "clua"
local support = require "spec.support"
local same, fails, cost, sample = support.same, support.fails, support.cost, support.sample

local function plain(step, states, options)
  for _ = 1, options.times do
    local active, nexts = options.active and options.active(table.unpack(states)), {step(table.unpack(states))}
    for k, state in ipairs(states) do nexts[k] = active and cl.where(active, nexts[k], state) or nexts[k] end
    states = nexts
  end
  return states
end

-- Returns how many launches cl.iterate took.
local function agrees(step, states, options)
  local got
  local launches = cost(function() got = {cl.iterate(step, states, options)} end).launches
  for k, want in ipairs(plain(step, states, options)) do
    assert.same({want.dtype, want:broadcast_to(got[k].shape):tobytes()}, {got[k].dtype, got[k]:tobytes()})
  end
  return launches
end

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("cl.iterate in the " .. tuning .. " tuning", function()
    it("gives the bits of the plain loop, in one launch", function()
      support.tuned(tuning, function()
        local table_, rate = sample(7), sample({3, 1}, "float32", 2)
        local function step(x, half, count)
          return cl.sin(x) * rate + table_[count % 7 + 1], half + half * 0.1, count + 1
        end
        local states = {sample {3, 70}, cl.ones(70, "float16"), cl.zeros({}, "int32")}
        assert.equal(1, agrees(step, states, {times = 5, active = function(x) return x:lt(6) end}))
      end)
    end)
  end)
end

describe("cl.iterate", function()
  it("lets the states grow to the shape and dtype that the step gives them", function()
    local c = cl.complex(sample {4, 1} / 8, sample(5) / 8)
    agrees(function(z, n) return z * z + c, n + 1 end, {cl.zeros {}, cl.array(0)},
      {times = 4, active = function(z) return cl.abs(z):lt(2) end})
  end)

  it("gives states of their own, even after no turn", function()
    local x = cl.array {1.0, 2}
    local y, z = cl.iterate(function(a, b) return b, a end, {x, 5.0}, {times = 0})
    y[1] = 9
    same({{1, 2}, {5, 5}}, {x:totable(), z:totable()})
    same({}, cl.iterate(cl.exp, {cl.empty(0)}, {times = 3}))
  end)

  it("is recorded, and may hold another", function()
    local function double(a) return a * 2 end
    local f = cl.compile(function(x)
      return cl.iterate(function(a) return cl.iterate(double, {a}, {times = 2}) + 1 end, {x}, {times = 2})
    end)
    f(cl.zeros(2))
    same({21, 37}, f(cl.array {1.0, 2}))
  end)

  it("refuses what is not elementwise", function()
    local x, rng = cl.ones(3), cl.random.generator(1)
    local function with(step) return function() cl.iterate(step, {x}, {times = 2}) end end
    fails(with(function(a) return a:roll(1) end), "iterate: ", "elementwise")
    fails(with(function(a) return a / a:sum() end), "sum: ", "cl.iterate")
    fails(with(function(a) return a + rng:uniform(3) end), "uniform: ", "random numbers")
    fails(with(function(a) return a, a end), "its 1 states, got 2")
    fails(with(function(a) for _ = 1, 3000 do a = a + 1 end end), "at most 2048 operations")
    fails(function() cl.iterate(cl.exp, {x}) end, "times must be an integer")
    fails(function() cl.iterate(cl.exp, x, {times = 1}) end, "must be a list")
  end)

  it("takes parts of complex states, and masked writes to its own arrays", function()
    agrees(function(z)
      local re = z:real() + 1
      re[re:gt(2)] = 0
      return cl.complex(z:imag(), re)
    end, {sample(5, "complex64")}, {times = 3})
  end)

  it("keeps the digits of a Lua number beside doubles", function()
    local a = cl.iterate(function(x, k) return x * k, k end, {cl.ones(2, "float64"), 0.1}, {times = 2})
    assert.equal(0.1 * 0.1, a[1])
  end)

  it("refuses a write to an array from outside", function()
    local count = cl.zeros(1)
    fails(function() cl.iterate(function(x) return x + count:assign(count + 1) end, {0.0}, {times = 2}) end, "outside")
    same({1}, count:assign(count + 1))
  end)
end)
