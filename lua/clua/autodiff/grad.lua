-- cl.grad and its kin. The rules and the walk back are loaded at the first gradient.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"
local trees = require "clua.autodiff.trees"

local map = trees.map

---@param a clua.Array
---@return clua.Array
local function copy_of(a)
  return core.alias(a:copy(), core.is_number(a))
end

---The context for the numbers in an argument.
---@param arguments table as from table.pack
---@param position integer
---@return clua.Context?
local function context_near(arguments, position)
  for k = 1, arguments.n do
    if check.is_array(arguments[k]) then return arguments[k].context end
  end
  local found = trees.arrays(arguments[position])[1]
  return found and found.array.context
end

---What the function gets in place of an array or a number: the same values, in a storage of their own.
---@param value any
---@param position integer of the argument that holds it
---@param context? clua.Context
---@return clua.Array
local function stand_in(value, position, context)
  if math.type(value) then
    context = context or cl.current()
    return core.alias(cl.full({}, value, {dtype = dtypes.widest_float(context), context = context}), true)
  end
  if check.is_array(value) and dtypes.is_inexact(value.dtype) then return copy_of(value) end
  local found = check.is_array(value) and "an array of " .. value.dtype or core.describe(value)
  check.fail("argument %d must be float arrays or numbers to differentiate by, not integers or anything else; got %s",
    position, found)
  return value
end

---@param ... any what the function returned
---@return any
local function check_result(...)
  local result, wanted = ..., "the function must return one real number"
  if select("#", ...) ~= 1 then check.fail("%s, got %d values", wanted, select("#", ...)) end
  if math.type(result) then return result end
  if not check.is_array(result) then check.fail("%s, got %s", wanted, core.describe(result)) end
  if result.size ~= 1 or core.dtypes[result.dtype].kind ~= "float" then
    check.fail("%s, got %s of shape %s", wanted, result.dtype, check.shape_text(result.shape))
  end
  return result
end

---Runs `f` on a tape of its own.
---@param f function
---@param arguments table
---@param leaves clua.Array[] the stand-ins among those
---@return any value
---@return table<clua.Array, clua.Array> gradients of those that it depends on
local function differentiate(f, arguments, leaves)
  local readings = {}
  local value, result, self
  do
    local opened, closer = tape.open(require "clua.autodiff.intercept")
    local _ <close> = closer
    self = opened
    for k, leaf in ipairs(leaves) do readings[k] = tape.track(self, leaf) end
    local held = map(function(leaf) return core.alias(leaf) end, leaves)
    value = check_result(f(table.unpack(arguments, 1, arguments.n)))
    result = tape.read(self, value)
    for k, leaf in ipairs(held) do
      if select(2, core.identity(leaf)) ~= readings[k].variable.writes then
        check.fail "the function wrote to an argument that it is differentiated by: write to a copy"
      end
    end
  end
  if result then require "clua.autodiff.backward"(self, result) end
  local gradients = {}
  for k, reading in ipairs(readings) do
    local flat = reading.variable.gradient
    gradients[leaves[k]] = flat and flat:reshape(reading.shape):copy()
      or cl.zeros(reading.shape, {dtype = reading.dtype, context = reading.context})
  end
  return value, gradients
end

---@param options any
---@return integer[]
local function check_argnums(options)
  local given = check.options(options, "argnums").argnums
  local positions, seen = core.integers(given == nil and 1 or given, "argnums"), {}
  if #positions == 0 then check.fail "argnums names no argument" end
  for _, position in ipairs(positions) do
    if position < 1 or seen[position] then check.fail("argnums must name arguments once, from 1; got %d", position) end
    seen[position] = true
  end
  return positions
end

---@param f function
---@param positions integer[]
---@param arguments table as from table.pack
---@param with_value boolean
---@return any
---@return any ...
local function gradients_of(f, positions, arguments, with_value)
  local leaves, results, is_number = {}, {}, {}
  for k, position in ipairs(positions) do
    if position > arguments.n then check.fail("there is no argument %d to differentiate by", position) end
    local context = context_near(arguments, position)
    results[k] = map(function(value)
      leaves[#leaves + 1] = stand_in(value, position, context)
      is_number[leaves[#leaves]] = core.is_number(leaves[#leaves])
      return leaves[#leaves]
    end, arguments[position])
    arguments[position] = map(function(leaf) return leaf end, results[k])
  end
  local value, gradients
  do
    local _ <close> = tracing.set("symbolic", true)
    value, gradients = differentiate(f, arguments, leaves)
  end

  local wanted = {with_value and value or 0}
  for k, leaf in ipairs(leaves) do wanted[k + 1] = gradients[leaf] end
  if not tracing.symbolic and not tracing.in_loop then cl.eval(table.unpack(wanted)) end
  local function gradient_of(leaf) return is_number[leaf] and tracing.scalar(gradients[leaf]) or gradients[leaf] end
  for k, tree in ipairs(results) do results[k] = map(gradient_of, tree) end
  if not with_value then return table.unpack(results) end
  return math.type(value) and value or tracing.scalar(value), table.unpack(results)
end

for name, with_value in pairs {grad = false, value_and_grad = true} do
  ---@param f any
  ---@param options any
  ---@return function
  api.functions[name] = function(f, options)
    local positions = check.callable(f, "f") and check_argnums(options)
    return core.wrap(name, function(...) return gradients_of(f, positions, table.pack(...), with_value) end)
  end
end

---@param value any
---@return any
function api.functions.stop_gradient(value)
  return map(function(leaf)
    if check.is_array(leaf) then return tape.unseen(copy_of, leaf) end
    if not dtypes.is_scalar(leaf) then check.fail("expected arrays or numbers, got %s", core.describe(leaf)) end
    return leaf
  end, value)
end
