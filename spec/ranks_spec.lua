local cl = require "clua"
local grid = require "spec.grid"
local support = require "spec.support"
local windows = require "spec.windows"

local ndimage, sample, same, fails = cl.ndimage, support.sample, support.same, support.fails

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("a rank filter shaped for a " .. tuning, function()
    local function agrees(a, rank, options)
      local got = support.tuned(tuning, function() return ndimage.rank_filter(a, rank, options) end)
      grid.same(windows.ranked(a, rank, options), got, 0)
    end

    it("takes even and odd boxes, and those larger than the array, in every mode", function()
      for _, mode in ipairs(windows.MODES) do
        for _, rank in ipairs {1, 3, -2, -1} do
          agrees(sample {70}, rank, {size = {6}, origin = {-3}, mode = mode, cval = 2})
          agrees(sample {2, 3}, rank, {size = {7, 9}, mode = mode, cval = 2})
          agrees(sample {7, 35}, rank, {size = {4, 3}, origin = {1, -1}, mode = mode, cval = -2})
          agrees(sample {3, 4, 5}, rank, {size = {2, 3, 1}, mode = mode, cval = 9})
        end
      end
    end)

    it("takes a footprint", function()
      for _, rank in ipairs {1, 2, -1} do
        agrees(sample {6, 21}, rank, {footprint = sample({3, 4}, "bool"), origin = {0, 1}, mode = "mirror"})
      end
    end)

    it("takes a long window", function()
      agrees(sample {2, 300}, 40, {size = {1, 130}})
      agrees(sample {5000}, 1, {size = {130}, mode = "wrap"})
    end)

    it("takes a small window over a large array in one launch", function()
      local a = sample {253, 261}
      agrees(a, 5, {size = {3, 3}, mode = "constant", cval = 1})
      assert.equal(1, support.cost(function() ndimage.median_filter(a, 3) end).launches)
    end)
  end)
end

describe("rank filters", function()
  local a = sample {5, 6}

  it("name their ranks in several ways", function()
    for rank, got in pairs {ndimage.minimum_filter(a, 2), ndimage.percentile_filter(a, 25, 2),
      ndimage.median_filter(a, 2), ndimage.maximum_filter(a, 2)} do
      grid.same(windows.ranked(a, rank, {size = {2, 2}}), got, 0)
    end
    same(ndimage.maximum_filter(a, 3), ndimage.percentile_filter(a, 100, 3))
    same(ndimage.percentile_filter(a, 80, 3), ndimage.percentile_filter(a, -20, 3))
  end)

  it("work along chosen axes of a view, with a mode for each", function()
    same(ndimage.median_filter(a, {size = {3, 1}}).T, ndimage.median_filter(a.T, {size = 3, axes = {2}}))
    same(ndimage.minimum_filter(ndimage.minimum_filter(a, {size = {3, 1}, mode = "wrap"}), {size = {1, 4}}),
      ndimage.minimum_filter(a, {size = {3, 4}, mode = {"wrap", "reflect"}}))
  end)

  it("rank NaN last, and infinities in their place", function()
    local line = cl.array {1, 0 / 0, -math.huge, 2, math.huge}
    same({1, -math.huge, -math.huge, -math.huge, 2}, ndimage.minimum_filter(line, 3))
    same({1, 1, 2, 2, math.huge}, ndimage.median_filter(line, 3))
    same({0 / 0, 0 / 0, 0 / 0, math.huge, math.huge}, ndimage.maximum_filter(line, 3))
  end)

  it("take empty arrays", function()
    assert.same({0, 4}, ndimage.median_filter(cl.zeros {0, 4}, 3).shape)
    assert.same({0, 4}, ndimage.maximum_filter(cl.zeros {0, 4}, 3).shape)
  end)

  it("refuse bad arguments", function()
    fails(function() ndimage.median_filter(a) end, "median_filter: give a size or a footprint")
    fails(function() ndimage.rank_filter(a, 10, 3) end, "rank must be from 1 to 9")
    fails(function() ndimage.rank_filter(a, 0, 3) end, "rank must be from 1 to 9")
    fails(function() ndimage.percentile_filter(a, 101, 3) end, "percentile must be from -100 to 100")
    fails(function() ndimage.median_filter(a, {footprint = {1, 1}}) end, "the footprint must have 2 axes")
    fails(function() ndimage.median_filter(a, {footprint = {{0}}}) end, "an entry that is true")
    fails(function() ndimage.median_filter(a, 5000) end, "at most 2^24 elements")
    fails(function() ndimage.minimum_filter(a, {size = 3, origin = 2}) end, "origin must be from -1 to 1")
    fails(function() ndimage.minimum_filter(sample(3, "complex64"), 3) end, "must be real")
  end)
end)

