-- The kernels that slide a window.
local cl = require "clua"
local sample = require "spec.races.sample"

local ndimage, cases = cl.ndimage, {}

function cases.extremes()
  return ndimage.minimum_filter(sample {7, 35}, {size = {4, 5}}),
    ndimage.maximum_filter(sample {3, 9}, {footprint = {{1, 0, 1}, {0, 1, 1}}, mode = "constant"})
end

function cases.ranks()
  return ndimage.median_filter(sample {3, 19}, {size = {2, 3}}), ndimage.median_filter(sample {5}, 100)
end

-- A smaller array would not get a network.
function cases.network()
  return ndimage.minimum_filter(sample {253, 261}, {size = {2, 1}, mode = "constant"})
end

function cases.morphology()
  return ndimage.binary_opening(sample {5, 29}:gt(9), {mask = sample {5, 29}:lt(90)}),
    ndimage.grey_dilation(sample {3, 19}, {structure = sample {2, 3}})
end

return cases
