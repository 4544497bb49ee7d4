-- Differences, derivatives and integrals of samples, and their phase.
local api = require "clua.base.api"
local arguments = require "clua.array.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local reducing = require "clua.base.reducing"
local shapes = require "clua.base.shapes"
local windows = require "clua.array.windows"

local section = shapes.section

---The distances between the samples along an axis, from one spacing or from their coordinates.
---@param given any
---@param name string
---@param f clua.Array the samples, as floats
---@param axis integer
---@return clua.Array|number # an array broadcasts with the samples' differences, and is 0-d if they are evenly spaced
local function spacing(given, name, f, axis)
  if math.type(given) then return given + 0.0 end
  local x = arguments.numbers(given, name, f.context)
  local real, own = core.dtypes[f.dtype].real, axis + x.ndim - f.ndim
  if x.ndim == 0 then return dtypes.cast(x, real) end
  if x.ndim == 1 then x, own = x:reshape(shapes.along(f.ndim, axis, #x, 1)), axis end
  if x.shape[own] ~= f.shape[axis] then
    check.fail("%s must have the %d coordinates of axis %d, got shape %s", name, f.shape[axis], axis,
      check.shape_text(check.array(given).shape))
  end
  return dtypes.cast(dtypes.cast(x, dtypes.precise(x.dtype, x.context)):diff {axis = own}, real)
end

---The derivative along one axis: that of the parabola through three neighbours, or at the ends of a line through two.
---@param f clua.Array
---@param axis integer
---@param steps clua.Array|number
---@param edge_order integer
---@return clua.Array
local function derivative(f, axis, steps, edge_order)
  local is_even = math.type(steps) or steps.ndim == 0
  ---The slopes and the widths of the intervals from `first` to `last`, which count from one end.
  ---@type fun(first: integer, last: integer): clua.Array, any
  local function intervals(first, last)
    local count = f.shape[axis] - 1
    first, last = first < 0 and count + 1 + first or first, last < 0 and count + 1 + last or last
    local widths = is_even and steps or section(steps --[[@as clua.Array]], axis, {first, last})
    return (section(f, axis, {first + 1, last + 1}) - section(f, axis, {first, last})) / widths, widths
  end
  ---@type fun(outer: integer, inner: integer): clua.Array
  local function edge(outer, inner)
    local slope, width = intervals(outer, outer)
    if edge_order == 1 then return slope end
    local next_slope, next_width = intervals(inner, inner)
    return slope + (slope - next_slope) * (width / (width + next_width))
  end
  local pieces = {edge(1, 2), edge(-1, -2)}
  if f.shape[axis] > 2 and is_even then
    table.insert(pieces, 2, (section(f, axis, {3, -1}) - section(f, axis, {1, -3})) / (2 * steps))
  elseif f.shape[axis] > 2 then
    local before, back = intervals(1, -2)
    local after, ahead = intervals(2, -1)
    table.insert(pieces, 2, (before * ahead + after * back) / (back + ahead))
  end
  return cl.concatenate(pieces, axis)
end

---@param given any
---@param ... any
---@return clua.Array ...
function api.methods.gradient(given, ...)
  local a, spacings, options = check.array(given), check.pack(...), {}
  if spacings.n > 0 and arguments.are_options(spacings[spacings.n]) then
    spacings.n, options = spacings.n - 1, check.options(spacings[spacings.n], "axis edge_order")
  end
  local axes, edge_order = check.axes(options.axis, a.ndim), check.integer(options.edge_order or 1, "edge_order")
  if edge_order ~= 1 and edge_order ~= 2 then check.fail("edge_order must be 1 or 2, got %d", edge_order) end
  local is_common = spacings.n == 0 or spacings.n == 1 and check.array(spacings[1]).ndim == 0
  if not is_common and spacings.n ~= #axes then check.fail("%d spacings do not suit %d axes", spacings.n, #axes) end
  local working = a.itemsize > 2 and dtypes.precise(a.dtype, a.context) or dtypes.working(a.dtype)
  local f, results = dtypes.cast(a, working), {}
  for k, axis in ipairs(axes) do
    if a.shape[axis] <= edge_order then
      check.fail("axis %d of shape %s is too short for edge_order %d", axis, check.shape_text(a.shape), edge_order)
    end
    local step = spacings.n == 0 and 1 or spacings[is_common and 1 or k]
    if not is_common and check.array(step).ndim > 1 then check.fail "a spacing must be a number, or have one axis" end
    local steps = spacing(step, "the spacing", f, axis)
    results[k] = dtypes.cast(derivative(f, axis, steps, edge_order), dtypes.inexact(a.dtype))
  end
  return table.unpack(results)
end

---@param given any
---@param x any
---@param options any
---@return any
function api.methods.trapezoid(given, x, options)
  options = arguments.options(x, options, "x dx axis")
  local steps = options.x == nil and (options.dx == nil and 1 or options.dx) or options.x
  local y = check.is_array(steps) and dtypes.beside(given, steps) or check.array(given)
  local axis = check.axis(options.axis or -1, y.ndim)
  local dtype = dtypes.inexact(check.is_array(steps) and core.promote(y, steps) or y.dtype)
  if options.x == nil and check.array(steps).ndim > 0 then check.fail "dx must be a number; coordinates are x" end
  y = dtypes.cast(y, dtypes.working(dtype))
  steps = spacing(steps, options.x == nil and "dx" or "x", y, axis)
  local areas = section(y, axis, {1, 0})
  if y.shape[axis] > 1 then areas = (section(y, axis, {2, -1}) + section(y, axis, {1, -2})) * steps end
  local over = {axis = {axis + areas.ndim - y.ndim}, keepdims = true}
  return reducing.result(dtypes.cast(areas:sum(over) / 2, dtype), over.axis, false)
end

---Counts whole periods, so that rounding does not build up along the axis. A step of half a period stays.
---@param given any
---@param options any
---@return clua.Array
function api.methods.unwrap(given, options)
  local a = check.real(check.array(given), "the array")
  options = check.options(options, "discont axis period", "discont")
  local axis, period = check.axis(options.axis or -1, a.ndim), check.finite(options.period or (2 * math.pi), "period")
  if period <= 0 then check.fail("period must be positive, got %s", period) end
  local discont, dtype = check.number(options.discont or 0, "discont"), core.promote(a, period)
  if a.size == 0 then return a:astype(dtype) end
  local is_whole = not dtypes.is_inexact(dtype)
  local phase = dtypes.cast(a, is_whole and "int64" or dtypes.working(dtype))
  local steps = phase - windows.open(phase, a.shape, shapes.along(a.ndim, axis, -1, 0), "edge")
  local sizes = cl.abs(steps)
  local turns = is_whole and (sizes + (period - 1) // 2) // period or cl.ceil(sizes / period - 0.5)
  return dtypes.cast(phase - cl.where(sizes:lt(discont), 0, cl.sign(steps) * turns):cumsum(axis) * period, dtype)
end

---What `diff` puts at one end of `a`: a single value fills a layer, and an array stays as it is.
---@param a clua.Array
---@param value any
---@param axis integer
---@return clua.Array
local function layer(a, value, axis)
  local shape, edge = a.shape, dtypes.beside(value, a)
  shape[axis] = 1
  return edge.ndim == 0 and edge:broadcast_to(shape) or edge
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.diff(a, options)
  a, options = check.array(a), check.options(options, "n axis prepend append", "n")
  local axis, order = check.axis(options.axis or -1, a.ndim), check.integer(options.n or 1, "n", 0)
  if order == 0 then return a:copy() end
  local pieces = {a}
  if options.prepend ~= nil then table.insert(pieces, 1, layer(a, options.prepend, axis)) end
  if options.append ~= nil then table.insert(pieces, layer(a, options.append, axis)) end
  if #pieces > 1 then a = cl.concatenate(pieces, axis) end
  local length = a.shape[axis]
  if order >= length then return shapes.section(a, axis, {1, 0}):copy() end
  for last = length, length - order + 1, -1 do
    local later, earlier = shapes.section(a, axis, {2, last}), shapes.section(a, axis, {1, last - 1})
    a = a.dtype == "bool" and later:ne(earlier) or later - earlier
  end
  return a
end
