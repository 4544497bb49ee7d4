-- Single elements in plain Lua: bools and integers are Lua integers, floats are floats, complex values {re, im}.
local element = {}

local kinds, widths = {}, {} -- remembered, since every element of every result asks
local function parts(dtype)
  if not kinds[dtype] then kinds[dtype], widths[dtype] = dtype:match "^%a+", tonumber(dtype:match "%d+") or 1 end
  return kinds[dtype], widths[dtype]
end

local RANK = {bool = 1, uint = 2, int = 2, float = 3, complex = 4}
function element.rank(dtype) return RANK[parts(dtype)] end

-- The dtype of two arrays together, or nil for uint64 with a signed one.
function element.promote(a, b)
  if element.rank(a) > element.rank(b) then a, b = b, a end
  local a_kind, a_bits = parts(a)
  local b_kind, b_bits = parts(b)
  if a_kind == b_kind then return a_bits > b_bits and a or b end
  if a_kind == "float" then return "complex" .. math.max(2 * a_bits, b_bits) end
  if RANK[a_kind] < RANK[b_kind] then return b end
  local bits = a_kind == "uint" and math.max(2 * a_bits, b_bits) or math.max(a_bits, 2 * b_bits)
  return bits <= 64 and "int" .. bits or nil
end

local FORMATS =
  {[16] = {digits = 11, least = -14, most = 65504}, [32] = {digits = 24, least = -126, most = 0x1.fffffep127}}

local function round(x, bits)
  local format = FORMATS[bits]
  if not format or x == 0 or x ~= x or math.abs(x) == math.huge then return x end
  local exponent = math.max(format.least, (("i8"):unpack(("d"):pack(x)) >> 52 & 2047) - 1023)
  local shift = 1.5 * 2.0 ^ (exponent - format.digits + 53)
  local size = math.abs(x) + shift - shift
  return (size > format.most and math.huge or size) * (x < 0 and -1 or 1)
end

-- An odd last bit stands for whatever a double cannot hold, so that rounding twice does no harm.
local function to_float(x, is_unsigned, bits)
  if bits < 64 and (x >= 1 << 53 or x <= -(1 << 53) or is_unsigned and x < 0) and x & 0xfff ~= 0 then
    x = x & ~0x7ff | 0x800
  end
  return round(is_unsigned and x < 0 and (x >> 1 | x & 1) * 2.0 or x + 0.0, bits)
end

local function to_integer(x, dtype)
  local limit = (dtype:find "64" or dtype == "uint32") and 2 ^ 63 or 2 ^ 31
  if dtype == "uint64" and x >= limit then return x >= 2 * limit and -1 or math.tointeger(x - 2 * limit) end
  if x >= limit then return ~math.tointeger(-limit) end
  return x ~= x and 0 or math.tointeger((math.modf(math.max(x, -limit))))
end

-- From dtype `from`, which matters only if it is uint64.
function element.cast(x, dtype, from)
  local kind, bits = parts(dtype)
  local re, im = x, 0.0
  if type(x) == "table" then re, im = x[1], x[2] end
  if kind == "bool" then return (re ~= 0 or im ~= 0) and 1 or 0 end
  if kind == "complex" then return {element.cast(re, "float" .. bits // 2, from), round(im, bits // 2)} end
  if kind == "float" then
    return math.type(re) == "float" and round(re, bits) or to_float(re, from == "uint64", bits)
  end
  re = (math.type(re) == "float" and to_integer(re, dtype) or re) & -1 >> 64 - bits
  return kind == "int" and re >> bits - 1 == 1 and re - (1 << bits) or re
end

local function less(x, y, dtype)
  if dtype == "uint64" then return math.ult(x, y) end
  return x < y
end

-- Whether floats have one sum in any order: every partial sum is a whole number of some unit, and fits the dtype.
function element.sums_exactly(values, dtype)
  local format, total = FORMATS[select(2, parts(dtype))] or {digits = 53, most = 1e300}, 0.0
  for _, x in ipairs(values) do total = total + math.abs(x) end
  if total == 0 then return true end
  if total ~= total or total > format.most then return false end
  local unit = 2.0 ^ (math.floor(math.log(total, 2)) + 2 - format.digits)
  for _, x in ipairs(values) do
    if x % unit ~= 0 then return false end
  end
  return true
end

-- The place of the first NaN, or else of the first least or greatest value.
function element.best_place(values, dtype, greatest)
  local best = 1
  for k, x in ipairs(values) do
    if x ~= x then return k end
    if greatest and less(values[best], x, dtype) or not greatest and less(x, values[best], dtype) then best = k end
  end
  return best
end

local function by_parts(f)
  return function(x, y)
    if type(x) ~= "table" then return f(x, y) end
    return {f(x[1], y and y[1]), f(x[2], y and y[2])}
  end
end

-- `ranks` are those of the dtypes that each is tried on, `result` a fixed dtype, and `inexact` marks those that
-- a device need not round correctly.
element.ops = {
  add = {arity = 2, ranks = "1234", by_parts(function(x, y) return x + y end)},
  subtract = {arity = 2, ranks = "234", by_parts(function(x, y) return x - y end)},
  negative = {arity = 1, ranks = "234", by_parts(function(x) return -x end)},
  multiply = {arity = 2, ranks = "123", function(x, y) return x * y end},
  divide = {arity = 2, ranks = "3", function(x, y) return x / y end},
  sqrt = {arity = 1, ranks = "3", math.sqrt},
  abs = {arity = 1, ranks = "23", function(x, _, dtype) return dtype == "uint64" and x or math.abs(x) end},
  maximum = {arity = 2, ranks = "123", function(x, y, dtype) return (less(y, x, dtype) or x ~= x) and x or y end},
  minimum = {arity = 2, ranks = "123", function(x, y, dtype) return (less(x, y, dtype) or x ~= x) and x or y end},
  bitwise_xor = {arity = 2, ranks = "12", function(x, y) return x ~ y end},
  lt = {arity = 2, ranks = "123", result = "bool", function(x, y, dtype) return less(x, y, dtype) and 1 or 0 end},
  eq = {arity = 2, ranks = "123", result = "bool", function(x, y) return x == y and 1 or 0 end},
  sin = {arity = 1, ranks = "3", inexact = true, math.sin},
  atan2 = {arity = 2, ranks = "3", inexact = true, math.atan},
  tanh = {arity = 1, ranks = "3", inexact = true, function(x) return 1 - 2 / (math.exp(2 * x) + 1) end},
}

return element
