-- The gradients of the table of operations in src/graph/op.h, by name. One that is missing is refused. `y` is the
-- result, and an operand may be a Lua number.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local conj = dtypes.conjugate

local LN2, LN10, PI = math.log(2), math.log(10), math.pi

---@type table<string, clua.Rule>
local rules = {}

---An operand as an array of the dtype that it was computed in.
---@param value any
---@param g clua.Array
---@return clua.Array
local function like(value, g)
  if check.is_array(value) then return dtypes.cast(value, g.dtype) end
  return cl.array(value, {dtype = g.dtype, context = g.context})
end

---@param g clua.Array
---@return clua.Array
local function same(g) return g end

---@param g clua.Array
---@return clua.Array
local function negated(g) return -g end

-- Arithmetic

rules.add = {same, same, keeps = {}}
rules.subtract = {same, negated, keeps = {}}
rules.positive = {same, keeps = {}}
rules.negative = {negated, keeps = {}}
rules.multiply = {
  function(g, _, _, b) return g * conj(b) end,
  function(g, _, a) return g * conj(a) end,
  keeps = {{2}, {1}},
}
rules.divide = {
  function(g, _, _, b) return g / conj(b) end,
  function(g, y, _, b) return -(g / conj(b)) * conj(y) end,
  keeps = {{2}, {0, 2}},
}
rules.remainder = {same, function(g, _, a, b) return -g * (a // b) end}
rules.fmod = {same, function(g, _, a, b) return -g * cl.trunc(a / b) end}

-- Where the power is 0, or the base is, the limit is 0 though the formula is not.
rules.pow = {
  function(g, _, a, b)
    if math.type(b) then return b ~= 0 and g * conj(b * a ^ (b - 1)) or nil end
    b = like(b, g)
    return g * conj(b * a ^ cl.where(b:eq(0) & cl.eq(a, 0), 1, b - 1))
  end,
  function(g, y, a)
    a = like(a, g)
    return g * conj(y * cl.log(cl.where(a:eq(0), 1, a)))
  end,
}

-- Functions of one operand, by their derivatives

---psi(x), by its recurrence up to where the asymptotic series is exact, and its reflection for negative x.
---@param x clua.Array
---@return clua.Array
local function digamma(x)
  local is_reflected = x:lt(0.5)
  local z = cl.where(is_reflected, 1 - x, x)
  local steps, w = 1 / z, 1 / (z + 10) ^ 2
  for k = 1, 9 do steps = steps + 1 / (z + k) end
  local series = w * (-691 / 32760)
  for _, coefficient in ipairs {1 / 132, -1 / 240, 1 / 252, -1 / 120, 1 / 12} do
    series = (series + coefficient) * w
  end
  local psi = cl.log(z + 10) - 0.5 / (z + 10) - series - steps
  local angle = PI * cl.where(is_reflected, x - cl.round(x), 0.25)
  return cl.where(is_reflected, psi - PI / cl.tan(angle), psi)
end

---@type table<string, fun(x: clua.Array): any>
local by_operand = {
  square = function(x) return 2 * x end,
  exp2 = function(x) return LN2 * cl.exp2(x) end,
  expm1 = cl.exp,
  log = function(x) return 1 / x end,
  log2 = function(x) return 1 / LN2 / x end,
  log10 = function(x) return 1 / LN10 / x end,
  log1p = function(x) return 1 / (1 + x) end,
  sin = cl.cos,
  cos = function(x) return -cl.sin(x) end,
  asin = function(x) return cl.rsqrt(1 - x) * cl.rsqrt(1 + x) end,
  acos = function(x) return -cl.rsqrt(1 - x) * cl.rsqrt(1 + x) end,
  atan = function(x) return 1 / (1 + x * x) end,
  sinh = cl.cosh,
  cosh = cl.sinh,
  asinh = function(x) return cl.rsqrt(x * x + 1) end,
  acosh = function(x) return cl.rsqrt(x - 1) * cl.rsqrt(x + 1) end,
  atanh = function(x) return 1 / ((1 - x) * (1 + x)) end,
  erf = function(x) return 2 / math.sqrt(PI) * cl.exp(-x * x) end,
  erfc = function(x) return -2 / math.sqrt(PI) * cl.exp(-x * x) end,
  lgamma = digamma,
  gamma = function(x) return cl.gamma(x) * digamma(x) end,
}
for name, derivative in pairs(by_operand) do
  rules[name] = {function(g, _, x) return g * conj(derivative(x)) end, keeps = {{1}}}
end

---@type table<string, fun(y: clua.Array): any>
local by_result = {
  exp = same,
  reciprocal = function(y) return -y * y end,
  sqrt = function(y) return 0.5 / y end,
  rsqrt = function(y) return -0.5 * y * y * y end,
  cbrt = function(y) return 1 / (3 * y * y) end,
  tan = function(y) return 1 + y * y end,
  tanh = function(y) return (1 - y) * (1 + y) end,
}
for name, derivative in pairs(by_result) do
  rules[name] = {function(g, y) return g * conj(derivative(y)) end, keeps = {{0}}}
end

-- Steps, whose gradient is zero wherever they have one

for name in ("floor ceil trunc round floor_divide"):gmatch "%S+" do rules[name] = {} end

-- Choices. A tie is shared equally.

for name, beats in pairs {maximum = cl.gt, minimum = cl.lt} do
  ---@type fun(g: clua.Array, own: any, other: any): clua.Array
  local function share(g, own, other)
    return cl.where(beats(own, other), g, cl.where(cl.eq(own, other), g * 0.5, 0))
  end
  rules[name] = {function(g, _, a, b) return share(g, a, b) end, function(g, _, a, b) return share(g, b, a) end}
end

rules.where = {
  [2] = function(g, _, condition) return cl.where(condition, g, 0) end,
  [3] = function(g, _, condition) return cl.where(condition, 0, g) end,
  keeps = {[2] = {1}, [3] = {1}},
}

rules.copysign = {function(g, y, a) return g * cl.sign(y) * cl.sign(a) end}

-- Functions of two real operands

---@type fun(numerator: any, denominator: clua.Array): clua.Array
local function ratio_or_zero(numerator, denominator)
  return numerator / cl.where(denominator:eq(0), 1, denominator)
end

rules.hypot = {
  function(g, y, a) return g * ratio_or_zero(a, y) end,
  function(g, y, _, b) return g * ratio_or_zero(b, y) end,
}
rules.atan2 = {
  function(g, _, a, b) return g * b / cl.hypot(a, b) ^ 2 end,
  function(g, _, a, b) return -g * a / cl.hypot(a, b) ^ 2 end,
}
rules.logaddexp = {
  function(g, y, a) return g * cl.where(y:eq(a), 1, cl.exp(a - y)) end,
  function(g, y, _, b) return g * cl.where(y:eq(b), 1, cl.exp(b - y)) end,
}

-- Between real and complex numbers

rules.abs = {function(g, _, x) return g * cl.sign(x) end, keeps = {{1}}}
rules.conj = {function(g) return conj(g) end, keeps = {}}
rules.real = {same, keeps = {}}
rules.imag = {function(g, _, x) return dtypes.is_complex(x.dtype) and cl.complex(0, g) or nil end, keeps = {}}
rules.complex = {same, function(g) return core.ops.imag(g) end, keeps = {}}
rules.angle = {function(g, _, z)
  return dtypes.is_complex(z.dtype) and cl.complex(0, g) * ratio_or_zero(z, cl.abs(z) ^ 2) or nil
end}
rules.sign = {function(g, y, z)
  if not dtypes.is_complex(z.dtype) then return nil end
  return y * cl.complex(0, ratio_or_zero(core.ops.imag(g * cl.conj(y)), cl.abs(z)))
end}

return rules
