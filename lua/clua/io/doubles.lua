-- Lua floats on their way into a file. They do not pass through the device, which may have no float64.
local check = require "clua.base.check"

local doubles = {}

local BATCH = 1000 -- numbers to one call of string.pack, which takes them on the stack

---Whether a number or a nested table has a Lua float or a complex value in it.
---@param value any
---@return boolean
function doubles.found_in(value)
  if type(value) ~= "table" then return math.type(value) == "float" or check.is(value, "clua.complex") end
  for k = 1, rawlen(value) do
    if doubles.found_in(rawget(value, k)) then return true end
  end
  return false
end

---Appends each element, or with `complex` its two parts.
---@param numbers number[]
---@param value any
---@param complex boolean
---@param unsigned? boolean whether integers are the bit patterns of uint64
local function flatten(numbers, value, complex, unsigned)
  local kind = type(value)
  if kind == "number" or kind == "boolean" then
    if kind == "boolean" then value = value and 1 or 0 end
    numbers[#numbers + 1] = unsigned and value < 0 and value + 2 ^ 64 or value
    if complex then numbers[#numbers + 1] = 0 end
  elseif kind == "table" then
    for k = 1, rawlen(value) do flatten(numbers, rawget(value, k), complex, unsigned) end
  elseif check.is_array(value) then
    flatten(numbers, value:totable(), complex, value.dtype == "uint64")
  else
    flatten(numbers, {value.re, value.im}, false)
  end
end

---The elements of what `cl.array` has accepted, as float64 or complex128.
---@param value any
---@param complex boolean
---@return string
function doubles.pack(value, complex)
  local numbers, parts = {}, {}
  flatten(numbers, value, complex)
  for first = 1, #numbers, BATCH do
    local count = math.min(BATCH, #numbers - first + 1)
    parts[#parts + 1] = ("d"):rep(count):pack(table.unpack(numbers, first, first + count - 1))
  end
  return table.concat(parts)
end

return doubles
