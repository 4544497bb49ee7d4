---@meta
-- # Closeness and bounds

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---Whether the shapes and all elements are equal. Option: `equal_nan`.
---```lua
---cl.range(3):array_equal {1, 2, 3}  --> true
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]|number|boolean|clua.Complex
---@param options? table
---@return boolean
function cl.array_equal(a, b, options) end

---@param b clua.Array|any[]|number|boolean|clua.Complex
---@param options? table
---@return boolean
function Array:array_equal(b, options) end

---Where `abs(a - b) <= atol + rtol * abs(b)`. Options: `rtol` (1e-5), `atol` (1e-8), `equal_nan`.
---```lua
---cl.isclose({1.0, 1.1}, 1, {atol = 0.01})  --> {true, false}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]|number|boolean|clua.Complex
---@param options? table|number a number is `rtol`
---@return clua.Array
function cl.isclose(a, b, options) end

---@param b clua.Array|any[]|number|boolean|clua.Complex
---@param options? table|number a number is `rtol`
---@return clua.Array
function Array:isclose(b, options) end

---Whether `isclose`, with the same options, holds everywhere.
---```lua
---(cl.array {2.0, 3}:sqrt() ^ 2):allclose {2, 3}  --> true
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]|number|boolean|clua.Complex
---@param options? table|number a number is `rtol`
---@return boolean
function cl.allclose(a, b, options) end

---@param b clua.Array|any[]|number|boolean|clua.Complex
---@param options? table|number a number is `rtol`
---@return boolean
function Array:allclose(b, options) end

---NaN and infinities replaced by numbers. Options: `nan` (0), `posinf` and `neginf` (the ends of the dtype's range).
---```lua
---cl.nan_to_num({1, 0 / 0, math.huge}, {posinf = 99})  --> {1.0, 0.0, 99.0}
---```
---@param a clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.nan_to_num(a, options) end

---@param options? table
---@return clua.Array
function Array:nan_to_num(options) end

---Each element limited to `lo` and `hi`, either of which may be nil. NaN stays NaN, and `hi` wins if they cross. The
---options `min` and `max` may stand in their place.
---```lua
---cl.clip({-5, 2, 9}, 0, 4)       --> {0, 2, 4}
---cl.clip({-5, 2, 9}, {max = 4})  --> {-5, 2, 4}
---```
---@param a clua.Array|any[]
---@param lo? clua.Array|number|table
---@param hi? clua.Array|number
---@return clua.Array
function cl.clip(a, lo, hi) end

---@param lo? clua.Array|number|table
---@param hi? clua.Array|number
---@return clua.Array
function Array:clip(lo, hi) end
