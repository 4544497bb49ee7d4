local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample
local linalg = cl.linalg

describe("linear systems", function()
  it("pivot", function()
    same({{-1.5, 0.5}, {1, 0}}, linalg.inv {{0.0, 1}, {2, 3}})
    same({1, 1}, linalg.solve({{1e-20, 1}, {1, 1}}, {1, 2}), 1e-6)
  end)

  it("solve batches, and take a table at the precision of the matrices", function()
    local a, b = sample({5, 9, 9}, "complex128"), {}
    for row = 1, 9 do b[row] = {row / 10, 1 / row} end
    local x = linalg.solve(a, b)
    assert.same({5, 9, 2}, x.shape)
    for _, sides in ipairs(a:matmul(x):totable()) do same(b, sides, 1e-11) end
    assert.same({0, 3, 3}, linalg.inv(cl.empty {0, 3, 3}).shape)
  end)

  it("refuse what has no solution", function()
    fails(function() linalg.inv {{1.0, 2}, {2, 4}} end, "inv: the matrix is singular")
    fails(function() linalg.inv {{{1.0}}, {{0}}} end, "matrix 2 of 2 is singular")
    fails(function() linalg.inv {{1, 2}} end, "expected square matrices, got shape (1, 2)")
    fails(function() linalg.solve({{1}}, {1, 2}) end, "solve: ", "do not suit")
  end)

  it("read only one triangle if told to", function()
    local a = cl.array {{2.0, 1}, {0 / 0, 4}}
    same({1, 2}, linalg.solve_triangular(a, {4, 8}))
    same({-4, 8}, linalg.solve_triangular(a, {4, 8}, {unit_diagonal = true}))
    same({2, 1.5}, linalg.solve_triangular(a, {4, 8}, {trans = "T"}))
    same({2, 1.5}, linalg.solve_triangular(a.T, {4, 8}, {lower = true}))
    fails(function() linalg.solve_triangular({{1.0, 1}, {1, 0}}, {1, 1}) end, "the matrix is singular")
    fails(function() linalg.solve_triangular(a, {1, 1}, {trans = "H"}) end, "trans must be")
  end)
end)

describe("determinants", function()
  it("count the exchanges of rows, and are zero for a singular matrix", function()
    same({-2, 0, 6}, linalg.det {{{0.0, 1}, {2, 3}}, {{1, 2}, {2, 4}}, {{3, 0}, {1, 2}}})
    local signs, logarithms = linalg.slogdet {{{0.0, 1}, {2, 3}}, {{1, 2}, {2, 4}}}
    same({{-1, 0}, {math.log(2), -math.huge}}, {signs:totable(), logarithms:totable()}, 1e-6)
  end)

  it("survive a product that overflows on its way", function()
    same(1, linalg.det {{1e30, 0, 0, 0}, {0, 1e30, 0, 0}, {0, 0, 1e-30, 0}, {0, 0, 0, 1e-30}}, 1e-4)
  end)
end)

describe("Cholesky's factor", function()
  it("comes from one triangle", function()
    same({{2, 0}, {1, 3}}, linalg.cholesky {{4.0, 0 / 0}, {2, 10}})
    same({{2, 1}, {0, 3}}, linalg.cholesky({{4.0, 2}, {7, 10}}, {upper = true}))
  end)

  it("names what is wrong with the matrix", function()
    fails(function() linalg.cholesky {{{1.0}}, {{-1}}} end, "cholesky: matrix 2 of 2 is not positive definite")
    fails(function() linalg.cholesky {{1.0, 0}, {0 / 0, 1}} end, "NaN")
  end)
end)

describe("a GPU's kernels", function()
  it("agree with the host's, within local memory and beyond it", function()
    local small, large, sides = sample {5, 3, 3}, sample {70, 70}, sample({70, 9}, "float32", 2)
    local function results() return {linalg.inv(small):totable(), linalg.solve(large, sides):totable()} end
    same(support.tuned("cpu", results), support.tuned("gpu", results), 1e-3)
  end)
end)
