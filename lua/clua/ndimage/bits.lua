-- Masks with 64 elements to a word, and their erosion.
local cl = require "clua"
local integers = require "clua.base.integers"
local shapes = require "clua.base.shapes"
local sliding = require "clua.ndimage.sliding"
local window = require "clua.ndimage.window"

local CPU_GROUP = 256
local LARGEST_WHOLE_BOX = 27 -- a larger one is faster an axis at a time

local bits = {}

---Launches a kernel that has an item for each 16 elements.
---@param name string
---@param size integer
---@param to clua.Array
---@param from clua.Array
---@return clua.Array to
local function convert(name, size, to, from)
  return sliding.over(to.context, window.collapsed(window.new({size}, {}, {}), 3), function(self)
    self:launch_light(self:program("binary", {}), name, 4 * integers.divide_up(size, 64), CPU_GROUP, {write = to},
      {read = from}, size)
    return to
  end)
end

---A bit for each element, which is set unless that is zero.
---@param a clua.Array not empty
---@return clua.Array
function bits.pack(a)
  local bytes <close> = a.itemsize > 1 and a:ne(0) or nil
  return convert("pack_bits", a.size, sliding.empty(a, "uint64", integers.divide_up(a.size, 64)), bytes or a)
end

---@param words clua.Array
---@param shape integer[]
---@return clua.Array
function bits.unpack(words, shape)
  return convert("unpack_bits", shapes.size(shape), sliding.empty(words, "bool", shape), words)
end

---How far each place of the window is from the centre along every axis, in elements, as one list.
---@param collapsed clua.ndimage.Window
---@return integer[]
local function neighbours_of(collapsed)
  local size, distances = collapsed.size, {}
  for tap = 1, shapes.size(size) do
    if not collapsed.footprint or collapsed.footprint[tap] then
      local first, rest, stride = #distances, tap - 1, collapsed.channels
      for axis = 1, #size do distances[first + axis] = 0 end
      for axis = #size, 1, -1 do
        distances[first + axis] = (rest % size[axis] - collapsed.centre[axis]) * stride
        rest, stride = rest // size[axis], stride * collapsed.lengths[axis]
      end
    end
  end
  return distances
end

---@param box clua.ndimage.Window
---@param dilates boolean
---@param outside boolean
---@param mask? clua.Array
---@return fun(words: clua.Array): clua.Array
local function one_pass(box, dilates, outside, mask)
  local collapsed, size, neighbours = window.collapsed(box, 3), shapes.size(box.lengths), nil
  return function(words)
    local result = sliding.empty(words)
    return sliding.over(words.context, collapsed, function(self)
      neighbours = neighbours or cl.array(neighbours_of(collapsed), {dtype = self.index_dtype, context = words.context})
      self:launch_light(self:program("binary", {}), "erode_bits", #words, CPU_GROUP, {write = result}, {read = words},
        size, window.pack(collapsed), {read = #neighbours > 0 and neighbours or words}, #neighbours // #collapsed.size,
        dilates and -1 or 0, outside and -1 or 0, {read = mask or words}, mask and 1 or 0)
      return result
    end)
  end
end

---A function that erodes or dilates words once.
---@param box clua.ndimage.Window the structure
---@param dilates boolean
---@param outside boolean the value beyond the ends
---@param mask? clua.Array words whose bits may change
---@return fun(words: clua.Array): clua.Array
function bits.step(box, dilates, outside, mask)
  if dilates then box = window.mirrored(box) end
  if box.footprint or mask or window.count(box) <= LARGEST_WHOLE_BOX then
    return one_pass(box, dilates, outside, mask)
  end
  local passes = {}
  for k, line in ipairs(window.lines(box)) do passes[k] = one_pass(line, dilates, outside) end
  return function(words)
    return sliding.in_turn(words, passes, function(previous, pass) return pass(previous) end)
  end
end

return bits
