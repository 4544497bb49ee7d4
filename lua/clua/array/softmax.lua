-- Sums of exponentials. The largest exponent is taken out first, so nothing overflows.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local reducing = require "clua.base.reducing"
local tape = require "clua.autodiff.tape"

---The results do not depend on it, so no gradient need go through it.
---@param x clua.Array
---@param over table
---@return clua.Array
local function largest(x, over)
  local real = dtypes.is_complex(x.dtype) and core.ops.real(x) or x
  if x.size == 0 then return tape.unseen(cl.sum, real, over) end
  return tape.unseen(cl.max, real, over)
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.softmax(a, options)
  a = check.array(a)
  local over = {axis = check.axes(check.options(options, "axis", "axis").axis, a.ndim), keepdims = true}
  local x = dtypes.cast(a, dtypes.working(a.dtype))
  local powers = cl.exp(x - largest(x, over))
  return dtypes.cast(powers * (1 / powers:sum(over)), dtypes.inexact(a.dtype))
end

---@param x clua.Array
---@param over table
---@return clua.Array # the largest exponent where that is finite, else 0
local function shift_for(x, over)
  local top = largest(x, over)
  return cl.where(cl.isfinite(top), top, 0)
end

---The terms that are exactly 1 are counted apart, so that much smaller ones are not rounded away.
---@param x clua.Array
---@param over table
---@return clua.Array
local function plain_log_sum(x, over)
  local shift = shift_for(x, over)
  local ones = x:eq(shift):astype(shift.dtype)
  return cl.log1p((cl.exp(x - shift) - ones):sum(over) + (ones:sum(over) - 1)) + shift
end

---A term whose factor is 0 counts for nothing, whatever its exponent.
---@param x clua.Array
---@param factors clua.Array
---@param over table
---@return clua.Array sum
---@return clua.Array shift the logarithm of what `sum` has been divided by
local function scaled_sum(x, factors, over)
  local is_absent = factors:eq(0)
  local shift = shift_for(cl.where(is_absent, -math.huge, x), over)
  local is_void = is_absent & ~cl.isfinite(cl.exp(x - shift))
  return (factors * cl.exp(cl.where(is_void, 0, x - shift))):sum(over), shift
end

---@param given any
---@param options any
---@return any
---@return any sign
function api.methods.logsumexp(given, options)
  options = check.options(options, "axis b keepdims return_sign", "axis")
  local a, b = dtypes.operands(given, options.b == nil and 1 or options.b)
  local dtype = dtypes.inexact(options.b == nil and a.dtype or core.promote(a, b))
  local has_sign = check.flag(options.return_sign, "return_sign")
  local x = dtypes.cast(a, dtypes.working(dtype)):broadcast_to(core.broadcast_shape(a, b))
  local over = {axis = check.axes(options.axis, x.ndim), keepdims = true}
  ---@type fun(kept: clua.Array, own: string): any
  local function finished(kept, own) return reducing.result(dtypes.cast(kept, own), over.axis, options.keepdims) end
  if options.b == nil and not has_sign then return finished(plain_log_sum(x, over), dtype) end
  local sum, shift = scaled_sum(x, dtypes.cast(b, x.dtype), over)
  if not has_sign then return finished(cl.log(sum) + shift, dtype) end
  return finished(cl.log(cl.abs(sum)) + shift, core.dtypes[dtype].real), finished(cl.sign(sum), dtype)
end
