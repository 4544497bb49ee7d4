local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local function grid() return cl.array {{1, 2, 3}, {4, 5, 6}} end

describe("joining", function()
  it("concatenates and stacks views, tables and empty arrays", function()
    local a = grid()
    same({{1, 2, 3}, {4, 5, 6}, {7, 8, 9}}, cl.concatenate {a, cl.empty({0, 3}, "int64"), {{7, 8, 9}}})
    same({{1, 2, 3, 3, 2, 1}, {4, 5, 6, 6, 5, 4}}, cl.concatenate({a, a:flip(2)}, -1))
    same({{1, 4}, {2, 5}, {3, 6}}, cl.stack({a[1], a[2]}, 2))
    same({1, 2.5}, cl.stack {1, 2.5})
    assert.equal("float32", cl.concatenate {{1}, {0.5}}.dtype)
  end)

  it("says which arrays do not fit", function()
    local a = grid()
    local other <close> = cl.context()
    fails(function() cl.concatenate {a, a, a.T} end, "concatenate: arrays 1 and 3 have shapes (2, 3) and (3, 2)")
    fails(function() cl.concatenate({a, a[1]}, 2) end, "(2, 3) and (3)")
    fails(function() cl.stack {a, a.T} end, "stack: ", "different shapes")
    fails(function() cl.stack {} end, "no arrays")
    fails(function() cl.concatenate(a, a) end, "concatenate: ")
    fails(function() cl.concatenate {a, a:to(other)} end, "different contexts")
  end)

  it("tiles and repeats", function()
    local a = grid()
    same({{1, 2, 3, 1, 2, 3}, {4, 5, 6, 4, 5, 6}}, a:tile(2))
    same({{1, 2, 3, 1, 2, 3}, {1, 2, 3, 1, 2, 3}}, a[1]:tile {2, 2})
    assert.same({0, 3}, a:tile {0, 1}.shape)
    same({1, 1, 4, 4, 2, 2, 5, 5, 3, 3, 6, 6}, a.T:rep(2))
    same({{1, 1, 3}, {4, 4, 6}}, a:rep({2, 0, 1}, {axis = 2}))
    fails(function() a:rep({1, -1}, {axis = 1}) end, "rep: ", "at least 0, got -1")
    fails(function() a:rep {1, 2} end, "do not suit an axis of length 6")
    fails(function() a:tile(1 << 62) end, "too many")
  end)

  it("rolls", function()
    local a = grid()
    same({{6, 1, 2}, {3, 4, 5}}, a:roll(1))
    same({{2, 3, 1}, {5, 6, 4}}, a:roll(-7, {axis = 2}))
    same({{6, 4, 5}, {3, 1, 2}}, a:roll(1, {axis = {1, 2}}))
    same({{2, 3, 1}, {5, 6, 4}}, a:roll({1, 1}, {axis = 2}))
    same({}, cl.empty(0):roll(3))
    fails(function() a:roll({1, 2, 3}, {axis = {1, 2}}) end, "3 shifts do not suit 2 axes")
  end)

  it("fuses rolls, which keep the values that they were made from", function()
    local u = sample(1000, "float16")
    local values, laplace = u:totable(), u:roll(1) + u:roll(-1)
    u:fill(0)
    assert.equal(1, support.cost(function() laplace:eval() end).launches)
    same(values[1000] + values[2], laplace[1])
  end)

  it("pads in every mode, further than the array is long", function()
    local a, wanted = cl.array {1, 2, 3}, {
      constant = {0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0},
      edge = {1, 1, 1, 1, 1, 1, 2, 3, 3, 3, 3, 3},
      reflect = {2, 1, 2, 3, 2, 1, 2, 3, 2, 1, 2, 3},
      symmetric = {2, 3, 3, 2, 1, 1, 2, 3, 3, 2, 1, 1},
      wrap = {2, 3, 1, 2, 3, 1, 2, 3, 1, 2, 3, 1},
    }
    for mode, want in pairs(wanted) do same(want, a:pad({5, 4}, {mode = mode})) end
    same({5, 5, 5}, cl.pad({5}, 1, {mode = "reflect"}))
    same({{9, 9, 9, 9}, {1, 2, 3, 9}, {4, 5, 6, 9}}, grid():pad({{1, 0}, {0, 1}}, {value = 9}))
    same({0, 0}, cl.empty(0):pad(1))
    fails(function() a:pad(-1) end, "pad: width -1 is out of range")
    fails(function() a:pad(1, {mode = "mirror"}) end, "mode must be one of", "'mirror'")
    fails(function() cl.empty(0):pad(1, {mode = "edge"}) end, "axis 1 is empty")
  end)

  it("keeps triangles", function()
    same({{1, 0, 0}, {4, 5, 0}}, grid():tril())
    same({{0, 2, 3}, {0, 0, 6}}, grid():triu {k = 1})
  end)

  it("takes differences", function()
    local a = cl.array {1, 4, 9, 16}
    same({2, 2}, a:diff {n = 2})
    same({1, 3, 5, 7, -16}, a:diff {prepend = 0, append = {0}})
    same({}, a:diff {n = 1e9})
    same({{3, 3, 3}}, grid():diff {axis = 1})
    same({true, false}, cl.diff {true, false, false})
    fails(function() a:pad(1, 2) end, "pad: expected a table of options")
  end)
end)
