-- Arguments that several of NumPy's functions take alike.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local template = require "clua.base.template"
local tracing = require "clua.functions.tracing"

local arguments = {}

---Whether the value is a table of options, and not a list.
---@param value any
---@return boolean
function arguments.are_options(value)
  return check.is_table(value) and rawget(value, 1) == nil
end

---The options of a function whose first keyword parameter is an array, which may also stand before them: `cov(x, y)`.
---@param first any
---@param second any
---@param known string as for `check.options`, with that parameter first
---@return table<string, any>
function arguments.options(first, second, known)
  if not (check.is_array(first) or check.is_table(first) and not arguments.are_options(first)) then
    if second ~= nil then check.fail("too many arguments: %s follows the options", core.describe(second)) end
    return check.options(first, known)
  end
  local options = {[known:match "%S+"] = first}
  for key, value in next, check.options(second, known:match " (.*)") do options[key] = value end
  return options
end

---The values as arrays. Lua values take the context and the precision of the most precise array among them.
---@param ... any
---@return clua.Array ...
function arguments.arrays(...)
  local values, model = table.pack(...), nil
  for k = 1, values.n do
    local a = values[k]
    if check.is_array(a) and (not model or dtypes.is_inexact(a.dtype) and core.promote(a, model) ~= model.dtype) then
      model = a
    end
  end
  for k = 1, values.n do values[k] = model and dtypes.beside(values[k], model) or check.array(values[k]) end
  return table.unpack(values, 1, values.n)
end

---A real array as it is; a Lua list as one that keeps all the digits that the device can.
---@param given any
---@param name string
---@param context clua.Context
---@return clua.Array
function arguments.numbers(given, name, context)
  if check.is_array(given) then return check.real(given, name) end
  if not check.is_table(given) then check.fail("%s must be numbers, got %s", name, core.describe(given)) end
  local a = check.real(cl.array(given, {context = context}), name)
  return dtypes.is_inexact(a.dtype) and cl.array(given, {dtype = dtypes.widest_float(context), context = context}) or a
end

---Refuses values that only the device knows. This waits for it; in a compiled function the error comes when a result
---is read.
---@param is_allowed clua.Array
---@param name string of the parameter, in at most 8 letters
---@param rule string what it must do, for the message
---@param values? clua.Array in the shape of `is_allowed`, of which the message shows the first bad one
function arguments.require(is_allowed, name, rule, values)
  if tracing.in_loop or is_allowed.size == 0 then return end
  if tracing.recorded then
    local report = template("kernels/lib/parameter.cl", {}, {name = "check_parameter", cost = 1, faults = true})
    core.run(report, is_allowed, (("i8"):unpack(("c8"):pack(name))))
  elseif not is_allowed:all() then
    local first = values and cl.stop_gradient(values):take(is_allowed:argmin {keepdims = true})
    check.fail("%s must %s%s", name, rule, first and (", got %.9g"):format(first:item()) or "")
  end
end

return arguments
