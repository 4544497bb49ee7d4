-- The folds behind the built-in reductions and scans, for each dtype.
local check = require "clua.base.check"
local core = require "clua.core"
local template = require "clua.base.template"

local folds = {}

---The least and the greatest value, in OpenCL C.
---@param dtype string
---@return string
---@return string
local function ends(dtype)
  local info = core.dtypes[dtype]
  if info.kind == "complex" then check.fail("it is not defined for %s", dtype) end
  if info.kind == "float" then return "-INFINITY", "INFINITY" end
  if dtype == "bool" then return "0", "1" end
  local name = info.computed:upper():gsub("SHORT", "SHRT")
  return info.kind == "signed" and name .. "_MIN" or "0", name .. "_MAX"
end

---@param name string
---@param dtype string
---@param holes table<string, string|integer> NEUTRAL and COMBINE, at least
---@param exact boolean
---@return clua.core.Snippet
local function arithmetic(name, dtype, holes, exact)
  local info = core.dtypes[dtype]
  local size = dtype == "float16" and 4 or info.size
  holes.VALUE = info.computed
  if holes.ITEM then size = math.max(size, 4) else holes.ITEM = info.computed end
  return template("kernels/lib/folds/arithmetic.cl", holes,
    {name = name .. "_" .. dtype, item_size = size, commutes = true, exact = exact, cost = 1})
end

---The type in which an integer dtype wraps, else nil.
---@param dtype string
---@return string?
local function wrapping(dtype)
  local info = core.dtypes[dtype]
  if info.kind == "signed" or info.kind == "unsigned" then return info.size == 8 and "ulong" or "uint" end
end

---@param dtype string
---@return clua.core.Snippet
function folds.sum(dtype)
  if dtype == "bool" then return folds.max(dtype) end
  local item = wrapping(dtype)
  local holes = {ITEM = item, NEUTRAL = 0, ["COMBINE(a, b)"] = "a + b", COMPENSATED = not item and 1 or nil}
  return arithmetic("sum", dtype, holes, item ~= nil)
end

---@param dtype string
---@return clua.core.Snippet
function folds.prod(dtype)
  if dtype == "bool" then return folds.min(dtype) end
  local holes = {ITEM = wrapping(dtype), NEUTRAL = 1, ["COMBINE(a, b)"] = "a * b"}
  if core.dtypes[dtype].kind == "complex" then
    holes = {IS_COMPLEX = 1, NEUTRAL = "(Item)(1, 0)", ["COMBINE(a, b)"] = dtype .. "_multiply(a, b)"}
  end
  return arithmetic("prod", dtype, holes, holes.ITEM ~= nil)
end

for name, beats in pairs {min = "<", max = ">"} do
  ---@param dtype string
  ---@return string
  local function neutral(dtype)
    return (select(name == "min" and 2 or 1, ends(dtype)))
  end

  ---@param dtype string
  ---@return clua.core.Snippet
  folds[name] = function(dtype)
    local combine = ("a %s b || a != a ? a : b"):format(beats)
    return arithmetic(name, dtype, {NEUTRAL = neutral(dtype), ["COMBINE(a, b)"] = combine}, true)
  end

  ---For floats. It skips NaN, and gives NaN if there is nothing else.
  ---@param dtype string
  ---@return clua.core.Snippet
  folds["nan" .. name] = function(dtype)
    return arithmetic("nan" .. name, dtype, {NEUTRAL = "NAN", ["COMBINE(a, b)"] = ("f%s(a, b)"):format(name)}, true)
  end

  ---Its operands are a value and its place. In order it is one branch that seldom goes the other way, as suits a CPU.
  ---@param dtype string
  ---@param in_order boolean
  ---@return clua.core.Snippet
  folds["arg" .. name] = function(dtype, in_order)
    local holes = {VALUE = core.dtypes[dtype].computed, NEUTRAL = neutral(dtype), BEATS = beats}
    holes.IN_ORDER = in_order and 1 or 0
    local label = ("arg%s_%s%s"):format(name, dtype, in_order and "_in_order" or "")
    return template("kernels/lib/folds/place.cl", holes,
      {name = label, item_size = 16, commutes = not in_order, cost = 4})
  end
end

---For float32 and float64: the sum of squared distances from the mean.
---@param dtype string
---@return clua.core.Snippet
function folds.moments(dtype)
  local info = core.dtypes[dtype]
  return template("kernels/lib/folds/moments.cl", {VALUE = info.computed, GROWTH = "growth_" .. dtype},
    {name = "moments_" .. dtype, item_size = 4 * info.size, commutes = true, cost = 16})
end

-- Filling in the holes takes longer than the rest of a reduction's call.
for _, name in ipairs {"sum", "prod", "min", "max"} do
  local make, made = folds[name], {}
  folds[name] = function(dtype)
    made[dtype] = made[dtype] or make(dtype)
    return made[dtype]
  end
end

return folds
