local cl = require "clua"
local ragged = require "spec.ragged"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample
local sparse = cl.sparse

local function random(shape, count, dtype, seed)
  local rng = cl.random.generator(seed)
  local rows, columns = rng:integers(count, 1, shape[1]), rng:integers(count, 1, shape[2])
  return sparse.coo(sample(count, dtype, seed), rows, columns, shape)
end

describe("a sparse product", function()
  for _, tuning in ipairs {"cpu", "gpu"} do
    for dtype, widths in pairs {float32 = {1, 3, 8, 19}, float64 = {1, 6}, complex64 = {1, 5}, int64 = {1}} do
      it(("is right for %s, in the shape of a %s"):format(dtype, tuning), function()
        local a = ragged.matrix(dtype)
        for _, width in ipairs(widths) do
          local x = sample({ragged.COLUMNS, width}, dtype)
          same(ragged.times(x:totable()), support.tuned(tuning, function() return a:matmul(x) end))
        end
      end)
    end

    it("stays accurate along a dense row, in the shape of a " .. tuning, function()
      local n = 4e6
      local row = sparse.csr(cl.full(n, 0.1), cl.range(n), {1, n + 1}, {1, n})
      same({n / 10}, support.tuned(tuning, function() return row:matmul(cl.ones(n)) end), 2e-6)
    end)
  end

  it("promotes as a dense one does", function()
    for _, pair in ipairs {
      {"bool", "bool"}, {"int8", "int8"}, {"uint64", "uint8"}, {"int32", "float32"}, {"float16", "float16"},
      {"float32", "complex128"}, {"complex64", "complex64"}, {"complex64", "float64"},
    } do
      local a, x = random({20, 30}, 200, pair[1], 1), sample({2, 30}, pair[2]).T
      local want, got = a:todense():matmul(x), a:matmul(x)
      assert.equal(want.dtype, got.dtype)
      same(want, got, 1e-3)
    end
  end)

  it("has the gradients of a dense one, to the second order", function()
    for _, dtype in ipairs {"float64", "complex128"} do
      local rows, columns = cl.array {3, 1, 3, 1, 2}, cl.array {2, 3, 2, 1, 2}
      local function gradients(form)
        local function loss(values, x)
          local a = form(sparse.coo(values, rows, columns, {3, 3}))
          return ((a + a.T * 2):matmul(x):abs() ^ 2):sum() + a:diagonal():abs():sum()
        end
        local first = cl.grad(loss, {argnums = {1, 2}})
        local second = cl.grad(function(values, x) return (select(2, first(values, x)):abs() ^ 2):sum() end)
        local values, x = sample(5, dtype), sample({3, 2}, dtype, 2)
        return {first(values, x)}, {cl.compile(first)(values, x)}, second(values, x)
      end
      local want, _, want_second = gradients(function(a) return a:todense() end)
      local got, compiled, got_second = gradients(function(a) return a end)
      for k = 1, 2 do
        same(want[k], got[k], 1e-10)
        same(want[k], compiled[k], 1e-10)
      end
      same(want_second, got_second, 1e-10)
    end
  end)
end)

