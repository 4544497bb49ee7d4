-- Reductions that are compositions of others: spread, norms, and those that skip NaN.
local api = require "clua.base.api"
local arguments = require "clua.array.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local exact = require "clua.array.exact"
local norm = require "clua.array.norm"
local reducing = require "clua.base.reducing"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local totals = require "clua.array.totals"
local tracing = require "clua.functions.tracing"

---@param a any
---@param options any
---@param more? string the options that are known beside those of every reduction
---@return clua.Array a
---@return table options
---@return {axis: integer[], keepdims: true} over the options for each step on the way
local function reduction(a, options, more)
  a, options = check.array(a), check.options(options, "axis keepdims dtype" .. (more or ""), "axis")
  if options.dtype ~= nil then check.dtype(options.dtype) end
  return a, options, {axis = check.axes(options.axis, a.ndim), keepdims = true}
end

---The real dtype of a spread or a norm, and the dtype that `a` is converted to on the way.
---@param a clua.Array
---@param asked? string
---@return string result
---@return string working
local function precision(a, asked)
  if asked and not dtypes.is_inexact(asked) then check.fail("dtype must be a float dtype, got %s", asked) end
  local result = core.dtypes[asked or dtypes.inexact(a.dtype)].real
  return result, dtypes.working(core.promote(result, dtypes.is_inexact(a.dtype) and a.dtype or result))
end

---`scatter` from two plain sums, which a CPU vectorises. They are of distances from the first element, so no more
---bits cancel than the count has, and doubles can spare those. It stays a double, whose range holds any square.
---@param x clua.Array not empty, for a result in single precision
---@param over table
---@return clua.Array
local function scatter_in_doubles(x, over)
  local wide, first = x:astype "float64", x.shape
  for _, axis in ipairs(over.axis) do first[axis] = 1 end
  local distance = wide - core.restride(wide, first, wide.strides, 0)
  local sum, count = distance:sum(over), x.size // shapes.size(first)
  return cl.maximum((distance * distance):sum(over) - sum * sum / count, 0)
end

---The sum of squared distances from the mean.
---@param x clua.Array of floats
---@param over table
---@return clua.Array
local function scatter(x, over)
  local suits_doubles = x.dtype == "float32" and x.size > 0 and not tape.tracks(x)
  if suits_doubles and dtypes.has_cheap_doubles(x.context) then return scatter_in_doubles(x, over) end
  return totals.reduce.moments(x, x.dtype, over.axis)
end

---What is taken from the count, under NumPy's name or the array API standard's.
---@param options table
---@return number
local function lost_freedom(options)
  if options.correction == nil then return check.number(options.ddof or 0, "ddof") end
  if options.ddof ~= nil then check.fail "ddof and correction are one option: give only one" end
  return check.number(options.correction, "correction")
end

---@param root boolean whether it is the variance's square root
---@return fun(a: any, options: any): any
local function spread(root)
  return function(given, given_options)
    local a, options, over = reduction(given, given_options, " ddof correction")
    local result, working = precision(a, options.dtype)
    local count = shapes.size(shapes.pick(a.shape, over.axis))
    local freedom = math.max(count - lost_freedom(options), 0)
    local variance
    if not dtypes.is_inexact(a.dtype) and count > 0 then
      local dtype = options.dtype and result or exact.result_dtype(a, reducing.is_total(a, over.axis, options.keepdims))
      local suits_doubles = dtype == "float32" and a.size > 0 and dtypes.has_cheap_doubles(a.context)
      variance = suits_doubles and scatter_in_doubles(exact.near_zero(a, over.axis), over) / freedom
        or exact.variance(a, over.axis, count, freedom, dtype)
      if not dtype then return root and math.sqrt(variance) or variance end
      result = dtype
    elseif dtypes.is_complex(working) then
      local x = dtypes.cast(a, working)
      variance = (scatter(core.ops.real(x), over) + scatter(core.ops.imag(x), over)) / freedom
    else
      variance = scatter(dtypes.cast(a, working), over) / freedom
    end
    if count == 0 then variance = variance + 0 / 0 end -- Mesa's compiler makes zero of a literal zero over anything
    return reducing.result(dtypes.cast(root and cl.sqrt(variance) or variance, result), over.axis, options.keepdims)
  end
end

api.methods.var = spread(false)
api.methods.std = spread(true)

