-- The exponential, gamma, Poisson and binomial distributions, and choices from a population.
local arguments = require "clua.array.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local generator = require "clua.array.generator"
local samplers = require "clua.array.samplers"

local MOST_COUNTED = 1 << 62 -- as a mean, it leaves an int64 room for every draw
local PROBABILITY_UNITS = 2 ^ 56 -- in a probability of 1
local LARGEST_SORTED = 1 << 16 -- population, from which even a few are chosen by sorting all

---A parameter from 0 to `most`: a number, or an array that broadcasts to the places.
---@param given any
---@param name string
---@param most number
---@param places clua.Array
---@return any
local function parameter(given, name, most, places)
  local rule = ("be from 0 to %.3g"):format(most)
  if math.type(given) then
    if given >= 0 and given <= most then return given end
    check.fail("%s must %s, got %s", name, rule, given)
  end
  local values = arguments.numbers(given, name, places.context)
  if not pcall(cl.broadcast_to, values, places.shape) then
    check.fail("%s has shape %s, which does not broadcast to %s", name, check.shape_text(values.shape),
      check.shape_text(places.shape))
  end
  arguments.require(values:ge(0) & values:le(most) & cl.isfinite(values), name, rule, values)
  return values
end

---@param values clua.Array
---@param options table
---@param dtype string
---@return clua.Array
local function scaled(values, options, dtype)
  if options.scale == nil then return dtypes.cast(values, dtype) end
  local scale = parameter(options.scale, "scale", dtypes.largest[dtype], values)
  return dtypes.cast(values * (math.type(scale) and scale + 0.0 or dtypes.cast(scale, values.dtype)), dtype)
end

---@param rng any
---@param shape any
---@param options any
---@return clua.Array
function generator.methods.exponential(rng, shape, options)
  local state = generator.check(rng)
  options = check.options(options, "scale dtype context", "scale")
  local places, dtype, bits = generator.places(state, shape, options), generator.float_dtype(options)
  local values = generator.draw(state, samplers["random_exponential" .. bits], "float" .. bits, places)
  return generator.advance(state, scaled(values, options, dtype))
end

---@param rng any
---@param shape any
---@param k any
---@param options any
---@return clua.Array
function generator.methods.gamma(rng, shape, k, options)
  local state = generator.check(rng)
  options = check.options(options, "scale dtype context", "scale")
  local places, dtype, bits = generator.places(state, shape, options), generator.float_dtype(options)
  local working = "float" .. bits
  k = parameter(k, "k", dtypes.largest[working], places)
  k = math.type(k) and {value = k + 0.0, dtype = working} or dtypes.cast(k, working)
  local values = generator.draw(state, samplers["random_gamma" .. bits], working, places, k)
  return generator.advance(state, scaled(values, options, dtype))
end

---A value as the sum of two float32, which any device can take.
---@param value clua.Array|number
---@return clua.Array|number
---@return clua.Array|number
local function as_two_floats(value)
  if type(value) == "number" then
    local high = dtypes.single(value)
    return high, value - high
  end
  local high = dtypes.cast(value, "float32")
  if value.dtype == "float64" then return high, (value - high):astype "float32" end
  if dtypes.is_inexact(value.dtype) then return high, 0.0 end
  return high, (value:astype "int64" - high:astype "int64"):astype "float32"
end

---Counts in the dtype that was asked for. They stop at an integer dtype's largest value.
---@param counts clua.Array int64
---@param dtype any
---@return clua.Array
local function converted(counts, dtype)
  if dtype == nil then return counts end
  return cl.minimum(counts, (select(2, dtypes.limits(check.dtype(dtype))))):astype(dtype)
end

---@param rng any
---@param shape any
---@param lam any
---@param options any
---@return clua.Array
function generator.methods.poisson(rng, shape, lam, options)
  local state = generator.check(rng)
  options = check.options(options, "dtype context")
  local places = generator.places(state, shape, options)
  lam = parameter(lam, "lam", MOST_COUNTED, places)
  local counts = generator.draw(state, samplers.random_poisson, "int64", places, as_two_floats(lam))
  return generator.advance(state, converted(counts, options.dtype))
end

