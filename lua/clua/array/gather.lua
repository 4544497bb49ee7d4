-- Reading and writing the elements that a mask or an index array names. The arguments are checked already, but for
-- the values of indices, which only the device sees.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local template = require "clua.base.template"
local tracing = require "clua.functions.tracing"

local gather = {}

local LARGE, FEW, FEW_COMPARED = 1 << 16, 64, 16

---@return clua.core.Snippet
local function resolver()
  return template("kernels/lib/pick/resolve.cl", {}, {name = "pick_resolve", cost = 4, faults = true})
end

---One of the functions in kernels/lib/pick/ that take an element of any dtype.
---@param file string
---@param dtype string
---@param spec table as for `template`; its name is completed with the dtype
---@param holes? table beside those of the dtype
---@return clua.core.Snippet
function gather.snippet(file, dtype, spec, holes)
  local info = core.dtypes[dtype]
  holes = holes or {}
  holes.STORED, holes.COMPUTED, holes.HALF = info.stored, info.computed, dtype == "float16" and 1 or 0
  spec.name = (spec.name or file) .. "_" .. dtype
  return template("kernels/lib/pick/" .. file .. ".cl", holes, spec)
end

---Indices that convert to int64 without wrapping, for an axis that has something to name.
---@param indices clua.Array
---@param length integer
---@return clua.Array
local function usable(indices, length)
  if length == 0 and indices.size > 0 then check.fail "every index is out of range for an axis of length 0" end
  return indices.dtype == "uint64" and cl.minimum(indices, math.maxinteger) or indices
end

---The positions from 0 that the indices name, or `length` for those out of range, which are reported.
---@param indices clua.Array
---@param length integer
---@return clua.Array
function gather.positions(indices, length)
  return core.call(resolver(), "int64", usable(indices, length), length)
end

---The memory from a view's lowest element to its highest, and the position in it of the view's first, from 0.
---@param a clua.Array not empty
---@return clua.Array
---@return integer
function gather.memory(a)
  local strides, below, above = a.strides, 0, 0
  for k, length in ipairs(a.shape) do
    local reach = (length - 1) * strides[k]
    below, above = below + math.max(-reach, 0), above + math.max(reach, 0)
  end
  return core.restride(a, {below + above + 1}, {1}, a.offset - below), below
end

---A view is addressed through its strides, so that picking a few elements never copies it.
---@param a clua.Array not empty
---@param axis integer
---@param width integer how many axes the indices have
---@return clua.Array memory
---@return clua.Array bases where the axis starts in it, with `width` axes of length 1 in place of that axis
---@return integer stride
function gather.address(a, axis, width)
  local shape, strides, memory, first = a.shape, a.strides, gather.memory(a)
  local stride = table.remove(strides, axis)
  table.remove(shape, axis)
  for _ = 1, width do
    table.insert(shape, axis, 1)
    table.insert(strides, axis, 0)
  end
  return memory, core.index(a.context, shape, strides, first), stride
end

---@param a clua.Array
---@param axis integer
---@param width integer how many axes take the place of that one
---@param indices clua.Array broadcasts to `shape`
---@param shape integer[] of the result
---@return clua.Array
local function read(a, axis, width, indices, shape)
  local length = a.shape[axis]
  if shapes.size(shape) == 0 then return cl.empty(shape, {dtype = a.dtype, context = a.context}) end
  indices = usable(indices, length)
  local memory <close>, bases, stride = gather.address(a, axis, width)
  local locator = template("kernels/lib/pick/locate.cl", {},
    {name = "pick_locate", needs = resolver(), cost = 8, faults = true})
  local result = core.gather(memory, core.call(locator, "int64", bases, stride, length, indices))
  -- Left pending, a few elements would pin all of a large array, and cost a copy of it at its next write.
  local pins = memory.size > math.max(LARGE, FEW * result.size) and not core.is_pending(memory)
    and not tracing.in_loop
  return pins and result:eval() or result
