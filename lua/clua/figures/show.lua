-- cl.show: a picture in the terminal, two pixels to a character.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local format = require "clua.array.format"

local PIPE_ROWS = 36
local SMALLEST = 16 -- pixels on the longer side; a smaller picture is enlarged
local SHADES = " .:-=+*#%@"

---Rows of pixels. A pixel is its channels, and later red, green and blue in 0..1, or false where it has no value.
---@alias clua.show.Picture (number[]|false)[][]

---@param value any
---@return clua.Array
local function check_picture(value)
  local a = drawing.check_real(value)
  if a.ndim ~= 2 and (a.ndim ~= 3 or a.shape[3] > 4) then
    check.fail("expected shape (h, w), or (h, w, channels) with 1 to 4 channels, got %s", check.shape_text(a.shape))
  end
  return a
end

---Averages square blocks on the device, so that only what fits is downloaded.
---@param a clua.Array
---@param most_width integer
---@param most_height integer
---@return clua.show.Picture
local function shrink(a, most_width, most_height)
  local height, width, channels = table.unpack(a.shape)
  local block = math.ceil(math.max(width / most_width, height / most_height))
  local down, across = math.min(block, height), math.min(block, width)
  local rows, columns = height // down, width // across
  local blocks = a[{{1, rows * down}, {1, columns * across}}]:reshape {rows, down, columns, across, channels or 1}
  return blocks:mean {axis = {2, 4}}:totable()
end

---@param picture clua.show.Picture
---@param convert fun(pixel: number[]): number[]
local function recolor(picture, convert)
  for _, row in ipairs(picture) do
    for x, pixel in ipairs(row) do
      local color = convert(pixel --[[@as number[] ]])
      local total = color[1] + color[2] + color[3]
      for k = 1, 3 do color[k] = math.max(0, math.min(1, color[k])) end
      row[x] = total == total and color
    end
  end
end

---Makes the least finite value black and the greatest white.
---@param picture clua.show.Picture
---@return string # the two values, for the caption
local function stretch(picture)
  local low, high = drawing.finite_range(picture)
  recolor(picture, function(pixel)
    local grey = high > low and (pixel[1] - low) / (high - low) or pixel[1] - low + 0.5
    return {grey, grey, grey}
  end)
  return (", shades from %s to %s"):format(format.significant(low, 4), format.significant(high, 4))
end

---Scales channels as a picture file's are. Alpha fades to black.
---@param picture clua.show.Picture
---@param dtype string
local function normalize(picture, dtype)
  local full = dtype == "uint16" and 65535 or dtype:find "int" and 255 or 1
  recolor(picture, function(pixel)
    local scale = (#pixel % 2 == 0 and pixel[#pixel] / full or 1) / full
    local step = #pixel > 2 and 1 or 0
    return {pixel[1] * scale, pixel[1 + step] * scale, pixel[1 + 2 * step] * scale}
  end)
end

---@param color number[]
---@return integer # the nearest of the 256 colours that terminals share
local function palette_index(color)
  local red, green, blue = table.unpack(color)
  if math.max(red, green, blue) - math.min(red, green, blue) < 0.08 then
    local step = math.floor(((red + green + blue) * 85 - 3) / 10)
    return step < 0 and 16 or step > 23 and 231 or 232 + step
  end
  local index = 0
  for _, part in ipairs(color) do index = 6 * index + (part < 0.19 and 0 or math.max(1, (part * 255 - 35) // 40)) end
  return 16 + math.floor(index)
end

---@param layer integer 38 for the ink, 48 for the paper
---@param color number[]
---@param bits integer
---@return string
local function paint(layer, color, bits)
  if bits == 8 then return ("\27[%d;5;%dm"):format(layer, palette_index(color)) end
  return ("\27[%d;2;%.0f;%.0f;%.0fm"):format(layer, color[1] * 255, color[2] * 255, color[3] * 255)
end

---@param upper number[]|false
---@param lower number[]|false
---@param bits integer of colour; 0 for plain text
---@return string
local function cell(upper, lower, bits)
  local first, second = upper or lower, lower or upper
  if not first or not second then return bits == 0 and "?" or "\27[0m " end
  if bits == 0 then
    local light = (3 * (first[1] + second[1]) + 6 * (first[2] + second[2]) + first[3] + second[3]) / 20
    local shade = math.min(#SHADES, 1 + math.floor(light * #SHADES))
    return SHADES:sub(shade, shade)
  end
  return (upper and lower and paint(48, lower, bits) or "\27[0m") .. paint(38, first, bits) .. (upper and "▀" or "▄")
end

---@param picture clua.show.Picture
---@param zoom integer
---@param bits integer
---@return string
local function render(picture, zoom, bits)
  local lines = {}
  for y = 0, #picture * zoom - 1, 2 do
    local upper, lower, cells = picture[y // zoom + 1], picture[(y + 1) // zoom + 1], {}
    for x = 1, #upper do cells[x] = cell(upper[x], lower and lower[x] or false, bits):rep(zoom) end
    lines[#lines + 1] = table.concat(cells) .. (bits == 0 and "\n" or "\27[0m\n")
  end
  return table.concat(lines)
end

---@param value any
function api.functions.show(value)
  local a = check_picture(value)
  local text, caption = "", format.summary(a)
  if a.size > 0 then
    local columns, rows, bits = core.terminal "stdout"
    local width, height = columns or drawing.PIPE_COLUMNS, 2 * math.max(1, rows and rows - 3 or PIPE_ROWS)
    local picture = shrink(a, width, height)
    if #picture[1][1] == 1 then caption = caption .. stretch(picture) else normalize(picture, a.dtype) end
    local zoom = math.max(1, math.min(SMALLEST, width, height) // math.max(#picture, #picture[1]))
    text = render(picture, zoom, bits or 0)
  end
  core.write("stdout", text .. caption .. "\n")
end
