-- An array shifted and extended, with the gradient of that.
local cl = require "clua"
local core = require "clua.core"
local integers = require "clua.base.integers"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

local section = shapes.section

local windows = {}

---The array with one axis made `length` long, from position `first` (from 0), and zeros where it has nothing.
---@param a clua.Array
---@param axis integer
---@param length integer
---@param first integer
---@param value? number in place of those zeros
---@return clua.Array
function windows.shift(a, axis, length, first, value)
  local shape = a.shape
  if shape[axis] == length and first == 0 then return a end
  shape[axis] = length
  if a.size == 0 or length == 0 then return cl.full_like(a, value or 0, {shape = shape}) end
  local around = cl.full({}, value or 0, {dtype = a.dtype, context = a.context})
  return windows.open(a, shape, shapes.along(#shape, axis, first, 0), "constant", around)
end

---Adds up the stretches of one period along an axis, whose position 0 is `first` of the extended source.
---@param g clua.Array
---@param axis integer
---@param period integer
---@param first integer
---@return clua.Array
local function sum_periods(g, axis, period, first)
  local shape, skipped = g.shape, first % period
  local periods = integers.divide_up(skipped + shape[axis], period)
  local stacked = windows.shift(g, axis, periods * period, -skipped)
    :reshape {shapes.size(shape, 1, axis - 1), periods, period, shapes.size(shape, axis + 1)}
  shape[axis] = period
  return stacked:sum(2):reshape(shape)
end

---For each mode, the gradient by a source of that length along one axis.
---@type table<string, fun(g: clua.Array, axis: integer, length: integer, first: integer): clua.Array>
local folds = {}

function folds.constant(g, axis, length, first)
  return windows.shift(g, axis, length, -first)
end

function folds.wrap(g, axis, length, first)
  if g.shape[axis] == length then return g:roll(first, axis) end
  return sum_periods(g, axis, length, first)
end

function folds.symmetric(g, axis, length, first)
  local period = sum_periods(g, axis, 2 * length, first)
  return section(period, axis, {1, length}) + section(period, axis, {-1, length + 1, -1})
end

function folds.reflect(g, axis, length, first)
  local period = sum_periods(g, axis, math.max(2 * length - 2, 1), first)
  if length <= 2 then return period end
  return section(period, axis, {1, length})
    + windows.shift(section(period, axis, {-1, length + 1, -1}), axis, length, -1)
end

function folds.edge(g, axis, length, first)
  local total, over, size = folds.constant(g, axis, length, first), {axis = axis, keepdims = true}, g.shape[axis]
  local before, after = math.min(-first, size), math.max(length - first + 1, 1)
  if before > 0 then total = total + windows.shift(section(g, axis, {1, before}):sum(over), axis, length, 0) end
  if after > size then return total end
  return total + windows.shift(section(g, axis, {after, size}):sum(over), axis, length, 1 - length)
end

---The gradient by a window's source, which has those lengths.
---@param g clua.Array
---@param lengths integer[]
---@param firsts integer[]
---@param mode string
---@return clua.Array
function windows.fold(g, lengths, firsts, mode)
  for axis, length in ipairs(g.shape) do
    if lengths[axis] ~= length or firsts[axis] ~= 0 then g = folds[mode](g, axis, lengths[axis], firsts[axis]) end
  end
  return g
end

---As `core.window`.
windows.open = tape.primitive(core.window, {
  function(g, _, a, _, firsts, mode) return windows.fold(g, a.shape, firsts, mode) end,
  [5] = function(g, _, a, shape, firsts)
    local place = {dtype = "bool", context = g.context}
    return cl.where(core.window(cl.ones(a.shape, place), shape, firsts, "constant", cl.zeros({}, place)), 0, g)
  end,
  keeps = {},
})

return windows
