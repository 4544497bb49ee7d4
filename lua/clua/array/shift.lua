-- Arrays shifted, padded or cut to a triangle. They are expressions, and fuse with what uses them.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local gather = require "clua.array.gather"
local shapes = require "clua.base.shapes"
local template = require "clua.base.template"

---An array of `shape` whose position 0 of each axis shows position `firsts[axis]` of `a`, which extends beyond its
---ends in one of the modes of kernels/library/extend.cl.
---@param a clua.Array not empty
---@param shape integer[]
---@param firsts integer[]
---@param mode string
---@return clua.Array
local function window(a, shape, firsts, mode)
  local lengths, context = a.shape, a.context
  local modes = template("kernels/library/extend.cl", {}, {name = "extend"})
  local extend = core.snippet {source = "", name = "extend_" .. mode, needs = modes, cost = 2}
  local fetch = gather.snippet("fetch", a.dtype, {cost = 2})
  local strides, moved = {}, {}
  for axis, length in ipairs(lengths) do
    strides[axis] = shapes.size(lengths, axis + 1)
    if firsts[axis] ~= 0 or shape[axis] ~= length then
      local position = core.call(extend, "int64", shapes.positions(context, shape, axis, firsts[axis]), length)
      moved[#moved + 1], strides[axis] = axis == #shape and position or position * strides[axis], 0
    end
  end
  local source = core.index(context, shape, strides, 0)
  for _, offset in ipairs(moved) do source = source + offset end
  return core.call(fetch, a.dtype, {read = a}, source)
end

---@param a any
---@param shift any
---@param options any
---@return clua.Array
function api.methods.roll(a, shift, options)
  a, options = check.array(a), check.options(options, "axis")
  local source = options.axis == nil and a:ravel() or a
  local shifts, axes = core.integers(shift, "shift"), core.integers(options.axis or 1, "axis")
  if #shifts ~= #axes and #shifts ~= 1 and #axes ~= 1 then
    check.fail("%d shifts do not suit %d axes", #shifts, #axes)
  end
  local shape, firsts = source.shape, shapes.filled(source.ndim, 0)
  for k = 1, #shifts == 1 and #axes or #shifts do
    local axis = check.axis(axes[k] or axes[1], source.ndim)
    local length = math.max(shape[axis], 1)
    firsts[axis] = (firsts[axis] - (shifts[k] or shifts[1]) % length) % length
  end
  return a.size == 0 and a:copy() or window(source, shape, firsts, "once"):reshape(a.shape)
end

---The widths before and after one axis, from a number, a pair, or a list of pairs.
---@param width any
---@param axis integer
---@param ndim integer
---@return integer
---@return integer
local function margins(width, axis, ndim)
  if type(width) == "table" and type(width[1]) == "table" then
    local count = check.length(width, "width")
    if count ~= 1 and count ~= ndim then check.fail("%d pairs of widths do not suit %d axes", count, ndim) end
    width = width[math.min(axis, count)]
  end
  local pair = core.integers(width, "width")
  if #pair ~= 1 and #pair ~= 2 then
    check.fail("width must be a number, {before, after} or one such pair an axis; got %d numbers", #pair)
  end
  for _, size in ipairs(pair) do
    if size < 0 or size > shapes.MOST_ELEMENTS then check.fail("width %d is out of range", size) end
  end
  return pair[1], pair[#pair]
end

---@param a any
---@param width any
---@param options any
---@return clua.Array
function api.methods.pad(a, width, options)
  a, options = check.array(a), check.options(options, "mode value")
  local mode = check.choice(options.mode or "constant", "mode", "constant edge reflect symmetric wrap")
  if options.value ~= nil and mode ~= "constant" then check.fail("value needs mode 'constant', not '%s'", mode) end
  local shape, firsts = a.shape, {}
  for axis, length in ipairs(a.shape) do
    local before, after = margins(width, axis, a.ndim)
    shape[axis], firsts[axis] = before + length + after, -before
    if length == 0 and shape[axis] > 0 and mode ~= "constant" then
      check.fail("axis %d is empty, so only mode 'constant' can extend it", axis)
    end
  end
  local border = cl.full_like(a, options.value or 0, {shape = shape})
  if a.size == 0 then return border end
  local result = window(a, shape, firsts, mode == "constant" and "edge" or mode)
  for axis, length in ipairs(mode == "constant" and a.shape or {}) do
    if shape[axis] > length then
      local position = shapes.positions(a.context, shape, axis, firsts[axis])
      result = cl.where(position:ge(0) & position:lt(length), result, border)
    end
  end
  return result
end

for name, keeps in pairs {tril = "le", triu = "ge"} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  api.methods[name] = function(a, options)
    a, options = check.array(a), check.options(options, "k")
    local shape = a.shape
    if a.ndim < 2 then check.fail("the array needs at least 2 axes, got shape %s", check.shape_text(shape)) end
    local diagonals = core.index(a.context, {shape[#shape - 1], shape[#shape]}, {-1, 1}, 0)
    return cl.where(cl[keeps](diagonals, check.integer(options.k or 0, "k")), a, cl.zeros_like(a))
  end
end
