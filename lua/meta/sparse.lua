---@meta
-- # Sparse matrices

---@class clua
local cl = require "clua"

---A matrix that stores only its entries, row by row. It never changes. It has `+` and `-` with another of its shape,
---unary `-`, and `*` and `/` by a number; `#` is its number of rows. Indices are int32, or int64 once a side or the
---number of entries reaches 2^31 - 1.
---@class clua.SparseMatrix
---@field shape integer[] rows and columns, each at most 2^55
---@field dtype string
---@field nnz integer how many entries it stores, zeros among them
---@field T clua.SparseMatrix the transpose, which is sorted at the first use and then kept
---@field values clua.Array a copy of the entries
---@field columns clua.Array a copy of the column of each, from 1
---@field row_starts clua.Array a copy of where each row's entries start, from 1, and last `nnz + 1`
---@operator add(clua.SparseMatrix): clua.SparseMatrix
---@operator sub(clua.SparseMatrix): clua.SparseMatrix
---@operator mul(any): clua.SparseMatrix
---@operator div(any): clua.SparseMatrix
---@operator unm: clua.SparseMatrix
local SparseMatrix = {}

---The product with a dense vector or matrix. Its time follows the number of entries and rows, however the entries are
---spread, and its bits are the same on every run.
---```lua
---cl.sparse.from_dense {{2, 0}, {1, 3}}:matmul {1, 10}  --> {2, 31}
---```
---@param dense clua.Array|any[]
---@return clua.Array
function SparseMatrix:matmul(dense) end

---A diagonal, as a new array. Option: `offset` (0), which is positive above the main one.
---```lua
---cl.sparse.from_dense {{2, 0}, {1, 3}}:diagonal()  --> {2, 3}
---```
---@param options? table|integer a number is `offset`
---@return clua.Array
function SparseMatrix:diagonal(options) end

---The matrix as an array.
---```lua
---(cl.sparse.eye(2) * 3):todense()  --> {{3.0, 0.0}, {0.0, 3.0}}
---```
---@return clua.Array
function SparseMatrix:todense() end

---Ends the matrix. The collector frees its memory once no other matrix shares it.
---```lua
---cl.sparse.eye(100):free()
---```
function SparseMatrix:free() end

cl.sparse = {}

---A matrix with `values[k]` at `rows[k]`, `columns[k]`, in any order. Repeats add up, and zeros are kept. Indices count
---from 1, and a negative one is an error. Options: `dtype`, `context`.
---```lua
---cl.sparse.coo({5, 1, 2}, {1, 2, 2}, {3, 1, 1}, {2, 3}):todense()  --> {{0, 0, 5}, {3, 0, 0}}
---```
---@param values clua.Array|any[]
---@param rows clua.Array|integer[]
---@param columns clua.Array|integer[]
---@param shape integer[]
---@param options? table|string
---@return clua.SparseMatrix
function cl.sparse.coo(values, rows, columns, shape, options) end

---A matrix whose row `r` has the entries from `row_starts[r]` to `row_starts[r + 1] - 1`, so `row_starts` goes from 1
---to `#values + 1` and never falls. The entries stay as they are given, unsorted or repeated. Options: `dtype`,
---`context`.
---```lua
---cl.sparse.csr({5, 6, 7}, {1, 3, 2}, {1, 3, 4}, {2, 3}):todense()  --> {{5, 0, 6}, {0, 7, 0}}
---```
---@param values clua.Array|any[]
---@param columns clua.Array|integer[]
---@param row_starts clua.Array|integer[]
---@param shape integer[]
---@param options? table|string
---@return clua.SparseMatrix
function cl.sparse.csr(values, columns, row_starts, shape, options) end

---A matrix with each diagonal at its offset, which is positive above the main one; or with one diagonal, if `offsets`
---is a number (0). A single value fills its diagonal, and a surplus at the end is ignored. Without `shape` it is the
---square that the first diagonal fits. Options: `dtype`, `context`.
---```lua
---cl.sparse.diags({-1, 2, -1}, {-1, 0, 1}, {3, 3}):todense()  --> {{2, -1, 0}, {-1, 2, -1}, {0, -1, 2}}
---```
---@param diagonals clua.Array|any[]|number
---@param offsets? integer|integer[]|clua.Array
---@param shape? integer[]
---@param options? table|string
---@return clua.SparseMatrix
function cl.sparse.diags(diagonals, offsets, shape, options) end

---A matrix of `n` rows with ones on a diagonal. Options: `M`, the number of columns (`n`), `k`, the offset (0), `dtype`
---(float32), `context`.
---```lua
---cl.sparse.eye(2, {M = 3, k = 1}):todense()  --> {{0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}}
---```
---@param n integer
---@param options? table|string|integer a number is `M`
---@return clua.SparseMatrix
function cl.sparse.eye(n, options) end

---The Kronecker product: a block `a[i][j] * b` for each entry of `a`. Either may be dense.
---```lua
---cl.sparse.kron(cl.sparse.eye(2), {{1, 2}}):todense()  --> {{1.0, 2.0, 0.0, 0.0}, {0.0, 0.0, 1.0, 2.0}}
---```
---@param a clua.SparseMatrix|clua.Array|any[]
---@param b clua.SparseMatrix|clua.Array|any[]
---@return clua.SparseMatrix
function cl.sparse.kron(a, b) end

---The elements of a matrix that are not zero.
---```lua
---local A = cl.sparse.from_dense {{0, 7}, {8, 0}}
---A.values, A.columns, A.row_starts  --> {7, 8}, {2, 1}, {1, 2, 3}
---```
---@param a clua.Array|any[]
---@return clua.SparseMatrix
function cl.sparse.from_dense(a) end

---Reads what `scipy.sparse.save_npz` writes, or a sparse Matrix Market file. `cl.save` writes both. Options: `dtype`
---(the file's own), `context`.
---```lua
---cl.save("eye.npz", cl.sparse.eye(2))
---cl.sparse.load "eye.npz":todense()  --> {{1.0, 0.0}, {0.0, 1.0}}
---```
---@param path string
---@param options? table|string
---@return clua.SparseMatrix
function cl.sparse.load(path, options) end
