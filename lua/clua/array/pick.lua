-- Indexing by masks and index arrays. `a[key]` and `a[key] = value` call `get` and `set` when the key is an array.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

local pick = {}

---@param key clua.Array
---@param a clua.Array
local function check_context(key, a)
  check.same_context(key, a.context, "the array and its index")
end

---An integer array beside `a`. Lua's whole floats count as integers.
---@param given any
---@param a? clua.Array
---@param what? string
---@return clua.Array
function pick.check_indices(given, a, what)
  local indices = check.array(given, a)
  if a then check_context(indices, a) end
  local kind = core.dtypes[indices.dtype].kind
  if kind == "signed" or kind == "unsigned" then return indices end
  if kind == "float" and not check.is_array(given) and indices:eq(cl.floor(indices)):all() then
    return cl.array(given, {dtype = "int64", context = indices.context})
  end
  if indices.size > 0 then check.fail("%s must be integers, got %s", what or "indices", indices.dtype) end
  return indices:astype("int64")
end

---@param mask clua.Array
---@param a clua.Array
local function check_mask(mask, a)
  check_context(mask, a)
  if mask.ndim > a.ndim or not shapes.equal(mask.shape, table.move(a.shape, 1, mask.ndim, 1, {})) then
    check.fail("a mask of shape %s does not match the first axes of shape %s", check.shape_text(mask.shape),
      check.shape_text(a.shape))
  end
end

---@param a clua.Array
local function check_has_axis(a)
  if a.ndim == 0 then check.fail "an array of shape () has no axis to index" end
end

---What is assigned, as an array with the dtype and context of the target.
---@param value any
---@param a clua.Array
---@return clua.Array
function pick.assignable(value, a)
  local like = {dtype = a.dtype, context = a.context}
  if dtypes.is_scalar(value) then return cl.full({}, value, like) end
  if not check.is_array(value) then return cl.array(value, like) end
  return dtypes.cast(value.context == a.context and value or value:to(a.context), a.dtype)
end

---The array with its first `count` axes as one: a view if strides can express it.
---@param a clua.Array
---@param count integer
---@return clua.Array
local function merge_axes(a, count)
  return a:reshape(shapes.splice(a.shape, 1, count, {shapes.size(a.shape, 1, count)}))
end

---Lays out indices and values for `gather.put` and `gather.add`, and calls one of them if there is work.
---@param write function
---@param a clua.Array
---@param indices clua.Array
---@param values clua.Array
---@param distinct boolean
function pick.write_rows(write, a, indices, values, distinct)
  check_has_axis(a)
  local shape, is_list = shapes.splice(a.shape, 1, 1, indices.shape), indices.ndim == 1
  local rows = is_list and shapes.equal(values.shape, shape) and values
    or merge_axes(values:broadcast_to(shape), indices.ndim)
  if rows.size == 0 then return end
  if #a == 0 then check.fail "every index is out of range for an axis of length 0" end
  write(a, is_list and indices or indices:reshape(indices.size), rows, distinct or values.ndim < a.ndim)
end

---The same for the rows that a mask chooses.
---@param write function
---@param a clua.Array
---@param mask clua.Array
---@param values clua.Array
local function write_masked(write, a, mask, values)
  local rows = merge_axes(a, mask.ndim)
  if mask.ndim > 1 then rows = rows:copy() end
  pick.write_rows(write, rows, gather.where(mask), values, true)
  if mask.ndim > 1 then a:assign(rows:reshape(a.shape)) end
end

---@param a clua.Array
---@param key clua.Array
---@return clua.Array
function pick.get(a, key)
  if key.dtype ~= "bool" then
    check_has_axis(a)
    local taken = gather.take(a, pick.check_indices(key, a), 1)
    if not core.is_number(key) then return taken end
    -- A Lua number would give a view, so a write to this copy must not pass for one to the array.
    if taken.ndim > 0 then return taken:broadcast_to(taken.shape) end
    return tracing.scalar(taken)
  end
  check_mask(key, a)
  if key.ndim == a.ndim then return gather.select(a, key) end
  return gather.take(merge_axes(a, key.ndim), gather.where(key), 1)
