-- The state that cl.compile, cl.iterate and cl.grad are in while they run a user's function, and what C calls then.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

---What a recording does on the host around each replay, and its own notes by whatever they are about.
---@class clua.Recorded
---@field before fun()[]
---@field after fun()[]
---@field notes table<any, any>

---@class clua.tracing
---@field symbolic boolean whether a total or an element is an array that stands for a number
---@field recorded? clua.Recorded while cl.compile records
---@field in_loop boolean while cl.iterate runs its step
local tracing = {symbolic = false, in_loop = false}

-- Arithmetic between Lua numbers does not wrap at an array's width.
local WIDER = {float16 = "float32"}
for dtype in ("int8 int16 int32 uint8 uint16 uint32"):gmatch "%S+" do WIDER[dtype] = "int64" end

local Restorer = {}

---@param saved {name: string, value: any}
function Restorer.__close(saved)
  tracing[saved.name] = saved.value
  core.set_tracing(tracing.symbolic)
end

---Sets one of the fields until the result is closed.
---@param name "symbolic"|"recorded"|"in_loop"
---@param value any
---@return table
function tracing.set(name, value)
  local restorer = setmetatable({name = name, value = tracing[name]}, Restorer)
  tracing[name] = value
  core.set_tracing(tracing.symbolic)
  return restorer
end

local Resumer = {}

---@param paused {recorded: clua.Recording}
function Resumer.__close(paused)
  tracing.recorded = paused.recorded
  core.pause_recording(paused.recorded.handle, false)
end

---Until the result is closed, work is done once and for all, and not at each replay. It may read only arrays from
---before the recording, which never change.
---@return table
function tracing.pause_recording()
  local paused = {recorded = tracing.recorded --[[@as clua.Recording]]}
  core.pause_recording(paused.recorded.handle, true)
  tracing.recorded = nil
  return setmetatable(paused, Resumer)
end

---What a function returns for a result of one element: a Lua value, or an array that stands for one. A boolean is
---always read, since `if` would take any array for true.
---@param a clua.Array
---@return any
function tracing.scalar(a)
  if not tracing.symbolic or a.dtype == "bool" then return a:item() end
  return core.alias(a:reshape {}:astype(WIDER[a.dtype] or a.dtype), true)
end

---The same for an index that names one element. An integer has no gradient, so it is read if that can be done.
---@param a clua.Array
---@return any
function tracing.element(a)
  if tracing.recorded or dtypes.is_inexact(a.dtype) then return tracing.scalar(a) end
  return a:item()
end

---The fields of a complex value, for an array that stands for one.
---@param a clua.Array
---@param key string
---@return clua.Array?
function tracing.field(a, key)
  local part = dtypes.is_complex(a.dtype) and (key == "re" and core.ops.real or key == "im" and core.ops.imag)
  return part and core.alias(part(a), true) or nil
end

---`target[key] = value`, by the method that cl.grad sees.
---@param view clua.Array
---@param value any
function tracing.assign(view, value)
  view:assign(value)
end

---Whether a nested list has an array among its entries.
---@param value any
---@param depth? integer
---@return boolean
function tracing.holds_arrays(value, depth)
  if type(value) ~= "table" or depth == 8 then return check.is_array(value) end
  for k = 1, rawlen(value) do
    local entry = rawget(value, k)
    if type(entry) ~= "number" and tracing.holds_arrays(entry, (depth or 0) + 1) then return true end
  end
  return false
end

---`cl.array` of a nested list that is known to be regular, as an expression in the arrays among its entries.
---@param list any
---@param dtype string
---@param context clua.Context
---@return clua.Array
function tracing.assemble(list, dtype, context)
  if not tracing.holds_arrays(list) then return cl.array(list, {dtype = dtype, context = context}) end
  if check.is_array(list) then return dtypes.cast(list.context == context and list or list:to(context), dtype) end
  local pieces = {}
  for k = 1, rawlen(list) do pieces[k] = tracing.assemble(rawget(list, k), dtype, context) end
  return cl.stack(pieces)
end

return tracing
