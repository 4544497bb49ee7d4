-- Colour in a terminal, and the colours of curves everywhere.
local ink = {}

ink.RESET = "\27[0m"

-- Okabe and Ito's colours, which stay distinct to the colour-blind, with grey for their yellow and black.
local CURVES = {0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x7f7f7f}

---@param number integer of a curve, from 1
---@return integer color 0xRRGGBB
---@return integer round how often the colours have begun, from 1
function ink.of_curve(number)
  return CURVES[(number - 1) % #CURVES + 1], (number - 1) // #CURVES + 1
end

---@param red integer
---@param green integer
---@param blue integer
---@return integer # the nearest of the 256 colours that terminals share
local function palette_index(red, green, blue)
  if math.max(red, green, blue) - math.min(red, green, blue) <= 20 then
    local step = ((red + green + blue) // 3 - 3) // 10
    return step < 0 and 16 or step > 23 and 231 or 232 + step
  end
  local index = 0
  for _, part in ipairs {red, green, blue} do
    index = 6 * index + (part < 48 and 0 or math.max(1, (part - 35) // 40))
  end
  return 16 + index
end

---The code that sets the colour of what follows.
---@param layer 38|48 the ink, or the paper
---@param color integer 0xRRGGBB
---@param bits integer of colour that the terminal has: 8 or 24
---@return string
function ink.paint(layer, color, bits)
  local red, green, blue = color >> 16, color >> 8 & 255, color & 255
  if bits == 8 then return ("\27[%d;5;%dm"):format(layer, palette_index(red, green, blue)) end
  return ("\27[%d;2;%d;%d;%dm"):format(layer, red, green, blue)
end

return ink
