-- The minimum over a box, one axis at a time, at a cost that hardly follows the box's size.
local integers = require "clua.base.integers"
local keys = require "clua.ndimage.keys"
local sliding = require "clua.ndimage.sliding"
local tiles = require "clua.ndimage.tiles"
local window = require "clua.ndimage.window"

local divide_up = integers.divide_up

local WIDEST_NETWORK = 7 -- along any axis; up to here one pass for all of them is faster
local LEAST_TILE, LEAST_COLUMNS = 4096, 32
local COLUMNS = {cpu = {PIECE = 256, BLOCK = 4}, gpu = {PIECE = 1, BLOCK = 8}}

local boxes = {}

---A window that reaches further sees no new value.
---@param line clua.ndimage.Window
---@return clua.ndimage.Window # collapsed
local function shortened(line)
  line = window.collapsed(line, 2)
  local reach = 2 * line.lengths[2]
  local before, after = math.min(line.centre[2], reach), math.min(line.size[2] - 1 - line.centre[2], reach)
  line.centre[2], line.size[2] = before, before + after + 1
  return line
end

---How many places a group takes into local memory, or nothing if the columns' kernel does better.
---@param self clua.Sliding
---@param reach integer
---@param itemsize integer
---@return integer?
local function tile_for(self, reach, itemsize)
  local wanted = math.max(LEAST_TILE, integers.power_up_to(4 * reach))
  local tile = math.min(wanted, integers.power_up_to(self.profile.local_memory // (2 * itemsize)))
  return self.window.channels < LEAST_COLUMNS and 4 * reach <= 3 * tile and tile or nil
end

---@param a clua.Array not empty
---@param line clua.ndimage.Window along one axis
---@param descending boolean
---@param outside clua.core.Argument
---@return clua.Array
function boxes.least_along(a, line, descending, outside)
  local input <close>, result = sliding.flat(a), sliding.empty(a)
  return sliding.over(a.context, shortened(line), function(self)
    local size, channels = self.window.size[2], self.window.channels
    local reach, packed, order = (size - 1) * channels, window.pack(self.window), keys.packed_order(a.dtype, descending)
    local tile = tile_for(self, reach, a.itemsize)
    if tile then
      local program = self:program("keys minimum_rows", keys.holes(a.dtype, "local", {TILE = tile, GROUP = self.group}))
      local groups = divide_up(self.rows * (self.row_length + reach) - reach, tile - reach)
      self:launch(program, "minimum_along_rows", groups * self.group, {write = result}, input, packed, order, outside)
      return result
    end
    local shape = COLUMNS[self.on_cpu and "cpu" or "gpu"]
    local holes = keys.holes(a.dtype, "private", {PIECE = shape.PIECE, BLOCK = shape.BLOCK})
    local items = self.rows * divide_up(self.window.lengths[2], size) * divide_up(channels, shape.PIECE)
    self:launch(self:program("keys minimum_columns", holes), "minimum_along_columns", items, {write = result}, input,
      packed, order, outside)
    return result
  end)
end

---@param a clua.Array not empty
---@param box clua.ndimage.Window
---@param descending boolean gives the maximum
---@param outside clua.core.Argument
---@return clua.Array
function boxes.least(a, box, descending, outside)
  local lines = window.lines(box)
  if #lines > 0 and math.max(table.unpack(box.size)) <= WIDEST_NETWORK and tiles.suit(box) then
    return tiles.rank(a, box, 1, descending, outside)
  end
  return sliding.in_turn(a, lines, function(previous, line)
    return boxes.least_along(previous, line, descending, outside)
  end)
end

return boxes
