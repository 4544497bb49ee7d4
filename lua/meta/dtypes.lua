---@meta
-- # Dtypes

---@class clua
local cl = require "clua"

---The dtype that arithmetic on such arrays, dtypes and Lua numbers gives: int64 with float32 is float32.
---```lua
---cl.result_type("int64", "float32")  --> float32
---cl.result_type("uint8", "int8")     --> int16
---```
---@param ... clua.Array|string|number|boolean|clua.Complex
---@return string
function cl.result_type(...) end

---Whether NumPy allows that conversion. Option: `casting`, which is "safe" (it keeps every value; the default),
---"same_kind", "unsafe", "no" or "equiv".
---```lua
---cl.can_cast("int16", "float32"), cl.can_cast("int32", "float32")  --> true, false
---```
---@param from clua.Array|string
---@param to string
---@param options? table
---@return boolean
function cl.can_cast(from, to, options) end

---Whether the dtype is of that kind, or of one in a list. A kind is a dtype, "signed integer", "unsigned integer",
---"integral", "real floating", "complex floating" or "numeric".
---```lua
---cl.isdtype("uint8", "integral")  --> true
---```
---@param dtype string
---@param kind string|string[]
---@return boolean
function cl.isdtype(dtype, kind) end

---A table about a float dtype, or the parts of a complex one: `dtype`, `bits`, `eps`, `max`, `min`, `smallest_normal`
---(also `tiny`), `smallest_subnormal`, `nmant`, `precision` and `resolution`.
---```lua
---cl.finfo "float32".eps  --> 1.192e-07
---```
---@param dtype clua.Array|string
---@return table
function cl.finfo(dtype) end

---A table about an integer dtype: `dtype`, `bits`, `min` and `max`. The `max` of uint64 is its bit pattern, -1.
---```lua
---cl.iinfo "int16".max  --> 32767
---```
---@param dtype clua.Array|string
---@return table
function cl.iinfo(dtype) end
