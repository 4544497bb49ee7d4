-- cl.iterate: an elementwise loop inside one kernel.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"

local MOST_STATES, MOST_TIMES = 20, (1 << 31) - 1

---@class clua.Loop
---@field step function
---@field active? function

---The same values, through which no gradient goes where they have stopped: the step's may be NaN there.
---@param states clua.Array[]
---@param active clua.Array
---@return clua.Array[]
local function shielded(states, active)
  local list = {}
  for k, state in ipairs(states) do list[k] = cl.where(active, state, cl.stop_gradient(state)) end
  return list
end

---What the two functions make of the states.
---@param self clua.Loop
---@param states clua.Array[]
---@return clua.Array[] nexts
---@return clua.Array? active
local function apply(self, states)
  local active = self.active and dtypes.cast(check.array(self.active(table.unpack(states)), states[1]), "bool")
  local nexts = table.pack(self.step(table.unpack(active and tape.is_open() and shielded(states, active) or states)))
  if nexts.n ~= #states then check.fail("the step must return its %d states, got %d values", #states, nexts.n) end
  for k, state in ipairs(states) do
    nexts[k] = dtypes.is_scalar(nexts[k]) and cl.where(true, nexts[k], state) or check.array(nexts[k], state)
    if active then nexts[k] = dtypes.cast(nexts[k], core.promote(nexts[k], state)) end
  end
  return {table.unpack(nexts)}, active
end

---@param self clua.Loop
---@param states clua.Array[]
---@return clua.Array[]
local function plain_turn(self, states)
  local nexts, active = apply(self, states)
  if not active then return nexts end
  for k = 1, #states do nexts[k] = cl.where(active, nexts[k], states[k]) end
  return nexts
end

---The states as arrays of their own, with that shape.
---@param states clua.Array[]
---@param shape integer[]
---@return clua.Array[]
local function results_of(states, shape)
  local results = {}
  for k, state in ipairs(states) do results[k] = state:broadcast_to(shape):copy() end
  return results
end

local Step = {}

---@param step clua.Array[] holds a state
function Step.__close(step)
  core.loop_step(step[1], false)
end

---One turn as expressions in stand-ins for the states.
---@param self clua.Loop
---@param states clua.Array[]
---@return clua.Array[] nexts
---@return clua.Array active
local function trace_turn(self, states)
  local _ <close> = tracing.set("in_loop", true)
  local _ <close> = setmetatable({states[1]}, Step)
  core.loop_step(states[1], true)
  local stand_ins = {}
  for k, state in ipairs(states) do stand_ins[k] = core.loop_state(state, k) end
  local nexts, active = apply(self, stand_ins)
  return nexts, active or cl.full({}, true, {context = states[1].context})
end

---@param states clua.Array[]
---@param nexts clua.Array[]
---@return boolean
local function keeps_dtypes(states, nexts)
  for k, state in ipairs(states) do
    if nexts[k].dtype ~= state.dtype then return false end
  end
  return true
end

---Turns that change a state's dtype are taken outside the kernel.
---@param self clua.Loop
---@param states clua.Array[]
---@param times integer
---@return clua.Array[]
local function in_kernel(self, states, times)
  local shape = core.broadcast_shape(table.unpack(states))
  for _ = 0, 4 * MOST_STATES do
    if times == 0 then return results_of(states, shape) end
    for k, state in ipairs(states) do states[k] = state:broadcast_to(shape) end
    local nexts, active = trace_turn(self, states)
    local grown = core.broadcast_shape(states[1], active, table.unpack(nexts))
    if not shapes.equal(grown, shape) then
      shape = grown
    elseif not keeps_dtypes(states, nexts) then
      states, times = plain_turn(self, states), times - 1
    else
      local results = {}
      for k, state in ipairs(states) do results[k] = cl.empty(shape, {dtype = state.dtype, context = state.context}) end
      core.loop(states, nexts, active, times, results)
      return results
    end
  end
  check.fail "the states' shapes and dtypes change in every turn"
  return states
end

---Lua numbers join the context of the arrays, and their precision if it is double.
---@param given any
---@return clua.Array[]
local function check_states(given)
  if type(given) ~= "table" then check.fail("the states must be a list, got %s", core.describe(given)) end
  local count, states, beside, is_double = check.length(given, "the states"), {}, nil, false
  if count < 1 or count > MOST_STATES then check.fail("there must be 1 to %d states, got %d", MOST_STATES, count) end
  for k = 1, count do
    if check.is_array(given[k]) then
      beside, is_double = beside or given[k], is_double or core.dtypes[given[k].dtype].real == "float64"
    end
  end
  for k = 1, count do
    local dtype = math.type(given[k]) == "float" and "float64" or check.is(given[k], "clua.complex") and "complex128"
    states[k] = beside and is_double and dtype and cl.full_like(beside, given[k], {dtype = dtype, shape = {}})
      or check.array(given[k], beside)
  end
  return states
end

---@param step any
---@param given any
---@param options any
---@return clua.Array ...
function api.functions.iterate(step, given, options)
  options = check.options(options, "times active")
  local self = {step = check.callable(step, "the step")}
  self.active = options.active and check.callable(options.active, "active")
  local times, states = check.integer(options.times, "times", 0), check_states(given)
  if times > MOST_TIMES then check.fail("times must be at most %d, got %d", MOST_TIMES, times) end
  local is_eager = not core.signature(nil) -- there is no key then
  if tracing.in_loop or tape.is_open() or is_eager then
    for _ = 1, times do states = plain_turn(self, states) end
    return table.unpack(results_of(states, core.broadcast_shape(table.unpack(states))))
  end
  return table.unpack(in_kernel(self, states, times))
end
