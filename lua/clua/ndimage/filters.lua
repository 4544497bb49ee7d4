-- The linear filters of cl.ndimage.
local api = require "clua.base.api"
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local correlation = require "clua.ndimage.correlation"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local sliding = require "clua.ndimage.sliding"
local window = require "clua.ndimage.window"

local HIGHEST_ORDER = 32

local ndimage = api.namespace "ndimage"

---The result's dtype.
---@param given any
---@param a clua.Array
---@param weights? clua.Array
---@return string
local function check_dtype(given, a, weights)
  local is_complex = dtypes.is_complex(a.dtype) or weights and dtypes.is_complex(weights.dtype)
  if given == nil then return is_complex and core.promote(dtypes.working(a.dtype), "complex64") or a.dtype end
  if not dtypes.is_complex(check.dtype(given)) and is_complex then
    check.fail("dtype must be complex when the array or the weights are, got %s", given)
  end
  return given
end

---The weights as an array, and the result's dtype. Lua numbers get the precision that they are used in.
---@param given any
---@param a clua.Array
---@param ndim integer how many axes they must have
---@param dtype any
---@return clua.Array
---@return string
local function check_weights(given, a, ndim, dtype)
  local weights = check.array(given, a)
  local shape = check.shape_text(weights.shape)
  if weights.ndim ~= ndim then check.fail("the weights must have %d axes, got shape %s", ndim, shape) end
  if weights.size == 0 or weights.size > 1 << 30 then
    check.fail("there must be from 1 to 2^30 weights, got shape %s", shape)
  end
  check.same_context(weights, a.context, "the array and the weights")
  dtype = check_dtype(dtype, a, weights)
  if weights == given or correlation.can_be_exact(a, dtype) and not dtypes.is_inexact(weights.dtype) then
    return weights, dtype
  end
  local precision = correlation.precision(a, dtype)
  if dtypes.is_complex(weights.dtype) then precision = core.promote(precision, "complex64") end
  return cl.array(given, {dtype = precision, context = a.context}), dtype
end

---Convolving reverses the weights, and correlating conjugates them.
---@param filter clua.correlation.Filter
---@param convolves boolean
---@return clua.correlation.Filter
local function oriented(filter, convolves)
  local weights = filter.weights --[[@as clua.Array]]
  if convolves then
    filter.weights, filter.window = weights:flip(), window.mirrored(filter.window)
  elseif dtypes.is_complex(weights.dtype) then
    filter.weights = weights:conj()
  end
  return filter
end