describe("a sparse matrix", function()
  it("agrees with its dense form", function()
    local a, b = random({9, 14}, 60, "float32", 1), random({9, 14}, 40, "int64", 2)
    local dense_a, dense_b = a:todense(), b:todense()
    same(dense_a - dense_b, (a - b):todense())
    same(dense_a.T, a.T:todense())
    same(dense_a, sparse.from_dense(dense_a.T).T:todense())
    local blocks = dense_a:reshape {9, 1, 14, 1} * dense_b:reshape {1, 9, 1, 14}
    same(blocks:reshape {81, 196}, sparse.kron(a, dense_b):todense())
    same(cl.eye(3, {M = 5, k = -1}), sparse.eye(3, {M = 5, k = -1}):todense())
    for offset = -10, 15 do same(dense_a:diagonal(offset), a:diagonal(offset)) end
  end)

  it("adds up the repeats that csr keeps", function()
    same({{5, 1}, {0, 4}}, sparse.csr({1.0, 2, 3, 4}, {2, 1, 1, 2}, {1, 4, 5}, {2, 2}):todense())
  end)

  it("may be empty", function()
    local none = sparse.coo({}, {}, {}, {2, 3}, "float32")
    same({1, 1, 1}, (none + none).row_starts)
    same({0, 0, 0}, none.T:matmul {1, 2})
    assert.same({{0, 0}, {3, 0}}, {sparse.eye(0):todense().shape, sparse.eye(3):matmul(cl.empty {3, 0}).shape})
  end)

  it("takes memory for its entries alone", function()
    local side, before = 10 ^ 9, cl.stats().live_bytes
    local a = sparse.coo({1.0, 2, 3}, {side, 1, side}, {side - 1, side, side - 1}, {side, side})
    local sum = a + a.T
    same({{2, 4, 2, 4}, {side, side, 1, side - 1}}, {sum.values:totable(), sum.columns:totable()})
    assert.is_true(cl.stats().live_bytes - before < 1e6)
  end)

  it("has 64-bit indices for a side that needs them", function()
    local wide = 1 << 50
    local a = sparse.coo({1.0, 2, 3}, {wide, 1, wide}, {wide - 1, wide, wide - 1}, {wide, wide})
    assert.same({{wide, wide, 1, wide - 1}, "int64"}, {(a + a.T).columns:totable(), a.columns.dtype})
    fails(function() sparse.kron(a, a) end, "more than 2^55")
  end)

  it("lives in the context of its arrays", function()
    local context = cl.context()
    local a = sparse.coo({2.0}, cl.array({1}, {context = context}), {2}, {1, 2})
    assert.equal(context, a:matmul {1, 2}.context)
    fails(function() a:matmul(cl.ones(2)) end, "different contexts")
  end)

  it("that cl.compile makes from bad indices is an error when a result is read", function()
    local sums = cl.compile(function(columns, starts)
      return sparse.csr({4.0, 2, 4}, columns, starts, {3, 4}):matmul(cl.ones(4))
    end)
    same({6, 0, 4}, sums(cl.array {1, 4, 2}, cl.array {1, 3, 3, 4}))
    fails(function() sums(cl.array {1, 4, 2}, cl.array {1, 4, 3, 4}):totable() end, "go from 1 to 4", "entry 3")
    fails(function() sums(cl.array {1, 1 << 40, 2}, cl.array {1, 3, 3, 4}):totable() end, "index 1099511627776")
  end)

  it("does not show entries that cl.compile could not count", function()
    local count = cl.compile(function(values) return sparse.coo(values, {1, 1}, {1, 1}, {1, 1}).nnz end)
    fails(function() count(cl.ones(2)) end, "nnz: the entries of this matrix are not known while cl.compile records")
  end)
end)

describe("an iterative solver", function()
  local eye = cl.eye(30, "complex128")
  local general = sample({30, 30}, "complex128") / 20 + 4 * eye
  local hermitian, b = general:matmul(general:conj().T), sample(30, "complex128", 2)

  for name, a in pairs {cg = hermitian, bicgstab = general, gmres = general} do
    local solve = cl.linalg[name]

    it(name .. " takes complex matrices, a start, and a b of any size", function()
      for _, scale in ipairs {1, 1e-250, 1e250} do
        local x, info = solve(a, b * scale, {x0 = b * scale, rtol = 1e-12})
        assert.is_true(info.converged)
        same(b, a:matmul(x / scale), 1e-9)
      end
    end)

    it(name .. " needs one iteration with the inverse for M", function()
      local inverse, products = cl.linalg.inv(a), 0
      local _, info = solve(function(v)
        products = products + 1
        return a:matmul(v)
      end, b, {M = inverse})
      assert.same({true, 1, true}, {info.converged, info.iterations, products <= 3})
    end)

    it(name .. " does not converge on a system with no solution", function()
      local singular = eye:copy()
      singular[{1, 1}] = 0
      assert.is_false(select(2, solve(singular, b)).converged)
    end)
  end
end)

describe("add_at in any order", function()
  for _, tuning in ipairs {"cpu", "gpu"} do
    for _, dtype in ipairs {"int8", "int32", "uint64", "float32", "float64", "complex64"} do
      it(("adds %s rows to a view, in the shape of a %s"):format(dtype, tuning), function()
        for _, count in ipairs {50, 5000} do
          local indices, values = sample(count, "uint8") % 7 + 1, sample({count, 3}, dtype)
          local want, got = sample({7, 3}, dtype):totable(), sample({7, 3}, dtype).T:copy().T
          local places = indices:totable()
          for k, row in ipairs(values:totable()) do
            local sums = want[places[k]]
            for j = 1, 3 do sums[j] = dtype == "int8" and (sums[j] + row[j] + 128) % 256 - 128 or sums[j] + row[j] end
          end
          same(want, support.tuned(tuning, function() return got:add_at(indices, values, {ordered = false}) end))
        end
      end)
    end
  end

  it("has a gradient", function()
    same({10, 10, 1}, cl.grad(function(values)
      return (cl.zeros(2):add_at({2, 2, 1}, values, {ordered = false}) * cl.array {1.0, 10}):sum()
    end)(cl.ones(3)))
  end)
end)
