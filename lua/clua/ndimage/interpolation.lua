-- What the functions that look between elements share: their options, and the way from an array to its values.
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local corners = require "clua.ndimage.corners"
local dtypes = require "clua.base.dtypes"
local prefilter = require "clua.ndimage.prefilter"
local sampling = require "clua.ndimage.sampling"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

local MOST_TAPS = 1 << 16

-- The prefilter cannot extend an array in these ways, so SciPy pads it first, by this much.
local PADDINGS, PADDING = {nearest = "edge", ["grid-constant"] = "constant"}, 12

local interpolation = {}

interpolation.OPTIONS = "order mode cval prefilter dtype"

---@class clua.interpolation.Method
---@field order integer
---@field mode string
---@field outside any the constant
---@field prefilters boolean
---@field dtype string of the result
---@field working string the dtype of the steps to it

---@param given any
---@param a clua.Array
---@param default string
---@return string
function interpolation.check_dtype(given, a, default)
  local dtype = given == nil and default or check.dtype(given)
  if dtypes.is_complex(a.dtype) and not dtypes.is_complex(dtype) then
    check.fail("dtype must be complex for a complex array, got %s", dtype)
  end
  return dtype
end

---@param a clua.Array
---@param options table
---@param default_order integer
---@return clua.interpolation.Method
function interpolation.method(a, options, default_order)
  local order = check.integer(options.order == nil and default_order or options.order, "order")
  if order < 0 or order > 5 then check.fail("order must be from 0 to 5, got %d", order) end
  border.for_interpolation(options.mode)
  local dtype, re, im = interpolation.check_dtype(options.dtype, a, a.dtype), border.constant(options.cval, a)
  local prefilters = check.flag(options.prefilter, "prefilter", true)
  return {order = order, mode = options.mode or "constant", prefilters = prefilters and order > 1, dtype = dtype,
    outside = dtypes.is_complex(a.dtype) and cl.complex(re, im) or re, working = prefilter.working(a, dtype, order)}
end

---SciPy rounds to the nearest integer in the dtype's range, and away from zero in a tie.
---@param values clua.Array of floats
---@param dtype string
---@return clua.Array
local function convert(values, dtype)
  if dtypes.is_inexact(dtype) then return dtypes.cast(values, dtype) end
  if dtype == "bool" then return values:ge(1) end
  local span, signed = 2.0 ^ (8 * core.dtypes[dtype].size), core.dtypes[dtype].kind == "signed"
  local least, beyond = signed and -span / 2 or 0.0, signed and span / 2 or span
  local greatest = math.min(beyond - 1, beyond * (1 - (values.dtype == "float64" and 2 ^ -53 or 2 ^ -24)))
  return cl.clip(cl.where(values:gt(0), values + 0.5, values - 0.5), least, greatest):astype(dtype)
end

---The spline's coefficients, in a new array or view. If they are padded, this moves the points to match.
---@param a clua.Array
---@param points clua.Points
---@param method clua.interpolation.Method
---@return clua.Array
local function coefficients_of(a, points, method)
  if not method.prefilters then
    local is_readable = a.dtype ~= "float16" and not tape.is_open()
    return is_readable and core.alias(a) or a:astype(method.working)
  end
  local padding = PADDINGS[method.mode]
  if not padding then return prefilter.apply(a, points.axes, method.order, method.mode, method.working) end
  local widths = shapes.filled(a.ndim, {0, 0})
  for k, axis in ipairs(points.axes) do
    widths[axis], points.coordinates[k] = {PADDING, PADDING}, points.coordinates[k] + PADDING
  end
  local padded <close> = dtypes.cast(a, method.working)
    :pad(widths, {mode = padding, value = padding == "constant" and method.outside or nil})
  return prefilter.apply(padded, points.axes, method.order, method.mode, method.working)
end

---@param a clua.Array
---@param points clua.Points
---@param method clua.interpolation.Method
---@return clua.Array
function interpolation.values(a, points, method)
  if shapes.size(points.shape) == 0 then return cl.empty(points.shape, {dtype = method.dtype, context = a.context}) end
  if a.size == 0 then check.fail("an array of shape %s has nothing to interpolate", check.shape_text(a.shape)) end
  if #points.axes == 0 then
    return method.dtype == a.dtype and a:copy() or convert(a:astype(method.working), method.dtype)
  end
  if (method.order + 1) ^ #points.axes > MOST_TAPS then
    check.fail("order %d along %d axes weighs more than 2^16 elements for each point", method.order, #points.axes)
  end
  local coefficients <close> = coefficients_of(a, points, method)
  local spline = {coefficients = coefficients, order = method.order, mode = border.for_interpolation(method.mode),
    outside = method.outside, dtype = method.working}
  local read = sampling.expression
  if tape.tracks(coefficients, table.unpack(points.coordinates)) then
    read = corners
  elseif dtypes.is_inexact(method.dtype) and sampling.can_stretch(points) then
    read = sampling.stretch
  end
  return convert(read(spline, points), method.dtype)
end

return interpolation
