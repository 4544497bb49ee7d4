-- Labelling, measuring and resampling, for calls.lua. A GPU gets 8192² or 512³ elements, and a CPU a sixteenth of that.
local cl = require "clua"

local ndimage = cl.ndimage

local function picture(on_gpu, noise, seed)
  local side = on_gpu and 8192 or 2048
  return noise({side, side}, seed)
end

---Half of the elements at random: millions of tiny regions.
local function speckle(on_gpu, noise)
  return picture(on_gpu, noise):gt(0.5):eval()
end

---Smooth shapes, about a hundred elements across.
local function blobs(on_gpu, noise)
  local cells = on_gpu and 128 or 32
  return ndimage.zoom(noise {cells, cells}:astype "float64", 64):gt(0.5):eval()
end

local function label(make)
  return function(on_gpu, noise)
    local mask = make(on_gpu, noise)
    return function() return (ndimage.label(mask)) end
  end
end

local function sum_labels(make)
  return function(on_gpu, noise)
    local values, labels, count = picture(on_gpu, noise, 2), ndimage.label(make(on_gpu, noise))
    local index = cl.range(count):eval()
    return function() return ndimage.sum_labels(values, labels, index) end
  end
end

local function distances(make)
  return function(on_gpu, noise)
    local mask = make(on_gpu, noise)
    return function() return ndimage.distance_transform_edt(mask) end
  end
end

---The result has 512³ elements on a GPU.
local function zoom(order)
  return function(on_gpu, noise)
    local side = on_gpu and 256 or 100
    local volume = noise {side, side, side}
    return function() return ndimage.zoom(volume, 2, {order = order, mode = "mirror"}) end
  end
end

return {
  {"label (speckle)", label(speckle)},
  {"label (blobs)", label(blobs)},
  {"sum_labels (speckle)", sum_labels(speckle)},
  {"sum_labels (blobs)", sum_labels(blobs)},
  {"distances (speckle)", distances(speckle)},
  {"distances (blobs)", distances(blobs)},
  {"rotate (cubic)", function(on_gpu, noise)
    local a = picture(on_gpu, noise)
    return function() return ndimage.rotate(a, 30) end
  end},
  {"zoom (linear)", zoom(1)},
  {"zoom (cubic)", zoom(3)},
}
