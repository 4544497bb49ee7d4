-- cl.ufunc: a user's function of numbers, as a node of the expression graph.
local Scope = require "clua.custom.scope"
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local ctext = require "clua.opencl.ctext"
local dtypes = require "clua.base.dtypes"

local Ufunc = require "clua.base.class"("ufunc", true)

local COMPLEX = {float2 = "complex64", double2 = "complex128"}
local RANK = {bool = 1, unsigned = 1, signed = 1, float = 2, complex = 3}

---@class clua.custom.Slot a parameter, or the result
---@field type clua.core.CType
---@field dtype string
---@field what string names it in an error

---@param declaration clua.core.Declaration
---@param ctype clua.core.CType
---@param what string
---@return clua.custom.Slot
local function make_slot(declaration, ctype, what)
  local dtype = COMPLEX[ctype.name] or ctype.lanes == 1 and ctype.dtype
  if not dtype then
    check.fail("%s is %s, but must be a scalar, or float2 or double2 for a complex number", what, declaration.type)
  end
  return {type = ctype, dtype = dtype, what = ("%s (%s)"):format(what, declaration.type)}
end

---An array may change its size or widen its kind on the way in, but never lose a fraction or an imaginary part.
---@param slot clua.custom.Slot
---@param value any
---@param context clua.Context
---@return clua.core.Operand
local function make_operand(slot, value, context)
  if dtypes.is_scalar(value) then
    local real_for_complex = slot.type.lanes == 2 and type(value) ~= "userdata"
    core.pack(slot.type, real_for_complex and {value, 0} or value, slot.what)
    return {value = value, dtype = slot.dtype}
  end
  if type(value) == "table" then value = cl.array(value, {dtype = slot.dtype, context = context}) end
  if not check.is_array(value) then
    check.fail("%s takes an array or a number, got %s", slot.what, core.describe(value))
  end
  local dtype = value.dtype
  if dtype == slot.dtype then return value end
  if RANK[core.dtypes[dtype].kind] > RANK[core.dtypes[slot.dtype].kind] then
    check.fail("%s cannot take an array of %s (astype converts)", slot.what, dtype)
  end
  return value:astype(slot.dtype)
end

---@param snippet clua.core.Snippet
---@param slots clua.custom.Slot[] the parameters, then the result
---@param values table
---@param context clua.Context
---@return clua.Array
local function apply(snippet, slots, values, context)
  local has_array = false
  for k = 1, values.n do
    values[k] = make_operand(slots[k], values[k], context)
    has_array = has_array or check.is_array(values[k])
  end
  if not has_array then values[1] = cl.full({}, values[1].value, {dtype = slots[1].dtype, context = context}) end
  return core.call(snippet, slots[#slots].dtype, table.unpack(values, 1, values.n))
end

---@param text string
---@return clua.core.Declaration[] # the parameters, then the result
local function read_declarations(text)
  local result, declarations = core.parse_function(text)
  if #declarations == 0 then check.fail("%s must have at least one parameter", result.name) end
  declarations[#declarations + 1] = result
  for _, declaration in ipairs(declarations) do
    if declaration.pointer or declaration.type == "void" then
      check.fail("%s must take and return numbers, but '%s' is %s; cl.elementwise takes pointers", result.name,
        declaration.name, declaration.pointer and "a pointer" or "void")
    end
  end
  return declarations
end

---@param text any
---@return clua.Ufunc
function api.functions.ufunc(text)
  local declarations = read_declarations(ctext.string(text, "the source"))
  local count, name = #declarations - 1, declarations[#declarations].name
  local scope, source = Scope.new(text, "_" .. core.digest(text):sub(1, 16)), Scope.quote(name, text)
  local snippet = core.snippet {source = scope:enclose(source), name = scope:outer_name(name)}
  local slots_for = {}

  ---@param context clua.Context
  ---@return clua.custom.Slot[]
  local function find_slots(context)
    local slots = {}
    for k, ctype in ipairs(scope:check(context, source, declarations)) do
      local what = k > count and "the result" or ("parameter '%s'"):format(declarations[k].name)
      slots[k] = make_slot(declarations[k], ctype, what .. " of " .. name)
    end
    slots_for[core.compiler_of(context)] = slots
    return slots
  end

  return Ufunc.new {call = function(...)
    local values = table.pack(...)
    ctext.check_count(name, declarations, count, values.n)
    local beside = check.first_array(...)
    local context = beside and beside.context or cl.current()
    return apply(snippet, slots_for[core.compiler_of(context)] or find_slots(context), values, context)
  end}
end
