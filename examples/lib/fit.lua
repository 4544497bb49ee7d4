-- The search of docking.lua: the correlation of a template with a map, normalised under the template's mask, at every
-- voxel and every rotation. Rotations are unit quaternions {x, y, z, w}, and x runs along an array's last axis.
local cl = require "clua"
local rfftn, irfftn = cl.fft.rfftn, cl.fft.irfftn

local fit = {}

local LEAST_VARIANCE = 1e-3 -- of the whole map's: where it is flatter than this, there is nothing to match

local turn = cl.program [[
kernel void turn(global float *density, global float *mask, read_only image3d_t both, sampler_t linear,
                 float3 centre, float4 q) {
    const int side = get_global_size(0), x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    const float3 to = convert_float3((int3)(x, y, z) - side / 2);
    const float3 from = to + 2 * cross(q.xyz, cross(q.xyz, to) - q.w * to);
    const float4 texel = read_imagef(both, linear, (float4)(centre + from + 0.5f, 0));
    const int i = (z * side + y) * side + x;
    density[i] = texel.x;
    mask[i] = texel.y;
}]].turn

---No rotation, and then an even spread of others: Alexa's super-Fibonacci spiral.
---@param count integer
---@return number[][]
function fit.rotations(count)
  local rotations = {{0, 0, 0, 1}}
  for k = 2, count do
    local s = k - 1.5
    local inner, outer = math.sqrt(s / (count - 1)), math.sqrt(1 - s / (count - 1))
    local a, b = 2 * math.pi * s / math.sqrt(2), 2 * math.pi * s / 1.533751168755204
    rotations[k] = {inner * math.sin(a), inner * math.cos(a), outer * math.sin(b), outer * math.cos(b)}
  end
  return rotations
end

---@param rotation number[]
---@return string
function fit.describe(rotation)
  local x, y, z, w = table.unpack(rotation)
  local sine = math.sqrt(x * x + y * y + z * z) * (w < 0 and -1 or 1)
  if sine == 0 then return "not turned" end
  local degrees = math.deg(2 * math.acos(math.abs(w)))
  return ("turned %.0f degrees about (%.2f, %.2f, %.2f)"):format(degrees, x / sine, y / sine, z / sine)
end

---A template that can turn about the voxel in the middle of its mask: `centre`, counted from 0, with x first.
---@param density clua.Array
---@param mask clua.Array of bool
---@return table template `turned(rotation)` gives its density and mask in a cube of `side` voxels
function fit.template(density, mask)
  local places = mask:argwhere():flip(2) - 1
  local centre = places:mean(1):round()
  local side = 2 * math.ceil((places - centre):norm {axis = 2}:max()) + 1
  local image = cl.image(cl.stack({density, mask}, 4), {channels = 2})
  local linear, cube = cl.sampler {filter = "linear", address = "clamp"}, {side, side, side}
  local template = {centre = centre:totable(), side = side}
  function template.turned(rotation)
    local turned_density, turned_mask = cl.empty(cube), cl.empty(cube)
    turn(cube, turned_density, turned_mask, image, linear, template.centre, rotation)
    return turned_density, turned_mask
  end
  return template
end

local function total(a) return a:sum {keepdims = true} end

---For the template's centre at each voxel, the best score from -1 to 1 and the number of its rotation. The map wraps.
---@param map clua.Array
---@param template table
---@param rotations number[][]
---@return clua.Array best
---@return clua.Array which
function fit.search(map, template, rotations)
  local whole, reach = {s = map.shape}, template.side // 2
  local standard = ((map - map:mean()) / map:std()):roll({reach, reach, reach}, {axis = {1, 2, 3}})
  local values, squares = rfftn(standard), rfftn(standard * standard)
  local best, which = cl.full(map.shape, -1.0), cl.ones(map.shape, "int32")
  for k in cl.progress(#rotations) do
    local density, mask = template.turned(rotations[k])
    local weight = mask / total(mask)
    local centred = density - total(weight * density)
    local probe = rfftn(weight * centred * cl.rsqrt(total(weight * centred * centred)), whole):conj()
    local window = rfftn(weight, whole):conj()
    local mean = irfftn(window * values, whole)
    local variance = irfftn(window * squares, whole) - mean * mean
    local score = irfftn(probe * values, whole) * cl.rsqrt(variance:maximum(LEAST_VARIANCE))
    best, which = best:maximum(score), cl.where(score:gt(best), k, which)
  end
  return best, which
end

return fit
