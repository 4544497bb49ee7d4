-- Arrays made from nothing. All but `empty_like` are expressions, and take no memory until they must.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

local LONGEST_REPLAYED = 1 << 20

---The options `dtype` and `context`, checked and with their defaults.
---@param options table
---@param dtype? string the default, if that is not the default float
---@return {dtype: string, context: clua.Context}
local function placement(options, dtype)
  if options.dtype ~= nil then check.dtype(options.dtype) end
  return {dtype = options.dtype or dtype or dtypes.default_float(), context = check.context(options.context)}
end

---@param a any
---@param options any
---@return integer[] shape
---@return table options
local function like(a, options)
  a, options = check.array(a), check.options(options, "dtype context shape")
  local place = placement({dtype = options.dtype, context = options.context or a.context}, a.dtype)
  return options.shape == nil and a.shape or options.shape, place
end

for name, value in pairs {zeros = 0, ones = 1} do
  ---@param shape any
  ---@param options any
  ---@return clua.Array
  api.functions[name] = function(shape, options)
    return cl.full(shape, value, placement(check.options(options, "dtype context")))
  end

  ---@param a any
  ---@param options any
  ---@return clua.Array
  api.methods[name .. "_like"] = function(a, options)
    local shape, place = like(a, options)
    return cl.full(shape, value, place)
  end
end

---@param a any
---@param value any
---@param options any
---@return clua.Array
function api.methods.full_like(a, value, options)
  local shape, place = like(a, options)
  return cl.full(shape, value, place)
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.empty_like(a, options)
  return cl.empty(like(a, options))
end

local view_of_buffer = cl.asarray

---@param source any
---@param ... any
---@return clua.Array
function api.functions.asarray(source, ...)
  if check.is(source, "clua.buffer") then return view_of_buffer(source, ...) end
  local converted = cl.array(source, ...)
  if not check.is_array(source) or converted.dtype ~= source.dtype or converted.context ~= source.context then
    return converted
  end
  converted:free()
  return source
end

---@param n any
---@param options any
---@return clua.Array
function api.functions.eye(n, options)
  options = check.options(options, "M k dtype context", "M")
  local place, rows = placement(options), check.integer(n, "the number of rows", 0)
  local columns = options.M == nil and rows or check.integer(options.M, "M", 0)
  local k = options.k == nil and 0 or check.integer(options.k, "k")
  return core.index(place.context, {rows, columns}, {-1, 1}, 0):eq(k):astype(place.dtype)
end

---`count` values from `start` to `stop`, in the most precise dtype there is, so that each is rounded only once.
---@param start number
---@param stop number
---@param count integer
---@param endpoint boolean
---@param context clua.Context
---@return clua.Array
local function spaced(start, stop, count, endpoint, context)
  local intervals, position = math.max(endpoint and count - 1 or count, 1), core.index(context, {count})
  local values = position:astype(dtypes.widest_float(context)) * ((stop + 0.0 - start) / intervals) + start
  return endpoint and cl.where(position:eq(intervals), stop + 0.0, values) or values
end

---@param start any
---@param stop any
---@param count any
---@param options any
---@return clua.Array
function api.functions.linspace(start, stop, count, options)
  options = check.options(options, "endpoint dtype context")
  count = check.integer(count, "the number of values", 0)
  local endpoint = check.flag(options.endpoint, "endpoint", true)
  local place = placement(options)
  start, stop = check.finite(start, "start"), check.finite(stop, "stop")
  local values = spaced(start, stop, count, endpoint, place.context)
  return dtypes.cast(dtypes.is_inexact(place.dtype) and values or cl.floor(values), place.dtype)
end

---Splits the arguments of `range` and `arange` into one to three numbers and the options.
---@param ... any
---@return number[]
---@return table
local function bounds_and_options(...)
  local given, numbers = check.pack(...), {}
  local has_options = given.n > 1 and type(given[given.n]) ~= "number"
  local count = math.max(has_options and given.n - 1 or given.n, 1)
  if count > 3 then check.fail("too many arguments: it takes 3 numbers and options, got %d values", given.n) end
  for k = 1, count do numbers[k] = check.finite(given[k], k == 3 and "the step" or "a bound") end
  if numbers[3] == 0 then check.fail "the step must not be zero" end
  return numbers, check.options(given[count + 1], "dtype context")
