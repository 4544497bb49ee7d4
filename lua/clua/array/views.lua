-- Views that rearrange or reinterpret an array's memory.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

---@param a any
---@return clua.Array
function api.methods.ravel(a)
  a = check.array(a)
  return a:reshape(a.size)
end

---@param a any
---@return clua.Array
function api.methods.flatten(a)
  a = check.array(a)
  return a:copy():reshape(a.size)
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.flip(a, options)
  a = check.array(a)
  local axes = check.axes(check.options(options, "axis", "axis").axis, a.ndim)
  local shape, strides, offset = a.shape, a.strides, a.offset
  for _, axis in ipairs(a.size > 0 and axes or {}) do
    offset, strides[axis] = offset + (shape[axis] - 1) * strides[axis], -strides[axis]
  end
  return core.restride(a, shape, strides, offset)
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.squeeze(a, options)
  a = check.array(a)
  local shape, named, dropped = a.shape, check.options(options, "axis", "axis").axis, {}
  for _, axis in ipairs(check.axes(named, a.ndim)) do
    if shape[axis] == 1 then
      dropped[#dropped + 1] = axis
    elseif named ~= nil then
      check.fail("axis %d of shape %s does not have length 1", axis, check.shape_text(shape))
    end
  end
  return a:reshape(shapes.pick(shape, shapes.other_axes(dropped, a.ndim)))
end

---@param a any
---@param axis any
---@return clua.Array
function api.methods.expand_dims(a, axis)
  a = check.array(a)
  local shape = a.shape
  local added = check.axes(axis, #shape + #core.integers(axis, "axis"))
  table.sort(added)
  for k = 1, #added do table.insert(shape, added[k], 1) end
  return a:reshape(shape)
end

---@param a any
---@param source any
---@param destination any
---@return clua.Array
function api.methods.moveaxis(a, source, destination)
  a = check.array(a)
  local from = check.axes(core.integers(source, "source"), a.ndim)
  local to = check.axes(core.integers(destination, "destination"), a.ndim)
  if #from ~= #to then check.fail("source names %d axes, but destination names %d", #from, #to) end
  local order, staying = {}, shapes.other_axes(from, a.ndim)
  for k, axis in ipairs(to) do order[axis] = from[k] end
  for k, axis in ipairs(shapes.other_axes(to, a.ndim)) do order[axis] = staying[k] end
  return a:transpose(order)
end

core.fields.array.mT = core.wrap("mT", function(a) return cl.matrix_transpose(a) end)

---@param a any
---@param options any
---@return clua.Array
function api.methods.diagonal(a, options)
  a, options = check.array(a), check.options(options, "offset axis1 axis2", "offset")
  check.matrices(a)
  local plane = check.axes({options.axis1 or 1, options.axis2 or 2}, a.ndim)
  local rows, columns = table.unpack(shapes.pick(a.shape, plane))
  local down, across = table.unpack(shapes.pick(a.strides, plane))
  local k = math.max(-rows, math.min(columns, check.integer(options.offset or 0, "offset")))
  local row, column = math.max(-k, 0), math.max(k, 0)

  local others = shapes.other_axes(plane, a.ndim)
  local shape, strides = shapes.pick(a.shape, others), shapes.pick(a.strides, others)
  shape[#others + 1], strides[#others + 1] = math.min(rows - row, columns - column), down + across
  return core.restride(a, shape, strides, a.offset + (shapes.size(shape) > 0 and row * down + column * across or 0))
end

---@param z clua.Array
---@param which integer 0 for the real part, 1 for the imaginary
---@return clua.Array
local function part(z, which)
  if tracing.in_loop then return core.ops[which == 0 and "real" or "imag"](z) end -- a state has no memory to view
  local strides = z.strides
  for axis, stride in ipairs(strides) do strides[axis] = 2 * stride end
  return core.restride(z, z.shape, strides, 2 * z.offset + (z.size > 0 and which or 0), core.dtypes[z.dtype].real)
end

---@param a any
---@return clua.Array
function api.methods.real(a)
  a = check.array(a)
  return dtypes.is_complex(a.dtype) and part(a, 0) or a:reshape(a.shape)
end

---@param a any
---@return clua.Array
function api.methods.imag(a)
  a = check.array(a)
  return dtypes.is_complex(a.dtype) and part(a, 1) or cl.zeros_like(a)
end

---@param a any
---@param dtype any
---@return clua.Array
function api.methods.view(a, dtype)
  a = check.array(a)
  local size, shape, strides, last = core.dtype(dtype).size, a.shape, a.strides, a.ndim
  if size == a.itemsize then return core.restride(a, shape, strides, a.offset, dtype) end
  if last == 0 or (strides[last] ~= 1 and shape[last] > 1 and a.size > 0) then
    check.fail("to view %s as %s, the last axis must be contiguous; copy the array first", a.dtype, dtype)
  end

  ---@param count integer
  ---@param what string
  ---@return integer
  local function rescale(count, what)
    local bytes = count * a.itemsize
    if bytes % size ~= 0 then check.fail("%s is %d bytes, which is not a whole number of %s", what, bytes, dtype) end
    return bytes // size
  end
  shape[last], strides[last] = rescale(shape[last], "the last axis"), 1
  for axis = 1, last - 1 do strides[axis] = shape[axis] > 1 and rescale(strides[axis], "a stride") or 0 end
  return core.restride(a, shape, strides, rescale(a.offset, "the offset"), dtype)
end
