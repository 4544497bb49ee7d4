-- One pass of a linear filter, for any shape and dtype, with its gradients.
local border = require "clua.ndimage.border"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local shapes = require "clua.base.shapes"
local sliding = require "clua.ndimage.sliding"
local tape = require "clua.autodiff.tape"
local window = require "clua.ndimage.window"
local windows = require "clua.array.windows"

local divide_up = integers.divide_up

local CPU_GROUP, GPU_BAND = 8, 8
local SNAPS = {float32 = "1e-3f", float64 = "1e-9"}
local PADDINGS = {[0] = "symmetric", "reflect", "edge", "wrap", "constant"} -- `pad`'s names for the filters' modes

---@class clua.correlation.Filter
---@field weights clua.Array|number[] in row-major order
---@field window clua.ndimage.Window with one mode
---@field sparse? boolean weights of zero are left out, and so hide NaNs

local correlation = {}

---Sums in the dtype of the weights; int64 wraps. No array is complex or float16, and `dtype` is not bool.
---@param a clua.Array
---@param weights clua.Array
---@param box clua.ndimage.Window
---@param outside number
---@param dtype string of the result
---@param sparse? boolean
---@return clua.Array
local function launch(a, weights, box, outside, dtype, sparse)
  local result = sliding.empty(a, dtype)
  if a.size == 0 then return result end
  local input <close> = sliding.flat(a)
  local factors <close> = sliding.flat(weights)
  local holes = {INPUT = core.dtypes[a.dtype].stored, OUTPUT = core.dtypes[dtype].stored,
    SUM = weights.dtype == "int64" and "ulong" or core.dtypes[weights.dtype].stored,
    SNAP = not dtypes.is_inexact(dtype) and SNAPS[weights.dtype] or nil}
  return sliding.over(a.context, window.collapsed(box, 3, sliding.MOST_CHANNELS), function(self)
    local band = self.on_cpu and 1 or math.min(self.rows, GPU_BAND)
    local teams = divide_up(self.rows, band) * band * divide_up(self.row_length, 4 * self.team * self.lanes)
    self:launch_light(self:program("correlate", holes), "correlate", teams * self.team, CPU_GROUP, {write = result},
      input, factors, window.pack(self.window), {value = outside, dtype = weights.dtype}, sparse and 1 or 0, band)
    return result
  end)
end

---The array's shape as far as the window reaches, where that begins, and `pad`'s name for the mode.
---@param box clua.ndimage.Window
---@return integer[]
---@return integer[]
---@return string
local function reach(box)
  local shape, firsts = {}, {}
  for axis, length in ipairs(box.lengths) do
    shape[axis], firsts[axis] = length + box.size[axis] - 1, -box.centre[axis]
  end
  return shape, firsts, PADDINGS[box.modes[1] or window.CONSTANT]
end

---@param g clua.Array
---@param shape integer[]
---@return clua.Array # with zeros after its ends
local function lengthened(g, shape)
  for axis, length in ipairs(shape) do g = windows.shift(g, axis, length, 0) end
  return g
end

