---@meta
-- # Elementwise functions

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The magnitude.
---```lua
---cl.abs {-1.5, 2}  --> {1.5, 2.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.abs(a) end

---@return clua.Array
function Array:abs() end

---The inverse cosine.
---```lua
---cl.acos {1, 0, -1}  --> {0.0, 1.571, 3.142}
---```
---@param a clua.Value
---@return clua.Array
function cl.acos(a) end

---@return clua.Array
function Array:acos() end

---The inverse hyperbolic cosine.
---```lua
---cl.acosh {1, 2}  --> {0.0, 1.317}
---```
---@param a clua.Value
---@return clua.Array
function cl.acosh(a) end

---@return clua.Array
function Array:acosh() end

---The argument of a complex number, in radians.
---```lua
---cl.angle {cl.complex(0, 1), -1}  --> {1.571, 3.142}
---```
---@param a clua.Value
---@return clua.Array
function cl.angle(a) end

---@return clua.Array
function Array:angle() end

---The inverse sine.
---```lua
---cl.asin {0, 1}  --> {0.0, 1.571}
---```
---@param a clua.Value
---@return clua.Array
function cl.asin(a) end

---@return clua.Array
function Array:asin() end

---The inverse hyperbolic sine.
---```lua
---cl.asinh {0, 1}  --> {0.0, 0.8814}
---```
---@param a clua.Value
---@return clua.Array
function cl.asinh(a) end

---@return clua.Array
function Array:asinh() end

---The inverse tangent.
---```lua
---cl.atan {0, 1}  --> {0.0, 0.7854}
---```
---@param a clua.Value
---@return clua.Array
function cl.atan(a) end

---@return clua.Array
function Array:atan() end

---The angle of the point (b, a), in radians.
---```lua
---cl.atan2({1, -1}, {1, -1})  --> {0.7854, -2.356}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.atan2(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:atan2(b) end

---The inverse hyperbolic tangent.
---```lua
---cl.atanh {0, 0.5}  --> {0.0, 0.5493}
---```
---@param a clua.Value
---@return clua.Array
function cl.atanh(a) end

---@return clua.Array
function Array:atanh() end

---The cube root.
---```lua
---cl.cbrt {-8, 27}  --> {-2.0, 3.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.cbrt(a) end

---@return clua.Array
function Array:cbrt() end

---Rounds up.
---```lua
---cl.ceil {-1.5, 1.2}  --> {-1.0, 2.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.ceil(a) end

---@return clua.Array
function Array:ceil() end

---The complex conjugate.
---```lua
---cl.conj {cl.complex(1, 2)}  --> {1.0-2.0i}
---```
---@param a clua.Value
---@return clua.Array
function cl.conj(a) end

---@return clua.Array
function Array:conj() end

---The magnitude of `a` with the sign of `b`.
---```lua
---cl.copysign({1, 2}, {-5, 5})  --> {-1.0, 2.0}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.copysign(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:copysign(b) end

---The cosine.
---```lua
---cl.cos {0, math.pi}  --> {1.0, -1.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.cos(a) end

---@return clua.Array
function Array:cos() end

---The hyperbolic cosine.
---```lua
---cl.cosh {0, 1}  --> {1.0, 1.543}
---```
---@param a clua.Value
---@return clua.Array
function cl.cosh(a) end

---@return clua.Array
function Array:cosh() end

---The error function.
---```lua
---cl.erf {0, 1}  --> {0.0, 0.8427}
---```
---@param a clua.Value
---@return clua.Array
function cl.erf(a) end

---@return clua.Array
function Array:erf() end

---1 - erf(a), accurate in the tail.
---```lua
---cl.erfc {0, 5}  --> {1.0, 1.537e-12}
---```
---@param a clua.Value
---@return clua.Array
function cl.erfc(a) end

---@return clua.Array
function Array:erfc() end

---e to that power.
---```lua
---cl.exp {0, 1}  --> {1.0, 2.718}
---```
---@param a clua.Value
---@return clua.Array
function cl.exp(a) end

---@return clua.Array
function Array:exp() end

---2 to that power.
---```lua
---cl.exp2 {-1, 10}  --> {0.5, 1024.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.exp2(a) end

---@return clua.Array
function Array:exp2() end

---exp(a) - 1, accurate near zero.
---```lua
---cl.expm1 {1e-10, 1}  --> {1e-10, 1.718}
---```
---@param a clua.Value
---@return clua.Array
function cl.expm1(a) end

---@return clua.Array
function Array:expm1() end

---Rounds down.
---```lua
---cl.floor {-1.5, 1.8}  --> {-2.0, 1.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.floor(a) end

---@return clua.Array
function Array:floor() end

---The remainder with the sign of `a`.
---```lua
---cl.fmod({-7, 7}, 3)  --> {-1, 1}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.fmod(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:fmod(b) end

---The gamma function.
---```lua
---cl.gamma {0.5, 5}  --> {1.772, 24.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.gamma(a) end

---@return clua.Array
function Array:gamma() end

---sqrt(a^2 + b^2), without overflow on the way.
---```lua
---cl.hypot({3, 5}, {4, 12})  --> {5.0, 13.0}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.hypot(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:hypot(b) end

---Whether each element is neither infinite nor NaN.
---```lua
---cl.isfinite {1, math.huge, 0 / 0}  --> {true, false, false}
---```
---@param a clua.Value
---@return clua.Array
function cl.isfinite(a) end

---@return clua.Array
function Array:isfinite() end

---Whether each element is infinite.
---```lua
---cl.isinf {1, math.huge, 0 / 0}  --> {false, true, false}
---```
---@param a clua.Value
---@return clua.Array
function cl.isinf(a) end

---@return clua.Array
function Array:isinf() end

---Whether each element is NaN.
---```lua
---cl.isnan {1, math.huge, 0 / 0}  --> {false, false, true}
---```
---@param a clua.Value
---@return clua.Array
function cl.isnan(a) end

---@return clua.Array
function Array:isnan() end

---The logarithm of the gamma function's magnitude.
---```lua
---cl.lgamma {1, 100}  --> {0.0, 359.1}
---```
---@param a clua.Value
---@return clua.Array
function cl.lgamma(a) end

---@return clua.Array
function Array:lgamma() end

---The natural logarithm.
---```lua
---cl.log {0, 1, 10}  --> {-inf, 0.0, 2.303}
---```
---@param a clua.Value
---@return clua.Array
function cl.log(a) end

---@return clua.Array
function Array:log() end

---The logarithm to base 10.
---```lua
---cl.log10 {0.1, 1000}  --> {-1.0, 3.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.log10(a) end

---@return clua.Array
function Array:log10() end

---log(1 + a), accurate near zero.
---```lua
---cl.log1p {1e-10, 1}  --> {1e-10, 0.6931}
---```
---@param a clua.Value
---@return clua.Array
function cl.log1p(a) end

---@return clua.Array
function Array:log1p() end

---The logarithm to base 2.
---```lua
---cl.log2 {0.5, 1024}  --> {-1.0, 10.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.log2(a) end

---@return clua.Array
function Array:log2() end

---log(exp(a) + exp(b)), without overflow on the way.
---```lua
---cl.logaddexp({0, 500}, {0, 500})  --> {0.6931, 500.7}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logaddexp(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logaddexp(b) end

---The greater of the two, or NaN if either is.
---```lua
---cl.maximum({-1, 2, -3}, 0)  --> {0, 2, 0}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.maximum(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:maximum(b) end

---The lesser of the two, or NaN if either is.
---```lua
---cl.minimum({1, 5}, {4, 2})  --> {1, 2}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.minimum(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:minimum(b) end

---The float next to `a`, toward `b`.
---```lua
---cl.nextafter({1.0}, 2) - 1  --> {1.192e-07}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.nextafter(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:nextafter(b) end

---`1 / a`.
---```lua
---cl.reciprocal {2.0, -4}  --> {0.5, -0.25}
---```
---@param a clua.Value
---@return clua.Array
function cl.reciprocal(a) end

---@return clua.Array
function Array:reciprocal() end

---Rounds to the nearest whole number, and halves to the even one. `decimals` moves the place: 2 rounds to
---hundredths, and -1 to tens.
---```lua
---cl.round {0.5, 1.5, 2.7}  --> {0.0, 2.0, 3.0}
---cl.round({3.14159}, 2)    --> {3.14}
---```
---@param a clua.Value
---@param options? {decimals: integer}|integer a number is `decimals`
---@return clua.Array
function cl.round(a, options) end

---@param options? {decimals: integer}|integer a number is `decimals`
---@return clua.Array
function Array:round(options) end

---`1 / sqrt(a)`.
---```lua
---cl.rsqrt {4, 100}  --> {0.5, 0.1}
---```
---@param a clua.Value
---@return clua.Array
function cl.rsqrt(a) end

---@return clua.Array
function Array:rsqrt() end

----1, 0 or 1; for a complex number, `a / abs(a)`.
---```lua
---cl.sign {-5, 0, 3}  --> {-1, 0, 1}
---```
---@param a clua.Value
---@return clua.Array
function cl.sign(a) end

---@return clua.Array
function Array:sign() end

---Whether the sign bit is set, as it is for -0.0.
---```lua
---cl.signbit {-0.0, 0, -2}  --> {true, false, true}
---```
---@param a clua.Value
---@return clua.Array
function cl.signbit(a) end

---@return clua.Array
function Array:signbit() end

---The sine.
---```lua
---cl.sin {0, math.pi / 2}  --> {0.0, 1.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.sin(a) end

---@return clua.Array
function Array:sin() end

---The hyperbolic sine.
---```lua
---cl.sinh {0, 1}  --> {0.0, 1.175}
---```
---@param a clua.Value
---@return clua.Array
function cl.sinh(a) end

---@return clua.Array
function Array:sinh() end

---The square root.
---```lua
---cl.sqrt {4, 2, -1}  --> {2.0, 1.414, nan}
---```
---@param a clua.Value
---@return clua.Array
function cl.sqrt(a) end

---@return clua.Array
function Array:sqrt() end

---`a * a`.
---```lua
---cl.square {-3, 4}  --> {9, 16}
---```
---@param a clua.Value
---@return clua.Array
function cl.square(a) end

---@return clua.Array
function Array:square() end

---The tangent.
---```lua
---cl.tan {0, math.pi / 4}  --> {0.0, 1.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.tan(a) end

---@return clua.Array
function Array:tan() end

---The hyperbolic tangent.
---```lua
---cl.tanh {0, 1, 20}  --> {0.0, 0.7616, 1.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.tanh(a) end

---@return clua.Array
function Array:tanh() end

---Rounds toward zero.
---```lua
---cl.trunc {-1.8, 1.8}  --> {-1.0, 1.0}
---```
---@param a clua.Value
---@return clua.Array
function cl.trunc(a) end

---@return clua.Array
function Array:trunc() end