describe("grey morphology", function()
  local a, heights = sample {5, 19}, sample({2, 3}, "float32", 2)

  it("subtracts heights to erode, and adds them turned round to dilate", function()
    local function extreme(pick, terms, origin)
      return windows.map(grid.of(a), {2, 3}, {origin = origin}, function(values)
        for k, term in ipairs(grid.of(terms)) do values[k] = values[k] + term end
        return pick(table.unpack(values))
      end)
    end
    grid.same(extreme(math.min, -heights), ndimage.grey_erosion(a, {structure = heights}), 0)
    grid.same(extreme(math.max, heights:flip(), {-1, 0}), ndimage.grey_dilation(a, {structure = heights}), 0)
  end)

  it("opens, closes, and gives what those remove", function()
    for _, options in ipairs {{size = {2, 3}}, {structure = heights}} do
      local opened = ndimage.grey_dilation(ndimage.grey_erosion(a, options), options)
      local closed = ndimage.grey_erosion(ndimage.grey_dilation(a, options), options)
      support.all_same {{opened, ndimage.grey_opening(a, options)}, {closed, ndimage.grey_closing(a, options)},
        {a - opened, ndimage.white_tophat(a, options)}, {closed - a, ndimage.black_tophat(a, options)}}
    end
  end)

  it("refuses bad arguments", function()
    fails(function() ndimage.grey_erosion(a) end, "give a size, a footprint or a structure")
    fails(function() ndimage.grey_erosion(a, {structure = {1, 2}}) end, "the structure must have 2 axes")
    fails(function() ndimage.grey_erosion(a, {structure = heights, footprint = {{1}}}) end, "the footprint's shape")
  end)
end)

describe("binary morphology", function()
  local function eroded(mask, structure, origin, outside)
    local options = {footprint = structure, origin = origin, mode = "constant", cval = outside}
    return cl.array(windows.ranked(mask:astype "uint8", 1, options), "bool"):reshape(mask.shape)
  end

  it("erodes across the ends of rows and words", function()
    for _, case in ipairs {
      {{200}, cl.ones(70, "bool"), {3}}, {{5, 67}, sample({3, 4}, "bool"), {1, -2}}, {{2, 3}, cl.ones({5, 7}, "bool")},
      {{4, 5, 9}, ndimage.generate_binary_structure(3, 1)}, {{20, 30}, cl.ones({6, 6}, "bool")},
    } do
      local mask = sample(case[1]):gt(-7.8)
      for outside = 0, 1 do
        same(eroded(mask, case[2], case[3], outside),
          ndimage.binary_erosion(mask, {structure = case[2], origin = case[3], border_value = outside}))
      end
    end
  end)

  it("dilates a point into the structure", function()
    local structure, point = sample({3, 5}, "bool"), cl.zeros({3, 5}, "bool")
    point[{2, 3}] = true
    same(structure, ndimage.binary_dilation(point, {structure = structure}))
  end)

  it("repeats within a mask, if need be until nothing changes", function()
    local places = cl.range(100)
    local seed, options = places:eq(10), {mask = places:ne(5) & places:ne(90), iterations = 7}
    same(places:gt(5) & places:le(17), ndimage.binary_dilation(seed, options))
    options.iterations = 0
    same(places:gt(5) & places:lt(90), ndimage.binary_dilation(seed, options))
  end)

  it("finds a cycle, and does not go round it for ever", function()
    local options = {structure = {1, 0, 1}, iterations = 1 << 40}
    same({true, false}, ndimage.binary_dilation({1, 0}, options))
    options.iterations = -1
    fails(function() ndimage.binary_dilation({1, 0}, options) end, "would never end")
  end)

  it("opens and closes", function()
    local mask = sample {9, 11}:gt(-4)
    same(ndimage.binary_dilation(ndimage.binary_erosion(mask)), ndimage.binary_opening(mask))
    same(ndimage.binary_erosion(ndimage.binary_dilation(mask)), ndimage.binary_closing(mask))
  end)

  it("refuses bad arguments", function()
    fails(function() ndimage.binary_erosion({{1}}, {structure = {1}}) end, "the structure must have 2 axes")
    fails(function() ndimage.binary_erosion({{1}}, {mask = {1}}) end, "the mask must have the array's shape (1, 1)")
    fails(function() ndimage.binary_erosion({1}, {iterations = 1.5}) end, "iterations")
  end)
end)
