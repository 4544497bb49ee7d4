local cl = require "clua"
local support = require "spec.support"
local same, fails = support.same, support.fails

local inf, nan = math.huge, 0 / 0

local function single(x) return (("f"):unpack(("f"):pack(x))) end

-- Every pair of the values, as two lists.
local function all_pairs(values)
  local left, right = {}, {}
  for _, x in ipairs(values) do
    for _, y in ipairs(values) do left[#left + 1], right[#right + 1] = x, y end
  end
  return left, right
end

-- Checks each function against its oracle, all in one kernel.
local function sweep(oracles, dtype, values, finish, tolerance)
  local left, right = all_pairs(values)
  local a, b, names, results = cl.array(left, dtype), cl.array(right, dtype), {}, {}
  for name in pairs(oracles) do names[#names + 1] = name end
  table.sort(names)
  for k, name in ipairs(names) do
    results[k] = cl[name](a, debug.getinfo(oracles[name], "u").nparams == 2 and b or nil)
  end
  cl.eval(table.unpack(results))
  for k, name in ipairs(names) do
    for i, got in pairs(results[k]) do
      local want = oracles[name](left[i], right[i])
      if type(want) == "number" then want = finish(want) end
      if want ~= nil and not pcall(same, want, got, tolerance) then
        assert.equal(want, got, ("%s(%s, %s) in %s"):format(name, left[i], right[i], dtype))
      end
    end
  end
end

local function integer_oracles(bits, signed)
  local function less(x, y) return signed and x < y or not signed and math.ult(x, y) end
  local function quotient(x, y)
    if y == 0 or signed then return y == 0 and 0 or x // y end
    local guess = y < 0 and 0 or (x >> 1) // y << 1
    return less(x - guess * y, y) and guess or guess + 1
  end
  return {
    add = function(x, y) return x + y end,
    subtract = function(x, y) return x - y end,
    multiply = function(x, y) return x * y end,
    floor_divide = quotient,
    remainder = function(x, y) return y == 0 and 0 or x - quotient(x, y) * y end,
    pow = function(x, y)
      local power = 1
      for _ = 1, math.min(y, 70) do power = power * x end
      return y >= 0 and y <= 70 and power or nil
    end,
    negative = function(x) return -x end,
    square = function(x) return x * x end,
    abs = function(x) return less(x, 0) and -x or x end,
    sign = function(x) return less(x, 0) and -1 or x == 0 and 0 or 1 end,
    maximum = function(x, y) return less(x, y) and y or x end,
    minimum = function(x, y) return less(x, y) and x or y end,
    bitwise_and = function(x, y) return x & y end,
    bitwise_or = function(x, y) return x | y end,
    bitwise_xor = function(x, y) return x ~ y end,
    bitwise_invert = function(x) return ~x end,
    bitwise_left_shift = function(x, y) return math.ult(y, bits) and x << y or 0 end,
    bitwise_right_shift = function(x, y)
      local count = math.ult(y, bits) and y or 64
      return less(x, 0) and ~(~x >> count) or x >> count
    end,
    lt = less,
    ge = function(x, y) return not less(x, y) end,
    ne = function(x, y) return x ~= y end,
    logical_xor = function(x, y) return (x ~= 0) ~= (y ~= 0) end,
  }
end

local exact_oracles = {
  add = function(x, y) return x + y end,
  subtract = function(x, y) return x - y end,
  multiply = function(x, y) return x * y end,
  divide = function(x, y) return x / y end,
  sqrt = function(x) return math.sqrt(x) end,
  reciprocal = function(x) return 1 / x end,
  remainder = function(x, y) return x % y end,
  fmod = function(x, y) return math.fmod(x, y) end,
  floor_divide = function(x, y) return math.abs(x) < 100 and math.abs(y) < 100 and x // y or nil end,
  floor = function(x) return x // 1 == x // 1 and x // 1 or x end,
  ceil = function(x) return x // 1 == x // 1 and -(-x // 1) or x end,
  trunc = function(x) return (math.modf(x)) end,
  round = function(x) return math.abs(x) < 2 ^ 52 and x + 1.5 * 2 ^ 52 - 1.5 * 2 ^ 52 or x end,
  abs = function(x) return math.abs(x) end,
  sign = function(x) return x > 0 and 1 or x < 0 and -1 or x end,
  maximum = function(x, y) return (x ~= x or y ~= y) and nan or math.max(x, y) end,
  minimum = function(x, y) return (x ~= x or y ~= y) and nan or math.min(x, y) end,
  copysign = function(x, y) return y == y and math.abs(x) * ((y < 0 or 1 / y < 0) and -1 or 1) or nil end,
  isnan = function(x) return x ~= x end,
  isinf = function(x) return math.abs(x) == inf end,
  isfinite = function(x) return math.abs(x) < inf end,
  le = function(x, y) return x <= y end,
  eq = function(x, y) return x == y end,
  logical_and = function(x, y) return x ~= 0 and y ~= 0 end,
}

local function moderate(x) return math.abs(x) < 50 end
local function erf(x)
  local term, total = x, x
  for k = 1, 80 do
    term = term * 2 * x * x / (2 * k + 1)
    total = total + term
  end
  return total * 2 / math.sqrt(math.pi) * math.exp(-x * x)
end
local library_oracles = {
  exp = function(x) return math.exp(x) end,
  exp2 = function(x) return 2 ^ x end,
  expm1 = function(x) return math.exp(x) - 1 end,
  log = function(x) return math.log(x) end,
  log2 = function(x) return math.log(x, 2) end,
  log10 = function(x) return math.log(x, 10) end,
  log1p = function(x) return math.log(1 + x) end,
  sin = function(x) return math.sin(x) end,
  cos = function(x) return math.cos(x) end,
  tan = function(x) return math.tan(x) end,
  asin = function(x) return math.asin(x) end,
  acos = function(x) return math.acos(x) end,
  atan = function(x) return math.atan(x) end,
  atan2 = function(x, y) return math.atan(x, y) end,
  sinh = function(x) return (math.exp(x) - math.exp(-x)) / 2 end,
  cosh = function(x) return (math.exp(x) + math.exp(-x)) / 2 end,
  tanh = function(x) return 1 - 2 / (math.exp(2 * x) + 1) end,
  asinh = function(x) return math.log(math.abs(x) + math.sqrt(x * x + 1)) * (x < 0 and -1 or 1) end,
  acosh = function(x) return x < 1 and nan or math.log(x + math.sqrt(x * x - 1)) end,
  atanh = function(x) return math.log((1 + x) / (1 - x)) / 2 end,
  pow = function(x, y) return x ^ y end,
  cbrt = function(x) return math.abs(x) ^ (1 / 3) * (x < 0 and -1 or 1) end,
  rsqrt = function(x) return 1 / math.sqrt(x) end,
  hypot = function(x, y) return (math.abs(x) == inf or math.abs(y) == inf) and inf or math.sqrt(x * x + y * y) end,
  logaddexp = function(x, y) return moderate(x) and moderate(y) and math.log(math.exp(x) + math.exp(y)) or nil end,
  erf = function(x) return math.abs(x) > 6 and (x > 0 and 1 or -1) or math.abs(x) < 4 and erf(x) or nil end,
  erfc = function(x) return math.abs(x) < 4 and 1 - erf(x) or nil end,
}

local floats = {0.0, -0.0, 1, -1, 0.5, -2.5, 3, 2 ^ -10, 1.75, -7.25, 1e9, -2 ^ 24, inf, -inf, nan}
for k, x in ipairs(floats) do floats[k] = x * 1.0 end

describe("elementwise operations", function()
  for _, dtype in ipairs(support.integer_dtypes) do
    it("wrap, floor and shift in " .. dtype, function()
      local bits, signed = tonumber(dtype:match "%d+"), not dtype:find "^u"
      local function wrap(x)
        x = x & -1 >> 64 - bits
        return signed and x >> bits - 1 == 1 and x - (1 << bits) or x
      end
      local values = {0, 1, 2, 3, 7, -1, -7, bits - 1, bits, 100, 1 << bits - 1, (1 << bits - 1) - 1}
      for k, x in ipairs(values) do values[k] = wrap(x) end
      sweep(integer_oracles(bits, signed), dtype, values, wrap)
    end)
  end

  it("round as IEEE 754 says", function()
    sweep(exact_oracles, "float32", floats, single)
    sweep(exact_oracles, "float64", floats, tonumber)
  end)

  it("agree with the math library, huge and small values side by side", function()
    sweep(library_oracles, "float32", floats, single, 2e-6)
    sweep(library_oracles, "float64", floats, tonumber, support.runs_on "rusticl" and 1e-7 or 1e-13)
  end)

  it("give the same in the other tuning", function()
    support.tuned(cl.current().device.type == "cpu" and "gpu" or "cpu", function()
      sweep(exact_oracles, "float32", floats, single)
    end)
  end)

  it("know the gamma function, and the neighbours of a float", function()
    local x, h = cl.array {0.5, 5, -0.5}, cl.array({1, 0, -1}, "float16")
    local results = {cl.eval(x:gamma(), x:lgamma(), x:nextafter(9), h:nextafter(9))}
    same({math.pi ^ 0.5, 24, -2 * math.pi ^ 0.5}, results[1], 1e-5)
    same({math.log(math.pi) / 2, math.log(24), math.log(2 * math.pi ^ 0.5)}, results[2], 1e-5)
    same({0.5 + 2 ^ -24, 5 + 2 ^ -21, -0.5 + 2 ^ -25}, results[3])
    same({1 + 2 ^ -10, 2 ^ -24, -1 + 2 ^ -11}, results[4])
  end)

  it("round float16 after every step, as the host does", function()
    local bits = cl.range(0, 65535):astype "uint16"
    local halves = bits:view "float16"
    local exact, near, tiny =
      cl.eval(halves:astype "float64", halves * 1.0009765625 + 1, halves:astype "float64" * (1 + 2 ^ -11 + 2 ^ -40))
    same(halves, exact)
    local products = cl.array((exact * 1.0009765625):totable(), "float16"):totable()
    for k, x in ipairs(products) do products[k] = x + 1 end
    same(cl.array(products, "float16"), near)
    same(cl.array(tiny:totable(), "float16"), tiny:astype "float16")
  end)

  it("cast by cutting off, wrapping and testing for zero", function()
    local x = cl.array {-1.9, 300.7, 0, nan, 3e9}
    local results = {cl.eval(x:astype "int16", x:astype "uint32", x:astype "int64", x:astype "bool",
      x:astype "complex64":astype "int32")}
    same({-1, 300, 0, 0, -1}, results[1])
    same({4294967295, 300, 0, 0, 3000000000}, results[2])
    same({-1, 300, 0, 0, 3000000000}, results[3])
    same({true, true, false, true, true}, results[4])
    same({-1, 300, 0, 0, 2147483647}, results[5])
  end)

  it("keep bools at 0 and 1, whatever bytes they came from", function()
    local a, b = cl.frombytes("\0\0\2\255", "bool"), cl.array {false, true, false, true}
    local results = {cl.eval(a + b, a * b, ~a, a ~ b, a:eq(b), a + 1)}
    for k, want in ipairs {"\0\1\1\1", "\0\0\0\1", "\1\1\0\0", "\0\1\1\0", "\1\0\0\1"} do
      assert.equal(want, results[k]:tobytes())
    end
    same({1, 1, 2, 2}, results[6])
    fails(function() return a - b end, "bool")
  end)

  it("compare integers by true value", function()
    local u, big, signed = cl.array({0, 3, 255}, "uint8"), cl.array({0, 3, -1}, "uint64"), cl.array {-1, 3, 5}
    local cases = {
      {u:lt(300), "111"}, {u:gt(-1), "111"}, {u:eq(256), "000"}, {u:ne(3.5), "111"}, {u:ge(2.5), "011"},
      {u:lt(3.5), "110"}, {cl.lt(2.5, u), "011"}, {u:le(nan), "000"}, {u:lt(inf), "111"}, {u:eq(3.0), "010"},
      {big:gt(signed), "101"}, {signed:eq(big), "010"}, {big:eq(-1), "001"}, {big:gt(1e19), "001"},
      {(signed + (1 << 53)):gt(2 ^ 53 + 2), "011"},
    }
    local masks = {}
    for k, case in ipairs(cases) do masks[k] = case[1] end
    cl.eval(table.unpack(masks))
    for k, case in ipairs(cases) do assert.equal(case[2], (case[1]:tobytes():gsub(".", string.byte)), k) end
  end)
end)

describe("promotion", function()
  local function of(dtype) return cl.empty(1, dtype) end

  it("follows NumPy between arrays, but stays single unasked", function()
    for left, right, want in ([[
      bool int8 int8    uint8 int8 int16    uint32 int32 int64    uint16 int64 int64    uint8 uint64 uint64
      int64 float16 float16    int32 float32 float32    float16 float32 float32    float64 complex64 complex128
      float16 complex64 complex64    int64 complex64 complex64    uint64 float32 float32
    ]]):gmatch "(%w+) (%w+) (%w+)" do
      assert.equal(want, (of(left) + of(right)).dtype)
      assert.equal(want, (of(right) * of(left)).dtype)
    end
    assert.equal("float32", (of "int64" / of "uint64").dtype)
    assert.equal("float32", cl.sqrt(of "int8").dtype)
    assert.equal("float64", cl.abs(of "complex128").dtype)
  end)

  it("gives Lua numbers the array's precision", function()
    assert.equal("uint8", (of "uint8" + 1).dtype)
    assert.equal("int64", (of "bool" + 1).dtype)
    assert.equal("float32", (of "int16" * 0.5).dtype)
    assert.equal("float16", (of "float16" * 0.5).dtype)
    assert.equal("complex128", (cl.complex(0, 1) * of "float64").dtype)
    assert.equal("float32", cl.where(of "bool", 1, 0.5).dtype)
    same({1.1}, cl.array({1}, "float64") + {0.1})
    assert.equal("int64", cl.where(of "float64", {1}, {2}).dtype)
  end)

  it("refuses what does not fit", function()
    fails(function() return of "uint8" + 256 end, "add", "256", "uint8")
    fails(function() return of "uint64" + of "int8" end, "astype")
    fails(function() return of "int32" ^ -1 end, "-1")
    fails(function() return of "float32" & 1 end, "float32")
    fails(function() return of "complex64":floor() end, "floor", "complex64")
    fails(function() return of "float32" + "1" end, "'1'")
    fails(function() return cl.atan2(of "float32") end, "atan2", "2 arguments")
    same({0x0f}, cl.array({0xff}, "uint8") & ~0xf0)
  end)
end)

describe("complex values", function()
  it("have arithmetic", function()
    local z = cl.complex(3, -4)
    assert.equal(cl.complex(-7, -24), z * z)
    assert.equal(cl.complex(-1, 0), cl.complex(0, 1) ^ 2)
    assert.equal(cl.complex(-2, 4), 1 - z)
    assert.equal(cl.complex(-1.5, 2), -z / 2)
    assert.equal("3.0-4.0i", tostring(z))
    same({z}, cl.complex(cl.array {3}, -4))
  end)
end)
