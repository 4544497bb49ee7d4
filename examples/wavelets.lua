-- Takes the noise out of a photograph by shrinking its wavelet coefficients, and draws it before and after. `noise`
-- first adds so many of 255 levels, so that the gain can be measured; with no photograph it is 25, on a ball.
--
--     clua examples/wavelets.lua [--levels=4] [--shifts=8] [--noise=0] [--save=denoised.npz] [photograph.png]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local picture = require "lib.picture"

local options, path = command.parse({levels = {4, 1, 8}, shifts = {8, 1, 256}, noise = {false, 0, 255}}, 1)
local MAD_TO_SIGMA = 1.4826 -- for the size of normal noise

-- Daubechies's least asymmetric wavelet of 8 taps. It is orthonormal, so white noise is the same size in every band.
local LOW = cl.array {-0.0757657147893, -0.0296355276460, 0.4976186676320, 0.8037387518059, 0.2978577956053,
  -0.0992195435768, -0.0126039672620, 0.0322231006040}
local HIGH = (LOW:flip() * {1, -1, 1, -1, 1, -1, 1, -1}):eval()

-- Brightness and two differences of colour, which hold little detail. This is orthonormal too.
local OPPONENTS = cl.array {{1, 1, 1}, {1, 0, -1}, {1, -2, 1}} / cl.sqrt {{3}, {2}, {6}}

-- Planes have the shape (3, height, width). Both functions work along the last axis, and swap it with the one before.
local function analyse(planes, taps)
  return cl.ndimage.correlate1d(planes, taps, {mode = "wrap"})[{{}, {}, {1, -1, 2}}]:swapaxes(2, 3):copy()
end

local function synthesise(band, taps)
  local spaced = cl.zeros {3, band.shape[3], 2 * band.shape[2]}
  spaced[{{}, {}, {1, -1, 2}}] = band:swapaxes(2, 3)
  return cl.ndimage.convolve1d(spaced, taps, {mode = "wrap"})
end

-- Splits the planes into a coarse band and three of detail, and joins them again once each detail has been changed.
local function through_wavelets(planes, levels, change)
  if levels == 0 then return planes end
  local low, high = analyse(planes, LOW), analyse(planes, HIGH)
  low = synthesise(through_wavelets(analyse(low, LOW), levels - 1, change), LOW)
    + synthesise(change(analyse(low, HIGH)), HIGH)
  high = synthesise(change(analyse(high, LOW)), LOW) + synthesise(change(analyse(high, HIGH)), HIGH)
  return synthesise(low, LOW) + synthesise(high, HIGH)
end

-- Wiener's filter: a coefficient keeps the share of the power around it that is not noise.
local function shrink(band, noise)
  local power = cl.ndimage.uniform_filter(band * band, {size = 5, axes = {2, 3}, mode = "wrap"})
  return cl.where(power:gt(noise ^ 2), band * (1 - noise ^ 2 / power), 0)
end

local original = path and picture.load(path) or picture.ball(384, {1, 0.55, 0.1}, 40, 40)
local added = options.noise or path and 0 or 25
local noisy = original + cl.random.generator(1):normal(original.shape, {std = added / 255})

-- Each level halves the sides, so they are padded to a multiple of that.
local height, width = table.unpack(noisy.shape)
local padding = {{0, 0}, {0, -height % (1 << options.levels)}, {0, -width % (1 << options.levels)}}
local planes = cl.einsum("pc,yxc->pyx", OPPONENTS, noisy):pad(padding, {mode = "symmetric"}):eval()

local unchanged = through_wavelets(planes, options.levels, function(band) return band end)
print(("left alone, the wavelets give the picture back to within %.1e"):format((unchanged - planes):abs():max()))

-- The finest diagonal detail is nearly all noise.
local noise = MAD_TO_SIGMA * analyse(analyse(planes, HIGH), HIGH):abs():median {axis = {2, 3}, keepdims = true}
print(("the noise is %.1f levels in brightness, and %.1f and %.1f in colour")
  :format(table.unpack((255 * noise):ravel():totable())))

-- Ripples around edges depend on where the picture lies on the wavelets' grid, so a mean over shifts evens them out.
local total = cl.zeros_like(planes)
for shift in cl.progress(options.shifts) do
  local shifted = planes:roll({shift, shift}, {axis = {2, 3}})
  local cleaned = through_wavelets(shifted, options.levels, function(band) return shrink(band, noise) end)
  total = (total + cleaned:roll({-shift, -shift}, {axis = {2, 3}})):eval()
end
local denoised = cl.einsum("pc,pyx->yxc", OPPONENTS, total[{{}, {1, height}, {1, width}}] / options.shifts)

local function decibels(colors) return -10 * math.log(((colors - original) ^ 2):mean(), 10) end
if added > 0 then print(("the PSNR rose from %.1f to %.1f dB"):format(decibels(noisy), decibels(denoised))) end
if options.save then cl.save(options.save, {denoised = denoised}) end
cl.save("wavelets.png", cl.concatenate({noisy, denoised}, 2))
print "wrote wavelets.png"
