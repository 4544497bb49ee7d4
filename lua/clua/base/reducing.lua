-- The start and the end of a reduction that is written in Lua.
local check = require "clua.base.check"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

local reducing = {}

---The array as a matrix with a row for each result of a reduction over the axes.
---@param a clua.Array
---@param axes integer[]
---@return clua.Array rows
---@return integer[] kept the shape of those results, with every axis kept
function reducing.rows(a, axes)
  local order, kept, length = shapes.other_axes(axes, a.ndim), a.shape, 1
  for _, axis in ipairs(axes) do order[#order + 1], kept[axis], length = axis, 1, length * kept[axis] end
  return a:transpose(order):reshape {shapes.size(kept), length}, kept
end

---Whether a reduction gives a Lua value.
---@param a clua.Array
---@param axes integer[]
---@param keepdims any
---@return boolean
function reducing.is_total(a, axes, keepdims)
  return not check.flag(keepdims, "keepdims") and #axes == a.ndim
end

---What a reduction returns, from its result with every axis kept.
---@param kept clua.Array
---@param axes integer[]
---@param keepdims any
---@return any
function reducing.result(kept, axes, keepdims)
  if check.flag(keepdims, "keepdims") then return kept end
  local shape = kept.shape
  if #axes == #shape then return tracing.scalar(kept) end
  if #axes == 1 then
    table.remove(shape, axes[1])
    return kept:reshape(shape)
  end
  return kept:reshape(shapes.pick(shape, shapes.other_axes(axes, #shape)))
end

return reducing
