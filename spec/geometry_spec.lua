local cl = require "clua"
local grid = require "spec.grid"
local splines = require "spec.splines"
local support = require "spec.support"

local ndimage, sample, same, fails = cl.ndimage, support.sample, support.same, support.fails

describe("interpolation", function()
  it("finds values between elements, in every mode", function()
    for shape, orders in pairs {[{4}] = {0, 1, 4, 5}, [{3, 4, 2}] = {1}} do
      local a, coordinates = sample(shape), (sample({#shape, 200}, "float32", 2) * 0.5 + 1 / 256):eval()
      local list, rows = grid.of(a), coordinates:totable()
      for _, mode in ipairs(splines.MODES) do
        for _, order in ipairs(orders) do
          local want = grid.make({200}, function(position)
            local point = {}
            for axis, row in ipairs(rows) do point[axis] = row[position[1] + 1] end
            return splines.value(list, point, order, mode, 3)
          end)
          local options = {mode = mode, order = order, cval = 3, prefilter = false}
          grid.same(want, ndimage.map_coordinates(a, coordinates, options), 1e-6)
        end
      end
    end
  end)

  it("is safe with any coordinate", function()
    local wild = cl.array {{0 / 0, math.huge, -math.huge, 1e30, -1e30}}
    same({7, 7, 7, 7, 7}, ndimage.map_coordinates({1.0, 1, 1}, wild, {cval = 7}))
    same({7, 7, 7, 7, 7}, ndimage.map_coordinates({1.0, 1, 1}, wild, {cval = 7, mode = "grid-constant"}))
    for _, mode in ipairs {"reflect", "mirror", "nearest", "wrap", "grid-wrap"} do
      same({1, 1, 1, 1, 1}, ndimage.map_coordinates({1.0, 1, 1}, wild, {mode = mode}))
    end
  end)

  it("fuses with its coordinates and its result", function()
    local a, x = cl.array {{0.0, 10}, {20, 30}}, cl.array {0.0, 1}
    local result = ndimage.map_coordinates(a, {x * 0.5, x}) + 1
    assert.equal(1, support.cost(function() result:eval() end).launches)
    same({1, 21}, result)
  end)

  it("transforms by a matrix in any of its forms, with one kernel", function()
    local a = sample {5, 6}
    local list = grid.of(a)
    local want = grid.make({4, 7}, function(p)
      return splines.value(list, {0.8 * p[1] - 0.6 * p[2] + 2.05, 0.6 * p[1] + 0.8 * p[2] - 1.1}, 1, "constant", 0)
    end)
    grid.same(want, ndimage.affine_transform(a, {{0.8, -0.6}, {0.6, 0.8}},
      {offset = {2.05, -1.1}, output_shape = {4, 7}}), 1e-6)
    assert.equal(0, support.cost(function()
      local homogeneous = cl.array({{0.8, -0.6, 2.05}, {0.6, 0.8, -1.1}, {0, 0, 1}}, "float64")
      grid.same(want, ndimage.affine_transform(a, homogeneous, {output_shape = {4, 7}}), 1e-6)
      same({{list[8], list[10], list[12]}, {list[14], list[16], list[18]}},
        ndimage.affine_transform(a, {1, 2}, {offset = 1, output_shape = {2, 3}}))
    end).programs)
  end)

  it("zooms", function()
    same({0, 2, 4, 6}, ndimage.zoom({0.0, 6}, 2), 1e-6)
    same({0, 6}, ndimage.zoom({0.0, 1, 2, 3, 6}, 0.5))
    same({0, 0, 6, 6}, ndimage.zoom({0.0, 6}, 2, {order = 0}))
    same({0, 1.5, 4.5, 6}, ndimage.zoom({0.0, 6}, 2, {grid_mode = true, mode = "nearest"}))
    for n = 2, 60 do assert.equal(1, ndimage.zoom({0.0, 0, 0, 0, 0, 0, 0, 1}, n / 8):totable()[n]) end
  end)

  for _, tuning in ipairs {"cpu", "gpu"} do
    it("zooms a volume with a kernel shaped for a " .. tuning, function()
      local a = sample {19, 4, 5, 2}
      local list = grid.of(a)
      for _, mode in ipairs {"constant", "reflect", "grid-wrap"} do
        local want = grid.make({38, 6, 10, 2}, function(p)
          return splines.value(list, {p[1] / 2 - 0.25, (p[2] - 0.25) / 1.5, p[3] / 2 - 0.25, p[4]}, 1, mode, 3)
        end)
        local function zoom() return ndimage.zoom(a, {2, 1.5, 2, 1}, {mode = mode, cval = 3, grid_mode = true}) end
        grid.same(want, support.tuned(tuning, zoom), 1e-6)
      end
    end)
  end

  it("finds the coefficients of a spline through the elements", function()
    local a = sample({45}, "float64")
    for order = 2, 5 do
      for _, mode in ipairs {"mirror", "reflect", "grid-wrap"} do
        local coefficients = grid.of(ndimage.spline_filter(a, {order = order, mode = mode}))
        grid.same(grid.make({45}, function(p) return splines.value(coefficients, p, order, mode) end), a, 1e-14)
      end
    end
  end)

  it("shifts and rotates by cubic splines", function()
    local cubes = {}
    for x = -30, 29 do cubes[#cubes + 1] = x ^ 3 end
    same(1.75 ^ 3, ndimage.shift(cl.array(cubes, "float64"), 0.25):totable()[33], 1e-9)
    local a = cl.array({{1, 2, 3}, {4, 5, 6}}, "float64")
    same({{3, 6}, {2, 5}, {1, 4}}, ndimage.rotate(a, 90), 1e-14)
    same({{6, 5, 4}, {3, 2, 1}}, ndimage.rotate(a, -180), 1e-14)
    assert.same({3, 7, 4}, ndimage.rotate(sample {2, 7, 3}, 30, {axes = {3, 1}, order = 1}).shape)
  end)

  it("rounds integers, and keeps them in range", function()
    local got = ndimage.map_coordinates(cl.array({-2, 1, 2}, "int8"), {{0.5, 1.5, 1.25, 9}}, {cval = 300})
    assert.equal("int8", got.dtype)
    same({-1, 2, 1, 127}, got)
  end)

  it("refuses bad arguments", function()
    local a = sample {5, 6}
    fails(function() ndimage.zoom(a, 2, {order = 6}) end, "zoom: order must be from 0 to 5, got 6")
    fails(function() ndimage.spline_filter(a, 1) end, "order must be from 2 to 5")
    fails(function() ndimage.shift(a, {1}) end, "the shift has 1 entries, for 2 axes")
    fails(function() ndimage.shift(a * cl.complex(0, 1), 1, "float32") end, "dtype must be complex")
    fails(function() ndimage.shift(cl.ones {2, 2, 2, 2, 2, 2, 2}, 1, {order = 5}) end, "more than 2^16 elements")
    fails(function() ndimage.rotate(a[1], 10) end, "at least two axes")
    fails(function() ndimage.rotate(a, 10, {axes = 1}) end, "axes must name two axes")
    fails(function() ndimage.rotate(a, 0 / 0) end, "angle must be finite")
    fails(function() ndimage.zoom(a, -1) end, "out of range")
    fails(function() ndimage.map_coordinates(a, {{1}}) end, "coordinates for 1 axes, but the array has 2")
    fails(function() ndimage.map_coordinates(a, 1) end, "a row for each axis")
    fails(function() ndimage.map_coordinates(cl.zeros(0), {{1}}) end, "nothing to interpolate")
    fails(function() ndimage.affine_transform(a, {{1, 0}}) end, "a matrix of shape (1, 2)")
    fails(function() ndimage.affine_transform(a, {{1, 0}, {0}}) end, "row 2 of the matrix")
    fails(function() ndimage.affine_transform(a, {{1, 0, 0}, {0, 1, 0}, {1, 0, 1}}) end, "last row")
  end)
end)
