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

---The last three numbers that kernels/pick/bin.cl takes, or zeros if a guess would be of no use.
---@param edges number[] evenly spaced
---@param real string the dtype of the guess
---@return number origin
---@return number scale
---@return number trusted
local function guide(edges, real)
  local low, high, count = edges[1], edges[#edges], #edges - 1
  local scale, epsilon = count / (high - low), real == "float64" and 0x1p-53 or 0x1p-24
  local trusted = 0.5 - 8 * epsilon * (math.max(-low, high) * scale + count)
  if trusted > -count and scale < 0x1p100 and high - low < 0x1p100 then return low, scale, math.max(trusted, 0) end
  return 0, 0, 0
end

---@param x clua.Array
---@param edges number[]
---@param limits clua.Array the edges as the values meet them
---@param even boolean
---@return clua.Array
local function locate(x, edges, limits, even)
  local edge, real = limits.dtype, limits.dtype == "float64" and "float64" or "float32"
  local origin, scale, trusted = 0, 0, 0
  if even then origin, scale, trusted = guide(edges, real) end
  local ends = {edges[1], edges[#edges]}
  if edge == "int64" then ends = whole_edges(ends) end
  local bin = template("kernels/pick/bin.cl", {EDGE = core.dtypes[edge].computed, REAL = core.dtypes[real].computed},
    {name = "bin_" .. edge, cost = 24})
  return core.call(bin, "int32", {read = limits}, {value = #edges - 1, dtype = "int32"},
    {value = ends[1], dtype = edge}, {value = ends[2], dtype = edge},
    {value = origin, dtype = real}, {value = scale, dtype = real}, {value = trusted, dtype = real}, x)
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
  if dtypes.is_inexact(x.dtype) then return locate(x, edges, shown, even), shown end
  local limits = cl.array(whole_edges(edges), {dtype = "int64", context = x.context})
  return locate(x, edges, limits, even), shown
end
