local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local nan, inf = 0 / 0, math.huge

local function below(a, b)
  if type(a) == "boolean" then return b and not a end
  return a < b or (a == a and b ~= b)
end

local function stable_order(values, descending)
  local order = {}
  for k = 1, #values do order[k] = k end
  table.sort(order, function(i, j)
    local a, b = values[i], values[j]
    if descending then a, b = b, a end
    return below(a, b) or (not below(b, a) and i < j)
  end)
  return order
end

-- Every bit pattern can occur, and a third of the elements repeat an earlier one.
local function noise(rows, length, dtype)
  local size, parts = cl.empty(0, dtype).itemsize, {}
  for k = 1, rows * length do
    parts[k] = k % 3 == 0 and parts[math.random(k - 1)] or string.pack("i8", math.random(0)):sub(1, size)
  end
  return cl.frombytes(table.concat(parts), dtype, {rows, length})
end

local function check_places(a, descending)
  local got = a:argsort {descending = descending}:totable()
  for r, row in ipairs(a:totable()) do same(stable_order(row, descending), got[r]) end
end

local function check_bits(a, descending)
  local bytes, size, want = a:tobytes(), a.itemsize, {}
  for r, row in ipairs(a:totable()) do
    for _, k in ipairs(stable_order(row, descending)) do
      local at = ((r - 1) * #row + k - 1) * size
      want[#want + 1] = bytes:sub(at + 1, at + size)
    end
  end
  assert.is_true(table.concat(want) == a:sort {descending = descending}:tobytes())
end

describe("sort", function()
  before_each(function() math.randomseed(7) end)

  for _, tuning in ipairs {"cpu", "gpu"} do
    it("is stable at the sizes where its " .. tuning .. " kernels change over", function()
      support.tuned(tuning, function()
        for k, length in ipairs {1, 2, 9, 128, 129, 2048, 2049, 4095, 4096, 4097, 6145, 32769} do
          local a = noise(length < 10 and 2100 or length < 5000 and 2 or 1, length, "float32")
          check_places(a, k % 2 == 0)
          check_bits(a, k % 2 == 1)
        end
      end)
    end)

    it("orders keys of every width in its " .. tuning .. " shape", function()
      support.tuned(tuning, function()
        for _, length in ipairs {50, 33000} do
          check_bits(noise(1, length, "int8"), false)
          check_bits(noise(1, length, "uint8"), true)
          check_places(noise(1, length, "float16"), true)
          check_places(noise(1, length, "int64"), false)
        end
        check_places(sample({2, 9000}, "int64"), true)
      end)
    end)
  end

  it("orders the other dtypes", function()
    check_bits(noise(2, 100, "float64"), false)
    check_bits(noise(2, 100, "int32"), false)
    check_bits(noise(2, 100, "uint32"), true)
    same({false, true, true}, cl.array {true, false, true}:sort())
    same({3, 2, 1}, cl.array({-1, math.mininteger, 5}, "uint64"):argsort())
  end)

  it("puts NaN of either sign last, and keeps equal zeros in order", function()
    local a = cl.array {nan, 0.0, inf, -nan, -0.0, -inf, 0.0}
    same({6, 2, 5, 7, 3, 1, 4}, a:argsort())
    same({1, 4, 3, 2, 5, 7, 6}, a:argsort {descending = true})
  end)

  it("sorts millions", function()
    local n = 3000017
    local numbers = cl.range(n)
    assert.is_true((numbers * 7919 % n + 1):astype("int32"):sort():array_equal(numbers))
  end)

  it("works along any axis of any view, and leaves it alone", function()
    local a = cl.array {{3.0, 1, 2}, {0, 5, 2}}
    same({{0, 1, 2}, {3, 5, 2}}, a:sort(1))
    same({{2, 1, 1}, {1, 2, 2}}, a:argsort {axis = -2})
    same({0, 2, 5}, a[2]:sort())
    same({{3, 1, 2}, {2, 1, 3}}, a:flip():argsort())
    same({{3, 1, 2}, {0, 5, 2}}, a)
    same({3, 1}, a:sort(1).strides)
    same({3, 0}, cl.zeros {3, 0}:argsort().shape)
    same({0, 3}, cl.zeros {0, 3}:sort().shape)
  end)

  it("refuses what has no order", function()
    fails(function() cl.empty(2, "complex64"):sort() end, "sort: complex64 values have no order")
    fails(function() cl.empty(2):argsort(2) end, "axis 2 is out of range")
    fails(function() cl.empty(2):sort {descending = 1} end, "descending must be true or false")
  end)
end)

describe("unique", function()
  it("gives the values, first indices, inverse and counts", function()
    local values, first, inverse, counts = cl.array {{5, nan, 1}, {5, nan, 5}}:unique {
      return_index = true, return_inverse = true, return_counts = true,
    }
    same({1, 5, nan}, values)
    same({3, 1, 2}, first)
    same({{2, 3, 1}, {2, 3, 2}}, inverse)
    same({1, 3, 2}, counts)
  end)

  it("takes one element or none", function()
    local values, counts = cl.array {4.0}:unique {return_counts = true}
    same({{4}, {1}}, {values:totable(), counts:totable()})
    local results = {cl.empty(0):unique {return_inverse = true, return_counts = true}}
    for k = 1, 3 do same({0}, results[k].shape) end
  end)
end)

describe("searchsorted", function()
  it("agrees with counting, whether or not the list is even", function()
    local values = {-1, 0, 3, 3.5, 9, 19, 20, 399, 400, 500}
    for power = 1, 2 do
      local list, want = {}, {}
      for k = 0, 20 do list[k + 1] = k ^ power end
      for k, value in ipairs(values) do
        want[k] = 1
        for _, entry in ipairs(list) do want[k] = want[k] + (entry <= value and 1 or 0) end
      end
      same(want, cl.array(list):searchsorted(values, {side = "right"}))
    end
  end)

  it("finds either side of equal values, with NaN last", function()
    local a = cl.array {-1, 0.1, 0.1, 5, nan}
    same({{1, 2}, {5, 5}}, a:searchsorted {{-inf, 0.1}, {inf, nan}})
    same({2, 4, 5, 6}, a:searchsorted({-1, 0.1, inf, nan}, {side = "right"}))
    same({1}, cl.empty(0):searchsorted {3})
    same({2}, cl.array {9.0, 1, 5}:searchsorted({4}, {sorter = {2, 3, 1}}))
  end)

  it("compares integers by true value", function()
    same({1, 2}, cl.array({1, 4000000000}, "uint32"):searchsorted(cl.array({-1, 2}, "int32")))
    same({2}, cl.array {1 << 24, (1 << 24) + 1}:searchsorted {(1 << 24) + 0.5})
  end)

  it("refuses bad arguments", function()
    fails(function() cl.empty {2, 2}:searchsorted(1) end, "one axis", "(2, 2)")
    fails(function() cl.empty(2):searchsorted(1, {side = "up"}) end, "left, right", "'up'")
  end)
end)

describe("median and quantile", function()
  it("interpolate between elements", function()
    local a = cl.array {7.0, 1, 3, 10}
    same(5, a:median())
    same({1, 2.5, 7.75, 10}, a:quantile {0, 0.25, 0.75, 1})
    for method, want in pairs {lower = 3, higher = 7, nearest = 7, midpoint = 5} do
      same(want, a:quantile(0.5, {method = method}))
    end
    same(1.5, cl.median {2, 1})
  end)

  it("reduce over any axes", function()
    local a = cl.array {{{1.0, 8}, {3, 2}}, {{5, 0}, {9, nan}}}
    same({{3, 4}, {6, nan}}, a:median(1))
    same({{{3}, {nan}}}, a:median {axis = {1, 3}, keepdims = true})
    same({{1, nan}, {8, nan}}, a:quantile({0, 1}, {axis = {2, 3}}))
  end)

  it("cope with infinities, huge values and no values", function()
    same(inf, cl.array {inf, inf, 1}:median())
    same(inf, cl.array {inf, 1}:median())
    same(0, cl.array {-3e38, 3e38}:median())
    same(nan, cl.empty(0):median())
    fails(function() cl.empty(3):quantile(1.5) end, "quantile: q must be from 0 to 1, got 1.5")
  end)
end)