---@param a clua.Array
---@return clua.Array
local function nan_as_zero(a)
  return dtypes.is_inexact(a.dtype) and cl.where(cl.isnan(a), 0, a) or a
end

---@param a any
---@param options any
---@return any
function api.methods.nansum(a, options)
  return nan_as_zero(check.array(a)):sum(options)
end

---@param given any
---@param given_options any
---@return any
function api.methods.nanmean(given, given_options)
  local a, options, over = reduction(given, given_options)
  if not dtypes.is_inexact(a.dtype) then return a:mean(options) end
  local result = options.dtype or a.dtype
  local total = dtypes.cast(nan_as_zero(a), dtypes.working(core.promote(a.dtype, result))):sum(over)
  return reducing.result(dtypes.cast(total / (~cl.isnan(a)):count_nonzero(over), result), over.axis, options.keepdims)
end

for name, finish in pairs {var = cl.positive, std = cl.sqrt} do
  ---The sum of the distances takes out what the mean's rounding added to their squares.
  ---@param given any
  ---@param given_options any
  ---@return any
  api.methods["nan" .. name] = function(given, given_options)
    local a, options, over = reduction(given, given_options, " ddof correction")
    if not dtypes.is_inexact(a.dtype) then return cl[name](a, options) end
    local result, working = precision(a, options.dtype)
    local x, is_missing = dtypes.cast(a, working), cl.isnan(a)
    local count = (~is_missing):count_nonzero(over):astype(core.dtypes[working].real)
    local distance = cl.where(is_missing, 0, x - cl.stop_gradient(nan_as_zero(x)):sum(over) / count)
    local sum = distance:sum(over)
    local squares = dtypes.squared_magnitude(distance):sum(over)
      - dtypes.squared_magnitude(sum / cl.sqrt(cl.maximum(count, 1)))
    local freedom = count - lost_freedom(options)
    local variance = cl.where(squares:lt(0), 0, squares) / cl.where(freedom:gt(0), freedom, 0 / 0)
    return reducing.result(dtypes.cast(finish(variance), result), over.axis, options.keepdims)
  end
end

for name, worst in pairs {min = math.huge, max = -math.huge} do
  ---@param given any
  ---@param given_options any
  ---@return any
  api.methods["nanarg" .. name] = function(given, given_options)
    local a, options, over = reduction(given, given_options)
    if core.dtypes[a.dtype].kind ~= "float" then return cl["arg" .. name](a, options) end
    local is_missing = cl.isnan(a)
    local places, has_value = cl["arg" .. name](cl.where(is_missing, worst, a), over), (~is_missing):any(over)
    cl.eval(places, has_value)
    arguments.require(has_value, "a", "not be all NaN along the axis")
    return reducing.result(dtypes.cast(places, options.dtype or "int64"), over.axis, options.keepdims)
  end

  ---@param given any
  ---@param given_options any
  ---@return any
  api.methods["nan" .. name] = function(given, given_options)
    local a, options, over = reduction(given, given_options)
    if core.dtypes[a.dtype].kind ~= "float" or a.size == 0 then return cl[name](a, options) end
    local kept = dtypes.cast(totals.reduce["nan" .. name](a, a.dtype, over.axis), options.dtype or a.dtype)
    return reducing.result(kept, over.axis, options.keepdims)
  end
end

---@param given any
---@param given_options any
---@return any
function api.methods.norm(given, given_options)
  local a, options, over = reduction(given, check.options(given_options, "ord axis keepdims dtype", "ord"), " ord")
  local result, working = precision(a, options.dtype)
  local x, ord, axes = dtypes.cast(a, working), options.ord, over.axis
  local is_read = reducing.is_total(a, axes, options.keepdims) and not tracing.symbolic
  return is_read and result == core.dtypes[working].real and norm.is_euclidean(ord, axes) and norm.read_if_ordinary(x)
    or reducing.result(dtypes.cast(norm.along(x, ord, axes), result), axes, options.keepdims)
end

---@param a any
---@param options any
---@return any
function api.methods.ptp(a, options)
  a, options = check.array(a), check.options(options, "axis keepdims", "axis")
  local over = {axis = check.axes(options.axis, a.ndim), keepdims = true}
  return reducing.result(a:max(over) - a:min(over), over.axis, options.keepdims)
end
