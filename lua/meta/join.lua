---@meta
-- # Joining and padding

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---Arrays end to end along an axis that they have. Options: `axis` (1), `dtype` (what they promote to).
---```lua
---cl.concatenate {cl.array {1, 2}, cl.array {3}}  --> {1, 2, 3}
---```
---@param list (clua.Array|table)[]
---@param options? table|string|integer
---@return clua.Array
function cl.concatenate(list, options) end

---Arrays of one shape side by side along a new axis. Options: `axis` (1), `dtype`.
---```lua
---local a, b = cl.array {1, 2, 3}, cl.array {4, 5, 6}
---cl.stack {a, b}               --> {{1, 2, 3}, {4, 5, 6}}
---cl.stack({a, b}, {axis = 2})  --> {{1, 4}, {2, 5}, {3, 6}}
---```
---@param list (clua.Array|any[]|number)[]
---@param options? table|string|integer
---@return clua.Array
function cl.stack(list, options) end

---The whole array repeated along each axis. `reps` lines up with the last axes.
---```lua
---cl.tile({1, 2}, {2, 2})  --> {{1, 2, 1, 2}, {1, 2, 1, 2}}
---```
---@param a clua.Array|any[]
---@param reps integer|integer[]
---@return clua.Array
function cl.tile(a, reps) end

---@param reps integer|integer[]
---@return clua.Array
function Array:tile(reps) end

---Each element repeated, as by NumPy's `repeat`: one count for all, or one for each. Option: `axis` (without it the
---array is flattened).
---```lua
---cl.rep({7, 8}, 2)       --> {7, 7, 8, 8}
---cl.rep({7, 8}, {1, 3})  --> {7, 8, 8, 8}
---```
---@param a clua.Array|any[]
---@param counts integer|integer[]|clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.rep(a, counts, options) end

---@param counts integer|integer[]|clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array
function Array:rep(counts, options) end

---The elements moved on by `shift` places, with those that leave one end entering at the other. Option: `axis` (a
---number or a list; without it the array rolls in row-major order).
---```lua
---cl.roll({1, 2, 3, 4}, 1)  --> {4, 1, 2, 3}
---```
---@param a clua.Array|any[]
---@param shift integer|integer[]
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.roll(a, shift, options) end

---@param shift integer|integer[]
---@param options? table|integer a number is `axis`
---@return clua.Array
function Array:roll(shift, options) end

---The array with a border. `width` is a number, `{before, after}`, or one such pair for each axis. Options: `mode`
---("constant", "edge", "reflect", "symmetric" or "wrap"), `value` (the constant, 0).
---```lua
---cl.pad({1, 2, 3}, 1)                           --> {0, 1, 2, 3, 0}
---cl.pad({1, 2, 3}, {2, 0}, {mode = "reflect"})  --> {3, 2, 1, 2, 3}
---```
---@param a clua.Array|any[]
---@param width integer|integer[]|integer[][]
---@param options? table
---@return clua.Array
function cl.pad(a, width, options) end

---@param width integer|integer[]|integer[][]
---@param options? table
---@return clua.Array
function Array:pad(width, options) end

---The last two axes with zeros above a diagonal. Option: `k` (diagonals above the main one, 0).
---```lua
---cl.tril {{1, 2}, {3, 4}}  --> {{1, 0}, {3, 4}}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `k`
---@return clua.Array
function cl.tril(a, options) end

---@param options? table|integer a number is `k`
---@return clua.Array
function Array:tril(options) end

---The last two axes with zeros below a diagonal. Option: `k` (diagonals above the main one, 0).
---```lua
---cl.triu {{1, 2}, {3, 4}}  --> {{1, 2}, {0, 4}}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `k`
---@return clua.Array
function cl.triu(a, options) end

---@param options? table|integer a number is `k`
---@return clua.Array
function Array:triu(options) end

---Each element minus the one before it; for bools, whether they differ. Options: `axis` (-1), `n` (how many times, 1),
---`prepend` and `append` (a value or an array to join on first).
---```lua
---cl.diff {1, 4, 9, 16}  --> {3, 5, 7}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.diff(a, options) end

---@param options? table|integer a number is `n`
---@return clua.Array
function Array:diff(options) end
