-- Products of vectors and matrices, with NumPy's rules for their shapes.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local multiply = require "clua.linalg.product"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

---Both operands in the dtype of their product, and that dtype.
---@param a any
---@param b any
---@return clua.Array
---@return clua.Array
---@return string
local function factors(a, b)
  a, b = dtypes.operands(a, b)
  local dtype = core.promote(a, b)
  return dtypes.cast(a, dtype), dtypes.cast(b, dtype), dtype
end

---@param a clua.Array
---@param b clua.Array
local function check_inner(a, b)
  if a.ndim == 0 or b.ndim == 0 then check.fail "an operand has no axes; to scale an array, use *" end
  local columns, rows = a.shape[a.ndim], b.shape[math.max(b.ndim - 1, 1)]
  if columns ~= rows then
    check.fail("shapes %s and %s do not multiply: the inner lengths are %d and %d", check.shape_text(a.shape),
      check.shape_text(b.shape), columns, rows)
  end
end

---The product with a single vector or matrix `b`, for which all the rows of `a` are one matrix.
---@param a clua.Array
---@param b clua.Array
---@param dtype string
---@return any
local function times_one(a, b, dtype)
  local shape, k, n = a.shape, b.shape[1], b.shape[2]
  local product = multiply(a:reshape {1, shapes.size(shape, 1, #shape - 1), k}, b:reshape {1, k, n or 1})
  shape[#shape] = n
  product = dtypes.cast(product, dtype):reshape(shape)
  if #shape == 0 then return tracing.scalar(product) end
  return product
end

---@param left any
---@param right any
---@return any
function api.methods.matmul(left, right)
  local a, b, dtype = factors(left, right)
  check_inner(a, b)
  if b.ndim <= 2 then return times_one(a, b, dtype) end
  local shape, rows, columns = shapes.batches(a.ndim == 1 and a:expand_dims(1) or a, b)
  if a.ndim > 1 then shape[#shape + 1] = rows.shape[2] end
  shape[#shape + 1] = columns.shape[3]
  return dtypes.cast(multiply(rows, columns), dtype):reshape(shape)
end

---@param left any
---@param right any
---@return any
function api.methods.dot(left, right)
  local a, b, dtype = factors(left, right)
  if a.ndim == 0 or b.ndim == 0 then return a * b end
  check_inner(a, b)
  if b.ndim <= 2 then return times_one(a, b, dtype) end
  local columns = b:moveaxis(-2, 1)
  local shape, lengths = a.shape, columns.shape
  table.move(lengths, 2, #lengths, #shape, shape)
  return times_one(a, columns:reshape {lengths[1], shapes.size(lengths, 2)}, dtype):reshape(shape)
end

---@param left any
---@param right any
---@return any
function api.methods.vdot(left, right)
  local a, b, dtype = factors(left, right)
  if a.size ~= b.size then
    check.fail("shapes %s and %s differ in size", check.shape_text(a.shape), check.shape_text(b.shape))
  end
  return times_one(dtypes.conjugate(a):ravel(), b:ravel(), dtype)
end

---@param a any
---@param b any
---@return clua.Array
function api.methods.outer(a, b)
  a, b = dtypes.operands(a, b)
  return a:reshape {a.size, 1} * b:reshape {1, b.size}
end
