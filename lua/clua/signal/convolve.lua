-- convolve, correlate and fftconvolve: SciPy's arguments, around clua.signal.convolution.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local convolution = require "clua.signal.convolution"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local signal = api.namespace "signal"

---@param a any
---@param b any
---@return clua.Array
---@return clua.Array
local function check_operands(a, b)
  a, b = dtypes.operands(a, b)
  if a.ndim ~= b.ndim then
    check.fail("the arrays must have the same number of axes, got shapes %s and %s", check.shape_text(a.shape),
      check.shape_text(b.shape))
  end
  check.same_context(b, a.context)
  return a, b
end

---@param a integer[]
---@param b integer[]
---@param axes integer[]
local function check_nested(a, b, axes)
  local a_covers, b_covers = true, true
  for _, axis in ipairs(axes) do
    a_covers, b_covers = a_covers and a[axis] >= b[axis], b_covers and b[axis] >= a[axis]
  end
  if a_covers or b_covers then return end
  check.fail("for mode 'valid' one array must be at least as long as the other on every axis, got shapes %s and %s",
    check.shape_text(a), check.shape_text(b))
end

---The part of the full convolution that the mode wants. An axis along which one array has a single element is a
---product that broadcasts, unless that has to be cut.
---@param a integer[]
---@param b integer[]
---@param axes integer[]
---@param mode string
---@return clua.signal.Span[]
local function spans_of(a, b, axes, mode)
  local named, spans = {}, {}
  for _, axis in ipairs(axes) do named[axis] = true end
  for axis, length in ipairs(a) do
    local taps = b[axis]
    if not named[axis] and length ~= taps and length ~= 1 and taps ~= 1 then
      check.fail("shapes %s and %s do not broadcast along axis %d, which is not in axes", check.shape_text(a),
        check.shape_text(b), axis)
    end
    if taps > 1 and (length == 1 and mode == "same" or length > 1 and named[axis]) then
      local first = mode == "full" and 0 or mode == "same" and (taps - 1) // 2 or math.min(length, taps) - 1
      local kept = mode == "same" and length or length + taps - 1 - 2 * first
      spans[#spans + 1] = {axis = axis, first = first, length = kept}
    end
  end
  return spans
end

---@param a clua.Array
---@param b clua.Array
---@param spans clua.signal.Span[]
---@param method clua.signal.Method
---@param dtype string of the result
---@return clua.Array
local function convolve(a, b, spans, method, dtype)
  local working = dtype == "bool" and "int32" or dtype == "float16" and "float32" or dtype
  local excess = 1.0
  for _, span in ipairs(spans) do excess = excess * b.shape[span.axis] / a.shape[span.axis] end
  if excess > 1 then a, b = b, a end
  return dtypes.cast(convolution(dtypes.cast(a, working), dtypes.cast(b, working), spans, method), dtype)
end

for name, reversed in pairs {convolve = false, correlate = true} do
  ---@param a any
  ---@param b any
  ---@param options any
  ---@return clua.Array
  signal[name] = function(a, b, options)
    a, b = check_operands(a, b)
    options = check.options(options, "mode method")
    local mode = check.choice(options.mode or "full", "mode", "full same valid")
    local method = check.choice(options.method or "auto", "method", "auto direct fft")
    local dtype, axes = core.promote(a, b), check.axes(nil, a.ndim)
    if a.size == 0 or b.size == 0 then return cl.empty(0, {dtype = dtype, context = a.context}) end
    if mode == "valid" then check_nested(a.shape, b.shape, axes) end
    if reversed then b = dtypes.conjugate(b):flip() end
    return convolve(a, b, spans_of(a.shape, b.shape, axes, mode), method, dtype)
  end
end

---@param a any
---@param b any
---@param options any
---@return clua.Array
function signal.fftconvolve(a, b, options)
  a, b = check_operands(a, b)
  options = check.options(options, "mode axes")
  local mode = check.choice(options.mode or "full", "mode", "full same valid")
  local dtype, axes, long = dtypes.working(core.promote(a, b)), check.axes(options.axes, a.ndim), {}
  if options.axes ~= nil and #axes == 0 then check.fail "axes must not be empty" end
  if a.size == 0 or b.size == 0 then return cl.empty(0, {dtype = dtype, context = a.context}) end
  for _, axis in ipairs(axes) do
    if a.shape[axis] > 1 and b.shape[axis] > 1 then long[#long + 1] = axis end
  end
  if mode == "valid" then check_nested(a.shape, b.shape, long) end
  return convolve(a, b, spans_of(a.shape, b.shape, axes, mode), "auto", dtype)
end
