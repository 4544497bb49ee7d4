-- Rank filters and morphology, at 8192² and 512³ on a GPU and a sixteenth of that on a CPU.
local cl = require "clua"

local ndimage = cl.ndimage

local function picture(on_gpu, noise) return noise(on_gpu and {8192, 8192} or {2048, 2048}) end
local function volume(on_gpu, noise) return noise(on_gpu and {512, 512, 512} or {128, 256, 256}) end
local function bytes(...) return (picture(...) * 256):astype "uint8":eval() end
local function mask(...) return picture(...):gt(0.02):eval() end
local function solid(...) return volume(...):gt(0.02):eval() end

---@return Call
local function call(name, make, filter, options)
  return {name, function(on_gpu, noise)
    local a = make(on_gpu, noise)
    return function() return filter(a, options) end
  end}
end

return {
  call("median_3x3", picture, ndimage.median_filter, 3),
  call("median_5x5", picture, ndimage.median_filter, 5),
  call("median_3x3x3", volume, ndimage.median_filter, 3),
  call("median_5x5_uint8", bytes, ndimage.median_filter, 5),
  call("minimum_3x3", picture, ndimage.minimum_filter, 3),
  call("minimum_15x15", picture, ndimage.minimum_filter, 15),
  call("minimum_101x101", picture, ndimage.minimum_filter, 101),
  call("minimum_9x9x9", volume, ndimage.minimum_filter, 9),
  call("binary_erosion", mask, ndimage.binary_erosion),
  call("binary_erosion_volume", solid, ndimage.binary_erosion),
}
