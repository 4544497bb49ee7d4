-- The functions of cl.sparse that make a matrix.
local Matrix = require "clua.sparse.matrix"
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local entries = require "clua.sparse.entries"
local indices = require "clua.sparse.indices"
local shapes = require "clua.base.shapes"
local storage = require "clua.sparse.storage"

local sparse = api.namespace "sparse"

local LONGEST_SIDE = shapes.MOST_ELEMENTS // 2

---Unlike an array's, its sides may have any product.
---@param given any
---@return integer[]
local function check_shape(given)
  if not check.is_table(given) or check.length(given, "shape") ~= 2 then
    check.fail("shape must be {rows, columns}, got %s", core.describe(given))
  end
  local shape = {check.integer(given[1], "the number of rows", 0), check.integer(given[2], "the number of columns", 0)}
  if math.max(shape[1], shape[2]) > LONGEST_SIDE then
    check.fail("shape %s has a side of more than 2^55", check.shape_text(shape))
  end
  return shape
end

---The context of the first array among the values.
---@param list table
---@return clua.Context?
local function context_among(list)
  for _, value in ipairs(list) do
    if check.is_array(value) then return value.context end
  end
end

---A copy of the values.
---@param given any
---@param options any
---@param ... any the indices, whose context a Lua table takes
---@return clua.Array
local function check_values(given, options, ...)
  options = check.options(options, "dtype context")
  local values = cl.array(given, {dtype = options.dtype, context = options.context or context_among {given, ...}})
  return check.vector(values, "values")
end

---@param values any
---@param rows any
---@param columns any
---@param shape any
---@param options any
---@return clua.SparseMatrix
function sparse.coo(values, rows, columns, shape, options)
  values, shape = check_values(values, options, rows, columns), check_shape(shape)
  rows, columns = indices.along(rows, 1, shape, values), indices.along(columns, 2, shape, values)
  return Matrix.new(entries.merged(shape, values, rows, columns))
end

---@param values any
---@param columns any
---@param row_starts any
---@param shape any
---@param options any
---@return clua.SparseMatrix
function sparse.csr(values, columns, row_starts, shape, options)
  values, shape = check_values(values, options, columns, row_starts), check_shape(shape)
  row_starts, columns = indices.row_starts(row_starts, shape, values), indices.along(columns, 2, shape, values)
  local pattern = storage.pattern(shape, {columns = columns, row_starts = row_starts}, "given")
  return Matrix.new(storage.matrix(pattern, values:eval()))
end

---The entries of a list, or the rows of an array.
---@param given any
---@param what string
---@param count? integer how many there must be
---@return any[]
local function items_of(given, what, count)
  local length = check.is_array(given) and #given or check.length(given, what)
  if count and length ~= count then check.fail("there are %d diagonals, but %d offsets", length, count) end
  local items = {}
  for k = 1, length do items[k] = given[k] end
  return items
end

---The diagonals as arrays of one dtype and context.
---@param list any[]
---@param options table
---@return clua.Array[]
local function diagonal_arrays(list, options)
  local like, arrays = {dtype = "bool", context = options.context or context_among(list)}, {}
  for _, item in ipairs(list) do
    like.dtype = core.promote(like.dtype, dtypes.is_scalar(item) and item or check.array(item))
  end
  like.dtype = options.dtype == nil and like.dtype or options.dtype
  for k, item in ipairs(list) do
    arrays[k] = cl.array(item, like)
    if arrays[k].ndim > 1 then
      check.fail("diagonal %d must be a number or have one axis, got shape %s", k, check.shape_text(arrays[k].shape))
    end
  end
  return arrays
end

---@param diagonal clua.Array
---@param offset integer
---@param shape integer[]
---@return clua.Array values
---@return clua.Array rows
---@return clua.Array columns
local function diagonal_entries(diagonal, offset, shape)
  if offset > shape[2] or offset < -shape[1] then
    check.fail("offset %d is outside shape %s", offset, check.shape_text(shape))
  end
  local row, column = math.max(-offset, 0), math.max(offset, 0)
  local length = math.min(shape[1] - row, shape[2] - column)
  if diagonal.size ~= 1 and diagonal.size < length then
    check.fail("the diagonal at offset %d of shape %s needs %d values, got %d", offset, check.shape_text(shape), length,
      diagonal.size)
  end
  return diagonal.size == 1 and diagonal:broadcast_to(length) or diagonal[{{1, length}}],
    core.index(diagonal.context, {length}, nil, row + 1), core.index(diagonal.context, {length}, nil, column + 1)
