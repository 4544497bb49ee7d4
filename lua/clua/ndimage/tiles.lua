-- Rank filters with a small window over a large array, in one pass, by a kernel written for that window.
local integers = require "clua.base.integers"
local keys = require "clua.ndimage.keys"
local network = require "clua.ndimage.network"
local shapes = require "clua.base.shapes"
local sliding = require "clua.ndimage.sliding"
local window = require "clua.ndimage.window"

local divide_up = integers.divide_up

local LARGEST_WINDOW, CPU_PIECE, KEPT_NETWORKS = 128, 256, 64

-- Below this size, building a kernel for one window costs more than many runs of those that take any.
local LEAST_SIZE = 1 << 16

local tiles = {}

---@param box clua.ndimage.Window
---@return clua.ndimage.Window
local function collapse(box)
  return window.collapsed(box, 4, sliding.MOST_CHANNELS)
end

---@param box clua.ndimage.Window
---@return boolean
function tiles.suit(box)
  if shapes.size(box.lengths) < LEAST_SIZE then return false end
  local collapsed, places = collapse(box), 1.0
  for axis, size in ipairs(collapsed.size) do
    if size > collapsed.lengths[axis] then return false end
    places = places * size
  end
  return places <= LARGEST_WINDOW and #collapsed.size == 4 and collapsed.size[1] == 1
end

---Grows a tile along the axis where its windows overlap most. A larger one shares more, but takes more registers.
---@param self clua.Sliding
---@param rank integer
---@return integer[] tile along z, y and x
---@return integer[] doublings as `network.write` takes them
local function choose_tile(self, rank)
  local count, tile, doublings = window.count(self.window), {1, 1, 1}, {}
  local widest = {8, 8, self.on_cpu and 1 or self.window.lengths[3] == 1 and 4 or 2}
  for k = 1, (count <= 9 or rank == 1) and 4 or count <= 49 and 3 or 2 do
    local best, most = nil, 0
    for _, axis in ipairs {2, 1, 3} do
      local overlap = (self.window.size[axis + 1] - 0.9) / tile[axis]
      if overlap > most and 2 * tile[axis] <= math.min(widest[axis], self.window.lengths[axis + 1]) then
        best, most = axis, overlap
      end
    end
    if not best then break end
    tile[best], doublings[k] = 2 * tile[best], best
  end
  return tile, doublings
end

local networks, network_count = {}, 0

---@param collapsed clua.ndimage.Window
---@param rank integer
---@param doublings integer[]
---@return string
local function network_for(collapsed, rank, doublings)
  local marks = {}
  for k, marked in ipairs(collapsed.footprint or {}) do marks[k] = marked and 1 or 0 end
  local name = ("%s,%s,%d,%s"):format(table.concat(collapsed.size, " "), table.concat(marks), rank,
    table.concat(doublings))
  if not networks[name] then
    if network_count == KEPT_NETWORKS then networks, network_count = {}, 0 end
    networks[name] = network.write({table.unpack(collapsed.size, 2)}, collapsed.footprint, rank, doublings)
    network_count = network_count + 1
  end
  return networks[name]
end

---@param a clua.Array
---@param box clua.ndimage.Window one that suits
---@param rank integer from 1
---@param descending boolean
---@param outside clua.core.Argument
---@return clua.Array
function tiles.rank(a, box, rank, descending, outside)
  local input <close>, result = sliding.flat(a), sliding.empty(a)
  return sliding.over(a.context, collapse(box), function(self)
    local lengths, channels = self.window.lengths, self.window.channels
    local tile, doublings = choose_tile(self, rank)
    local holes = keys.holes(a.dtype, "private", {CHANNELS = channels, PIECE = CPU_PIECE,
      NETWORK = network_for(self.window, rank, doublings), HAS_CONSTANT = not self.on_cpu and window.has_constant(box),
      ORDER = ("%#x, %#x, %#x"):format(keys.order(a.dtype, descending))})
    for axis, letter in ipairs {"Z", "Y", "X"} do
      holes["TILE_" .. letter], holes["SPAN_" .. letter] = tile[axis], tile[axis] + self.window.size[axis + 1] - 1
    end
    local across = self.on_cpu and divide_up(self.row_length, CPU_PIECE)
      or divide_up(lengths[4], tile[3]) * channels
    local items = lengths[1] * divide_up(lengths[2], tile[1]) * divide_up(lengths[3], tile[2]) * across
    local program = self:program(self.on_cpu and "keys network network_cpu" or "keys network network_gpu", holes)
    self:launch(program, "rank_network", items, {write = result}, input, window.pack(self.window), outside)
    return result
  end)
end

return tiles
