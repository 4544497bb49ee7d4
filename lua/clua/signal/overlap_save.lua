-- Convolution by Fourier transforms. An axis that is far longer than the kernel is cut into overlapping blocks, which
-- are short enough to be transformed on chip.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dft = require "clua.fft.dft"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local shapes = require "clua.base.shapes"

local LONGEST, MOST_AXES = shapes.LONGEST_FFT, shapes.MOST_AXES

-- Up to these lengths a transform is one pass over memory, along the last axis and along another.
local ON_CHIP_ROW, ON_CHIP_COLUMN = 8192, 1024

-- The passes over memory cost about as much as this many of a transform's stages.
local MEMORY_STAGES = 24

local overlap_save = {}

---How one axis is cut. Block j takes `size` samples from `start + j * step` on, and gives `step` of the result from
---its own position `skip` on.
---@class clua.signal.Cut
---@field axis integer
---@field length integer of the result
---@field count integer
---@field size integer
---@field step integer
---@field start integer
---@field skip integer

---@param cut clua.signal.Cut
---@param on_chip integer
---@return number
local function cost(cut, on_chip)
  local blocks = cut.count + 0.5 -- the kernel's own is transformed one way only
  return blocks * cut.size * (MEMORY_STAGES + math.log(cut.size, 2)) * (cut.size > on_chip and 2 or 1)
end

---The cheapest cut. In a single block, what wraps around need only miss the part that is wanted.
---@param span clua.signal.Span
---@param samples integer
---@param taps integer
---@param on_chip integer
---@param may_split boolean
---@return clua.signal.Cut
local function choose_cut(span, samples, taps, on_chip, may_split)
  local axis, first, length, start = span.axis, span.first, span.length, math.min(span.first, 0)
  local least = math.max(first - start + length, samples + taps - 1 - first)
  local best = {axis = axis, length = length, count = 1, size = 2 * dft.fast_length((least + 1) // 2, 3, 5),
    step = length, start = start, skip = first - start}
  local size = dft.fast_length(math.max(2 * taps, 64))
  while may_split and size < math.min(least, LONGEST) do
    local step = size - taps + 1
    local cut = {axis = axis, length = length, count = integers.divide_up(length, step), size = size, step = step,
      start = first - taps + 1, skip = taps - 1}
    best, size = cost(cut, on_chip) < cost(best, on_chip) and cut or best, 2 * size
  end
  return best
end

---@param a clua.Array
---@param b clua.Array
---@param spans clua.signal.Span[]
---@return clua.signal.Cut[]
function overlap_save.plan(a, b, spans)
  local cuts, ndim = {}, a.ndim
  for k, span in ipairs(spans) do
    local on_chip = k == #spans and ON_CHIP_ROW or ON_CHIP_COLUMN
    cuts[k] = choose_cut(span, a.shape[span.axis], b.shape[span.axis], on_chip, ndim < MOST_AXES)
    if cuts[k].count > 1 then ndim = ndim + 1 end
  end
  return cuts
end

---The array's blocks, as a pending array. Each axis that is split gains one before it.
---@param a clua.Array
---@param cuts clua.signal.Cut[]
---@param is_kernel boolean it is one block, from its first element
---@return clua.Array
---@return integer[] axes along the blocks
local function blocks_of(a, cuts, is_kernel)
  local shape, firsts, axes = a.shape, shapes.filled(a.ndim, 0), {}
  for _, cut in ipairs(cuts) do
    shape[cut.axis] = is_kernel and cut.size or (cut.count - 1) * cut.step + cut.size
    firsts[cut.axis] = is_kernel and 0 or cut.start
  end
  local padded <close> = core.window(a, shape, firsts, "constant", cl.zeros_like(a, {shape = {}}))
  local strides = padded.strides
  for k, cut in ipairs(cuts) do
    local axis = cut.axis + #shape - a.ndim
    shape[axis], axes[k] = cut.size, cut.count > 1 and axis + 1 or axis
    if cut.count > 1 then
      table.insert(shape, axis, is_kernel and 1 or cut.count)
      table.insert(strides, axis, strides[axis] * cut.step)
    end
  end
  local overlapping <close> = core.restride(padded, shape, strides, 0)
  return overlapping:copy(), axes
end

---@param a clua.Array
---@param cuts clua.signal.Cut[]
---@param is_kernel boolean
---@return clua.Array
---@return integer[] axes
local function spectra_of(a, cuts, is_kernel)
  local blocks, axes = blocks_of(a, cuts, is_kernel)
  for k = #cuts, 1, -1 do
    blocks = dft.transform(blocks, dtypes.is_complex(blocks.dtype) and "forward" or "from_real", axes[k], cuts[k].size,
      true)
  end
  return blocks, axes
end

---The parts of the blocks that nothing has wrapped into, end to end.
---@param blocks clua.Array
---@param cuts clua.signal.Cut[]
---@param axes integer[]
---@return clua.Array
local function joined(blocks, cuts, axes)
  local shape, kept = blocks.shape, shapes.filled(blocks.ndim, {})
  for k = #cuts, 1, -1 do
    local cut, axis = cuts[k], axes[k]
    kept[axis], shape[axis] = {cut.skip + 1, cut.skip + cut.step}, cut.count * cut.step
    if cut.count > 1 then table.remove(shape, axis - 1) end
  end
  local wanted = shapes.filled(#shape, {})
  for _, cut in ipairs(cuts) do wanted[cut.axis] = {1, cut.length} end
  local parts <close> = blocks[kept]
  local whole <close> = parts:reshape(shape)
  local result <close> = whole[wanted]
  return result:copy()
end

---@param a clua.Array
---@param b clua.Array in the same float or complex dtype
---@param cuts clua.signal.Cut[] at least one
---@return clua.Array
function overlap_save.convolve(a, b, cuts)
  for _, cut in ipairs(cuts) do
    if cut.size > LONGEST then check.fail("axis %d needs a transform of %d elements, past 2^30", cut.axis, cut.size) end
  end
  local response, axes = spectra_of(b, cuts, true)
  local spectra = spectra_of(a, cuts, false)
  local blocks = spectra * response
  spectra:free()
  response:free()
  for k, cut in ipairs(cuts) do
    local kind = k == #cuts and not dtypes.is_complex(a.dtype) and "to_real" or "inverse"
    blocks = dft.transform(blocks, kind, axes[k], cut.size, true)
  end
  local _ <close> = blocks
  return joined(blocks, cuts, axes)
end

return overlap_save
