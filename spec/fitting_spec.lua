local cl = require "clua"
local support = require "spec.support"
local same, fails = support.same, support.fails
local curve_fit, minimize = cl.optimize.curve_fit, cl.optimize.minimize

local function doubles(list) return cl.array(list, "float64") end

-- The best line through these is 1.1 x + 1.1, with squares of residuals that sum to 2.7.
local X, Y = doubles {0, 1, 2, 3}, doubles {1, 3, 2, 5}
local COVARIANCE = {{0.27, -0.405}, {-0.405, 0.945}}

describe("lstsq", function()
  it("gives the solution, the residuals, the rank and the singular values", function()
    local x, residuals, rank, s = cl.linalg.lstsq(doubles {{0, 1}, {1, 1}, {2, 1}, {3, 1}}, Y)
    same({{1.1, 1.1}, {2.7}, 2}, {x:totable(), residuals:totable(), rank}, 1e-14)
    same(20, (s[1] * s[2]) ^ 2, 1e-14)
  end)

  it("gives the shortest of many solutions", function()
    local x, residuals, rank = cl.linalg.lstsq(doubles {{1, 1}, {1, 1}, {1, 1}}, {1, 2, 3})
    same({{1, 1}, {}, 1}, {x:totable(), residuals:totable(), rank}, 1e-14)
  end)

  it("refuses bad input", function()
    fails(function() cl.linalg.lstsq(doubles {{1}, {2}}, {1, 0 / 0}) end, "lstsq: ", "NaN")
    fails(function() cl.linalg.lstsq(doubles {{1}, {2}}, Y) end, "lstsq: ", "(2, 1) and (4)")
  end)
end)

describe("polynomials", function()
  it("are fitted and evaluated", function()
    same({1.1, 1.1}, cl.polyfit(X, Y, 1), 1e-14)
    assert.equal(1, support.cost(function() same({1, 0, 3, 10}, cl.polyval(doubles {2, -3, 1}, X)) end).launches)
    fails(function() cl.polyfit(X, {1, 2}, 1) end, "polyfit: y must have a value")
    fails(function() cl.polyfit(X, Y, -1) end, "polyfit: the degree must be at least 0")
  end)
end)

describe("curve_fit", function()
  local function line(x, p) return p[1] * x + p[2] end

  it("gives the parameters and their covariance", function()
    local p, covariance = curve_fit(line, X, Y, {0, 0})
    same({1.1, 1.1}, p, 1e-12)
    same(COVARIANCE, covariance, 1e-12)
  end)

  it("takes differences of a model that cannot be differentiated, and finds a distant fit", function()
    local function rising(_, p)
      local values = {}
      for k = 1, 4 do values[k] = p[1] * (1 - math.exp(-p[2] * k)) end
      return values
    end
    same({200, 0.5}, (curve_fit(rising, X, rising(X, {200, 0.5}), {1, 1})), 1e-9)
    fails(function() curve_fit(rising, X, Y, {1, 1}, {maxfev = 1}) end, "curve_fit: the fit did not converge")
  end)

  it("refuses bad input", function()
    fails(function() curve_fit(line, X, {1, 2, 0 / 0, 4}, {0, 0}) end, "curve_fit: y is not finite")
    fails(function() curve_fit(line, X, {1, 2, 3}, {0, 0}) end, "curve_fit: f must return a real value for each of y")
    fails(function() curve_fit(line, X, Y, {0, 0, 0, 0, 0}) end, "4 values cannot determine 5 parameters")
    fails(function() curve_fit(function() error "no model" end, X, Y, {0}) end, "no model")
  end)
end)

describe("minimize", function()
  local function valley(x) return 100 * (x[2] - x[1] ^ 2) ^ 2 + (1 - x[1]) ^ 2 end

  it("follows Rosenbrock's valley", function()
    local x, result = minimize(valley, doubles {-1.2, 1})
    same({1, 1}, x, 1e-8)
    assert.is_true(result.converged and result.iterations < 50 and result.value < 1e-16)
  end)

  it("says when it has not converged", function()
    local _, result = minimize(valley, doubles {-1.2, 1}, {maxiter = 3})
    assert.same({false, 3}, {result.converged, result.iterations})
    assert.is_false(select(2, minimize(valley, doubles {0 / 0, 1})).converged)
    fails(function() minimize(function(x) return x end, X) end, "must return one real number")
  end)
end)
