-- The sparse matrix that a script holds.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local entries = require "clua.sparse.entries"
local format = require "clua.array.format"
local gather = require "clua.array.gather"
local product = require "clua.sparse.product"
local shapes = require "clua.base.shapes"
local storage = require "clua.sparse.storage"

local Matrix = require "clua.base.class" "sparse matrix"
local methods, operators = Matrix.methods, Matrix.operators

local MOST_SHOWN = 10

---A matrix whose entries a script may see.
---@param object any
---@return clua.sparse.Stored
local function settled(object)
  local self = Matrix.check(object)
  if self.pattern.repeats == "unmerged" then
    check.fail "the entries of this matrix are not known while cl.compile records: make it outside, or with csr"
  end
  return self
end

---@type table<string, fun(object: any): any>
local getters = {
  shape = function(object) return {table.unpack(Matrix.check(object).pattern.shape)} end,
  dtype = function(object) return Matrix.check(object).values.dtype end,
  T = function(object) return Matrix.new(storage.transposed(Matrix.check(object))) end,
  nnz = function(object) return #settled(object).values end,
  values = function(object) return settled(object).values:copy() end,
  columns = function(object) return settled(object).pattern.columns:copy() end,
  row_starts = function(object) return storage.row_starts(settled(object).pattern):copy() end,
}
for name, get in pairs(getters) do Matrix.fields[name] = core.wrap(name, get) end

setmetatable(Matrix.fields, {__index = function(_, key)
  if type(key) ~= "string" then check.fail "a sparse matrix cannot be indexed: take its diagonal() or todense()" end
end})

---@param object any
---@param dense any
---@return clua.Array
function methods.matmul(object, dense)
  local self = Matrix.check(object)
  if Matrix.test(dense) then check.fail "two sparse matrices cannot be multiplied: apply one and then the other" end
  local x, shape = dtypes.beside(dense, self.values), self.pattern.shape
  if x.ndim == 0 or x.ndim > 2 then
    check.fail("expected a vector or a matrix, got shape %s", check.shape_text(x.shape))
  end
  if #x ~= shape[2] then
    check.fail("shapes %s and %s do not multiply: the inner lengths are %d and %d", check.shape_text(shape),
      check.shape_text(x.shape), shape[2], #x)
  end
  check.same_context(x, self.values.context, "the matrix and the array")
  return product.times(self, x)
end

---@param object any
---@param options any
---@return clua.Array
function methods.diagonal(object, options)
  local self, given = Matrix.check(object), check.options(options, "offset", "offset").offset
  local pattern, values, height, width = self.pattern, self.values, table.unpack(self.pattern.shape)
  local offset = math.max(-height, math.min(width, check.integer(given == nil and 0 or given, "offset")))
  local first, last = math.max(1 - offset, 1), math.min(height, width - offset)
  if last < first then return cl.empty_like(values, {shape = 0}) end
  local terms = cl.where((pattern.columns - storage.rows(pattern)):eq(offset), values, cl.zeros_like(values))
  local sums = product.run_sums(terms, storage.numbers(pattern, #values), storage.row_starts(pattern))
  return sums[{{first, last}}]:copy()
end

---@param object any
---@return clua.Array
function methods.todense(object)
  local self = Matrix.check(object)
  local pattern = self.pattern
  local dense = cl.zeros_like(self.values, {shape = pattern.shape})
  if #self.values == 0 then return dense end
  local places = (storage.rows(pattern):astype "int64" - 1) * pattern.shape[2] + pattern.columns
  local write = pattern.repeats == "none" and gather.put or gather.add
  write(dense:ravel(), places, self.values, true)
  return dense
end

---@param left any
---@param right any
---@return clua.sparse.Stored
---@return clua.sparse.Stored
local function two_matrices(left, right)
  local a, b = Matrix.test(left), Matrix.test(right)
  if not (a and b) then
    check.fail("expected two sparse matrices, got %s: use cl.sparse.from_dense, or todense()",
      core.describe(a and right or not a and left or nil))
  end
  if not shapes.equal(a.pattern.shape, b.pattern.shape) then
    check.fail("shapes %s and %s differ", check.shape_text(a.pattern.shape), check.shape_text(b.pattern.shape))
  end
  return a, b
end

---@param value any
---@return any
local function check_factor(value)
  if dtypes.is_scalar(value) or check.is_array(value) and value.ndim == 0 then return value end
  check.fail("a sparse matrix is scaled only by a number, got %s; for a product use matmul", core.describe(value))
end

---@param left any
---@param right any
---@return clua.SparseMatrix
function operators.__add(left, right)
  return Matrix.new(entries.sum(two_matrices(left, right)))
end

---@param left any
---@param right any
---@return clua.SparseMatrix
function operators.__sub(left, right)
  local a, b = two_matrices(left, right)
  local negated = dtypes.cast(b.values, core.promote(a.values, b.values)):negative()
  return Matrix.new(entries.sum(a, storage.matrix(b.pattern, negated)))
end

---@param object any
---@param _ any
---@return clua.SparseMatrix
function operators.__unm(object, _)
  local self = Matrix.check(object)
  return Matrix.new(storage.matrix(self.pattern, self.values:negative()))
end

---@param left any
---@param right any
---@return clua.SparseMatrix
function operators.__mul(left, right)
  if not Matrix.test(left) then left, right = right, left end
  local self = Matrix.check(left)
  return Matrix.new(storage.matrix(self.pattern, self.values * check_factor(right)))
end

---@param left any
---@param right any
---@return clua.SparseMatrix
function operators.__div(left, right)
  local self = Matrix.test(left) or check.fail "nothing can be divided by a sparse matrix"
  return Matrix.new(storage.matrix(self.pattern, self.values / check_factor(right)))
end

---@param object any
---@param _ any
---@return integer
function operators.__len(object, _)
  return Matrix.check(object).pattern.shape[1]
end

for name in ("__pow __mod __idiv __lt __le"):gmatch "%S+" do
  operators[name] = function(_, _)
    check.fail "a sparse matrix has only +, -, and * and / by a number: work on its values, or its todense()"
  end
end

---@param object any
---@return string
function operators.__tostring(object)
  local self = settled(object)
  local pattern, count = self.pattern, #self.values
  local lines = {("sparse %s %s, %d %s"):format(self.values.dtype, check.shape_text(pattern.shape), count,
    count == 1 and "entry" or "entries")}
  local function first(a) return cl.stop_gradient(a)[{{1, math.min(count, MOST_SHOWN)}}]:totable() end
  local rows, columns = first(storage.rows(pattern)), first(pattern.columns)
  for k, value in ipairs(first(self.values)) do
    lines[k + 1] = ("  (%d, %d)  %s"):format(rows[k], columns[k], format.element(value, self.values.dtype))
  end
  if count > MOST_SHOWN then lines[#lines + 1] = "  ..." end
  return table.concat(lines, "\n")
end

return Matrix
