-- While cl.grad runs a function, a tape notes each operation on a *tracked* array, which is one that depends on what
-- is being differentiated by. It follows storages and not arrays, so views need no rules, and a write gives its
-- storage a new variable. Nested gradients have a tape each: an operation runs with the innermost set aside, so that
-- the next one out sees it too.
local check = require "clua.base.check"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

---How to differentiate an operation. Entry k gives the gradient by argument k, from the result's gradient `g`, the
---result and the arguments. What it gives is summed or broadcast to that argument's shape, and cast to its dtype. A
---complex gradient is that by the real part plus i times that by the imaginary part.
---@class clua.Rule
---@field [integer] fun(g: clua.Array, result: any, ...: any): clua.Array?
---@field each? fun(k: integer, g: clua.Array, result: any, ...: any): clua.Array? for any argument with no entry
---@field keeps? table<integer, integer[]> for each entry, the arguments whose values it reads, 0 being the result. It
---gets only the shape, dtype and context of the others. Without this it gets them all.
---@field writes? boolean it writes its first argument, which is its result. Entry 1 gives the gradient by what that
---held before, or there is none.

---The content of one storage between two writes.
---@class clua.Variable
---@field dtype string
---@field bytes integer
---@field writes integer the storage's count of them
---@field refusal? string the error, if a gradient reaches it
---@field gradient? clua.Array 1-D

---A view of a variable.
---@class clua.Reading
---@field variable clua.Variable
---@field dtype string
---@field shape integer[]
---@field strides integer[]
---@field offset integer
---@field context clua.Context

---@class clua.Entry
---@field rule clua.Rule
---@field inputs table<integer, clua.Reading> by argument
---@field output clua.Reading
---@field values table the arguments as from table.pack, and the result at 0

---@class clua.Tape
---@field outer? clua.Tape
---@field variables table<integer, clua.Variable> by storage
---@field entries clua.Entry[]
---@field kept table<integer, {values: table, place: integer}[]> by storage, the rules' views of it
---@field switch fun(tape?: clua.Tape)

local tape = {}

---@type clua.Tape?
local current

local Tape = {}

---@param self clua.Tape
function Tape.__close(self)
  current = self
  self.switch(self)
end

---@return boolean
function tape.is_open()
  return current ~= nil
end

---Makes the next tape out the current one, until the result is closed.
---@return clua.Tape
function tape.set_aside()
  local self = current --[[@as clua.Tape]]
  current = self.outer
  self.switch(current)
  return self
end

---Opens a tape, until the second result is closed.
---@param switch fun(tape?: clua.Tape) is told of each change of the current one
---@return clua.Tape
---@return table
function tape.open(switch)
  local self = setmetatable({outer = current, variables = {}, entries = {}, kept = {}, switch = switch}, Tape)
  local closer = setmetatable({}, {__close = function()
    current = self.outer
    switch(current)
  end})
  Tape.__close(self)
  return self, closer
end

---Calls `f` with no tape open.
---@param f function
---@param ... any
---@return any ...
function tape.unseen(f, ...)
  if not current then return f(...) end
  local _ <close> = tape.set_aside()
  return tape.unseen(f, ...)
end

---The error that the user's line would get now.
---@param format string
---@param ... any
---@return string
function tape.refusal(format, ...)
  return (select(2, pcall(check.fail, format, ...)))
end

---@param variable clua.Variable
---@param a clua.Array
---@return clua.Reading
local function reading_of(variable, a)
  return {variable = variable, dtype = a.dtype, shape = a.shape, strides = a.strides, offset = a.offset,
    context = a.context}
end

---Gives the array's storage a new variable.
---@param self clua.Tape
---@param a clua.Array
---@param refusal? string
---@return clua.Reading
function tape.track(self, a, refusal)
  local storage, writes, bytes = core.identity(a)
  self.variables[storage] = {dtype = a.dtype, bytes = bytes, writes = writes, refusal = refusal}
  return reading_of(self.variables[storage], a)
end

