local cl = require "clua"
local einstein = require "spec.einstein"
local support = require "spec.support"
local same, all_same, fails, sample = support.same, support.all_same, support.fails, support.sample

describe("einsum", function()
  local a, b, square, cube = sample {2, 3}, sample({3, 4}, "float32", 2), sample {3, 3}, sample {2, 3, 4}

  it("agrees with plain loops", function()
    local cases = {}
    for k, call in ipairs {
      {"ij,jk->ki", a, b}, {"bij,bkj->bik", cube, cube}, {"ij,jj,jk->i", a, square, b},
      {"ij,ijk->kj", a[{{1, 1}}], cube},
    } do cases[k] = {einstein(table.unpack(call)), cl.einsum(table.unpack(call))} end
    all_same(cases, 1e-5)
  end)

  it("finds the output of implicit subscripts and of an ellipsis", function()
    assert.same({4, 2}, cl.einsum("zj,jA", a, b).shape)
    assert.same({4, 2}, cl.einsum("ij...,j", cube, {1, 2, 3}).shape)
    assert.same({3, 5, 2}, cl.einsum("...i, ...i -> i...", a, cl.empty {5, 1, 3}).shape)
    assert.equal(5, cl.einsum("ii", {{1, 2}, {3, 4}}))
  end)

  it("gives a view where it only rearranges", function()
    local m = cl.array {{1, 2}, {3, 4}}
    cl.einsum("ii->i", m)[2] = 9
    same({{1, 2}, {3, 9}}, m)
  end)

  it("fuses what is not a matrix product", function()
    local x = sample {40, 50}
    assert.equal(1, select(2, cl.plan(cl.einsum("ij,ij,j->i", x, x * 2, x[1])):gsub("[^\n]+", "")))
  end)

  it("multiplies in an order that keeps partial products small", function()
    local v = cl.empty(1 << 16)
    for _, spec in ipairs {"i,j,j->i", "i,j,k,l,j,k,l->i"} do
      local operands = {}
      for _ in spec:gmatch "%a[,-]" do operands[#operands + 1] = v end
      local plan = cl.plan(cl.einsum(spec, table.unpack(operands)))
      assert.matches("reduce 1 x 65536", plan)
      assert.not_matches("65536 x 65536", plan)
    end
  end)

  it("has a gradient", function()
    local function total(x) return cl.einsum("ii,i->", x, {1, 2, 3}) end
    same({{1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, cl.grad(total)(square))
  end)

  it("names what is wrong with its subscripts", function()
    for spec, cause in pairs {
      ["ij,ik->jk"] = "subscript 'i' has length 3 in operand 2, but 2 before it",
      ["ii,jk"] = "subscript 'i' has lengths 2 and 3 in operand 1",
      ["ij,jk->iz"] = "subscript 'z' of the output is in no operand",
      ["ij,jk->ii"] = "subscript 'i' is twice in the output",
      ["ijk,jk"] = "'ijk' do not suit operand 1, of shape (2, 3)",
      ["i1,jk"] = 'must be letters, got "1"',
      ["ij,jk->i->k"] = "of the output must be letters",
      ["i..,jk"] = "'.' that is not part of",
      ["...j,jk->k"] = "the output needs '...'",
      ["ij"] = "name 1 operands, got 2",
    } do fails(function() cl.einsum(spec, a, b) end, "einsum: ", cause) end
    local five = cl.empty {2, 2, 2, 2, 2}
    fails(function() cl.einsum("abcde,fghij", five, five) end, "10 axes; the most is 8")
    fails(function() cl.einsum(a) end, "must be a string")
  end)
end)

describe("the other products", function()
  local m, n = cl.array {{1, 2}, {3, 4}}, cl.array {{0, 5}, {6, 7}}

  it("give NumPy's values", function()
    all_same {
      {{{10, 20}, {20, 46}}, m:tensordot(n, {axes = {2, 2}})},
      {{10, 46}, m:vecdot(n)},
      {{{0, 5, 0, 10}, {6, 7, 12, 14}, {0, 15, 0, 20}, {18, 21, 24, 28}}, m:kron(n)},
      {{-3, 6, -3}, cl.cross({1, 2, 3}, {4, 5, 6})},
      {{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}, m[1]:diag(-1)},
      {{2}, m:diag(1)},
      {5, m:trace()},
    }
  end)

  it("refuse shapes that do not suit", function()
    fails(function() m:tensordot({1, 2, 3}, 1) end, "tensordot: axis 2 of shape (2, 2) and axis 1 of shape (3)")
    fails(function() m:tensordot(n, 3) end, "axes is 3")
    fails(function() m:vecdot {1} end, "vecdot: the vectors have lengths 2 and 1")
    fails(function() cl.cross({1}, m) end, "cross: the vectors must have 2 or 3 components")
    fails(function() cl.diag(cl.empty {1, 1, 1}) end, "diag: the array must have 1 or 2 axes")
  end)
end)
