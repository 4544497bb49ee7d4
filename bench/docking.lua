-- usage: clua bench/docking.lua [--size=128] [--rotations=500]
-- Rotations a second in the search of examples/docking.lua, beside the same search in CuPy (docking.py) if that is
-- installed. Both must find the piece of the map that is the template, and agree at every voxel.
-- PYTHON names the interpreter.
local here = arg[0]:match ".*/" or "./"
package.path = here .. "?.lua;" .. here .. "../examples/?.lua;" .. package.path
local cl = require "clua"
local fit = require "lib.fit"
local measure = require "measure"
local shell = require "shell"

local options = measure.options(arg, {size = "128", rotations = measure.on_gpu and "500" or "8"})
local n, count = math.tointeger(options.size), math.tointeger(options.rotations)
assert(n and count and n >= 16 and count >= 1, "the size must be a whole number from 16, and the rotations from 1")

-- The template is an ellipsoid out of the middle of smooth noise.
local middle, reach = n // 2, n * 3 // 16
local map = cl.ndimage.gaussian_filter(measure.uniform {n, n, n} - 0.5, 2):eval()
local around, x = {middle - reach, middle + reach}, cl.range(-reach, reach) / reach
local density = map[{around, around, around}]
local mask = (x ^ 2 + 2 * x:reshape {-1, 1} ^ 2 + 3 * x:reshape {-1, 1, 1} ^ 2):lt(1)
local template, rotations = fit.template(density, mask), fit.rotations(count)

local best, which
local seconds = cl.timeit(function()
  best, which = fit.search(map, template, rotations)
  return best, which
end)
local place = {middle, middle, middle}
assert(best[place] == best:max() and best[place] > 0.999 and which[place] == 1, "the piece was not found")
print(("%s, %d^3 voxels, a template of %d^3, %d rotations"):format(cl.current().device.name, n, template.side, count))
print(("clua %8.1f rotations a second"):format(count / seconds))

local stem = os.tmpname()
local path = stem .. ".npz"
local _ <close> = setmetatable({}, {__close = function() os.remove(stem) os.remove(path) end})
cl.save(path, {map = map, density = density, mask = mask, centre = template.centre, side = {template.side},
  rotations = rotations})
local peer = assert(io.popen(shell.command(os.getenv "PYTHON" or "python3", here .. "docking.py", path)))
local peer_seconds = peer:read "n"
assert(peer:close(), "docking.py failed")
if not peer_seconds then return print "CuPy is not installed" end

local theirs = cl.load(path)
local difference, agreement = (best - theirs.best):abs():max(), which:eq(theirs.which):mean()
print(("CuPy %8.1f rotations a second: clua does %.2f times that"):format(count / peer_seconds, peer_seconds / seconds))
print(("scores differ by at most %.1e, and %.3f%% of the rotations are the same"):format(difference, 100 * agreement))
assert(difference < 1e-2 and agreement > 0.99, "the searches disagree")