---Nil unless the value is a tracked array.
---@param self clua.Tape
---@param value any
---@return clua.Reading?
function tape.read(self, value)
  if not check.is_array(value) then return nil end
  local storage, writes = core.identity(value)
  local variable = self.variables[storage]
  if not variable or not dtypes.is_inexact(value.dtype) then return nil end
  if variable.writes ~= writes then
    return tape.track(self, value, tape.refusal "cl.grad cannot follow a write that was made to this array's memory")
  end
  if core.dtypes[variable.dtype].real == core.dtypes[value.dtype].real then return reading_of(variable, value) end
  local refusal = tape.refusal("cl.grad has no rule for a view of %s as %s", variable.dtype, value.dtype)
  return reading_of({dtype = value.dtype, bytes = variable.bytes, writes = writes, refusal = refusal}, value)
end

---Before a write to the array's storage, gives copies to the rules that need its values.
---@param self clua.Tape
---@param a clua.Array
function tape.preserve(self, a)
  local storage = core.identity(a)
  for _, kept in ipairs(self.kept[storage] or {}) do
    local view = kept.values[kept.place]
    kept.values[kept.place] = core.alias(view:copy(), core.is_number(view))
  end
  self.kept[storage] = nil
end

---Replaces an array among the values by a view of its own, which nobody can free, or by its description.
---@param self clua.Tape
---@param values table
---@param place integer
---@param is_needed? boolean
local function keep(self, values, place, is_needed)
  local a = values[place]
  if not check.is_array(a) then return end
  if not is_needed then
    values[place] = {shape = a.shape, dtype = a.dtype, context = a.context}
    return
  end
  local storage = core.identity(a)
  values[place], self.kept[storage] = core.alias(a, core.is_number(a)), self.kept[storage] or {}
  table.insert(self.kept[storage], {values = values, place = place})
end

local EVERY = setmetatable({}, {__index = function() return true end})

---@param rule clua.Rule
---@param inputs table<integer, clua.Reading>
---@return table<integer, boolean>
local function needed_values(rule, inputs)
  if not rule.keeps then return EVERY end
  local needed = {}
  for k in next, inputs do
    for _, place in ipairs(rule.keeps[k] or {}) do needed[place] = true end
  end
  return needed
end

---Calls `f`, and notes it on the current tape by its rule.
---@param rule clua.Rule
---@param f function
---@param ... any
---@return any
function tape.apply(rule, f, ...)
  local self <close> = tape.set_aside()
  local values, inputs = table.pack(...), {}
  for k = 1, values.n do
    if rule[k] or rule.each or k == 1 and rule.writes then inputs[k] = tape.read(self, values[k]) end
  end
  local is_tracked, needed = next(inputs) ~= nil, needed_values(rule, inputs)
  for k = 1, is_tracked and values.n or 0 do keep(self, values, k, needed[k]) end
  if rule.writes then tape.preserve(self, (...)) end

  local result = f(...)
  local written = rule.writes and (...) or result
  if not is_tracked or not check.is_array(written) or not dtypes.is_inexact(written.dtype) then return result end
  local storage, writes = core.identity(written)
  local known = self.variables[storage]
  if not rule.writes and known and known.writes == writes then return result end -- it is a view
  values[0] = written
  keep(self, values, 0, needed[0])
  table.insert(self.entries, {rule = rule, inputs = inputs, output = tape.track(self, written), values = values})
  return result
end

---`f`, with a rule in place of whatever it is made of. It gives one array, in memory of its own, unless it writes.
---@generic F: function
---@param f F
---@param rule clua.Rule
---@return F
function tape.primitive(f, rule)
  local function primitive(...)
    if not current then return f(...) end
    return tape.apply(rule, primitive, ...)
  end
  return primitive
end

---Whether any open tape tracks one of the values.
---@param ... any
---@return boolean
function tape.tracks(...)
  local self = current
  while self do
    for k = 1, select("#", ...) do
      if tape.read(self, (select(k, ...))) then return true end
    end
    self = self.outer
  end
  return false
end

return tape
