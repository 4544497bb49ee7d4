-- Views that are made of simpler ones: windows, pieces and turns.
local api = require "clua.base.api"
local arguments = require "clua.array.arguments"
local check = require "clua.base.check"
local core = require "clua.core"
local shapes = require "clua.base.shapes"

local MOST_PIECES = 1 << 16 -- they are returned on Lua's stack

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

---@param a any
---@param axis1 any
---@param axis2 any
---@return clua.Array
function api.methods.swapaxes(a, axis1, axis2)
  a = check.array(a)
  local order, first, second = check.axes(nil, a.ndim), check.axis(axis1, a.ndim), check.axis(axis2, a.ndim)
  order[first], order[second] = second, first
  return a:transpose(order)
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.rot90(a, options)
  a, options = check.array(a), check.options(options, "k axes", "k")
  local plane, turns = check.axes(options.axes or {1, 2}, a.ndim), check.integer(options.k or 1, "k") % 4
  if #plane ~= 2 then check.fail("axes must name two axes, got %d", #plane) end
  if turns % 2 == 0 then return a:flip {axis = turns == 2 and plane or {}} end
  return a:flip(plane[turns == 1 and 2 or 1]):swapaxes(plane[1], plane[2])
end

---@param count integer
local function check_pieces(count)
  if count > MOST_PIECES then check.fail("%d pieces are too many: the limit is %d", count, MOST_PIECES) end
end

---How many elements come before each cut.
---@param given any a count of equal pieces, or the index at which each piece but the first starts
---@param length integer
---@return integer[]
local function cuts_of(given, length)
  local cuts = {}
  if type(given) ~= "table" and not check.is_array(given) then
    local count = check.integer(given, "the number of sections", 1)
    check_pieces(count)
    if length % count ~= 0 then check.fail("an axis of length %d has no %d equal sections", length, count) end
    for k = 1, count - 1 do cuts[k] = k * (length // count) end
    return cuts
  end
  check_pieces(1 + (check.is_array(given) and #check.vector(given, "indices") or check.length(given, "indices")))
  for k, entry in ipairs(check.is_array(given) and given:totable() or table.move(given, 1, rawlen(given), 1, {})) do
    local index = check.integer(entry, "an index")
    if index == 0 then check.fail "index 0 is out of range: indices count from 1" end
    cuts[k] = index > 0 and math.min(index - 1, length) or math.max(length + index, 0)
  end
  return cuts
end

---@param a any
---@param sections any
---@param options any
---@return clua.Array ...
function api.methods.split(a, sections, options)
  a = check.array(a)
  local axis = check.axis(check.options(options, "axis", "axis").axis or 1, a.ndim)
  local cuts, pieces = cuts_of(sections, a.shape[axis]), {}
  for k = 1, #cuts + 1 do
    local first, last = (cuts[k - 1] or 0) + 1, cuts[k] or a.shape[axis]
    pieces[k] = shapes.section(a, axis, first <= last and {first, last} or {1, 0})
  end
  return table.unpack(pieces)
end

---@param a any
---@param options any
---@return clua.Array ...
function api.methods.unstack(a, options)
  a = check.array(a)
  local axis = check.axis(check.options(options, "axis", "axis").axis or 1, a.ndim)
  local shape, strides, pieces = a.shape, a.strides, {}
  local count, step = table.remove(shape, axis), table.remove(strides, axis)
  check_pieces(count)
  for k = 1, count do pieces[k] = core.restride(a, shape, strides, a.offset + (k - 1) * step) end
  return table.unpack(pieces)
end

---@param ... any
---@return clua.Array ...
function api.methods.broadcast_arrays(...)
  local arrays = {arguments.arrays(...)}
  local shape = core.broadcast_shape(table.unpack(arrays))
  for k, a in ipairs(arrays) do arrays[k] = a:broadcast_to(shape) end
  return table.unpack(arrays)
end

---@param ... any
---@return integer[]
function api.functions.broadcast_shapes(...)
  local common = {}
  for k = 1, select("#", ...) do
    local shape = core.shape((select(k, ...)))
    local longer, shorter = #shape > #common and shape or common, #shape > #common and common or shape
    local merged = {table.unpack(longer)}
    for axis, length in ipairs(shorter) do
      local place = axis + #longer - #shorter
      if length ~= 1 and merged[place] ~= 1 and length ~= merged[place] then
        check.fail("shapes %s and %s do not broadcast", check.shape_text(common), check.shape_text(shape))
      end
      if length ~= 1 then merged[place] = length end
    end
    common = merged
  end
  return common
end
