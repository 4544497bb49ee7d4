-- Arithmetic on shapes and axes, and the views that follow from it.
local check = require "clua.base.check"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local shapes = {}

shapes.MOST_AXES, shapes.MOST_ELEMENTS, shapes.LONGEST_FFT = 8, 1 << 56, 1 << 30

---The product of the lengths from `first` to `last`.
---@param shape integer[]
---@param first? integer
---@param last? integer
---@return integer
function shapes.size(shape, first, last)
  local size = 1
  for axis = first or 1, last or #shape do size = size * shape[axis] end
  return size
end

---A list with one entry for each of `ndim` axes: `value` for `axis`, and `others` for the rest.
---@generic T
---@param ndim integer
---@param axis integer
---@param value T
---@param others T
---@return T[]
function shapes.along(ndim, axis, value, others)
  local list = {}
  for k = 1, ndim do list[k] = k == axis and value or others end
  return list
end

---@generic T
---@param count integer
---@param value T
---@return T[]
function shapes.filled(count, value)
  return shapes.along(count, 1, value, value)
end

---The view that selects `range` along one axis, and keeps the others whole.
---@param a clua.Array
---@param axis integer
---@param range integer[]
---@return clua.Array
function shapes.section(a, axis, range)
  return a[shapes.along(axis, axis, range, {})]
end

---The entries of a list, in the given order.
---@param list integer[]
---@param axes integer[]
---@return integer[]
function shapes.pick(list, axes)
  local picked = {}
  for k, axis in ipairs(axes) do picked[k] = list[axis] end
  return picked
end

---A shape with the lengths of `middle` in place of the axes from `first` to `last`.
---@param shape integer[]
---@param first integer
---@param last integer
---@param middle integer[]
---@return integer[]
function shapes.splice(shape, first, last, middle)
  local spliced = table.move(middle, 1, #middle, first, table.move(shape, 1, first - 1, 1, {}))
  return core.shape(table.move(shape, last + 1, #shape, #spliced + 1, spliced))
end

---The array with more axes of length 1 after its last.
---@param a clua.Array
---@param count integer
---@return clua.Array
function shapes.extend(a, count)
  local shape = a.shape
  for _ = 1, count do shape[#shape + 1] = 1 end
  return count > 0 and a:reshape(shape) or a
end

---The axes that are not among those given, in order.
---@param axes integer[]
---@param ndim integer
---@return integer[]
function shapes.other_axes(axes, ndim)
  local given, others = {}, {}
  for _, axis in ipairs(axes) do given[axis] = true end
  for axis = 1, ndim do
    if not given[axis] then others[#others + 1] = axis end
  end
  return others
end

---@param a integer[]
---@param b integer[]
---@return boolean
function shapes.equal(a, b)
  for axis = 1, #a do
    if a[axis] ~= b[axis] then return false end
  end
  return #a == #b
end

---The positions along one axis of `shape`, counted from `first`, as an array that broadcasts to it.
---@param context clua.Context
---@param shape integer[]
---@param axis integer
---@param first? integer 0 by default
---@return clua.Array
function shapes.positions(context, shape, axis, first)
  local line = shapes.along(#shape, axis, shape[axis], 1)
  return core.index(context, line, shapes.along(#shape, axis, 1, 0), first or 0)
end

---Two stacks of matrices with their leading axes broadcast together and then merged, so that each has three axes.
---@param a clua.Array
---@param b clua.Array
---@return integer[] leading the axes that were merged
---@return clua.Array a
---@return clua.Array b
function shapes.batches(a, b)
  local stacks, left, right, leading = {a, b}, a.shape, b.shape, {}
  local depth = math.max(#left, #right) - 2
  for axis = 1, depth do
    local one, other = left[axis + #left - 2 - depth] or 1, right[axis + #right - 2 - depth] or 1
    if one ~= other and one ~= 1 and other ~= 1 then
      check.fail("the leading axes of shapes %s and %s do not broadcast", check.shape_text(left),
        check.shape_text(right))
    end
    leading[axis] = one == 1 and other or one
  end
  for k, stack in ipairs(stacks) do
    local shape = table.move(stack.shape, stack.ndim - 1, stack.ndim, depth + 1, {table.unpack(leading)})
    stacks[k] = stack:broadcast_to(shape):reshape {shapes.size(leading), shape[depth + 1], shape[depth + 2]}
  end
  return leading, stacks[1], stacks[2]
end

---The conjugate transpose of each matrix in the last two axes.
---@param a clua.Array
---@return clua.Array
function shapes.adjoint(a)
  return dtypes.conjugate(a):moveaxis(-1, -2)
end

return shapes
