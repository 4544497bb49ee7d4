-- A picture as text: two pixels to a character, in coloured half blocks, or in shades in a pipe.
local colors = require "clua.figures.colors"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local format = require "clua.array.format"
local ink = require "clua.figures.ink"
local picture = require "clua.figures.picture"

local PIPE_ROWS = 36
local SMALLEST = 16 -- pixels on the longer side; a smaller picture is enlarged
local SHADES = " .:-=+*#%@"

---Alpha fades to black.
---@param color integer? as clua.figures.colors has them
---@return integer? # 0xRRGGBB
local function opaque(color)
  if not color or color == colors.NONE then return nil end
  local mixed = 0
  for shift = 0, 16, 8 do mixed = mixed << 8 | (color >> shift & 255) * (color >> 24) // 255 end
  return mixed
end

---@param color integer
---@return number # from 0 to 1
local function lightness(color)
  return (3 * (color >> 16) + 6 * (color >> 8 & 255) + (color & 255)) / 2550
end

---@param upper integer?
---@param lower integer?
---@param bits integer of colour; 0 for plain text
---@return string
local function cell(upper, lower, bits)
  local first, second = upper or lower, lower or upper
  if not first or not second then return bits == 0 and "?" or ink.RESET .. " " end
  if bits == 0 then
    local shade = math.min(#SHADES, 1 + math.floor((lightness(first) + lightness(second)) / 2 * #SHADES))
    return SHADES:sub(shade, shade)
  end
  local paper = upper and lower and ink.paint(48, lower, bits) or ink.RESET
  return paper .. ink.paint(38, first, bits) .. (upper and "▀" or "▄")
end

---@param rows integer[][]
---@param zoom integer
---@param bits integer
---@return string
local function render(rows, zoom, bits)
  local lines = {}
  for y = 0, #rows * zoom - 1, 2 do
    local upper, lower, cells = rows[y // zoom + 1], rows[(y + 1) // zoom + 1] or {}, {}
    for x = 1, #upper do cells[x] = cell(opaque(upper[x]), opaque(lower[x]), bits):rep(zoom) end
    lines[#lines + 1] = table.concat(cells) .. (bits == 0 and "" or ink.RESET) .. "\n"
  end
  return table.concat(lines)
end

---@param name string
---@param low number
---@param high number
---@return string
local function range_text(name, low, high)
  return (", %s from %s to %s"):format(name, format.significant(low, 4), format.significant(high, 4))
end

---@param self clua.figures.Picture
---@param caption string
---@return string
return function(self, caption)
  local columns, lines, bits = core.terminal "stdout"
  local width, height = columns or drawing.PIPE_COLUMNS, 2 * math.max(1, lines and lines - 3 or PIPE_ROWS)
  local block = math.ceil(math.max(self.pixels.shape[2] / width, self.pixels.shape[1] / height))
  picture.shrink(self, block, block)
  if self.pixels.ndim == 2 then caption = caption .. range_text("shades", picture.settle_scale(self)) end
  for _, axis in ipairs {self.frame.x, self.frame.y} do
    if axis.label then caption = caption .. range_text(axis.label, table.unpack(axis.limits)) end
  end
  -- Shades have no hue, so they stand for the values themselves.
  if not bits or bits == 0 then self.scale.cmap = "gray" end
  local rows = picture.colors(self):totable()
  local zoom = math.max(1, math.min(SMALLEST, width, height) // math.max(#rows, #rows[1]))
  local title = self.frame.title and self.frame.title .. "\n" or ""
  return title .. render(rows, zoom, bits or 0) .. caption .. "\n"
end
