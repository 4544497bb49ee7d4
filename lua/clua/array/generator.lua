-- Generators of random arrays. Each array is an expression in its elements' positions, from a stream of
-- <clua/random.h> of its own, so a generator is only a seed and a count of the streams that it has used.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local class = require "clua.base.class"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local tracing = require "clua.functions.tracing"

-- A saved state is the seed and the stream in pieces of 16 bits, which the floats of any file hold exactly.
local STATE_WORDS = 8
local AS_WORDS, AS_NUMBERS = "<" .. ("I2"):rep(STATE_WORDS), "<i8i8"

local random = api.namespace "random"
local Generator = class "generator"

---@class clua.random.State
---@field seed integer
---@field stream integer the next to be used
---@field context? clua.Context
---@field maker? clua.Recorded that was in progress when it was made

local generator = {methods = Generator.methods, check = Generator.check}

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

---The positions of a random array's elements.
---@param state clua.random.State
---@param shape any
---@param options table
---@return clua.Array
function generator.places(state, shape, options)
  return core.index(check.context(options.context or state.context), core.shape(shape))
end

---An array from the generator's next stream, which stays the next until `advance`: a refused call changes nothing.
---@param state clua.random.State
---@param sampler clua.core.Snippet a function of a seed, a stream and a position
---@param dtype string what it returns
---@param places clua.Array
---@param ... clua.core.Operand its further arguments
---@return clua.Array
function generator.draw(state, sampler, dtype, places, ...)
  return core.call(sampler, dtype, state.seed, next_stream(state, places.context), places, ...)
end

---@param state clua.random.State
---@param result clua.Array
---@return clua.Array result
function generator.advance(state, result)
  local use = recorded_use(state)
  if use then use.count = use.count + 1 else state.stream = state.stream + 1 end
  return result
end

---@param options table
---@return string dtype the float dtype that was asked for
---@return integer bits of the one to draw in
function generator.float_dtype(options)
  local dtype = dtypes.check_float(options.dtype)
  return dtype, dtype == "float64" and 64 or 32
end

---@param rng any
---@return integer[]
function Generator.methods.state(rng)
  local state = Generator.check(rng)
  if tracing.recorded and state.maker ~= tracing.recorded then
    check.fail "cl.compile would give one state in every call: take it outside the function"
  end
  return table.move({AS_WORDS:unpack(AS_NUMBERS:pack(state.seed, state.stream))}, 1, STATE_WORDS, 1, {})
end

---@param saved table|clua.Array
---@return integer seed
---@return integer stream
local function restored(saved)
  local count, words = check.is_array(saved) and saved.size or check.length(saved, "a state"), {}
  if count ~= STATE_WORDS then check.fail("a state from rng:state() has %d integers, got %d", STATE_WORDS, count) end
  if check.is_array(saved) then saved = saved:ravel():totable() end
  for k = 1, count do
    words[k] = check.integer(saved[k], "an entry of a state", 0)
    if words[k] > 0xffff then check.fail("a state from rng:state() has no entry as large as %d", words[k]) end
  end
  local seed, stream = AS_NUMBERS:unpack(AS_WORDS:pack(table.unpack(words)))
  return seed, stream
end

---@param seed any
---@param options any
---@return table
function random.generator(seed, options)
  options = check.options(options, "context")
  if seed == nil and tracing.recorded then
    check.fail "cl.compile would replay one seed in every call: make the generator outside the function"
  end
  local state = {stream = 0, maker = tracing.recorded}
  if check.is_table(seed) or check.is_array(seed) then
    state.seed, state.stream = restored(seed)
  else
    state.seed = seed == nil and math.random(0) or check.integer(seed, "the seed")
  end
  state.context = options.context ~= nil and check.context(options.context) or nil
  return Generator.new(state)
end

return generator
