-- Choosing dtypes for the functions that are written in Lua.
local cl = require "clua"
local check = require "clua.check"
local core = require "clua.core"

local dtypes = {}

---The largest finite value of each float dtype.
dtypes.largest = {float16 = 65504.0, float32 = 0x1.fffffep127, float64 = 0x1.fffffffffffffp1023}

---Whether it is a float or complex dtype.
---@param dtype string
---@return boolean
function dtypes.is_inexact(dtype)
  local kind = core.dtypes[dtype].kind
  return kind == "float" or kind == "complex"
end

---@param dtype string
---@return boolean
function dtypes.is_complex(dtype)
  return core.dtypes[dtype].kind == "complex"
end

---The least and the greatest Lua integer that the dtype takes.
---@param dtype string
---@return integer
---@return integer
function dtypes.limits(dtype)
  local info = core.dtypes[dtype]
  if dtype == "bool" then return 0, 1 end
  if info.size == 8 or dtypes.is_inexact(dtype) then return math.mininteger, math.maxinteger end
  local least = info.kind == "signed" and -(1 << 8 * info.size - 1) or 0
  return least, least + (1 << 8 * info.size) - 1
end

---The dtype of a result that has to be float or complex.
---@param dtype string
---@return string
function dtypes.inexact(dtype)
  return dtypes.is_inexact(dtype) and dtype or "float32"
end

---The dtype for the steps on the way to such a result.
---@param dtype string
---@return string
function dtypes.working(dtype)
  return dtype == "float16" and "float32" or dtypes.inexact(dtype)
end

---The most precise float dtype of the context's device.
---@param context clua.Context
---@return string
function dtypes.widest_float(context)
  return context.device.extensions:find("cl_khr_fp64", 1, true) and "float64" or "float32"
end

---The array in that dtype: itself if it has it already.
---@param a clua.Array
---@param dtype string
---@return clua.Array
function dtypes.cast(a, dtype)
  return a.dtype == dtype and a or a:astype(dtype)
end

---Whether the value is a Lua number or boolean, or a complex value.
---@param value any
---@return boolean
function dtypes.is_scalar(value)
  return type(value) == "number" or type(value) == "boolean" or getmetatable(value) == "clua.complex"
end

---Two operands as arrays of one context. A scalar takes the precision of an array beside it.
---@param a any
---@param b any
---@return clua.Array
---@return clua.Array
function dtypes.operands(a, b)
  if dtypes.is_scalar(a) and not dtypes.is_scalar(b) then
    b, a = dtypes.operands(b, a)
    return a, b
  end
  a = check.array(a, check.is_array(b) and b or nil)
  if dtypes.is_scalar(b) and dtypes.is_inexact(core.promote(a, b)) then
    return a, cl.full({}, b, {dtype = core.promote(a, b), context = a.context})
  end
  return a, check.array(b, a)
end

return dtypes
