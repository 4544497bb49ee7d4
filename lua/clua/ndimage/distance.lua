-- The Euclidean distance transform. kernels/algorithms/distance.cl has the method.
local api = require "clua.base.api"
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local masks = require "clua.ndimage.masks"
local shapes = require "clua.base.shapes"

local CPU_BAND = 32 -- rows, whose cache lines then last from one column to the next

local ndimage, uint = api.namespace "ndimage", masks.uint

---@class clua.distance.Work
---@field run clua.masks.Run
---@field profile clua.core.Profile
---@field squares clua.Array the squared distances so far
---@field nearest clua.Array what the last pass noted; one element if nothing is noted

---@param work clua.distance.Work
---@param mask clua.Array
---@param weight clua.core.Argument
local function along_rows(work, mask, weight)
  local size, word_count = mask.size, (mask.size + 31) // 32
  local words <close> = masks.scratch(mask, word_count, "uint32")
  local marks <close> = masks.scratch(mask, {2, word_count}, "uint32")
  work.run("mark_zeros", word_count, {write = words}, {write = marks}, {read = mask}, uint(size), uint(word_count))
  local greatest <close> = marks:cummax {axis = 2, exclusive = true}
  work.run("measure_rows", (size + 3) // 4, {write = work.squares}, {write = work.nearest}, {read = words},
    {read = greatest}, uint(size), uint(word_count), uint(mask.shape[mask.ndim]), weight)
end

---One item merges the bands of a column, so they are never more than each is long.
---@param profile clua.core.Profile
---@param length integer
---@param columns integer
---@return integer
local function band_length(profile, length, columns)
  local wanted = profile.cpu_shapes and CPU_BAND or length * columns // (masks.ITEMS_PER_UNIT * profile.compute_units)
  return math.min(length, math.max(wanted, math.ceil(math.sqrt(length))))
end

---@param work clua.distance.Work
---@param axis integer
---@param weight clua.core.Argument
local function along_columns(work, axis, weight)
  local squares = work.squares
  local length, inner = squares.shape[axis], shapes.size(squares.shape, axis + 1)
  local columns = squares.size // length
  local band = band_length(work.profile, length, columns)
  local bands = integers.divide_up(length, band)
  local sites <close> = masks.scratch(squares, {squares.size, 2}, squares.dtype)
  local ranges <close> = masks.scratch(squares, {bands * columns, 2}, "int32")
  local function run(kernel, tasks, ...)
    work.run(kernel, tasks, {write = sites}, {write = ranges}, uint(length), uint(inner), uint(bands), uint(band),
      uint(columns), weight, ...)
  end
  run("find_envelopes", columns * bands, {read = squares})
  if bands > 1 then run("merge_envelopes", columns) end
  run("read_envelopes", columns * bands, {write = squares}, {write = work.nearest})
end

---The squared distances, which are infinite if there is no zero.
---@param mask clua.Array
---@param weights number[] the squared length of a step along each axis
---@param dtype string
---@param with_indices boolean
---@return clua.Array
---@return clua.Array[] indices of the nearest zero along each axis, if they are wanted
local function transform(mask, weights, dtype, with_indices)
  if mask.size == 0 then
    return masks.scratch(mask, mask.shape, dtype), shapes.filled(mask.ndim, masks.scratch(mask, mask.shape, "int32"))
  end
  return kernels.fitted(mask.context, function(profile)
    local real, indices = core.dtypes[dtype].computed, {}
    local run = masks.program("distance.cl", {REAL = real, REAL4 = real .. 4, NOTES_NEAREST = with_indices}, profile)
    local work = {run = run, profile = profile, squares = masks.in_fours(mask, dtype)}
    for axis = mask.ndim, 1, -1 do
      local weight = {value = weights[axis], dtype = dtype}
      local nearest <close> = with_indices and masks.in_fours(mask, "int32") or masks.scratch(mask, 1, "int32")
      work.nearest = nearest
      if axis == mask.ndim then along_rows(work, mask, weight) else along_columns(work, axis, weight) end
      indices[axis] = with_indices and nearest + 1 or nil
      for later = axis + 1, with_indices and mask.ndim or 0 do
        local earlier <close> = indices[later]
        indices[later] = earlier:take_along_axis(indices[axis], axis):eval()
      end
    end
    return work.squares, indices
  end)
end

---The weights of the axes. They are scaled to at most 1, so that any unit of length stays in range.
---@param sampling any
---@param ndim integer
---@return number[] weights
---@return number unit
local function check_sampling(sampling, ndim)
  local steps, weights = border.each_axis(sampling == nil and 1 or sampling, ndim, "sampling"), {}
  for axis = 1, ndim do
    if check.finite(steps[axis], "sampling") <= 0 then check.fail("sampling must be positive, got %s", steps[axis]) end
  end
  local unit = 2.0 ^ math.ceil(math.log(math.max(table.unpack(steps)), 2))
  for axis, step in ipairs(steps) do weights[axis] = (step / unit) ^ 2 end
  return weights, unit
end

---With no zero, SciPy measures from just before the first element along the first axis.
---@param squares clua.Array
---@param weights number[]
---@return clua.Array
local function squares_from_corner(squares, weights)
  local total = 0 ---@type integer|clua.Array
  for axis, weight in ipairs(weights) do
    local gap = shapes.positions(squares.context, squares.shape, axis, axis == 1 and 1 or 0):astype(squares.dtype)
    total = total + weight * gap * gap
  end
  return total --[[@as clua.Array]]
end

---@param a any
---@param options any
---@return clua.Array
---@return clua.Array?
function ndimage.distance_transform_edt(a, options)
  local given = masks.check(a)
  local _ <close> = given ~= a and given or nil
  options = check.options(options, "sampling return_distances return_indices", "sampling")
  local mask, dtype = given.ndim == 0 and given:reshape(1) or given, dtypes.default_float()
  local weights, unit = check_sampling(options.sampling, mask.ndim)
  local with_distances = check.flag(options.return_distances, "return_distances", true)
  local with_indices = check.flag(options.return_indices, "return_indices")
  if not (with_distances or with_indices) then check.fail "return_distances or return_indices must be true" end

  local working = with_indices and dtypes.widest_float(mask.context) or dtype
  local squares <close>, indices = transform(mask, weights, working, with_indices)
  local has_zero = squares:lt(math.huge)
  local roots = cl.sqrt(cl.where(has_zero, squares, squares_from_corner(squares, weights)))
  local distances = dtypes.cast(roots * unit, dtype)
  if not with_indices then return distances end
  for axis, index in ipairs(indices) do indices[axis] = cl.where(has_zero, index, axis == 1 and 0 or 1) end
  if with_distances then return distances, cl.stack(indices) end
  return cl.stack(indices)
end
