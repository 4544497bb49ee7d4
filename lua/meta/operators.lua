---@meta
-- # Operators and comparisons

---@class clua
local cl = require "clua"

---@alias clua.Value clua.Array|any[]|number|boolean|clua.Complex

---@class clua.Array
local Array = {}

---`a + b`.
---```lua
---cl.add({1, 2}, 10)  --> {11, 12}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.add(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:add(b) end

---`a & b`.
---```lua
---cl.bitwise_and({12, 5}, 6)  --> {4, 4}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_and(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_and(b) end

---`~a`: every bit flipped, and for bool the opposite.
---```lua
---cl.bitwise_invert {true, false}  --> {false, true}
---```
---@param a clua.Value
---@return clua.Array
function cl.bitwise_invert(a) end

---@return clua.Array
function Array:bitwise_invert() end

---`a << b`. A count that is negative or past the width gives 0.
---```lua
---cl.bitwise_left_shift(1, {0, 3, 64})  --> {1, 8, 0}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_left_shift(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_left_shift(b) end

---`a | b`.
---```lua
---cl.bitwise_or({12, 5}, 6)  --> {14, 7}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_or(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_or(b) end

---`a >> b`, which keeps the sign. A count that is negative or past the width gives 0 or -1.
---```lua
---cl.bitwise_right_shift({16, -16}, 2)  --> {4, -4}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_right_shift(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_right_shift(b) end

---`a ~ b`.
---```lua
---cl.bitwise_xor({12, 5}, 6)  --> {10, 3}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.bitwise_xor(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:bitwise_xor(b) end

---`a / b`. Integers give float32.
---```lua
---cl.divide({1, 6}, 4)  --> {0.25, 1.5}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.divide(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:divide(b) end

---Whether `a` equals `b`, elementwise. Lua's `==` compares identity.
---```lua
---cl.range(3):eq(2)  --> {false, true, false}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.eq(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:eq(b) end

---The same as `eq`.
---```lua
---cl.equal({1, 2}, {1, 3})  --> {true, false}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:equal(b) end

---`a // b`. An integer divided by zero gives 0.
---```lua
---cl.floor_divide({7, -7}, 2)  --> {3, -4}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.floor_divide(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:floor_divide(b) end

---Whether `a` is at least `b`.
---```lua
---cl.range(3):ge(2)  --> {false, true, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.ge(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:ge(b) end

---The same as `gt`.
---```lua
---cl.greater({1, 5}, {2, 2})  --> {false, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.greater(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:greater(b) end

---The same as `ge`.
---```lua
---cl.greater_equal({1, 2}, {2, 2})  --> {false, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.greater_equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:greater_equal(b) end

---Whether `a` is greater than `b`.
---```lua
---cl.range(3):gt(2)  --> {false, false, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.gt(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:gt(b) end

---Whether `a` is at most `b`.
---```lua
---cl.range(3):le(2)  --> {true, true, false}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.le(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:le(b) end

---The same as `lt`.
---```lua
---cl.less({1, 5}, {2, 2})  --> {true, false}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.less(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:less(b) end

---The same as `le`.
---```lua
---cl.less_equal({2, 5}, {2, 2})  --> {true, false}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.less_equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:less_equal(b) end

---Whether both are nonzero.
---```lua
---cl.logical_and({0, 1, 2}, {1, 0, 4})  --> {false, false, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logical_and(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logical_and(b) end

---Whether each element is zero.
---```lua
---cl.logical_not {0, 3}  --> {true, false}
---```
---@param a clua.Value
---@return clua.Array
function cl.logical_not(a) end

---@return clua.Array
function Array:logical_not() end

---Whether either is nonzero.
---```lua
---cl.logical_or({0, 0, 2}, {0, 1, 4})  --> {false, true, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logical_or(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logical_or(b) end

---Whether just one is nonzero.
---```lua
---cl.logical_xor({0, 0, 2}, {0, 1, 4})  --> {false, true, false}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.logical_xor(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:logical_xor(b) end

---Whether `a` is less than `b`. Integers compare by true value, whatever their dtypes.
---```lua
---cl.range(3):lt(2)  --> {true, false, false}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.lt(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:lt(b) end

---`a * b`.
---```lua
---cl.multiply({1, 2}, {{10}, {100}})  --> {{10, 20}, {100, 200}}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.multiply(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:multiply(b) end

---Whether `a` differs from `b`.
---```lua
---cl.range(3):ne(2)  --> {true, false, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.ne(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:ne(b) end

---`-a`.
---```lua
---cl.negative {1, -2}  --> {-1, 2}
---```
---@param a clua.Value
---@return clua.Array
function cl.negative(a) end

---@return clua.Array
function Array:negative() end

---The same as `ne`.
---```lua
---cl.not_equal({1, 2}, {1, 3})  --> {false, true}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.not_equal(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:not_equal(b) end

---A copy.
---```lua
---cl.positive {1, -2}  --> {1, -2}
---```
---@param a clua.Value
---@return clua.Array
function cl.positive(a) end

---@return clua.Array
function Array:positive() end

---`a ^ b`. It is exact for integers, where a negative Lua exponent is an error.
---```lua
---cl.pow({2, 3}, 10)  --> {1024, 59049}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.pow(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:pow(b) end

---`a % b`, with the sign of `b`. An integer modulo zero gives 0.
---```lua
---cl.remainder({-7, 7}, 3)  --> {2, 1}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.remainder(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:remainder(b) end

---`a - b`.
---```lua
---cl.subtract({5, 7}, 2)  --> {3, 5}
---```
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.subtract(a, b) end

---@param b clua.Value
---@return clua.Array
function Array:subtract(b) end

---`a` where the condition is nonzero, else `b`.
---```lua
---local a = cl.array {-1, 2, -3}
---cl.where(a:gt(0), a, 0)  --> {0, 2, 0}
---```
---@param condition clua.Value
---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function cl.where(condition, a, b) end

---@param a clua.Value
---@param b clua.Value
---@return clua.Array
function Array:where(a, b) end
