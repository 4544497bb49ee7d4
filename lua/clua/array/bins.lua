-- The bins of a histogram along one axis: their edges, and the bin of each value.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local template = require "clua.base.template"

local single = dtypes.single

local MAX_BINS = (1 << 31) - 1
local MOST_MOVED = 1e-3 -- of a bin, by rounding an edge to float32
local SAMPLED_EDGES, GOLDEN = 256, (math.sqrt(5) - 1) / 2

---A float that is not on the inner side of the number, which may be an integer with more digits.
---@param x number
---@param outwards -1|1
---@return number
local function enclosing(x, outwards)
  local near = x + 0.0
  local is_inside = outwards < 0 and near > x or outwards > 0 and near < x
  return is_inside and near + outwards * math.abs(near) * 0x1p-52 or near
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
  low, high = enclosing(low, -1), enclosing(high, 1)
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
  local count = array and #check.vector(given, "bin edges") or check.length(given, "bins")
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
  local cpu = core.has_cpu_shapes(x.context) and 1 or 0
  local holes = {EDGE = core.dtypes[edge].computed, REAL = core.dtypes[real].computed, CPU = cpu}
  local bin = template("kernels/lib/pick/even_bin.cl", holes, {name = "even_bin_" .. edge .. "_" .. cpu})
  return core.call(bin, "int32", {read = limits}, {value = count, dtype = "int32"},
    {value = ends[1], dtype = edge}, {value = ends[2], dtype = edge},
    {value = low, dtype = real}, {value = scale, dtype = real}, margin, x)
end

---@param edge number
---@param width number of a bin beside it
---@return boolean
local function is_moved(edge, width)
  return width > 0 and math.abs(single(edge) - edge) > MOST_MOVED * width
end

---Whether float32 is too coarse for evenly spaced edges. Of many it tries a sample that follows no period of theirs.
---@param low number
---@param high number
---@param count integer
---@return boolean
local function moves_even_edges(low, high, count)
  local width, farthest = (high - low) / count, math.max(-low, high)
  if farthest > dtypes.largest.float32 or is_moved(high, width) then return true end
  if math.max(farthest * 0x1p-24, 0x1p-150) <= MOST_MOVED * width then return false end
  for k = 0, math.min(count, SAMPLED_EDGES) - 1 do
    local place = count <= SAMPLED_EDGES and k or math.floor(k * GOLDEN % 1 * count)
    if is_moved(place * width + low, width) then return true end
  end
  return false
end

---@param edges number[]
---@return boolean
local function moves_listed_edges(edges)
  for k = 2, #edges do
    local width = edges[k] + 0.0 - edges[k - 1]
    if is_moved(edges[k - 1], width) or is_moved(edges[k], width) then return true end
  end
  return false
end

---@param x clua.Array
---@param listed number[]
---@param dtype string of the edges, unless they need more digits
---@return clua.Array bin
---@return clua.Array edges
---@return fun(): clua.Array widths
local function listed_bins(x, listed, dtype)
  if dtype == "float32" and moves_listed_edges(listed) then dtype = dtypes.widest_float(x.context) end
  local place = {dtype = dtype, context = x.context}
  local edges = cl.array(listed, place)
  if dtypes.is_inexact(x.dtype) then
    local limits = x.dtype == "float64" and cl.array(listed, {dtype = x.dtype, context = x.context}) or edges
    return search(x, limits), edges, function() return edges:diff() end
  end
  return search(x, cl.array(whole_edges(listed), {dtype = "int64", context = x.context})), edges, function()
    local widths = {}
    for k = 2, #listed do
      local gap = listed[k] - listed[k - 1]
      widths[k - 1] = gap < 0 and gap + 0x1p64 or gap
    end
    return cl.array(widths, place)
  end
end

---Rounds where NumPy does, so that a value on an edge falls into the same bin: it steps from the ends of float32
---values in float32, and otherwise in float64. That is done on the host if only the host has the digits.
---@param x clua.Array
---@param count integer
---@param range any
---@param dtype string of the edges, unless they need more digits
---@return clua.Array bin
---@return clua.Array edges
---@return fun(): clua.Array widths
local function even_bins(x, count, range, dtype)
  local low, high = check_range(range, x)
  local width, widest = (high - low) / count, dtypes.widest_float(x.context)
  local farthest = math.max(-low, high)
  if farthest + width * 0.501 == farthest then -- even doubles lie further apart
    check.fail("%d bins are too many for the range from %.17g to %.17g: subtract an origin first", count, low, high)
  end
  local is_fine = moves_even_edges(low, high, count)
  if is_fine and widest == "float32" then
    local listed = {}
    for k = 0, count do listed[k + 1] = k < count and k * width + low or high end
    return listed_bins(x, listed, dtype)
  end
  local narrow = range == nil and x.dtype == "float32" and single(high - low) < math.huge and not is_fine
  local k = core.index(x.context, {count + 1})
  local steps = k:astype(narrow and "float32" or widest)
  local exact = cl.where(k:eq(count), high, steps * (narrow and single(high - low) / count or width) + low)
  local edges = dtypes.cast(exact, is_fine and widest or dtype)
  local met = (x.dtype == "float64" or not dtypes.is_inexact(x.dtype)) and exact or edges
  local limits = dtypes.is_inexact(x.dtype) and met
    or cl.where(k:eq(count), cl.floor(exact), cl.ceil(exact)):astype("int64")
  return reckon(x, limits, low, high) or search(x, limits), edges,
    function() return dtypes.cast(met:diff(), edges.dtype) end
end

---@param x clua.Array
---@param bins any a count, or the edges
---@param range any
---@return clua.Array bin pending, from 0, and -1 for a value in none
---@return clua.Array edges
---@return fun(): clua.Array widths in the dtype of the edges
return function(x, bins, range)
  check.ordered(x)
  local is_double = x.dtype == "float64" or check.is_array(bins) and bins.dtype == "float64"
  local dtype = is_double and "float64" or dtypes.default_float()
  if x.dtype == "uint64" then x = x:astype(dtypes.widest_float(x.context)) end
  if x.dtype == "bool" then x = x:astype("uint8") end
  if type(bins) == "table" or check.is_array(bins) then return listed_bins(x, listed_edges(bins), dtype) end
  local count = check.integer(bins, "bins", 1)
  if count > MAX_BINS then check.fail("bins must be at most %d, got %d", MAX_BINS, count) end
  return even_bins(x, count, range, dtype)
end
