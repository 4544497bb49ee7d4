-- What cl.elementwise, cl.reduction and cl.scan share: a user's `args` and `preamble`, and functions around the
-- pieces of code that see them.
--
-- A const array that the code only reads as `x[i]` is an operand like any other in the expression graph, so it fuses
-- and is loaded in whatever way suits the device. Any other array arrives as a pointer.
local Scope = require "clua.custom.scope"
local check = require "clua.base.check"
local core = require "clua.core"
local ctext = require "clua.opencl.ctext"

---@class clua.custom.Stage a group of functions that share one list of operands
---@field texts table<string, string> the user's code, by its label
---@field usage table<string, clua.core.Usage> of each parameter

---@class clua.custom.Parameter: clua.core.Declaration
---@field what string names it in an error
---@field at_i boolean it is only used as `name[i]`
---@field always boolean and is so used for every i

---@class clua.custom.Plan how the parameters arrive, on one device
---@field types clua.core.CType[]
---@field fused table<integer, boolean> by position
---@field launch? fun(call: clua.custom.Call): any made on first use

---@class clua.custom.Body
---@field name string
---@field preamble string
---@field scope clua.custom.Scope
---@field parameters clua.custom.Parameter[]
---@field stages clua.custom.Stage[]
---@field first integer the position of the array that sets n
---@field write fun(plan?: clua.custom.Plan): string the owner's functions
---@field plans table<lightuserdata, {fusing: clua.custom.Plan, plain: clua.custom.Plan}> by compiler
local Body = {}
Body.__index = Body

local FREEDOM = {unused = 0, at_i = 1, freely = 2}

-- Reading the user's text

---@param text string
---@return boolean whether some of it may be skipped
local function has_branches(text)
  for word in ("if for while switch return goto"):gmatch "%a+" do
    if core.find_usage(text, word) ~= "unused" then return true end
  end
  return (text:find("?", 1, true) or text:find("&&", 1, true) or text:find("||", 1, true)) ~= nil
end

---A macro may stand for any use of any name.
---@param text string
---@param name string
---@return clua.core.Usage
function Body:usage_in(text, name)
  for _, macro in ipairs(self.scope.macros) do
    if core.find_usage(text, macro) ~= "unused" then return "freely" end
  end
  return core.find_usage(text, name)
end

---@param texts table<string, string>
---@return clua.custom.Stage
function Body:read_stage(texts)
  local usage = {}
  for _, parameter in ipairs(self.parameters) do
    local most = "unused"
    for _, text in pairs(texts) do
      local here = self:usage_in(text, parameter.name)
      if FREEDOM[here] > FREEDOM[most] then most = here end
      parameter.always = parameter.always or here == "at_i" and not has_branches(text)
    end
    usage[parameter.name], parameter.at_i = most, parameter.at_i and most ~= "freely"
  end
  return {texts = texts, usage = usage}
end

---@param args any
---@param taken string the names that no parameter may have
---@param name string
---@return clua.custom.Parameter[]
---@return integer first
local function read_parameters(args, taken, name)
  local parameters = core.parse_parameters(ctext.string(args, "args")) --[[@as clua.custom.Parameter[] ]]
  local first
  for k, parameter in ipairs(parameters) do
    if (" " .. taken .. " "):find(" " .. parameter.name .. " ", 1, true) then
      check.fail("the name '%s' is taken, so no argument can have it (reserved names: %s)", parameter.name, taken)
    end
    first = first or parameter.pointer and k
    parameter.at_i = parameter.pointer
    local star = parameter.pointer and " *" or ""
    parameter.what = ("parameter '%s' (%s%s) of %s"):format(parameter.name, parameter.type, star, name)
  end
  if not first then check.fail("args needs an array, such as 'float *x', to give n; got %s", core.describe(args)) end
  return parameters, first
end

---@param options table
---@return string
function Body.preamble_of(options)
  return Scope.quote("preamble", options.preamble == nil and "" or ctext.string(options.preamble, "preamble"))
end

---The owner then sets `write`.
---@param args any
---@param taken string the names that no parameter may have
---@param stages table<string, string>[] the texts of each
---@param about {name: any, preamble: string, others?: string} `others` is code that sees no arguments
---@return clua.custom.Body
function Body.new(args, taken, stages, about)
  local body = setmetatable({name = ctext.identifier(about.name, "name"), preamble = about.preamble, stages = {}}, Body)
  local code = about.others or ""
  for _, texts in ipairs(stages) do
    for _, text in pairs(texts) do code = code .. " " .. text end
  end
  body.scope = Scope.new(about.preamble, "_of_user", code)
  body.parameters, body.first = read_parameters(args, taken, body.name)
  for k, texts in ipairs(stages) do body.stages[k] = body:read_stage(texts) end
  body.plans = {}
  return body
end

-- Writing functions. Without a plan they take every parameter as the user declared it, which is how they are checked.