---@param rng any
---@param shape any
---@param n any
---@param p any
---@param options any
---@return clua.Array
function generator.methods.binomial(rng, shape, n, p, options)
  local state = generator.check(rng)
  options = check.options(options, "dtype context")
  local places = generator.places(state, shape, options)
  n, p = parameter(n, "n", MOST_COUNTED, places), parameter(p, "p", 1, places)
  if check.is_array(n) and dtypes.is_inexact(n.dtype) then arguments.require(n:eq(cl.floor(n)), "n", "be whole", n) end
  n = check.is_array(n) and dtypes.cast(n, "int64") or check.integer(n, "n")
  local counts = generator.draw(state, samplers.random_binomial, "int64", places, n, as_two_floats(p))
  return generator.advance(state, converted(counts, options.dtype))
end

---@param given any
---@param count integer
---@param context clua.Context
---@return clua.Array
local function probabilities(given, count, context)
  local p = check.vector(arguments.numbers(given, "p", context), "p", count)
  local tolerance = math.sqrt(cl.finfo(dtypes.inexact(p.dtype)).eps)
  p = dtypes.cast(cl.stop_gradient(p), dtypes.working(p.dtype))
  arguments.require(p:ge(0), "p", "be probabilities, none negative or NaN", p)
  local total = p:sum {keepdims = true}
  arguments.require(cl.abs(total - 1):le(tolerance), "p", "be probabilities that sum to 1", total)
  return p
end

---The probabilities are added up as integers, which gives the same sums in any order.
---@param state clua.random.State
---@param places clua.Array
---@param count integer
---@param p? clua.Array
---@return clua.Array # indices
local function choose_with_replacement(state, places, count, p)
  if not p then return generator.draw(state, samplers.random_below, "uint64", places, count):astype "int64" + 1 end
  local ends = (p * PROBABILITY_UNITS):astype "int64":cumsum():eval()
  local units = generator.draw(state, samplers.random_below, "uint64", places, ends[{{-1, -1}}]:reshape {})
  return cl.minimum(ends:searchsorted(units:astype "int64", {side = "right"}), count)
end

---Those that come first in a random order. With probabilities, each waits an exponential time at its own rate.
---@param state clua.random.State
---@param places clua.Array
---@param count integer
---@param p? clua.Array
---@return clua.Array # indices
local function choose_distinct(state, places, count, p)
  local wanted = places.size
  if wanted > count then check.fail("without replace, %d cannot be chosen from %d", wanted, count) end
  if not p and count > LARGEST_SORTED and wanted <= count // 8 then
    return generator.draw(state, samplers.random_distinct, "int64", places, count) + 1
  end
  local population = core.index(places.context, {count})
  local keys
  if p then
    arguments.require(p:count_nonzero {keepdims = true}:ge(wanted), "p",
      ("have %d probabilities above 0, to choose so many without replace"):format(wanted))
    local waits = generator.draw(state, samplers.random_exponential32, "float32", population) / p
    keys = cl.where(p:gt(0), cl.minimum(waits, dtypes.largest[p.dtype]), math.huge)
  else
    keys = generator.draw(state, samplers.random_bits64, "uint64", population)
  end
  return keys:argsort()[{{1, wanted}}]:copy():reshape(places.shape)
end

---@param rng any
---@param shape any
---@param a any
---@param options any
---@return clua.Array
function generator.methods.choice(rng, shape, a, options)
  local state = generator.check(rng)
  options = check.options(options, "p replace axis context")
  local places = generator.places(state, shape, {context = options.context or check.is_array(a) and a.context or nil})
  local population = (type(a) == "table" or check.is_array(a)) and check.array(a, places) or nil
  local axis = check.axis(options.axis or 1, population and population.ndim or 1)
  local count = population and population.shape[axis] or check.integer(a, "a", 0)
  if count == 0 and places.size > 0 then check.fail "a is empty, so there is nothing to choose" end
  local replaces = check.flag(options.replace, "replace", true)
  local p = options.p ~= nil and probabilities(options.p, count, places.context) or nil
  local indices = (replaces and choose_with_replacement or choose_distinct)(state, places, count, p)
  return generator.advance(state, population and population:take(indices, axis) or indices)
end
