local cl = require "clua"
local differences = require "spec.differences"
local support = require "spec.support"

local ndimage, same = cl.ndimage, support.same

describe("measurements", function()
  local labels, index = cl.array({1, 3, 0, 1, 1, 3}, "int32"), {3, 1, 2}

  it("take every real dtype", function()
    for _, dtype in ipairs {"float16", "float64", table.unpack(support.integer_dtypes)} do
      local sign = dtype:find "^u" and 1 or -1
      local a = cl.array({100, 2 * sign, 3, 120, 80, 6 * sign}, dtype)
      same({8 * sign, 300, 0}, ndimage.sum_labels(a, labels, index))
      same({2, math.sqrt(800 / 3), 0 / 0}, ndimage.standard_deviation(a, labels, index), 1e-6)
      same({math.max(2 * sign, 6 * sign), 120, 0}, ndimage.maximum(a, labels, index))
      assert.equal(dtype, ndimage.minimum(a, labels, index).dtype)
    end
    same({false, true, false}, ndimage.minimum({true, false, false, true, true, true}, labels, index))
  end)

  it("tell 64-bit numbers apart by their last bit, in both shapes", function()
    local high = 1 << 60
    local a = cl.array {high + 2, -high, 0, high + 1, high + 3, -high - 1}
    for _, tuning in ipairs {"cpu", "gpu"} do
      support.tuned(tuning, function()
        same({-high - 1, high + 1, 0}, ndimage.minimum(a, labels, index))
      end)
    end
  end)

  it("take NaN for the greatest number with a list, and show it without", function()
    local a = cl.array {1, 2, 3, 0 / 0, 5, 6}
    same({2, 1, 0}, ndimage.minimum(a, labels, index))
    same({6, 0 / 0, 0}, ndimage.maximum(a, labels, index))
    same(0 / 0, ndimage.minimum(a, labels, 1))
    same(2, ndimage.minimum(a, labels, 3))
  end)

  it("take any labels, and any index", function()
    local a = cl.array {1.0, 2, 4, 8}
    same({10, 1, 0, 10}, ndimage.sum_labels(a, {-5, 1 << 40, 0, 1 << 40}, {1 << 40, -5, 7, 1 << 40}))
    same({{5}, {8}}, ndimage.sum_labels(a, {0.1, 2, 0.1, 7}, {{0.1}, {7}}))
    same({}, ndimage.sum_labels(a, {1, 1, 2, 2}, {}))
    same({0, 0}, ndimage.maximum(cl.zeros(0), cl.zeros(0, "int32"), {1, 2}))
    same({4, 6}, ndimage.sum_labels({{1, 2}, {3, 4}}, {1, 2}, {1, 2}))
    same({34 / 15}, ndimage.center_of_mass(a), 1e-6)
    assert.same({{}}, ndimage.find_objects(cl.array(1)))
  end)

  it("work inside cl.compile", function()
    local means = cl.compile(ndimage.mean)
    means(cl.zeros(6):eval(), labels, cl.array {0, 2})
    same({4, 10 / 3}, means(cl.array {1.0, 2, 3, 4, 5, 6}, labels, cl.array {3, 1}), 1e-6)
  end)

  it("have gradients", function()
    local cases = {}
    for name in ("sum_labels mean variance standard_deviation minimum maximum center_of_mass"):gmatch "%S+" do
      cases[#cases + 1] = {name, function(a) return ndimage[name](a, labels, {3, 1}) end, differences.draw({6}, 1, 2)}
    end
    differences.check(cases)
  end)
end)

describe("distances", function()
  it("come with the indices of the nearest zeros, in any number of axes", function()
    for _, shape in ipairs {{50}, {40, 7}, {35, 4, 6}} do
      local mask, sampling = support.sample(shape):gt(-7), {2, 1, 0.5}
      local distances, indices = ndimage.distance_transform_edt(mask,
        {sampling = {table.unpack(sampling, 1, #shape)}, return_indices = true})
      local selectors, squares = {}, 0
      for axis, length in ipairs(shape) do
        local own = cl.range(length)
        for _ = axis + 1, #shape do own = own:expand_dims(-1) end
        selectors[axis], squares = indices[axis], squares + ((indices[axis] - own) * sampling[axis]) ^ 2.0
      end
      assert.is_false(mask[selectors]:any())
      same(cl.sqrt(squares), distances, 1e-6)
    end
  end)
end)

describe("holes", function()
  it("are found by spreading, where the structure has a direction", function()
    same({false, true, true, true}, ndimage.binary_fill_holes({0, 1, 0, 0}, {structure = {0, 1, 1}}))
  end)
end)
