local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local nan, inf = 0 / 0, math.huge

local function variance(values, ddof)
  local mean, squares = 0, 0
  for _, value in ipairs(values) do mean = mean + (value - values[1]) / #values end
  for _, value in ipairs(values) do squares = squares + (value - values[1] - mean) ^ 2 end
  return squares / (#values - (ddof or 0))
end

describe("var and std", function()
  it("stay accurate far from zero", function()
    local a = (sample(70001) + 1e7):eval()
    same(variance(a:totable()), a:var(), 1e-5)
    same(0.25, cl.array {1e7, 1e7 + 1}:var())
    same(2 / 3, cl.array {1 << 60, (1 << 60) + 1, (1 << 60) + 2}:var(), 1e-6)
  end)

  it("stay accurate where the first element is far from the rest", function()
    local a = sample(70001)
    a[1] = 1e6
    for _, tuning in ipairs {"cpu", "gpu"} do
      same(variance(a:totable()), support.tuned(tuning, function() return a:var() end), 1e-5)
    end
  end)

  it("work along an axis", function()
    local a, want = sample {37, 5}, {}
    for k, column in ipairs(a.T:totable()) do want[k] = math.sqrt(variance(column, 1)) end
    same(want, a:std {axis = 1, ddof = 1}, 1e-5)
  end)

  it("are real for complex numbers, and NaN for none", function()
    same(2, cl.array {cl.complex(1, 1), cl.complex(-1, -1)}:var())
    same(nan, cl.empty(0):var())
    fails(function() cl.var({1}, "int32") end, "var: dtype must be a float dtype")
  end)
end)

describe("reductions that skip NaN", function()
  it("give NaN only where there is nothing else", function()
    local a = cl.array {{4, nan, -2}, {nan, nan, nan}, {inf, nan, inf}}
    same({2, 0, inf}, a:nansum(2))
    same({1, nan, inf}, a:nanmean(2))
    same({-2, nan, inf}, a:nanmin(2))
    same({4, nan, inf}, a:nanmax(2))
    fails(function() cl.empty(0):nanmax() end, "nanmax: ")
  end)
end)

describe("norm", function()
  it("measures vectors", function()
    local v = cl.array {3.0, 0, -4}
    same({5, 7, 4}, {v:norm(), v:norm {ord = 1}, v:norm {ord = inf}}, 1e-6)
    same(91 ^ (1 / 3), v:norm {ord = 3}, 1e-5)
    same(5, cl.array {cl.complex(3, 4)}:norm())
  end)

  for _, tuning in ipairs {"cpu", "gpu"} do
    it("has the range of its dtype, in one launch of the " .. tuning .. " shape", function()
      support.tuned(tuning, function()
        local rows = cl.array {{3e20, 4e20}, {3e-30, -4e-30}, {3, 4}, {3e38, 1e-38}, {0, 0}, {inf, 1}, {nan, 1e30}}
        local got
        assert.equal(1, support.cost(function() got = rows:norm {axis = 2}:totable() end).launches)
        got[2] = got[2] * 1e30
        same({5e20, 5, 5, 3e38, 0, inf, nan}, got, 2e-7)
      end)
    end)
  end

  it("has that range for doubles, complex numbers and other orders", function()
    for _, unit in ipairs {1e300, 1e-300} do
      same(5, cl.array({cl.complex(3 * unit, 4 * unit)}, "complex128"):norm() / unit, 1e-15)
    end
    for _, unit in ipairs {1e30, 1e-30} do
      same(91 ^ (1 / 3), cl.array {3 * unit, 0, -4 * unit}:norm(3) / unit, 1e-5)
    end
  end)

  it("has a gradient there, and at zero", function()
    same({0.6, -0.8}, cl.grad(cl.norm)(cl.array {3e20, -4e20}), 1e-6)
    same({0, 0}, cl.grad(cl.norm)(cl.array {0.0, 0.0}))
  end)

  it("measures matrices", function()
    local m = cl.array {{1.0, -2}, {-3, 4}}
    same({math.sqrt(30), 6, 7}, {m:norm {ord = "fro"}, m:norm {ord = 1}, m:norm {ord = inf}}, 1e-6)
    fails(function() m:norm {ord = 2} end, "norm: ord of a matrix must be")
  end)
end)

describe("closeness and bounds", function()
  it("compares whole arrays", function()
    local a = cl.array {1, nan}
    assert.is_true(a:array_equal({1, nan}, {equal_nan = true}))
    assert.is_false(cl.array({1, 1}, "uint64"):array_equal {1})
    same({true, false, true, false, false}, cl.isclose({1, 1, inf, 1, nan}, {1.05, 1.2, inf, inf, nan}, {rtol = 0.1}))
    assert.is_false(cl.allclose({16777217}, {16777216}, {rtol = 0}))
  end)

  it("replaces what is not finite", function()
    same({0, 65504, -1, 2}, cl.array({nan, inf, -inf, 2}, "float16"):nan_to_num {neginf = -1})
    same({cl.complex(7, 1)}, cl.array {cl.complex(nan, 1)}:nan_to_num {nan = 7})
  end)

  it("rounds to decimals", function()
    same({0.12, -2.5, 1e308, nan}, cl.array({0.125, -2.499, 1e308, nan}, "float64"):round {decimals = 2})
    same({20, 20, -1230}, cl.round({15, 25, -1234}, {decimals = -1}))
    same({15}, cl.round({15}, {decimals = 1}))
    support.fails(function() cl.round({0.5}, {decimals = 39}) end, "round: decimals is out of range for float32")
  end)

  it("clips", function()
    same({0, 0.5, 1, nan}, cl.clip({-1, 0.5, 2, nan}, 0, 1))
    same({0, 255}, cl.array({0, 255}, "uint8"):clip(nil, 300))
  end)
end)
