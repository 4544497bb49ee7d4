-- One pass of a linear filter: the launch of kernels/ndimage/correlate.cl, and the dtypes around it.
local border = require "clua.border"
local check = require "clua.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.dtypes"
local shapes = require "clua.shapes"

---@class clua.correlation.Filter
---@field weights clua.Array
---@field size integer[] of the weights along each axis of the array
---@field centre integer[] the weight, from 0, that falls on the element itself
---@field mode integer
---@field sparse? boolean weights of zero are left out, and so hide NaNs

local CPU = {team = 1, lanes = 16, group = 8, band = 1}
local GPU = {team = 32, lanes = 1, group = 256, band = 8}

---@type table<clua.Context, table<string, clua.Kernel>>
local built = setmetatable({}, {__mode = "k"})

---@param context clua.Context
---@param tuning table
---@param real string an OpenCL C type
---@param index string another
---@return clua.Kernel
local function find_kernel(context, tuning, real, index)
  built[context] = built[context] or {}
  local kernels, key = built[context], real .. index .. tuning.lanes
  if not kernels[key] then
    local source = core.embedded "kernels/ndimage/border.cl" .. core.embedded "kernels/ndimage/correlate.cl"
    local defines = {REAL = real, INDEX = index, TEAM = tuning.team, LANES = tuning.lanes}
    kernels[key] = cl.program(source, {defines = defines, options = "-w", context = context}):kernel "correlate"
  end
  return kernels[key]
end

---The kernel's four axes. Neighbours that the filter does not span merge, and those at the end are the channels,
---unless they are enough to fill rows of their own.
---@param shape integer[]
---@param filter clua.correlation.Filter
---@return integer[] lengths
---@return integer[] size
---@return integer[] centre
local function collapse(shape, filter)
  local lengths, size, centre = {}, {}, {}
  for axis, length in ipairs(shape) do
    if filter.size[axis] == 1 and size[#size] == 1 then
      lengths[#size] = lengths[#size] * length
    else
      lengths[#size + 1], centre[#size + 1], size[#size + 1] = length, filter.centre[axis], filter.size[axis]
    end
  end
  if size[#size] ~= 1 or (#size < 4 and lengths[#size] >= 64) then
    lengths[#size + 1], centre[#size + 1], size[#size + 1] = 1, 0, 1
  end
  if #size > 4 then
    check.fail("weights of shape %s span more than 3 axes", check.shape_text(filter.size))
  end
  for _ = #size + 1, 4 do
    table.insert(lengths, 1, 1)
    table.insert(size, 1, 1)
    table.insert(centre, 1, 0)
  end
  return lengths, size, centre
end

---@param a clua.Array float32 or float64, like the weights
---@param filter clua.correlation.Filter
---@param cval number
---@return clua.Array
local function launch(a, filter, cval)
  local context, lengths, size, centre = a.context, collapse(a.shape, filter)
  local tuning, rows, width = core.tuning(context) and CPU or GPU, lengths[1] * lengths[2], lengths[3] * lengths[4]
  local band, block = math.min(tuning.band, rows), 4 * tuning.team * tuning.lanes
  local teams = -(-rows // band) * band * -(-width // block)
  local index = a.size + shapes.size(size) * lengths[4] < 1 << 29 and "int" or "long"
  local kernel = find_kernel(context, tuning, core.dtypes[a.dtype].stored, index)
  local result = cl.empty(a.shape, {dtype = a.dtype, context = context})
  kernel({groups = -(-teams * tuning.team // tuning.group), group = tuning.group}, result, a, filter.weights, lengths,
    size, centre, band, filter.mode, cval, filter.sparse == true)
  return result
end

---Sums of weighted integers as integers. SciPy cuts their fractions off and lets them wrap; a sum that rounding has
---left just short of a whole number counts as that number, so that smoothing leaves a flat region as it is.
---@param sums clua.Array
---@param dtype string
---@return clua.Array
local function truncate(sums, dtype)
  local whole = cl.round(sums)
  sums = cl.where(cl.abs(sums - whole):lt(sums.dtype == "float64" and 1e-9 or 1e-3), whole, sums)
  return (dtype == "uint64" and sums or sums:astype "int64"):astype(dtype)
end

---The filtered array. It has the dtype of `a`, made complex if the weights are.
---@param a clua.Array
---@param filter clua.correlation.Filter
---@param cval any
---@return clua.Array
return function(a, filter, cval)
  local weights, real = filter.weights, core.dtypes[border.working(a)].real
  local re, im = border.constant(cval, a)
  if dtypes.is_complex(weights.dtype) then real = core.dtypes[dtypes.working(a.dtype)].real end

  ---@param part clua.Array of the weights
  ---@return clua.Array
  local function weighted(part)
    local pass = setmetatable({weights = dtypes.cast(part, real)}, {__index = filter})
    if dtypes.is_complex(a.dtype) then return cl.complex(launch(a:real(), pass, re), launch(a:imag(), pass, im)) end
    local widened <close> = a.dtype ~= real and a:astype(real) or nil
    return launch(widened or a, pass, re)
  end

  if dtypes.is_complex(weights.dtype) then
    return weighted(weights:real()) + weighted(weights:imag()) * cl.complex(0, 1)
  end
  local sums = weighted(weights)
  if sums.dtype == a.dtype then return sums end
  local _ <close> = sums
  return dtypes.is_inexact(a.dtype) and sums:astype(a.dtype) or truncate(sums, a.dtype)
end