end

gather.read = tape.primitive(read, {
  function(g, _, a, axis, width, indices) return gather.spread(g, a.shape, axis, width, indices) end,
  keeps = {{4}},
})

---The gradient of `read`: zeros, to which each element of `g` is added where it was read from. Where the indices along
---the axis, or its positions, are few, it is an expression.
---@param g clua.Array
---@param shape integer[] of the array that was read
---@param axis integer
---@param width integer
---@param indices clua.Array
---@return clua.Array
function gather.spread(g, shape, axis, width, indices)
  local own, length, last = g.shape, shape[axis], axis + width - 1
  local outer, count, inner = shapes.size(own, 1, axis - 1), shapes.size(own, axis, last), shapes.size(own, last + 1)
  shape = shapes.splice(own, axis, last, {length})
  if g.size == 0 then return cl.zeros_like(g, {shape = shape}) end
  local positions, rows = cl.minimum(gather.positions(indices, length), length - 1), g:reshape {outer, count, inner}
  local places = positions:broadcast_to(own):reshape {outer, count, inner}
  if math.min(count, length) <= FEW_COMPARED then
    local is_source = places:expand_dims(3):eq(core.index(g.context, {length, 1}))
    return cl.where(is_source, rows:expand_dims(3), 0):sum(2):reshape(shape)
  end
  local strides = positions:broadcast_to(own).strides
  if positions.size == count and math.min(table.unpack(strides, axis, last)) > 0 then
    local sums = cl.zeros_like(g, {shape = {length, outer, inner}})
    gather.add(sums, positions:ravel() + 1, rows:transpose {2, 1, 3})
    return sums:transpose {2, 1, 3}:reshape(shape)
  end
  local sums = cl.zeros_like(g, {shape = outer * length * inner})
  local starts = core.index(g.context, {outer, 1, inner}, {length * inner, 0, 1}, 1)
  gather.add(sums, (starts + places * inner):ravel(), g:ravel())
  return sums:reshape(shape)
end

---The array with the axes of the indices in place of `axis`.
---@param a clua.Array
---@param indices clua.Array
---@param axis integer
---@return clua.Array
function gather.take(a, indices, axis)
  local shape = shapes.splice(a.shape, axis, axis, indices.shape)
  return gather.read(a, axis, indices.ndim, shapes.extend(indices, a.ndim - axis), shape)
end

---The values where the mask is true, in row-major order.
---@param values clua.Array
---@param mask clua.Array of the same shape
---@return clua.Array
local function select_values(values, mask)
  local count = template("kernels/lib/pick/count.cl", {},
    {name = "select_count", item_size = 4, cost = 1, commutes = true, exact = true})
  local choice = gather.snippet("choice", values.dtype, {name = "select", item_size = 2 * values.itemsize, cost = 1})
  return core.select(count, choice, mask, values)
end

gather.select = tape.primitive(select_values, {function(g, _, _, mask)
  return g.size > 0 and cl.where(mask, g:take(cl.maximum(mask:cumsum(), 1)):reshape(mask.shape), 0) or nil
end, keeps = {{2}}})

---The row-major indices from 1 where the mask is true.
---@param mask clua.Array
---@return clua.Array
function gather.where(mask)
  return gather.select(core.index(mask.context, mask.shape, nil, 1), mask)
end

