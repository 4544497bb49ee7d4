-- Selector lists with arrays among them, which is NumPy's advanced indexing. Each comes down to one index array along
-- one axis of a view, so gradients and bad indices are those of clua.array.gather.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local gather = require "clua.array.gather"
local pick = require "clua.array.pick"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

local paired = {}

---The selectors, one for each axis: a mask gives way to the indices where it is true.
---@param a clua.Array
---@param given table as from table.pack
---@return table # the same
local function without_masks(a, given)
  local selectors = {n = 0}
  for k = 1, given.n do
    local selector, axis = given[k], selectors.n + 1
    local parts = {n = 1, selector}
    if check.is_array(selector) and selector.dtype == "bool" then
      local covered = table.move(a.shape, axis, axis + selector.ndim - 1, 1, {})
      if selector.ndim == 0 or not shapes.equal(selector.shape, covered) then
        check.fail("a mask of shape %s does not match shape %s from axis %d", check.shape_text(selector.shape),
          check.shape_text(a.shape), axis)
      end
      parts = table.pack(selector:nonzero())
    end
    table.move(parts, 1, parts.n, axis, selectors)
    selectors.n = selectors.n + parts.n
  end
  return selectors
end

---Applies the numbers and ranges. The axes that the arrays index then go side by side: where they are, or first if a
---range parts any two of the arrays and numbers.
---@param a clua.Array
---@param selectors table as from table.pack
---@return clua.Array view
---@return clua.Array[] indices for its axes from `first` on
---@return integer first
local function arrange(a, selectors)
  local indices, axes, ranges, first, is_parted = {}, {}, 0, nil, false
  for k = 1, selectors.n do
    if type(selectors[k]) == "table" then
      ranges = ranges + 1
    else
      first = first or ranges + 1
      is_parted = first <= ranges
    end
    if check.is_array(selectors[k]) then
      indices[#indices + 1], selectors[k] = pick.check_indices(selectors[k], a), {}
      axes[#indices] = ranges + #indices
    end
  end
  local view = a:slice(table.unpack(selectors, 1, selectors.n))
  if not is_parted then return view, indices, first --[[@as integer]] end
  local others = shapes.other_axes(axes, view.ndim)
  return view:transpose(table.move(others, 1, #others, #axes + 1, axes)), indices, 1
end

---For each element of the result, its index in the view's memory. It is 0, which names nothing, where one of the
---indices is out of range.
---@param view clua.Array not empty
---@param indices clua.Array[]
---@param first integer
---@param width integer how many axes the indices broadcast to
---@return clua.Array memory
---@return clua.Array index
local function flatten(view, indices, first, width)
  local shape, strides, last = view.shape, view.strides, first + #indices - 1
  local offsets, is_inside = 0, true ---@type any, any
  for k, index in ipairs(indices) do
    local length = shape[first + k - 1]
    local position = gather.positions(shapes.extend(index, view.ndim - last), length)
    offsets, is_inside = position * strides[first + k - 1] + offsets, position:lt(length) & is_inside
  end
  for axis = last, first, -1 do table.remove(strides, axis) end
  for _ = 1, width do table.insert(strides, first, 0) end
  local memory, origin = gather.memory(view)
  shape = shapes.splice(shape, first, last, shapes.filled(width, 1))
  return memory, cl.where(is_inside, core.index(view.context, shape, strides, origin + 1) + offsets, 0)
end

---What the selectors name, as the arguments of `gather.take`.
---@param a clua.Array
---@param ... any
---@return integer[] shape of the result
---@return clua.Array? source nil if the result is empty
---@return clua.Array index
---@return integer axis
local function locate(a, ...)
  local view, indices, first = arrange(a, without_masks(a, table.pack(...)))
  local common = core.broadcast_shape(table.unpack(indices))
  local shape = shapes.splice(view.shape, first, first + #indices - 1, common)
  if shapes.size(shape) == 0 then return shape, nil, indices[1], first end
  if view.size == 0 then check.fail "every index is out of range for an axis of length 0" end
  if #indices == 1 then return shape, view, indices[1], first end
  local memory, index = flatten(view, indices, first, #common)
  return shape, memory, index, 1
end

---@param a clua.Array
---@param ... any the selectors
---@return any
function paired.get(a, ...)
  local shape, source, index, axis = locate(a, ...)
  if not source then return cl.empty_like(a, {shape = shape}) end
  local taken = gather.take(source, index, axis)
  if #shape == 0 then return tracing.scalar(taken) end
  for _, selector in ipairs {...} do
    if check.is_array(selector) and not core.is_number(selector) then return taken end
  end
  -- Lua numbers would give a view, so a write to this copy must not pass for one to the array.
  return taken:broadcast_to(shape)
end

---@param a clua.Array
---@param value any
---@param ... any the selectors
function paired.set(a, value, ...)
  local shape, target, index, axis = locate(a, ...)
  local values = pick.assignable(value, a)
  local rows = values:broadcast_to(shape)
  if not target then return end
  local from, to = {}, {}
  for k = 1, index.ndim do from[k], to[k] = axis + k - 1, k end
  pick.write_rows(gather.put, target:moveaxis(axis, 1), index, rows:moveaxis(from, to), values.size == 1)
end

return paired