end

---@param diagonals clua.Array[]
---@param offsets integer[]
---@param shape integer[]
---@return clua.sparse.Stored
local function banded(diagonals, offsets, shape)
  local at, rising, values, rows, columns = {}, {}, {}, {}, {}
  for k, offset in ipairs(offsets) do
    if at[offset] then check.fail("offset %d is named twice", offset) end
    at[offset], rising[k] = diagonals[k], offset
  end
  table.sort(rising)
  for k, offset in ipairs(rising) do values[k], rows[k], columns[k] = diagonal_entries(at[offset], offset, shape) end
  return entries.sorted(shape, cl.concatenate(values), cl.concatenate(rows), cl.concatenate(columns), "none")
end

---@param diagonals any
---@param offsets any
---@param shape any
---@param options any
---@return clua.SparseMatrix
function sparse.diags(diagonals, offsets, shape, options)
  options = check.options(options, "dtype context")
  if diagonals == nil then check.fail "expected diagonals, got nil" end
  if offsets == nil or math.type(offsets) then diagonals, offsets = {diagonals}, {offsets or 0} end
  offsets = check.is_array(offsets) and offsets.ndim == 1 and offsets:totable() or items_of(offsets, "offsets")
  if #offsets == 0 then check.fail "there are no offsets" end
  for k, offset in ipairs(offsets) do offsets[k] = check.integer(offset, "an offset") end
  if check.is_array(diagonals) and diagonals.ndim == 1 then diagonals = diagonals:expand_dims(2) end
  diagonals = diagonal_arrays(items_of(diagonals, "diagonals", #offsets), options)
  local side = diagonals[1].size + math.abs(offsets[1])
  return Matrix.new(banded(diagonals, offsets, check_shape(shape == nil and {side, side} or shape)))
end

---@param n any
---@param options any
---@return clua.SparseMatrix
function sparse.eye(n, options)
  options = check.options(options, "M k dtype context", "M")
  n = check.integer(n, "the number of rows", 0)
  local shape = check_shape {n, options.M == nil and n or options.M}
  local offset = math.max(-shape[1], math.min(shape[2], check.integer(options.k == nil and 0 or options.k, "k")))
  local one = cl.ones(1, {dtype = options.dtype, context = options.context})
  local values, rows, columns = diagonal_entries(one, offset, shape)
  return Matrix.new(storage.matrix(storage.pattern(shape, {rows = rows, columns = columns}, "none"), values:copy()))
end

---@param given any
---@param beside? clua.sparse.Stored
---@return clua.sparse.Stored
local function from_dense(given, beside)
  local a = beside and dtypes.beside(given, beside.values) or check.array(given)
  if a.ndim ~= 2 then check.fail("expected a matrix, got shape %s", check.shape_text(a.shape)) end
  return entries.nonzero(a)
end

---@param a any
---@return clua.SparseMatrix
function sparse.from_dense(a)
  return Matrix.new(from_dense(a))
end

---@param left any
---@param right any
---@return clua.SparseMatrix
function sparse.kron(left, right)
  local a = Matrix.test(left) or from_dense(left, Matrix.test(right))
  local b = Matrix.test(right) or from_dense(right, a)
  local shape, outer, inner = {}, a.pattern.shape, b.pattern.shape
  for axis = 1, 2 do
    if 1.0 * outer[axis] * inner[axis] > LONGEST_SIDE then
      check.fail("shapes %s and %s make a side of more than 2^55", check.shape_text(outer), check.shape_text(inner))
    end
    shape[axis] = outer[axis] * inner[axis]
  end
  return Matrix.new(entries.kron(a, b, shape))
end

---@param path any
---@param options any
---@return clua.SparseMatrix
function sparse.load(path, options)
  return require "clua.io.files".load_sparse(path, options)
end
