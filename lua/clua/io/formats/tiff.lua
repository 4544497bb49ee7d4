-- TIFF: the axes that tifffile, ImageJ and OME give a stack of pages, in the first one's description.
local dataset = require "clua.io.dataset"
local shapes = require "clua.base.shapes"

local tiff = {}

local MOST_AXES = shapes.MOST_AXES

---@class clua.io.TiffPage
---@field description string
---@field size integer in elements
---@field samples integer of a pixel, side by side
---@field planes integer of samples

---@param lengths number[]
---@return number # a float, which does not wrap
local function product(lengths)
  local total = 1.0
  for _, length in ipairs(lengths) do total = total * length end
  return total
end

---tifffile's description has the whole shape.
---@param text string
---@return integer[]?
local function stated_shape(text)
  local list = text:find "^{" and text:match '"shape": ?%[([%d, ]*)%]' or text:match "^shape=%(([%d, ]*)%)"
  if not list then return nil end
  local shape = {}
  for digits in list:gmatch "%d+" do shape[#shape + 1] = tonumber(digits) end
  return shape
end

---@param lengths table<string, number> by the letters c, z and t
---@param order string those letters, the fastest first
---@return number[]
local function in_order(lengths, order)
  local axes = {}
  for letter in order:lower():reverse():gmatch "[czt]" do
    if lengths[letter] ~= 1 then axes[#axes + 1] = lengths[letter] end
  end
  return axes
end

---Some programs count a pixel's samples as channels.
---@param page clua.io.TiffPage
---@return number[]?
local function imagej_axes(page)
  local text = page.description
  if not (text:find "^ImageJ=" or text:find "^SCIFIO=") then return nil end
  local function count(key) return tonumber(text:match("\n" .. key .. "=(%d+)")) or 1 end
  local lengths = {c = count "channels", z = count "slices", t = count "frames"}
  if lengths.c == page.planes or lengths.c == page.samples and count "images" == lengths.z * lengths.t then
    lengths.c = 1
  end
  return in_order(lengths, text:match "\norder=([czt][czt][czt])" or "czt")
end

---Those of the first image.
---@param page clua.io.TiffPage
---@return number[]?
local function ome_axes(page)
  local start = page.description:find "OME>%s*$" and page.description:find "[<:]Pixels%s"
  if not start then return nil end
  local pixels = page.description:match("^[^>]*", start)
  local function count(letter) return tonumber(pixels:match("%sSize" .. letter .. "=.(%d+)")) or 1 end
  local lengths = {c = math.max(count "C" // (page.samples * page.planes), 1), z = count "Z", t = count "T"}
  return in_order(lengths, pixels:match "%sDimensionOrder=.XY([CZT][CZT][CZT])" or "CZT")
end

---@param axes number[]
---@param stack clua.Array
---@return integer[]
local function before_page(axes, stack)
  return table.move(stack.shape, 2, stack.ndim, #axes + 1, axes)
end

---A description that does not fit the pages is passed over, as tifffile does.
---@type clua.io.Load
function tiff.load(file)
  local _, page = file:read {describe = true}
  local shape = stated_shape(page.description)
  local axes = not shape and (ome_axes(page) or imagej_axes(page)) or {}
  local count = math.tointeger(shape and product(shape) / page.size or #axes > 0 and product(axes) or 0)
  local stack = file:read {pages = count ~= 0 and count or nil}
  if #stack ~= count then shape, axes = nil, #stack > 1 and {#stack} or {} end
  shape = shape or before_page(axes, stack)
  if #shape > MOST_AXES then file:fail("it has more than %d axes, which is the limit", MOST_AXES) end
  return stack:reshape(shape)
end

---@type clua.io.Save
function tiff.save(value)
  return dataset.numbers(value)
end

return tiff