end

---How many steps lead from `first` to no further than `last`; -1 if `first` is past it. Exact for any integers.
---@param first number
---@param last number
---@param step number
---@return integer
local function whole_steps(first, last, step)
  if step > 0 and first > last or step < 0 and first < last then return -1 end
  local estimate = last / step - first / step
  if estimate >= shapes.MOST_ELEMENTS then check.fail("%g values are too many for an array", estimate) end
  if math.type(first + last + step) == "float" then return math.floor((last - first) / step) end
  local span, stride = step > 0 and last - first or first - last, math.abs(step)
  local steps = (stride < 0 and 0 or (span >> 1) // stride) << 1
  return math.ult(span - steps * stride, stride) and steps or steps + 1
end

---How often Lua's `for` turns. With floats it adds step after step, and the rounding decides about the last turn.
---@param first number
---@param last number
---@param step number
---@return integer
local function turns(first, last, step)
  if math.type(first + step) == "integer" then
    return whole_steps(first, step > 0 and math.floor(last) or math.ceil(last), step) + 1
  end
  local steps, count = whole_steps(first, last, step), 0
  if steps >= LONGEST_REPLAYED then return steps + 1 end
  for _ = first, last, step do
    count = count + 1
    if count > steps + 1 then break end
  end
  return count
end

---@param first number
---@param step number
---@param count integer
---@param options table
---@param dtype string unless the options have one
---@return clua.Array
local function progression(first, step, count, options, dtype)
  local place = placement(options, dtype)
  local values = core.index(place.context, {count})
  if math.type(first + step) == "float" then values = values:astype(dtypes.widest_float(place.context)) end
  if step ~= 1 then values = values * step end
  return dtypes.cast(first == 0 and values or values + first, place.dtype)
end

---@param ... any
---@return clua.Array
function api.functions.range(...)
  local numbers, options = bounds_and_options(...)
  local first, last, step = numbers[2] and numbers[1] or 1, numbers[2] or numbers[1], numbers[3] or 1
  return progression(first, step, turns(first, last, step), options, core.promote(first + step))
end

---@param ... any
---@return clua.Array
function api.functions.arange(...)
  local numbers, options = bounds_and_options(...)
  local first, stop, step = numbers[2] and numbers[1] or 0, numbers[2] or numbers[1], numbers[3] or 1
  local steps, dtype = whole_steps(first, stop, step), core.promote(first + stop + step)
  local reaches_stop = dtype == "int64" and first + steps * step == stop
    or dtype ~= "int64" and (stop - first) / step == steps
  return progression(first, step, math.max(reaches_stop and steps or steps + 1, 0), options, dtype)
end

---@param ... any
---@return clua.Array ...
function api.methods.meshgrid(...)
  local vectors, shape, given = table.pack(...), {}, nil
  local last = vectors[vectors.n]
  if vectors.n > 1 and (last == nil or type(last) == "table" and last[1] == nil) then
    vectors.n, given = vectors.n - 1, last
  end
  local options = check.options(given, "indexing sparse")
  local swap = check.choice(options.indexing or "xy", "indexing", "xy ij") == "xy" and vectors.n > 1
  local axes = swap and {2, 1} or {}
  for k = 1, vectors.n do
    vectors[k] = check.array(vectors[k], k > 1 and vectors[1] or nil)
    shape[axes[k] or k] = vectors[k].size
  end
  for k = 1, vectors.n do
    local line = vectors[k]:reshape(shapes.along(vectors.n, axes[k] or k, vectors[k].size, 1))
    vectors[k] = (check.flag(options.sparse, "sparse") and line or line:broadcast_to(shape)):copy()
  end
  return table.unpack(vectors, 1, vectors.n)
end
