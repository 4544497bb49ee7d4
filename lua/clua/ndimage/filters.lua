-- The linear filters of cl.ndimage.
local api = require "clua.base.api"
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local correlation = require "clua.ndimage.correlation"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

local WIDEST, HIGHEST_ORDER = 1 << 20, 32

local ndimage = api.namespace "ndimage"

---Lua numbers as weights for `a`, in the precision that they are used in. For 64-bit integers, integers stay so.
---@param numbers number[]
---@param a clua.Array
---@return clua.Array
local function upload(numbers, a)
  local plain = (a.dtype == "int64" or a.dtype == "uint64") and check.array(numbers, a)
  if plain and not dtypes.is_inexact(plain.dtype) then return plain end
  return cl.array(numbers, {dtype = core.dtypes[border.working(a)].real, context = a.context})
end

---@param given any
---@param a clua.Array
---@param ndim integer how many axes they must have
---@return clua.Array
local function check_weights(given, a, ndim)
  local weights = check.array(given, a)
  if weights ~= given and dtypes.is_complex(weights.dtype) then
    weights = cl.array(given, {dtype = core.promote(weights, a), context = a.context})
  elseif weights ~= given then
    weights = upload(given, a)
  end
  local shape = check.shape_text(weights.shape)
  if weights.ndim ~= ndim then check.fail("the weights must have %d axes, got shape %s", ndim, shape) end
  if weights.size == 0 or weights.size > 1 << 30 then
    check.fail("there must be from 1 to 2^30 weights, got shape %s", shape)
  end
  if weights.context ~= a.context then check.fail "the weights are in another context; move them with to()" end
  return weights
end

