local cl = require "clua"
local grid = require "spec.grid"
local support = require "spec.support"
local windows = require "spec.windows"

local ndimage, sample, same, fails = cl.ndimage, support.sample, support.same, support.fails

local function correlated(list, weights, mode, cval, origins)
  return windows.map(list, weights.shape, {mode = mode, cval = cval, origin = origins}, function(values)
    local sum = 0
    for k, value in ipairs(values) do sum = sum + weights[k] * value end
    return sum
  end)
end

local function correlated_along(list, axis, weights, mode, cval)
  local line = table.move(weights, 1, #weights, 1, {shape = {}})
  for k = 1, #list.shape do line.shape[k] = k == axis and #weights or 1 end
  return correlated(list, line, mode or "reflect", cval)
end

local function bell(sigma, radius)
  local weights, total = {}, 0
  for x = -radius, radius do total = total + math.exp(-x * x / (2 * sigma * sigma)) end
  for x = -radius, radius do weights[#weights + 1] = math.exp(-x * x / (2 * sigma * sigma)) / total end
  return weights
end

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("correlation shaped for a " .. tuning, function()
    for _, case in ipairs {
      {{300}, {7}}, {{3}, {20}}, {{1}, {4}}, {{9, 140}, {3, 4}}, {{2, 3}, {7, 9}}, {{4, 5, 6}, {2, 3, 3}},
      {{3, 60, 3}, {2, 5, 1}}, {{2, 7, 140}, {2, 4, 1}}, {{20, 40}, {21, 1}}, {{2, 3, 4, 2}, {2, 2, 3, 1}},
      {{2, 3, 4, 2}, {2, 2, 3, 3}},
    } do
      it(("takes %s by %s, in every mode"):format(table.concat(case[1], "x"), table.concat(case[2], "x")), function()
        local a, weights = sample(case[1]), sample(case[2], "float32", 2)
        for _, mode in ipairs(windows.MODES) do
          local options = {mode = mode, cval = 3}
          local got = support.tuned(tuning, function() return ndimage.correlate(a, weights, options) end)
          grid.same(correlated(grid.of(a), grid.of(weights), mode, 3), got, 1e-6)
        end
      end)
    end
  end)
end

describe("filters", function()
  local a = sample {5, 6}
  local list = grid.of(a)

  it("shift by origin, and reverse the weights to convolve", function()
    local weights = sample({3, 4}, "float32", 2)
    grid.same(correlated(list, grid.of(weights), "reflect", 0, {1, -2}),
      ndimage.correlate(a, weights, {origin = {1, -2}}), 1e-6)
    same(ndimage.correlate(a, weights, {origin = {1, -2}}),
      ndimage.correlate(a, weights, {axes = {2, 1}, origin = {-2, 1}}))
    same({0, 1, 2, 3, 4}, ndimage.convolve({0.0, 0, 1, 0, 0}, {0, 1, 2, 3, 4}))
    same({1, 2, 3, 4, 0}, ndimage.convolve({0.0, 0, 1, 0, 0}, {1, 2, 3, 4}))
    same({0, 1, 2, 3, 4}, ndimage.convolve({0.0, 0, 1, 0, 0}, {1, 2, 3, 4}, {origin = -1}))
  end)

  it("work along chosen axes, of any view", function()
    grid.same(correlated_along(list, 1, {1, 2, 4}), ndimage.correlate1d(a, {1, 2, 4}, {axis = 1}), 1e-6)
    grid.same(correlated_along(list, 1, {1, 2, 4}), ndimage.correlate(a, {1, 2, 4}, {axes = 1}), 1e-6)
    grid.same(correlated_along(grid.of(a.T), 2, {1, 2}), ndimage.correlate1d(a.T, {1, 2}), 1e-6)
    assert.same({0, 3}, ndimage.gaussian_filter(cl.zeros {0, 3}, 1).shape)
  end)

  it("blur with one pass for each axis", function()
    grid.same(correlated_along(correlated_along(list, 1, bell(2, 8), "wrap"), 2, bell(0.6, 2), "nearest"),
      ndimage.gaussian_filter(a, {2, 0.6}, {mode = {"wrap", "nearest"}}), 1e-6)
    grid.same(correlated_along(list, 2, bell(2, 3)), ndimage.gaussian_filter(a, {0, 2}, {truncate = 1.5}), 1e-6)
    grid.same(correlated_along(list, 1, bell(2, 1)), ndimage.gaussian_filter(a, 2, {radius = 1, axes = 1}), 1e-6)
    collectgarbage()
    local moved = support.cost(function() ndimage.gaussian_filter(a, 3):free() end)
    assert.same({2, 0, 0}, {moved.launches, moved.programs, moved.live_bytes})
  end)

  it("take a Gaussian's derivatives", function()
    local cubes = {}
    for x = -20, 20 do cubes[#cubes + 1] = x ^ 3 end
    for order, want in ipairs {3 * (2 ^ 2 + 1.5 ^ 2), 6 * 2, 6} do
      same(want, ndimage.gaussian_filter(cl.array(cubes, "float64"), 1.5, {order = order, truncate = 10})[23], 1e-9)
    end
  end)

  it("include the box, Sobel's and Laplace's", function()
    local function by(weights, mode) return correlated(list, grid.of(cl.array(weights, "float64")), mode, 0) end
    grid.same(by({{1 / 6, 1 / 6}, {1 / 6, 1 / 6}, {1 / 6, 1 / 6}}, "reflect"),
      ndimage.uniform_filter(a, {size = {3, 2}}), 1e-6)
    grid.same(by({{-1, -2, -1}, {0, 0, 0}, {1, 2, 1}}, "mirror"), ndimage.sobel(a, {axis = 1, mode = "mirror"}), 1e-6)
    grid.same(by({{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}, "constant"), ndimage.laplace(a, {mode = "constant"}), 1e-6)
  end)

  it("include Prewitt's, and those of one axis", function()
    grid.same(correlated_along(correlated_along(list, 2, {-1, 0, 1}), 1, {1, 1, 1}), ndimage.prewitt(a), 1e-6)
    grid.same(correlated_along(list, 1, {3, 2, 1}), ndimage.convolve1d(a, {1, 2, 3}, 1), 1e-6)
    grid.same(correlated_along(list, 2, {0.25, 0.25, 0.25, 0.25}, "wrap"),
      ndimage.uniform_filter1d(a, 4, {mode = "wrap"}), 1e-6)
    grid.same(correlated_along(list, 1, bell(0.7, 3)), ndimage.gaussian_filter1d(a, 0.7, 1), 1e-6)
  end)

  it("put a Gaussian's derivatives together", function()
    local function derivative(...) return ndimage.gaussian_filter(a, 1.1, {order = {...}}) end
    same(derivative(2, 0) + derivative(0, 2), ndimage.gaussian_laplace(a, 1.1), 1e-6)
    same(cl.hypot(derivative(1, 0), derivative(0, 1)), ndimage.gaussian_gradient_magnitude(a, 1.1), 1e-6)
  end)

  it("give the dtype that is asked for", function()
    local slopes = ndimage.sobel(cl.array({200, 100, 0}, "uint8"), {dtype = "int16"})
    assert.same({"int16", {-100, -200, -100}}, {slopes.dtype, slopes:totable()})
  end)

  it("wrap 64-bit integers, to the last bit with integer weights", function()
    local wide = cl.array({5, -3, math.mininteger}, "uint64")
    same({15, -9, math.mininteger}, ndimage.correlate1d(wide, {3}))
    same({12, math.mininteger, 1 << 62}, ndimage.correlate1d(wide, {2.5}))
  end)

  it("keep an integer dtype, cutting fractions off and wrapping", function()
    local bytes = cl.array({10, 20, 41, 0}, "uint8")
    assert.equal("uint8", ndimage.uniform_filter(bytes).dtype)
    same({13, 23, 20, 13}, ndimage.uniform_filter(bytes))
    same({10, 31, 236, 215}, ndimage.sobel(bytes))
    local white = cl.array({255, 255, 255, 255}, "uint8")
    for sigma = 0.5, 4, 0.25 do same(white, ndimage.gaussian_filter(white, sigma)) end
  end)

  it("take complex arrays and weights", function()
    local i = cl.complex(0, 1)
    local z = cl.array {1, i, 0}
    same({3 * i, 2, 3 * i}, ndimage.correlate1d(z, {2, 0, 1}, {mode = "constant", cval = i}))
    same({-i, 1, 0}, ndimage.correlate(z, {i}))
    same({i, -1, 0}, ndimage.convolve(z, {i}))
  end)

  it("hide a NaN behind a weight of zero", function()
    same({0 / 0, 4, 0 / 0}, ndimage.correlate({1, 0 / 0, 3}, {1, 0, 1}))
  end)

  it("refuse bad arguments", function()
    fails(function() ndimage.correlate(a, {1, 2}) end, "correlate: the weights must have 2 axes, got shape (2)")
    fails(function() ndimage.correlate1d(a, {}) end, "from 1 to 2^30 weights")
    fails(function() ndimage.correlate1d(a, {1, 2}, {origin = 1}) end, "origin must be from -1 to 0")
    fails(function() ndimage.sobel(a, {mode = "edge"}) end, "mode must be one of", "'edge'")
    fails(function() ndimage.laplace(a, {cval = "0"}) end, "cval must be a number")
    fails(function() ndimage.gaussian_filter(a) end, "sigma must be a number, got nil")
    fails(function() ndimage.gaussian_filter(a, -1) end, "must not be negative")
    fails(function() ndimage.gaussian_filter(a, 0 / 0) end, "must be finite")
    fails(function() ndimage.gaussian_filter(a, 1e12) end, "at most 2^19")
    fails(function() ndimage.gaussian_filter(a, {1, 2, 3}) end, "sigma has 3 entries, for 2 axes")
    fails(function() ndimage.laplace(a, 5) end, "table of options")
  end)
end)
