-- One pass of a linear filter: any shape and dtype, brought to what core.correlate takes.
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local tape = require "clua.autodiff.tape"
local windows = require "clua.array.windows"

---@class clua.correlation.Filter
---@field weights clua.Array of an integer dtype, they filter 64-bit integers exactly
---@field size integer[] of the weights along each axis of the array
---@field centre integer[] the weight, from 0, that falls on the element itself
---@field mode integer
---@field sparse? boolean weights of zero are left out, and so hide NaNs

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

local CONSTANT = border.for_filter "constant"
local PADDINGS = {[0] = "symmetric", "reflect", "edge", "wrap", "constant"} -- `pad`'s names for the filters' modes

---The four axes as long as the filter reaches, and where they begin.
---@param lengths integer[]
---@param size integer[]
---@param centre integer[]
---@return integer[]
---@return integer[]
local function reach(lengths, size, centre)
  local shape, firsts = {}, {}
  for axis, length in ipairs(lengths) do shape[axis], firsts[axis] = length + size[axis] - 1, -centre[axis] end
  return shape, firsts
end

---As `core.correlate`.
local correlate
correlate = tape.primitive(core.correlate, {
  function(g, _, a, weights, lengths, size, centre, mode, _, sparse)
    if g.size == 0 then return nil end
    local shape, firsts = reach(lengths, size, centre)
    local reversed, pads, mirrored = weights:ravel():flip(), mode ~= CONSTANT, {}
    g = g:reshape(lengths)
    for axis = 1, 4 do
      mirrored[axis] = size[axis] - 1 - (pads and 0 or centre[axis])
      if pads then g = windows.shift(g, axis, shape[axis], 0) end
    end
    local spread = correlate(g, reversed, g.shape, size, mirrored, CONSTANT, 0, sparse)
    return (pads and windows.fold(spread, lengths, firsts, PADDINGS[mode]) or spread):reshape(a.shape)
  end,
  function(g, _, a, weights, lengths, size, centre, mode, outside)
    if g.size == 0 then return nil end
    local shape, firsts = reach(lengths, size, centre)
    local around = cl.full_like(a, outside, {shape = {}})
    local padded = windows.open(a:reshape(lengths), shape, firsts, PADDINGS[mode], around)
    local strides = padded.strides
    local shifted = core.restride(padded, table.move(lengths, 1, 4, 4, {size[1], size[2], size[3]}),
      table.move(strides, 1, 4, 4, {strides[1], strides[2], strides[3]}), 0)
    return (shifted * g:reshape(lengths)):sum {axis = {4, 5, 6, 7}}:reshape(weights.shape)
  end,
  keeps = {{2}, {1}},
})

---Sums of weighted integers as integers. SciPy cuts their fractions off and lets them wrap; a sum that rounding has
---left just short of a whole number counts as that number, so that smoothing leaves a flat region as it is.
---@param sums clua.Array
---@param dtype string
---@return clua.Array
local function truncate(sums, dtype)
  local whole = cl.round(sums)
  sums = cl.where(cl.abs(sums - whole):lt(sums.dtype == "float64" and 1e-9 or 1e-3), whole, sums)
  if dtype ~= "int64" and dtype ~= "uint64" then return sums:astype "int64":astype(dtype) end
  -- The cast stops at the ends of the range, which is right only for a sum that rounding has taken past them.
  local slack = sums.dtype == "float64" and 1 + 0x1p-44 or 1 + 0x1p-18
  local fits = sums:le((dtype == "int64" and 0x1p63 or 0x1p64) * slack) & sums:ge(-0x1p63 * slack)
  return cl.where(fits, sums, sums - cl.floor(sums * 0x1p-64 + 0.5) * 0x1p64):astype(dtype)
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
  local lengths, size, centre = collapse(a.shape, filter)

  ---@param values clua.Array real
  ---@param factors clua.Array real
  ---@param outside number
  ---@return clua.Array
  local function pass(values, factors, outside)
    local widened <close> = values.dtype ~= real and values:astype(real) or nil
    return correlate(widened or values, dtypes.cast(factors, real), lengths, size, centre, filter.mode, outside,
      filter.sparse)
  end

  ---@param factors clua.Array real
  ---@return clua.Array
  local function weighted(factors)
    if not dtypes.is_complex(a.dtype) then return pass(a, factors, re) end
    return cl.complex(pass(a:real(), factors, re), pass(a:imag(), factors, im))
  end

  if dtypes.is_complex(weights.dtype) then
    return weighted(weights:real()) + weighted(weights:imag()) * cl.complex(0, 1)
  end
  if a.itemsize == 8 and not dtypes.is_inexact(a.dtype) and not dtypes.is_inexact(weights.dtype) then
    -- A double lacks the low bits that wrapping leaves, so each half has a pass. Small values lie in the low one.
    local low = a:astype "int32"
    local high = (a:astype "int64" - low) >> 32
    local upper = truncate(pass(high, weights, 0), "int64") << 32
    return dtypes.cast(upper + truncate(pass(low, weights, re), "int64"), a.dtype)
  end
  local sums = weighted(weights)
  if sums.dtype == a.dtype then return sums end
  local _ <close> = sums
  return dtypes.is_inexact(a.dtype) and sums:astype(a.dtype) or truncate(sums, a.dtype)
end
