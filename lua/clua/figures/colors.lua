-- Turning values into colours, on the device. A colour is a uint32 whose bytes are red, green, blue and alpha.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local dtypes = require "clua.base.dtypes"

local colors = {}

colors.OPTIONS = "cmap vmin vmax"

---Stands for NaN. Every other colour has an alpha of at least 1.
colors.NONE = 0

local LEVELS = 256

-- Evenly spaced samples of viridis and inferno, by Nathaniel Smith and Stefan van der Walt (CC0), and of Kenneth
-- Moreland's cool-to-warm map. Straight lines between them stay within 2 of 255 of the originals.
local SAMPLES = {
  gray = "000000 ffffff",
  viridis = [[
    440154 470d60 48186a 482374 472d7b 453681 424086 3f4989 3b528b 375a8d 33638d 2f6a8e 2c728e 297a8e 26818e 23898e
    21908c 1f988b 1f9f88 21a685 28ae80 31b57b 3ebc74 4cc26c 5dc963 6ece58 82d34c 96d83f abdc32 c0df24 d5e21a eae51a
    fde725]],
  inferno = [[
    000004 040312 0b0724 150b37 210c4a 2e0a5a 3c0965 4a0c6b 57106d 63146e 70196e 7d1e6d 89226a 962766 a32b61 af315c
    bb3755 c63e4d d14644 db4f3b e35932 eb6528 f1711e f67f14 f98d0a fb9c06 fcab0f fbba1f f9ca32 f5d949 f2e865 f3f586
    fcffa4]],
  coolwarm = [[
    3b4cc0 445acc 4d68d7 5775e1 6282ea 6c8ef1 779af7 82a5fb 8db0fe 98b9ff a3c2fe aec9fc b8d0f9 c2d5f4 ccd9ee d5dbe6
    dddddd e5d8d1 ecd3c5 f1ccb9 f4c4ad f7bba0 f7b194 f7a687 f49a7b f18d6f ec7f63 e57058 de604d d55042 cb3e38 c0282f
    b40426]],
}

---@class clua.figures.Scale
---@field cmap string
---@field vmin? number|clua.Array
---@field vmax? number|clua.Array

---@param options table<string, any>
---@param cmap? string the default, if it is not gray
---@return clua.figures.Scale
function colors.check_scale(options, cmap)
  local scale = {cmap = cmap or "gray"} ---@type table<string, any>
  if options.cmap ~= nil then scale.cmap = check.choice(options.cmap, "cmap", "gray viridis inferno coolwarm") end
  for _, name in ipairs {"vmin", "vmax"} do
    if options[name] ~= nil then scale[name] = check.finite(options[name], name) + 0.0 end
  end
  if scale.vmin and scale.vmax and scale.vmin > scale.vmax then
    check.fail("vmin is %s, which is above the vmax of %s", options.vmin, options.vmax)
  end
  return scale
end

---@param cmap string
---@return integer[] # each 0xRRGGBB
function colors.samples(cmap)
  local samples = {}
  for digits in SAMPLES[cmap]:gmatch "%x+" do samples[#samples + 1] = tonumber(digits, 16) end
  return samples
end

---@type table<string, string>
local palettes = {}

---The bytes of a map's colours, and then of NONE.
---@param cmap string
---@return string
local function palette(cmap)
  if palettes[cmap] then return palettes[cmap] end
  local samples, bytes = colors.samples(cmap), {}
  for level = 0, LEVELS - 1 do
    local place = level * (#samples - 1) / (LEVELS - 1)
    local k = math.min(math.floor(place), #samples - 2)
    for shift = 16, 0, -8 do
      local from, to = samples[k + 1] >> shift & 255, samples[k + 2] >> shift & 255
      bytes[#bytes + 1] = math.floor(from + (to - from) * (place - k) + 0.5)
    end
    bytes[#bytes + 1] = 255
  end
  palettes[cmap] = string.char(table.unpack(bytes)) .. string.pack("<I4", colors.NONE)
  return palettes[cmap]
end

---The values as floats that tell them apart.
---@param a clua.Array
---@return clua.Array
function colors.as_floats(a)
  local is_wide = not dtypes.is_inexact(a.dtype) and a.itemsize > 2
  return dtypes.cast(a, is_wide and dtypes.widest_float(a.context) or dtypes.working(a.dtype))
end

---The colour of each value. What the scale leaves open follows the finite values, and a flat array takes the middle.
---@param values clua.Array not empty
---@param scale clua.figures.Scale
---@return clua.Array
function colors.of_values(values, scale)
  local a = colors.as_floats(values)
  local least, greatest = drawing.finite_range(a)
  local low, high = scale.vmin or least, scale.vmax or greatest
  local fraction = ((a / 2 - low / 2) / (high / 2 - low / 2)):nan_to_num {nan = 0.5}
  fraction = cl.where(a:gt(high), 1, cl.where(a:lt(low), 0, fraction))
  local level = cl.where(a:isnan(), LEVELS, (fraction * LEVELS):clip(0, LEVELS - 1))
  local choices = cl.frombytes(palette(scale.cmap), "uint32", LEVELS + 1, {context = a.context})
  return core.gather(choices, level:astype "int64")
end

---The value of a channel at its brightest, as in a picture file.
---@param dtype string
---@return integer
function colors.brightest(dtype)
  return dtype == "uint16" and 65535 or dtype:find "int" and 255 or 1
end

---The colour of each pixel of (..., channels): grey, grey and alpha, RGB or RGBA.
---@param pixels clua.Array
---@param brightest number
---@return clua.Array
function colors.of_channels(pixels, brightest)
  local planes = pixels:moveaxis(-1, 1):astype "float32" * (255 / brightest)
  local count = #planes
  local step = count > 2 and 1 or 0
  ---@param channel integer
  ---@param least integer
  ---@return clua.Array
  local function byte(channel, least) return (planes[channel]:clip(least, 255) + 0.5):astype "uint32" end
  local alpha = count % 2 == 0 and byte(count, 1) or 255
  local color = byte(1, 0) | byte(1 + step, 0) << 8 | byte(1 + 2 * step, 0) << 16 | alpha << 24
  return cl.where(planes:isnan():any(1), colors.NONE, color)
end

---@param value any
---@param options any
---@return clua.Array
function api.functions.colormap(value, options)
  local a, scale = drawing.check_real(value), colors.check_scale(check.options(options, colors.OPTIONS))
  local shape = a.shape
  shape[#shape + 1] = 3
  if a.size == 0 then return cl.empty(shape, {dtype = "uint8", context = a.context}) end
  local shifts = cl.array({0, 8, 16}, {dtype = "uint32", context = a.context})
  return (colors.of_values(a, scale):expand_dims(-1) >> shifts):astype "uint8"
end

return colors
