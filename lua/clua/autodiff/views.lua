-- Gradients between an array and the storage that it is a view of.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local shapes = require "clua.base.shapes"
local windows = require "clua.array.windows"

local views = {}

---Makes a gradient fit what it is the gradient of, by undoing a broadcast and a cast.
---@param g clua.Array
---@param target {shape: integer[], dtype: string, context: clua.Context}
---@return clua.Array
function views.fit(g, target)
  if dtypes.is_complex(g.dtype) and not dtypes.is_complex(target.dtype) then g = core.ops.real(g) end
  local own, shape, spread = g.shape, target.shape, {}
  for axis, length in ipairs(own) do
    if length ~= 1 and (shape[axis + #shape - #own] or 1) == 1 then spread[#spread + 1] = axis end
  end
  if #spread > 0 then g = g:sum {axis = spread, keepdims = true} end
  if #own > #shape then g = g:reshape(table.move(g.shape, #own - #shape + 1, #own, 1, {})) end
  if g.context ~= target.context then g = g:to(target.context) end
  g = dtypes.cast(g, target.dtype)
  return shapes.equal(g.shape, shape) and g or g:broadcast_to(shape)
end

---A storage's gradient as a row of the other of a complex dtype and its real one, if that is what is wanted.
---@param flat clua.Array
---@param dtype string
---@return clua.Array
function views.reinterpret(flat, dtype)
  if flat.dtype == dtype then return flat end
  if dtypes.is_complex(flat.dtype) then
    return cl.stack({core.ops.real(flat), core.ops.imag(flat)}, 2):reshape(2 * #flat)
  end
  local pairs = flat[{{1, #flat // 2 * 2}}]:reshape {#flat // 2, 2}
  return cl.complex(pairs[{{}, 1}], pairs[{{}, 2}])
end

---The part of a storage's gradient that the view covers.
---@param flat clua.Array
---@param view clua.Reading
---@return clua.Array
function views.take(flat, view)
  flat = views.reinterpret(flat, view.dtype)
  local step, strides = flat.strides[1], {}
  for axis, stride in ipairs(view.strides) do strides[axis] = stride * step end
  return core.restride(flat, view.shape, strides, flat.offset + view.offset * step)
end

---The gradient with only the axes along which the view moves, forwards and by falling stride.
---@param g clua.Array
---@param view clua.Reading
---@return clua.Array
---@return integer[] strides
---@return integer offset
local function in_memory_order(g, view)
  local moving, still, backwards, offset = {}, {}, {}, view.offset
  for axis, length in ipairs(view.shape) do
    local stride = view.strides[axis]
    table.insert(length > 1 and stride ~= 0 and moving or still, axis)
    if stride < 0 then backwards[#backwards + 1], offset = axis, offset + (length - 1) * stride end
  end
  if shapes.size(shapes.pick(view.shape, still)) > 1 then g = g:sum {axis = still, keepdims = true} end
  if #backwards > 0 then g = g:flip {axis = backwards} end
  table.sort(moving, function(a, b) return math.abs(view.strides[a]) > math.abs(view.strides[b]) end)
  local lengths, strides = shapes.pick(view.shape, moving), {}
  for k, axis in ipairs(moving) do strides[k] = math.abs(view.strides[axis]) end
  return g:transpose(table.move(still, 1, #still, #moving + 1, moving)):reshape(lengths), strides, offset
end

---For a view whose elements repeat.
---@param g clua.Array
---@param strides integer[]
---@param offset integer
---@param size integer
---@return clua.Array
local function scatter(g, strides, offset, size)
  local flat = cl.zeros_like(g, {shape = size})
  gather.add(flat, core.index(g.context, g.shape, strides, offset + 1):ravel(), g:ravel())
  return flat
end

---A row of zeros as long as the view's storage, with `g` where the view lies. From the innermost axis out, each block
---is padded to its stride, so the result is an expression that fuses.
---@param g clua.Array
---@param view clua.Reading
---@return clua.Array
function views.place(g, view)
  local size = view.variable.bytes // core.dtypes[view.dtype].size
  if g.size == 0 then return cl.zeros_like(g, {shape = size}) end
  local ordered, strides, offset = in_memory_order(g, view)
  -- A block reaches to element `used` of its stride, and `left` of the offset is still to be shifted by.
  local lengths, blocks, used, left = ordered.shape, ordered, 1, offset
  for axis = #lengths, 1, -1 do
    local stride = strides[axis]
    if used > stride then return scatter(ordered, strides, offset, size) end
    local shift = left % stride + used <= stride and left % stride or 0
    local shape = table.move(lengths, 1, axis, 1, {})
    if stride > 1 then
      shape[axis + 1] = blocks.size // shapes.size(shape)
      blocks = windows.shift(blocks:reshape(shape), axis + 1, stride, -shift)
    end
    used, left = (lengths[axis] - 1) * stride + shift + used, left - shift
  end
  return windows.shift(blocks:ravel(), 1, size, -left)
end

return views
