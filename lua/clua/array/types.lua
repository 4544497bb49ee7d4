-- Questions about dtypes.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local RANKS = {bool = 1, unsigned = 2, signed = 3, float = 4, complex = 5}

---The kinds in each of the array API standard's groups.
local GROUPS = {
  bool = "bool", ["signed integer"] = "signed", ["unsigned integer"] = "unsigned", integral = "signed unsigned",
  ["real floating"] = "float", ["complex floating"] = "complex", numeric = "signed unsigned float complex",
}

---@param given any a dtype, or an array that has it
---@return string
local function dtype_of(given)
  return check.is_array(given) and given.dtype or check.dtype(given)
end

---@param ... any
---@return string
function api.functions.result_type(...)
  if select("#", ...) == 0 then check.fail "expected at least one array, dtype or number" end
  for k = 1, select("#", ...) do
    local given = select(k, ...)
    if not dtypes.is_scalar(given) then dtype_of(given) end
  end
  return core.promote(...)
end

---Whether every value survives. As in NumPy, float64 counts as holding any integer.
---@param from clua.core.DtypeInfo
---@param to clua.core.DtypeInfo
---@return boolean
local function is_safe(from, to)
  if from.kind == "bool" or RANKS[to.kind] < RANKS[from.kind] then return from.kind == "bool" end
  local own, other = core.dtypes[from.real].size, core.dtypes[to.real].size
  if from.kind == to.kind or from.kind == "float" then return other >= own end
  return other > own or to.real == "float64"
end

---@param from any
---@param to any
---@param options any
---@return boolean
function api.functions.can_cast(from, to, options)
  from, to = dtype_of(from), check.dtype(to)
  local casting = check.options(options, "casting").casting or "safe"
  check.choice(casting, "casting", "no equiv safe same_kind unsafe")
  if casting == "safe" then return is_safe(core.dtypes[from], core.dtypes[to]) end
  if casting == "same_kind" then return RANKS[core.dtypes[to].kind] >= RANKS[core.dtypes[from].kind] end
  return casting == "unsafe" or from == to
end

---@param dtype any
---@param kinds any
---@return boolean
function api.functions.isdtype(dtype, kinds)
  local own, found = core.dtype(dtype).kind, false
  if type(kinds) ~= "table" then kinds = {kinds == nil and "nil" or kinds} end
  for k = 1, check.length(kinds, "kind") do
    local kind = kinds[k]
    if not GROUPS[kind] and not core.dtypes[kind] then
      check.fail("kind must be a dtype, signed integer, unsigned integer, integral, real floating, complex floating or "
        .. "numeric; got %s", core.describe(kind))
    end
    found = found or kind == dtype or (GROUPS[kind] or ""):find("%f[%a]" .. own) ~= nil
  end
  return found
end

---@param given any
---@return table
function api.functions.finfo(given)
  local dtype = dtype_of(given)
  if not dtypes.is_inexact(dtype) then check.fail("expected a float or complex dtype, got %s; use iinfo", dtype) end
  dtype = core.dtypes[dtype].real
  local bits, fraction, largest = 8 * core.dtypes[dtype].size, dtypes.fraction_bits[dtype], dtypes.largest[dtype]
  local eps, tiny = 2.0 ^ -fraction, 2.0 ^ (2 - (1 << bits - fraction - 2))
  local precision = math.floor(-math.log(eps, 10))
  return {dtype = dtype, bits = bits, eps = eps, max = largest, min = -largest, smallest_normal = tiny, tiny = tiny,
    smallest_subnormal = tiny * eps, nmant = fraction, precision = precision, resolution = 10.0 ^ -precision}
end

---@param given any
---@return table
function api.functions.iinfo(given)
  local dtype = dtype_of(given)
  if dtype == "bool" or dtypes.is_inexact(dtype) then check.fail("expected an integer dtype, got %s", dtype) end
  local least, greatest = dtypes.extremes(dtype)
  return {dtype = dtype, bits = 8 * core.dtypes[dtype].size, min = least, max = greatest}
end
