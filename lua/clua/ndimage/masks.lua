-- Launching the kernels that work on a mask's bits, as kernels/algorithms/mask_bits.cl deals out their tasks.
local check = require "clua.base.check"
local cl = require "clua"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local shapes = require "clua.base.shapes"

local GROUP, SHARES_PER_CORE, LEAST_SHARE = 256, 8, 256

local masks = {}

---How many work-items keep one of a GPU's compute units busy.
masks.ITEMS_PER_UNIT = 2048

---Whether each element is other than zero.
---@param a any
---@return clua.Array
function masks.check(a)
  a = check.array(a)
  check.real(a, "the array")
  if a.size >= (1 << 31) - 1 then
    check.fail("the array must have fewer than 2^31 - 1 elements, got shape %s", check.shape_text(a.shape))
  end
  return a.dtype == "bool" and a or a:ne(0)
end

---@param value integer
---@return clua.core.Argument
function masks.uint(value)
  return {value = value, dtype = "uint32"}
end

---An array for a kernel to fill.
---@param mask clua.Array gives the context
---@param shape integer|integer[]
---@param dtype string
---@return clua.Array
function masks.scratch(mask, shape, dtype)
  return cl.empty(shape, {dtype = dtype, context = mask.context})
end

---An array of the mask's shape, whose memory goes on to a multiple of four elements.
---@param mask clua.Array not empty
---@param dtype string
---@return clua.Array
function masks.in_fours(mask, dtype)
  local memory <close> = masks.scratch(mask, (mask.size + 3) // 4 * 4, dtype)
  local elements <close> = shapes.section(memory, 1, {1, mask.size})
  return elements:reshape(mask.shape)
end

---@alias clua.masks.Run fun(kernel: string, tasks: integer, ...: clua.core.Argument)

---@param file string in kernels/algorithms/
---@param holes table<string, string|integer|boolean>
---@param profile clua.core.Profile
---@return clua.masks.Run
---@return clua.kernels.Program
function masks.program(file, holes, profile)
  holes.CPU_SHAPES = profile.cpu_shapes
  local program = kernels.program("kernels/algorithms/mask_bits.cl kernels/algorithms/" .. file, holes)
  local group = math.min(GROUP, profile.max_group_size)
  return function(kernel, tasks, ...)
    if not profile.cpu_shapes then return program:launch(kernel, integers.divide_up(tasks, group), group, ...) end
    program:launch(kernel, math.min(tasks // LEAST_SHARE + 1, SHARES_PER_CORE * profile.compute_units), 1, ...)
  end, program
end

return masks
