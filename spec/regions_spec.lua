local cl = require "clua"
local grid = require "spec.grid"
local support = require "spec.support"

local ndimage, same, fails = cl.ndimage, support.same, support.fails

local function array_of(list, dtype)
  return cl.array(table.move(list, 1, #list, 1, {}), dtype):reshape(list.shape)
end

local function speckle(shape, density)
  math.randomseed(#shape)
  return grid.make(shape, function() return math.random() < density end)
end

-- One path, which winds from the border to the middle.
local function spiral(side)
  return grid.make({side, side}, function(p)
    local ring = math.min(p[1], p[2], side - 1 - p[1], side - 1 - p[2])
    return ring % 2 == 0 ~= (p[1] == ring + 1 and p[2] == ring)
  end)
end

local function positions_of(shape)
  return grid.make(shape, function(position) return position end)
end

-- Labels by flooding from each element in turn. Also gives the labels from which a step leads out of the array.
local function flooded(mask, structure)
  local shape, labels, count, open = mask.shape, {shape = mask.shape}, 0, {}
  local positions, steps = positions_of(shape), positions_of(structure.shape)
  local function flood(k)
    if not mask[k] or labels[k] then return end
    labels[k] = count
    for s, step in ipairs(steps) do
      local next = structure[s] and 0
      for axis, length in ipairs(shape) do
        local place = positions[k][axis] + step[axis] - 1
        next = next and place >= 0 and place < length and next * length + place
      end
      if next then flood(next + 1) elseif structure[s] then open[count] = true end
    end
  end
  for k = 1, #mask do
    if mask[k] and not labels[k] then count = count + 1 end
    flood(k)
    labels[k] = labels[k] or 0
  end
  return labels, count, open
end

-- The distances in a picture, by trying every element of the column and then of the row.
local function searched(mask, sampling)
  local squares, shape = {}, mask.shape
  for k, is_set in ipairs(mask) do squares[k] = is_set and math.huge or 0 end
  for axis, stride in ipairs {shape[2], 1} do
    squares = grid.make(shape, function(p)
      local least, own = math.huge, p[1] * shape[2] + p[2] + 1
      for gap = -p[axis], shape[axis] - 1 - p[axis] do
        least = math.min(least, squares[own + gap * stride] + (gap * sampling[axis]) ^ 2)
      end
      return least
    end)
  end
  for k, square in ipairs(squares) do squares[k] = math.sqrt(square) end
  return squares
end

local function within(ndim, steps)
  return grid.of(ndimage.generate_binary_structure(ndim, steps))
end

local DIAGONAL = {true, false, false, false, true, false, false, false, true, shape = {3, 3}}

for _, tuning in ipairs {"cpu", "gpu"} do
  local function tuned(name, ...)
    local arguments = {...}
    return support.tuned(tuning, function() return ndimage[name](table.unpack(arguments)) end)
  end

  describe("regions, shaped for a " .. tuning, function()
    local cases = {
      {speckle({70}, 0.6), within(1, 1)}, {speckle({41, 67}, 0.6), within(2, 1)}, {speckle({40, 1}, 0.5), within(2, 2)},
      {speckle({30, 64}, 0.4), within(2, 2)}, {speckle({25, 35}, 0.7), DIAGONAL}, {spiral(45), within(2, 1)},
      {speckle({9, 8, 34}, 0.3), within(3, 2)}, {speckle({5, 2, 4, 3}, 0.5), within(4, 1)},
    }

    it("are numbered by their first elements", function()
      for _, case in ipairs(cases) do
        local want, count = flooded(case[1], case[2])
        local labels, found = tuned("label", array_of(case[1]), {structure = array_of(case[2])})
        assert.same({"int32", count}, {labels.dtype, found})
        assert.same(want, grid.of(labels))
      end
    end)

    it("take as many launches for a spiral as for nothing", function()
      local winding, blank = array_of(spiral(45)), array_of(speckle({45, 45}, 0))
      assert.equal(1, select(2, tuned("label", winding)))
      assert.equal(support.cost(function() tuned("label", blank) end).launches,
        support.cost(function() tuned("label", winding) end).launches)
    end)

    it("are filled where they do not reach the border", function()
      for _, case in ipairs(cases) do
        local labels, _, open = flooded(case[1], case[2])
        local mask, want = {shape = labels.shape}, {shape = labels.shape}
        for k, label in ipairs(labels) do mask[k], want[k] = label == 0, not open[label] end
        assert.same(want, grid.of(tuned("binary_fill_holes", array_of(mask), {structure = array_of(case[2])})))
      end
    end)

    it("are as far from a zero as a search finds", function()
      local disc = grid.make({71, 40}, function(p) return (p[1] - 35) ^ 2 + (p[2] - 20) ^ 2 < 19 ^ 2 + p[1] end)
      for _, case in ipairs {{speckle({90, 37}, 0.99), {1, 1}}, {disc, {1, 1}}, {speckle({80, 9}, 0.7), {0.3, 7}}} do
        local got = tuned("distance_transform_edt", array_of(case[1]), {sampling = case[2]})
        grid.same(searched(case[1], case[2]), got, 2e-7)
      end
    end)
  end)
end

describe("masks", function()
  it("may be empty, or have no axes", function()
    local empty = cl.zeros({0, 3}, "bool")
    local labels, count = ndimage.label(empty)
    assert.same({{0, 3}, 0}, {labels.shape, count})
    assert.same({0, 3}, ndimage.binary_fill_holes(empty).shape)
    assert.same({0, 3}, ndimage.distance_transform_edt(empty).shape)
    labels, count = ndimage.label(cl.array(true))
    assert.same({1, 1}, {labels:totable(), count})
  end)

  it("have their holes filled along chosen axes", function()
    local row = {true, false, true}
    same({{true, true, true}}, ndimage.binary_fill_holes({row}, {axes = 2}))
    same({row}, ndimage.binary_fill_holes {row})
  end)

  it("with no zero are measured from before their corner, as in SciPy", function()
    same({{1, 2 ^ 0.5}, {2, 5 ^ 0.5}}, ndimage.distance_transform_edt {{true, true}, {true, true}}, 1e-6)
  end)

  it("are labelled inside cl.compile", function()
    local compiled = cl.compile(ndimage.label)
    compiled(cl.array {true, true, false})
    local labels, count = compiled(cl.array {true, false, true})
    assert.same({{1, 0, 2}, 2}, {labels:totable(), count})
  end)

  it("are checked", function()
    local mask = cl.ones({3, 3}, "bool")
    fails(function() ndimage.label(mask, {structure = {1, 1, 1}}) end, "label: the structure must have 2 axes")
    fails(function() ndimage.label(mask, {structure = {{1}}}) end, "length 3 along each axis")
    fails(function() ndimage.label(mask[1], {structure = {1, 1, 0}}) end, "symmetric")
    fails(function() ndimage.label(mask[1]:broadcast_to {1 << 30, 3}) end, "fewer than 2^31 - 1 elements")
    fails(function() ndimage.binary_fill_holes(cl.ones(2, "complex64")) end, "must be real")
    fails(function() ndimage.distance_transform_edt(mask, {sampling = {1, 0}}) end, "sampling must be positive")
    fails(function() ndimage.distance_transform_edt(mask, {return_distances = false}) end, "return_indices")
  end)
end)

describe("measurements", function()
  local a, labels = cl.array {{1.0, -2, 3}, {4, 8, -6}}, cl.array({{1, 3, 0}, {1, 1, 3}}, "int32")
  local index = {3, 1, 2}

  it("give an entry for each label that is asked for", function()
    same({-8, 13, 0}, ndimage.sum_labels(a, labels, index))
    same({-4, 13 / 3, 0 / 0}, ndimage.mean(a, labels, index), 1e-6)
    same({4, 74 / 9, 0 / 0}, ndimage.variance(a, labels, index), 1e-6)
    same({-6, 1, 0}, ndimage.minimum(a, labels, index))
    same({{0.75, 1.75}, {12 / 13, 8 / 13}, {0 / 0, 0 / 0}}, ndimage.center_of_mass(a, labels, index), 1e-6)
  end)

  it("give a number for one label, or for all together", function()
    assert.equal(13, ndimage.sum_labels(a, labels, 1))
    assert.equal(5, ndimage.sum_labels(a, labels))
  end)

  it("stay accurate in a huge region", function()
    local tenths = cl.full({2000, 1000}, 0.1):eval()
    same({2e5, 0, 0}, ndimage.sum_labels(tenths, cl.ones({2000, 1000}, "int32"):eval(), {1, 2, 3}), 1e-7)
  end)

  it("find each label's box", function()
    local boxes = ndimage.find_objects(labels)
    assert.same({{{1, 2}, {1, 2}}, false, {{1, 2}, {2, 3}}}, boxes)
    assert.same({2, 2}, a[boxes[3]].shape)
    assert.same({}, ndimage.find_objects(cl.zeros(0, "int32")))
  end)

  it("refuse bad arguments", function()
    fails(function() ndimage.mean(a, {1, 2}) end, "mean: shapes (2, 3) and (2)")
    fails(function() ndimage.mean(a, nil, 1) end, "index needs labels")
    fails(function() ndimage.maximum(a, labels, "all") end, "index must be an array, a list or a number")
    fails(function() ndimage.find_objects(a) end, "labels must be integers")
    fails(function() ndimage.find_objects(labels, 1 << 30) end, "at most 2^24 boxes")
  end)
end)
