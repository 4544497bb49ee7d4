-- Finding values among others: their indices, bins, membership and interpolation.
local api = require "clua.base.api"
local arguments = require "clua.array.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local MOST_COMPARED = 16 -- so few candidates are compared one by one, which needs no sort

---One element of a vector, as an array that stays on the device.
---@param a clua.Array
---@param index integer
---@return clua.Array
local function entry(a, index)
  return a[{{index, index}}]:reshape {}
end

---@param a any
---@return clua.Array
function api.methods.argwhere(a)
  a = check.array(a)
  if a.ndim > 0 then return cl.stack({a:nonzero()}, 2) end
  return cl.empty({a:any() and 1 or 0, 0}, {dtype = "int64", context = a.context})
end

---@param x any
---@param bins any
---@param options any
---@return clua.Array
function api.methods.digitize(x, bins, options)
  x, bins = dtypes.compared(x, bins)
  local search = {side = check.flag(check.options(options, "right").right, "right") and "left" or "right"}
  check.real(x, "x")
  if #check.vector(check.real(bins, "bins"), "bins") < 2 then return bins:searchsorted(x, search) end
  local falls = entry(bins, 1):gt(entry(bins, -1))
  local rising = cl.where(falls, bins:flip(), bins):eval()
  arguments.require(cl.logical_not(rising[{{2, -1}}]:lt(rising[{{1, -2}}])), "bins", "only rise or only fall")
  local places = rising:searchsorted(x, search)
  return cl.where(falls, #bins + 2 - places, places)
end

---@param a any
---@param candidates any
---@param options any
---@return clua.Array
function api.methods.isin(a, candidates, options)
  a, candidates = dtypes.compared(a, candidates)
  options = check.options(options, "assume_unique invert")
  check.flag(options.assume_unique, "assume_unique")
  local list = candidates:ravel()
  local found
  if #list <= MOST_COMPARED or dtypes.is_complex(a.dtype) or dtypes.is_complex(list.dtype) then
    found = a:reshape {a.size, 1}:eq(list):any(2):reshape(a.shape)
  else
    local sorted = list:sort()
    found = sorted:take(cl.minimum(sorted:searchsorted(a), #sorted)):eq(a)
  end
  return check.flag(options.invert, "invert") and ~found or found
end

---The points within one period, in order, with one more from the period on either side.
---@param xp clua.Array
---@param fp clua.Array
---@param period number
---@return clua.Array xp
---@return clua.Array fp
local function periodic(xp, fp, period)
  local order = (xp % period):argsort()
  xp, fp = (xp % period):take(order), fp:take(order)
  return cl.concatenate {xp[{{-1, -1}}] - period, xp, xp[{{1, 1}}] + period}, fp:pad(1, {mode = "wrap"})
end

---The line through the two points around each `x`. Where an infinite value makes that NaN, it is what NumPy gives.
---@param x clua.Array
---@param xp clua.Array at least two
---@param fp clua.Array
---@return clua.Array
local function on_segments(x, xp, fp)
  local after = xp:searchsorted(x, {side = "right"}):clip(2, #xp)
  local x0, x1, f0, f1 = xp:take(after - 1), xp:take(after), fp:take(after - 1), fp:take(after)
  local real = core.dtypes[fp.dtype].real
  local slope = (f1 - f0) / dtypes.cast(cl.where(x1:eq(x0), 1, x1 - x0), real)
  local line = slope * dtypes.cast(x - x0, real) + f0
  local backwards = slope * dtypes.cast(x - x1, real) + f1
  local rescued = cl.where(x:eq(x0) | f0:eq(f1) & x:eq(x), f0, backwards)
  return cl.where(cl.isnan(line), rescued, line)
end

---@param value any
---@param name string
---@param default clua.Array
---@return clua.Array
local function beyond(value, name, default)
  if value == nil then return default end
  if not dtypes.is_scalar(value) and not (check.is_array(value) and value.ndim == 0) then
    check.fail("%s must be a number, got %s", name, core.describe(value))
  end
  return cl.array(value, {dtype = default.dtype, context = default.context})
end

---@param x any
---@param xp any
---@param fp any
---@param options any
---@return clua.Array
function api.methods.interp(x, xp, fp, options)
  local given_x, given_xp = x, xp
  x, xp, fp = arguments.arrays(x, xp, fp)
  options = check.options(options, "left right period", "left")
  if #check.vector(xp, "xp") == 0 then check.fail "xp must not be empty" end
  local along = core.promote(check.real(x, "x"), check.real(xp, "xp"))
  local dtype = dtypes.inexact(core.promote(along, check.vector(fp, "fp", #xp)))
  local beside = check.first_array(given_x, given_xp)
  if beside and not dtypes.is_inexact(beside.dtype) then x, xp = dtypes.compared(given_x, given_xp) end
  fp = dtypes.cast(fp, dtypes.working(dtype))
  along = core.promote(dtypes.precise(core.promote(x, xp), x.context), core.dtypes[fp.dtype].real)
  x, xp = dtypes.cast(x, along), dtypes.cast(xp, along)
  if options.period ~= nil then
    local period = math.abs(check.finite(options.period, "period") + 0.0)
    if period == 0 then check.fail "period must not be zero" end
    return dtypes.cast(on_segments(x % period, periodic(xp, fp, period)), dtype)
  end
  if #xp == 1 then xp, fp = xp:broadcast_to(2), fp:broadcast_to(2) end
  local result = cl.where(x:eq(entry(xp, -1)), entry(fp, -1), on_segments(x, xp, fp))
  result = cl.where(x:gt(entry(xp, -1)), beyond(options.right, "right", entry(fp, -1)), result)
  return dtypes.cast(cl.where(x:lt(entry(xp, 1)), beyond(options.left, "left", entry(fp, 1)), result), dtype)
end
