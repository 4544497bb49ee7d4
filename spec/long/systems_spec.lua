-- Square systems in a GPU's tuning, at the sizes where the kernels change.
local cl = require "clua"
local support = require "spec.support"
local linalg = cl.linalg

local rng = cl.random.generator(1)

local function random(shape, dtype)
  local function part() return rng:uniform(shape, "float64") * 2 - 1 end
  return (dtype:find "complex" and part() + part() * cl.complex(0, 1) or part()):astype(dtype):eval()
end

local function adjoint(a)
  return a:conj():moveaxis(-1, -2)
end

local function check_solution(a, x, b, epsilon)
  assert.is_true((a:matmul(x) - b):abs():max() <= 4 * a.shape[2] * epsilon * a:abs():max() * x:abs():max())
end

describe("in a GPU's tuning", function()
  setup(function() cl.configure {tuning = "gpu"} end)
  teardown(function() cl.configure {tuning = os.getenv "CLUA_TUNING" or "auto"} end)

  for dtype, sizes in pairs {
    float32 = {{100, 1, 1}, {77, 5, 19}, {3, 64, 2}, {2, 65, 1}, {1, 1100, 9}},
    float64 = {{9, 32, 1}, {2, 300, 2200}},
    complex64 = {{50, 3, 3}, {2, 130, 3}},
    complex128 = {{3, 20, 2}, {1, 97, 1}},
  } do
    for _, size in ipairs(sizes) do
      local count, n, sides = table.unpack(size)
      it(("%d systems of %d unknowns in %s are solved"):format(count, n, dtype), function()
        local epsilon = (dtype == "float32" or dtype == "complex64") and 2 ^ -23 or 2 ^ -52
        local a, b = random({count, n, n}, dtype), random({count, n, sides}, dtype)
        check_solution(a, linalg.solve(a, b), b, epsilon)

        local definite = (a:matmul(adjoint(a)) + cl.eye(n)):eval()
        local l = linalg.cholesky(definite)
        check_solution(l, adjoint(l), definite, epsilon)
        check_solution(l, linalg.solve_triangular(l + cl.ones_like(l):triu(1), b, {lower = true}), b, epsilon)
        check_solution(adjoint(l), linalg.solve_triangular(l, b, {lower = true, trans = "C"}), b, epsilon)

        support.same(support.tuned("cpu", function() return cl.stack {linalg.slogdet(a)} end),
          support.tuned("gpu", function() return cl.stack {linalg.slogdet(a)} end), 1e4 * epsilon)
        cl.configure {tuning = "gpu"}
      end)
    end
  end

  for _, n in ipairs {7, 100} do
    it(("a bad matrix of %d rows is named"):format(n), function()
      local a = cl.eye(n):broadcast_to {3, n, n}:copy()
      a[{2, 5, 5}] = 0
      support.fails(function() linalg.inv(a) end, "matrix 2 of 3 is singular")
      support.fails(function() linalg.solve_triangular(a, a) end, "matrix 2 of 3 is singular")
      support.fails(function() linalg.cholesky(a) end, "matrix 2 of 3 is not positive definite")
      support.same({1, 0, 1}, linalg.det(a))
      support.same(cl.ones {3, n}, linalg.solve_triangular(a, cl.ones(n), {unit_diagonal = true}))
      a[{2, 5, 5}] = 0 / 0
      support.fails(function() linalg.cholesky(a) end, "matrix 2 of 3 is not finite")
      support.same({1, 0 / 0, 1}, linalg.solve(a, cl.ones(n))[{{}, 5}])
    end)
  end

  it("a compiled solve follows its arguments", function()
    local solve = cl.compile(linalg.solve)
    for _ = 1, 3 do
      local a, b = random({1, 100, 100}, "float32"), random({1, 100, 1}, "float32")
      check_solution(a, solve(a, b), b, 2 ^ -23)
    end
  end)
end)