end

---@param a clua.Array
---@param key clua.Array
---@param value any
---@return nil
function pick.set(a, key, value)
  local values = pick.assignable(value, a)
  if key.dtype ~= "bool" then return pick.write_rows(gather.put, a, pick.check_indices(key, a), values, false) end
  check_mask(key, a)
  local inner = a.ndim - key.ndim
  if values.ndim > inner and #values ~= 1 then return write_masked(gather.put, a, key, values) end
  local row = values:broadcast_to(shapes.splice(a.shape, 1, key.ndim, values.ndim > inner and {1} or {}))
  a:assign(cl.where(shapes.extend(key, inner), key.ndim == 0 and row:reshape(a.shape) or row, a))
end

---@param a any
---@param indices any
---@param options any
---@return clua.Array
function api.methods.take(a, indices, options)
  a, options = check.array(a), check.options(options, "axis", "axis")
  if options.axis == nil then a = a:reshape(a.size) end
  indices = pick.check_indices(indices, a)
  return gather.take(a, indices, check.axis(options.axis == nil and 1 or options.axis, a.ndim))
end

---@param a any
---@param indices any
---@param options any
---@return clua.Array
function api.methods.take_along_axis(a, indices, options)
  a, options = check.array(a), check.options(options, "axis", "axis")
  indices = pick.check_indices(indices, a)
  local axis, own = check.axis(options.axis == nil and -1 or options.axis, a.ndim), a.shape
  local shape, fits = indices.shape, indices.ndim == a.ndim
  for _, k in ipairs(shapes.other_axes({axis}, a.ndim)) do
    if shape[k] == 1 then shape[k] = own[k] end
    fits = fits and (shape[k] == own[k] or own[k] == 1)
  end
  if not fits then
    check.fail("indices of shape %s do not match shape %s beside axis %d", check.shape_text(indices.shape),
      check.shape_text(own), axis)
  end
  return gather.read(a, axis, 1, indices, shape)
end

---@param a any
---@param index any
---@param values any
---@param options any
---@return clua.Array
function api.methods.add_at(a, index, values, options)
  if not check.is_array(a) then check.fail("expected an array to add to, got %s", core.describe(a)) end
  options = check.options(options, "ordered")
  local order_shows = check.flag(options.ordered, "ordered", true) and dtypes.is_inexact(a.dtype)
  local add = order_shows and gather.add or require "clua.array.unordered"
  values = pick.assignable(values, a)
  if check.is_array(index) and index.dtype == "bool" then
    check_mask(index, a)
    write_masked(add, a, index, values)
  else
    pick.write_rows(add, a, pick.check_indices(index, a), values, false)
  end
  return a
end

---@param position clua.Array|integer row-major, from 0
---@param shape integer[]
---@return any ... an index for each axis, of the same kind
local function unravel(position, shape)
  local indices = {}
  for axis = #shape, 1, -1 do
    indices[axis] = (axis > 1 and position % shape[axis] or position) + 1
    position = position // shape[axis]
  end
  return table.unpack(indices)
end

---@param a any
---@return clua.Array ...
function api.methods.nonzero(a)
  a = check.array(a)
  check_has_axis(a)
  local indices = gather.where(dtypes.cast(a, "bool"))
  if a.ndim == 1 then return indices end
  return unravel(indices - 1, a.shape)
end

---@param indices any
---@param shape any
---@return clua.Array|integer ...
function api.methods.unravel_index(indices, shape)
  shape = core.shape(shape)
  local size = shapes.size(shape)
  if type(indices) ~= "number" then return unravel(gather.positions(pick.check_indices(indices), size), shape) end
  local index = check.integer(indices, "the index")
  if index == 0 or index > size or index < -size then
    check.fail("index %d is out of range for shape %s", index, check.shape_text(shape))
  end
  return unravel(index > 0 and index - 1 or size + index, shape)
end

return pick
