local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

-- Checks some elements of a product of two matrices, the corners among them.
local function check_product(a, b, got)
  local rows, columns, values = a:totable(), b:totable(), got:totable()
  assert.same({a.shape[1], b.shape[2]}, got.shape)
  for step = 0, 12 do
    local i, j, want = 1 + step * (#rows - 1) // 12, 1 + step * 5 % 13 * (#columns[1] - 1) // 12, 0
    for k, value in ipairs(rows[i]) do want = want + value * columns[k][j] end
    same(want, values[i][j], 1e-4)
  end
end

describe("products", function()
  it("follow NumPy's rules for vectors and batches", function()
    local m, v = cl.array {{1, 2}, {3, 4}}, cl.array {1, -1}
    same({{7, 10}, {15, 22}}, m:matmul(m))
    same({-1, -1}, m:matmul(v))
    same({-2, -2}, v:matmul(m))
    assert.equal(2, v:matmul(v))
    local batch = cl.stack {m, m.T}
    same({{{7, 10}, {15, 22}}, {{5, 11}, {11, 25}}}, m:matmul(batch))
    same({{-2, -2}, {-1, -1}}, v:matmul(batch))
    same({{{7, 10}, {5, 11}}, {{15, 22}, {11, 25}}}, m:dot(batch))
    assert.same({3, 2, 2, 2}, batch:matmul(m:broadcast_to {3, 1, 2, 2}).shape)
    same({{0}, {0}}, cl.empty({2, 0}, "int64"):matmul(cl.empty({0, 1}, "int64")))
    same({{1, -1}, {-1, 1}}, v:outer(v))
  end)

  it("keep their dtype", function()
    assert.equal((1 << 60) + 1, cl.dot({1 << 30, 1}, {1 << 30, 1}))
    assert.is_false(cl.dot({true, false}, {false, true}))
    same(cl.complex(11, -2), cl.vdot({cl.complex(1, 2)}, {cl.complex(3, 4)}))
    local ones = cl.ones({1, 3000}, "float16")
    assert.same({"float16", 3000}, {ones:matmul(ones.T).dtype, ones:matmul(ones.T):item()})
  end)

  it("take any view when they are large", function()
    local a, b = sample {170, 190}, sample({190, 180}, "float32", 2)
    check_product(a, b, a:matmul(b))
    local part, reversed = a[{{3, -1}, {2, -1}}], b[{{-1, 2, -1}}]
    check_product(part, reversed, part:matmul(reversed))
    local batch = cl.stack {a * 0, a, a + 1}[{{2, 3}}]
    local products = batch:matmul(b:broadcast_to {2, 190, 180})
    for k = 1, 2 do check_product(batch[k], b, products[k]) end
  end)

  it("say which shapes do not multiply", function()
    fails(function() sample {2, 3}:matmul(sample {2, 3}) end, "matmul: shapes (2, 3) and (2, 3) do not multiply")
    fails(function() sample {2, 3, 3}:matmul(sample {4, 3, 3}) end, "leading axes", "do not broadcast")
    fails(function() sample(3):matmul(2) end, "use *")
    fails(function() sample(3):vdot(sample(4)) end, "vdot: ", "differ in size")
  end)
end)

describe("linear systems", function()
  it("pivot", function()
    same({{-1.5, 0.5}, {1, 0}}, cl.linalg.inv {{0, 1}, {2, 3}})
    same({1, 1}, cl.linalg.solve({{1e-20, 1}, {1, 1}}, {1, 2}), 1e-6)
  end)

  it("solve batches of real and complex matrices", function()
    for dtype, tolerance in pairs {float64 = 1e-10, complex64 = 1e-3} do
      local a, x = sample({5, 9, 9}, dtype), sample({9, 2}, dtype, 2)
      local got = cl.linalg.solve(a, a:matmul(x))
      assert.equal(dtype, got.dtype)
      for _, solution in ipairs(got:totable()) do same(x, solution, tolerance) end
    end
    assert.same({0, 3, 3}, cl.linalg.inv(cl.empty {0, 3, 3}).shape)
  end)

  it("refuse what has no solution", function()
    fails(function() cl.linalg.inv {{1, 2}, {2, 4}} end, "inv: the matrix is singular")
    fails(function() cl.linalg.inv {{{1, 0}, {0, 1}}, {{0, 0}, {0, 1}}} end, "matrix 2 of 2 is singular")
    fails(function() cl.linalg.inv {{1, 2}} end, "expected square matrices, got shape (1, 2)")
    fails(function() cl.linalg.solve({{1}}, {1, 2}) end, "solve: ", "do not suit")
  end)
end)
