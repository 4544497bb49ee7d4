-- add_at where the order of the additions is free, which saves sorting the indices.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local kernels = require "clua.base.kernels"
local tape = require "clua.autodiff.tape"

-- Tables of their own pay where work-items would queue up: for so many values to an element, and no more elements.
local CROWD, MOST_TALLIED, MOST_TALLIED_WITH_PTX = 16, 1 << 18, 4096

---@param a clua.Array
---@param positions clua.Array
---@param values clua.Array
---@param profile clua.core.Profile
local function add_atomically(a, positions, values, profile)
  local part = core.dtypes[core.dtypes[a.dtype].real]
  local is_wide = part.size == 8
  local has_ptx = profile.inline_ptx and (profile.ptx_adds_doubles or not is_wide)
  local way = part.kind ~= "float" and "ADD_INTEGERS" or has_ptx and "ADD_BY_PTX" or "ADD_BY_EXCHANGE"
  local add = gather.snippet("add", a.dtype, {name = way:lower()}, {
    PART = part.computed, PARTS = a.itemsize // part.size, BITS = is_wide and "ulong" or "uint",
    WIDE = is_wide and 1 or 0, [way] = 1,
  })
  local memory <close>, bases, stride = gather.address(a, 1, 1)
  core.run(add, {write = memory}, bases, stride, #a, positions, values)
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

---As a weighted histogram of all of `a`, where work-items have tables of their own.
---@param a clua.Array real
---@param positions clua.Array
---@param values clua.Array
local function add_by_tally(a, positions, values)
  local row = {table.unpack(a.shape, 2)}
  local keys = (positions * (a.size // #a) + core.index(a.context, row)):astype "int32"
  local dtype = dtypes.is_inexact(a.dtype) and dtypes.widest_float(a.context) or "uint64"
  local sums = core.tally(gather.run_sum("tally", dtype, "int32"), dtype, a.size, keys, values):sum(1)
  a:assign(dtypes.cast(a, dtype) + sums:reshape(a.shape))
end

---As `gather.add`, which it leaves the dtypes that no atomic operation fits.
---@param a clua.Array
---@param indices clua.Array
---@param values clua.Array
local function add(a, indices, values)
  local profile, size = core.profile(a.context), core.dtypes[core.dtypes[a.dtype].real].size
  local positions = gather.extend(gather.positions(indices, #a), a.ndim - 1)
  local is_crowded = a.size <= math.min(values.size // CROWD,
    profile.inline_ptx and MOST_TALLIED_WITH_PTX or MOST_TALLIED)
  if size < 4 or size == 8 and not profile.has_long_atomics then
    gather.add(a, indices, values)
  elseif is_crowded and not dtypes.is_complex(a.dtype) then
    add_by_tally(a, positions, values)
  elseif profile.is_cpu and profile.cpu_shapes then
    add_in_turn(a, positions, values)
  else
    add_atomically(a, positions, values, profile)
  end
end

return tape.primitive(add, gather.ADD_RULE)
