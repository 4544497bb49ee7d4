-- Sparse matrices to and from the arrays that files have for them. SciPy's indices count from 0.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"

local sparse = {}

---It does not load cl.sparse to find out.
---@param value any
---@return boolean
function sparse.is_matrix(value)
  return getmetatable(value) == "clua.sparse matrix"
end

---What goes wrong in making a matrix of a file's arrays is the file's fault, and is given its name.
---@param file clua.io.File
---@param make fun(...: any): clua.SparseMatrix
---@param ... any
---@return clua.SparseMatrix
local function blaming(file, make, ...)
  local made, result = pcall(make, ...)
  if made then return result end
  local problem = type(result) == "string" and result:match "load: (.*)"
  if problem then file:fail("%s", problem) end
  error(result, 0)
end

---@param file clua.io.File
---@param entries {data: clua.Array, rows: clua.Array, columns: clua.Array} from 1
---@param shape integer[]
---@return clua.SparseMatrix
function sparse.from_entries(file, entries, shape)
  return blaming(file, cl.sparse.coo, entries.data, entries.rows, entries.columns, shape)
end

---@param arrays table<string, any>
---@param name string
---@param ndim integer
---@return clua.Array
local function part(arrays, name, ndim)
  local a = arrays[name]
  if not check.is_array(a) or a.ndim ~= ndim then check.fail("it lacks an array '%s' of %d axes", name, ndim) end
  return a
end

---@param arrays table<string, any>
---@param name string
---@param ndim? integer
---@return clua.Array # counted from 1
local function indices(arrays, name, ndim)
  local a = part(arrays, name, ndim or 1)
  if not a.dtype:find "int" then check.fail("its '%s' must be integers, got %s", name, a.dtype) end
  return a:astype "int64" + 1
end

---@type table<string, fun(arrays: table<string, any>, shape: integer[]): clua.SparseMatrix>
local layouts = {}

function layouts.csr(arrays, shape)
  return cl.sparse.csr(part(arrays, "data", 1), indices(arrays, "indices"), indices(arrays, "indptr"), shape)
end

function layouts.csc(arrays, shape)
  return layouts.csr(arrays, {shape[2], shape[1]}).T
end

function layouts.coo(arrays, shape)
  if not arrays.coords then
    return cl.sparse.coo(part(arrays, "data", 1), indices(arrays, "row"), indices(arrays, "col"), shape)
  end
  local places = indices(arrays, "coords", 2)
  return cl.sparse.coo(part(arrays, "data", 1), places[1], places[2], shape)
end

---Entry k of a diagonal lies in column k. Zeros are padding.
function layouts.dia(arrays, shape)
  local data, offsets = part(arrays, "data", 2), indices(arrays, "offsets") - 1
  local columns = core.index(data.context, data.shape, {0, 1}, 1)
  local rows = columns - offsets:expand_dims(2)
  local kept = data:ne(0) & rows:ge(1) & rows:le(shape[1]) & columns:le(shape[2])
  return cl.sparse.coo(data[kept], rows[kept], columns[kept], shape)
end

---The blocks lie as the entries of a smaller matrix do.
function layouts.bsr(arrays, shape)
  local data, starts, places = part(arrays, "data", 3), indices(arrays, "indptr"), indices(arrays, "indices")
  local count, height, width = table.unpack(data.shape)
  local numbers = core.index(data.context, {count}, nil, 1)
  cl.sparse.csr(numbers, places, starts, {shape[1] // math.max(height, 1), shape[2] // math.max(width, 1)}):free()
  local function spread(blocks, length, strides)
    return ((blocks:reshape {count, 1, 1} - 1) * length + core.index(data.context, data.shape, strides, 1)):reshape(-1)
  end
  local rows = spread(starts:searchsorted(numbers, {side = "right"}) - 1, height, {0, 1, 0})
  return cl.sparse.coo(data:reshape(-1), rows, spread(places, width, {0, 0, 1}), shape)
end

---@param arrays table<string, any>
---@return clua.SparseMatrix
local function of_scipy(arrays)
  local layout = layouts[arrays.format]
  if not layout then check.fail "it has no format csr, csc, coo, dia or bsr, as scipy.sparse.save_npz writes" end
  local shape = part(arrays, "shape", 1)
  if #shape ~= 2 then check.fail("a sparse matrix has 2 axes, and it has %d", #shape) end
  return layout(arrays, core.integers(shape:totable(), "its shape"))
end

---@param file clua.io.File a .npz
---@return clua.SparseMatrix
function sparse.from_archive(file)
  return blaming(file, of_scipy, (file:read(nil, "data")))
end

---@param matrix clua.SparseMatrix
---@return table<string, any> # the members of a .npz
function sparse.to_archive(matrix)
  return {format = "csr", shape = matrix.shape, data = matrix.values, indices = matrix.columns - 1,
    indptr = matrix.row_starts - 1}
end

return sparse
