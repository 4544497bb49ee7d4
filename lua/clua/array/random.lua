-- Random arrays. Each is an expression in its elements' positions, from a stream of <clua/random.h> of its own.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local class = require "clua.base.class"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local tracing = require "clua.functions.tracing"

local random = api.namespace "random"
local Generator = class "generator"

---@class clua.random.State
---@field seed integer
---@field stream integer the next to be used
---@field context? clua.Context
---@field maker? clua.Recorded that was in progress when it was made

local snippets = {}

---What a recording notes of a generator from outside: how many streams it takes, and for each context an array that
---holds the first of them in a replay.
---@param state clua.random.State
---@return {count: integer, firsts: table<clua.Context, clua.Array>}?
local function recorded_use(state)
  local recorded = tracing.recorded
  if not recorded or state.maker == recorded then return nil end
  if not recorded.notes[state] then
    local use = {count = 0, firsts = {}}
    recorded.notes[state] = use
    table.insert(recorded.before, function()
      for _, first in pairs(use.firsts) do first:fill(state.stream) end
    end)
    table.insert(recorded.after, function() state.stream = state.stream + use.count end)
  end
  return recorded.notes[state]
end

---@param state clua.random.State
---@param context clua.Context
---@return integer|clua.Array
local function next_stream(state, context)
  if tracing.in_loop then check.fail "a step of cl.iterate cannot draw random numbers: each turn would get the same" end
  local use = recorded_use(state)
  if not use then return state.stream end
  use.firsts[context] = use.firsts[context] or cl.array({0}, {context = context}):reshape {}
  return use.firsts[context] + use.count
end

---An array from the generator's next stream, which stays the next until `advance`: a refused call changes nothing.
---@param state clua.random.State
---@param name string a function of <clua/random.h>
---@param dtype string what it returns
---@param shape any
---@param options table
---@param ... integer its further arguments
---@return clua.Array
local function draw(state, name, dtype, shape, options, ...)
  snippets[name] = snippets[name] or core.snippet {source = "#include <clua/random.h>\n", name = name, cost = 64}
  local index = core.index(check.context(options.context or state.context), core.shape(shape))
  return core.call(snippets[name], dtype, state.seed, next_stream(state, index.context), index, ...)
end

---@param state clua.random.State
---@param result clua.Array
---@return clua.Array result
local function advance(state, result)
  local use = recorded_use(state)
  if use then use.count = use.count + 1 else state.stream = state.stream + 1 end
  return result
end

---@param state clua.random.State
---@param distribution "uniform"|"normal"
---@param shape any
---@param options table
---@return clua.Array values float32 or float64
---@return string dtype the one that was asked for
local function draw_floats(state, distribution, shape, options)
  local dtype = options.dtype or dtypes.default_float()
  if core.dtype(dtype).kind ~= "float" then check.fail("dtype must be a float dtype, got %s", dtype) end
  local bits = dtype == "float64" and 64 or 32
  return draw(state, "random_" .. distribution .. bits, "float" .. bits, shape, options), dtype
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
function Generator.methods.uniform(rng, shape, options)
  local state = Generator.check(rng)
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
function Generator.methods.normal(rng, shape, options)
  local state = Generator.check(rng)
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
function Generator.methods.integers(rng, shape, lo, hi, options)
  local state = Generator.check(rng)
  lo, hi, options = check.integer(lo, "lo"), check.integer(hi, "hi"), check.options(options, "dtype context")
  local dtype = check.dtype(options.dtype or "int64")
  if dtypes.is_inexact(dtype) then check.fail("dtype must be an integer dtype or bool, got %s", dtype) end
  if dtype == "uint64" and math.ult(hi, lo) or dtype ~= "uint64" and hi < lo then
    check.fail("the range from %d to %d is empty", lo, hi)
  end
  local least, greatest = dtypes.limits(dtype)
  if lo < least or hi > greatest then check.fail("the range from %d to %d does not fit in %s", lo, hi, dtype) end
  local offsets = draw(state, "random_below", "uint64", shape, options, hi - lo + 1)
  return advance(state, (offsets + lo):astype(dtype))
end

---Sorts keys of 64 bits, among which ties are too rare to favour any order.
---@param rng any
---@param n any
---@param options any
---@return clua.Array
function Generator.methods.permutation(rng, n, options)
  local state = Generator.check(rng)
  if type(n) == "table" or check.is_array(n) then
    check.options(options, "")
    local rows = check.array(n)
    return rows:take(rng:permutation(#rows, {context = rows.context}), {axis = 1})
  end
  options = check.options(options, "dtype context")
  local dtype, count = check.dtype(options.dtype or "int64"), check.integer(n, "n", 0)
  if count > select(2, dtypes.limits(dtype)) then check.fail("%d does not fit in %s", count, dtype) end
  return advance(state, dtypes.cast(draw(state, "random_bits64", "uint64", count, options):argsort(), dtype))
end

---@param seed any
---@param options any
---@return table
function random.generator(seed, options)
  options = check.options(options, "context")
  if seed == nil and tracing.recorded then
    check.fail "cl.compile would replay one seed in every call: make the generator outside the function"
  end
  return Generator.new {
    seed = seed == nil and math.random(0) or check.integer(seed, "the seed"),
    stream = 0,
    maker = tracing.recorded,
    context = options.context ~= nil and check.context(options.context) or nil,
  }
end
