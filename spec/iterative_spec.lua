local cl = require "clua"
local support = require "spec.support"
local same, fails = support.same, support.fails

local N = 40

-- A matrix with 3 on its diagonal, `below` under it and -1 over it, and the `b` for which x is 1 to N.
local function tridiagonal(below)
  local values, columns, starts, b = {}, {}, {1}, {}
  for row = 1, N do
    b[row] = 0.0
    for column = math.max(row - 1, 1), math.min(row + 1, N) do
      local value = column == row and 3.0 or column < row and below or -1.0
      values[#values + 1], columns[#columns + 1], b[row] = value, column, b[row] + value * column
    end
    starts[row + 1] = #values + 1
  end
  return cl.sparse.csr(values, columns, starts, {N, N}), cl.array(b)
end

local solution = {}
for k = 1, N do solution[k] = k end

for name, below in pairs {cg = -1.0, bicgstab = -1.5, gmres = -1.5} do
  describe(name, function()
    local solve, A, b = cl.linalg[name], tridiagonal(below)

    it("solves a system, and gives the true residual", function()
      local x, info = solve(A, b, {rtol = 1e-6})
      same(solution, x, 1e-3)
      assert.is_true(info.converged)
      same((b - A:matmul(x)):norm {keepdims = true}:item(), info.residual)
    end)

    it("says when it has not converged", function()
      local _, info = solve(A, b, {maxiter = 2, restart = name == "gmres" and 2 or nil})
      assert.same({false, 2}, {info.converged, info.iterations})
      local x, unreachable = solve(A, b, {rtol = 1e-30})
      same(solution, x, 1e-3)
      assert.equal(unreachable.residual == 0, unreachable.converged)
    end)

    it("stops at a breakdown, with x unspoilt", function()
      for _, factor in ipairs {0, 0 / 0} do
        local x, info = solve(A * factor, b)
        same(cl.zeros(N), x)
        assert.is_true(not info.converged and info.iterations <= 1)
      end
    end)
  end)
end

describe("an iterative solver", function()
  local A, b = tridiagonal(-1.0)

  it("gives the same however many steps ran past convergence", function()
    local x, info = cl.linalg.cg(A, b)
    local exactly, counted = cl.linalg.cg(A, b, {maxiter = info.iterations})
    assert.same({x:tobytes(), info}, {exactly:tobytes(), counted})
    assert.is_false(select(2, cl.linalg.cg(A, b, {maxiter = info.iterations - 1})).converged)
  end)

  it("takes a function, and then a b of any shape", function()
    local x = cl.linalg.cg(function(v) return A:matmul(v:ravel()):reshape(v.shape) end, b:reshape {5, 8})
    assert.same({5, 8}, x.shape)
    same(solution, x:ravel(), 1e-2)
  end)

  it("has nothing to do for a b of zeros", function()
    local x, info = cl.linalg.cg(A, cl.array(solution, "float32") * 0, {x0 = b})
    same(cl.zeros(N), x)
    assert.same({converged = true, iterations = 0, residual = 0}, info)
  end)

  it("refuses what does not fit", function()
    fails(function() cl.linalg.cg(A, {1, 2}) end, "cg: A has shape (40, 40), so b must have shape (40); got (2)")
    fails(function() cl.linalg.gmres({{1, 2}}, {1}) end, "gmres: A must be a square matrix", "(1, 2)")
    fails(function() cl.linalg.cg(A, b, {M = 2}) end, "M, if not a matrix, must be a function")
    fails(function() cl.linalg.cg(A, b, {x0 = {1}}) end, "x0 must have shape (40)")
    fails(function() cl.linalg.cg(A, b, {rtol = -1}) end, "rtol must be at least 0")
    fails(function() cl.linalg.cg(A, b, {restart = 5}) end, "unknown option 'restart'")
    fails(function() cl.linalg.cg(function(v) return v[{{1, 2}}] end, b) end, "A must return shape (40)")
    fails(function() cl.compile(function(v) return cl.linalg.cg(A, v) end)(b) end, "cl.compile")
    fails(function() cl.grad(function(v) return cl.linalg.cg(A, v):sum() end)(b) end, "cg: cl.grad has no rule")
  end)
end)
