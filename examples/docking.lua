-- Fits a template into a 3-D density map, by trying every position and many rotations. The search is in lib/fit.lua.
-- With no template it looks for the middle of the map, and with no map for a molecule that it has hidden in noise.
--
--     clua examples/docking.lua [--rotations=400] [--size=32] [--save=scores.npz] [map.mrc [template.mrc]]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local fit = require "lib.fit"
local picture = require "lib.picture"

local options, map_path, template_path = command.parse({rotations = {400, 1, 1e6}, size = {32, 24, 1024}}, 2)

local ATOMS = {{7, 8, 9}, {10, 8, 9}, {13, 8, 9}, {13, 11, 9}, {13, 14, 9}, {13, 14, 12}, {7, 8, 12}, {9, 12, 7}}

local function squared_distance(shape, x, y, z)
  local function along(axis) return cl.range(0, shape[axis] - 1, "float32") end
  return (along(3) - x) ^ 2 + (along(2):reshape {-1, 1} - y) ^ 2 + (along(1):reshape {-1, 1, 1} - z) ^ 2
end

local function molecule(size, atoms)
  local x, y, z = cl.array(atoms, "float32"):reshape {-1, 1, 1, 1, 3}:unstack(-1)
  return cl.exp(squared_distance({size, size, size}, x, y, z) / -5):sum(1)
end

-- The mask is the density and a margin around it.
local function whole_template(density)
  local spread = cl.ndimage.gaussian_filter(density, 1.5, {mode = "constant"})
  local peak = spread:max()
  command.expect(peak > 0, "the template has no positive density")
  return fit.template(density, spread:gt(0.08 * peak))
end

local function middle_of(map)
  local depth, height, width = table.unpack(map.shape)
  local radius = math.min(depth, height, width) // 3
  return fit.template(map, squared_distance(map.shape, width // 2, height // 2, depth // 2):le(radius ^ 2))
end

-- Turned so that x becomes y, y becomes z, and z becomes x. A brighter lump would draw a plain correlation away.
local function hide(template, n)
  local atoms, centre, x, y, z = {}, template.centre, n * 5 // 8, n * 3 // 8, n // 2
  for k, atom in ipairs(ATOMS) do
    atoms[k] = {x + atom[3] - centre[3], y + atom[1] - centre[1], z + atom[2] - centre[2]}
  end
  for k = 1, 8 do atoms[#ATOMS + k] = {n / 4 + k % 2, n * 3 / 4 + k % 3, n / 4} end
  print(("hidden at voxel (%d, %d, %d), turned 120 degrees about (0.58, 0.58, 0.58)"):format(x, y, z))
  return molecule(n, atoms) + cl.random.generator(1):normal({n, n, n}, {std = 0.15})
end

local map = map_path and command.load(map_path, "float32", 3)
command.expect(not map or map:std() > 0, "%s is flat, or has values that are not finite", map_path)
local template = template_path and whole_template(command.load(template_path, "float32", 3))
  or map and middle_of(map) or whole_template(molecule(22, ATOMS))
map = map or hide(template, options.size)
command.expect(template.side <= math.min(table.unpack(map.shape)), "the template needs %d voxels to turn in, and the "
  .. "map is %s", template.side, table.concat(map.shape, " x "))

local rotations = fit.rotations(options.rotations)
local best, which = fit.search(map, template, rotations)
local place = {cl.unravel_index(best:argmax(), map.shape)}
local x, y, z, rotation = place[3] - 1, place[2] - 1, place[1] - 1, rotations[which[place]]
print(("found  at voxel (%d, %d, %d), %s: score %.3f"):format(x, y, z, fit.describe(rotation), best[place]))
if options.save then cl.save(options.save, {score = best, rotation = which, quaternions = rotations}) end

-- Seen along z: the map, the scores, and the template where it fits best.
local density, mask = template.turned(rotation)
local fitted, box, reach = cl.zeros {map.shape[2], map.shape[3]}, {1, template.side}, template.side // 2
fitted[{box, box}] = (density * mask):max(1)
picture.save("docking.png", {map:max(1), best:max(1) ^ 4, fitted:roll({y - reach, x - reach}, {axis = {1, 2}})})
