-- Products beside `matmul`, and diagonals.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local contract = require "clua.array.contract"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"
local windows = require "clua.array.windows"

---The axes of each operand that `tensordot` sums over.
---@param axes any
---@param a clua.Array
---@param b clua.Array
---@return integer[]
---@return integer[]
local function paired_axes(axes, a, b)
  if type(axes) == "table" then
    if check.length(axes, "axes") ~= 2 then check.fail "axes must be a count, or a list of the axes of each array" end
    local left, right = check.axes(axes[1], a.ndim), check.axes(axes[2], b.ndim)
    if #left ~= #right then check.fail("axes pairs %d of one array's with %d of the other's", #left, #right) end
    return left, right
  end
  local count, left, right = check.integer(axes, "axes", 0), {}, {}
  if count > math.min(a.ndim, b.ndim) then check.fail("axes is %d, but an array has fewer", count) end
  for k = 1, count do left[k], right[k] = a.ndim - count + k, k end
  return left, right
end

---@param a any
---@param b any
---@param options any
---@return any
function api.methods.tensordot(a, b, options)
  a, b = dtypes.operands(a, b)
  options = check.options(options, "axes", "axes")
  local left, right = paired_axes(options.axes == nil and 2 or options.axes, a, b)
  local first, second, lengths = ("abcdefgh"):sub(1, a.ndim), ("ABCDEFGH"):sub(1, b.ndim), {}
  local output, shape = first .. second, table.move(b.shape, 1, b.ndim, a.ndim + 1, a.shape)
  for axis, label in output:gmatch "()(.)" do lengths[label] = shape[axis] end
  for k, axis in ipairs(left) do
    local label, partner = first:sub(axis, axis), second:sub(right[k], right[k])
    if lengths[label] ~= lengths[partner] then
      check.fail("axis %d of shape %s and axis %d of shape %s differ in length", axis, check.shape_text(a.shape),
        right[k], check.shape_text(b.shape))
    end
    second, output = second:gsub(partner, label), output:gsub("[" .. label .. partner .. "]", "")
  end
  return contract({{array = a, labels = first}, {array = b, labels = second}}, output, lengths, core.promote(a, b))
end

---@param a any
---@param b any
---@param options any
---@return any
function api.methods.vecdot(a, b, options)
  a, b = dtypes.operands(a, b)
  local axis = check.options(options, "axis", "axis").axis or -1
  a, b = a:moveaxis(check.axis(axis, a.ndim), -1), b:moveaxis(check.axis(axis, b.ndim), -1)
  local own, other = a.shape[a.ndim], b.shape[b.ndim]
  if own ~= other then check.fail("the vectors have lengths %d and %d", own, other) end
  core.broadcast_shape(a, b)
  return cl.einsum("...i,...i->...", dtypes.conjugate(a), b)
end

---@param a any
---@param b any
---@return clua.Array
function api.methods.kron(a, b)
  a, b = dtypes.operands(a, b)
  local ndim, outer, inner, shape = math.max(a.ndim, b.ndim), {}, {}, {}
  for axis = 1, ndim do
    local blocks, length = a.shape[axis + a.ndim - ndim] or 1, b.shape[axis + b.ndim - ndim] or 1
    if length > shapes.MOST_ELEMENTS // math.max(blocks, 1) then check.fail "the result is too large for an array" end
    outer[2 * axis - 1], outer[2 * axis], inner[2 * axis - 1], inner[2 * axis] = blocks, 1, 1, length
    shape[axis] = blocks * length
  end
  if ndim <= 4 then return (a:reshape(outer) * b:reshape(inner)):reshape(shape) end
  -- There is no room for two axes in place of each.
  local tiles = b:tile(a.shape)
  for axis = 1, ndim do a = (a.ndim < ndim and a:tile(shapes.filled(ndim, 1)) or a):rep(inner[2 * axis], axis) end
  return a * tiles
end

---The x, y and z of the vectors along an axis; z is nil for vectors in the plane.
---@param a clua.Array
---@param axis any
---@return clua.Array[]
local function components(a, axis)
  axis = check.axis(axis, a.ndim)
  if a.shape[axis] ~= 2 and a.shape[axis] ~= 3 then
    check.fail("the vectors must have 2 or 3 components, got axis %d of shape %s", axis, check.shape_text(a.shape))
  end
  return {cl.unstack(a.dtype == "float16" and a:astype "float32" or a, axis)}
end

---@param a any
---@param b any
---@param options any
---@return any
function api.methods.cross(a, b, options)
  a, b = dtypes.operands(a, b)
  options = check.options(options, "axisa axisb axisc axis", "axisa")
  local u, v = components(a, options.axis or options.axisa or -1), components(b, options.axis or options.axisb or -1)
  local z, dtype = u[1] * v[2] - u[2] * v[1], core.promote(a, b)
  if #u == 2 and #v == 2 then
    if z.ndim == 0 then return tracing.scalar(dtypes.cast(z, dtype)) end
    return dtypes.cast(z, dtype)
  end
  local uz, vz = u[3] or 0, v[3] or 0
  return cl.stack({u[2] * vz - uz * v[2], uz * v[1] - u[1] * vz, z},
    {axis = options.axis or options.axisc or -1, dtype = dtype})
end

---@param a any
---@param options any
---@return any
function api.methods.trace(a, options)
  options = check.options(options, "offset axis1 axis2 dtype", "offset")
  local diagonal = cl.diagonal(a, {offset = options.offset, axis1 = options.axis1, axis2 = options.axis2})
  return diagonal:sum {axis = -1, dtype = options.dtype}
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.diag(a, options)
  a = check.array(a)
  local k = check.integer(check.options(options, "k", "k").k or 0, "k")
  if a.ndim == 2 then return a:diagonal(k):copy() end
  if a.ndim ~= 1 then check.fail("the array must have 1 or 2 axes, got shape %s", check.shape_text(a.shape)) end
  if math.abs(k + 0.0) > shapes.MOST_ELEMENTS then check.fail("k = %d is too large for an array", k) end
  local side = #a + math.abs(k)
  local is_diagonal = core.index(a.context, {side, side}, {-1, 1}, 0):eq(k)
  return cl.where(is_diagonal, windows.shift(a, 1, side, -math.max(k, 0)), cl.zeros_like(a, {shape = {}}))
end
