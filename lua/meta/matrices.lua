---@meta
-- # Matrices

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The matrix product over the last two axes; the others broadcast, and two vectors give a number. Large float products
---run on CLBlast, which compiles on first use and takes arrays of fewer than 2^31 elements.
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return any
function cl.matmul(a, b) end

---@param b clua.Array|any[]
---@return any
function Array:matmul(b) end

---The sum of products over the last axis of `a` and the second-last, or only, axis of `b`. Two vectors give a number.
---@param a clua.Array|any[]
---@param b clua.Array|any[]|number|boolean|clua.Complex
---@return any
function cl.dot(a, b) end

---@param b clua.Array|any[]|number|boolean|clua.Complex
---@return any
function Array:dot(b) end

---The sum of `conj(a) * b` over all elements, in row-major order.
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return number|boolean|clua.Complex
function cl.vdot(a, b) end

---@param b clua.Array|any[]
---@return number|boolean|clua.Complex
function Array:vdot(b) end

---The matrix of each element of `a` times each element of `b`.
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return clua.Array
function cl.outer(a, b) end

---@param b clua.Array|any[]
---@return clua.Array
function Array:outer(b) end

cl.linalg = {}

---The `x` for which `a:matmul(x)` is `b`: one vector, or matrices whose leading axes broadcast with those of `a`. It
---eliminates with partial pivoting, in three kernels a row, which suits small matrices and batches of them. It waits
---for the device, and a pivot of zero is an error.
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return clua.Array
function cl.linalg.solve(a, b) end

---The inverse of a matrix, or of each in a batch, by `solve`.
---@param a clua.Array|any[]
---@return clua.Array
function cl.linalg.inv(a) end
