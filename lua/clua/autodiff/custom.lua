-- cl.custom_grad: a user's rule for a function.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local tape = require "clua.autodiff.tape"

---@param given any what the user's rule gave for argument k
---@param k integer
---@param argument clua.Array
---@return clua.Array?
local function check_gradient(given, k, argument)
  if given == nil then return nil end
  local gradient = check.array(given, argument)
  if not pcall(core.broadcast_shape, gradient, argument) then
    check.fail("a custom gradient for argument %d has shape %s, and the argument %s", k,
      check.shape_text(gradient.shape), check.shape_text(argument.shape))
  end
  return gradient
end

---An operation that gives its first argument, whose gradient goes both to that and, by `backward`, to the others. So
---what the function captures is differentiated as ever.
---@param backward function
---@return function
local function attachment(backward)
  local asked, gradients
  return tape.primitive(function(result) return core.alias(result:copy(), core.is_number(result)) end, {
    function(g) return g end,
    each = function(k, g, result, _, ...)
      if not rawequal(asked, g) then asked, gradients = g, table.pack(backward(g, result, ...)) end
      if gradients.n < k - 1 then check.fail("a custom gradient gave nothing for argument %d", k - 1) end
      return check_gradient(gradients[k - 1], k - 1, (select(k - 1, ...)))
    end,
  })
end

---@param f any
---@param backward any
---@return function
function api.functions.custom_grad(f, backward)
  check.callable(f, "f")
  check.callable(backward, "backward")
  return core.wrap("custom_grad", function(...)
    if not tape.is_open() then return f(...) end
    local hidden = table.pack(...)
    for k = 1, hidden.n do hidden[k] = check.is_array(hidden[k]) and cl.stop_gradient(hidden[k]) or hidden[k] end
    local results = table.pack(f(table.unpack(hidden, 1, hidden.n)))
    if results.n ~= 1 or not check.is_array(results[1]) then
      check.fail("the function must return one array, got %s", results.n == 1 and core.describe(results[1])
        or results.n .. " values")
    end
    return attachment(backward)(results[1], ...)
  end)
end
