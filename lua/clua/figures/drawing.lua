-- What cl.show and cl.plot share.
local check = require "clua.base.check"
local core = require "clua.core"

local drawing = {}

---How wide a drawing is when there is no terminal to fit.
drawing.PIPE_COLUMNS = 72

---@param value any
---@return clua.Array
function drawing.check_real(value)
  local a = check.array(value)
  if core.dtypes[a.dtype].kind == "complex" then check.fail("cannot draw %s; take its abs, real or imag", a.dtype) end
  return a
end

---The least and greatest finite value in nested lists of numbers; both are 0 if there is none.
---@param lists table
---@return number low
---@return number high
function drawing.finite_range(lists)
  local low, high = math.huge, -math.huge
  ---@param part table|number
  local function visit(part)
    if type(part) == "table" then
      for _, item in ipairs(part) do visit(item) end
    elseif math.abs(part) < math.huge then
      low, high = math.min(low, part), math.max(high, part)
    end
  end
  visit(lists)
  if low > high then return 0, 0 end
  return low, high
end

return drawing
