-- The pattern of sunlight on the floor of a pool: random rays bend at the waves, and are counted where they land.
--
--     clua examples/rays.lua [--rays=8e6] [--size=256] [--save=light.npz]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local picture = require "lib.picture"

local options = command.parse({rays = {8e6, 1, 1e12}, size = {256, 2, 4096}}, 0)
local BATCH = 1 << 22

-- A ray is four numbers from 0 to 1: where it meets the water, and which part of the sun it comes from.
-- A hit is the place on the floor, the depth, and the light that is left. The pool repeats in x and y.
local trace = cl.elementwise("float4 *hits, const float4 *rays", [[
    const float4 ray = rays[i];
    float2 slope = 0;
    for (int k = 0; k < 5; k++) slope += STEEPNESS * normalize(WAVES[k]) * cospi(2 * dot(WAVES[k], ray.xy) + k * k);
    const float3 in = normalize((float3)((ray.zw - 0.5f) * SUN, 1)), normal = normalize((float3)(slope, 1));
    const float cosine = dot(in, normal);
    const float3 out = (in + normal * (sqrt(WATER * WATER - 1 + cosine * cosine) - cosine)) / WATER;
    const float path = DEPTH / out.z;
    const float3 hit = (float3)(ray.xy, 0) + path * out;
    hits[i] = (float4)(hit.xy - floor(hit.xy), hit.z, cosine / normal.z * exp(-MURK * path));]], {preamble = [[
    constant float2 WAVES[] = {{3, 1}, {-2, 3}, {1, -4}, {5, 2}, {-4, -3}};
    constant float STEEPNESS = 0.08f, SUN = 0.01f, WATER = 1.33f, DEPTH = 1.1f, MURK = 0.3f;]]})

local rng, n = cl.random.generator(1), options.size
local light = cl.zeros {n, n}
for batch in cl.progress(math.ceil(options.rays / BATCH)) do
  local shape = {math.min(BATCH, options.rays - (batch - 1) * BATCH), 4}
  local hits = cl.empty(shape)
  trace(hits, rng:uniform(shape))
  local x, y, _, left = hits:unstack(2)
  light = light + cl.histogram2d(y, x, {bins = n, range = {{0, 1}, {0, 1}}, weights = left})
end
light = light * (n * n / options.rays)

print(("%d rays: the floor gets %.4f of the light, and %.1f at the brightest"):format(options.rays, light:mean(),
  light:max()))
if options.save then cl.save(options.save, {light = light}) end
picture.save("rays.png", {light:sqrt()})
