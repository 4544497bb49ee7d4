---@meta
-- # Operators and comparisons

---@class clua
local cl = require "clua"

---@alias clua.Value clua.Array|any[]|number|boolean|clua.Complex

---@class clua.Array
local Array = {}

---`a + b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.add(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:add(b) end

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

---`a // b`. An integer divided by zero gives 0.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.floor_divide(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:floor_divide(b) end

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

---`a % b`, with the sign of `b`. An integer modulo zero gives 0.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.remainder(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:remainder(b) end

---`a - b`.
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.subtract(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:subtract(b) end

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
