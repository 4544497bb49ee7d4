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
    local batch = cl.array {{{1, 2}, {3, 4}}, {{1, 3}, {2, 4}}}
    same({{{7, 10}, {15, 22}}, {{5, 11}, {11, 25}}}, m:matmul(batch))
    same({{-2, -2}, {-1, -1}}, v:matmul(batch))
    same({{{7, 10}, {5, 11}}, {{15, 22}, {11, 25}}}, m:dot(batch))
    same({{0}, {0}}, cl.empty({2, 0}, "int64"):matmul(cl.empty({0, 1}, "int64")))
    same({{1, -1}, {-1, 1}}, v:outer(v))
  end)

  it("keep their dtype", function()
    assert.equal((1 << 60) + 1, cl.dot({1 << 30, 1}, {1 << 30, 1}))
    assert.is_false(cl.dot({true, false}, {false, true}))
    same(cl.complex(11, -2), cl.vdot({cl.complex(1, 2)}, {cl.complex(3, 4)}))
    local ones = cl.ones(3000, "float16")
    assert.equal(3000, ones:dot(ones))
  end)

  it("take any view when they are large", function()
    local a, b = sample {170, 190}, sample({190, 180}, "float32", 2)
    check_product(a, b, a:matmul(b))
    local part, reversed = a[{{3, -1}, {2, -1}}], b[{{-1, 2, -1}}]
    check_product(part, reversed, part:matmul(reversed))
    local batch = sample {3, 170, 190}[{{2, 3}}]
    local products = batch:matmul(b:broadcast_to {2, 190, 180})
    for k = 1, 2 do check_product(batch[k], b, products[k]) end
  end)

  it("take a batch of middling matrices in one launch", function()
    local a, b, products = sample {40, 50, 60}, sample({40, 60, 45}, "float32", 2), nil
    local launches = cl.current().device.max_work_group_size >= 64 and 1 or 0 -- without CLBlast it stays pending
    assert.equal(launches, support.cost(function() products = a:matmul(b) end).launches)
    for _, k in ipairs {1, 40} do check_product(a[k], b[k], products[k]) end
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
    same({{-1.5, 0.5}, {1, 0}}, cl.linalg.inv {{0.0, 1}, {2, 3}})
    same({1, 1}, cl.linalg.solve({{1e-20, 1}, {1, 1}}, {1, 2}), 1e-6)
  end)

  it("solve batches, and take a table at the precision of the matrices", function()
    local a, b = sample({5, 9, 9}, "complex128"), {}
    for row = 1, 9 do b[row] = {row / 10, 1 / row} end
    local x = cl.linalg.solve(a, b)
    assert.same({5, 9, 2}, x.shape)
    for _, sides in ipairs(a:matmul(x):totable()) do same(b, sides, 1e-11) end
    assert.same({0, 3, 3}, cl.linalg.inv(cl.empty {0, 3, 3}).shape)
  end)

  it("refuse what has no solution", function()
    fails(function() cl.linalg.inv {{1.0, 2}, {2, 4}} end, "inv: the matrix is singular")
    fails(function() cl.linalg.inv {{{1.0}}, {{0}}} end, "matrix 2 of 2 is singular")
    fails(function() cl.linalg.inv {{1, 2}} end, "expected square matrices, got shape (1, 2)")
    fails(function() cl.linalg.solve({{1}}, {1, 2}) end, "solve: ", "do not suit")
  end)
end)
