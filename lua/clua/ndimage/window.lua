-- The window that a filter slides over an array: its checks, and its form for the kernels.
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local shapes = require "clua.base.shapes"

---Each list has an entry for every axis of the array.
---@class clua.ndimage.Window
---@field lengths integer[] the array's
---@field size integer[]
---@field centre integer[] the place in the window, from 0, of the element itself
---@field modes integer[]
---@field channels integer the length of one more axis, which comes last and is not spanned
---@field footprint? clua.Structure which of its places count, if not all

local LISTS = {"lengths", "size", "centre", "modes"}

local window = {WIDEST = 1 << 20, CONSTANT = border.for_filter "constant"}

---@param size integer
---@param origin any
---@return integer
local function centre_of(size, origin)
  origin = check.integer(origin == nil and 0 or origin, "origin")
  if origin < -(size // 2) or origin > (size - 1) // 2 then
    check.fail("origin must be from %d to %d for a size of %d, got %d", -(size // 2), (size - 1) // 2, size, origin)
  end
  return size // 2 + origin
end

---@param size any
---@param least integer
---@return integer
function window.check_size(size, least)
  size = check.integer(size, "size", least)
  if size > window.WIDEST then check.fail("size must be at most 2^20, got %d", size) end
  return size
end

---The mode of a filter that cannot have one for each axis.
---@param mode any
---@return any
function window.single_mode(mode)
  if type(mode) == "table" then check.fail "mode must be one for all axes, since this filter is not separable" end
  return mode
end

---@param shape integer[] the array's
---@param axes integer[] those that are spanned
---@param sizes integer[] one for each of them
---@param origin any one for each of them, or one for all
---@param mode any likewise
---@return clua.ndimage.Window
function window.new(shape, axes, sizes, origin, mode)
  local origins, modes = border.each_axis(origin, #axes, "origin"), border.each_axis(mode, #axes, "mode")
  local self = {lengths = shape, size = shapes.filled(#shape, 1), centre = shapes.filled(#shape, 0),
    modes = shapes.filled(#shape, border.for_filter(modes[1])), channels = 1}
  for k, axis in ipairs(axes) do
    self.size[axis], self.centre[axis] = sizes[k], centre_of(sizes[k], origins[k])
    self.modes[axis] = border.for_filter(modes[k])
  end
  return self
end

---The window of weights or a footprint, whose axes are in the array's order whatever that of `axes`, as in SciPy.
---@param shape integer[] the array's
---@param axes integer[]
---@param own_shape integer[]
---@param origin any
---@param mode any
---@return clua.ndimage.Window
function window.shaped(shape, axes, own_shape, origin, mode)
  local sizes = {}
  for k, axis in ipairs(axes) do
    local place = 1
    for _, other in ipairs(axes) do place = place + (other < axis and 1 or 0) end
    sizes[k] = own_shape[place]
  end
  return window.new(shape, axes, sizes, origin, mode)
end

---@param self clua.ndimage.Window
---@return clua.ndimage.Window
function window.copy(self)
  local copy = {} ---@type any
  for _, name in ipairs(LISTS) do copy[name] = {table.unpack(self[name])} end
  copy.channels, copy.footprint = self.channels, self.footprint
  return copy
end

---The window turned round along every axis.
---@param self clua.ndimage.Window
---@return clua.ndimage.Window
function window.mirrored(self)
  local mirrored, footprint = window.copy(self), self.footprint
  for axis, size in ipairs(self.size) do mirrored.centre[axis] = size - 1 - self.centre[axis] end
  if footprint then
    mirrored.footprint = {shape = footprint.shape, count = footprint.count}
    for k = 1, #footprint do mirrored.footprint[k] = footprint[#footprint + 1 - k] end
  end
  return mirrored
end

---For a box, a window along each axis that it spans.
---@param self clua.ndimage.Window
---@return clua.ndimage.Window[]
function window.lines(self)
  local lines, ndim = {}, #self.size
  for axis, size in ipairs(self.size) do
    if size > 1 then
      lines[#lines + 1] = {lengths = self.lengths, size = shapes.along(ndim, axis, size, 1), modes = self.modes,
        centre = shapes.along(ndim, axis, self.centre[axis], 0), channels = self.channels}
    end
  end
  return lines
end

---How many of its places count. It is a float, since a box's may not fit an integer.
---@param self clua.ndimage.Window
---@return number
function window.count(self)
  local count = 1.0
  for _, size in ipairs(self.size) do count = count * size end
  return self.footprint and self.footprint.count + 0.0 or count
end

---Whether the window can see the constant.
---@param self clua.ndimage.Window
---@return boolean
function window.has_constant(self)
  for axis, size in ipairs(self.size) do
    if size > 1 and self.modes[axis] == window.CONSTANT then return true end
  end
  return false
end

---The size of the array with all that the window reaches around it, as a float.
---@param self clua.ndimage.Window
---@return number
function window.extended_size(self)
  local size = self.channels + 0.0
  for axis, length in ipairs(self.lengths) do size = size * (length + self.size[axis] - 1) end
  return size
end

---@param self clua.ndimage.Window
---@param place integer
---@param ... integer the axis's entry in each list
local function insert_axis(self, place, ...)
  for k, name in ipairs(LISTS) do table.insert(self[name], place, (select(k, ...))) end
end

---The same with the fewest axes, but at least `least_axes`. Neighbours that it does not span merge, and those at the
---end are the channels.
---@param self clua.ndimage.Window
---@param least_axes integer
---@param most_channels? integer more than this fill rows of their own
---@return clua.ndimage.Window
function window.collapsed(self, least_axes, most_channels)
  local collapsed = {lengths = {}, size = {}, centre = {}, modes = {}, footprint = self.footprint}
  local merged = 1
  local function add_merged()
    insert_axis(collapsed, #collapsed.size + 1, merged, 1, 0, 0)
    merged = 1
  end
  for axis, length in ipairs(self.lengths) do
    if self.size[axis] == 1 then
      merged = merged * length
    else
      if merged > 1 then add_merged() end
      insert_axis(collapsed, #collapsed.size + 1, length, self.size[axis], self.centre[axis], self.modes[axis])
    end
  end
  if most_channels and merged > most_channels then add_merged() end
  collapsed.channels = merged
  for _ = #collapsed.size + 1, least_axes do insert_axis(collapsed, 1, 1, 1, 0, 0) end
  return collapsed
end

---A `Window` of kernels/algorithms/filters/window.cl.
---@param self clua.ndimage.Window
---@return string
function window.pack(self)
  local parts, format = {}, ("i8"):rep(#self.size)
  for k, name in ipairs(LISTS) do parts[k] = format:pack(table.unpack(self[name])) end
  return table.concat(parts) .. ("i8"):pack(self.channels)
end

return window
