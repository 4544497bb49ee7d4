-- cl.custom_grad: a user's rule for a function.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local trees = require "clua.autodiff.trees"

---@alias clua.Place {array: clua.Array, path: any[]} an array among the arguments: its path starts with the position

---The part of what the user's rule returned that belongs to one array, as an array of its own.
---@param gradients table as from table.pack
---@param place clua.Place
---@param result clua.Array
---@return clua.Array?
local function gradient_at(gradients, place, result)
  local position, given = place.path[1], gradients
  if gradients.n < position then check.fail("a custom gradient gave nothing for argument %d", position) end
  for _, key in ipairs(place.path) do
    if not check.is_container(given) then check.fail("a custom gradient for argument %d must be a table", position) end
    given = given[key]
    if given == nil then return nil end
  end
  local gradient = check.array(given, place.array)
  local fits, shape = pcall(core.broadcast_shape, gradient, place.array)
  if not (fits and (shapes.equal(shape, place.array.shape) or shapes.equal(shape, result.shape))) then
    check.fail("a custom gradient for argument %d has shape %s, and the argument %s", position,
      check.shape_text(gradient.shape), check.shape_text(place.array.shape))
  end
  return gradient:copy()
end

---The arguments, with each array replaced by what `f` makes of it.
---@param f fun(a: clua.Array): clua.Array
---@param arguments table as from table.pack
---@return any ...
local function with_arrays(f, arguments)
  local function replace(leaf) return check.is_array(leaf) and f(leaf) or leaf end
  local mapped = {}
  for k = 1, arguments.n do
    mapped[k] = #trees.arrays(arguments[k]) > 0 and trees.map(replace, arguments[k]) or arguments[k]
  end
  return table.unpack(mapped, 1, arguments.n)
end

---A copy of the result, whose gradient goes both to that and, by `backward`, to the arguments. So what the function
---captures is differentiated as ever.
---@param result clua.Array
---@param arguments table as from table.pack
---@param backward function
---@return clua.Array
local function attach(result, arguments, backward)
  local places, arrays, last_g, gradients = trees.arrays(arguments), {}, nil, {}
  for k, place in ipairs(places) do arrays[k] = place.array end
  arguments = table.pack(with_arrays(function(a) return a end, arguments)) -- the caller may change its tables
  local rule = {function(g) return g end}

  ---`backward` runs once for all the arrays, and gets them as the tape kept them.
  function rule.each(k, g, kept_result, _, ...)
    if not rawequal(last_g, g) then
      local kept = {}
      for place, a in ipairs {...} do kept[arrays[place]] = a end
      last_g = g
      gradients = table.pack(backward(g:copy(), kept_result, with_arrays(function(a) return kept[a] end, arguments)))
    end
    return gradient_at(gradients, {array = select(k - 1, ...), path = places[k - 1].path}, kept_result)
  end
  ---@type function
  local copy = function(a) return core.alias(a:copy(), core.is_number(a)) end
  return tape.primitive(copy, rule)(result, table.unpack(arrays))
end

---@param f any
---@param backward any
---@return function
function api.functions.custom_grad(f, backward)
  check.callable(f, "f")
  check.callable(backward, "backward")
  return core.wrap("custom_grad", function(...)
    local arguments = table.pack(...)
    if not tape.is_open() or #trees.arrays(arguments) == 0 then return f(...) end
    local results = table.pack(f(with_arrays(cl.stop_gradient, arguments)))
    if results.n ~= 1 or not check.is_array(results[1]) then
      check.fail("the function must return one array, got %s", results.n == 1 and core.describe(results[1])
        or results.n .. " values")
    end
    return attach(results[1], arguments, backward)
  end)
end
