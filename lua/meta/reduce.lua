---@meta
-- # Reductions and scans

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The total. Options: `axis` (a number or a list; all by default), `keepdims`, `dtype`. Over all axes it is a Lua
---value, unless `keepdims` is set. Integers are summed in 64 bits, and floats stay accurate at any length.
---```lua
---local m = cl.array {{1, 2}, {3, 4}}
---m:sum()                            --> 10
---m:sum(1)                           --> {4, 6}
---m:sum {axis = 2, keepdims = true}  --> {{3}, {7}}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.sum(a, options) end

---@param options? table|integer|string
---@return any
function Array:sum(options) end

---The product, with the options of `sum`.
---```lua
---cl.range(5):prod()  --> 120
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.prod(a, options) end

---@param options? table|integer|string
---@return any
function Array:prod(options) end

---The least element, or NaN if there is one, with the options of `sum`.
---```lua
---cl.min({{1, 7}, {5, 3}}, {axis = 2})  --> {1, 3}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.min(a, options) end

---@param options? table|integer|string
---@return any
function Array:min(options) end

---The greatest element, or NaN if there is one, with the options of `sum`.
---```lua
---cl.max({{1, 7}, {5, 3}}, {axis = 1})  --> {5, 7}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.max(a, options) end

---@param options? table|integer|string
---@return any
function Array:max(options) end

---The average, with the options of `sum`. Integers give float32, or over all axes a number with a double's precision.
---```lua
---cl.mean {1, 2, 3, 4}  --> 2.5
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.mean(a, options) end

---@param options? table|integer|string
---@return any
function Array:mean(options) end

---Whether some element is nonzero, with the options of `sum`.
---```lua
---cl.array {1, 5, 2}:gt(4):any()  --> true
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.any(a, options) end

---@param options? table|integer|string
---@return any
function Array:any(options) end

---Whether every element is nonzero, with the options of `sum`.
---```lua
---cl.array {1, 5, 2}:gt(4):all()  --> false
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.all(a, options) end

---@param options? table|integer|string
---@return any
function Array:all(options) end

---How many elements are nonzero, with the options of `sum`.
---```lua
---cl.count_nonzero {0, 3, 0, 7}  --> 2
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.count_nonzero(a, options) end

---@param options? table|integer|string
---@return any
function Array:count_nonzero(options) end

---The place, from 1, of the first NaN or else the first least element, with the options of `sum`. Over several axes it
---counts in row-major order.
---```lua
---cl.argmin {30, 10, 20}  --> 2
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.argmin(a, options) end

---@param options? table|integer|string
---@return any
function Array:argmin(options) end

---The same for the greatest element.
---```lua
---cl.argmax({{1, 7}, {5, 3}}, {axis = 2})  --> {2, 1}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return any
function cl.argmax(a, options) end

---@param options? table|integer|string
---@return any
function Array:argmax(options) end

---The running total. Options: `axis` (by default the flattened array), `dtype`, and `exclusive`, which leaves each
---element out of its own result.
---```lua
---cl.cumsum {1, 2, 3}                       --> {1, 3, 6}
---cl.cumsum({1, 2, 3}, {exclusive = true})  --> {0, 1, 3}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return clua.Array
function cl.cumsum(a, options) end

---@param options? table|integer|string
---@return clua.Array
function Array:cumsum(options) end

---The running product, with the options of `cumsum`.
---```lua
---cl.range(5):cumprod()  --> {1, 2, 6, 24, 120}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return clua.Array
function cl.cumprod(a, options) end

---@param options? table|integer|string
---@return clua.Array
function Array:cumprod(options) end

---The running minimum, with the options of `cumsum`.
---```lua
---cl.cummin {3, 5, 2, 4}  --> {3, 3, 2, 2}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return clua.Array
function cl.cummin(a, options) end

---@param options? table|integer|string
---@return clua.Array
function Array:cummin(options) end

---The running maximum, with the options of `cumsum`.
---```lua
---cl.cummax {3, 5, 2, 6}  --> {3, 5, 5, 6}
---```
---@param a clua.Array|any[]
---@param options? table|integer|string
---@return clua.Array
function cl.cummax(a, options) end

---@param options? table|integer|string
---@return clua.Array
function Array:cummax(options) end
