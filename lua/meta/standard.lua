---@meta
-- # The array API standard's names

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---As `concatenate`.
---```lua
---cl.concat {cl.array {1, 2}, cl.array {3}}  --> {1, 2, 3}
---```
---@param list (clua.Array|table)[]
---@param options? table|string|integer
---@return clua.Array
function cl.concat(list, options) end

---As `transpose`.
---```lua
---cl.zeros {4, 5, 3}:permute_dims {3, 1, 2}.shape  --> {3, 4, 5}
---```
---@param a clua.Array|any[]
---@param axes integer[]
---@return clua.Array
function cl.permute_dims(a, axes) end

---@param axes integer[]
---@return clua.Array
function Array:permute_dims(axes) end

---A view with the last two axes swapped. The field `mT` is the same.
---```lua
---cl.zeros {10, 2, 3}:matrix_transpose().shape  --> {10, 3, 2}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.matrix_transpose(a) end

---@return clua.Array
function Array:matrix_transpose() end

---As `cumsum`, but more than one axis needs `axis`. Options: `axis`, `dtype`, `include_initial` (starts with 0).
---```lua
---cl.cumulative_sum({1, 2, 3}, {include_initial = true})  --> {0, 1, 3, 6}
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `axis`
---@return clua.Array
function cl.cumulative_sum(a, options) end

---@param options? table|string|integer a number is `axis`
---@return clua.Array
function Array:cumulative_sum(options) end

---As `cumprod`, with the options of `cumulative_sum`.
---```lua
---cl.cumulative_prod {2, 3, 4}  --> {2, 6, 24}
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `axis`
---@return clua.Array
function cl.cumulative_prod(a, options) end

---@param options? table|string|integer a number is `axis`
---@return clua.Array
function Array:cumulative_prod(options) end

---As `unique`, with each NaN distinct.
---```lua
---cl.unique_values {5, 2, 5}  --> {2, 5}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.unique_values(a) end

---@return clua.Array
function Array:unique_values() end

---`unique_values`, and how often each occurs.
---```lua
---cl.unique_counts {5, 2, 5}  --> {2, 5}, {1, 2}
---```
---@param a clua.Array|any[]
---@return clua.Array values
---@return clua.Array counts
function cl.unique_counts(a) end

---@return clua.Array values
---@return clua.Array counts
function Array:unique_counts() end

---`unique_values`, and each element's index among them.
---```lua
---cl.unique_inverse {5, 2, 5}  --> {2, 5}, {2, 1, 2}
---```
---@param a clua.Array|any[]
---@return clua.Array values
---@return clua.Array inverse
function cl.unique_inverse(a) end

---@return clua.Array values
---@return clua.Array inverse
function Array:unique_inverse() end

---`unique_values`, the first index of each, each element's index among them, and how often each occurs.
---```lua
---cl.unique_all {5, 2, 5}  --> {2, 5}, {2, 1}, {2, 1, 2}, {1, 2}
---```
---@param a clua.Array|any[]
---@return clua.Array values
---@return clua.Array indices
---@return clua.Array inverse
---@return clua.Array counts
function cl.unique_all(a) end

---@return clua.Array values
---@return clua.Array indices
---@return clua.Array inverse
---@return clua.Array counts
function Array:unique_all() end

---As `cl.matmul`.
---```lua
---cl.linalg.matmul({{1, 2}, {3, 4}}, {1, 1})  --> {3, 7}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return any
function cl.linalg.matmul(a, b) end

---As `cl.matrix_transpose`.
---```lua
---cl.linalg.matrix_transpose {{1, 2}, {3, 4}}  --> {{1, 3}, {2, 4}}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.linalg.matrix_transpose(a) end

---As `cl.outer`.
---```lua
---cl.linalg.outer({1, 2}, {1, 10})  --> {{1, 10}, {2, 20}}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return clua.Array
function cl.linalg.outer(a, b) end

---As `cl.tensordot`.
---```lua
---cl.linalg.tensordot({{1, 2}, {3, 4}}, {10, 1}, {axes = 1})  --> {12, 34}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? table|integer a number is `axes`
---@return any
function cl.linalg.tensordot(a, b, options) end

---As `cl.vecdot`.
---```lua
---cl.linalg.vecdot({{1, 2}, {3, 4}}, {10, 1})  --> {12, 34}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return any
function cl.linalg.vecdot(a, b, options) end

---As `cl.cross`.
---```lua
---cl.linalg.cross({1, 0, 0}, {0, 1, 0})  --> {0, 0, 1}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? table
---@return any
function cl.linalg.cross(a, b, options) end

---`cl.diagonal` of the last two axes. Option: `offset`.
---```lua
---cl.linalg.diagonal {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}}  --> {{1, 4}, {5, 8}}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `offset`
---@return clua.Array
function cl.linalg.diagonal(a, options) end

---`cl.trace` of the last two axes. Options: `offset`, `dtype`.
---```lua
---cl.linalg.trace {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}}  --> {5, 13}
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `offset`
---@return any
function cl.linalg.trace(a, options) end

---`cl.linalg.norm` of the last two axes. Options: `ord` ("fro"), `keepdims`.
---```lua
---cl.linalg.matrix_norm {{3.0, 0}, {0, 4}}  --> 5.0
---```
---@param a clua.Array|any[]
---@param options? table
---@return clua.Array|number
function cl.linalg.matrix_norm(a, options) end

---The norm of the elements along any axes, as one vector. Options: `axis` (a number or a list; all), `ord` (2),
---`keepdims`.
---```lua
---cl.linalg.vector_norm({{3.0, 4}, {5, 12}}, {axis = 2})  --> {5.0, 13.0}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return clua.Array|number
function cl.linalg.vector_norm(a, options) end
