-- Products of vectors and matrices: a fused multiply and sum, or CLBlast where that pays.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"

-- CLBlast works in tiles, and takes seconds to compile. It gets a product only if that has this many multiplications
-- in all, this many results to spread over the device, and matrices whose every side is at least this long.
local LEAST_WORK, LEAST_RESULTS, LEAST_SIDE = 1 << 22, 1 << 10, 8

---On a smaller device CLBlast's kernels do not launch.
---@param device clua.Device
---@return boolean
local function suits_clblast(device)
  return device.max_work_group_size >= 64 and device.local_mem_size >= 32768
end

---Both operands in the dtype that their product is computed in, and the dtype of the result.
---@param a any
---@param b any
---@return clua.Array
---@return clua.Array
---@return string
local function factors(a, b)
  a, b = dtypes.operands(a, b)
  local dtype = core.promote(a, b)
  local working = dtype == "float16" and "float32" or dtype
  return dtypes.cast(a, working), dtypes.cast(b, working), dtype
end

---@param a clua.Array
---@param b clua.Array
---@param axis integer
---@return clua.Array
local function sum_of_products(a, b, axis)
  local over = {axis = axis, keepdims = true, dtype = a.dtype}
  return a.dtype == "bool" and (a & b):any(over) or (a * b):sum(over)
end

---As `core.gemm`.
local gemm = tape.primitive(core.gemm, {
  function(g, _, _, b) return g:matmul(shapes.adjoint(b)) end,
  function(g, _, a) return shapes.adjoint(a):matmul(g) end,
  keeps = {{2}, {1}},
})

---The products of (count, m, k) and (count, k, n), in any shape of that size.
---@param a clua.Array
---@param b clua.Array
---@return clua.Array
local function multiply(a, b)
  local count, m, k = table.unpack(a.shape)
  local n = b.shape[3]
  local results = 1.0 * count * m * n
  if dtypes.is_inexact(a.dtype) and results * k >= LEAST_WORK and results >= LEAST_RESULTS
    and math.min(m, n, k) >= LEAST_SIDE and suits_clblast(a.context.device) then
    -- CLBlast sizes its groups by the device's limit, and a kernel's may be lower.
    local worked, result = pcall(gemm, a, b)
    if worked then return result end
    if not tostring(result):find "CL_INVALID_WORK_GROUP_SIZE" then error(result, 0) end
  end
  return sum_of_products(a:reshape {count, m, k, 1}, b:reshape {count, 1, k, n}, 3)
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
  if a.ndim == 0 or b.ndim == 0 then return dtypes.cast(a * b, dtype) end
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
  return times_one((dtypes.is_complex(dtype) and cl.conj(a) or a):ravel(), b:ravel(), dtype)
end

---@param a any
---@param b any
---@return clua.Array
function api.methods.outer(a, b)
  a, b = dtypes.operands(a, b)
  return a:reshape {a.size, 1} * b:reshape {1, b.size}
end
