-- The kernels that label, measure and resample.
local cl = require "clua"
local sample = require "spec.races.sample"

local ndimage, cases = cl.ndimage, {}

function cases.label()
  local mask = sample {9, 37}:gt(45)
  return ndimage.binary_fill_holes(mask), (ndimage.label(mask)),
    ndimage.label(sample {3, 4, 5}:gt(70), {structure = cl.ones {3, 3, 3}})
end

function cases.measure()
  local labels = sample({300}, "int32") % 7
  return ndimage.maximum(sample {300}, labels, {1, 2, 6}), ndimage.find_objects(labels, 9000)[2][1][2]
end

function cases.distances()
  return ndimage.distance_transform_edt(sample {37, 9}:gt(4), {return_indices = true})
end

-- Eighths of whole numbers, so that the sums are exact.
function cases.stretch()
  return ndimage.shift(sample {3, 5, 14}, {0.5, -1.5, 0.5}, {order = 1, mode = "grid-constant"})
end

return cases
