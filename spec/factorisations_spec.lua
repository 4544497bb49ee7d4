local cl = require "clua"
local factors = require "spec.factors"
local support = require "spec.support"
local same, fails, linalg = support.same, support.fails, cl.linalg

local function doubles(list) return cl.array(list, "float64") end

local function shapes_of(...)
  local found = {...}
  for k, a in ipairs(found) do found[k] = a.shape end
  return found
end

describe("LAPACK", function()
  for _, dtype in ipairs {"float64", "complex128"} do
    it("factorises stacks of " .. dtype, function()
      support.tuned("cpu", function()
        for k, stack in ipairs {factors.stack(7, 4, dtype), factors.stack(3, 5, dtype), factors.stack(1, 1, dtype)} do
          factors.qr(stack, k == 1 and "complete" or "reduced")
          factors.svd(stack, false)
          factors.agree(factors.svd(stack, true), linalg.svdvals(stack))
        end
        local hermitian = factors.stack(5, 5, dtype, true)
        factors.agree(factors.eigh(hermitian, "U"), linalg.eigvalsh(hermitian))
        factors.eig(factors.stack(5, 5, dtype))
      end)
    end)
  end

  it("factorises larger matrices in single precision, with no kernel", function()
    local tall, square = support.sample {1, 40, 33}, support.sample({1, 33, 33}, "complex64")
    assert.equal(0, support.cost(function()
      factors.qr(tall, "reduced")
      factors.svd(tall, false)
      factors.eig(square)
    end).programs)
  end)

  it("reads one triangle, and leaves its input alone", function()
    local a = doubles {{2, 0 / 0}, {1, 2}}
    same({1, 3}, linalg.eigvalsh(a), 1e-15)
    same({{2, 0 / 0}, {1, 2}}, a)
    fails(function() linalg.eigvalsh(a, {UPLO = "U"}) end, "eigvalsh: the matrix is not finite", "NaN")
  end)

  it("gives NumPy's shapes", function()
    local a, empty = support.sample({2, 3, 5, 4}, "float64"), cl.empty({3, 0}, "float64")
    assert.same({{2, 3, 5, 5}, {2, 3, 4}, {2, 3, 4, 4}}, shapes_of(linalg.svd(a)))
    assert.same({{2, 3, 4, 4}}, shapes_of(linalg.qr(a, {mode = "r"})))
    assert.same({{3, 0}, {0, 0}}, shapes_of(linalg.qr(empty)))
    assert.same({{0, 2}, {0, 2, 2}}, shapes_of(linalg.eigh(cl.empty({0, 2, 2}, "float64"))))
    same({{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, (linalg.svd(empty)))
    local h, tau = linalg.qr(doubles {{3}, {4}}, {mode = "raw"})
    same({{-5, 0.5}}, h, 1e-15)
    same({1.6}, tau, 1e-15)
  end)

  it("gives real eigenvalues where all are real", function()
    assert.equal("float64", linalg.eigvals(doubles {{2, 1}, {0, 3}}).dtype)
    same({cl.complex(0, 1), cl.complex(0, -1)}, linalg.eigvals(doubles {{0, -1}, {1, 0}}))
    assert.equal("float32", linalg.svdvals {{3, 0}, {0, 4}}.dtype)
  end)

  it("is recorded, and then complains when a result is read", function()
    local values = cl.compile(linalg.svdvals)
    same({4, 3}, values(doubles {{3, 0}, {0, 4}}))
    same({2, 1}, values(doubles {{0, 1}, {2, 0}}))
    fails(function() values(doubles {{0, 1}, {1 / 0, 0}}):totable() end, "matrix 1 of 1", "not finite")
  end)

  it("refuses what it cannot factorise, and prints nothing", function()
    local script = [[for name in ("qr svd eigh eig pinv matrix_rank"):gmatch "%S+" do
      local _, message = pcall(cl.linalg[name], cl.array({{{1, 2}, {3, 4}}, {{1, 2}, {0 / 0, 4}}}, "float64"))
      assert(message:find(name .. ": matrix 2 of 2 is not finite"), message)
    end]]
    assert.same({"", 0}, {support.shell("clua -e " .. support.quote(script))})
    fails(function() linalg.svd {1, 2} end, "svd: expected a matrix", "(2)")
    fails(function() linalg.eig {{1, 2}} end, "eig: expected square matrices")
    fails(function() linalg.qr({{1}}, {mode = "economic"}) end, "qr: mode must be one of")
  end)

  it("names its package when it is missing", function()
    local folder <close> = support.folder()
    support.write(folder.path .. "/liblapacke.so.3", "")
    local command = [[LD_LIBRARY_PATH=%s:"$LD_LIBRARY_PATH" clua -e 'cl.linalg.eig(cl.array({{1}}, "float64"))']]
    assert.matches("eig: this needs the package liblapacke", support.shell(command:format(folder.path)), 1, true)
  end)

  it("starts threads that take no signals", function()
    local script = [[local function open_threads()
        return io.popen "grep -l 'SigBlk:.0*$' /proc/$PPID/task/*/status | grep -v /$PPID/status":read "a"
      end
      local a = cl.array({{1}}, "float64")
      a:totable()
      local before = open_threads()
      cl.linalg.svdvals(a)
      assert(open_threads() == before)]]
    assert.same({"", 0}, {support.shell("OPENBLAS_NUM_THREADS=2 clua -e " .. support.quote(script))})
  end)
end)

describe("a GPU", function()
  it("factorises stacks of small matrices in one or two launches", function()
    support.tuned("gpu", function()
      local tall, hermitian = factors.stack(7, 5, "float32"), factors.stack(5, 5, "complex64", true)
      assert.equal(2, support.cost(function() factors.svd(tall, true) end).launches)
      assert.equal(1, support.cost(function() factors.eigh(hermitian, "U") end).launches)
      local list = tall:totable()
      list[8][2][3] = 0 / 0
      fails(function() linalg.svd(list) end, "svd: matrix 8 of 9 is not finite")
    end)
  end)
end)

describe("singular values", function()
  local low_rank, diagonal = doubles {{1, 2}, {2, 4}, {3, 6}}, doubles {{3, 0}, {0, -4}}

  it("give ranks and pseudo-inverses", function()
    assert.same({1, 2}, {linalg.matrix_rank(low_rank), linalg.matrix_rank(diagonal)})
    same({{1 / 70, 2 / 70, 3 / 70}, {2 / 70, 4 / 70, 6 / 70}}, linalg.pinv(low_rank), 1e-15)
    fails(function() linalg.pinv(diagonal, {rcond = 1, rtol = 1}) end, "pinv: give rcond or rtol, not both")
  end)

  it("give norms and condition numbers", function()
    assert.same({4, 3, 7}, {linalg.norm(diagonal, 2), linalg.norm(diagonal, -2), linalg.norm(diagonal, {ord = "nuc"})})
    same(4 / 3, linalg.cond(diagonal), 1e-15)
    same(math.huge, linalg.cond(doubles {{0, 0}, {0, 0}}))
    fails(function() linalg.norm(diagonal, 3) end, "norm: ord of a matrix must be", "'nuc'")
  end)

  it("have a gradient, and their vectors refuse one", function()
    same({{1, 0}, {0, -1}}, cl.grad(function(x) return linalg.svdvals(x):sum() end)(diagonal), 1e-15)
    fails(function() cl.grad(function(x) return (linalg.svd(x)):sum() end)(diagonal) end, "svd: cl.grad has no rule")
  end)
end)

describe("powers", function()
  it("are exact for integers", function()
    same({{89, 55}, {55, 34}}, linalg.matrix_power({{1, 1}, {1, 0}}, 10))
    fails(function() linalg.matrix_power({{1}}, 0.5) end, "matrix_power: the exponent must be an integer")
  end)

  it("refuse an exponential of what is not finite", function()
    fails(function() linalg.expm(doubles {{0, 1 / 0}, {0, 0}}) end, "expm: the matrix is not finite")
  end)
end)
