local cl = require "clua"
local support = require "spec.support"
local same, optimize = support.same, cl.optimize

describe("least squares", function()
  for _, tuning in ipairs {"cpu", "gpu"} do
    it(("fit many points in single precision, in a %s's tuning"):format(tuning), function()
      support.tuned(tuning, function()
        local x = cl.linspace(-1, 2, 100003)
        local y = cl.polyval({0.5, -2, 0, 3}, x)
        local p, _, rank = cl.polyfit(x, y, 3, {full = true})
        same({{0.5, -2, 0, 3}, 4, "float32"}, {p:totable(), rank, p.dtype}, 1e-6)
        y[77777] = 0 / 0
        support.fails(function() cl.polyfit(x, y, 3) end, "polyfit: ", "not finite")
      end)
    end)
  end

  it("weigh alike in polyfit and curve_fit", function()
    local x, y, sigma = cl.range(9, "float64"), support.sample(9, "float64"), cl.range(9, "float64") / 4
    local function parabola(t, p) return cl.polyval(p, t) end
    local want, covariance = cl.polyfit(x, y, 2, {w = 1 / sigma, cov = "unscaled"})
    for _, given in ipairs {sigma, cl.eye(9, "float64") * sigma ^ 2} do
      local got = {optimize.curve_fit(parabola, x, y, {0, 0, 0}, {sigma = given, absolute_sigma = true})}
      same(want, got[1], 1e-10)
      same(covariance, got[2], 1e-10)
    end
  end)

  it("give an infinite covariance for parameters that cannot be told apart", function()
    local x = cl.range(5, "float64")
    local p, covariance = optimize.curve_fit(function(t, p) return (p[1] + p[2]) * t end, x, 3 * x, {1, 1})
    same({3, math.huge}, {p:sum(), covariance:min()}, 1e-12)
  end)
end)

for dtype, tolerance in pairs {float32 = 1e-4, float64 = 1e-7} do
  describe("in " .. dtype, function()
    it("curve_fit finds a narrow peak far from zero, among large values", function()
      local function peak(x, p) return p[1] * cl.exp(-((x - p[2]) / p[3]) ^ 2) + p[4] end
      local x, want = cl.linspace(9990, 10010, 5000, dtype), {3e8, 10001.5, 2, 4e7}
      same(want, (optimize.curve_fit(peak, x, peak(x, want), {1e8, 10000, 3, 0})), tolerance)
    end)

    it("minimize does not depend on the function's scale or offset, and keeps to its domain", function()
      local function valley(x) return (100 * (x[{{2, -1}}] - x[{{1, -2}}] ^ 2) ^ 2 + (1 - x[{{1, -2}}]) ^ 2):sum() end
      for _, f in ipairs {
        function(x) return valley(x) * 1e-12 end,
        function(x) return valley(x) + 1e4 end,
        function(x) return (30 * x - cl.log(30 * x) * 30):sum() end,
      } do
        local x, result = optimize.minimize(f, cl.full(10, 0.3, dtype))
        assert.is_true(result.converged)
        same(cl.ones(10), x, tolerance)
      end
      assert.is_false(select(2, optimize.minimize(cl.sum, cl.ones(10, dtype))).converged)
    end)
  end)
end
