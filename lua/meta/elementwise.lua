---@meta
-- # Elementwise functions

---@class clua
local cl = require "clua"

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

---The float next to `a`, toward `b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.nextafter(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:nextafter(b) end

---`1 / a`.
---@param a clua.Value
---@return clua.Array
function cl.reciprocal(a) end

---@return clua.Array
function Array:reciprocal() end

---Rounds to the nearest whole number, and halves to the even one. `decimals` moves the place: 2 rounds to
---hundredths, and -1 to tens.
---@param a clua.Value
---@param options? {decimals: integer}|integer a number is `decimals`
---@return clua.Array
function cl.round(a, options) end

---@param options? {decimals: integer}|integer a number is `decimals`
---@return clua.Array
function Array:round(options) end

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
