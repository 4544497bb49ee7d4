-- find_peaks. Its searches are in kernels/lib/signal/peaks.cl, whose positions count from 0.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local template = require "clua.base.template"

local BLOCK = 16

-- Past this length, single precision would move a position by a thousandth of a sample.
local LONGEST_FOR_SINGLES = 1 << 14

local signal = api.namespace "signal"

---The peaks that are left, and what is known of them.
---@class clua.signal.Peaks
---@field x clua.Array
---@field dtype string of the heights and widths that the user gets
---@field at clua.Array from 1
---@field properties table<string, clua.Array>

---@param name string
---@param dtype string
---@return clua.core.Snippet
local function search(name, dtype)
  local all = template("kernels/lib/signal/peaks.cl",
    {REAL = core.dtypes[dtype].computed, ["OWN(name)"] = "name##_" .. dtype}, {name = "peaks_" .. dtype})
  return core.snippet {source = "", name = name .. "_" .. dtype, needs = all, cost = 1024}
end

---The first and the last sample of each run of equal samples that is higher than both its neighbours.
---@param x clua.Array
---@return clua.Array
---@return clua.Array
local function plateaus(x)
  if #x < 3 then return core.index(x.context, {0}), core.index(x.context, {0}) end
  local before, here, after = x[{{1, -3}}], x[{{2, -2}}], x[{{3, -1}}]
  -- Twice the index of the latest change, plus one if it was a rise.
  local twice = (2 * core.index(x.context, {#here}, {1}, 2)):astype(#x < 1 << 30 and "int32" or "int64")
  local changes <close> = cl.where(here:ne(before), twice + here:gt(before), 0):cummax():eval()
  local ends = ((changes & 1):eq(1) & here:gt(after)):nonzero()
  return (changes[ends] >> 1):astype "int64":eval(), ends + 1
end

---@param peaks clua.signal.Peaks
---@param mask clua.Array
local function keep(peaks, mask)
  local kept = mask:nonzero()
  peaks.at = peaks.at[kept]:eval()
  for name, values in pairs(peaks.properties) do peaks.properties[name] = values[kept] end
end

---One end of a condition: a number, or an array with a value for each sample.
---@param peaks clua.signal.Peaks
---@param limit any
---@param what string
---@return clua.Array|number
local function limit_at(peaks, limit, what)
  if not check.is_array(limit) or limit.ndim == 0 then
    return check.is_array(limit) and limit or check.number(limit, what)
  end
  if limit.ndim ~= 1 or #limit ~= #peaks.x then
    check.fail("%s must have a value for each of %d samples, got shape %s", what, #peaks.x,
      check.shape_text(limit.shape))
  end
  return limit[peaks.at]
end

---Keeps the peaks whose values meet a condition: a least value, or a list of the least and the greatest.
---@param peaks clua.signal.Peaks
---@param condition any
---@param what string
---@param lowest clua.Array the values that must reach the least
---@param highest? clua.Array those that must not pass the greatest, if they differ
local function select_by(peaks, condition, what, lowest, highest)
  local limits = check.is_table(condition) and condition or {condition}
  for key in next, limits do
    if key ~= 1 and key ~= 2 then check.fail("%s must be a least value or {least, greatest}", what) end
  end
  local least, greatest, mask = rawget(limits, 1), rawget(limits, 2), cl.ones_like(peaks.at, "bool")
  if least then mask = mask & lowest:ge(limit_at(peaks, least, what)) end
  if greatest then mask = mask & (highest or lowest):le(limit_at(peaks, greatest, what)) end
  if least or greatest then keep(peaks, mask) end
end

---@param peaks clua.signal.Peaks
---@param distance integer
local function thin(peaks, distance)
  local count, dtype, context = #peaks.at, peaks.x.dtype, peaks.x.context
  local at, heights = {read = peaks.at}, {read = peaks.x[peaks.at]}
  local dominant <close> = core.call(search("is_dominant", dtype), "bool", at, heights, count, distance,
    core.index(context, {count}))
  local kept <close> = cl.zeros_like(dominant)
  core.run(search("thin_peaks", dtype), {write = kept}, {read = dominant}, at, heights, count, distance,
    core.index(context, {count + 1}, {1}, -1))
  keep(peaks, kept)
end

---@param x clua.Array
---@return clua.Array # the least and the greatest sample of each block, of each size
local function block_bounds(x)
  local bounds = cl.empty_like(x, {shape = {#x // (BLOCK - 1) + 1, 2}})
  local parts, first, count = -1, 0, #x // BLOCK
  while count > 0 do
    core.run(search("bound_block", x.dtype), {write = bounds}, {read = x}, parts, first, core.index(x.context, {count}))
    parts, first, count = first, first + count, count // BLOCK
  end
  return bounds
end

---@param peaks clua.signal.Peaks
---@param bounds clua.Array
---@param reach integer
local function find_prominences(peaks, bounds, reach)
  local x, found = peaks.x, peaks.properties
  local function base(direction)
    local position = core.call(search("find_base", x.dtype), "int64", {read = x}, {read = bounds}, #x, peaks.at - 1,
      reach, direction)
    return (position + 1):eval()
  end
  found.left_bases, found.right_bases = base(-1), base(1)
  found.prominences = x[peaks.at] - cl.maximum(x[found.left_bases], x[found.right_bases])
end

---@param peaks clua.signal.Peaks
---@param bounds clua.Array
---@param depth number the share of its prominence by which a peak's width is measured below it
local function find_widths(peaks, bounds, depth)
  local x, found = peaks.x, peaks.properties
  local level = x[peaks.at] - found.prominences * depth
  local precise = #x > LONGEST_FOR_SINGLES and dtypes.widest_float(x.context) or peaks.dtype
  local function crossing(base, direction)
    local outside = (core.call(search("find_crossing", x.dtype), "int64", {read = x}, {read = bounds}, #x,
      peaks.at - 1, base - 1, direction, level) + 1):eval()
    local below = x[outside]
    local share = cl.where(below:lt(level), (level - below) / (x[outside - direction] - below), 0)
    return outside:astype(precise) - direction * share:astype(precise)
  end
  found.left_ips, found.right_ips = crossing(found.left_bases, -1), crossing(found.right_bases, 1)
  found.width_heights, found.widths = level, found.right_ips - found.left_ips
end

---The conditions that need only a peak's own samples.
---@param x clua.Array
---@param options table
---@return clua.signal.Peaks
local function local_maxima(x, options)
  local dtype = dtypes.working(x.dtype)
  -- Single precision would make different integers of 32 bits equal.
  local is_wide = not dtypes.is_inexact(x.dtype) and x.itemsize >= 4
  x = dtypes.cast(x, is_wide and dtypes.widest_float(x.context) or dtype):eval()
  local left, right = plateaus(x)
  local found = {}
  local peaks = {x = x, dtype = dtype, at = ((left + right) >> 1):eval(), properties = found}
  if options.plateau_size ~= nil then
    found.plateau_sizes, found.left_edges, found.right_edges = right - left + 1, left, right
    select_by(peaks, options.plateau_size, "plateau_size", found.plateau_sizes)
  end
  if options.height ~= nil then
    found.peak_heights = x[peaks.at]
    select_by(peaks, options.height, "height", found.peak_heights)
  end
  if options.threshold ~= nil then
    local rise, fall = x[peaks.at] - x[peaks.at - 1], x[peaks.at] - x[peaks.at + 1]
    found.left_thresholds, found.right_thresholds = rise, fall
    select_by(peaks, options.threshold, "threshold", cl.minimum(rise, fall), cl.maximum(rise, fall))
  end
  return peaks
end

---The conditions `prominence` and `width`.
---@param peaks clua.signal.Peaks
---@param options table
---@param reach integer
---@param depth number
local function select_by_shape(peaks, options, reach, depth)
  local bounds <close> = block_bounds(peaks.x)
  find_prominences(peaks, bounds, reach)
  select_by(peaks, options.prominence, "prominence", peaks.properties.prominences)
  if options.width == nil then return end
  find_widths(peaks, bounds, depth)
  select_by(peaks, options.width, "width", peaks.properties.widths)
end

---A length in samples, rounded up. One past the signal's does no more than that.
---@param value any
---@param what string
---@param least integer
---@param x clua.Array
---@return integer
local function check_samples(value, what, least, x)
  local samples = math.ceil(math.min(check.number(value, what), 2.0 * #x + least))
  if not (value >= 1 and samples >= least) then -- luacheck: ignore 581
    check.fail("%s must be %s 1, got %s", what, least > 1 and "above" or "at least", value)
  end
  return samples
end

---@param data any
---@param options any
---@return clua.Array indices
---@return table<string, clua.Array> properties
function signal.find_peaks(data, options)
  options = check.options(options, "height threshold distance prominence width wlen rel_height plateau_size", "height")
  local x = check.array(data)
  if x.ndim ~= 1 or dtypes.is_complex(x.dtype) then
    check.fail("the signal must be real, with one axis, got %s of shape %s", x.dtype, check.shape_text(x.shape))
  end
  local distance = check_samples(options.distance or 1, "distance", 1, x)
  local reach = check_samples(options.wlen or math.huge, "wlen", 2, x) // 2
  local depth = check.finite(options.rel_height or 0.5, "rel_height")
  if depth < 0 then check.fail("rel_height must not be negative, got %s", depth) end

  local peaks = local_maxima(x, options)
  if distance > 2 and #peaks.at > 1 then thin(peaks, distance) end -- no two peaks are nearer than 2
  if options.prominence ~= nil or options.width ~= nil then select_by_shape(peaks, options, reach, depth) end
  for name, values in pairs(peaks.properties) do
    if dtypes.is_inexact(values.dtype) and not name:find "_ips$" then
      peaks.properties[name] = dtypes.cast(values, peaks.dtype)
    end
  end
  return peaks.at, peaks.properties
end
