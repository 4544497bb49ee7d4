-- Arrays shifted, padded or cut to a triangle. They are expressions, and fuse with what uses them.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local windows = require "clua.array.windows"

---@param a any
---@param shift any
---@param options any
---@return clua.Array
function api.methods.roll(a, shift, options)
  a, options = check.array(a), check.options(options, "axis", "axis")
  local source = options.axis == nil and a:ravel() or a
  local shifts, axes = core.integers(shift, "shift"), core.integers(options.axis or 1, "axis")
  if #shifts ~= #axes and #shifts ~= 1 and #axes ~= 1 then
    check.fail("%d shifts do not suit %d axes", #shifts, #axes)
  end
  local shape, firsts = source.shape, {}
  for axis = 1, #shape do firsts[axis] = 0 end
  for k = 1, #shifts == 1 and #axes or #shifts do
    local axis = check.axis(axes[k] or axes[1], #shape)
    local length = math.max(shape[axis], 1)
    firsts[axis] = (firsts[axis] - (shifts[k] or shifts[1]) % length) % length
  end
  if a.size == 0 then return a:copy() end
  local rolled = windows.open(source, shape, firsts, "wrap")
  return source == a and rolled or rolled:reshape(a.shape)
end

---The widths before and after one axis, from a number, a pair, or a list of pairs.
---@param width any
---@param axis integer
---@param ndim integer
---@return integer
---@return integer
local function margins(width, axis, ndim)
  if math.type(width) == "integer" and width >= 0 and width <= shapes.MOST_ELEMENTS then return width, width end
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
  for axis, length in ipairs(shape) do
    local before, after = margins(width, axis, #shape)
    shape[axis], firsts[axis] = before + length + after, -before
    if length == 0 and shape[axis] > 0 and mode ~= "constant" then
      check.fail("axis %d is empty, so only mode 'constant' can extend it", axis)
    end
  end
  local value = options.value or 0
  if a.size == 0 then return cl.full_like(a, value, {shape = shape}) end
  if mode ~= "constant" then return windows.open(a, shape, firsts, mode) end
  local place = {dtype = a.dtype, context = a.context}
  return windows.open(a, shape, firsts, mode, cl.full(dtypes.is_scalar(value) and {} or shape, value, place))
end

for name, keeps in pairs {tril = "le", triu = "ge"} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  api.methods[name] = function(a, options)
    a, options = check.array(a), check.options(options, "k", "k")
    local shape = a.shape
    check.matrices(a)
    local diagonals = core.index(a.context, {shape[#shape - 1], shape[#shape]}, {-1, 1}, 0)
    return cl.where(cl[keeps](diagonals, check.integer(options.k or 0, "k")), a, cl.zeros_like(a))
  end
end
