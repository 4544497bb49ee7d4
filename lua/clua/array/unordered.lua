-- add_at where the order of the additions is free, which saves sorting the indices.
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local tape = require "clua.autodiff.tape"

local MOST_TALLIED = 1 << 30
local CROWDED = 4096 -- elements, below which a GPU's own atomic additions queue up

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
  local most_tallied = (profile.cpu_shapes or not profile.inline_ptx) and MOST_TALLIED or CROWDED
  if size < 4 or size == 8 and not profile.has_long_atomics then
    gather.add(a, indices, values)
  elseif a.size <= math.min(values.size, most_tallied) and not dtypes.is_complex(a.dtype) then
    add_by_tally(a, positions, values)
  else
    add_atomically(a, positions, values, profile)
  end
end

return tape.primitive(add, gather.ADD_RULE)
