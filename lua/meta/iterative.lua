---@meta
-- # Iterative solvers

---@class clua
local cl = require "clua"

---Solves `A x = b` by conjugate gradients, where `A` and `M` are symmetric or Hermitian, and positive definite.
---Each is a square matrix, dense or sparse, or a linear function from an array like `b` to another; with functions `b`
---has any shape. It stops once the norm of the residual that it updates is at most `rtol` times that of `b`, or `atol`.
---Options: `x0` (zeros), `rtol` (1e-5), `atol` (0), `maxiter` (10 for each unknown), `M` (none), which is close to the
---inverse of `A`. It waits for the device, so it is an error inside `cl.compile`, and it has no gradient.
---```lua
---local x, info = cl.linalg.cg(cl.sparse.diags({-1.0, 2, -1}, {-1, 0, 1}, {3, 3}), cl.ones(3))
---x, info.converged  --> {1.5, 2.0, 1.5}, true
---```
---@param A clua.SparseMatrix|clua.Array|any[]|fun(v: clua.Array): clua.Array
---@param b clua.Array|any[]
---@param options? table
---@return clua.Array x
---@return {converged: boolean, iterations: integer, residual: number} info `residual` is the norm of `b - A x`
function cl.linalg.cg(A, b, options) end

---As `cg`, for any square `A` and `M`, by BiCGSTAB. An iteration applies each twice.
---```lua
---local x, info = cl.linalg.bicgstab({{3.0, 1}, {0, 2}}, {5.0, 4})
---x, info.converged  --> {1.0, 2.0}, true
---```
---@param A clua.SparseMatrix|clua.Array|any[]|fun(v: clua.Array): clua.Array
---@param b clua.Array|any[]
---@param options? table
---@return clua.Array x
---@return {converged: boolean, iterations: integer, residual: number} info
function cl.linalg.bicgstab(A, b, options) end

---As `cg`, for any square `A` and `M`, by restarted GMRES. As in SciPy, an iteration is a cycle of up to `restart` (20)
---steps, each of which keeps a vector. The true residual decides, and a cycle that does not lower it is the last.
---```lua
---local x, info = cl.linalg.gmres(function(v) return 2 * v + v:roll(1) end, cl.array {5.0, 5, 8})
---x, info.converged  --> {1.0, 2.0, 3.0}, true
---```
---@param A clua.SparseMatrix|clua.Array|any[]|fun(v: clua.Array): clua.Array
---@param b clua.Array|any[]
---@param options? table
---@return clua.Array x
---@return {converged: boolean, iterations: integer, residual: number} info
function cl.linalg.gmres(A, b, options) end
