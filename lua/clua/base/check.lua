-- Checking the arguments of functions written in Lua. In each function `what` names the value in an error.
local cl = require "clua"
local core = require "clua.core"

local check = {}

---Raises an error at the user's line, under the name of the function that they called.
---@param format string
---@param ... any
function check.fail(format, ...)
  core.raise(format:format(...))
end

---Whether the value is an object of one of the types that are written in C.
---@param value any
---@param class string such as "clua.buffer"
---@return boolean
function check.is(value, class)
  return getmetatable(value) == class and type(value) == "userdata"
end

---@param value any
---@return boolean
function check.is_array(value)
  return getmetatable(value) == "clua.array" and type(value) == "userdata"
end

---Whether the value is a table, and not one of the objects that clua.base.class makes of tables.
---@param value any
---@return boolean
function check.is_table(value)
  if type(value) ~= "table" then return false end
  local class = getmetatable(value)
  return type(class) ~= "string" or not core.methods[class:match "^clua%.(.*)"]
end

---An array as it is; a nested table or a number as a new array, in the context of `beside` if that is given.
---@param value any
---@param beside? clua.Array
---@return clua.Array
function check.array(value, beside)
  if check.is_array(value) then return value end
  return cl.array(value, beside and {context = beside.context})
end

---@param a clua.Array
---@param context clua.Context that of the others
---@param what? string all of them
function check.same_context(a, context, what)
  if a.context == context then return end
  check.fail("%s are in different contexts: move one with a:to(context)", what or "the arrays")
end

---@param a clua.Array
---@param what string
---@return clua.Array a
function check.real(a, what)
  if core.dtypes[a.dtype].kind == "complex" then check.fail("%s must be real, got %s", what, a.dtype) end
  return a
end

---@param a clua.Array
---@param what string
---@param length? integer any by default
---@return clua.Array a
function check.vector(a, what, length)
  if a.ndim ~= 1 or length and #a ~= length then
    check.fail("%s must have %s, got shape %s", what, length and ("shape (%d)"):format(length) or "one axis",
      check.shape_text(a.shape))
  end
  return a
end

---@param a clua.Array
---@return clua.Array a
function check.ordered(a)
  if core.dtypes[a.dtype].kind == "complex" then check.fail("%s values have no order", a.dtype) end
  return a
end

---@param a clua.Array
---@return clua.Array a
function check.matrices(a)
  if a.ndim < 2 then check.fail("the array needs at least 2 axes, got shape %s", check.shape_text(a.shape)) end
  return a
end

---The first array among the values, whose context those that are not arrays can take.
---@param ... any
---@return clua.Array?
function check.first_array(...)
  for k = 1, select("#", ...) do
    local value = select(k, ...)
    if check.is_array(value) then return value end
  end
end

---As `table.pack`, without the nils at the end.
---@param ... any
---@return table
function check.pack(...)
  local given = table.pack(...)
  while given.n > 0 and given[given.n] == nil do given.n = given.n - 1 end
  return given
end

---A context; nil stands for the current one.
---@param value any
---@return clua.Context
function check.context(value)
  if value == nil then return cl.current() end
  if not check.is(value, "clua.context") then check.fail("expected a context, got %s", core.describe(value)) end
  return value
end

---@param value any
---@param what string
---@return number
function check.number(value, what)
  if not math.type(value) then check.fail("%s must be a number, got %s", what, core.describe(value)) end
  return value
end

---@param value any
---@param what string
---@return number
function check.finite(value, what)
  if check.number(value, what) - value ~= 0 then check.fail("%s must be finite, got %s", what, core.describe(value)) end
  return value
end

---An integer or a whole float, as an integer.
---@param value any
---@param what string
---@param least? integer
---@return integer
function check.integer(value, what, least)
  local whole = math.type(value) and math.tointeger(value)
  if not whole then check.fail("%s must be an integer, got %s", what, core.describe(value)) end
  if least and whole < least then check.fail("%s must be at least %d, got %d", what, least, whole) end
  return whole --[[@as integer]]
end

---@param value any
---@param what string
---@param default? boolean for nil; false unless it is given
---@return boolean
function check.flag(value, what, default)
  if value == nil then return default == true end
  if type(value) ~= "boolean" then check.fail("%s must be true or false, got %s", what, core.describe(value)) end
  return value
