-- Grey morphology.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local footprints = require "clua.ndimage.footprints"
local keys = require "clua.ndimage.keys"
local ranking = require "clua.ndimage.ranking"
local shapes = require "clua.base.shapes"
local sliding = require "clua.ndimage.sliding"
local structure = require "clua.ndimage.structure"
local window = require "clua.ndimage.window"

local OPTIONS = ranking.OPTIONS .. " structure"
local ERODE, DILATE = false, true

-- What meets a structure's heights. SciPy adds them to a bool's byte, and keeps that between steps.
local COMPUTED_AS = {float16 = "float32", bool = "uint8"}

local ndimage = api.namespace "ndimage"

---The window and the heights of a structure that is not flat.
---@param a clua.Array
---@param options table
---@return clua.ndimage.Window
---@return clua.Array
local function check_structure(a, options)
  local axes = check.axes(options.axes, a.ndim)
  local heights = structure.check(options.structure, #axes, "structure", a)
  local box = options.footprint ~= nil and ranking.check_window(a, options)
  if box and not shapes.equal(check.array(options.footprint).shape, heights.shape) then
    check.fail("the structure must have the footprint's shape, got %s", check.shape_text(heights.shape))
  end
  box = box or window.shaped(a.shape, axes, heights.shape, options.origin, options.mode)
  window.single_mode(options.mode)
  local dtype = dtypes.precise(a.dtype, a.context)
  if heights == options.structure then return box, dtypes.cast(heights, dtype) end
  return box, cl.array(options.structure, {dtype = dtype, context = a.context})
end

---@alias clua.grey.Step fun(a: clua.Array, dilates: boolean, dtype: string): clua.Array

---@param a clua.Array
---@param options table
---@return clua.grey.Step
local function check_step(a, options)
  if options.structure == nil then
    if options.size == nil and options.footprint == nil then check.fail "give a size, a footprint or a structure" end
    local box = ranking.check_window(a, options, true)
    return function(input, dilates, dtype)
      return ranking.select(input, dilates and window.mirrored(box) or box, 1, dilates, options, dtype)
    end
  end
  local cval, box, heights = ranking.check_cval(options), check_structure(a, options)
  return function(input, dilates, dtype)
    if input.size == 0 then return sliding.empty(input, dtype) end
    local widened <close> = input.dtype == "float16" and input:astype "float32" or nil
    input, dtype = widened or input, COMPUTED_AS[dtype] or dtype
    return footprints.grey(input, dilates and window.mirrored(box) or box, heights, dilates,
      keys.constant(cval, input.dtype), dtype)
  end
end

---@param given any the array
---@param options any
---@param first boolean
---@param second? boolean
---@return clua.Array result
---@return clua.Array input
local function apply(given, options, first, second)
  options = check.options(options, OPTIONS, "size")
  local a, dtype = ranking.check_input(given, options.dtype)
  local step = check_step(a, options)
  if second == nil then return sliding.converted(step(a, first, dtype), dtype), a end
  local between <close> = step(a, first, a.dtype)
  return sliding.converted(step(between, second, dtype), dtype), a
end

for name, steps in pairs {
  grey_erosion = {ERODE}, grey_dilation = {DILATE}, grey_opening = {ERODE, DILATE}, grey_closing = {DILATE, ERODE},
} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  ndimage[name] = function(a, options)
    return (apply(a, options, steps[1], steps[2]))
  end
end

for name, first in pairs {white_tophat = ERODE, black_tophat = DILATE} do
  ---@param given any
  ---@param options any
  ---@return clua.Array
  ndimage[name] = function(given, options)
    local smooth <close>, a = apply(given, options, first, not first)
    if not dtypes.is_inexact(a.dtype) then a = dtypes.cast(a, smooth.dtype) end
    if a.dtype == "bool" then return a:ne(smooth) end
    return sliding.converted(first == ERODE and a - smooth or smooth - a, smooth.dtype)
  end
end