---The weight, from 0, that falls on the element itself.
---@param size integer
---@param origin any
---@return integer
local function centre_of(size, origin)
  origin = check.integer(origin == nil and 0 or origin, "origin")
  if origin < -(size // 2) or origin > (size - 1) // 2 then
    check.fail("origin must be from %d to %d for %d weights, got %d", -(size // 2), (size - 1) // 2, size, origin)
  end
  return size // 2 + origin
end

---A filter along one axis of `a`.
---@param a clua.Array
---@param axis integer
---@param weights clua.Array
---@param mode any
---@param origin? any
---@return clua.correlation.Filter
local function along(a, axis, weights, mode, origin)
  return {
    weights = weights,
    size = shapes.along(a.ndim, axis, weights.size, 1),
    centre = shapes.along(a.ndim, axis, centre_of(weights.size, origin), 0),
    mode = border.for_filter(mode),
  }
end

---Applies the filters one after another, and frees them.
---@param a clua.Array
---@param filters clua.correlation.Filter[]
---@param cval any
---@return clua.Array
local function in_turn(a, filters, cval)
  border.constant(cval, a)
  for k, filter in ipairs(filters) do
    local _ <close>, previous = filter.weights, a
    local _ <close> = k > 1 and previous or nil
    a = correlation(previous, filter, cval)
  end
  return #filters == 0 and a:copy() or a
end

---@param weights clua.Array
---@return clua.Array
local function conjugate(weights)
  return dtypes.is_complex(weights.dtype) and weights:conj() or weights
end

for name, reversed in pairs {correlate = false, convolve = true} do
  ---@param a any
  ---@param weights any
  ---@param options any
  ---@return clua.Array
  ndimage[name] = function(a, weights, options)
    a, options = check.array(a), check.options(options, "mode cval origin axes")
    local axes = check.axes(options.axes, a.ndim)
    weights = check_weights(weights, a, #axes)
    local size, centre = shapes.filled(a.ndim, 1), shapes.filled(a.ndim, 0)
    local given, origins = border.each_axis(options.origin, #axes, "origin"), {}
    for k, axis in ipairs(axes) do origins[axis] = given[k] end
    table.sort(axes) -- as in SciPy, the weights' axes are in the array's order
    for k, axis in ipairs(axes) do
      size[axis] = weights.shape[k]
      centre[axis] = centre_of(size[axis], origins[axis])
      if reversed then centre[axis] = size[axis] - 1 - centre[axis] end
    end
    weights = reversed and weights:flip() or conjugate(weights)
    local mode = border.for_filter(options.mode)
    return correlation(a, {weights = weights, size = size, centre = centre, mode = mode, sparse = true}, options.cval)
  end
end

---@param a any
---@param weights any
---@param options any
---@return clua.Array
function ndimage.correlate1d(a, weights, options)
  a, options = check.array(a), check.options(options, "axis mode cval origin", "axis")
  local axis = check.axis(options.axis or -1, a.ndim)
  weights = conjugate(check_weights(weights, a, 1))
  return correlation(a, along(a, axis, weights, options.mode, options.origin), options.cval)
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
  if radius > WIDEST // 2 then check.fail("the radius must be at most 2^19, got %s", radius) end
  return radius
end

---@param a any
---@param sigma any
---@param options any
---@return clua.Array
function ndimage.gaussian_filter(a, sigma, options)
  a, options = check.array(a), check.options(options, "order mode cval truncate radius axes", "order")
  local axes, filters = check.axes(options.axes, a.ndim), {}
  local sigmas, orders = border.each_axis(sigma, #axes, "sigma"), border.each_axis(options.order or 0, #axes, "order")
  local modes, radii = border.each_axis(options.mode, #axes, "mode"), border.each_axis(options.radius, #axes, "radius")
  for k, axis in ipairs(axes) do
    local width, order = check.finite(sigmas[k], "sigma") + 0.0, check.integer(orders[k], "order", 0)
    if width < 0 then check.fail("sigma must not be negative, got %s", width) end
    if order > HIGHEST_ORDER then check.fail("order must be at most %d, got %d", HIGHEST_ORDER, order) end
    local radius = radius_of(width, radii[k], options.truncate)
    if width > 1e-15 then
      filters[#filters + 1] = along(a, axis, upload(gaussian(width, order, radius), a), modes[k])
    end
  end
  return in_turn(a, filters, options.cval)
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.uniform_filter(a, options)
  a, options = check.array(a), check.options(options, "size mode cval origin axes", "size")
  local axes, filters = check.axes(options.axes, a.ndim), {}
  local sizes, modes = border.each_axis(options.size or 3, #axes, "size"), border.each_axis(options.mode, #axes, "mode")
  local origins = border.each_axis(options.origin, #axes, "origin")
  for k, axis in ipairs(axes) do
    local size = check.integer(sizes[k], "size", 0)
    if size > WIDEST then check.fail("size must be at most 2^20, got %d", size) end
    if size > 1 then
      filters[#filters + 1] = along(a, axis, upload(shapes.filled(size, 1 / size), a), modes[k], origins[k])
    end
  end
  return in_turn(a, filters, options.cval)
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.sobel(a, options)
  a, options = check.array(a), check.options(options, "axis mode cval", "axis")
  local axis, modes = check.axis(options.axis or -1, a.ndim), border.each_axis(options.mode, a.ndim, "mode")
  local filters = {along(a, axis, upload({-1, 0, 1}, a), modes[axis])}
  for k, other in ipairs(shapes.other_axes({axis}, a.ndim)) do
    filters[k + 1] = along(a, other, upload({1, 2, 1}, a), modes[other])
  end
  return in_turn(a, filters, options.cval)
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.laplace(a, options)
  a, options = check.array(a), check.options(options, "mode cval axes")
  local axes, total = check.axes(options.axes, a.ndim), nil
  local modes = border.each_axis(options.mode, #axes, "mode")
  for k, axis in ipairs(axes) do
    local term = in_turn(a, {along(a, axis, upload({1, -2, 1}, a), modes[k])}, options.cval)
    total = total and total + term or term
  end
  return total or a:copy()
end
