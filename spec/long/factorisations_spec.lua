local cl = require "clua"
local factors = require "spec.factors"
local support = require "spec.support"

local SHAPES = {{1, 1}, {2, 2}, {3, 3}, {4, 1}, {1, 3}, {5, 8}, {9, 4}, {17, 17}, {32, 32}, {40, 35}}

for _, tuning in ipairs {"cpu", "gpu"} do
  for _, dtype in ipairs {"float32", "float64", "complex64", "complex128"} do
    describe(("in a %s's tuning, stacks of %s"):format(tuning, dtype), function()
      for k, shape in ipairs(SHAPES) do
        local rows, columns = table.unpack(shape)
        it(("are factorised at %d by %d"):format(rows, columns), function()
          support.tuned(tuning, function()
            local stack = factors.stack(rows, columns, dtype)
            factors.qr(stack, k % 2 == 0 and "reduced" or "complete")
            factors.agree(factors.svd(stack, k % 2 == 0), cl.linalg.svdvals(stack))
            if rows ~= columns then return end
            local hermitian = factors.stack(rows, rows, dtype, true)
            factors.agree(factors.eigh(hermitian, "L"), cl.linalg.eigvalsh(hermitian, {UPLO = "U"}))
            factors.eig(stack)
          end)
        end)
      end
    end)
  end
end
