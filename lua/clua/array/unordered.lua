-- add_at where the order of the additions is free, which saves sorting the indices.
local cl = require "clua"
local core = require "clua.core"
local gather = require "clua.array.gather"
local kernels = require "clua.base.kernels"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

-- On an H100, additions to one element follow each other at 0.1 µs, and stop waiting once they spread over 2^18.
local CROWD, SPREAD = 512, 1 << 18

---@type table<string, clua.core.Snippet>
local adders = {}

---@param dtype string
---@param profile clua.core.Profile
---@return clua.core.Snippet
local function atomic_adder(dtype, profile)
  local part = core.dtypes[core.dtypes[dtype].real]
  local is_wide = part.size == 8
  local has_ptx = profile.inline_ptx and (profile.ptx_adds_doubles or not is_wide)
  local way = part.kind ~= "float" and "ADD_INTEGERS" or has_ptx and "ADD_BY_PTX" or "ADD_BY_EXCHANGE"
  adders[way .. dtype] = adders[way .. dtype] or gather.snippet("add", dtype, {name = way:lower()}, {
    PART = part.computed, PARTS = core.dtypes[dtype].size // part.size, BITS = is_wide and "ulong" or "uint",
    WIDE = is_wide and 1 or 0, [way] = 1,
  })
  return adders[way .. dtype]
end

---@param a clua.Array
---@param positions clua.Array from 0, with an axis for each of `a`; `#a` stands for none
---@param values clua.Array
---@param profile clua.core.Profile
local function add_atomically(a, positions, values, profile)
  local add, strides = atomic_adder(a.dtype, profile), a.strides
  if #strides == 1 and strides[1] == 1 then
    core.run(add, {write = a}, 0, 1, #a, positions, values)
  else
    local memory <close>, bases, stride = gather.address(a, 1, 1)
    core.run(add, {write = memory}, bases, stride, #a, positions, values)
  end
end

---@param a clua.Array
---@param positions clua.Array
---@param values clua.Array
local function add_in_turn(a, positions, values)
  local info, memory <close>, bases, stride = core.dtypes[a.dtype], gather.address(a, 1, 1)
  local offsets <close> = cl.where(positions:eq(#a), -1, bases + stride * positions):eval()
  local wrapping = info.kind == "signed" and "u" .. info.stored or info.stored
  local program = kernels.program("kernels/algorithms/add_in_turn.cl", {T = wrapping})
  program:launch("add_in_turn", 1, 1, {update = memory}, {read = offsets}, {read = values}, values.size)
end

---Neighbouring values go to different copies of a small array, which are then summed.
---@param a clua.Array
---@param positions clua.Array
---@param values clua.Array
---@param profile clua.core.Profile
local function add_by_copies(a, positions, values, profile)
  local length, shape, copies = #a, a.shape, 2
  while 2 * copies * a.size <= math.min(SPREAD, values.size) do copies = 2 * copies end
  shape[1] = copies * length
  local spread <close> = cl.zeros_like(a, {shape = shape})
  local copy = core.index(a.context, positions.shape) & copies - 1
  add_atomically(spread, cl.where(positions:eq(length), #spread, copy * length + positions), values, profile)
  a:assign(a + spread:reshape {copies, a.size}:sum {axis = 1, dtype = a.dtype}:reshape(a.shape))
end

---As `gather.add`, which it leaves the dtypes that no atomic operation fits.
---@param a clua.Array
---@param indices clua.Array
---@param values clua.Array
local function add(a, indices, values)
  local profile, size = core.profile(a.context), core.dtypes[core.dtypes[a.dtype].real].size
  if size < 4 or size == 8 and not profile.has_long_atomics then
    gather.add(a, indices, values)
    return
  end
  local is_crowded = values.size >= CROWD * a.size and 4 * a.size <= SPREAD
  local way = profile.is_cpu and profile.cpu_shapes and add_in_turn or is_crowded and add_by_copies or add_atomically
  way(a, shapes.extend(gather.positions(indices, #a), a.ndim - 1), values, profile)
end

return tape.primitive(add, gather.ADD_RULE)
