-- The norms of vectors and matrices. None overflows or underflows on the way to a result that its dtype holds.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local tape = require "clua.autodiff.tape"

local norm = {}

-- A sum of squares from `least` to `most` has lost nothing. Below, every element can be multiplied by `scale`. Above,
-- every element can be divided by it, and up to 2^40 of them under `floor` make no difference.
local RANGES = {
  float32 = {least = 0x1p-62, most = 0x1p126, scale = 0x1p90, floor = 0x1p30},
  float64 = {least = 0x1p-800, most = 0x1p1000, scale = 0x1p600, floor = 0x1p400},
}

---@param x clua.Array
---@return clua.Array
local function one_for_zero(x)
  return cl.where(x:eq(0), 1, x)
end

---@param x clua.Array
---@param over table
---@param scaled? fun(part: clua.Array): clua.Array what to square in place of each real or imaginary part
---@return clua.Array
local function sum_of_squares(x, over, scaled)
  local function square(part) return cl.square(scaled and scaled(part) or part) end
  return (dtypes.is_complex(x.dtype) and square(core.ops.real(x)) + square(core.ops.imag(x)) or square(x)):sum(over)
end

---As in Blue's method, one pass sums the squares at three scales, and the plain sum says which of them to take.
---A double has the range for any square of a float32, so that one sum will do.
---@param x clua.Array
---@param over table
---@return clua.Array
local function root_of_squares(x, over)
  local real = core.dtypes[x.dtype].real
  if real == "float32" and dtypes.has_cheap_doubles(x.context) then
    return cl.sqrt(sum_of_squares(x, over, function(part) return part:astype "float64" end)):astype(real)
  end
  local range, plain = RANGES[real], sum_of_squares(x, over)
  local raised = sum_of_squares(x, over, function(part) return part * range.scale end)
  -- The floor keeps ordinary elements from becoming subnormal, which is slow on a CPU.
  local lowered = sum_of_squares(x, over, function(part)
    return cl.maximum(cl.abs(part), range.floor) * (1 / range.scale)
  end)
  local is_small, is_large = plain:lt(range.least), plain:gt(range.most)
  local root = cl.sqrt(cl.where(is_small, raised, cl.where(is_large, lowered, plain)))
  return cl.where(is_small, root * (1 / range.scale), cl.where(is_large, root * range.scale, root))
end

local euclidean = tape.primitive(root_of_squares, {
  function(g, y, x) return g * (x / one_for_zero(y)) end,
  keeps = {{0, 1}},
})

---The powers are of each size over the one that counts most, so they lie from 0 to 1.
---@param sizes clua.Array not negative
---@param ord number
---@param over table
---@return clua.Array
local function root_of_powers(sizes, ord, over)
  if sizes.size == 0 then return sizes:sum(over) ^ (1 / ord) end
  local chief = cl[ord > 0 and "max" or "min"](cl.stop_gradient(sizes), over)
  local unit = cl.where(cl.isfinite(chief), one_for_zero(chief), 1)
  return ((sizes / unit) ^ ord):sum(over) ^ (1 / ord) * unit
end

---@param x clua.Array
---@param ord number
---@param axes integer|integer[]
---@return clua.Array
local function vector_norm(x, ord, axes)
  local over = {axis = axes, keepdims = true}
  if ord == 0 then return x:count_nonzero(over) end
  if ord == 1 or (ord == math.huge and x.size == 0) then return cl.abs(x):sum(over) end
  if ord == math.huge then return cl.abs(x):max(over) end
  if ord == -math.huge then return cl.abs(x):min(over) end
  return root_of_powers(cl.abs(x), ord, over)
end

---The extreme sum of a column (ord 1 or -1) or of a row (infinite ord).
---@param x clua.Array
---@param ord any
---@param axes integer[]
---@return clua.Array
local function matrix_norm(x, ord, axes)
  local size = math.type(ord) and math.abs(ord)
  if size ~= 1 and size ~= math.huge then
    check.fail("ord of a matrix must be 'fro', 1, -1, math.huge or -math.huge; got %s (cl.linalg.norm also takes 2, "
      .. "-2 and 'nuc')", core.describe(ord))
  end
  local sums = cl.abs(x):sum {axis = axes[size == 1 and 1 or 2], keepdims = true}
  return vector_norm(sums, ord * math.huge, axes[size == 1 and 2 or 1])
end

---@param ord any
---@param axes integer[]
---@return boolean
function norm.is_euclidean(ord, axes)
  return ord == nil or (ord == "fro" and #axes == 2) or (ord == 2 and #axes == 1)
end

---The Euclidean norm of all elements from the plain sum alone, which the host can judge; nil if that lost something.
---@param x clua.Array of a float or complex dtype other than float16
---@return number?
function norm.read_if_ordinary(x)
  local root, range = cl.sqrt(sum_of_squares(x, {keepdims = true})):item(), RANGES[core.dtypes[x.dtype].real]
  return root * root >= range.least and root * root <= range.most and root or nil
end

---@param x clua.Array of a float or complex dtype other than float16
---@param ord any
---@param axes integer[]
---@return clua.Array # with every axis kept
function norm.along(x, ord, axes)
  if norm.is_euclidean(ord, axes) then return euclidean(x, {axis = axes, keepdims = true}) end
  if #axes == 2 then return matrix_norm(x, ord, axes) end
  if #axes ~= 1 then check.fail("ord needs one axis (vectors) or two (matrices), got %d", #axes) end
  return vector_norm(x, check.number(ord, "ord of a vector"), axes)
end

return norm