---A filter along one axis of `a`.
---@param a clua.Array
---@param axis integer
---@param weights clua.Array|number[]
---@param mode any
---@param origin? any
---@return clua.correlation.Filter
local function along(a, axis, weights, mode, origin)
  return {weights = weights, window = window.new(a.shape, {axis}, {#weights}, {origin or 0}, window.single_mode(mode))}
end

---Applies the filters one after another. As in SciPy, each gives the result's dtype.
---@param a clua.Array
---@param filters clua.correlation.Filter[]
---@param options table with `cval` and `dtype`
---@return clua.Array
local function separable(a, filters, options)
  local dtype = check_dtype(options.dtype, a)
  border.constant(options.cval, a)
  return sliding.converted(sliding.in_turn(a, filters, function(previous, filter)
    return correlation.apply(previous, filter, options.cval, dtype)
  end), dtype)
end

for name, convolves in pairs {correlate = false, convolve = true} do
  ---@param a any
  ---@param given any
  ---@param options any
  ---@return clua.Array
  ndimage[name] = function(a, given, options)
    a, options = check.array(a), check.options(options, "mode cval origin axes dtype")
    local axes = check.axes(options.axes, a.ndim)
    local weights, dtype = check_weights(given, a, #axes, options.dtype)
    local box = window.shaped(a.shape, axes, weights.shape, options.origin, window.single_mode(options.mode))
    local filter = oriented({weights = weights, window = box, sparse = true}, convolves)
    return correlation.apply(a, filter, options.cval, dtype)
  end

  ---@param a any
  ---@param given any
  ---@param options any
  ---@return clua.Array
  ndimage[name .. "1d"] = function(a, given, options)
    a, options = check.array(a), check.options(options, "axis mode cval origin dtype", "axis")
    local axis = check.axis(options.axis or -1, a.ndim)
    local weights, dtype = check_weights(given, a, 1, options.dtype)
    local filter = oriented(along(a, axis, weights, options.mode, options.origin), convolves)
    return correlation.apply(a, filter, options.cval, dtype)
  end
end

---The weights that correlate with a Gaussian's derivative: the Gaussian times a Hermite polynomial.
---@param sigma number
---@param order integer
---@param radius integer
---@return number[]
local function gaussian(sigma, order, radius)
  local weights, total = {}, 0.0
  for x = -radius, radius do total = total + math.exp(-0.5 * (x / sigma) ^ 2) end
  for x = -radius, radius do
    local previous, hermite = 0.0, 1.0
    for k = 0, order - 1 do previous, hermite = hermite, (x * hermite - k * previous) / sigma ^ 2 end
    weights[x + radius + 1] = hermite * math.exp(-0.5 * (x / sigma) ^ 2) / total
  end
  return weights
end

---@param sigma number
---@param radius any
---@param truncate any
---@return integer
local function radius_of(sigma, radius, truncate)
  truncate = check.finite(truncate == nil and 4 or truncate, "truncate")
  if truncate < 0 then check.fail("truncate must not be negative, got %s", truncate) end
  radius = radius == nil and math.floor(truncate * sigma + 0.5) or check.integer(radius, "radius", 0)
  if radius > window.WIDEST // 2 then check.fail("the radius must be at most 2^19, got %s", radius) end
  return radius
end

---@param a clua.Array
---@param sigma any
---@param axes integer[]
---@param order any
---@param mode any
---@param options table with `radius`, `truncate`, `cval` and `dtype`
---@return clua.Array
local function blur(a, sigma, axes, order, mode, options)
  local sigmas, orders = border.each_axis(sigma, #axes, "sigma"), border.each_axis(order or 0, #axes, "order")
  local modes, radii = border.each_axis(mode, #axes, "mode"), border.each_axis(options.radius, #axes, "radius")
  local filters = {}
  for k, axis in ipairs(axes) do
    local width, derivative = check.finite(sigmas[k], "sigma") + 0.0, check.integer(orders[k], "order", 0)
    if width < 0 then check.fail("sigma must not be negative, got %s", width) end
    if derivative > HIGHEST_ORDER then check.fail("order must be at most %d, got %d", HIGHEST_ORDER, derivative) end
    local radius = radius_of(width, radii[k], options.truncate)
    if width > 1e-15 then filters[#filters + 1] = along(a, axis, gaussian(width, derivative, radius), modes[k]) end
  end
  return separable(a, filters, options)
end

---@param a any
---@param sigma any
---@param options any
---@return clua.Array
function ndimage.gaussian_filter(a, sigma, options)
  a, options = check.array(a), check.options(options, "order mode cval truncate radius axes dtype", "order")
  return blur(a, sigma, check.axes(options.axes, a.ndim), options.order, options.mode, options)
end

---@param a any
---@param sigma any
---@param options any
---@return clua.Array
function ndimage.gaussian_filter1d(a, sigma, options)
  a, options = check.array(a), check.options(options, "axis order mode cval truncate radius dtype", "axis")
  return blur(a, sigma, {check.axis(options.axis or -1, a.ndim)}, options.order, options.mode, options)
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.uniform_filter(a, options)
  a, options = check.array(a), check.options(options, "size mode cval origin axes dtype", "size")
  local axes, filters = check.axes(options.axes, a.ndim), {}
  local sizes, modes = border.each_axis(options.size or 3, #axes, "size"), border.each_axis(options.mode, #axes, "mode")
  local origins = border.each_axis(options.origin, #axes, "origin")
  for k, axis in ipairs(axes) do
    local size = window.check_size(sizes[k], 0)
    if size > 1 then filters[#filters + 1] = along(a, axis, shapes.filled(size, 1 / size), modes[k], origins[k]) end
  end
  return separable(a, filters, options)
end

---@param a any
---@param size any
---@param options any
---@return clua.Array
function ndimage.uniform_filter1d(a, size, options)
  a, options = check.array(a), check.options(options, "axis mode cval origin dtype", "axis")
  size = window.check_size(size, 1)
  local axis = check.axis(options.axis or -1, a.ndim)
  return separable(a, {along(a, axis, shapes.filled(size, 1 / size), options.mode, options.origin)}, options)
end

for name, smoothing in pairs {sobel = {1, 2, 1}, prewitt = {1, 1, 1}} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  ndimage[name] = function(a, options)
    a, options = check.array(a), check.options(options, "axis mode cval dtype", "axis")
    local axis, modes = check.axis(options.axis or -1, a.ndim), border.each_axis(options.mode, a.ndim, "mode")
    local filters = {along(a, axis, {-1, 0, 1}, modes[axis])}
    for k, other in ipairs(shapes.other_axes({axis}, a.ndim)) do
      filters[k + 1] = along(a, other, smoothing, modes[other])
    end
    return separable(a, filters, options)
  end
end

---The sum of a term for each of the axes, or with none the array itself. At most two terms wait in memory.
---@param a clua.Array
---@param options table with `axes`, `mode` and `dtype`
---@param term_of fun(axes: integer[], k: integer, mode: any): clua.Array
---@return clua.Array
---@return boolean has_terms
local function sum_over_axes(a, options, term_of)
  local axes = check.axes(options.axes, a.ndim)
  if #axes == 0 then return separable(a, {}, options), false end
  local modes = border.each_axis(options.mode, #axes, "mode")
  local total = term_of(axes, 1, window.single_mode(modes[1]))
  for k = 2, #axes do
    local previous <close> = k > 2 and total:eval() or total
    local term <close> = term_of(axes, k, window.single_mode(modes[k]))
    total = previous + term
  end
  return total, true
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.laplace(a, options)
  a, options = check.array(a), check.options(options, "mode cval axes dtype")
  return (sum_over_axes(a, options, function(axes, k, mode)
    return separable(a, {along(a, axes[k], {1, -2, 1}, mode)}, options)
  end))
end

local GAUSSIAN_OPTIONS = "mode cval truncate radius axes dtype"

---@param a any
---@param sigma any
---@param options any
---@return clua.Array
function ndimage.gaussian_laplace(a, sigma, options)
  a, options = check.array(a), check.options(options, GAUSSIAN_OPTIONS)
  return (sum_over_axes(a, options, function(axes, k, mode)
    return blur(a, sigma, axes, shapes.along(#axes, k, 2, 0), mode, options)
  end))
end

---@param a any
---@param sigma any
---@param options any
---@return clua.Array
function ndimage.gaussian_gradient_magnitude(a, sigma, options)
  a, options = check.array(a), check.options(options, GAUSSIAN_OPTIONS)
  local squares, has_terms = sum_over_axes(a, options, function(axes, k, mode)
    local slope <close> = blur(a, sigma, axes, shapes.along(#axes, k, 1, 0), mode, options)
    return slope * slope
  end)
  if not has_terms then return squares end
  local _ <close>, dtype = squares, squares.dtype
  if dtypes.is_inexact(dtype) then return cl.sqrt(squares) end
  -- Squares that have wrapped below zero have no root, and give 0.
  return sliding.converted(cl.sqrt(cl.maximum(squares:astype(dtypes.widest_float(a.context)), 0)), dtype)
end
