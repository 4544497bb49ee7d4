-- The bins of a histogram along one axis: their edges, and the bin of each value.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local template = require "clua.base.template"

local MAX_BINS = (1 << 31) - 1

---@param x number
---@return number
local function single(x)
  return (string.unpack("f", string.pack("f", x)))
end

---@param given any
---@param x clua.Array
---@return number low
---@return number high
local function check_range(given, x)
  local low, high = 0, 1
  if given ~= nil then
    if type(given) ~= "table" or rawlen(given) ~= 2 then
      check.fail("range must be {low, high}, got %s", core.describe(given))
    end
    low, high = check.number(given[1], "range"), check.number(given[2], "range")
  elseif x.size > 0 then
    local still = cl.stop_gradient(x)
    low, high = still:min {keepdims = true}:item(), still:max {keepdims = true}:item()
  end
  low, high = low + 0.0, high + 0.0
  local width = high - low
  if width ~= width or math.abs(width) == math.huge then
    check.fail("the range %sfrom %s to %s is not finite", given and "" or "of the values ", low, high)
  end
  if width < 0 then check.fail("range must not fall, got {%s, %s}", low, high) end
  if width == 0 then return low - 0.5, high + 0.5 end
  return low, high
end

---@param given table|clua.Array
---@return number[]
local function listed_edges(given)
  local array = check.is_array(given)
  if array and given.ndim ~= 1 then
    check.fail("bin edges must have one axis, got shape %s", check.shape_text(given.shape))
  end
  local count = array and #given or check.length(given, "bins")
  if count < 2 or count > MAX_BINS then check.fail("expected 2 to %d bin edges, got %d", MAX_BINS, count) end
  local edges = array and given:totable() or table.move(given, 1, count, 1, {})
  for k = 1, count do
    local edge = check.number(edges[k], "a bin edge")
    if edge ~= edge then check.fail("bin edge %d is NaN", k) end
    if k > 1 and edge < edges[k - 1] then check.fail("bin edges must rise, but %s follows %s", edge, edges[k - 1]) end
  end
  return edges
end

---The first integer of each bin, and the last of them all, which let integers be counted exactly at any size.
---@param edges number[]
---@return integer[]
local function whole_edges(edges)
  local whole = {}
  for k, edge in ipairs(edges) do
    local round = k < #edges and math.ceil or math.floor
    whole[k] = edge >= 2 ^ 63 and math.maxinteger or edge < -2 ^ 63 and math.mininteger or round(edge)
  end
  return whole
end

---@param x clua.Array
---@param limits clua.Array the edges as the values meet them
---@return clua.Array
local function search(x, limits)
  local holes = {EDGE = core.dtypes[limits.dtype].computed}
  local bin = template("kernels/lib/pick/bin.cl", holes, {name = "bin_" .. limits.dtype, cost = 64})
  return core.call(bin, "int32", {read = limits}, {value = #limits - 1, dtype = "int32"}, x)
end

---The same by arithmetic, or nil if that is not precise enough. The margin covers three roundings of a value or an
---edge, and eight of a position or the width.
---@param x clua.Array
---@param limits clua.Array
---@param low number
---@param high number
---@return clua.Array?
local function reckon(x, limits, low, high)
  local count, edge = #limits - 1, limits.dtype
  local real, scale = edge == "float64" and edge or "float32", count / (high - low)
  local margin = 3 * (real == "float64" and 0x1p-53 or 0x1p-24) * math.max(-low, high) * scale + 8 * 0x1p-24 * count
  if margin >= 0.5 or scale > 0x1p100 or high - low > 0x1p100 then return nil end
  local ends = edge == "int64" and whole_edges {low, high} or {low, high}
  local cpu = core.tuning(x.context) and 1 or 0
  local holes = {EDGE = core.dtypes[edge].computed, REAL = core.dtypes[real].computed, CPU = cpu}
  local bin = template("kernels/lib/pick/even_bin.cl", holes, {name = "even_bin_" .. edge .. "_" .. cpu})
  return core.call(bin, "int32", {read = limits}, {value = count, dtype = "int32"},
    {value = ends[1], dtype = edge}, {value = ends[2], dtype = edge},
    {value = low, dtype = real}, {value = scale, dtype = real}, margin, x)
end

---Rounds where NumPy does, so that a value on an edge falls into the same bin: it steps from the ends of float32
---values in float32, and otherwise in float64.
---@param x clua.Array
---@param count integer
---@param range any
---@param dtype string of the edges
---@return clua.Array bin
---@return clua.Array edges
local function even_bins(x, count, range, dtype)
  local low, high = check_range(range, x)
  local narrow = range == nil and x.dtype == "float32" and single(high - low) < math.huge
  local k = core.index(x.context, {count + 1})
  local steps = k:astype(narrow and "float32" or dtypes.widest_float(x.context))
  local exact = cl.where(k:eq(count), high, steps * ((narrow and single(high - low) or high - low) / count) + low)
  local edges = dtypes.cast(exact, dtype)
  local limits = x.dtype == "float64" and exact or edges
  if not dtypes.is_inexact(x.dtype) then
    limits = cl.where(k:eq(count), cl.floor(exact), cl.ceil(exact)):astype("int64")
  end
  return reckon(x, limits, low, high) or search(x, limits), edges
end

---@param x clua.Array
---@param given table|clua.Array
---@param dtype string of the edges
---@return clua.Array bin
---@return clua.Array edges
local function listed_bins(x, given, dtype)
  local listed = listed_edges(given)
  local edges = cl.array(listed, {dtype = dtype, context = x.context})
  if x.dtype == "float64" then return search(x, cl.array(listed, {dtype = x.dtype, context = x.context})), edges end
  if dtypes.is_inexact(x.dtype) then return search(x, edges), edges end
  return search(x, cl.array(whole_edges(listed), {dtype = "int64", context = x.context})), edges
end

---@param x clua.Array
---@param bins any a count, or the edges
---@param range any
---@return clua.Array bin pending, from 0, and -1 for a value in none
---@return clua.Array edges
return function(x, bins, range)
  if dtypes.is_complex(x.dtype) then check.fail("%s values have no order", x.dtype) end
  local dtype = (x.dtype == "float64" or check.is_array(bins) and bins.dtype == "float64") and "float64" or "float32"
  if x.dtype == "uint64" then x = x:astype(dtypes.widest_float(x.context)) end
  if x.dtype == "bool" then x = x:astype("uint8") end
  if type(bins) == "table" or check.is_array(bins) then return listed_bins(x, bins, dtype) end
  local count = check.integer(bins, "bins", 1)
  if count > MAX_BINS then check.fail("bins must be at most %d, got %d", MAX_BINS, count) end
  return even_bins(x, count, range, dtype)
end