---As `launch`.
local correlate
correlate = tape.primitive(launch, {
  function(g, _, _, weights, box, _, _, sparse)
    if g.size == 0 then return nil end
    local shape, firsts, padding = reach(box)
    local back, reversed = window.mirrored(box), weights:ravel():flip()
    if padding == "constant" then return correlate(g, reversed, back, 0, weights.dtype, sparse) end
    for axis, size in ipairs(box.size) do back.centre[axis], back.modes[axis] = size - 1, window.CONSTANT end
    back.lengths = shape
    local spread = correlate(lengthened(g, shape), reversed, back, 0, weights.dtype, sparse)
    return windows.fold(spread, box.lengths, firsts, padding)
  end,
  -- With `g` in the extended array's shape, each weight meets one stretch of that array's elements.
  function(g, _, a, weights, box, outside)
    if g.size == 0 then return nil end
    a = dtypes.cast(a, weights.dtype)
    if weights.size == 1 then return (a * g):sum {keepdims = true}:reshape(weights.shape) end
    local shape, firsts, padding = reach(box)
    local extended = windows.open(a, shape, firsts, padding, cl.full_like(a, outside, {shape = {}}))
    local sizes, strides, count = {}, {}, extended.size
    for axis, size in ipairs(box.size) do
      if size > 1 then sizes[#sizes + 1], strides[#strides + 1] = size, shapes.size(shape, axis + 1) end
      count = count - (size - 1) * shapes.size(shape, axis + 1)
    end
    sizes[#sizes + 1], strides[#strides + 1] = count, 1
    local shifted = core.restride(extended, sizes, strides, 0)
    return (shifted * lengthened(g, shape):ravel()[{{1, count}}]):sum(-1):reshape(weights.shape)
  end,
  keeps = {{2}, {1}},
})

---The real dtype that sums are taken in. Like SciPy's it is double, unless single holds both input and result.
---@param a clua.Array
---@param dtype string of the result
---@return string
function correlation.precision(a, dtype)
  local input, output = core.dtypes[core.dtypes[a.dtype].real], core.dtypes[core.dtypes[dtype].real]
  local is_single = output.kind == "float" and output.size <= 4 and input.size <= (input.kind == "float" and 4 or 2)
  return is_single and "float32" or dtypes.widest_float(a.context)
end

---Whether integer weights would be summed as integers. A double lacks the low bits that wrapping leaves.
---@param a clua.Array
---@param dtype string of the result
---@return boolean
function correlation.can_be_exact(a, dtype)
  return (a.dtype == "int64" or a.dtype == "uint64") and not dtypes.is_inexact(dtype)
end

---The weights as an array of their own, in the dtype that their sums are taken in.
---@param weights clua.Array|number[] real
---@param a clua.Array
---@param outside number
---@param dtype string of the result
---@return clua.Array
local function as_factors(weights, a, outside, dtype)
  local is_exact = correlation.can_be_exact(a, dtype) and math.tointeger(outside) ~= nil
  if type(weights) == "table" then
    for k = 1, is_exact and #weights or 0 do is_exact = is_exact and math.type(weights[k]) == "integer" end
    return cl.array(weights, {dtype = is_exact and "int64" or correlation.precision(a, dtype), context = a.context})
  end
  local summed = is_exact and not dtypes.is_inexact(weights.dtype) and "int64" or correlation.precision(a, dtype)
  return weights.dtype == summed and core.alias(weights) or weights:astype(summed)
end

local STORED_AS = {float16 = "float32", bool = "uint8"}

---@param a clua.Array real
---@param weights clua.Array|number[] real
---@param filter clua.correlation.Filter
---@param outside number
---@param dtype string real
---@return clua.Array
local function real_pass(a, weights, filter, outside, dtype)
  local factors <close> = as_factors(weights, a, outside, dtype)
  local widened <close> = a.dtype == "float16" and a:astype "float32" or nil
  local sums = correlate(widened or a, factors, filter.window, outside, STORED_AS[dtype] or dtype, filter.sparse)
  return sliding.converted(sums, dtype)
end

---The filtered array.
---@param a clua.Array
---@param filter clua.correlation.Filter
---@param cval any
---@param dtype string of the result; complex if `a` or the weights are
---@return clua.Array
function correlation.apply(a, filter, cval, dtype)
  local weights, real = filter.weights, core.dtypes[dtype].real
  local re, im = border.constant(cval, a)

  ---@param factors clua.Array|number[] real
  ---@return clua.Array
  local function weighted(factors)
    if not dtypes.is_complex(a.dtype) then return real_pass(a, factors, filter, re, real) end
    local real_part <close> = real_pass(a:real(), factors, filter, re, real)
    local imaginary_part <close> = real_pass(a:imag(), factors, filter, im, real)
    return cl.complex(real_part, imaginary_part)
  end

  if type(weights) == "table" or not dtypes.is_complex(weights.dtype) then
    return sliding.converted(weighted(weights), dtype)
  end
  return weighted(weights:real()) + weighted(weights:imag()) * cl.complex(0, 1)
end

return correlation
