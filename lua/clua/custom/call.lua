-- One call of a cl.elementwise, a cl.reduction or a cl.scan: from the user's arguments to a skeleton's operands.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local ctext = require "clua.opencl.ctext"

---@class clua.custom.Call
---@field context clua.Context
---@field n integer
---@field plan clua.custom.Plan
---@field copies? table<clua.Array, clua.Array> of the written views that a pointer cannot point into
---@field [integer] any the arguments, and then their operands
local Call = {}
Call.__index = Call

---Checks the arrays, and settles n and the plan.
---@param body clua.custom.Body
---@return table<integer, boolean> # which of them a pointer can point into
function Call:measure(body)
  local plans, addressable = body:plans_for(self.context), {}
  local fusing, parameters = plans.fusing, body.parameters
  self.plan = fusing
  for k = body.first, #parameters do
    local parameter = parameters[k]
    if parameter.pointer then
      local count, direct = core.pointee(fusing.types[k], self[k], not parameter.const, parameter.what, self.context)
      addressable[k] = direct
      if k == body.first then self.n = count end
      if parameter.always and count < self.n then
        local first = parameters[body.first].name
        check.fail("%s has %d elements, but n is %d, the size of '%s'", parameter.what, count, self.n, first)
      end
      if fusing.fused[k] and (count ~= self.n or not check.is_array(self[k])) then self.plan = plans.plain end
    end
  end
  return addressable
end

---@param parameter clua.custom.Parameter
---@param value any an array or a buffer
---@param addressable boolean
---@return clua.core.Operand
function Call:pointer_operand(parameter, value, addressable)
  local array = check.is_array(value) and value or cl.asarray(value, "uint8")
  if parameter.const then return {read = addressable and array or array:copy()} end
  if addressable then return {write = array} end
  self.copies = self.copies or {}
  self.copies[array] = self.copies[array] or array:copy()
  return {write = self.copies[array]}
end

---A vector or a struct travels in memory of its own.
---@param parameter clua.custom.Parameter
---@param ctype clua.core.CType
---@param value any
---@return clua.core.Operand
function Call:value_operand(parameter, ctype, value)
  local bytes = core.pack(ctype, value, parameter.what)
  if ctype.lanes == 1 then return {value = core.unpack(ctype, bytes, 0), dtype = ctype.dtype} end
  return {read = cl.frombytes(bytes, "uint8", #bytes, {context = self.context})}
end

---@param body clua.custom.Body
---@param ... any the user's arguments
---@return clua.custom.Call
function Call.new(body, ...)
  local call, parameters = setmetatable({...}, Call), body.parameters
  ctext.check_count(body.name, parameters, #parameters, select("#", ...))
  call.context = core.context_of(call[body.first], parameters[body.first].what)
  local addressable = call:measure(body)
  for k = 1, #parameters do
    local parameter, value = parameters[k], call[k]
    if call.plan.fused[k] then
      call[k] = value.ndim == 1 and value or value:reshape(call.n)
    elseif parameter.pointer then
      call[k] = call:pointer_operand(parameter, value, addressable[k])
    else
      call[k] = call:value_operand(parameter, call.plan.types[k], value)
    end
  end
  return call
end

---@param interface clua.custom.Interface
---@return clua.core.Operand[]
function Call:operands(interface)
  local operands, positions = {}, interface.positions
  for k = 1, #positions do operands[k] = self[positions[k]] end
  if interface.n then operands[#operands + 1] = self.n end
  if interface.i then operands[#operands + 1] = core.index(self.context, {self.n}) end
  return operands
end

---Writes the copies back to their views.
---@param ... any
---@return any ... the same
function Call:finish(...)
  if not self.copies then return ... end
  for view, copy in pairs(self.copies) do
    view:assign(copy)
    copy:free()
  end
  return ...
end

---The function that the user calls.
---@param body clua.custom.Body
---@param generate fun(plan: clua.custom.Plan): fun(call: clua.custom.Call): any makes what launches a plan
---@return function
return function(body, generate)
  return function(...)
    local call = Call.new(body, ...)
    local plan = call.plan
    plan.launch = plan.launch or generate(plan)
    return call:finish(plan.launch(call))
  end
end
