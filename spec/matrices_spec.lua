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
    assert.equal(1, support.cost(function() products = a:matmul(b):eval() end).launches)
    for _, k in ipairs {1, 40} do check_product(a[k], b[k], products[k]) end
  end)

  it("say which shapes do not multiply", function()
    fails(function() sample {2, 3}:matmul(sample {2, 3}) end, "matmul: shapes (2, 3) and (2, 3) do not multiply")
    fails(function() sample {2, 3, 3}:matmul(sample {4, 3, 3}) end, "leading axes", "do not broadcast")
    fails(function() sample(3):matmul(2) end, "use *")
    fails(function() sample(3):vdot(sample(4)) end, "vdot: ", "differ in size")
  end)

  it("are accurate along a long depth, and symmetric for a matrix and its transpose", function()
    for _, width in ipairs {6, 32} do
      local x = (cl.range(40000 * width):reshape {40000, width} % 7 + 50):astype "float32":eval()
      local want, got = 0, x.T:matmul(x):totable()
      for row = 0, 39999 do want = want + ((row * width + 2) % 7 + 50) * ((row * width + 5) % 7 + 50) end
      same({want, want}, {got[2][5], got[5][2]}, 1e-6)
    end
  end)

  it("work without OpenBLAS and LAPACKE", function()
    local folder <close> = support.folder()
    for _, name in ipairs {"libopenblas.so.0", "liblapacke.so.3"} do support.write(folder.path .. "/" .. name, "") end
    local script = [[
      print(cl.ones {80, 80}:matmul(cl.ones {80, 80})[{2, 3}], cl.linalg.inv {{0.0, 1}, {2, 3}}[{1, 1}])
      cl.linalg.eig {{0.0, 1}, {2, 3}}]]
    local command = "LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH clua -e %s"
    local output = support.shell(command:format(folder.path, support.quote(script)))
    assert.matches("80.0\t-1.5\n", output, 1, true)
    assert.matches("eig: this needs the package liblapacke", output, 1, true)
  end)
end)

describe("a product in a GPU's tuning", function()
  local function plan_of(make)
    return support.tuned("gpu", function() return (cl.plan(make()):gsub(";[^\n]*", "")) end)
  end

  it("takes in cheap work before it, and a map after it", function()
    local x, w, bias = cl.empty {2048, 200}, cl.empty {200, 64}, cl.empty(64)
    assert.equal("product 2048 x 200 x 64: subtract, matmul, add, maximum\n",
      plan_of(function() return ((x - 1):matmul(w) + bias):maximum(0) end):gsub("maximum, add", "add, maximum"), nil)
  end)

  it("stores an operand that many tiles would compute", function()
    local x, w = cl.empty {256, 200}, cl.empty {200, 2048}
    assert.equal("map 51200: subtract\nproduct 256 x 200 x 2048: matmul\n",
      plan_of(function() return (x - 1):matmul(w) end))
  end)

  it("cuts a long depth into parts", function()
    local x = cl.empty {100000, 16}
    local plan = plan_of(function() return x.T:matmul(x) end)
    assert.matches("^product 16 x 100000 x 16: matmul\nreduce 256 x %d+: sum", plan)
  end)

  it("is exact for whole numbers, at ragged sizes and with work fused into it", function()
    local a, b = sample({2, 190, 70}, "int32"), sample({2, 190, 165}, "int32", 2)
    local want = (a:moveaxis(2, 3) + 1):matmul(b) - b[{1, 1}]
    a, b = a:astype "float32":eval(), b:astype "float32":eval()
    same(want, support.tuned("gpu", function() return ((a:moveaxis(2, 3) + 1):matmul(b) - b[{1, 1}]):eval() end))
  end)
end)
