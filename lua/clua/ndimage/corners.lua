-- Interpolation as a weighted sum of gathers. It is slower than clua.ndimage.sampling, but cl.grad can follow it, by
-- the coefficients and by the coordinates.
local border = require "clua.ndimage.border"
local cl = require "clua"
local core = require "clua.core"
local sampling = require "clua.ndimage.sampling"
local shapes = require "clua.base.shapes"

local WRAP, CONSTANT = border.for_interpolation "wrap", border.for_interpolation "constant"

---@param n integer
---@return number
local function factorial(n)
  return n == 0 and 1.0 or n * factorial(n - 1)
end

---A B-spline's weights are polynomials in the fraction of a step. This gives each tap's coefficient of one power.
---@param order integer
---@param power integer
---@return number[][] # a column
local function coefficients_of(order, power)
  local column = {}
  for piece = order, 0, -1 do
    local sum = 0
    for j = 0, piece do
      sum = sum + (-1) ^ j * (piece - j) ^ (order - power) / factorial(j) / factorial(order + 1 - j)
    end
    column[#column + 1] = {sum * factorial(order + 1) / factorial(power) / factorial(order - power)}
  end
  return column
end

---The neighbours of each coordinate along one axis, with a row for each tap.
---@param spline clua.Spline
---@param at clua.Array 1-D
---@param length integer
---@return clua.Array positions from 0, or -1 for the constant
---@return clua.Array weights
local function taps(spline, at, length)
  local order, mode, still = spline.order, {value = spline.mode, dtype = "int32"}, cl.stop_gradient(at)
  local is_inside = still:ge(0) & still:le(length - 1)
  local near = cl.where(is_inside, still,
    core.call(sampling.fold(at.dtype), at.dtype, still, length, mode, {value = order, dtype = "int32"}))
  -- The other modes need no folding, which would hide the direction of a reflected coordinate.
  if order == 0 or spline.mode == WRAP then at = at + (near - still) end
  if spline.mode == CONSTANT then at = cl.where(is_inside, at, 0) end
  if order % 2 == 0 then at = at + 0.5 end

  local below = cl.floor(order == 0 and near + 0.5 or cl.stop_gradient(at))
  local steps = core.index(at.context, {order + 1, 1}, nil, -(order // 2))
  local positions = core.call(sampling.border_source(), "int64", below:astype "int64" + steps, length, mode)
  local place, weights = {dtype = core.dtypes[spline.dtype].real, context = at.context}, nil
  local fraction = (at - below):astype(place.dtype)
  for power = order, 0, -1 do
    local term = cl.array(coefficients_of(order, power), place)
    weights = weights and weights * fraction + term or term
  end
  return spline.mode == CONSTANT and cl.where(is_inside, positions, -1) or positions, weights --[[@as clua.Array]]
end

---The weighted sum of the taps. In the mode `constant` that stays out of the products, since it is often NaN.
---@param spline clua.Spline
---@param values clua.Array
---@param weights clua.Array
---@param is_inside clua.Array
---@param axis integer of the taps
---@return clua.Array
local function weigh(spline, values, weights, is_inside, axis)
  if spline.mode ~= CONSTANT then return (weights * cl.where(is_inside, values, spline.outside)):sum(axis) end
  return cl.where(is_inside:all(axis), (weights * values):sum(axis), spline.outside)
end

---On a grid, one axis after another.
---@param spline clua.Spline
---@param points clua.Points
---@return clua.Array
local function in_turn(spline, points)
  local a = spline.coefficients
  for k, axis in ipairs(points.axes) do
    local shape = a.shape
    local positions, weights = taps(spline, points.coordinates[k]:ravel(), shape[axis])
    local lines = a:reshape {shapes.size(shape, 1, axis - 1), shape[axis], shapes.size(shape, axis + 1)}
    shape[axis] = points.shape[axis]
    a = weigh(spline, lines:take(cl.maximum(positions, 0) + 1, 2), weights:expand_dims(3),
      positions:ge(0):reshape {1, spline.order + 1, -1, 1}, 2):reshape(shape)
  end
  return a
end

---@param spline clua.Spline
---@param points clua.Points not empty
---@return clua.Array
return function(spline, points)
  if points.is_grid then return in_turn(spline, points) end
  local a, count, bases = spline.coefficients, shapes.size(points.shape), sampling.bases(spline, points)
  local positions, weights, is_inside = bases == 0 and 0 or cl.ravel(bases --[[@as clua.Array]]), 1, true
  for k, axis in ipairs(points.axes) do
    local places, factors = taps(spline, points.coordinates[k]:broadcast_to(points.shape):ravel(), a.shape[axis])
    places, factors = places:expand_dims(2), factors:broadcast_to(places.shape):expand_dims(2)
    positions = (cl.maximum(places, 0) * shapes.size(a.shape, axis + 1) + positions):reshape {-1, count}
    weights, is_inside = (factors * weights):reshape {-1, count}, (places:ge(0) & is_inside):reshape {-1, count}
  end
  return weigh(spline, a:ravel():take(positions + 1), weights, is_inside, 1):reshape(points.shape)
end
