-- Rank filters and grey morphology for any window, over a copy of the array that is extended beyond its ends.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local keys = require "clua.ndimage.keys"
local shapes = require "clua.base.shapes"
local sliding = require "clua.ndimage.sliding"
local window = require "clua.ndimage.window"

local divide_up = integers.divide_up

local PIECE, CPU_GROUP = 512, 16

-- A run costs the heaps as much as this many of its bytes cost bisection. To keep up, a GPU needs the second figure
-- of those bytes over all of its workers.
local HEAP_BYTES, GPU_HEAP_BYTES = 384, 1 << 22
local LEAST_HEAP_MEMORY, CPU_WORKERS_PER_CORE = 1 << 16, 4

local footprints = {}

---The `Run`s of kernels/algorithms/filters/footprint.cl, as one list of their members.
---@param collapsed clua.ndimage.Window
---@return integer[]
local function runs_of(collapsed)
  local size, footprint, runs = collapsed.size, collapsed.footprint, {}
  local wide, channels = size[#size], collapsed.channels
  for tap = 0, shapes.size(size) - 1, wide do
    local offset, stride, rest = 0, channels, tap
    for axis = #size, 1, -1 do
      offset, rest = offset + rest % size[axis] * stride, rest // size[axis]
      stride = stride * (collapsed.lengths[axis] + size[axis] - 1)
    end
    local x = 0
    while x < wide do
      local count = footprint and 0 or wide
      while footprint and x + count < wide and footprint[tap + x + count + 1] do count = count + 1 end
      if count > 0 then table.move({offset + x * channels, count, tap + x}, 1, 3, #runs + 1, runs) end
      x = x + count + 1
    end
  end
  return runs
end

---What the kernels that walk a footprint start from.
---@class clua.footprints.Walk
---@field sliding clua.Sliding
---@field program clua.kernels.Program
---@field run_count integer
---@field spots integer how many vectors the output has

---@param self clua.Sliding
---@param a clua.Array
---@param order string
---@param outside clua.core.Argument
---@return clua.kernels.Program
---@return clua.Array
local function extend(self, a, order, outside)
  local collapsed, size = self.window, window.extended_size(self.window)
  if size >= shapes.MOST_ELEMENTS then check.fail "the window is too large for an array of this shape" end
  local input <close>, extended = sliding.flat(a), sliding.empty(a, a.dtype, size + self.lanes)
  local length = self.row_length + (collapsed.size[#collapsed.size] - 1) * collapsed.channels
  local program = self:program("keys footprint rank rank_heaps", keys.holes(a.dtype, "global", {PIECE = PIECE}))
  self:launch(program, "extend", size // length * divide_up(length, PIECE) * self.team, {write = extended}, input,
    window.pack(collapsed), order, outside)
  return program, extended
end

---Extends the array, and calls `finish` to fill the result.
---@param a clua.Array not empty
---@param box clua.ndimage.Window
---@param order string
---@param outside clua.core.Argument
---@param finish fun(walk: clua.footprints.Walk, ...: clua.core.Argument) gets the arguments after the output
local function with_extended(a, box, order, outside, finish)
  sliding.over(a.context, window.collapsed(box, 3), function(self)
    local runs <close> = cl.array(runs_of(self.window), {dtype = "int64", context = a.context})
    local program, extended <close> = extend(self, a, order, outside)
    local spots = self.rows * divide_up(self.row_length, self.lanes)
    finish({sliding = self, program = program, run_count = #runs // 3, spots = spots}, {read = extended},
      window.pack(self.window), {read = runs}, #runs // 3)
  end)
end

---How many work-items would slide heaps, and how far each at a time; or nothing if bisection is faster.
---@param walk clua.footprints.Walk
---@param a clua.Array
---@param count integer
---@return integer? workers
---@return integer? stretch
local function share_heaps(walk, a, count)
  local self, run = walk.sliding, count // walk.run_count
  if run * a.itemsize < HEAP_BYTES then return nil end
  local width = self.window.lengths[#self.window.lengths]
  local lines = a.size // width
  local workers = math.max(math.max(2 * a.nbytes, LEAST_HEAP_MEMORY) // (count * (a.itemsize + 8)), 1)
  if self.on_cpu then workers = math.min(workers, CPU_WORKERS_PER_CORE * self.profile.compute_units) end
  local stretch = math.max(divide_up(width, divide_up(workers, lines)), run)
  workers = math.min(workers, lines * divide_up(width, stretch))
  if not self.on_cpu and run * a.itemsize * workers < GPU_HEAP_BYTES then return nil end
  return workers, stretch
end

---@param a clua.Array not empty
---@param box clua.ndimage.Window
---@param rank integer from 1
---@param descending boolean
---@param outside clua.core.Argument
---@return clua.Array
function footprints.rank(a, box, rank, descending, outside)
  local result, order = sliding.empty(a), keys.packed_order(a.dtype, descending)
  local count = math.tointeger(window.count(box)) --[[@as integer]]
  with_extended(a, box, order, outside, function(walk, extended, packed, runs, run_count)
    local self, program, output = walk.sliding, walk.program, {write = result}
    if rank == 1 then
      return self:launch_light(program, "minimum_filter", walk.spots, CPU_GROUP, output, extended, packed, runs,
        run_count, order)
    end
    local workers, stretch = share_heaps(walk, a, count)
    if not (workers and stretch) then
      return self:launch_light(program, "rank_filter", walk.spots, CPU_GROUP, output, extended, packed, runs,
        run_count, order, rank - 1)
    end
    local heaps <close> = sliding.empty(a, a.dtype, workers * count)
    local links <close> = sliding.empty(a, "int32", 2 * workers * count)
    self:launch(program, "sliding_rank_filter", workers, output, extended, packed, runs, run_count, order, rank - 1,
      count, {write = heaps}, {write = links}, workers, stretch)
  end)
  return result
end

---@param dtype string
---@param dilates boolean
---@return string
local function worst_of(dtype, dilates)
  if dtypes.is_inexact(dtype) then return dilates and "-INFINITY" or "INFINITY" end
  local least, greatest = dtypes.extremes(dtype == "bool" and "uint8" or dtype)
  return ("%#x"):format(dilates and least or greatest)
end

---Erodes or dilates by a structure that is not flat. No dtype is float16, and a bool counts as its byte.
---@param a clua.Array not empty
---@param box clua.ndimage.Window
---@param heights clua.Array float32 or float64, in the window's shape
---@param dilates boolean
---@param outside clua.core.Argument
---@param dtype string of the result
---@return clua.Array
function footprints.grey(a, box, heights, dilates, outside, dtype)
  local result, input, is_float = sliding.empty(a, dtype), core.dtypes[a.dtype].stored, dtypes.is_inexact(a.dtype)
  local holes = {INPUT = input, OUTPUT = core.dtypes[dtype].stored, HEIGHT = core.dtypes[heights.dtype].stored,
    SUM = is_float and input or input:gsub("^u?", "u"), AS_SUM = is_float and "PLAIN" or "WHOLE", DILATES = dilates,
    AS_OUTPUT = dtypes.is_inexact(dtype) and "PLAIN" or "WHOLE", WORST = worst_of(a.dtype, dilates)}
  with_extended(a, box, keys.UNCHANGED, outside, function(walk, extended, packed, runs, run_count)
    walk.sliding:launch_light(walk.sliding:program("footprint grey", holes), "grey_morphology", walk.spots, CPU_GROUP,
      {write = result}, extended, packed, runs, run_count, {read = heights}, heights.size)
  end)
  return result
end

return footprints
