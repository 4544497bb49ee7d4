-- Launching the kernels of kernels/algorithms/filters/.
local cl = require "clua"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local shapes = require "clua.base.shapes"
local window = require "clua.ndimage.window"

local WARP, GPU_GROUP, CPU_LANES = 32, 256, 16

-- With more channels than this, a kernel does better to take them as a row.
local sliding = {MOST_CHANNELS = 63}

---How a window's kernels are shaped on a device.
---@class clua.Sliding
---@field window clua.ndimage.Window collapsed
---@field profile clua.core.Profile
---@field on_cpu boolean
---@field rows integer
---@field row_length integer
---@field index_dtype string
---@field team integer
---@field lanes integer
---@field group integer its size, for kernels whose items do little on a GPU and a long loop on a CPU
local Sliding = {}
Sliding.__index = Sliding

---Returns `work(self)`, which may be called again as `kernels.fitted` says.
---@generic T
---@param context clua.Context
---@param collapsed clua.ndimage.Window
---@param work fun(self: clua.Sliding): T?
---@return T
function sliding.over(context, collapsed, work)
  local lengths = collapsed.lengths
  return kernels.fitted(context, function(profile)
    local on_cpu = profile.cpu_shapes
    local group = on_cpu and 1 or integers.power_up_to(math.min(GPU_GROUP, profile.max_group_size))
    return work(setmetatable({window = collapsed, profile = profile, on_cpu = on_cpu, group = group,
      rows = shapes.size(lengths, 1, #lengths - 1), row_length = lengths[#lengths] * collapsed.channels,
      index_dtype = window.extended_size(collapsed) < 1 << 29 and "int32" or "int64",
      team = math.min(WARP, group), lanes = on_cpu and CPU_LANES or 1}, Sliding))
  end)
end

---@param files string those after window.cl, without folder or extension, and with spaces between
---@param holes table<string, string|integer|boolean> gets those of window.cl
---@return clua.kernels.Program
function Sliding:program(files, holes)
  holes.AXES, holes.INDEX = #self.window.size, self.index_dtype == "int32" and "int" or "long"
  holes.TEAM, holes.LANES = self.team, self.lanes
  local paths = ("window " .. files):gsub("%S+", "kernels/algorithms/filters/%0.cl")
  return kernels.program("kernels/lib/ndimage/border.cl " .. paths, holes)
end

---Launches at least that many work-items.
---@param program clua.kernels.Program
---@param name string
---@param items integer
---@param ... clua.core.Argument
function Sliding:launch(program, name, items, ...)
  program:launch(name, integers.divide_up(items, self.group), self.group, ...)
end

---The same for a kernel whose items do little on a CPU too.
---@param program clua.kernels.Program
---@param name string
---@param items integer
---@param cpu_group integer
---@param ... clua.core.Argument
function Sliding:launch_light(program, name, items, cpu_group, ...)
  local group = self.on_cpu and math.min(cpu_group, self.profile.max_group_size) or self.group
  program:launch(name, integers.divide_up(items, group), group, ...)
end

---The elements side by side, for a kernel that takes their memory and where they start. It is a view if it can be.
---@param a clua.Array not empty
---@return clua.Array
function sliding.flat(a)
  local flat = a:reshape {a.size}
  if flat.strides[1] == 1 or a.size == 1 then return flat end
  local _ <close> = flat
  return flat:copy()
end

---@param a clua.Array gives the context, and by default the rest
---@param dtype? string
---@param shape? integer|integer[]
---@return clua.Array
function sliding.empty(a, dtype, shape)
  return cl.empty(shape or a.shape, {dtype = dtype or a.dtype, context = a.context})
end

---Applies steps one after another, and frees what lies between them. With none it copies.
---@generic T
---@param a clua.Array
---@param steps T[]
---@param apply fun(a: clua.Array, step: T): clua.Array
---@return clua.Array
function sliding.in_turn(a, steps, apply)
  for k, step in ipairs(steps) do
    local _ <close> = k > 1 and a or nil
    a = apply(a, step)
  end
  return #steps == 0 and a:copy() or a
end

---Converts as SciPy does: for an integer dtype or bool the fraction is cut off, and the rest wraps.
---@param a clua.Array is freed, unless it has that dtype and is the result
---@param dtype string
---@return clua.Array
function sliding.converted(a, dtype)
  if a.dtype == dtype then return a end
  local _ <close> = a
  local cuts = a.dtype:find "^float" and not (dtype:find "^float" or dtype:find "^complex" or dtype == "uint64")
  return (cuts and a:astype "int64" or a):astype(dtype)
end

return sliding
