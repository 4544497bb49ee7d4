-- How a sparse matrix is stored: its values, and a pattern that several matrices may share. Neither ever changes, and
-- no script holds their arrays, so kernels can trust them, and whatever is derived from them is kept.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local tracing = require "clua.functions.tracing"

---Where the entries are, in the order of their rows. All count from 1. It starts with one of `rows` and `row_starts`,
---so a matrix of 10^9 rows takes no memory for them until it is multiplied.
---@class clua.sparse.Pattern
---@field shape integer[]
---@field columns clua.Array
---@field rows? clua.Array
---@field row_starts? clua.Array
---@field repeats clua.sparse.Repeats
---@field recorded? clua.Recorded the recording in which it was made

---Whether a position may have several entries: because a script gave them so, or since cl.compile could not count them.
---@alias clua.sparse.Repeats "none"|"given"|"unmerged"

---@class clua.sparse.Stored
---@field pattern clua.sparse.Pattern
---@field values clua.Array
---@field transposed? clua.sparse.Stored
---@field recorded? clua.Recorded

local storage = {}

---The dtype of a pattern's arrays.
---@param shape integer[]
---@param count integer of entries
---@return "int32"|"int64"
function storage.index_dtype(shape, count)
  return math.max(shape[1], shape[2], count) < (1 << 31) - 1 and "int32" or "int64"
end

---@param shape integer[]
---@param arrays table<string, clua.Array> `columns`, and `rows` or `row_starts`, of any integer dtype. They are valid,
---and nothing else writes them.
---@param repeats clua.sparse.Repeats
---@return clua.sparse.Pattern
function storage.pattern(shape, arrays, repeats)
  local pattern = {shape = shape, repeats = repeats, recorded = tracing.recorded}
  local dtype = storage.index_dtype(shape, #arrays.columns)
  for name, indices in pairs(arrays) do pattern[name] = dtypes.cast(indices, dtype):eval() end
  return pattern
end

---@param pattern clua.sparse.Pattern
---@param values clua.Array which nothing else writes
---@return clua.sparse.Stored
function storage.matrix(pattern, values)
  return {pattern = pattern, values = values, recorded = tracing.recorded}
end

---`make(owner)`, made at the first call with that key. For an owner from outside a compiled function that work is not
---recorded, or every replay would repeat it.
---@generic T
---@param owner table a pattern or a stored matrix
---@param key any
---@param make fun(owner: table): T
---@return T
function storage.derived(owner, key, make)
  if owner[key] == nil then
    local _ <close> = tracing.recorded and tracing.recorded ~= owner.recorded and tracing.pause_recording()
    owner[key] = make(owner)
  end
  return owner[key]
end

---1 to `count`, like the columns.
---@param pattern clua.sparse.Pattern
---@param count integer
---@return clua.Array
function storage.numbers(pattern, count)
  return core.index(pattern.columns.context, {count}, nil, 1):astype(pattern.columns.dtype)
end

---The row of each entry.
---@param pattern clua.sparse.Pattern
---@return clua.Array
function storage.rows(pattern)
  return storage.derived(pattern, "rows", function()
    local after = pattern.row_starts:searchsorted(storage.numbers(pattern, #pattern.columns), {side = "right"})
    return (after - 1):astype(pattern.columns.dtype):eval()
  end)
end

---@param pattern clua.sparse.Pattern
---@return clua.Array
function storage.row_starts(pattern)
  return storage.derived(pattern, "row_starts", function()
    local starts = pattern.rows:searchsorted(storage.numbers(pattern, pattern.shape[1] + 1))
    return starts:astype(pattern.columns.dtype):eval()
  end)
end

---@param matrix clua.sparse.Stored
---@param dtype string
---@return clua.Array
function storage.values_as(matrix, dtype)
  if dtype == matrix.values.dtype then return matrix.values end
  return storage.derived(matrix, dtype, function() return matrix.values:astype(dtype) end)
end

---The pattern of entries in any order. Those of one row keep theirs.
---@param shape integer[]
---@param rows clua.Array
---@param columns clua.Array
---@param repeats clua.sparse.Repeats
---@return clua.sparse.Pattern
---@return clua.Array order where each of its entries was
function storage.by_rows(shape, rows, columns, repeats)
  local dtype = storage.index_dtype(shape, #rows)
  rows, columns = dtypes.cast(rows, dtype), dtypes.cast(columns, dtype)
  cl.eval(rows, columns)
  local order = rows:argsort()
  local sorted = {rows = gather.take(rows, order, 1), columns = gather.take(columns, order, 1)}
  return storage.pattern(shape, sorted, repeats), order
end

---@param pattern clua.sparse.Pattern
---@return {pattern: clua.sparse.Pattern, order: clua.Array}
local function transpose_pattern(pattern)
  local shape = {pattern.shape[2], pattern.shape[1]}
  local transposed, order = storage.by_rows(shape, pattern.columns, storage.rows(pattern), pattern.repeats)
  return {pattern = transposed, order = order}
end

---@param matrix clua.sparse.Stored
---@return clua.sparse.Stored
function storage.transposed(matrix)
  return storage.derived(matrix, "transposed", function()
    local turned = storage.derived(matrix.pattern, "transposed", transpose_pattern)
    local transposed = storage.matrix(turned.pattern, gather.take(matrix.values, turned.order, 1):eval())
    transposed.transposed = matrix
    return transposed
  end)
end

return storage
