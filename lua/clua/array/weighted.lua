-- Weighted means, covariance and correlation.
local api = require "clua.base.api"
local arguments = require "clua.array.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local exact = require "clua.array.exact"
local reducing = require "clua.base.reducing"
local shapes = require "clua.base.shapes"

local BY_ROW = {axis = 2, keepdims = true}

---Weights in the shape of `a`, or of the axes in the order that they were named, made to broadcast with `a`.
---@param weights clua.Array
---@param a clua.Array
---@param axes integer[]
---@return clua.Array
local function aligned(weights, a, axes)
  if shapes.equal(weights.shape, a.shape) then return weights end
  local lengths = shapes.pick(a.shape, axes)
  if not shapes.equal(weights.shape, lengths) then
    check.fail("weights of shape %s suit neither shape %s nor the axis given", check.shape_text(weights.shape),
      check.shape_text(a.shape))
  end
  for axis = #axes + 1, a.ndim do lengths[axis] = 1 end
  return weights:reshape(lengths):moveaxis(check.axes(nil, #axes), axes)
end

---@param a clua.Array
---@param axes integer[]
---@param keepdims any
---@return any mean
---@return any count
local function plain_average(a, axes, keepdims)
  local mean, count = a:mean {axis = axes, keepdims = keepdims}, shapes.size(shapes.pick(a.shape, axes))
  return mean, reducing.is_total(a, axes, keepdims) and count + 0.0 or cl.full_like(mean, count)
end

---@param a clua.Array
---@param weights clua.Array
---@param axes integer[]
---@param keepdims any
---@return any mean
---@return fun(): any # gives the weights' sum, which is not worth a read unless it is wanted
local function weighted_average(a, weights, axes, keepdims)
  local dtype, over = core.promote(a, weights), {axis = axes, keepdims = true}
  local working = dtypes.precise(dtype, a.context)
  if not dtypes.is_inexact(dtype) then
    dtype = exact.result_dtype(a, reducing.is_total(a, axes, keepdims)) or working
  end
  weights = dtypes.cast(aligned(weights, a, axes), working)
  local sum, total = (dtypes.cast(a, working) * weights):sum(over), weights:sum(over)
  if weights.size == a.size then cl.eval(sum, total) end -- which reads them once
  arguments.require(total:ne(0), "weights", "not sum to zero")
  ---@type fun(kept: clua.Array): any
  local function finished(kept) return reducing.result(kept:broadcast_to(sum.shape):astype(dtype), axes, keepdims) end
  return finished(sum / total), function() return finished(total) end
end

---@param a any
---@param options any
---@return any mean
---@return any total
function api.methods.average(a, options)
  options = check.options(options, "axis weights returned keepdims", "axis")
  local weights, returned = nil, check.flag(options.returned, "returned")
  if options.weights == nil then a = check.array(a) else a, weights = arguments.arrays(a, options.weights) end
  local axes = check.axes(options.axis, a.ndim)
  if not weights then
    local mean, count = plain_average(a, axes, options.keepdims)
    if returned then return mean, count end
    return mean
  end
  local mean, total = weighted_average(a, weights, axes, options.keepdims)
  if returned then return mean, total() end
  return mean
end

---@param a clua.Array
---@param name string
---@param rowvar boolean
---@return clua.Array # with a row for each variable
local function variables(a, name, rowvar)
  if a.ndim > 2 then check.fail("%s must have 1 or 2 axes, got shape %s", name, check.shape_text(a.shape)) end
  return a.ndim < 2 and a:reshape {1, a.size} or rowvar and a or a.T
end

---All the variables, in a dtype in which their means can be taken out.
---@param given any
---@param options table
---@return clua.Array # (variables, observations)
---@return string dtype of the result
local function observations(given, options)
  local rowvar = check.flag(options.rowvar, "rowvar", true)
  local m, y = arguments.arrays(table.unpack {given, options.y})
  local x = variables(check.array(m), "the array", rowvar)
  if y then
    y = variables(y, "y", rowvar)
    if y.shape[2] ~= x.shape[2] then check.fail("y has %d observations, not %d", y.shape[2], x.shape[2]) end
    x = cl.concatenate {x, y}
  end
  local dtype = options.dtype == nil and dtypes.inexact(x.dtype) or check.dtype(options.dtype)
  if not dtypes.is_inexact(dtype) then check.fail("dtype must be a float or complex dtype, got %s", dtype) end
  return dtypes.cast(x, core.promote(dtypes.precise(x.dtype, x.context), dtype)), dtype
end

---@param options table
---@param name "fweights"|"aweights"
---@param x clua.Array
---@return clua.Array?
local function observation_weights(options, name, x)
  if options[name] == nil then return nil end
  local given = check.vector(check.real(dtypes.beside(options[name], core.ops.real(x)), name), name, x.shape[2])
  local weights = dtypes.cast(given, core.dtypes[x.dtype].real)
  if name == "aweights" then
    arguments.require(weights:ge(0), name, "not be negative", weights)
  else
    arguments.require(weights:ge(0) & weights:eq(cl.floor(weights)), name, "be whole and not negative", weights)
  end
  return weights:reshape {1, -1}
end

---The sums of products of the distances from the means, and what to divide them by for the covariance.
---@param x clua.Array
---@param dtype string
---@param options table
---@param ddof number
---@return clua.Array
---@return clua.Array|number
local function scatter(x, dtype, options, ddof)
  local working = dtypes.working(dtype)
  local counts, trust = observation_weights(options, "fweights", x), observation_weights(options, "aweights", x)
  local weights = counts and trust and counts * trust or counts or trust
  if not weights then
    local distances = dtypes.cast(x - x:mean(BY_ROW), working)
    return distances:matmul(shapes.adjoint(distances)), math.max(x.shape[2] - ddof, 0)
  end
  local total, real = weights:sum(BY_ROW), core.dtypes[working].real
  arguments.require(total:ne(0), "weights", "not sum to zero")
  local distances = dtypes.cast(x - (x * weights):sum(BY_ROW) / total, working)
  local freedom = total - (trust and ddof * (weights * trust):sum(BY_ROW) / total or ddof)
  return (distances * dtypes.cast(weights, real)):matmul(shapes.adjoint(distances)),
    dtypes.cast(cl.maximum(freedom, 0), real)
end

---@param matrix clua.Array
---@param dtype string
---@return any # a Lua value for one variable
local function squeezed(matrix, dtype)
  return reducing.result(dtypes.cast(matrix, dtype), {1, 2}, matrix.size ~= 1)
end

---@param m any
---@param y any
---@param options any
---@return any
function api.methods.cov(m, y, options)
  options = arguments.options(y, options, "y rowvar bias ddof fweights aweights dtype")
  local x, dtype = observations(m, options)
  local ddof = check.integer(options.ddof or check.flag(options.bias, "bias") and 0 or 1, "ddof")
  local products, freedom = scatter(x, dtype, options, ddof + 0.0)
  return squeezed(products / freedom, dtype)
end

---@param m any
---@param y any
---@param options any
---@return any
function api.methods.corrcoef(m, y, options)
  options = arguments.options(y, options, "y rowvar dtype")
  local x, dtype = observations(m, options)
  local products = scatter(x, dtype, options, 0)
  local spreads = cl.sqrt(core.ops.real(products:diagonal()))
  local r = products / (spreads:expand_dims(2) * spreads)
  if not dtypes.is_complex(r.dtype) then return squeezed(r:clip(-1, 1), dtype) end
  return squeezed(cl.complex(core.ops.real(r):clip(-1, 1), core.ops.imag(r):clip(-1, 1)), dtype)
end
