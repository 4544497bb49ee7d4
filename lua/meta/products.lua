---@meta
-- # Products and diagonals

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---Sums of products in Einstein's notation, such as `cl.einsum("ij,jk->ik", a, b)`. Subscripts are letters, and `...`
---stands for the other axes. Without `->` the output has those, then the letters that occur once, in alphabetical
---order. Axes of length 1 broadcast. Up to 64 operands are multiplied two at a time in a cheap order (the cheapest, for
---up to 5), and no partial product may have more than 8 axes. An output with no axes is a Lua number, and one operand
---with nothing to sum gives a view. Options, after the operands: `dtype`; `optimize` has no effect.
---```lua
---local m = cl.array {{1, 2}, {3, 4}}
---cl.einsum("ij,jk->ik", m, m)  --> {{7, 10}, {15, 22}}
---cl.einsum("ii", m)            --> 5
---```
---@param spec string
---@param ... clua.Array|any[]|number|string
---@return any
function cl.einsum(spec, ...) end

---The sum of products over pairs of axes. Option: `axes`, a count of the last axes of `a` and the first of `b` (2), or
---`{axes_of_a, axes_of_b}`. With no axis left it is a Lua number.
---```lua
---cl.tensordot(cl.ones {2, 3, 4}, cl.ones {3, 4, 5}).shape  --> {2, 5}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? table|integer a number is `axes`
---@return any
function cl.tensordot(a, b, options) end

---@param b clua.Array|any[]
---@param options? table|integer a number is `axes`
---@return any
function Array:tensordot(b, options) end

---The sum of `conj(a) * b` along one axis; the others broadcast. Option: `axis` (the last).
---```lua
---cl.vecdot({{1, 2}, {3, 4}}, {10, 1})  --> {12, 34}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return any
function cl.vecdot(a, b, options) end

---@param b clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return any
function Array:vecdot(b, options) end

---The Kronecker product: a block of `b` times each element of `a`.
---```lua
---cl.kron({1, 10}, {1, 2, 3})  --> {1, 2, 3, 10, 20, 30}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return clua.Array
function cl.kron(a, b) end

---@param b clua.Array|any[]
---@return clua.Array
function Array:kron(b) end

---The cross product of vectors of 3 components, or of 2 in the plane; two of those give only its z. The other axes
---broadcast. Options: `axisa`, `axisb` and `axisc` (where the operands and the result have their components; the last),
---or `axis` for all three.
---```lua
---cl.cross({1, 0, 0}, {0, 1, 0})  --> {0, 0, 1}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? table|integer a number is `axisa`
---@return any
function cl.cross(a, b, options) end

---@param b clua.Array|any[]
---@param options? table|integer a number is `axisa`
---@return any
function Array:cross(b, options) end

---The sum along a diagonal. Options: those of `diagonal`, and `dtype`.
---```lua
---cl.trace {{1, 2}, {3, 4}}  --> 5
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `offset`
---@return any
function cl.trace(a, options) end

---@param options? table|string|integer a number is `offset`
---@return any
function Array:trace(options) end

---A square matrix with the vector on a diagonal, or a copy of a matrix's diagonal. Option: `k` (above the main one, 0).
---```lua
---cl.diag {1, 2}            --> {{1, 0}, {0, 2}}
---cl.diag {{1, 2}, {3, 4}}  --> {1, 4}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `k`
---@return clua.Array
function cl.diag(a, options) end

---@param options? table|integer a number is `k`
---@return clua.Array
function Array:diag(options) end
