local cl = require "clua"
local differences = require "spec.differences"
local factors = require "spec.factors"
local support = require "spec.support"
local same, linalg = support.same, cl.linalg

local SHAPES = {{1, 1}, {2, 2}, {3, 3}, {4, 1}, {1, 3}, {5, 8}, {9, 4}, {17, 17}, {32, 32}, {40, 35}}
local SVD_ROUNDINGS = {cpu = 100} -- LAPACK stops there; in NumPy too, one of these matrices is off by 43

for _, tuning in ipairs {"cpu", "gpu"} do
  for _, dtype in ipairs {"float32", "float64", "complex64", "complex128"} do
    describe(("in a %s's tuning, stacks of %s"):format(tuning, dtype), function()
      for k, shape in ipairs(SHAPES) do
        local rows, columns = table.unpack(shape)
        it(("are factorised at %d by %d"):format(rows, columns), function()
          support.tuned(tuning, function()
            local stack = factors.stack(rows, columns, dtype)
            factors.qr(stack, k % 2 == 0 and "reduced" or "complete")
            factors.agree(factors.svd(stack, k % 2 == 0, SVD_ROUNDINGS[tuning]), linalg.svdvals(stack))
            if rows ~= columns then return end
            local hermitian = factors.stack(rows, rows, dtype, true)
            factors.agree(factors.eigh(hermitian, "L"), linalg.eigvalsh(hermitian, {UPLO = "U"}))
            factors.eig(stack)
          end)
        end)
      end
    end)
  end
end

describe("matrix functions", function()
  it("give the exponential, however each matrix is scaled", function()
    local cos, sin, e = math.cos(40), math.sin(40), math.exp(1)
    same({{{cos, -sin}, {sin, cos}}, {{e, 1e8 * (e - 1 / e) / 2}, {0, 1 / e}}, {{1, 0}, {0, 1}}},
      linalg.expm(cl.array({{{0, -40}, {40, 0}}, {{1, 1e8}, {0, -1}}, {{0, 0}, {0, 0}}}, "float64")), 1e-13)
  end)

  it("give negative powers", function()
    same({{1, -3}, {0, 1}}, linalg.matrix_power({{1, 1}, {0, 1}}, -3))
  end)

  it("have gradients", function()
    local a, z = differences.draw({2, 3, 3}, -3, 3), differences.draw({3, 3}, -1, 1, true)
    differences.check {
      {"expm", linalg.expm, a},
      {"expm of a triangle", linalg.expm, a:triu()},
      {"matrix_power", function(x) return linalg.matrix_power(x, -3) end, a},
      {"nuclear norm", function(x) return linalg.norm(x, {ord = "nuc", keepdims = true}) end, z},
      {"eigvalsh, upper", function(x) return linalg.eigvalsh(x, {UPLO = "U"}) end, z},
      {"svdvals", linalg.svdvals, a},
      {"eigvalsh", linalg.eigvalsh, a},
      {"cond", linalg.cond, a},
      {"cond by sums", function(x) return linalg.cond(x, 1) end, a},
      {"polyval", cl.polyval, z[1], z},
    }
  end)

  it("treat a Hermitian matrix as any other", function()
    local a = cl.array({{1, cl.complex(2, 1)}, {cl.complex(2, -1), -3}}, "complex128")
    same(linalg.inv(a), linalg.pinv(a, {hermitian = true}), 1e-14)
    same(linalg.svdvals(a), linalg.svd(a, {hermitian = true, compute_uv = false}), 1e-14)
    same({21, math.huge}, linalg.cond({{{1, 2}, {3, 4}}, {{1, 2}, {2, 4}}}, 1), 1e-5)
  end)
end)
