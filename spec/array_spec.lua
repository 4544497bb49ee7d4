local cl = require "clua"
local support = require "spec.support"
local same, fails = support.same, support.fails

describe("an array", function()
  it("comes from nested tables, and goes back", function()
    local a = cl.array {{1, 2.5, 3}, {4, 5, true}}
    assert.same({{1, 2.5, 3}, {4, 5, 1}}, a:totable())
    assert.same({{2, 3}, "float32", 2, 6, 4, 24, 2}, {a.shape, a.dtype, a.ndim, a.size, a.itemsize, a.nbytes, #a})
    assert.equal(cl.current(), a.context)
    assert.same({"int64", "bool", "float32", "complex64"},
      {cl.array {1}.dtype, cl.array {true}.dtype, cl.array {}.dtype, cl.array {1, cl.complex(0, 1)}.dtype})
    assert.same({2, 0}, cl.array {{}, {}}.shape)
    same({{4, 5, 1}, {7, 8, 9}}, cl.array {a[2], {7, 8, 9}})
  end)

  it("holds the ends of every integer dtype", function()
    for dtype, ends in pairs {int8 = {-128, 127}, uint16 = {0, 65535}, uint32 = {0, 4294967295},
                              int64 = {math.mininteger, math.maxinteger}, uint64 = {0, -1}} do
      assert.same(ends, cl.array(ends, dtype):totable())
    end
    assert.equal(0.1, cl.array({0.1}, "float64"):item())
    fails(function() return cl.array({1, 128}, "int8") end, "128", "int8")
  end)

  it("comes from bytes, and goes back", function()
    local bytes = ("<i2i2i2i2"):pack(1, -2, 3, 4)
    local a = cl.frombytes(bytes, "int16", {2, 2})
    same({{1, -2}, {3, 4}}, a)
    assert.equal(bytes:sub(5), a[2]:tobytes())
    assert.equal(4, #cl.frombytes(bytes, "int16", {context = cl.current()}))
    fails(function() return cl.frombytes("abc", "int16") end, "3 bytes")
    fails(function() return cl.frombytes(bytes, "int16", {3}) end, "(3)")
  end)

  it("refuses tables that are not arrays", function()
    local cycle = {}
    cycle[1] = cycle
    fails(function() return cl.array {{1, 2}, {3}} end, "array", "ragged", "[2]")
    fails(function() return cl.array {1, {2}} end, "[2]", "number")
    fails(function() return cl.array {1, "2"} end, "'2'")
    fails(function() return cl.array {x = 1} end, "'x'")
    fails(function() return cl.array(cycle) end, "8 axes")
    fails(function() return cl.empty {1 << 32, 1 << 32} end, "4294967296")
    fails(function() return cl.empty(3, 4) end, "4")
  end)

  it("follows Lua's habits", function()
    local a, seen = cl.array {{1, 2}, {3, 4}}, {}
    for i, row in ipairs(a) do
      for j, x in pairs(row) do seen[#seen + 1] = 100 * i + 10 * j + x end
    end
    assert.same({111, 122, 213, 224}, seen)
    assert.is_nil(a[3])
    assert.is_false(a == a:copy())
    fails(function() return a < 1 end, "lt")
    fails(function() a.shape = {4} end, "read-only")
  end)

  it("leaves its views and expressions valid when it is freed", function()
    local view, pending, freed
    do
      local a <close> = cl.array {1.0, 2, 3}
      view, pending, freed = a[{{2, 3}}], a + 1, a
    end
    same({2, 3}, view)
    same({2, 3, 4}, pending)
    fails(function() return freed + 1 end, "freed")
    freed:free()
  end)
end)

describe("indexing", function()
  local m = cl.array {{11, 12, 13, 14}, {21, 22, 23, 24}, {31, 32, 33, 34}}

  it("counts from 1, with both ends and negative places", function()
    assert.same({12, 34, 23}, {m[{1, 2}], m[{-1, -1}], m[2.0][3]})
    same({{34, 32}, {14, 12}}, m[{{-1, 1, -2}, {4, 1, -2}}])
    same({12, 22, 32}, m:slice({}, 2))
    local part = m[{{2, 3}, {2, 4, 2}}]
    assert.same({5, {4, 2}}, {part.offset, part.strides})
  end)

  it("gives an empty view for a range that counts nothing", function()
    for _, range in ipairs {{1, 0}, {4, 3}, {2, -3}, {1, 3, -1}} do assert.same({0, 4}, m[{range}].shape) end
  end)

  it("refuses what is out of range or malformed", function()
    fails(function() return m[0] end, "from 1")
    fails(function() return m[5] end, "5", "length 3")
    fails(function() return m[{1, 5}] end, "axis 2")
    fails(function() return m[{{1, 4}}] end, "4")
    fails(function() m[4] = 0 end, "4")
    fails(function() return m[{{2}}] end, "{lo, hi}")
    fails(function() return m[{{1, 2, 0}}] end, "step")
    fails(function() return m[{1, 1, 1}] end, "too many")
    fails(function() return m[{nil, 1}] end, "nil")
    fails(function() return m[1.5] end, "1.5")
    fails(function() return m[m == 0] end, "eq")
  end)

  it("assigns numbers, tables and arrays through views", function()
    local z = cl.array {{0, 0}, {0, 0}, {0, 0}}
    z[3] = 9
    z[{{1, 2}, 2}] = {4, 5}
    z.T[1][{{1, 2}}] = cl.array {{1.9, 2.9}}
    same({{1, 4}, {2, 5}, {9, 9}}, z)
    fails(function() z[1] = {1, 2, 3} end, "(3)", "(2)")
    fails(function() z[1] = cl.array {cl.complex(1, 1)} end, "complex64")
    fails(function() z[1]:broadcast_to {2, 2}[1] = 0 end, "read-only")
  end)
end)

describe("views", function()
  it("share memory, unless a reshape has to copy", function()
    local a = cl.array {{1, 2, 3}, {4, 5, 6}}
    local flat, copied = a:reshape(-1), a.T:reshape {6}
    flat[2] = 0
    same({{1, 0, 3}, {4, 5, 6}}, a)
    same({1, 4, 2, 5, 3, 6}, copied)
    assert.same({3, 1, 2}, a:reshape {1, 2, 3}:transpose {-1, 1, 2}.shape)
    fails(function() return a:reshape {4, -1} end, "(4, -1)", "(2, 3)")
    fails(function() return a:transpose {1, 1} end, "(1, 1)")
    fails(function() return a:broadcast_to {3, 3} end, "(3, 3)")
  end)

  it("of a pending array share its memory too", function()
    local a = cl.array {1, 2, 3, 4} * 1
    a:reshape {2, 2}[2] = 0
    same({1, 2, 0, 0}, a)
  end)
end)