---Writes each row of the values to its position along the first axis, unless that is also its entry in `next`.
---@param a clua.Array
---@param positions clua.Array 1-D
---@param next any an array like `positions`, or an integer
---@param values clua.Array
local function write(a, positions, next, values)
  local memory <close>, bases, stride = gather.address(a, 1, 1)
  positions = shapes.extend(positions, a.ndim - 1)
  if check.is_array(next) then next = next:reshape(positions.shape) end
  core.run(gather.snippet("scatter", a.dtype, {}), {write = memory}, bases, stride, #a, positions, next, values)
end

---Brings the rows that go to one position together, in their given order. One work-item can then settle each
---position, so that the result needs no atomics and is the same every time.
---@param positions clua.Array
---@param length integer
---@param values clua.Array
---@return clua.Array positions in order
---@return clua.Array next the position after each, or -1
---@return clua.Array values
local function group(positions, length, values)
  local keys = positions:astype(length < 1 << 16 and "uint16" or length < 1 << 32 and "uint32" or "int64"):eval()
  local order, count = core.sort(keys, false, true), #keys
  local sorted = gather.take(keys, order, 1):eval()
  local numbers = core.index(keys.context, {count}, {1}, 2)
  local next = cl.where(numbers:gt(count), -1, gather.take(sorted, cl.minimum(numbers, count), 1):astype("int64"))
  return sorted, next, gather.take(values, order, 1)
end

---`a[indices] = values`. Where an index is repeated, its last value stays.
---@param a clua.Array not empty
---@param indices clua.Array 1-D
---@param values clua.Array of a's dtype, a row for each index
---@param in_any_order boolean no index is repeated, or all rows are the same
local function put(a, indices, values, in_any_order)
  local positions = gather.positions(indices, #a)
  if in_any_order then
    write(a, positions, -1, values)
  else
    write(a, group(positions, #a, values))
  end
end

---For each row of `a`, the number from 1 of the last index that names it, or 0.
---@param a {shape: integer[]}
---@param indices clua.Array
---@return clua.Array
local function writers(a, indices)
  local numbers = cl.zeros(a.shape[1], {dtype = "int64", context = indices.context})
  put(numbers, indices, core.index(indices.context, {#indices}, nil, 1), false)
  return numbers
end

gather.put = tape.primitive(put, {
  function(g, _, a, indices) return cl.where(shapes.extend(writers(a, indices):eq(0), g.ndim - 1), g, 0) end,
  [3] = function(g, _, a, indices)
    local stays = gather.take(writers(a, indices), indices, 1):eq(core.index(g.context, {#indices}, nil, 1))
    return cl.where(shapes.extend(stays, g.ndim - 1), gather.take(g, indices, 1), 0)
  end,
  keeps = {{2}, [3] = {2}}, writes = true,
})

---The fold that sums values while their key stays the same.
---@param label string
---@param dtype string of the sums
---@param key_dtype string
---@return clua.core.Snippet
function gather.run_sum(label, dtype, key_dtype)
  local sum, key = core.dtypes[dtype], core.dtypes[key_dtype]
  return template("kernels/lib/pick/run_sum.cl", {SUM = sum.computed, KEY = key.computed},
    {name = label .. "_" .. dtype, item_size = 2 * math.max(sum.size, key.size), cost = 1})
end

---Adds every row of the values to the row of `a` that its index names.
---@param a clua.Array not empty
---@param indices clua.Array 1-D
---@param values clua.Array of a's dtype, a row for each index
local function add(a, indices, values)
  local positions, next, rows = group(gather.positions(indices, #a), #a, values)
  local dtype = dtypes.is_inexact(a.dtype) and dtypes.working(a.dtype) or "uint64"
  local fold = gather.run_sum("add_at", dtype, "int64")
  local sums <close> = core.scan(fold, dtype, 1, false, shapes.extend(positions, a.ndim - 1), dtypes.cast(rows, dtype))
  -- These read `a`, and would cost a copy of it if they were still pending when it is written.
  local before <close> = gather.take(a, cl.minimum(positions:astype("int64") + 1, #a), 1):eval()
  write(a, positions, next, dtypes.cast(dtypes.cast(before, dtype) + sums, a.dtype))
end

---@type clua.Rule
gather.ADD_RULE = {
  function(g) return g end,
  [3] = function(g, _, _, indices) return gather.take(g, indices, 1) end,
  keeps = {[3] = {2}}, writes = true,
}

gather.add = tape.primitive(add, gather.ADD_RULE)

return gather
