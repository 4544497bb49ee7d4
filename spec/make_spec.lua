local cl = require "clua"
local support = require "spec.support"
local same, fails = support.same, support.fails

describe("arrays from nothing", function()
  it("fills with zeros and ones, and takes no memory until it must", function()
    same({{0, 0, 0}, {0, 0, 0}}, cl.zeros {2, 3})
    same({1, 1}, cl.ones(2 ^ 1))
    same({true}, cl.ones(1, "bool"))
    assert.equal("float32", cl.zeros(1).dtype)
    assert.equal(0, support.cost(function() return cl.zeros(1 << 40) end).launches)
  end)

  it("copies the shape, dtype and context of a model", function()
    local context <close> = cl.context()
    local model = cl.array({{1, 2, 3}}, {dtype = "int16", context = context})
    for _, made in ipairs {model:zeros_like(), model:ones_like(), model:empty_like(), cl.full_like(model, 7)} do
      assert.same({{1, 3}, "int16", true}, {made.shape, made.dtype, made.context == context})
    end
    same({7, 7}, cl.full_like({{1}}, 7, {shape = 2, dtype = "float32"}))
  end)

  it("makes identity matrices", function()
    same({{1, 0}, {0, 1}}, cl.eye(2))
    same({{0, 1, 0}, {0, 0, 1}}, cl.eye(2, {M = 3, k = 1}))
    same({{0, 0}, {1, 0}}, cl.eye(2, {k = -1}))
    assert.same({0, 0}, cl.eye(0).shape)
  end)

  it("spaces values evenly, rounding each once", function()
    same(cl.array {-1, -0.8, -0.6, -0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8, 1}, cl.linspace(-1, 1, 11))
    same({0, 0.25, 0.5, 0.75}, cl.linspace(0, 1, 4, {endpoint = false}))
    same({3}, cl.linspace(3, 9, 1))
    same({}, cl.linspace(3, 9, 0))
    same({-2, -1, 1}, cl.linspace(-2, 1, 3, "int32"))
  end)

  it("counts as Lua's for does", function()
    local cases = {
      {1, 5}, {5, 1}, {10, 1, -4}, {1, 4.5}, {1, 2 ^ 2}, {0, 1, 0.25}, {1, 2, 0.1}, {0, 0.3, 0.1}, {3.0, 1, -1},
      {math.mininteger, math.maxinteger, 1 << 62}, {math.maxinteger - 2, math.maxinteger}, {0, -5, math.mininteger},
    }
    for _, case in ipairs(cases) do
      local want = {}
      for value = case[1], case[2], case[3] or 1 do want[#want + 1] = value end
      local got, whole = cl.range(table.unpack(case)), math.type(case[1] + (case[3] or 1)) == "integer"
      same(want, got, not whole and 1e-6 or nil)
      assert.equal(whole and "int64" or "float32", got.dtype)
    end
    same({1, 2, 3}, cl.range(3.0))
  end)

  it("counts as NumPy's arange does", function()
    same({0, 1, 2}, cl.arange(3))
    same({2, 5}, cl.arange(2, 8, 3))
    same({2, 5, 8}, cl.arange(2, 9, 3))
    same({3, 2}, cl.arange(3, 1, -1))
    same({}, cl.arange(3, 3))
    same({}, cl.arange(-1))
    same({0, 0.25, 0.5, 0.75}, cl.arange(0, 1, 0.25))
    assert.same({"float32", "uint8"}, {cl.arange(3.0).dtype, cl.arange(3, "uint8").dtype})
  end)

  it("makes grids that can be written", function()
    local x, y = cl.meshgrid(cl.array {1, 2, 3}, {7, 8})
    same({{7, 7, 7}, {8, 8, 8}}, y)
    x[{1, 1}] = 0
    same({{0, 2, 3}, {1, 2, 3}}, x)
    local rows, columns = cl.meshgrid({1, 2, 3}, {7, 8}, {indexing = "ij", sparse = true})
    assert.same({{3, 1}, {1, 2}}, {rows.shape, columns.shape})
  end)

  it("refuses bad arguments", function()
    fails(function() cl.zeros(3, 4) end, "zeros: ", "options", "4")
    fails(function() cl.ones(3, "float") end, "ones: ", "float")
    fails(function() cl.eye(2, {context = 1}) end, "eye: expected a context, got 1")
    fails(function() cl.eye(-1) end, "at least 0")
    fails(function() cl.range(1, 5, 0) end, "range: the step must not be zero")
    fails(function() cl.range(1, 2, 3, 4) end, "too many arguments")
    fails(function() cl.range(1e300) end, "too many for an array")
    fails(function() cl.arange(0 / 0) end, "must be finite")
    fails(function() cl.arange() end, "must be a number, got nil")
    fails(function() cl.linspace(0, 1, 2.5) end, "must be an integer, got 2.5")
  end)
end)
