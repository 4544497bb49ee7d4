-- What all drawings share: their values, their axes and their text.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local drawing = {}

local LONGEST_TEXT = 1000 -- bytes
local SLIVER = 5 -- times as long as it is wide

---How wide a drawing is when there is no terminal to fit.
drawing.PIPE_COLUMNS = 72

---Up to this many values are looked at on the host, which takes no kernel.
drawing.SHORT = 8192

---The options of both cl.plot and cl.show.
drawing.OPTIONS = "file title xlabel ylabel xlim ylim xscale yscale"

---@class clua.figures.Axis
---@field name "x"|"y"
---@field label? string
---@field is_log boolean
---@field counts? boolean its values are indices
---@field limits? number[] the values at its left and right ends, or at its bottom and top

---@class clua.figures.Frame
---@field file? string
---@field title? string
---@field x clua.figures.Axis
---@field y clua.figures.Axis

---@param value any
---@return clua.Array
function drawing.check_real(value)
  local a = check.array(value)
  if dtypes.is_complex(a.dtype) then check.fail("cannot draw %s; take its abs, real or imag", a.dtype) end
  return dtypes.is_inexact(a.dtype) and cl.stop_gradient(a) or a
end

---Control characters are refused, since a terminal would obey them.
---@param value any
---@param what string
---@return string?
function drawing.check_text(value, what)
  if value == nil then return nil end
  check.string(value, what)
  if #value > LONGEST_TEXT then check.fail("%s takes at most %d bytes, got %d", what, LONGEST_TEXT, #value) end
  if not utf8.len(value) or value:find "[\0-\8\11-\31\127]" or value:find "\xc2[\x80-\x9f]" then
    check.fail("%s must be UTF-8, with no control characters but tabs and line breaks", what)
  end
  return (value:gsub("\t", " "))
end

---A list of finite numbers that are the two ends of one range after another.
---@param value any
---@param what string
---@param count integer
---@return number[]?
function drawing.check_ends(value, what, count)
  if value == nil then return nil end
  if check.length(value, what) ~= count then check.fail("%s must have %d numbers, got %d", what, count, #value) end
  local ends = {}
  for k = 1, count do
    ends[k] = check.finite(rawget(value, k), what) + 0.0
    if k % 2 == 0 and ends[k] == ends[k - 1] then check.fail("%s has both ends at %s", what, ends[k]) end
  end
  return ends
end

---@param options table<string, any>
---@param name "x"|"y"
---@return clua.figures.Axis
local function check_axis(options, name)
  local scale = options[name .. "scale"]
  local is_log = scale ~= nil and check.choice(scale, name .. "scale", "linear log") == "log"
  local limits = drawing.check_ends(options[name .. "lim"], name .. "lim", 2)
  if is_log and limits and math.min(limits[1], limits[2]) <= 0 then
    check.fail("%slim must be above 0 on a log scale, got {%s, %s}", name, limits[1], limits[2])
  end
  local label = drawing.check_text(options[name .. "label"], name .. "label")
  return {name = name, label = label, is_log = is_log, limits = limits}
end

---@param options table<string, any>
---@return clua.figures.Frame
function drawing.check_frame(options)
  if options.file ~= nil and type(options.file) ~= "string" then
    check.fail("file must be a string, got %s", core.describe(options.file))
  end
  local x, y = check_axis(options, "x"), check_axis(options, "y")
  return {file = options.file, title = drawing.check_text(options.title, "title"), x = x, y = y}
end

---The least and the greatest finite value, as arrays of one element. They are crossed if there is none.
---@param a clua.Array of floats, not empty
---@return clua.Array low
---@return clua.Array high
function drawing.finite_range(a)
  local finite = a:isfinite()
  local low, high = cl.where(finite, a, math.huge), cl.where(finite, a, -math.huge)
  return low:min {keepdims = true}, high:max {keepdims = true}
end

---Widens `low` and `high` to the finite values of an array or a list. A short array is cheaper to read than to reduce.
---@param values clua.Array|number[] floats
---@param low? number
---@param high? number
---@return number low
---@return number high
function drawing.read_range(values, low, high)
  low, high = low or math.huge, high or -math.huge
  if check.is_array(values) and values.size > drawing.SHORT then
    local least, greatest = drawing.finite_range(values --[[@as clua.Array]])
    cl.eval(least, greatest)
    return math.min(low, least:item()), math.max(high, greatest:item())
  end
  for _, value in ipairs(check.is_array(values) and cl.ravel(values):totable() or values) do
    if math.abs(value) < math.huge then low, high = math.min(low, value), math.max(high, value) end
  end
  return low, high
end

---Limits for the values from `low` to `high`: a single value gets some room around it, and so does none.
---@param axis {is_log: boolean}
---@param low number
---@param high number
---@return number[]
function drawing.limits_around(axis, low, high)
  if low < high then return {low, high} end
  if axis.is_log then return low == high and {low / 10, low * 10} or {1.0, 10.0} end
  local middle = low == high and low or 0.0
  local room = math.max(1, math.abs(middle) / 1024)
  return {middle - room, middle + room}
end

---How far along the axis values lie, from 0 to 1 between its limits. Halves cannot overflow.
---@generic T: number|clua.Array
---@param axis clua.figures.Axis
---@param value T
---@return T
function drawing.fraction(axis, value)
  local first, last = axis.limits[1], axis.limits[2]
  if not axis.is_log then return (value / 2 - first / 2) / (last / 2 - first / 2) end
  return ((math.type(value) and math.log or cl.log)(value) - math.log(first)) / (math.log(last) - math.log(first))
end

---The inverse of `fraction`.
---@param axis clua.figures.Axis
---@param fraction number
---@return number
function drawing.value_at(axis, fraction)
  local first, last = axis.limits[1], axis.limits[2]
  if axis.is_log then return first ^ (1 - fraction) * last ^ fraction end
  return first * (1 - fraction) + last * fraction
end

---Moves the limits apart by a share of the axis at each end.
---@param axis clua.figures.Axis
---@param share number
function drawing.add_margins(axis, share)
  axis.limits = {drawing.value_at(axis, -share), drawing.value_at(axis, 1 + share)}
end

---The frame's height over its width when units are as long across as up. Values on different scales, which would make
---a sliver, have none.
---@param frame clua.figures.Frame with limits
---@return number?
function drawing.aspect(frame)
  local x, y = assert(frame.x.limits), assert(frame.y.limits)
  local ratio = math.abs((y[2] - y[1]) / (x[2] - x[1]))
  if not frame.x.is_log and not frame.y.is_log and ratio >= 1 / SLIVER and ratio <= SLIVER then return ratio end
end

return drawing
