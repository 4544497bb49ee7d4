local cl = require "clua"
local grid = require "spec.grid"
local support = require "spec.support"

local ndimage, sample, same, fails = cl.ndimage, support.sample, support.same, support.fails

local MODES = {"reflect", "constant", "nearest", "mirror", "wrap"}

-- The position inside an axis of length n that has the value for k, one bounce at a time; nil for the constant.
local function inside(k, n, mode)
  while k < 0 or k >= n do
    if mode:find "constant" then return nil end
    if mode == "nearest" or n == 1 then return k < 0 and 0 or n - 1 end
    if mode:find "wrap" then k = k % n end
    if mode == "reflect" then k = k < 0 and -1 - k or 2 * n - 1 - k end
    if mode == "mirror" then k = k < 0 and -k or 2 * n - 2 - k end
  end
  return k
end

local function extended(list, position, mode, cval)
  for axis, n in ipairs(list.shape) do
    position[axis] = inside(position[axis], n, mode)
    if not position[axis] then return cval end
  end
  return grid.at(list, position)
end

describe("interpolation", function()
  local function interpolated(list, point, mode, order, cval)
    for axis, n in ipairs(list.shape) do
      local outside = point[axis] < 0 or point[axis] > n - 1
      if outside and mode == "constant" then return cval end
      if outside and mode == "wrap" then point[axis] = point[axis] % (n - 1) end
    end
    local sum = 0
    for corner = 0, (1 << #point) - 1 do
      local position, weight = {}, 1
      for axis, at in ipairs(point) do
        local side, fraction = corner >> axis - 1 & 1, order == 0 and math.floor(at % 1 + 0.5) or at % 1
        position[axis], weight = math.floor(at) + side, weight * (side == 1 and fraction or 1 - fraction)
      end
      sum = sum + weight * extended(list, position, mode, cval)
    end
    return sum
  end

  it("finds values between elements, in every mode", function()
    for _, shape in ipairs {{4}, {3, 4, 2}} do
      local a, coordinates = sample(shape), (sample({#shape, 200}, "float32", 2) * 0.5 + 1 / 256):eval()
      local list, rows = grid.of(a), coordinates:totable()
      for _, mode in ipairs {"grid-wrap", "grid-constant", table.unpack(MODES)} do
        for order = 0, 1 do
          local want = grid.make({200}, function(position)
            local point = {}
            for axis, row in ipairs(rows) do point[axis] = row[position[1] + 1] end
            return interpolated(list, point, mode, order, 3)
          end)
          grid.same(want, ndimage.map_coordinates(a, coordinates, {mode = mode, order = order, cval = 3}), 1e-6)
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
      return interpolated(list, {0.8 * p[1] - 0.6 * p[2] + 2.05, 0.6 * p[1] + 0.8 * p[2] - 1.1}, "constant", 1, 0)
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

  it("rounds integers, and keeps them in range", function()
    local got = ndimage.map_coordinates(cl.array({-2, 1, 2}, "int8"), {{0.5, 1.5, 1.25, 9}}, {cval = 300})
    assert.equal("int8", got.dtype)
    same({-1, 2, 1, 127}, got)
  end)

  it("refuses bad arguments", function()
    local a = sample {5, 6}
    fails(function() ndimage.zoom(a, 2, {order = 6}) end, "zoom: order must be from 0 to 5, got 6")
    fails(function() ndimage.zoom(a, -1) end, "out of range")
    fails(function() ndimage.map_coordinates(a, {{1}}) end, "coordinates for 1 axes, but the array has 2")
    fails(function() ndimage.map_coordinates(a, 1) end, "a row for each axis")
    fails(function() ndimage.map_coordinates(cl.zeros(0), {{1}}) end, "nothing to interpolate")
    fails(function() ndimage.affine_transform(a, {{1, 0}}) end, "a matrix of shape (1, 2)")
    fails(function() ndimage.affine_transform(a, {{1, 0}, {0}}) end, "row 2 of the matrix")
    fails(function() ndimage.affine_transform(a, {{1, 0, 0}, {0, 1, 0}, {1, 0, 1}}) end, "last row")
  end)
end)
