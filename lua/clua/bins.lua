-- The bins of a histogram along one axis: their edges, and the bin of each value.
local check = require "clua.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.dtypes"
local template = require "clua.template"

-- The edges are worked out on the host.
local MAX_BINS = 1 << 24

---@param x number
---@return number
local function single(x)
  return (string.unpack("f", string.pack("f", x)))
end

---@param x number
---@return number
local function unrounded(x)
  return x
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
    low, high = x:min(), x:max()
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

---Rounds where NumPy does, so that a value on an edge falls into the same bin: it steps from the ends of float32
---values in float32, and from a given range in float64.
---@param count integer
---@param range any
---@param x clua.Array
---@return number[]
local function even_edges(count, range, x)
  local low, high = check_range(range, x)
  local round = range == nil and x.dtype == "float32" and single(high - low) < math.huge and single or unrounded
  local step, edges = round(round(high - low) / count), {}
  for k = 0, count - 1 do edges[k + 1] = round(round(k * step) + low) end
  edges[count + 1] = high
  return edges
end

---@param given table|clua.Array
---@return number[]
local function listed_edges(given)
  local array = check.is_array(given)
  if array and given.ndim ~= 1 then
    check.fail("bin edges must have one axis, got shape %s", check.shape_text(given.shape))
  end
  local count = array and #given or rawlen(given)
  if count < 2 or count > MAX_BINS + 1 then check.fail("expected 2 to %d bin edges, got %d", MAX_BINS + 1, count) end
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
  local bin = template("kernels/pick/bin.cl", holes, {name = "bin_" .. limits.dtype, cost = 64})
  return core.call(bin, "int32", {read = limits}, {value = #limits - 1, dtype = "int32"}, x)
end

---The same by arithmetic, or nil if that is not precise enough. The margin covers three roundings of a value or an
---edge, and eight of a position or the width.
---@param x clua.Array
---@param limits clua.Array
---@param edges number[] evenly spaced
---@return clua.Array?
local function reckon(x, limits, edges)
  local low, high, count, edge = edges[1], edges[#edges], #edges - 1, limits.dtype
  local real, scale = edge == "float64" and edge or "float32", count / (high - low)
  local margin = 3 * (real == "float64" and 0x1p-53 or 0x1p-24) * math.max(-low, high) * scale + 8 * 0x1p-24 * count
  if margin >= 0.5 or scale > 0x1p100 or high - low > 0x1p100 then return nil end
  local ends = edge == "int64" and whole_edges {low, high} or {low, high}
  local cpu = core.tuning(x.context) and 1 or 0
  local holes = {EDGE = core.dtypes[edge].computed, REAL = core.dtypes[real].computed, CPU = cpu}
  local bin = template("kernels/pick/even_bin.cl", holes, {name = "even_bin_" .. edge .. "_" .. cpu})
  return core.call(bin, "int32", {read = limits}, {value = count, dtype = "int32"},
    {value = ends[1], dtype = edge}, {value = ends[2], dtype = edge},
    {value = low, dtype = real}, {value = scale, dtype = real}, margin, x)
end

---@param x clua.Array
---@param bins any a count, or the edges
---@param range any
---@return clua.Array bin pending, from 0, and -1 for a value in none
---@return clua.Array edges
return function(x, bins, range)
  if dtypes.is_complex(x.dtype) then check.fail("%s values have no order", x.dtype) end
  local double = x.dtype == "float64" or check.is_array(bins) and bins.dtype == "float64"
  local floats = {dtype = double and "float64" or "float32", context = x.context}
  if x.dtype == "bool" then x = x:astype("uint8") end
  if x.dtype == "uint64" then x = x:astype(dtypes.widest_float(x.context)) end

  local even = type(bins) ~= "table" and not check.is_array(bins)
  local count = even and check.integer(bins, "bins", 1)
  if count and count > MAX_BINS then check.fail("bins must be at most %d, got %d", MAX_BINS, count) end
  local edges = count and even_edges(count, range, x) or listed_edges(bins)
  local shown = cl.array(edges, floats)
  local limits = dtypes.is_inexact(x.dtype) and shown
    or cl.array(whole_edges(edges), {dtype = "int64", context = x.context})
  return even and reckon(x, limits, edges) or search(x, limits), shown
end
