-- What the rank filters and grey morphology share: their options, and the choice of a method.
local border = require "clua.ndimage.border"
local boxes = require "clua.ndimage.boxes"
local check = require "clua.base.check"
local dtypes = require "clua.base.dtypes"
local footprints = require "clua.ndimage.footprints"
local keys = require "clua.ndimage.keys"
local sliding = require "clua.ndimage.sliding"
local structure = require "clua.ndimage.structure"
local tiles = require "clua.ndimage.tiles"
local window = require "clua.ndimage.window"

local ranking = {OPTIONS = "size footprint mode cval origin axes dtype"}

---A real array, and the dtype of its result.
---@param a any
---@param dtype any
---@return clua.Array
---@return string
function ranking.check_input(a, dtype)
  a = check.array(a)
  check.real(a, "the array")
  if dtype ~= nil and dtypes.is_complex(check.dtype(dtype)) then check.fail("dtype must be real, got %s", dtype) end
  return a, dtype or a.dtype
end

---@param options table
---@return number
function ranking.check_cval(options)
  return check.number(options.cval == nil and 0 or options.cval, "cval")
end

---The window of the option `footprint`, or else of `size`.
---@param a clua.Array
---@param options table
---@param is_extreme? boolean for a minimum or a maximum, which skip an axis of size 0 or 1, and its origin
---@return clua.ndimage.Window
function ranking.check_window(a, options, is_extreme)
  local axes = check.axes(options.axes, a.ndim)
  if options.footprint ~= nil then
    local footprint = structure.read(options.footprint, #axes, "footprint")
    if footprint.count == 0 then check.fail "the footprint must have an entry that is true" end
    local box = window.shaped(a.shape, axes, footprint.shape, options.origin, options.mode)
    box.footprint = footprint.count < #footprint and footprint or nil
    return box
  end
  if options.size == nil then check.fail "give a size or a footprint" end
  local sizes = border.each_axis(options.size, #axes, "size")
  local origins = border.each_axis(options.origin or 0, #axes, "origin")
  for k, size in ipairs(sizes) do
    sizes[k] = math.max(window.check_size(size, is_extreme and 0 or 1), 1)
    if is_extreme and sizes[k] == 1 and check.integer(origins[k], "origin") then origins[k] = 0 end
  end
  return window.new(a.shape, axes, sizes, origins, options.mode)
end

---A value of the dtype that stands for `cval`, unless that lies beyond it and could be the result.
---@param dtype string
---@param box clua.ndimage.Window
---@param descending boolean
---@param cval number
---@return number?
local function constant_within(dtype, box, descending, cval)
  if dtypes.is_inexact(dtype) or not window.has_constant(box) then return cval end
  local least, greatest = dtypes.limits(dtype)
  local within = dtype == "uint64" and math.max(0, math.min(cval, 0x1p64)) or math.max(least, math.min(cval, greatest))
  return (within == cval or descending == (cval < within)) and within or nil
end

---SciPy takes a box one axis at a time, compares with `cval` as it is, and converts after each pass. The order of
---those steps matters only if a value wraps.
---@param a clua.Array not empty
---@param box clua.ndimage.Window
---@param descending boolean
---@param cval number
---@param dtype string
---@return clua.Array
local function least_in_box(a, box, descending, cval, dtype)
  local outside = constant_within(a.dtype, box, descending, cval)
  if outside and dtype == a.dtype then return boxes.least(a, box, descending, keys.constant(outside, dtype)) end
  return sliding.converted(sliding.in_turn(a, window.lines(box), function(previous, line)
    local constant = previous.dtype == dtype and constant_within(dtype, box, descending, cval)
      or not window.has_constant(line) and cval
    local widened <close> = not constant and previous:astype(dtypes.widest_float(a.context)) or nil
    local input = widened or previous
    local least = boxes.least_along(input, line, descending, keys.constant(constant or cval, input.dtype))
    return sliding.converted(least, dtype)
  end), dtype)
end

---The filtered array.
---@param a clua.Array
---@param box clua.ndimage.Window
---@param rank integer from 1
---@param descending boolean
---@param options table with `mode` and `cval`
---@param dtype string of the result
---@return clua.Array
function ranking.select(a, box, rank, descending, options, dtype)
  local cval, is_separable = ranking.check_cval(options), rank == 1 and not box.footprint
  if not is_separable then window.single_mode(options.mode) end
  if a.size == 0 then return sliding.empty(a, dtype) end
  if is_separable then return least_in_box(a, box, descending, cval, dtype) end
  local method = tiles.suit(box) and tiles.rank or footprints.rank
  return sliding.converted(method(a, box, rank, descending, keys.constant(cval, a.dtype)), dtype)
end

return ranking
