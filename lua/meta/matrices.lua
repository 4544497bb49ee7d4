---@meta
-- # Matrices

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The matrix product over the last two axes; the others broadcast, and two vectors give a number. `float16` is summed
---in `float32`, and a long inner axis in parts, so that it stays accurate.
---```lua
---cl.matmul({{1, 2}, {3, 4}}, {{0, 1}, {1, 0}})  --> {{2, 1}, {4, 3}}
---cl.matmul({{1, 2}, {3, 4}}, {1, 1})            --> {3, 7}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return any
function cl.matmul(a, b) end

---@param b clua.Array|any[]
---@return any
function Array:matmul(b) end

---The sum of products over the last axis of `a` and the second-last, or only, axis of `b`. Two vectors give a number.
---```lua
---cl.dot({1, 2, 3}, {4, 5, 6})  --> 32
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]|number|boolean|clua.Complex
---@return any
function cl.dot(a, b) end

---@param b clua.Array|any[]|number|boolean|clua.Complex
---@return any
function Array:dot(b) end

---The sum of `conj(a) * b` over all elements, in row-major order.
---```lua
---local z = cl.array {cl.complex(3, 4)}
---cl.vdot(z, z)  --> 25.0+0.0i
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return number|boolean|clua.Complex
function cl.vdot(a, b) end

---@param b clua.Array|any[]
---@return number|boolean|clua.Complex
function Array:vdot(b) end

---The matrix of each element of `a` times each element of `b`.
---```lua
---cl.outer({1, 2}, {1, 10, 100})  --> {{1, 10, 100}, {2, 20, 200}}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return clua.Array
function cl.outer(a, b) end

---@param b clua.Array|any[]
---@return clua.Array
function Array:outer(b) end

cl.linalg = {}

---The `x` for which `a:matmul(x)` is `b`: one vector, or matrices whose leading axes broadcast with those of `a`. It
---eliminates with partial pivoting. A pivot of zero is an error that names the matrix, so it waits for the device.
---```lua
---cl.linalg.solve({{3.0, 1}, {1, 2}}, {9.0, 8})  --> {2.0, 3.0}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@return clua.Array
function cl.linalg.solve(a, b) end

---As `solve`, reading only the upper triangle of `a`, or the `lower`. `unit_diagonal` takes the diagonal to be ones.
---`trans` "T" solves with the transpose, and "C" with the conjugate transpose.
---```lua
---cl.linalg.solve_triangular({{2.0, 0}, {1, 3}}, {4.0, 11}, {lower = true})  --> {2.0, 3.0}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? {lower: boolean?, unit_diagonal: boolean?, trans: "N"|"T"|"C"|integer|nil}
---@return clua.Array
function cl.linalg.solve_triangular(a, b, options) end

---The inverse of a matrix, or of each in a stack, by `solve`.
---```lua
---cl.linalg.inv {{1.0, 2}, {3, 4}}  --> {{-2.0, 1.0}, {1.5, -0.5}}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.linalg.inv(a) end

---The determinant: a number for one matrix, and an array for a stack.
---```lua
---cl.linalg.det {{1.0, 2}, {3, 4}}  --> -2.0
---```
---@param a clua.Array|any[]
---@return any
function cl.linalg.det(a) end

---The determinant's sign and the logarithm of its size, which stay in range where `det` would not. A singular matrix
---gives 0 and minus infinity.
---```lua
---cl.linalg.slogdet {{1.0, 2}, {3, 4}}  --> -1.0, 0.6931
---```
---@param a clua.Array|any[]
---@return any sign
---@return any logarithm
function cl.linalg.slogdet(a) end

---The lower triangular `l` whose product with its conjugate transpose is `a`, of which only the lower triangle is read.
---`upper = true` reads and gives the upper one. A matrix that is not finite and positive definite is an error.
---```lua
---cl.linalg.cholesky {{4.0, 2}, {2, 10}}  --> {{2.0, 0.0}, {1.0, 3.0}}
---```
---@param a clua.Array|any[]
---@param options? {upper: boolean?}
---@return clua.Array
function cl.linalg.cholesky(a, options) end