---One of a stage's texts, with the subscripts of fused arrays gone.
---@param stage clua.custom.Stage
---@param label string
---@param plan? clua.custom.Plan
---@return string
function Body:text(stage, label, plan)
  local text = stage.texts[label]
  for k, parameter in ipairs(self.parameters) do
    if plan and plan.fused[k] then text = core.blank_subscripts(text, parameter.name) end
  end
  return text
end

---@class clua.custom.Interface how a stage's operands reach the user's code
---@field parameters string of the functions
---@field arguments string passes them on
---@field locals string gives them the user's names and types
---@field positions integer[] of the parameters among the operands, which then end with n and i as needed
---@field n boolean
---@field i boolean

---@param parameter clua.custom.Parameter
---@param ctype clua.core.CType
---@param fused boolean
---@return string type of the operand
---@return string value of the user's variable, with %s for the operand
local function passage(parameter, ctype, fused)
  if fused or not parameter.pointer and ctype.lanes == 1 then return core.dtypes[ctype.dtype].computed, "%s" end
  local const = (parameter.const or not parameter.pointer) and "const " or ""
  local cast = ("%s(global %s%s *)%%s"):format(parameter.pointer and "" or "*", const, parameter.type)
  return ("global %svoid *"):format(const), cast
end

---@param parameter clua.custom.Parameter
---@param fused? boolean
---@return string
local function declare(parameter, fused)
  local typed = (parameter.const and "const " or "") .. parameter.type
  return (parameter.pointer and not fused and "global %s *%s" or "%s %s"):format(typed, parameter.name)
end

---@param stage clua.custom.Stage
---@param plan clua.custom.Plan
---@param name string
---@return boolean
function Body:stage_uses(stage, plan, name)
  for label in pairs(stage.texts) do
    if self:usage_in(self:text(stage, label, plan), name) ~= "unused" then return true end
  end
  return false
end

---@param stage clua.custom.Stage
---@param plan? clua.custom.Plan
---@return clua.custom.Interface
function Body:interface(stage, plan)
  local declared, names, locals, positions, has_array = {}, {}, {}, {}, false
  local function add(declaration, name) declared[#names + 1], names[#names + 1] = declaration, name end
  for k, parameter in ipairs(self.parameters) do
    if not plan then
      add(declare(parameter), parameter.name)
    elseif stage.usage[parameter.name] ~= "unused" then
      local name, operand, value = "clua_" .. k, passage(parameter, plan.types[k], plan.fused[k])
      add(operand .. " " .. name, name)
      locals[#locals + 1] = ("    %s = %s;\n"):format(declare(parameter, plan.fused[k]), value:format(name))
      positions[#positions + 1], has_array = k, has_array or plan.fused[k]
    end
  end
  local n = not plan or self:stage_uses(stage, plan, "n")
  local i = not plan or not has_array or self:stage_uses(stage, plan, "i")
  if n then add("const long n", "n") end
  if i then add("const long i", "i") end
  return {parameters = table.concat(declared, ", "), arguments = table.concat(names, ", "),
    locals = table.concat(locals), positions = positions, n = n, i = i}
end

---A function that runs one of a stage's texts.
---@param head string its declaration, up to the operands
---@param stage clua.custom.Stage
---@param label string
---@param plan? clua.custom.Plan
---@param form? string what surrounds the text
---@return string
function Body:statements(head, stage, label, plan, form)
  local interface, code = self:interface(stage, plan), Scope.quote(label, self:text(stage, label, plan))
  local opening = ('#line 1 "args"\n%s%s) {\n%s'):format(head, interface.parameters, interface.locals)
  return opening .. (form or "    {%s;}"):format(code) .. "\n}\n"
end

---The same for a text that is a value to return.
---@param head string
---@param stage clua.custom.Stage
---@param label string
---@param plan? clua.custom.Plan
---@return string
function Body:expression(head, stage, label, plan)
  return self:statements(head, stage, label, plan, "    return (%s);")
end

---The preamble and the owner's functions, in their scope.
---@param plan clua.custom.Plan
---@return string
function Body:source(plan)
  return self.scope:enclose(self.preamble .. self.write(plan))
end

---Checks the code, once for each device. The plain plan is for calls whose arrays are buffers, or do not all have n
---elements.
---@param context clua.Context
---@return {fusing: clua.custom.Plan, plain: clua.custom.Plan}
function Body:plans_for(context)
  local compiler = core.compiler_of(context)
  if self.plans[compiler] then return self.plans[compiler] end
  local types, fused = self.scope:check(context, self.preamble .. self.write(), self.parameters), {}
  for k, parameter in ipairs(self.parameters) do
    if types[k].size == 0 and not (parameter.pointer and parameter.type == "void") then
      check.fail("%s must be a number, a vector, a struct or a pointer to one", parameter.what)
    end
    fused[k] = parameter.at_i and parameter.const and types[k].lanes == 1 and types[k].dtype ~= "float16"
  end
  self.plans[compiler] = {fusing = {types = types, fused = fused}, plain = {types = types, fused = {}}}
  return self.plans[compiler]
end

return Body
