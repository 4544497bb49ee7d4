-- Interpolation as a weighted sum of gathers. It is slower than the one function of interpolate.cl, but cl.grad can
-- follow it, by the array and by the coordinates.
local cl = require "clua"
local core = require "clua.core"
local shapes = require "clua.base.shapes"

local WRAP, CONSTANT = 5, 6 -- as clua.ndimage.border numbers them

---@class clua.corners.Method
---@field order integer
---@field mode integer
---@field outside any the constant
---@field fold clua.core.Snippet of fold.cl
---@field source clua.core.Snippet `border_source`

---The neighbours along one axis: for each, its position from 0 or -1 for the constant, and its weight.
---@param method clua.corners.Method
---@param at clua.Array
---@param length integer
---@return {position: clua.Array, weight: any}[]
local function neighbours(method, at, length)
  local mode, still = {value = method.mode, dtype = "int32"}, cl.stop_gradient(at)
  local is_inside = still:ge(0) & still:le(length - 1)
  local near = cl.where(is_inside, still, core.call(method.fold, at.dtype, still, length, mode))

  ---@param position clua.Array
  ---@return clua.Array
  local function source(position)
    local found = core.call(method.source, "int64", position:astype "int64", length, mode)
    return method.mode == CONSTANT and cl.where(is_inside, found, -1) or found
  end

  if method.order == 0 then return {{position = source(cl.floor(near + 0.5)), weight = 1}} end
  if method.mode == WRAP then at = at + (near - still) end
  local below = cl.floor(cl.stop_gradient(at))
  return {{position = source(below), weight = 1 - (at - below)}, {position = source(below + 1), weight = at - below}}
end

---@param method clua.corners.Method
---@param a clua.Array of floats
---@param point clua.Array[]
---@return clua.Array
return function(method, a, point)
  local corners, lengths = {{position = 0, weight = 1, is_inside = true}}, a.shape
  for axis, length in ipairs(lengths) do
    local sides, more = neighbours(method, point[axis], length), {}
    for _, corner in ipairs(corners) do
      for _, side in ipairs(sides) do
        more[#more + 1] = {position = corner.position * length + cl.maximum(side.position, 0),
          weight = corner.weight * side.weight, is_inside = side.position:ge(0) & corner.is_inside}
      end
    end
    corners = more
  end
  local flat, sum = a:reshape(shapes.size(lengths)), 0
  for _, corner in ipairs(corners) do
    sum = sum + corner.weight * cl.where(corner.is_inside, flat:take(corner.position + 1), method.outside)
  end
  return sum --[[@as clua.Array]]
end
