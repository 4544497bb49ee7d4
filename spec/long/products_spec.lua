-- Products in a GPU's tuning, which on NVIDIA's devices reach the matrix units.
local cl = require "clua"
local support = require "spec.support"

local rng = cl.random.generator(1)

local function whole_numbers(count, rows, columns, is_transposed)
  local a = rng:integers(is_transposed and {count, columns, rows} or {count, rows, columns}, -2, 3):eval()
  return is_transposed and a:moveaxis(2, 3) or a
end

-- It keeps the order of the memory.
local function stored_as(a, dtype)
  if a.strides[3] == 1 then return a:astype(dtype):eval() end
  return a:moveaxis(2, 3):astype(dtype):eval():moveaxis(2, 3)
end

describe("a product in a GPU's tuning", function()
  setup(function() cl.configure {tuning = "gpu"} end)
  teardown(function() cl.configure {tuning = os.getenv "CLUA_TUNING" or "auto"} end)

  local SHAPES = {{1, 264, 72, 520}, {2, 333, 77, 555}, {1, 1304, 200, 1400}, {1, 24, 20000, 16}, {1, 5, 200001, 7},
    {1100, 16, 16, 16}, {70, 40, 33, 50}, {1, 30000, 40, 6}, {1, 3, 64, 30000}, {1, 1000, 5, 1000}}

  for _, dtype in ipairs {"float16", "float32", "float64", "complex64"} do
    it("is exact for whole numbers of " .. dtype, function()
      for case, shape in ipairs(SHAPES) do
        local count, m, k, n = table.unpack(shape)
        local a, b = whole_numbers(count, m, k, case % 2 == 0), whole_numbers(count, k, n, case % 4 >= 2)
        local x, y, want = stored_as(a, dtype), stored_as(b, dtype), a:matmul(b):astype(dtype)
        if dtype == "complex64" then
          x, y, want = x * cl.complex(1, 1), y * cl.complex(1, 2), want * cl.complex(-1, 3)
        end
        assert.is_true(x:matmul(y):eq(want):all(), table.concat(shape, " x "))
      end
    end)
  end

  it("keeps every bit of a float32, from tiny to huge", function()
    local x = rng:uniform {256, 256} + 1
    for _, scale in ipairs {1, 2 ^ -122, 2 ^ 126 * 1.999} do
      local a = (x * scale):eval()
      assert.is_true(a:matmul(cl.eye(256):eval()):eq(a):all(), tostring(scale))
    end
  end)

  it("is as accurate as a plain float32 sum, and has no bias", function()
    local a, b = rng:uniform {256, 8192}:eval(), rng:uniform {8192, 256}:eval()
    local errors = (a:matmul(b) / a:astype "float64":matmul(b:astype "float64") - 1):eval()
    assert.is_true(errors:abs():max() < 2 * math.sqrt(8192) * 2 ^ -24) -- such a sum's rounding is a random walk
    assert.is_true(math.abs(errors:mean()) < 2e-7)
  end)

  it("gives infinities and NaN where a plain sum does", function()
    local a, b = cl.ones {256, 260}, cl.ones {260, 256}
    a[{1, 1}], a[{2, 260}], a[{3, 3}], a[{4, 4}], b[{4, 9}] = math.huge, -math.huge, 0 / 0, 1.01e30, -1.01e30
    b[{1, 2}], b[{1, 3}] = 0, -1.001
    local c = a:matmul(b)
    support.same({math.huge, 0 / 0, -math.huge, -math.huge, 0 / 0, -math.huge, 260},
      {c[{1, 1}], c[{1, 2}], c[{1, 3}], c[{2, 7}], c[{3, 7}], c[{4, 9}], c[{5, 200}]})
  end)

  it("may be written over its own operand", function()
    local a = whole_numbers(1, 200, 200)[1]
    local x = a:astype "float32":eval()
    x[{{}, {1, 120}}] = x[{{}, {1, 120}}] - x:matmul(x[{{}, {1, 120}}])
    assert.is_true(x[{{}, {1, 120}}]:eq((a - a:matmul(a))[{{}, {1, 120}}]):all())
  end)

  it("gives its sums again after an epilogue has dropped them", function()
    local a = whole_numbers(1, 200, 200)[1]
    local x = a:astype "float32":eval()
    local sums = x:matmul(x)
    local doubled = (sums * 2):eval()
    x:fill(0)
    assert.is_true((doubled - sums):eq(a:matmul(a)):all())
  end)

  it("is right for a large one, whoever multiplies", function()
    local a, b = whole_numbers(2, 520, 512, true), whole_numbers(2, 512, 530)
    assert.is_true(stored_as(a, "float32"):matmul(stored_as(b, "float32")):eq(a:matmul(b)):all())
  end)

  it("has gradients", function()
    local a, b = whole_numbers(1, 170, 180)[1], whole_numbers(1, 180, 190)[1]
    for _, dtype in ipairs {"float16", "float32", "complex64"} do
      local by_a = cl.grad(function(x) return x:matmul(b:astype(dtype)):real():sum() end)(a:astype(dtype))
      assert.is_true(by_a:eq(b:sum(2)):all(), dtype)
    end
  end)
end)