end

---@param value any
---@param what string
---@return string
function check.string(value, what)
  if type(value) ~= "string" then check.fail("%s must be a string, got %s", what, core.describe(value)) end
  return value
end

---The length of a table with no gaps and no other keys but `table.pack`'s, so that an option put in it is not lost.
---@param list table
---@param what string
---@return integer
function check.length(list, what)
  if not check.is_table(list) then check.fail("%s must be a list, got %s", what, core.describe(list)) end
  local length, count = rawlen(list), 0
  for key in next, list do
    if math.type(key) == "integer" and key >= 1 and key <= length then
      count = count + 1
    elseif key ~= "n" or list.n ~= length then
      check.fail("%s must be a list, got a table with the key %s", what, core.describe(key))
    end
  end
  if count < length then check.fail("%s must be a list, got a table with gaps", what) end
  return length
end

---Whether it is a table whose entries are its content, as those of clua's own objects are not.
---@param value any
---@return boolean
function check.is_container(value)
  return type(value) == "table" and type(getmetatable(value) or value) == "table"
end

---@param value any
---@param what string
---@return function
function check.callable(value, what)
  if type(value) ~= "function" and not (type(value) == "table" and getmetatable(value)) then
    check.fail("%s must be a function, got %s", what, core.describe(value))
  end
  return value
end

---@param name any
---@return string
function check.dtype(name)
  core.dtype(name)
  return name
end

---The set of words in a text that separates them by spaces.
---@type table<string, table<any, true>>
local words_of = setmetatable({}, {
  __index = function(sets, text)
    local set = {}
    for word in text:gmatch "%S+" do set[word] = true end
    sets[text] = set
    return set
  end,
})

---@param words string separated by spaces
---@return table<any, true> # shared, so not to be changed
function check.set_of(words)
  return words_of[words]
end

---@param value any
---@param what string
---@param choices string separated by spaces
---@return string
function check.choice(value, what, choices)
  if not words_of[choices][value] then
    check.fail("%s must be one of %s; got %s", what, choices:gsub(" ", ", "), core.describe(value))
  end
  return value
end

---The trailing table of options. A bare string stands for `dtype`, where that is known.
---@param given any
---@param known string the keys, separated by spaces
---@param bare? string the key that a bare number stands for: NumPy's first keyword parameter, if that takes a number
---@return table<string, any>
function check.options(given, known, bare)
  if given == nil then return {} end
  if type(given) == "string" and words_of[known].dtype then return {dtype = given} end
  if type(given) == "number" and bare then return {[bare] = given} end
  if not check.is_table(given) then
    check.fail("expected a table of options (%s), got %s", known, core.describe(given))
  end
  for key in next, given do
    if not words_of[known][key] then check.fail("unknown option %s (it takes: %s)", core.describe(key), known) end
  end
  return given
end

---An axis from 1 to `ndim`; negative ones count from the last.
---@param axis any
---@param ndim integer
---@return integer
function check.axis(axis, ndim)
  axis = check.integer(axis, "axis")
  if axis == 0 then check.fail "axis 0 is out of range: axes count from 1" end
  if axis > ndim or axis < -ndim then check.fail("axis %d is out of range for an array of %d axes", axis, ndim) end
  return axis > 0 and axis or ndim + 1 + axis
end

---One axis or a list of distinct ones, as a list; nil stands for all.
---@param axes any
---@param ndim integer
---@return integer[]
function check.axes(axes, ndim)
  if axes ~= nil and type(axes) ~= "table" then return {check.axis(axes, ndim)} end
  local list, seen = {}, 0
  if axes == nil then
    for axis = 1, ndim do list[axis] = axis end
    return list
  end
  for k, given in ipairs(core.integers(axes, "axis")) do
    local axis = check.axis(given, ndim)
    if seen >> axis & 1 == 1 then check.fail("axis %d is named twice", axis) end
    list[k], seen = axis, seen | 1 << axis
  end
  return list
end

---"(3, 4)", for a message.
---@param shape integer[]
---@return string
function check.shape_text(shape)
  return "(" .. table.concat(shape, ", ") .. ")"
end

return check
