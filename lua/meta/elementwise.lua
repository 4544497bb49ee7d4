---@meta
-- # Elementwise functions

---@class clua
local cl = require "clua"

---@alias clua.Value clua.Array|any[]|number|boolean|clua.Complex

---@class clua.Array
local Array = {}

---The magnitude.
---@param a clua.Value
---@return clua.Array
function cl.abs(a) end

---@return clua.Array
function Array:abs() end

---The inverse cosine.
---@param a clua.Value
---@return clua.Array
function cl.acos(a) end

---@return clua.Array
function Array:acos() end

---The inverse hyperbolic cosine.
---@param a clua.Value
---@return clua.Array
function cl.acosh(a) end

---@return clua.Array
function Array:acosh() end

---`a + b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.add(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:add(b) end

---The argument of a complex number, in radians.
---@param a clua.Value
---@return clua.Array
function cl.angle(a) end

---@return clua.Array
function Array:angle() end

---The inverse sine.
---@param a clua.Value
---@return clua.Array
function cl.asin(a) end

---@return clua.Array
function Array:asin() end

---The inverse hyperbolic sine.
---@param a clua.Value
---@return clua.Array
function cl.asinh(a) end

---@return clua.Array
function Array:asinh() end

---The inverse tangent.
---@param a clua.Value
---@return clua.Array
function cl.atan(a) end

---@return clua.Array
function Array:atan() end

---The angle of the point (b, a), in radians.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.atan2(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:atan2(b) end

---The inverse hyperbolic tangent.
---@param a clua.Value
---@return clua.Array
function cl.atanh(a) end

---@return clua.Array
function Array:atanh() end

---`a & b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_and(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_and(b) end

---`~a`: every bit flipped, and for bool the opposite.
---@param a clua.Value
---@return clua.Array
function cl.bitwise_invert(a) end

---@return clua.Array
function Array:bitwise_invert() end

---`a << b`. A count that is negative or past the width gives 0.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_left_shift(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_left_shift(b) end

---`a | b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_or(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_or(b) end

---`a >> b`, which keeps the sign. A count that is negative or past the width gives 0 or -1.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_right_shift(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_right_shift(b) end

---`a ~ b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_xor(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_xor(b) end

---The cube root.
---@param a clua.Value
---@return clua.Array
function cl.cbrt(a) end

---@return clua.Array
function Array:cbrt() end

---Rounds up.
---@param a clua.Value
---@return clua.Array
function cl.ceil(a) end

---@return clua.Array
function Array:ceil() end

---The complex conjugate.
---@param a clua.Value
---@return clua.Array
function cl.conj(a) end

---@return clua.Array
function Array:conj() end

---The magnitude of `a` with the sign of `b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.copysign(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:copysign(b) end

---The cosine.
---@param a clua.Value
---@return clua.Array
function cl.cos(a) end

---@return clua.Array
function Array:cos() end

---The hyperbolic cosine.
---@param a clua.Value
---@return clua.Array
function cl.cosh(a) end

---@return clua.Array
function Array:cosh() end

---`a / b`. Integers give float32.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.divide(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:divide(b) end

---Whether `a` equals `b`, elementwise. Lua's `==` compares identity.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.eq(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:eq(b) end

---The same as `eq`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:equal(b) end

---The error function.
---@param a clua.Value
---@return clua.Array
function cl.erf(a) end

---@return clua.Array
function Array:erf() end

---1 - erf(a), accurate in the tail.
---@param a clua.Value
---@return clua.Array
function cl.erfc(a) end

---@return clua.Array
function Array:erfc() end

---e to that power.
---@param a clua.Value
---@return clua.Array
function cl.exp(a) end

---@return clua.Array
function Array:exp() end

---2 to that power.
---@param a clua.Value
---@return clua.Array
function cl.exp2(a) end

---@return clua.Array
function Array:exp2() end

---exp(a) - 1, accurate near zero.
---@param a clua.Value
---@return clua.Array
function cl.expm1(a) end

---@return clua.Array
function Array:expm1() end

---Rounds down.
---@param a clua.Value
---@return clua.Array
function cl.floor(a) end

---@return clua.Array
function Array:floor() end

---`a // b`. An integer divided by zero gives 0.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.floor_divide(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:floor_divide(b) end

---The remainder with the sign of `a`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.fmod(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:fmod(b) end

---The gamma function.
---@param a clua.Value
---@return clua.Array
function cl.gamma(a) end

---@return clua.Array
function Array:gamma() end

---Whether `a` is at least `b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.ge(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:ge(b) end

---The same as `gt`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.greater(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:greater(b) end

---The same as `ge`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.greater_equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:greater_equal(b) end

---Whether `a` is greater than `b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.gt(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:gt(b) end

---sqrt(a^2 + b^2), without overflow on the way.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.hypot(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:hypot(b) end

---Whether each element is neither infinite nor NaN.
---@param a clua.Value
---@return clua.Array
function cl.isfinite(a) end

---@return clua.Array
function Array:isfinite() end

---Whether each element is infinite.
---@param a clua.Value
---@return clua.Array
function cl.isinf(a) end

---@return clua.Array
function Array:isinf() end

---Whether each element is NaN.
---@param a clua.Value
---@return clua.Array
function cl.isnan(a) end

---@return clua.Array
function Array:isnan() end

---Whether `a` is at most `b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.le(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:le(b) end

---The same as `lt`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.less(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:less(b) end

---The same as `le`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.less_equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:less_equal(b) end

---The logarithm of the gamma function's magnitude.
---@param a clua.Value
---@return clua.Array
function cl.lgamma(a) end

---@return clua.Array
function Array:lgamma() end

---The natural logarithm.
---@param a clua.Value
---@return clua.Array
function cl.log(a) end

---@return clua.Array
function Array:log() end

---The logarithm to base 10.
---@param a clua.Value
---@return clua.Array
function cl.log10(a) end

---@return clua.Array
function Array:log10() end

---log(1 + a), accurate near zero.
---@param a clua.Value
---@return clua.Array
function cl.log1p(a) end

---@return clua.Array
function Array:log1p() end

---The logarithm to base 2.
---@param a clua.Value
---@return clua.Array
function cl.log2(a) end

---@return clua.Array
function Array:log2() end

---log(exp(a) + exp(b)), without overflow on the way.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logaddexp(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logaddexp(b) end

---Whether both are nonzero.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logical_and(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logical_and(b) end

---Whether each element is zero.
---@param a clua.Value
---@return clua.Array
function cl.logical_not(a) end

---@return clua.Array
function Array:logical_not() end

---Whether either is nonzero.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logical_or(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logical_or(b) end

---Whether just one is nonzero.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logical_xor(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logical_xor(b) end

---Whether `a` is less than `b`. Integers compare by true value, whatever their dtypes.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.lt(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:lt(b) end

---The greater of the two, or NaN if either is.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.maximum(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:maximum(b) end

---The lesser of the two, or NaN if either is.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.minimum(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:minimum(b) end

---`a * b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.multiply(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:multiply(b) end

---Whether `a` differs from `b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.ne(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:ne(b) end

---`-a`.
---@param a clua.Value
---@return clua.Array
function cl.negative(a) end

---@return clua.Array
function Array:negative() end

---The float next to `a`, toward `b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.nextafter(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:nextafter(b) end

---The same as `ne`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.not_equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:not_equal(b) end

---A copy.
---@param a clua.Value
---@return clua.Array
function cl.positive(a) end

---@return clua.Array
function Array:positive() end

---`a ^ b`. It is exact for integers, where a negative Lua exponent is an error.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.pow(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:pow(b) end

---`1 / a`.
---@param a clua.Value
---@return clua.Array
function cl.reciprocal(a) end

---@return clua.Array
function Array:reciprocal() end

---`a % b`, with the sign of `b`. An integer modulo zero gives 0.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.remainder(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:remainder(b) end

---Rounds to the nearest whole number, and halves to the even one.
---@param a clua.Value
---@return clua.Array
function cl.round(a) end

---@return clua.Array
function Array:round() end

---`1 / sqrt(a)`.
---@param a clua.Value
---@return clua.Array
function cl.rsqrt(a) end

---@return clua.Array
function Array:rsqrt() end

----1, 0 or 1; for a complex number, `a / abs(a)`.
---@param a clua.Value
---@return clua.Array
function cl.sign(a) end

---@return clua.Array
function Array:sign() end

---Whether the sign bit is set, as it is for -0.0.
---@param a clua.Value
---@return clua.Array
function cl.signbit(a) end

---@return clua.Array
function Array:signbit() end

---The sine.
---@param a clua.Value
---@return clua.Array
function cl.sin(a) end

---@return clua.Array
function Array:sin() end

---The hyperbolic sine.
---@param a clua.Value
---@return clua.Array
function cl.sinh(a) end

---@return clua.Array
function Array:sinh() end

---The square root.
---@param a clua.Value
---@return clua.Array
function cl.sqrt(a) end

---@return clua.Array
function Array:sqrt() end

---`a * a`.
---@param a clua.Value
---@return clua.Array
function cl.square(a) end

---@return clua.Array
function Array:square() end

---`a - b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.subtract(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:subtract(b) end

---The tangent.
---@param a clua.Value
---@return clua.Array
function cl.tan(a) end

---@return clua.Array
function Array:tan() end

---The hyperbolic tangent.
---@param a clua.Value
---@return clua.Array
function cl.tanh(a) end

---@return clua.Array
function Array:tanh() end

---Rounds toward zero.
---@param a clua.Value
---@return clua.Array
function cl.trunc(a) end

---@return clua.Array
function Array:trunc() end

---`a` where the condition is nonzero, else `b`.
---@param condition clua.Value
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.where(condition, a, b) end

---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function Array:where(a, b) end
