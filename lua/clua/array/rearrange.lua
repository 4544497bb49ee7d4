-- Views that are made of simpler ones: windows, pieces and turns.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"

---@param a any
---@param window_shape any
---@param options any
---@return clua.Array
function api.methods.sliding_window_view(a, window_shape, options)
  a = check.array(a)
  local lengths, named = core.integers(window_shape, "window_shape"), check.options(options, "axis", "axis").axis
  local axes = named == nil and check.axes(nil, a.ndim) or core.integers(named, "axis")
  if #lengths ~= #axes then check.fail("window_shape has %d lengths for %d axes", #lengths, #axes) end
  local shape, strides = a.shape, a.strides
  for k, length in ipairs(lengths) do
    local axis = check.axis(axes[k], a.ndim)
    if length < 0 or length > shape[axis] then
      check.fail("window_shape %s does not fit in shape %s", check.shape_text(lengths), check.shape_text(a.shape))
    end
    shape[axis], shape[a.ndim + k], strides[a.ndim + k] = shape[axis] - length + 1, length, strides[axis]
  end
  return core.restride(a, shape, strides, a.offset):broadcast_to(shape) -- which makes it read-only
end
