-- Lua values as the datasets that the codecs take: see src/io/dataset.h.
local check = require "clua.base.check"
local core = require "clua.core"
local doubles = require "clua.io.doubles"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

---It has one of `array`, `bytes`, `text` and `members`.
---@class clua.io.Dataset
---@field array? clua.Array
---@field bytes? string numbers on the host
---@field dtype? string of the bytes
---@field text? string strings, each ended by a zero byte
---@field shape? integer[] of the bytes or the text
---@field members? clua.io.Dataset[]
---@field name? string in its group
---@field header? clua.io.Dataset

local dataset = {}

local MOST_AXES = shapes.MOST_AXES
local PLAIN = {integer = {"int64", "j"}, float = {"float64", "d"}}

---@param value any
---@param what string
---@return string
function dataset.check_line(value, what)
  check.string(value, what)
  if value:find "[\0-\8\10-\31]" then check.fail("%s holds a line break or a control character", what) end
  return value
end

---@param value any
---@param what string
---@return string[]
function dataset.check_lines(value, what)
  if type(value) ~= "table" then check.fail("%s must be a list of strings, got %s", what, core.describe(value)) end
  local lines = {}
  for _ in next, value do
    local k = #lines + 1
    lines[k] = dataset.check_line(rawget(value, k), ("%s[%d]"):format(what, k))
  end
  return lines
end

---An array, a number or nested lists of them. Lua floats stay doubles.
---@param value any
---@return clua.io.Dataset
function dataset.numbers(value)
  if type(value) == "boolean" then return {dtype = "bool", bytes = value and "\1" or "\0"} end
  local plain = PLAIN[math.type(value)]
  if plain then return {dtype = plain[1], bytes = plain[2]:pack(value)} end
  local array = check.array(value)
  if not doubles.found_in(value) then return {array = array} end
  local complex = dtypes.is_complex(array.dtype)
  return {dtype = complex and "complex128" or "float64", shape = array.shape, bytes = doubles.pack(value, complex)}
end

---The lengths on the way down to a value's first entry, and that entry.
---@param value any
---@return integer[]
---@return any
local function descend(value)
  local shape = {}
  while check.is_container(value) and #shape < MOST_AXES do
    shape[#shape + 1], value = rawlen(value), rawget(value, 1)
  end
  return shape, value
end

---@param strings string[] appended to
---@param list any
---@param shape integer[]
---@param axis integer
local function flatten(strings, list, shape, axis)
  if check.length(list, "text") ~= shape[axis] then
    check.fail("the text is ragged: a list should hold %d entries, got %d", shape[axis], rawlen(list))
  end
  for k = 1, shape[axis] do
    local entry = rawget(list, k)
    if axis < #shape then
      flatten(strings, entry, shape, axis + 1)
    elseif type(entry) ~= "string" or entry:find("\0", 1, true) then
      check.fail("entry %d of a list of text should be a string with no zero byte, got %s", k, core.describe(entry))
    else
      strings[#strings + 1] = entry
    end
  end
end

---A string, or nested lists of them.
---@param value string|any[]
---@return clua.io.Dataset
function dataset.strings(value)
  if type(value) == "string" then return {text = value .. "\0"} end
  local shape, strings = descend(value), {}
  flatten(strings, value, shape, 1)
  strings[#strings + 1] = ""
  return {shape = shape, text = table.concat(strings, "\0")}
end

---Strings or numbers, as the first entry says.
---@param value any
---@return clua.io.Dataset
function dataset.values(value)
  local _, first = descend(value)
  return type(first) == "string" and dataset.strings(value) or dataset.numbers(value)
end

---Whether it is a table by name, and not a list.
---@param value any
---@return boolean
function dataset.is_group(value)
  return check.is_container(value) and rawlen(value) == 0
end

---The keys of a table by name, sorted.
---@param values table
---@param what string
---@return string[]
function dataset.names(values, what)
  local names = {}
  for name in next, values do names[#names + 1] = dataset.check_line(name, what) end
  table.sort(names)
  return names
end

---@param values table<string, any>
---@param names string[] of those to take, in order
---@param convert fun(value: any, name: string): clua.io.Dataset
---@return clua.io.Dataset
function dataset.group(values, names, convert)
  local members = {}
  for k, name in ipairs(names) do
    members[k] = convert(rawget(values, name), name)
    members[k].name = name
  end
  return {members = members}
end

---A codec's options, which have been checked. Every table becomes a group, so a list may mix numbers and strings.
---@param value table|string|number|boolean
---@return clua.io.Dataset
function dataset.options(value)
  if type(value) ~= "table" then return dataset.values(value) end
  if #value == 0 then return dataset.group(value, dataset.names(value, "an option"), dataset.options) end
  local members = {}
  for k, entry in ipairs(value) do members[k] = dataset.options(entry) end
  return {members = members}
end

return dataset
