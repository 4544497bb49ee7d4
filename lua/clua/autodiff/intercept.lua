-- Every call of a C function passes through here while a tape is open, so one with no rule cannot go unnoticed.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local elementwise = require "clua.autodiff.elementwise"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"

-- These describe an array, or give a view of it.
local EXEMPT = check.set_of [[shape dtype ndim size itemsize nbytes context offset strides __len T slice restride buffer
  sub asarray eval explain plan is_pending promote broadcast_shape integers describe raise __lt __le snippet_name]]
local TAKE_VALUES_AWAY = check.set_of "item totable tobytes __pairs read image"
local WRITE = check.set_of "run launch scan_into __call write fill copy_from assign"

local OPERATORS = {__add = "add", __sub = "subtract", __mul = "multiply", __div = "divide", __pow = "pow",
  __mod = "remainder", __idiv = "floor_divide", __unm = "negative"}

---@param g clua.Array
---@return clua.Array
local function same(g) return g end

local COPY, ASSIGN = {same, keeps = {}}, {[2] = same, keeps = {}, writes = true}

---@type table<string, clua.Rule>
local RULES = {
  copy = COPY, astype = COPY, array = COPY, to = COPY, transpose = COPY, broadcast_to = COPY,
  reshape = {function(g, _, a) return g:reshape(a.shape) end, keeps = {}},
  full = {[2] = same, keeps = {}},
}

---The arrays and buffers among the arguments, also in a snippet's operands and their lists, as arrays.
---@param values table
---@param found clua.Array[]
---@param depth integer
---@return clua.Array[]
local function arrays_in(values, found, depth)
  for _, value in next, values do
    if check.is_array(value) then found[#found + 1] = value end
    if check.is(value, "clua.buffer") then found[#found + 1] = cl.asarray(value, "uint8") end
    if depth < 3 and check.is_container(value) then arrays_in(value, found, depth + 1) end
  end
  return found
end

---What to call the operation in an error.
---@param name string
---@param ... any its arguments
---@return string
local function title_of(name, ...)
  if name == "launch" or name == "lapack" then return "this function" end
  local first = ...
  if check.is(first, "clua.snippet") then
    return (core.snippet_name(first):gsub("_" .. ("%x"):rep(16) .. "%w*$", ""))
  end
  return check.is(first, "clua.kernel") and tostring(first):gsub(":", "") or name
end

---@param self clua.Tape
---@param a clua.Array
---@return boolean
local function is_tracked(self, a)
  return self.variables[core.identity(a)] ~= nil
end

---What such a call makes or writes from tracked arrays is refused only if a gradient reaches it.
---@param name string
---@param call function
---@param ... any
---@return any ...
local function without_rule(name, call, ...)
  local self <close> = tape.set_aside()
  local arrays, writes, tracked = arrays_in({...}, {}, 1), {}, false
  for k, a in ipairs(arrays) do
    if WRITE[name] then tape.preserve(self, a) end
    tracked, writes[k] = tracked or is_tracked(self, a), select(2, core.identity(a))
  end
  if not tracked then return call(...) end
  if TAKE_VALUES_AWAY[name] or check.is((...), "clua.image") then
    check.fail "cl.grad cannot follow values out of an array: keep them in it, or take its cl.stop_gradient"
  end
  local results, made = table.pack(call(...)), {}
  for k, a in ipairs(arrays) do
    if select(2, core.identity(a)) ~= writes[k] then made[#made + 1] = a end
  end
  if check.is_array(results[1]) and dtypes.is_inexact(results[1].dtype) then made[#made + 1] = results[1] end
  for _, a in ipairs(made) do
    tape.track(self, a, tape.refusal("cl.grad has no rule for %s: give it one with cl.custom_grad, or hide it with "
      .. "cl.stop_gradient", title_of(name, ...)))
  end
  return table.unpack(results, 1, results.n)
end

---A list that holds arrays becomes an array where the tape can see it. The first try only finds its dtype.
---@param list any
---@param options? any cl.array's
---@return any
local function assembled(list, options)
  if type(list) ~= "table" or not tracing.holds_arrays(list) then return list end
  local model = tape.unseen(cl.array, list, options)
  return tracing.assemble(list, model.dtype, model.context)
end

---@param name string
---@param call function
---@param ... any
---@return any ...
local function intercept(name, call, ...)
  local rule = elementwise[OPERATORS[name] or name] or RULES[name]
  if (name == "assign" or name == "fill") and check.is_array((...)) then rule = ASSIGN end
  if name == "__tostring" then return tape.unseen(call, ...) end
  if not rule then return without_rule(name, call, ...) end
  local arguments = table.pack(...)
  local options = name == "array" and arguments[2] or nil
  for k = 1, arguments.n do arguments[k] = rule[k] and assembled(arguments[k], options) or arguments[k] end
  return tape.apply(rule, call, table.unpack(arguments, 1, arguments.n))
end

---Tells C whether a tape is open.
---@param open? clua.Tape
return function(open)
  core.intercept(open and intercept, EXEMPT)
end
