-- Sparse matrices from lists of entries, which are known to lie inside the shape. No position is ever turned into one
-- number, which could overflow.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local product = require "clua.sparse.product"
local storage = require "clua.sparse.storage"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"

local entries = {}

---Of entries in any order, but for those of one row.
---@param shape integer[]
---@param values clua.Array
---@param rows clua.Array
---@param columns clua.Array
---@param repeats clua.sparse.Repeats
---@return clua.sparse.Stored
function entries.sorted(shape, values, rows, columns, repeats)
  local pattern, order = storage.by_rows(shape, rows, columns, repeats)
  return storage.matrix(pattern, gather.take(values, order, 1):eval())
end

---@param pattern clua.sparse.Pattern
---@param places clua.Array rising, and of different positions
---@return clua.sparse.Pattern
local function part_of(pattern, places)
  local kept = {rows = gather.take(storage.rows(pattern), places, 1), columns = gather.take(pattern.columns, places, 1)}
  return storage.pattern(pattern.shape, kept, "none")
end

---Where the entries of each position start.
---@param pattern clua.sparse.Pattern sorted by rows and columns, with entries
---@return clua.Array
local function first_entries(pattern)
  local rows, columns = storage.rows(pattern), pattern.columns
  local is_first = storage.numbers(pattern, #rows):eq(1)
  return gather.where(is_first | rows:ne(rows:roll(1)) | columns:ne(columns:roll(1)))
end

---Of entries in any order, where those of one position add up.
---@param shape integer[]
---@param values clua.Array
---@param rows clua.Array
---@param columns clua.Array
---@return clua.sparse.Stored
function entries.merged(shape, values, rows, columns)
  local dtype = storage.index_dtype(shape, #values)
  rows, columns = dtypes.cast(rows, dtype), dtypes.cast(columns, dtype)
  cl.eval(rows, columns)
  local by_column = columns:argsort()
  local pattern, by_row = storage.by_rows(shape, gather.take(rows, by_column, 1), gather.take(columns, by_column, 1),
    tracing.recorded and "unmerged" or "none")
  local order = gather.take(by_column, by_row, 1):eval()
  local firsts = #values > 0 and not tracing.recorded and first_entries(pattern) or order
  if #firsts == #values then return storage.matrix(pattern, gather.take(values, order, 1):eval()) end
  local starts = firsts:pad({{0, 1}}, {value = #values + 1})
  return storage.matrix(part_of(pattern, firsts), product.run_sums(values, order, starts))
end

---Entries that cancel are dropped, unless they have a gradient to pass on.
---@param a clua.sparse.Stored
---@param b clua.sparse.Stored of the same shape
---@return clua.sparse.Stored
function entries.sum(a, b)
  local sum = entries.merged(a.pattern.shape, cl.concatenate {a.values, b.values},
    cl.concatenate {storage.rows(a.pattern), storage.rows(b.pattern)},
    cl.concatenate {a.pattern.columns, b.pattern.columns})
  if tracing.recorded or tape.tracks(sum.values) then return sum end
  local places = gather.where(dtypes.cast(sum.values, "bool"))
  if #places == #sum.values then return sum end
  return storage.matrix(part_of(sum.pattern, places), gather.take(sum.values, places, 1):eval())
end

---@param a clua.Array a matrix
---@return clua.sparse.Stored
function entries.nonzero(a)
  local rows, columns = a:nonzero()
  local pattern = storage.pattern(a.shape, {rows = rows, columns = columns}, "none")
  return storage.matrix(pattern, a[{pattern.rows, pattern.columns}]:eval())
end

---@param a clua.sparse.Stored
---@param b clua.sparse.Stored
---@param shape integer[] of their Kronecker product
---@return clua.sparse.Stored
function entries.kron(a, b, shape)
  local outer, inner = a.pattern, b.pattern
  local function paired(blocks, places, side)
    return ((blocks:astype "int64" - 1):expand_dims(2) * side + places):ravel()
  end
  local repeats = (outer.repeats == "none" or inner.repeats == "unmerged") and inner.repeats or outer.repeats
  return entries.sorted(shape, (a.values:expand_dims(2) * b.values):ravel(),
    paired(storage.rows(outer), storage.rows(inner), inner.shape[1]),
    paired(outer.columns, inner.columns, inner.shape[2]), repeats)
end

return entries
