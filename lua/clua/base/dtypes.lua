-- Choosing dtypes for the functions that are written in Lua.
local cl = require "clua"
local check = require "clua.base.check"
local core = require "clua.core"

local dtypes = {}

local COMPLEX = {float16 = "complex64", float32 = "complex64", float64 = "complex128"}

---The largest finite value of each float dtype.
dtypes.largest = {float16 = 65504.0, float32 = 0x1.fffffep127, float64 = 0x1.fffffffffffffp1023}

dtypes.fraction_bits = {float16 = 10, float32 = 23, float64 = 52}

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

---The least and the greatest value of an integer dtype, as Lua integers with their bits.
---@param dtype string
---@return integer
---@return integer
function dtypes.extremes(dtype)
  if dtype == "uint64" then return 0, -1 end
  return dtypes.limits(dtype)
end

---The dtype that a Lua float makes, which the setting `float` chooses.
---@return string
function dtypes.default_float()
  return core.promote(0.0)
end

---The dtype of a result that has to be float or complex.
---@param dtype string
---@return string
function dtypes.inexact(dtype)
  return dtypes.is_inexact(dtype) and dtype or dtypes.default_float()
end

---The dtype for the steps on the way to such a result.
---@param dtype string
---@return string
function dtypes.working(dtype)
  return dtype == "float16" and "float32" or dtypes.inexact(dtype)
end

---The dtype of a sum or a product: integers widen.
---@param dtype string
---@return string
function dtypes.total(dtype)
  if dtypes.is_inexact(dtype) then return dtype end
  return core.dtypes[dtype].kind == "unsigned" and "uint64" or "int64"
end

---The most precise float dtype of the context's device.
---@param context clua.Context
---@return string
function dtypes.widest_float(context)
  return context.device.extensions:find("cl_khr_fp64", 1, true) and "float64" or "float32"
end

---The dtype for steps in which digits cancel: as `working`, but integers keep as many as the device can.
---@param dtype string
---@param context clua.Context
---@return string
function dtypes.precise(dtype, context)
  return dtypes.is_inexact(dtype) and dtypes.working(dtype) or dtypes.widest_float(context)
end

---Whether doubles cost little more than floats there. On most GPUs they cost many times as much.
---@param context clua.Context
---@return boolean
function dtypes.has_cheap_doubles(context)
  return core.has_cpu_shapes(context) and dtypes.widest_float(context) == "float64"
end

---The array in that dtype: itself if it has it already.
---@param a clua.Array
---@param dtype string
---@return clua.Array
function dtypes.cast(a, dtype)
  return a.dtype == dtype and a or a:astype(dtype)
end

---The dtype with the precision of `model`, complex if `dtype` is.
---@param dtype string
---@param model string a float or complex dtype
---@return string
function dtypes.in_precision(dtype, model)
  local real = core.dtypes[model].real
  return dtypes.is_complex(dtype) and COMPLEX[real] or real
end

---The distance from 1 to the next number, in the precision that the dtype is computed in.
---@param dtype string
---@return number
function dtypes.epsilon(dtype)
  return 2.0 ^ -dtypes.fraction_bits[core.dtypes[dtypes.working(dtype)].real]
end

---The array in the most precise dtype of its device.
---@param a clua.Array
---@return clua.Array
function dtypes.widened(a)
  return dtypes.cast(a, dtypes.in_precision(a.dtype, dtypes.widest_float(a.context)))
end

---The complex dtype with the precision of any other.
---@param dtype string
---@return string
function dtypes.complex(dtype)
  return dtypes.in_precision("complex64", dtypes.inexact(dtype))
end

---The option `dtype` of a function that makes real floats.
---@param given any
---@return string
function dtypes.check_float(given)
  local dtype = given or dtypes.default_float()
  if core.dtype(dtype).kind ~= "float" then check.fail("dtype must be a float dtype, got %s", dtype) end
  return dtype
end

---The nearest float32.
---@param x number
---@return number
function dtypes.single(x)
  return (("f"):unpack(("f"):pack(x)))
end

---The conjugate of an array or a Lua value: itself if it is real.
---@param value any
---@return any
function dtypes.conjugate(value)
  if check.is_array(value) then return dtypes.is_complex(value.dtype) and value:conj() or value end
  return check.is(value, "clua.complex") and cl.complex(value.re, -value.im) or value
end

---@param x clua.Array
---@return clua.Array
function dtypes.squared_magnitude(x)
  if not dtypes.is_complex(x.dtype) then return x * x end
  local re <close> = core.ops.real(x)
  local im <close> = core.ops.imag(x)
  local re_squared <close> = re * re
  local im_squared <close> = im * im
  return re_squared + im_squared
end

---Whether the value is a Lua number or boolean, or a complex value.
---@param value any
---@return boolean
function dtypes.is_scalar(value)
  return type(value) == "number" or type(value) == "boolean" or check.is(value, "clua.complex")
end

---An array as it is. Lua values become one in the context of `a`, and with its precision if it is float or complex.
---@param value any
---@param a clua.Array
---@return clua.Array
function dtypes.beside(value, a)
  if check.is_array(value) then return value end
  local plain = check.array(value, a)
  if not dtypes.is_inexact(a.dtype) then return plain end
  local dtype = core.promote(a, dtypes.is_scalar(value) and value or plain)
  return dtype == plain.dtype and plain or cl.array(value, {dtype = dtype, context = a.context})
end

---Two operands as arrays, of which a Lua value follows the other.
---@param a any
---@param b any
---@return clua.Array
---@return clua.Array
function dtypes.operands(a, b)
  if check.is_array(b) then return dtypes.beside(a, b), b end
  a = check.array(a)
  return a, dtypes.beside(b, a)
end

---@param given any
---@param made clua.Array from it
---@return clua.Array
local function with_all_digits(given, made)
  if check.is_array(given) or not dtypes.is_inexact(made.dtype) then return made end
  local dtype = dtypes.in_precision(made.dtype, dtypes.widest_float(made.context))
  return cl.array(given, {dtype = dtype, context = made.context})
end

---As `operands`, for a comparison: Lua floats beside integers keep all the digits that the device can.
---@param a any
---@param b any
---@return clua.Array
---@return clua.Array
function dtypes.compared(a, b)
  local x, y = dtypes.operands(a, b)
  if dtypes.is_inexact(x.dtype) == dtypes.is_inexact(y.dtype) then return x, y end
  return with_all_digits(a, x), with_all_digits(b, y)
end

return dtypes
