---@meta
-- # Arrays from nothing

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---An array of zeros. Options: `dtype` (float32), `context`.
---```lua
---cl.zeros {2, 3}  --> {{0.0, 0.0, 0.0}, {0.0, 0.0, 0.0}} float32 (2, 3)
---```
---@param shape integer|integer[]
---@param options? table|string
---@return clua.Array
function cl.zeros(shape, options) end

---An array of ones. Options: `dtype` (float32), `context`.
---```lua
---cl.ones(3, "int32")  --> {1, 1, 1} int32 (3)
---```
---@param shape integer|integer[]
---@param options? table|string
---@return clua.Array
function cl.ones(shape, options) end

---Zeros with the `shape`, `dtype` and `context` of `a`, unless options of those names say otherwise.
---```lua
---cl.zeros_like {{1, 2}, {3, 4}}  --> {{0, 0}, {0, 0}}
---```
---@param a clua.Array|any[]
---@param options? table|string
---@return clua.Array
function cl.zeros_like(a, options) end

---@param options? table|string
---@return clua.Array
function Array:zeros_like(options) end

---Ones, in the same way as `zeros_like`.
---```lua
---cl.ones_like({1, 2, 3}, "float32")  --> {1.0, 1.0, 1.0}
---```
---@param a clua.Array|any[]
---@param options? table|string
---@return clua.Array
function cl.ones_like(a, options) end

---@param options? table|string
---@return clua.Array
function Array:ones_like(options) end

---One value throughout, in the same way as `zeros_like`.
---```lua
---cl.full_like({1, 2, 3}, 7)  --> {7, 7, 7}
---```
---@param a clua.Array|any[]
---@param value number|boolean|clua.Complex
---@param options? table|string
---@return clua.Array
function cl.full_like(a, value, options) end

---@param value number|boolean|clua.Complex
---@param options? table|string
---@return clua.Array
function Array:full_like(value, options) end

---Undefined content, in the same way as `zeros_like`.
---```lua
---cl.empty_like {{1, 2, 3}, {4, 5, 6}}.shape  --> {2, 3}
---```
---@param a clua.Array|any[]
---@param options? table|string
---@return clua.Array
function cl.empty_like(a, options) end

---@param options? table|string
---@return clua.Array
function Array:empty_like(options) end

---A matrix of `n` rows with ones on a diagonal. Options: `M` (columns, `n`), `k` (diagonals above the main one, 0),
---`dtype` (float32), `context`.
---```lua
---cl.eye(2)  --> {{1.0, 0.0}, {0.0, 1.0}}
---```
---@param n integer
---@param options? table|string|integer a number is `M`
---@return clua.Array
function cl.eye(n, options) end

---`n` evenly spaced real numbers from `start` to `stop`, computed in float64 if the device has it. Options: `endpoint`
---(true), `dtype` (float32), `context`.
---```lua
---cl.linspace(0, 1, 5)  --> {0.0, 0.25, 0.5, 0.75, 1.0}
---```
---@param start number
---@param stop number
---@param n integer
---@param options? table|string
---@return clua.Array
function cl.linspace(start, stop, n, options) end

---`range(n)` is 1 to `n`, and `range(lo, hi[, step])` counts as Lua's `for` does, with both ends. It is int64 if `lo`
---and `step` are integers, else float32. Options, last: `dtype`, `context`.
---```lua
---cl.range(4)          --> {1, 2, 3, 4}
---cl.range(10, 0, -5)  --> {10, 5, 0}
---```
---@param ... number|table|string
---@return clua.Array
function cl.range(...) end

---NumPy's `arange(stop)` or `arange(start, stop[, step])`: from 0 by default, and without `stop`. It is int64 if all
---three are integers, else float32. Options, last: `dtype`, `context`.
---```lua
---cl.arange(4)           --> {0, 1, 2, 3}
---cl.arange(0, 1, 0.25)  --> {0.0, 0.25, 0.5, 0.75}
---```
---@param ... number|table|string
---@return clua.Array
function cl.arange(...) end

---One coordinate array for each vector given. Options, last: `indexing` ("xy", where the first vector runs along axis
---2, or "ij"), `sparse` (keep the other axes at length 1).
---```lua
---local x, y = cl.meshgrid(cl.array {1, 2, 3}, cl.array {10, 20})
---x + y  --> {{11, 12, 13}, {21, 22, 23}}
---```
---@param ... clua.Array|any[]
---@return clua.Array ...
function cl.meshgrid(...) end

---@param ... clua.Array|any[]
---@return clua.Array ...
function Array:meshgrid(...) end
