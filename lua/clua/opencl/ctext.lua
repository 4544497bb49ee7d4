-- Checking Lua values that are on their way into OpenCL C.
local check = require "clua.base.check"
local core = require "clua.core"

local ctext = {}

---@param value any
---@param what string
---@return string
function ctext.string(value, what)
  check.string(value, what)
  if value:find("\0", 1, true) then check.fail("%s holds a zero byte", what) end
  return value
end

---@param value any
---@param what string
---@return string
function ctext.identifier(value, what)
  if type(value) ~= "string" or not value:find "^[A-Za-z_][A-Za-z0-9_]*$" or #value > 100 then
    check.fail("%s must be a C identifier of up to 100 characters, got %s", what, core.describe(value))
  end
  return value
end

---A literal with exactly that value, which stays a float if the number is one.
---@param number number
---@return string
function ctext.literal(number)
  if number == math.mininteger and math.type(number) == "integer" then return "(-9223372036854775807L - 1)" end
  if math.type(number) == "integer" then return ("%d"):format(number) end
  if number ~= number then return "NAN" end
  if math.abs(number) == math.huge then return number > 0 and "INFINITY" or "-INFINITY" end
  local text = ("%.17g"):format(number):gsub("[^-+0-9e]+", ".") -- whatever the locale's decimal point is
  return text:find "[.e]" and text or text .. ".0"
end

---Refuses a call of `name` with other than `wanted` arguments.
---@param name string
---@param declarations clua.core.Declaration[]
---@param wanted integer
---@param given integer
function ctext.check_count(name, declarations, wanted, given)
  if given == wanted then return end
  local problem = given < wanted and ("parameter '%s' is missing"):format(declarations[given + 1].name)
  check.fail("%s: %s takes %d, got %d", problem or "too many arguments", name, wanted, given)
end

return ctext
