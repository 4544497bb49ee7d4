-- Uniform and normal floats, integers and permutations.
local check = require "clua.base.check"
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local generator = require "clua.array.generator"
local samplers = require "clua.array.samplers"

local advance = generator.advance

---@param state clua.random.State
---@param distribution "uniform"|"normal"
---@param shape any
---@param options table
---@return clua.Array values float32 or float64
---@return string dtype the one that was asked for
local function draw_floats(state, distribution, shape, options)
  local dtype, bits = generator.float_dtype(options)
  local places = generator.places(state, shape, options)
  return generator.draw(state, samplers["random_" .. distribution .. bits], "float" .. bits, places), dtype
end

---A distribution's parameter: a finite number, or an array that broadcasts to the values.
---@param given any
---@param what string
---@param values clua.Array
---@return any
local function parameter(given, what, values)
  if type(given) == "table" or check.is_array(given) then
    return dtypes.beside(given, values):astype(values.dtype):broadcast_to(values.shape)
  end
  return check.finite(given, what) + 0.0
end

---@param rng any
---@param shape any
---@param options any
---@return clua.Array
function generator.methods.uniform(rng, shape, options)
  local state = generator.check(rng)
  options = check.options(options, "low high dtype context", "low")
  local values, dtype = draw_floats(state, "uniform", shape, options)
  local low, high = parameter(options.low or 0, "low", values), parameter(options.high or 1, "high", values)
  if low == 0 and high == 1 and dtype == values.dtype then return advance(state, values) end
  if math.type(low) and math.type(high) and not (low <= high and high - low <= dtypes.largest[values.dtype]) then
    check.fail("there is no %s range from low = %s to high = %s", dtype, low, high)
  end
  -- Rounding can reach `high`. Those few values wrap round to `low`, which rounding leaves as many short.
  values = dtypes.cast(values * (high - low) + low, dtype)
  return advance(state, dtypes.cast(cl.where(values:ge(high) & values:gt(low), low, values), dtype))
end

---@param rng any
---@param shape any
---@param options any
---@return clua.Array
function generator.methods.normal(rng, shape, options)
  local state = generator.check(rng)
  options = check.options(options, "mean std dtype context", "mean")
  local values, dtype = draw_floats(state, "normal", shape, options)
  local mean, std = parameter(options.mean or 0, "mean", values), parameter(options.std or 1, "std", values)
  if math.type(std) and std < 0 then check.fail("std must not be negative, got %s", std) end
  if mean ~= 0 or std ~= 1 then values = values * std + mean end
  return advance(state, dtypes.cast(values, dtype))
end

---@param rng any
---@param shape any
---@param lo any
---@param hi any
---@param options any
---@return clua.Array
function generator.methods.integers(rng, shape, lo, hi, options)
  local state = generator.check(rng)
  lo, hi, options = check.integer(lo, "lo"), check.integer(hi, "hi"), check.options(options, "dtype context")
  local dtype = check.dtype(options.dtype or "int64")
  if dtypes.is_inexact(dtype) then check.fail("dtype must be an integer dtype or bool, got %s", dtype) end
  if dtype == "uint64" and math.ult(hi, lo) or dtype ~= "uint64" and hi < lo then
    check.fail("the range from %d to %d is empty", lo, hi)
  end
  local least, greatest = dtypes.limits(dtype)
  if lo < least or hi > greatest then check.fail("the range from %d to %d does not fit in %s", lo, hi, dtype) end
  local offsets = generator.draw(state, samplers.random_below, "uint64", generator.places(state, shape, options),
    hi - lo + 1)
  return advance(state, (offsets + lo):astype(dtype))
end

---Sorts keys of 64 bits, among which ties are too rare to favour any order.
---@param rng any
---@param n any
---@param options any
---@return clua.Array
function generator.methods.permutation(rng, n, options)
  local state = generator.check(rng)
  if type(n) == "table" or check.is_array(n) then
    check.options(options, "")
    local rows = check.array(n)
    return rows:take(rng:permutation(#rows, {context = rows.context}), {axis = 1})
  end
  options = check.options(options, "dtype context")
  local dtype, count = check.dtype(options.dtype or "int64"), check.integer(n, "n", 0)
  if count > select(2, dtypes.limits(dtype)) then check.fail("%d does not fit in %s", count, dtype) end
  local keys = generator.draw(state, samplers.random_bits64, "uint64", generator.places(state, count, options))
  return advance(state, dtypes.cast(keys:argsort(), dtype))
end
