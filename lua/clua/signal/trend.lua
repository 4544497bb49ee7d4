-- detrend: taking away a constant, or the line that fits best.
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

local KINDS = {c = "constant", l = "linear"}

local trend = {}

---@param kind any
---@param what string
---@return string
function trend.check_kind(kind, what)
  return KINDS[kind] or check.choice(kind, what, "linear constant")
end

---@param x clua.Array float or complex, and not empty
---@param axis integer
---@param kind string
---@return clua.Array
function trend.remove(x, axis, kind)
  local along, n = {axis = axis, keepdims = true}, x.shape[axis]
  local level = x - x:mean(along)
  if kind == "constant" or n == 1 then return level end
  -- Twice the distance from the middle is whole, and uncorrelated with a constant. Its mean square is (n^2 - 1) / 3.
  local ramp = (2 * shapes.positions(x.context, x.shape, axis) - (n - 1)):astype(core.dtypes[x.dtype].real)
  return level - ramp * ((x * ramp):mean(along) * (3 / ((n + 1.0) * (n - 1))))
end

---The first sample of each piece, and then one past the last.
---@param breakpoints any
---@param length integer
---@return integer[]
local function piece_starts(breakpoints, length)
  local starts, seen = {1, length + 1}, {true, [length + 1] = true}
  for _, given in ipairs(arguments.numbers(breakpoints, "bp")) do
    local start = check.integer(given, "bp")
    if start < 1 or start > length + 1 then check.fail("bp must be from 1 to %d, got %d", length + 1, start) end
    if not seen[start] then starts[#starts + 1], seen[start] = start, true end
  end
  table.sort(starts)
  return starts
end

---@param data any
---@param options any
---@return clua.Array
api.namespace("signal").detrend = function(data, options)
  options = check.options(options, "axis type bp", "axis")
  local x, axis = arguments.signal(data, options.axis)
  local kind, dtype = trend.check_kind(options.type or "linear", "type"), dtypes.inexact(x.dtype)
  local starts, pieces = piece_starts(kind == "linear" and options.bp or {}, x.shape[axis]), {}
  if x.size == 0 then return x:astype(dtype) end
  for k = 1, #starts - 1 do
    pieces[k] = trend.remove(shapes.section(arguments.working(x), axis, {starts[k], starts[k + 1] - 1}), axis, kind)
  end
  return dtypes.cast(#pieces == 1 and pieces[1] or cl.concatenate(pieces, axis), dtype)
end

return trend
