-- Totals over the regions that labels mark. Each element gets a pending bin, and `core.tally` does the work.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local count = require "clua.array.count"
local dtypes = require "clua.base.dtypes"
local template = require "clua.base.template"
local tracing = require "clua.functions.tracing"

local MOST_BINS, WHOLE = (1 << 31) - 1, {keepdims = true}

---Totals are arrays with an entry for each bin.
---@class clua.Regions
---@field bin clua.Array int32, for each element: from 0, or -1 for none
---@field bins integer at least 1
---@field wanted? clua.Array the bin, from 1, for each entry of the index; nil if there is one region and no list
local Regions = {}
Regions.__index = Regions

local regions = {}

---A bin for each integer from `low` to `high`.
---@param labels clua.Array of integers
---@param low integer
---@param high integer
---@return clua.Regions
function regions.between(labels, low, high)
  local numbers = core.promote(labels, "int32") == "int32" and low >= -MOST_BINS and high <= MOST_BINS
    and dtypes.cast(labels, "int32") or labels:astype "int64"
  local bin = cl.where(numbers:ge(low) & numbers:le(high), (numbers - low):astype "int32", -1)
  return setmetatable({bin = bin, bins = high - low + 1}, Regions)
end

---A bin for each entry of the index, found by searching. Equal entries share the first of theirs.
---@param labels clua.Array
---@param index clua.Array of the same dtype, not empty
---@return clua.Regions
local function searched(labels, index)
  local sorted = index:ravel():sort()
  local function place_of(values) return cl.minimum(sorted:searchsorted(values), #sorted) end
  local place = place_of(labels)
  local bin = cl.where(sorted:take(place):eq(labels), (place - 1):astype "int32", -1)
  return setmetatable({bin = bin, bins = #sorted, wanted = place_of(index)}, Regions)
end

---@param labels clua.Array
---@param index clua.Array
---@return clua.Regions
local function listed(labels, index)
  if index.size > MOST_BINS then check.fail("index must have fewer than 2^31 entries, got %d", index.size) end
  if dtypes.is_inexact(labels.dtype) or dtypes.is_inexact(index.dtype) then
    local wide = dtypes.widest_float(labels.context)
    return searched(labels:astype(wide), index:astype(wide))
  end
  index = dtypes.cast(index, "int64")
  if not tracing.recorded then
    local ends = cl.concatenate {index:min(WHOLE):ravel(), index:max(WHOLE):ravel()}:totable()
    local room = math.min(math.max(2 * index.size, labels.size // 8), MOST_BINS)
    if math.ult(ends[2] - ends[1], room) then
      local self = regions.between(labels, ends[1], ends[2])
      self.wanted = index - ends[1] + 1
      return self
    end
  end
  return searched(labels:astype "int64", index)
end

---@param value any
---@param beside clua.Array
---@param what string
---@return clua.Array
local function check_labels(value, beside, what)
  if not (check.is_array(value) or check.is_table(value) or math.type(value)) then
    check.fail("%s must be an array, a list or a number, got %s", what, core.describe(value))
  end
  local a = check.array(value, beside)
  check.real(a, what)
  if a ~= value and dtypes.is_inexact(a.dtype) then
    a = cl.array(value, {dtype = dtypes.widest_float(a.context), context = a.context})
  end
  return cl.stop_gradient(a)
end

---The arguments that all measurements take.
---@param a any
---@param labels any nil for one region of everything
---@param index any nil for one region of all positive labels
---@return clua.Array values of the shape that `a` and the labels broadcast to
---@return clua.Regions
function regions.check(a, labels, index)
  a = check.array(a, check.first_array(labels))
  check.real(a, "the array")
  if labels == nil and index ~= nil then check.fail "index needs labels" end
  labels = check_labels(labels == nil and 1 or labels, a, "labels")
  local shape = core.broadcast_shape(a, labels)
  a, labels = a:broadcast_to(shape), labels:broadcast_to(shape)
  index = index ~= nil and check_labels(index, a, "index") or nil
  if index and index.ndim > 0 and index.size > 0 then return a, listed(labels, index) end
  local is_inside = index and index.ndim == 0 and labels:eq(index) or labels:gt(0)
  local wanted = index and index.size == 0 and index:astype "int64" or nil
  return a, setmetatable({bin = is_inside:astype "int32" - 1, bins = 1, wanted = wanted}, Regions)
end

---@return clua.Array # int64
function Regions:sizes()
  return count.tally(self.bin, self.bins)
end

---Floats add up in double precision, where the device has it.
---@param values clua.Array
---@param dtype string of the result
---@return clua.Array
function Regions:sums(values, dtype)
  return count.weigh(self.bin, self.bins, values, dtype)
end

---For each element, the total of its region. Those of no region get any.
---@param totals clua.Array
---@return clua.Array
function Regions:spread(totals)
  return totals:take(cl.maximum(self.bin, 0) + 1)
end

---@param keys clua.Array uint32 or uint64
---@return clua.Array # 0 for an empty region
function Regions:greatest(keys)
  if keys.dtype == "uint64" then -- half by half, since not every device has atomics that wide
    local upper = (keys >> 32):astype "uint32"
    local high = self:greatest(upper):eval()
    local low = self:greatest(cl.where(upper:eq(self:spread(high)), keys:astype "uint32", 0))
    return high:astype "uint64" << 32 | low
  end
  local fold = template("kernels/lib/pick/run_sum.cl", {SUM = "uint", KEY = "int", GREATEST = 1},
    {name = "tally_greatest", item_size = 8, cost = 1})
  if self.bin.size == 0 then return cl.zeros_like(keys, {shape = self.bins}) end
  return core.tally(fold, "uint32", self.bins, self.bin, keys):max(1)
end

---What a measurement returns: an entry for each of the index, or a Lua number.
---@param totals clua.Array a row for each bin
---@param dtype string of an array
---@return any
function Regions:result(totals, dtype)
  if self.wanted then return dtypes.cast(totals:take(self.wanted, 1), dtype) end
  return totals.ndim == 1 and tracing.scalar(totals) or dtypes.cast(totals[1], dtype)
end

return regions
