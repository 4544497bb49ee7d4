local cl = require "clua"
local differences = require "spec.differences"
local grid = require "spec.grid"
local splines = require "spec.splines"
local support = require "spec.support"

local ndimage, sample, same, draw = cl.ndimage, support.sample, support.same, differences.draw

describe("splines", function()
  for order = 0, 5 do
    it(("of order %d are read in every mode, by each kernel"):format(order), function()
      local a = sample({35, 66}, "float64")
      local list = grid.of(a)
      for _, mode in ipairs(splines.MODES) do
        local options = {order = order, mode = mode, cval = 3, prefilter = false}
        local want = grid.make(a.shape, function(p)
          return splines.value(list, {p[1] + 7.3, p[2] - 5.6}, order, mode, 3)
        end)
        for _, tuning in ipairs {"cpu", "gpu"} do
          grid.same(want, support.tuned(tuning, function() return ndimage.shift(a, {-7.3, 5.6}, options) end), 1e-12)
        end
        options.offset = {7.3, -5.6}
        grid.same(want, ndimage.affine_transform(a, {1, 1}, options), 1e-12)
      end
    end)
  end

  it("pass through the elements in every mode", function()
    local a = sample({30, 25}, "float64")
    for _, mode in ipairs(splines.MODES) do
      for order = 2, 5 do same(a, ndimage.affine_transform(a, {1, 1}, {order = order, mode = mode}), 1e-12) end
    end
  end)

  it("keep each dtype, or give another", function()
    for _, dtype in ipairs {"float16", "complex64", table.unpack(support.integer_dtypes)} do
      local shifted = ndimage.shift(cl.array({10, 20, 70, 40}, dtype), 1, {cval = 5})
      assert.equal(dtype, shifted.dtype)
      same({5, 10, 20, 70}, shifted, 1e-6)
    end
    same({0, 1.5}, ndimage.shift(cl.array({1, 2}, "uint8"), 0.5, {order = 1, dtype = "float32"}))
    assert.same({0, 6}, ndimage.zoom(cl.zeros {0, 3}, 2, {order = 3}).shape)
  end)

  it("stay accurate in single precision", function()
    local a = cl.random.generator(1):uniform {300, 310}
    assert.is_true((ndimage.rotate(a, 20) - ndimage.rotate(a, 20, "float64")):abs():max() < 2e-6)
  end)

  it("leave channels apart", function()
    local a = sample({9, 3, 11}, "float64")
    same(ndimage.rotate(a[{{}, 2}], 40), ndimage.rotate(a, 40, {axes = {1, 3}})[{{}, 2}], 1e-12)
  end)

  it("have gradients", function()
    local a, at, cases = draw {4, 5}, draw({2, 20}, -6, 10), {}
    for k, mode in ipairs(splines.MODES) do
      local options = {mode = mode, order = 2 + k % 4, cval = 0.3}
      cases[#cases + 1] = {mode, function(x, y) return ndimage.map_coordinates(x, y, options) end, a, at}
      cases[#cases + 1] = {"zoom, " .. mode, function(x) return ndimage.zoom(x, 1.6, options) end, a}
    end
    cases[#cases + 1] = {"rotate", function(x) return ndimage.rotate(x, 25) end, draw {4, 5, 2}}
    cases[#cases + 1] = {"complex", function(x) return ndimage.shift(x, 0.4) end, draw({6}, -1, 1, true)}
    differences.check(cases)
  end)
end)
