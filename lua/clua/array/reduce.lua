-- The built-in reductions and scans.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local exact = require "clua.array.exact"
local folds = require "clua.array.folds"
local reducing = require "clua.base.reducing"
local shapes = require "clua.base.shapes"
local totals = require "clua.array.totals"
local tracing = require "clua.functions.tracing"

---The operand and the result's dtype. Sums and products widen integers, unless a dtype is given.
---@param name string of the fold
---@param a clua.Array
---@param dtype any
---@return clua.Array
---@return string
local function prepare(name, a, dtype)
  if dtype ~= nil then return dtypes.cast(a, dtype), dtype end
  return a, (name == "sum" or name == "prod") and dtypes.total(a.dtype) or a.dtype
end

---The array, its options, the axes to reduce, and how many elements go to each result.
---@param a any
---@param options any
---@return clua.Array
---@return table<string, any>
---@return integer[]
---@return integer
local function arguments(a, options)
  a, options = check.array(a), check.options(options, "axis keepdims dtype", "axis")
  local shape, count = a.shape, 1
  local axes = check.axes(options.axis, #shape)
  for k = 1, #axes do count = count * shape[axes[k]] end
  return a, options, axes, count
end

---@param a clua.Array
local function refuse_empty(a)
  check.fail("an empty axis has no least or greatest element: the shape is %s", check.shape_text(a.shape))
end

for _, name in ipairs {"sum", "prod", "min", "max"} do
  ---@param given clua.Array
  ---@param given_options? table
  ---@return any
  api.methods[name] = function(given, given_options)
    local a, options, axes, count = arguments(given, given_options)
    if count == 0 and (name == "min" or name == "max") then refuse_empty(a) end
    local operand, dtype = prepare(name, a, options.dtype)
    return reducing.result(totals.reduce[name](operand, dtype, axes), axes, options.keepdims)
  end

  ---@param a clua.Array
  ---@param options? table
  ---@return clua.Array
  api.methods["cum" .. name] = function(a, options)
    a, options = check.array(a), check.options(options, "axis dtype exclusive", "axis")
    if options.axis == nil then a = a:reshape(a.size) end
    local axis = check.axis(options.axis == nil and 1 or options.axis, a.ndim)
    local operand, dtype = prepare(name, a, options.dtype)
    return totals.scan[name](operand, dtype, axis, check.flag(options.exclusive, "exclusive"))
  end
end

for name, total in pairs {any = {"max", "bool"}, all = {"min", "bool"}, count_nonzero = {"sum", "int64"}} do
  local fold, dtype = table.unpack(total)
  ---@param given clua.Array
  ---@param given_options? table
  ---@return any
  api.methods[name] = function(given, given_options)
    local a, options, axes = arguments(given, given_options)
    local kept = totals.reduce[fold](dtypes.cast(a, "bool"), dtype, axes)
    return reducing.result(dtypes.cast(kept, options.dtype or dtype), axes, options.keepdims)
  end
end

for _, name in ipairs {"argmin", "argmax"} do
  ---@param given clua.Array
  ---@param given_options? table
  ---@return any
  api.methods[name] = function(given, given_options)
    local a, options, axes, count = arguments(given, given_options)
    if count == 0 then refuse_empty(a) end
    table.sort(axes)
    local shape, strides = a.shape, shapes.filled(a.ndim, 0)
    for _, axis in ipairs(axes) do
      count = count // shape[axis]
      strides[axis] = count
    end
    local fold = folds[name](a.dtype, (core.has_cpu_shapes(a.context)))
    local kept = core.reduce(fold, "int64", axes, a, core.index(a.context, shape, strides, 1))
    return reducing.result(dtypes.cast(kept, options.dtype or "int64"), axes, options.keepdims)
  end
end

---@param given clua.Array
---@param given_options? table
---@return any
function api.methods.mean(given, given_options)
  local a, options, axes, count = arguments(given, given_options)
  local dtype = options.dtype == nil and dtypes.inexact(a.dtype) or check.dtype(options.dtype)
  local is_total = reducing.is_total(a, axes, options.keepdims)
  if not dtypes.is_inexact(a.dtype) and core.dtypes[dtype].kind == "float" and count > 0 then
    local result = options.dtype or exact.result_dtype(a, is_total)
    local mean = exact.mean(a, axes, count, result)
    return result and reducing.result(dtypes.cast(mean, result), axes, options.keepdims) or mean
  end
  local working = dtypes.working(dtype)
  if not dtypes.is_inexact(dtype) then a, working = dtypes.cast(a, dtype), dtypes.widest_float(a.context) end
  local total = totals.reduce.sum(dtypes.cast(a, working), working, axes)
  if is_total and not tracing.symbolic and (dtype == "float32" or dtype == "float64") then
    local mean = total:item() / count -- one division is not worth a launch
    return dtype == "float32" and dtypes.single(mean) or mean
  end
  return reducing.result(dtypes.cast(total / count, dtype), axes, options.keepdims)
end
