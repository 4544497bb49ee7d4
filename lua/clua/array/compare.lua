-- Comparing arrays, exactly or within a tolerance.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

---@param same clua.Array
---@param a clua.Array
---@param b clua.Array
---@param equal_nan any
---@return clua.Array
local function or_both_nan(same, a, b, equal_nan)
  return check.flag(equal_nan, "equal_nan") and same | (a:ne(a) & b:ne(b)) or same
end

---@param a any
---@param b any
---@param options any
---@return boolean
function api.methods.array_equal(a, b, options)
  a, b = dtypes.compared(a, b)
  options = check.options(options, "equal_nan")
  return shapes.equal(a.shape, b.shape) and or_both_nan(a:eq(b), a, b, options.equal_nan):all()
end

---@param a any
---@param b any
---@param options any
---@return clua.Array
local function isclose(a, b, options)
  a, b = dtypes.operands(a, b)
  options = check.options(options, "rtol atol equal_nan", "rtol")
  local rtol, atol = check.number(options.rtol or 1e-5, "rtol"), check.number(options.atol or 1e-8, "atol")
  local inexact = dtypes.is_inexact(a.dtype) or dtypes.is_inexact(b.dtype)
  local dtype = inexact and dtypes.working(core.promote(a, b)) or dtypes.widest_float(a.context)
  local x, y = dtypes.cast(a, dtype), dtypes.cast(b, dtype)
  local near = cl.abs(x - y):le(cl.abs(y) * rtol + atol) & cl.isfinite(y)
  return or_both_nan(near | x:eq(y), x, y, options.equal_nan)
end
api.methods.isclose = isclose

---@param a any
---@param b any
---@param options any
---@return boolean
function api.methods.allclose(a, b, options)
  return isclose(a, b, options):all()
end
