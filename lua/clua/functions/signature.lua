-- The arguments of a compiled function as a key: equal keys may share a recording.
local check = require "clua.base.check"
local core = require "clua.core"

local MOST_DEPTH = 64

---@class clua.Signature
---@field key? string nil if nothing is to be compiled
---@field arrays clua.Array[] those that a recording takes as arguments, each once
---@field tables table[] each once
---@field places table<any, integer> of each of those in its list
---@field fixed? table<integer, true> storages whose arrays are part of the key, as captured ones are of the function

---@type table<any, integer>
local numbers, count = setmetatable({}, {__mode = "k"}), 0

---@param object any
---@return string
local function identity(object)
  if not numbers[object] then count, numbers[object] = count + 1, count + 1 end
  return ("@%d;"):format(numbers[object])
end

---@param value any
---@return string
local function text_of(value)
  local kind = math.type(value) or type(value)
  if kind == "integer" then return ("<c1j"):pack("i", value) end
  if kind == "float" then return ("<c1d"):pack("f", value) end
  if kind == "string" then return ("<c1s"):pack("s", value) end
  if kind == "nil" or kind == "boolean" then return tostring(value) end
  return check.is(value, "clua.complex") and ("<c1dd"):pack("z", value.re, value.im) or identity(value)
end

---@param a clua.Array
---@return string
local function place_of(a)
  return ("=%d %s %d (%s) (%s)"):format(core.identity(a), a.dtype, a.offset, table.concat(a.shape, " "),
    table.concat(a.strides, " "))
end

---A table's keys in an order that does not depend on its history, and the text of each.
---@param container table
---@return string[]
---@return table<string, any>
local function sorted_keys(container)
  local texts, keys = {}, {}
  for key in next, container do
    texts[#texts + 1] = text_of(key)
    keys[texts[#texts]] = key
  end
  table.sort(texts)
  return texts, keys
end

---@param self clua.Signature
---@param parts string[]
---@param value any
---@param depth integer
local function describe(self, parts, value, depth)
  if self.places[value] then
    parts[#parts + 1] = ("%s%d;"):format(type(value), self.places[value])
  elseif check.is_array(value) and self.fixed and self.fixed[core.identity(value)] then
    parts[#parts + 1] = place_of(value)
  elseif check.is_array(value) then
    self.places[value], self.arrays[#self.arrays + 1], parts[#parts + 1] = #self.arrays + 1, value, "a"
  elseif check.is_container(value) then
    if depth > MOST_DEPTH then check.fail("the arguments' tables are nested more than %d deep", MOST_DEPTH) end
    self.places[value], self.tables[#self.tables + 1] = #self.tables + 1, value
    parts[#parts + 1] = "{" .. text_of(getmetatable(value))
    local texts, keys = sorted_keys(value)
    for _, text in ipairs(texts) do
      parts[#parts + 1] = text
      describe(self, parts, rawget(value, keys[text]), depth + 1)
    end
    parts[#parts + 1] = "}"
  else
    parts[#parts + 1] = text_of(value)
  end
end

---@param arguments table as from table.pack
---@param fixed? table<integer, true>
---@return clua.Signature
return function(arguments, fixed)
  local self, parts = {arrays = {}, tables = {}, places = {}, fixed = fixed}, {}
  for k = 1, arguments.n do describe(self, parts, arguments[k], 1) end
  local arrays = core.signature(self.arrays)
  self.key = arrays and table.concat(parts) .. "|" .. arrays
  return self
end
