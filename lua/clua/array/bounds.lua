-- Rounding values, and keeping them in bounds.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

---@param x clua.Array of floats
---@param options table
---@return clua.Array
local function made_finite(x, options)
  local largest = dtypes.largest[x.dtype]
  local result = cl.where(cl.isnan(x), check.number(options.nan or 0.0, "nan"), x)
  result = cl.where(x:eq(math.huge), check.number(options.posinf or largest, "posinf"), result)
  return cl.where(x:eq(-math.huge), check.number(options.neginf or -largest, "neginf"), result)
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.nan_to_num(a, options)
  a, options = check.array(a), check.options(options, "nan posinf neginf")
  if not dtypes.is_inexact(a.dtype) then return a:copy() end
  if not dtypes.is_complex(a.dtype) then return made_finite(a, options) end
  return cl.complex(made_finite(core.ops.real(a), options), made_finite(core.ops.imag(a), options))
end

local nearest_whole = cl.round

---Scales, rounds and scales back, as NumPy does.
---@param a any
---@param options any
---@return clua.Array
function api.methods.round(a, options)
  local given = check.options(options, "decimals", "decimals").decimals
  local decimals = given == nil and 0 or check.integer(given, "decimals")
  if decimals == 0 then return nearest_whole(a) end
  a = check.array(a)
  if dtypes.is_complex(a.dtype) then
    return cl.complex(cl.round(core.ops.real(a), options), cl.round(core.ops.imag(a), options))
  end
  if decimals > 0 and not dtypes.is_inexact(a.dtype) then return a:copy() end
  local x = dtypes.cast(a, dtypes.precise(a.dtype, a.context))
  local scale = 10 ^ math.abs(decimals + 0.0)
  if scale > dtypes.largest[x.dtype] then check.fail("decimals is out of range for %s: %d", a.dtype, decimals) end
  if decimals < 0 then return dtypes.cast(nearest_whole(x / scale) * scale, a.dtype) end
  local scaled = x * scale
  return dtypes.cast(cl.where(cl.isinf(scaled), x, nearest_whole(scaled) / scale), a.dtype)
end

---@param a any
---@param lo any
---@param hi any
---@return clua.Array
function api.methods.clip(a, lo, hi)
  a = check.array(a)
  if hi == nil and check.is_table(lo) and rawget(lo, 1) == nil then
    local options = check.options(lo, "min max")
    lo, hi = options.min, options.max
  end
  if lo == nil and hi == nil then return a:copy() end
  local least, greatest = dtypes.limits(a.dtype)
  if lo ~= nil then a = cl.maximum(a, math.type(lo) == "integer" and math.max(lo, least) or lo) end
  if hi ~= nil then a = cl.minimum(a, math.type(hi) == "integer" and math.min(hi, greatest) or hi) end
  return a
end
