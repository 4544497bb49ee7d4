-- cl.plot: from its arguments to curves and their frame, which are drawn in the terminal or as a figure.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local dtypes = require "clua.base.dtypes"
local format = require "clua.array.format"
local thin = require "clua.figures.thin"

local OPTIONS = drawing.OPTIONS .. " style label"
local MOST_CURVES = 1000
local MARGIN = 0.04 -- of a figure's axis, at each end

---Its values are floats, and NaN where the axis has no place for them. They are lists, but for a long curve that is yet
---to be thinned.
---@class clua.figures.Curve
---@field x clua.Array|number[]
---@field y clua.Array|number[]
---@field label? string
---@field style "line"|"points"|"steps"

---@param value any
---@return boolean
local function is_list(value)
  return check.is_table(value) and rawget(value, 1) ~= nil
end

---@param value any
---@return boolean
local function is_series(value)
  return check.is_table(value) or check.is_array(value) and value.ndim > 0
end

---Whether it is `{{x, y}, ...}` or `{y1, y2, ...}`, and not a list of numbers.
---@param value any
---@return boolean
local function is_curves(value)
  local first = is_list(value) and rawget(value, 1)
  return is_series(first) and (check.is_array(first) or is_series(rawget(first, 1)))
end

---@param mixed table
---@param named table<any, any> receives the entries that are not in the list
---@return any[] list
---@return table<any, any> named
local function split(mixed, named)
  local list = {}
  while rawget(mixed, #list + 1) ~= nil do list[#list + 1] = rawget(mixed, #list + 1) end
  for key, value in next, mixed do
    if list[key] == nil then named[key] = value end
  end
  return list, named
end

---@param x any
---@param y any
---@param given any
---@return any[] curves each as it was given
---@return table<string, any> options
local function sort_arguments(x, y, given)
  if x == nil then check.fail "expected y, x and y, or a list of curves, got nil" end
  local has_x = not is_curves(x) and (given ~= nil or check.is_array(y) or is_list(y))
  if not has_x and given ~= nil then check.fail "a list of curves takes only options after it" end
  if not has_x then y, given = nil, y end
  local options = check.options(given, OPTIONS)
  if not is_curves(x) then return {{x, y, label = options.label}}, options end
  local curves, all = split(x, select(2, split(options, {})))
  if #curves > MOST_CURVES then check.fail("it draws at most %d curves, got %d", MOST_CURVES, #curves) end
  if all.label ~= nil then check.fail "each of several curves takes its own label" end
  return curves, check.options(all, OPTIONS)
end

---Lua numbers keep their digits, as far as the device has them.
---@param value any
---@return clua.Array
local function check_series(value)
  local a = drawing.check_real(value)
  if a.ndim ~= 1 then check.fail("expected one axis, got shape %s", check.shape_text(a.shape)) end
  return check.is_array(value) and a or drawing.check_real(cl.array(value, dtypes.widest_float(a.context)))
end

---@param a clua.Array
---@param axis clua.figures.Axis
---@return clua.Array|number[]
local function on_axis(a, axis)
  local least, floats = axis.is_log and 0 or -math.huge, dtypes.widest_float(a.context)
  if #a > drawing.SHORT then
    a = dtypes.cast(a, floats)
    return cl.where(a:gt(least) & a:lt(math.huge), a, 0 / 0)
  end
  local values = ((a.dtype == "bool" or a.dtype == "uint64") and a:astype(floats) or a):totable()
  for k, value in ipairs(values) do values[k] = value > least and value < math.huge and value + 0.0 or 0 / 0 end
  return values
end

---@param y clua.Array
---@return clua.Array|number[]
local function indices_of(y)
  if #y > drawing.SHORT then return cl.range(#y, {dtype = dtypes.widest_float(y.context), context = y.context}) end
  local indices = {}
  for k = 1, #y do indices[k] = k + 0.0 end
  return indices
end

---@param given any
---@param style any the default
---@param frame clua.figures.Frame
---@return clua.figures.Curve
local function check_curve(given, style, frame)
  local series, options = split(check.is_table(given) and given or {given}, {})
  check.options(options, "label style")
  if #series < 1 or #series > 2 then check.fail("a curve is {y} or {x, y}, got a list of %d", #series) end
  local x, y = #series == 2 and check_series(series[1]), check_series(series[#series])
  if x and #x ~= #y then check.fail("x has %d values, and y has %d", #x, #y) end
  if options.style ~= nil then style = options.style end
  frame.x.counts = not x and frame.x.counts ~= false
  return {
    x = x and on_axis(x.context == y.context and x or x:to(y.context), frame.x) or indices_of(y),
    y = on_axis(y, frame.y), label = drawing.check_text(options.label, "label"),
    style = style == nil and "line" or check.choice(style, "style", "line points steps"),
  }
end

---Lines run from side to side, but in a figure all else keeps clear of the frame. In a terminal one x lies at the left.
---@param frame clua.figures.Frame
---@param axis clua.figures.Axis
---@param curves clua.figures.Curve[]
local function find_limits(frame, axis, curves)
  local low, high, needs_margins = math.huge, -math.huge, axis.name == "y"
  for _, curve in ipairs(curves) do
    low, high = drawing.read_range(curve[axis.name], low, high)
    needs_margins = needs_margins or curve.style == "points"
  end
  axis.limits = drawing.limits_around(axis, low, high)
  if frame.file and needs_margins then drawing.add_margins(axis, MARGIN) end
  if not frame.file and axis.name == "x" and low == high then axis.limits[1] = low end
end

---@param x any
---@param y any
---@param given any
function api.functions.plot(x, y, given)
  local entries, options = sort_arguments(x, y, given)
  local frame, curves, points = drawing.check_frame(options), {}, 0
  for k, entry in ipairs(entries) do
    curves[k] = check_curve(entry, options.style, frame)
    points = points + #curves[k].y
  end
  for _, axis in ipairs {frame.x, frame.y} do
    if not axis.limits then find_limits(frame, axis, curves) end
  end
  thin(curves, frame)
  if frame.file then
    require "clua.figures.gnuplot".save_curves(curves, frame)
  elseif points > 0 then
    core.write("stdout", require "clua.figures.dots"(curves, frame))
  else
    core.write("stdout", format.summary(check.array(is_curves(x) and {} or x)) .. "\n")
  end
end
