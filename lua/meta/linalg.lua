---@meta
-- # Factorisations and least squares

---@class clua
local cl = require "clua"

---Orthonormal columns `q` and an upper triangular `r` whose product is `a`, for a matrix of (m, n) or each of a stack.
---With k the shorter side, `mode` "reduced" (the default) gives (m, k) and (k, n), "complete" (m, m) and (m, n), "r"
---only `r`, and "raw" LAPACK's reflectors, transposed, and their factors. NaN or infinity is an error, here and in
---every other factorisation.
---```lua
---local q, r = cl.linalg.qr {{3.0, 1}, {4, 2}}
---q:matmul(r)  --> {{3.0, 1.0}, {4.0, 2.0}}
---```
---@param a clua.Array|any[]
---@param options? {mode: "reduced"|"complete"|"r"|"raw"|nil}
---@return clua.Array q
---@return clua.Array r
function cl.linalg.qr(a, options) end

---The singular value decomposition `u`, `s`, `vh` of a matrix or of each in a stack, with `s` falling. `u` and `vh` are
---square unless `full_matrices = false`, which a tall matrix will want. `compute_uv = false` gives only `s`, and
---`hermitian = true` reads only the lower triangle, and is faster.
---```lua
---local u, s, vh = cl.linalg.svd({{3.0, 0}, {0, 4}, {0, 0}}, {full_matrices = false})
---u.shape, s, vh.shape  --> {3, 2}, {4.0, 3.0}, {2, 2}
---```
---@param a clua.Array|any[]
---@param options? {full_matrices: boolean?, compute_uv: boolean?, hermitian: boolean?}
---@return clua.Array u
---@return clua.Array s
---@return clua.Array vh
function cl.linalg.svd(a, options) end

---The singular values, falling. They have a gradient, but no second one.
---```lua
---cl.linalg.svdvals {{3.0, 0}, {0, -4}}  --> {4.0, 3.0}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.linalg.svdvals(a) end

---The rising eigenvalues of a symmetric or Hermitian matrix, or of each in a stack, and its eigenvectors as columns.
---Only the triangle `UPLO` is read: "L", the default, or "U".
---```lua
---local values, vectors = cl.linalg.eigh {{2.0, 1}, {1, 2}}
---values                                --> {1.0, 3.0}
---(vectors * values):matmul(vectors.T)  --> {{2.0, 1.0}, {1.0, 2.0}}
---```
---@param a clua.Array|any[]
---@param options? {UPLO: "L"|"U"|nil}
---@return clua.Array values
---@return clua.Array vectors
function cl.linalg.eigh(a, options) end

---The eigenvalues of `eigh`. They have a gradient, but no second one.
---```lua
---cl.linalg.eigvalsh {{2.0, 1}, {1, 2}}  --> {1.0, 3.0}
---```
---@param a clua.Array|any[]
---@param options? {UPLO: "L"|"U"|nil}
---@return clua.Array
function cl.linalg.eigvalsh(a, options) end

---The eigenvalues of any square matrix, or of each in a stack, in no particular order, and its eigenvectors as columns
---of length 1. Both are real if `a` and all its eigenvalues are, and otherwise complex. Inside `cl.compile` they are
---always complex.
---```lua
---local m = cl.array {{2.0, 1}, {0, 3}}
---local values, vectors = cl.linalg.eig(m)
---m:matmul(vectors):allclose(vectors * values)  --> true
---```
---@param a clua.Array|any[]
---@return clua.Array values
---@return clua.Array vectors
function cl.linalg.eig(a) end

---The eigenvalues of `eig`.
---```lua
---cl.linalg.eigvals {{0.0, -1}, {1, 0}}  --> {0.0+1.0i, 0.0-1.0i}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.linalg.eigvals(a) end

---The shortest `x` that brings `a:matmul(x)` nearest to `b`, for one matrix `a` and a vector or matrix `b`. Singular
---values below `rcond` times the largest count as zero. By default that is the longer side times 2^-52, and at least
---2^-23 for single precision. `residuals` has each column's sum of squares, and is empty unless `a` is tall and has
---full rank; inside `cl.compile` the rank is not looked at.
---```lua
---local x, residuals = cl.linalg.lstsq({{0.0, 1}, {1, 1}, {2, 1}}, {1.0, 4, 4})
---x, residuals  --> {1.5, 1.5}, {1.5}
---```
---@param a clua.Array|any[]
---@param b clua.Array|any[]
---@param options? {rcond: number?}|number
---@return clua.Array x
---@return clua.Array residuals
---@return integer rank
---@return clua.Array singular_values
function cl.linalg.lstsq(a, b, options) end

---The pseudo-inverse of a matrix, or of each in a stack. Singular values up to `rcond` (or `rtol`) times the largest
---count as zero; it may differ between matrices. By default it is 1e-15, and in single precision 2^-23 times the
---square root of the longer side, or of 16. `hermitian` is as for `svd`.
---```lua
---cl.linalg.pinv {{1.0, 1}}  --> {{0.5}, {0.5}}
---```
---@param a clua.Array|any[]
---@param options? {rcond: any, rtol: any, hermitian: boolean?}|number
---@return clua.Array
function cl.linalg.pinv(a, options) end

---How many singular values exceed `tol`, or `rtol` times the largest: a number, or an array for a stack. By default
---`rtol` is the longer side times the precision. `hermitian` is as for `svd`.
---```lua
---cl.linalg.matrix_rank {{1.0, 2}, {2, 4}}  --> 1
---```
---@param a clua.Array|any[]
---@param options? {tol: any, rtol: any, hermitian: boolean?}|number
---@return clua.Array|integer
function cl.linalg.matrix_rank(a, options) end

---As `cl.norm`, and for matrices `ord` may also be 2 or -2, the largest or the smallest singular value, or "nuc", their
---sum.
---```lua
---cl.linalg.norm {{3.0, 0}, {0, 4}}              --> 5.0
---cl.linalg.norm({{3.0, 0}, {0, 4}}, {ord = 2})  --> 4.0
---```
---@param a clua.Array|any[]
---@param options? table|string|number a number is `ord`
---@return clua.Array|number
function cl.linalg.norm(a, options) end

---The norm of a matrix times that of its inverse: a number, or an array for a stack. `p` is an `ord` of `norm`, by
---default 2, and only with 2 or -2 may the matrix be other than square. A singular one gives infinity, or nearly.
---```lua
---cl.linalg.cond {{100.0, 0}, {0, 2}}  --> 50.0
---```
---@param a clua.Array|any[]
---@param options? {p: number|string|nil}|number
---@return clua.Array|number
function cl.linalg.cond(a, options) end

---A square matrix, or each in a stack, to a whole power, by repeated squaring. A negative power is that of the inverse;
---with any other, integers stay integers.
---```lua
---cl.linalg.matrix_power({{1, 1}, {1, 0}}, 10)  --> {{89, 55}, {55, 34}}
---```
---@param a clua.Array|any[]
---@param exponent integer
---@return clua.Array
function cl.linalg.matrix_power(a, exponent) end

---The exponential of a square matrix, or of each in a stack, by scaling and squaring. It has gradients. It reads how
---often to square, so it cannot be compiled.
---```lua
---cl.linalg.expm {{0.0, 2}, {0, 0}}  --> {{1.0, 2.0}, {0.0, 1.0}}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.linalg.expm(a) end
