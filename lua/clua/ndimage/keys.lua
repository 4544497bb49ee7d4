-- How the rank filters' kernels see a real dtype, as kernels/algorithms/filters/keys.cl describes it.
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local SIGNED = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"}

local keys = {}

---@param dtype string
---@param staged string an address space
---@param holes table<string, string|integer|boolean> gets those of keys.cl
---@return table<string, string|integer|boolean>
function keys.holes(dtype, staged, holes)
  local key = SIGNED[core.dtypes[dtype].size]
  holes.KEY, holes.BITS, holes.STAGED = key, "u" .. key, staged
  return holes
end

---The members of an `Order`.
---@param dtype string
---@param descending? boolean
---@return integer magnitude
---@return integer shift
---@return integer flip
function keys.order(dtype, descending)
  local info, flip = core.dtypes[dtype], descending and -1 or 0
  local sign = 1 << 8 * info.size - 1
  if info.kind == "float" then return sign - 1, (1 << dtypes.fraction_bits[dtype]) - 1, flip end
  return 0, info.kind == "signed" and 0 or sign, flip
end

---An `Order`.
---@param dtype string
---@param descending? boolean
---@return string
function keys.packed_order(dtype, descending)
  return ("i8i8i8"):pack(keys.order(dtype, descending))
end

---The `Order` in which a key is its element's bits.
keys.UNCHANGED = keys.packed_order "int64"

---`cval` as an element, for a kernel. For integers its fraction is cut off and the rest wraps, as in SciPy. Past 64
---bits it is the nearer end of the range.
---@param cval number
---@param dtype string
---@return clua.core.Argument
function keys.constant(cval, dtype)
  if dtypes.is_inexact(dtype) then return {value = cval, dtype = dtype} end
  local least, greatest = dtypes.extremes(dtype)
  if dtype == "uint64" and cval >= 0x1p63 and cval < 0x1p64 then cval = cval - 0x1p64 end
  local whole = math.tointeger(cval < 0 and math.ceil(cval) or math.floor(cval))
    or cval > 0 and greatest or cval < 0 and least or 0
  if dtype == "bool" then return {value = whole ~= 0, dtype = dtype} end
  return {value = least + (whole - least & greatest - least), dtype = dtype}
end

return keys
