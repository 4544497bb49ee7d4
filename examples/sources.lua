-- Finds the stars, or any other bright spots, in a FITS or TIFF frame, and lists them in sources.csv, brightest first.
-- A source is a patch that stands `sigmas` above the noise once the frame is smoothed; two that touch count as one.
-- `tile` should be several times a source's width. As in FITS, the first pixel is at x = 1, y = 1.
--
--     clua examples/sources.lua [--sigmas=5] [--tile=32] [--save=maps.npz] [frame.fits]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local ndimage = cl.ndimage

local options, path = command.parse({sigmas = {5, 1, 1000}, tile = {32, 4, 4096}}, 1)
local SMOOTHING = 1.5 -- pixels; a faint source shows best if this is its own width
local PASSES = 3 -- on a slope, blanks and sources move a median; each pass leaves less of a slope
local MAD_TO_SIGMA = 1.4826 -- for the size of normal noise

-- Photons from stars, and from a sky that brightens to one side.
local function star_field(n, count)
  local rng, pixel = cl.random.generator(1), cl.range(n)
  local function profiles() return cl.exp(-(pixel - rng:uniform({count, 1}, {high = n})) ^ 2 / 5) end
  local stars = cl.einsum("s,sy,sx->yx", 25 / rng:uniform(count), profiles(), profiles())
  return rng:poisson({n, n}, 200 + pixel / 4 + stars):astype "float32"
end

-- The median of each tile, interpolated to every pixel.
local function background_of(frame, tile)
  local rows, columns = #frame // tile, frame.shape[2] // tile
  local tiles = frame[{{1, rows * tile}, {1, columns * tile}}]:reshape {rows, tile, columns, tile}
  local medians = tiles:nanmedian {axis = {2, 4}}
  medians = cl.where(medians:isnan(), medians:nanmedian(), medians)
  local extended = 2 * medians:pad(2, {mode = "edge"}) - medians:pad(2, {mode = "reflect"}) -- slopes carry on
  local grid = {offset = 1.5 + 0.5 / tile, output_shape = frame.shape}
  return ndimage.affine_transform(extended, {1 / tile, 1 / tile}, grid)
end

local function catalogue_of(signal, smooth, labels, count)
  if count == 0 then return {x = {}, y = {}, flux = {}, peak = {}, pixels = {}} end
  local each = cl.range(count)
  local y, x = (ndimage.center_of_mass(smooth, labels, each) + 1):unstack(2)
  local catalogue = {x = x, y = y, flux = ndimage.sum_labels(signal, labels, each),
    peak = ndimage.maximum(signal, labels, each), pixels = ndimage.sum_labels(labels:gt(0), labels, each)}
  local order = catalogue.flux:argsort {descending = true}
  for name, column in pairs(catalogue) do catalogue[name] = column[order] end
  return catalogue
end

local frame = path and command.load(path, "float32", 2) or star_field(384, 120)
command.expect(math.min(table.unpack(frame.shape)) >= options.tile, "the frame of %d x %d is smaller than a --tile",
  frame.shape[2], #frame)

-- Pixels that are not finite are left out of the medians, and have no signal.
local is_good = frame:isfinite()
local function good(a) return cl.where(is_good, a, 0 / 0) end
local background = cl.zeros_like(frame):eval()
for _ = 1, PASSES do background = (background + background_of(good(frame - background), options.tile)):eval() end
local signal = cl.where(is_good, frame - background, 0):eval()
local smooth = ndimage.gaussian_filter(signal, SMOOTHING, {mode = "constant"})
local noise = MAD_TO_SIGMA * good(smooth):abs():nanmedian()
command.expect(noise > 0, "%s has no noise to measure sources against", path)

local found = smooth:gt(options.sigmas * noise)
local labels, count = ndimage.label(found)
cl.save("sources.csv", catalogue_of(signal, smooth, labels, count), {header = {"x", "y", "flux", "peak", "pixels"}})
if options.save then cl.save(options.save, {background = background, labels = labels}) end

local outlines = ndimage.binary_dilation(found) & ~found
local grey = (cl.asinh(signal / noise / 10) + 0.3) / 3
cl.save("sources.png", cl.where(outlines:expand_dims(3), {1, 0.6, 0.1}, grey:expand_dims(3)))
print(("%d sources stand %d sigmas above a smoothed noise of %.4g"):format(count, options.sigmas, noise))
print "wrote sources.csv and sources.png"
