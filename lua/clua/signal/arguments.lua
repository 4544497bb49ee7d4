-- Reading the arguments that several functions of cl.signal share.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local arguments = {}

---The signal as an array, and the axis that it runs along.
---@param x any
---@param axis any by default the last
---@return clua.Array
---@return integer
function arguments.signal(x, axis)
  x = check.array(x)
  if x.ndim == 0 then check.fail "the signal must have at least one axis" end
  return x, check.axis(axis == nil and -1 or axis, x.ndim)
end

---The signal in a dtype that it can be computed in.
---@param x clua.Array
---@return clua.Array
function arguments.working(x)
  return dtypes.cast(x, dtypes.working(x.dtype))
end

---@param value any
---@param what string
---@return number
function arguments.positive(value, what)
  if check.finite(value, what) <= 0 then check.fail("%s must be above 0, got %s", what, value) end
  return value + 0.0
end

---A new list from a number, a list or a 1-D array.
---@param given any
---@param what string
---@return number[]
function arguments.numbers(given, what)
  if check.is_array(given) then
    if given.ndim > 1 or given.size > 1 << 20 then
      check.fail("%s must have one axis and at most 2^20 entries, got shape %s", what, check.shape_text(given.shape))
    end
    given = given:totable()
  end
  if type(given) ~= "table" then return {check.finite(given, what)} end
  local list = {}
  for k = 1, check.length(given, what) do list[k] = check.finite(given[k], what) end
  return list
end

---Rising frequencies, as fractions of the Nyquist frequency.
---@param given any
---@param what string
---@param nyquist number infinite for an analog filter, whose frequencies stay as they are
---@return number[]
function arguments.frequencies(given, what, nyquist)
  local list, fractions = arguments.numbers(given, what), {}
  if #list == 0 then check.fail("%s must have at least one frequency", what) end
  for k, frequency in ipairs(list) do
    if frequency <= 0 then check.fail("%s must be above 0, got %s", what, frequency) end
    if frequency >= nyquist then
      check.fail("%s must be below the Nyquist frequency, fs / 2 = %g, got %s", what, nyquist, frequency)
    end
    if k > 1 and frequency <= list[k - 1] then
      check.fail("%s must be increasing, got %s and then %s", what, list[k - 1], frequency)
    end
    fractions[k] = nyquist < math.huge and frequency / nyquist or frequency + 0.0
  end
  return fractions
end

---The options `dtype` and `context` of a function that makes floats from nothing.
---@param options table
---@return {dtype: string, context: clua.Context}
function arguments.place(options)
  return {dtype = dtypes.check_float(options.dtype), context = check.context(options.context)}
end

---The values as arrays of the one dtype that they are computed in. Lua values take the arrays' precision.
---@param given table<string, any>
---@return table<string, clua.Array>
---@return string dtype of a result
function arguments.together(given)
  local kinds, context, arrays = {0.0}, nil, {}
  for _, value in pairs(given) do
    if check.is_array(value) then
      check.same_context(value, context or value.context)
      kinds[#kinds + 1], context = value.dtype, value.context
    elseif dtypes.is_complex(check.array(value).dtype) then
      kinds[1] = cl.complex(0, 1)
    end
  end
  local dtype = core.promote(table.unpack(kinds))
  local place = {dtype = dtypes.working(dtype), context = context}
  for name, value in pairs(given) do
    arrays[name] = check.is_array(value) and dtypes.cast(value, place.dtype) or cl.array(value, place)
  end
  return arrays, dtype
end

return arguments
