local cl = require "clua"
local ragged = require "spec.ragged"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample
local sparse = cl.sparse

-- 4 0 0 2
-- 0 0 0 0
-- 0 4 0 0
local function example()
  return sparse.coo({1.0, 2, 3, 4}, {3, 1, 3, 1}, {2, 4, 2, 1}, {3, 4})
end

local function parts(matrix)
  return {matrix.values:totable(), matrix.columns:totable(), matrix.row_starts:totable()}
end

describe("a sparse matrix", function()
  it("from triplets is sorted, and adds up repeats", function()
    local a = example()
    same({{4, 2, 4}, {1, 4, 2}, {1, 3, 3, 4}}, parts(a))
    assert.same({{3, 4}, "float32", 3, 3, "int32"}, {a.shape, a.dtype, a.nnz, #a, a.columns.dtype})
    same({{4, 0, 0, 2}, {0, 0, 0, 0}, {0, 4, 0, 0}}, a:todense())
    same({{4, 4, 2}, {1, 3, 1}, {1, 2, 3, 3, 4}}, parts(a.T))
    assert.equal("sparse float32 (3, 4), 3 entries\n  (1, 1)  4.0\n  (1, 4)  2.0\n  (3, 2)  4.0", tostring(a))
  end)

  it("from rows keeps its entries as they are given", function()
    local a = sparse.csr({1.0, 2, 3, 4}, {2, 1, 1, 2}, {1, 4, 5}, {2, 2})
    same({{1, 2, 3, 4}, {2, 1, 1, 2}, {1, 4, 5}}, parts(a))
    same({{5, 4}, {1}, {}}, {a:diagonal():totable(), a:diagonal(1):totable(), a:diagonal(-2):totable()})
  end)

  it("is made of diagonals, and of blocks", function()
    local band = sparse.diags({{3.0, 4}, -1, 2}, {1, -1, 0}, {2, 3})
    same({{2, 3, -1, 2, 4}, {1, 2, 1, 2, 3}, {1, 3, 6}}, parts(band))
    local pair = sparse.coo({2.0, 3}, {1, 2}, {2, 1}, {2, 2})
    same({{8, 4, 8, 12, 6, 12}, {5, 8, 6, 1, 4, 2}, {1, 3, 3, 4, 6, 6, 7}}, parts(sparse.kron(pair, example())))
  end)

  it("adds, subtracts and scales, and drops what cancels", function()
    local a, b = example(), sparse.coo({4.0, 5}, {1, 2}, {1, 3}, {3, 4})
    same({{8, 2, 5, 4}, {1, 4, 3, 2}, {1, 3, 4, 5}}, parts(a + b))
    same({{2, -5, 4}, {4, 3, 2}, {1, 2, 3, 4}}, parts(a - b))
    same({-6, -3, -6}, (-(3 * a * 2) / 4).values)
  end)

  it("is not changed by writes to the arrays that it took or gave", function()
    local values, columns, starts = cl.array {1.0, 2}, cl.array({2, 1}, "int32"), cl.array({1, 2, 3}, "int32")
    local a = sparse.csr(values, columns, starts, {2, 2})
    for _, array in ipairs {values, columns, starts, a.values, a.columns, a.row_starts} do array.buffer:fill "\x7f" end
    a.T:free()
    same({{20, 20}, {40, 10}}, {a:matmul {10.0, 20}:totable(), a.T:matmul {10.0, 20}:totable()})
  end)
end)

describe("a sparse product", function()
  it("is right for rows of any length, in two launches", function()
    local a, x = ragged.matrix "float32", sample {ragged.COLUMNS, 1}
    same(ragged.times(x:totable()), a:matmul(x))
    assert.equal(2, support.cost(function() a:matmul(x) end).launches)
  end)

  it("keeps NaN to its rows", function()
    same({0 / 0, 0, 8}, example():matmul {0 / 0, 2, math.huge, 1})
  end)

  it("has gradients by the dense operand and by the values", function()
    local columns, starts, weights = cl.array {1, 4, 2}, cl.array {1, 3, 3, 4}, cl.array {1.0, 10, 100}
    local by_values, by_x = cl.grad(function(values, x)
      return (sparse.csr(values, columns, starts, {3, 4}):matmul(x) * weights):sum()
    end, {argnums = {1, 2}})(cl.array {4.0, 2, 4}, cl.array {1.0, 2, 3, 4})
    same({{1, 4, 200}, {4, 400, 0, 2}}, {by_values:totable(), by_x:totable()})
  end)

  it("is replayed without the work that prepares it", function()
    local a, x = example(), cl.array {1.0, 2, 3, 4}
    local normal = cl.compile(function(v) return a.T:matmul(a:matmul(v)) end)
    same({48, 32, 0, 24}, normal(x))
    assert.equal(2, support.cost(function() normal(x) end).launches)
  end)
end)

describe("cl.sparse refuses", function()
  it("an index outside the shape", function()
    fails(function() sparse.coo({1.0, 2}, {1, 9}, {1, 1}, {3, 3}) end, "coo: row 9, of entry 2, is outside", "(3, 3)")
    fails(function() sparse.csr({1.0, 2}, {1, 0}, {1, 3}, {1, 3}) end, "csr: column 0", "count from 1")
    fails(function() sparse.coo({1.0, 2}, {1, 1}, {1, 1 << 32 | 1}, {3, 3}) end, "column 4294967297")
    fails(function() sparse.coo({1.0}, cl.array {1.0}, {1}, {3, 3}) end, "rows must be integers")
    fails(function() sparse.coo({1.0}, {1}, {1, 2}, {3, 3}) end, "columns must have shape (1)")
  end)

  it("row_starts that fall, or miss an end", function()
    local function with(starts) return function() sparse.csr({1.0, 2}, {1, 2}, starts, {3, 3}) end end
    fails(with {1, 3, 2, 3}, "row_starts must not fall, but entry 3 is 2, after 3")
    fails(with {0, 1, 2, 2}, "must begin with 1")
    fails(with {1, 2, 3, 4}, "must end with 3")
    fails(with {1, 3}, "row_starts must have shape (4)")
  end)

  it("diagonals that do not fit", function()
    fails(function() sparse.diags({{1.0, 2}}, {0}, {3, 3}) end, "needs 3 values, got 2")
    fails(function() sparse.diags({1.0, 2}, {1, 1}, {3, 3}) end, "offset 1 is named twice")
    fails(function() sparse.diags({1.0}, {4}, {3, 3}) end, "offset 4 is outside shape (3, 3)")
    fails(function() sparse.diags({1.0, 2}, {0}, {3, 3}) end, "2 diagonals, but 1 offsets")
  end)

  it("what a sparse matrix does not offer", function()
    local a = example()
    fails(function() a:matmul {1, 2} end, "matmul: shapes (3, 4) and (2) do not multiply")
    fails(function() a:matmul(a.T) end, "two sparse matrices cannot be multiplied")
    fails(function() return a + a.T end, "add: shapes (3, 4) and (4, 3) differ")
    fails(function() return a + 1 end, "expected two sparse matrices, got 1")
    fails(function() return a * a end, "scaled only by a number")
    fails(function() return a ^ 2 end, "has only +")
    fails(function() return a[1] end, "cannot be indexed")
    fails(function() a.nnz = 1 end, "read-only")
    fails(function() return cl.ones(3):matmul(a) end, "a sparse matrix")
  end)
end)
