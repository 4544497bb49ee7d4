-- A part of the full convolution of two arrays, by whichever method costs less, and its gradient.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local overlap_save = require "clua.signal.overlap_save"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"
local windows = require "clua.array.windows"

---An axis to convolve along, and the part of the full result that is wanted there. Other axes broadcast.
---@class clua.signal.Span
---@field axis integer
---@field first integer from 0; the part may reach past either end
---@field length integer

---@alias clua.signal.Method "auto"|"direct"|"fft"

local MOST_AXES = shapes.MOST_AXES

-- For each element of their blocks, transforms cost about as much as this many products of a filter, or of a sum.
local FILTER_PRODUCTS, SUM_PRODUCTS = 96, 16

-- Fewer products than this are not worth more launches, or a wait for the device.
local FEW_PRODUCTS = 1 << 20

-- A filter adds its products one by one, so past this many a sum is the more accurate.
local MOST_FILTER_TAPS = 1 << 14

-- In floats, the error of any method stays far below a half while the product of the two arrays' norms is under this.
local EXACT_BELOW = {float32 = 2 ^ 17, float64 = 2 ^ 46}

---Whether cl.ndimage can do it, without computing much that is not wanted.
---@param a clua.Array
---@param b clua.Array
---@param spans clua.signal.Span[]
---@return boolean
local function suits_filter(a, b, spans)
  local taps, waste = 1, 1
  for _, span in ipairs(spans) do
    if span.first < 0 or span.first >= b.shape[span.axis] then return false end
    taps, waste = taps * b.shape[span.axis], waste * math.max(a.shape[span.axis] / span.length, 1)
  end
  return a.ndim <= 3 and taps == b.size and taps <= MOST_FILTER_TAPS and waste <= 2
end

---@param a clua.Array
---@param b clua.Array
---@param spans clua.signal.Span[]
---@return clua.Array
local function by_filter(a, b, spans)
  local origins, wanted, is_cut = shapes.filled(a.ndim, 0), shapes.filled(a.ndim, {}), false
  for _, span in ipairs(spans) do
    local axis, length = span.axis, a.shape[span.axis]
    origins[axis], wanted[axis] = span.first - b.shape[axis] // 2, {1, span.length}
    is_cut = is_cut or span.length < length
    a = windows.shift(a, axis, math.max(length, span.length), 0)
  end
  local filtered = cl.ndimage.convolve(a, b, {mode = "constant", origin = origins})
  if not is_cut then return filtered end
  local _ <close> = filtered
  return filtered[wanted]:copy()
end

---As one expression, which sums over a view of all the windows. That has an axis more for each span.
---@param a clua.Array
---@param b clua.Array
---@param spans clua.signal.Span[]
---@return clua.Array
local function by_sum(a, b, spans)
  if #spans == 0 then return a * b end
  local ndim, shape, axes, taps, summed = a.ndim, b.shape, {}, {}, {}
  if ndim + #spans > MOST_AXES then
    local span, others = spans[1], table.move(spans, 2, #spans, 1, {})
    local total = cl.zeros_like(a, {shape = {}})
    for k = 1, shape[span.axis] do
      local shifted = windows.shift(a, span.axis, span.length, span.first - k + 1)
      total = total + by_sum(shifted, shapes.section(b, span.axis, {k, k}), others)
    end
    return total
  end
  for k, span in ipairs(spans) do
    axes[k], taps[k], summed[k] = span.axis, shape[span.axis], ndim + k
    shape[span.axis], shape[ndim + k] = 1, taps[k]
    a = windows.shift(a, span.axis, span.length + taps[k] - 1, span.first - taps[k] + 1)
  end
  local order = table.move(axes, 1, #axes, ndim - #axes + 1, shapes.other_axes(axes, ndim))
  local weights = b:flip {axis = axes}:transpose(order):reshape(shape)
  return (a:sliding_window_view(taps, {axis = axes}) * weights):sum {axis = summed, dtype = a.dtype}
end

---@param a clua.Array
---@param b clua.Array
---@param cuts clua.signal.Cut[]
---@return number products of the direct method
---@return number elements of the blocks that would be transformed
local function count_work(a, b, cuts)
  local products, elements = {}, {}
  for axis, length in ipairs(a.shape) do
    products[axis] = math.max(length, b.shape[axis]) + 0.0
    elements[axis] = products[axis]
  end
  for _, cut in ipairs(cuts) do
    products[cut.axis], elements[cut.axis] = (cut.length + 0.0) * b.shape[cut.axis], (cut.count + 0.0) * cut.size
  end
  return shapes.size(products), shapes.size(elements)
end

---Whether floats of that dtype give sums of these integers exactly. A recording must go by their dtype alone.
---@param a clua.Array
---@param b clua.Array
---@param dtype string
---@return boolean
local function floats_are_exact(a, b, dtype)
  local bound = 2.0 ^ (16 * a.itemsize) * math.sqrt(a.size) * math.sqrt(b.size)
  if bound >= EXACT_BELOW[dtype] and not tracing.recorded then
    local whole = {keepdims = true}
    bound = (a:astype "float32":norm(whole) * b:astype "float32":norm(whole)):item()
  end
  return bound < EXACT_BELOW[dtype]
end

---@param a clua.Array
---@param b clua.Array the kernel, with as many axes and the same dtype, which is not bool or float16; neither is empty
---@param spans clua.signal.Span[] in the order of their axes
---@param method clua.signal.Method
---@return clua.Array
local function convolve(a, b, spans, method)
  if #spans == 0 then return a * b end
  local cuts = overlap_save.plan(a, b, spans)
  local products, elements = count_work(a, b, cuts)
  if not dtypes.is_inexact(a.dtype) then
    local float = dtypes.widest_float(a.context)
    if method ~= "fft" and (products < FEW_PRODUCTS or not floats_are_exact(a, b, float)) then
      return by_sum(a, b, spans)
    end
    local widened <close> = a:astype(float)
    local sums <close> = convolve(widened, b:astype(float), spans, method)
    return dtypes.cast(cl.round(sums):astype "int64", a.dtype)
  end
  local filters = suits_filter(a, b, spans)
  local limit = (filters and FILTER_PRODUCTS or SUM_PRODUCTS) * elements + FEW_PRODUCTS
  if method == "fft" or method == "auto" and products > limit then return overlap_save.convolve(a, b, cuts) end
  return filters and by_filter(a, b, spans) or by_sum(a, b, spans)
end

local convolution

---The gradient by one operand, which is a correlation with the other.
---@param g clua.Array
---@param shape integer[] of the one
---@param other clua.Array
---@param spans clua.signal.Span[]
---@return clua.Array
local function gradient(g, shape, other, spans)
  local mirrored, axes = {}, {}
  for k, span in ipairs(spans) do
    local axis = span.axis
    mirrored[k], axes[k] = {axis = axis, first = other.shape[axis] - 1 - span.first, length = shape[axis]}, axis
  end
  return convolution(g, cl.conj(other):flip {axis = axes}, mirrored, "auto")
end

convolution = tape.primitive(convolve, {
  function(g, _, a, b, spans) return gradient(g, a.shape, b, spans) end,
  function(g, _, a, b, spans) return gradient(g, b.shape, a, spans) end,
  keeps = {{2}, {1}},
})

return convolution
