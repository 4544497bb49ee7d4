-- The measurements of cl.ndimage: statistics of labelled regions, and their boxes.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local regions = require "clua.ndimage.regions"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

local MOST_BOXES = 1 << 24

local ndimage = api.namespace "ndimage"

---@param a any
---@param labels any
---@param index any
---@return clua.Array|number
function ndimage.sum_labels(a, labels, index)
  local values, parts = regions.check(a, labels, index)
  if not dtypes.is_inexact(values.dtype) then
    return parts:result(parts:sums(values, dtypes.total(values.dtype)), dtypes.total(values.dtype))
  end
  return parts:result(parts:sums(values, dtypes.widest_float(values.context)), dtypes.working(values.dtype))
end

---@param a any
---@param labels any
---@param index any
---@return clua.Array|number
function ndimage.mean(a, labels, index)
  local values, parts = regions.check(a, labels, index)
  local wide = dtypes.widened(values)
  return parts:result(parts:sums(wide, wide.dtype) / parts:sizes(), dtypes.working(values.dtype))
end

---It sums the squares of differences from the mean, since the values' own squares would cancel.
---@param values clua.Array
---@param parts clua.Regions
---@return clua.Array
local function variances(values, parts)
  local wide, sizes = dtypes.widened(values), parts:sizes()
  local means = (parts:sums(wide, wide.dtype) / cl.maximum(sizes, 1)):eval()
  local deviations = cl.where(parts.bin:ge(0), wide - parts:spread(means), 0)
  return parts:sums(deviations * deviations, wide.dtype) / sizes
end

---@param a any
---@param labels any
---@param index any
---@return clua.Array|number
function ndimage.variance(a, labels, index)
  local values, parts = regions.check(a, labels, index)
  return parts:result(variances(values, parts), dtypes.working(values.dtype))
end

---@param a any
---@param labels any
---@param index any
---@return clua.Array|number
function ndimage.standard_deviation(a, labels, index)
  local values, parts = regions.check(a, labels, index)
  return parts:result(cl.sqrt(variances(values, parts)), dtypes.working(values.dtype))
end

---@param a any
---@param labels any
---@param index any
---@return clua.Array
function ndimage.center_of_mass(a, labels, index)
  local values, parts = regions.check(a, labels, index)
  if values.ndim == 0 then check.fail "the array needs at least one axis" end
  local wide, centres = dtypes.widened(values), {}
  local masses = parts:sums(wide, wide.dtype)
  for axis = 1, wide.ndim do
    centres[axis] = parts:sums(wide * shapes.positions(wide.context, wide.shape, axis), wide.dtype) / masses
  end
  return parts:result(cl.stack(centres, {axis = 2}), dtypes.working(values.dtype))
end

---Turns the bits of numbers into unsigned integers of the same order, or those back into the bits.
---@param bits clua.Array unsigned
---@param kind string of the numbers' dtype
---@param backwards? boolean
---@return clua.Array
local function reorder(bits, kind, backwards)
  local sign = 1 << 8 * bits.itemsize - 1
  if kind ~= "float" then return kind == "signed" and bits ~ sign or bits end
  return cl.where((bits & sign):eq(backwards and 0 or sign), ~bits, bits ~ sign)
end

---The least or the greatest value of each region, and 0 for an empty one. Equal extremes share its gradient.
---@type fun(values: clua.Array, parts: clua.Regions, is_least: boolean): clua.Array
local extremes = tape.primitive(function(values, parts, is_least)
  local kind, width = core.dtypes[values.dtype].kind, math.max(8 * values.itemsize, 32)
  local full = dtypes.cast(values, (kind == "float" and "float" or kind == "signed" and "int" or "uint") .. width)
  local keys = reorder(kind == "float" and full:view("uint" .. width) or full:astype("uint" .. width), kind)
  if is_least then keys = ~keys end
  -- With a list, SciPy takes NaN for the greatest number. Without one, any NaN shows.
  if kind == "float" then
    keys = cl.where(full:ne(full), is_least and parts.wanted and 0 or ~cl.zeros_like(keys, {shape = {}}), keys)
  end
  local found = parts:greatest(keys)
  found = reorder(is_least and ~found or found, kind, true):view(full.dtype)
  return cl.where(parts:sizes():gt(0), found, 0):astype(values.dtype)
end, {function(g, result, values, parts)
  local is_extreme = parts.bin:ge(0) & values:eq(parts:spread(result))
  return cl.where(is_extreme, parts:spread(g / cl.maximum(parts:sums(is_extreme, "int64"), 1)), 0)
end})

---@param a any
---@param labels any
---@param index any
---@return clua.Array|number|boolean
function ndimage.minimum(a, labels, index)
  local values, parts = regions.check(a, labels, index)
  return parts:result(extremes(values, parts, true), values.dtype)
end

---@param a any
---@param labels any
---@param index any
---@return clua.Array|number|boolean
function ndimage.maximum(a, labels, index)
  local values, parts = regions.check(a, labels, index)
  return parts:result(extremes(values, parts, false), values.dtype)
end

---@param labels clua.Array
---@param given any
---@return integer
local function check_last_label(labels, given)
  local last = given == nil and 0 or check.integer(given, "max_label")
  if last < 1 and labels.size > 0 then last = labels:astype "int64":max {keepdims = true}:item() end
  if last > MOST_BOXES then check.fail("there can be at most 2^24 boxes, but max_label is %d", last) end
  return last
end

---@param labels any
---@param options any
---@return (integer[][]|false)[]
function ndimage.find_objects(labels, options)
  labels, options = check.array(labels), check.options(options, "max_label", "max_label")
  if dtypes.is_inexact(labels.dtype) then check.fail("labels must be integers, got %s", labels.dtype) end
  if math.max(0, table.unpack(labels.shape)) >= 1 << 32 then check.fail "an axis of the labels is 2^32 or longer" end
  local last = check_last_label(labels, options.max_label)
  if last < 1 then return {} end
  local parts, shape = regions.between(labels, 1, last), labels.shape
  local firsts, lasts, boxes = {}, {}, {}
  for axis = 1, #shape do
    local places = shapes.positions(labels.context, shape, axis, 1):astype "uint32"
    firsts[axis], lasts[axis] = (~parts:greatest(~places)):totable(), parts:greatest(places):totable()
  end
  for label, found in ipairs(lasts[1] or parts:sizes():totable()) do
    local box = found > 0 and {}
    for axis = 1, box and #shape or 0 do box[axis] = {firsts[axis][label], lasts[axis][label]} end
    boxes[label] = box
  end
  return boxes
end
