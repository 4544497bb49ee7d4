-- Draws a density as glowing fog, by marching a ray through it for each pixel. The default is an orbital of hydrogen.
-- The camera looks at the middle, from so many degrees around the z axis and above the x-y plane.
--
--     clua examples/volume.lua [--around=30] [--above=20] [--size=320] [map.mrc]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"

local options, path = command.parse({around = {30, -360, 360}, above = {20, -90, 90}, size = {320, 2, 8192}}, 1)

local Camera = cl.struct("Camera", {{"eye", "float3"}, {"ahead", "float3"}, {"right", "float3"}, {"up", "float3"}})

-- Lengths are in voxels, from the volume's corner.
local render = cl.program(Camera.source .. [[
constant sampler_t by_voxel = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

kernel void render(global float *pixels, Camera camera, read_only image3d_t volume, read_only image1d_t transfer) {
    const int n = get_global_size(0), x = get_global_id(0), y = get_global_id(1);
    const float2 screen = ((float2)(x, y) + 0.5f) * 2 / n - 1;
    const float3 ray = normalize(camera.ahead + screen.x * camera.right - screen.y * camera.up);
    const float3 box = convert_float3(get_image_dim(volume).xyz), low = -camera.eye / ray, high = low + box / ray;
    const float3 in = fmin(low, high), out = fmax(low, high);
    const float enter = fmax(in.x, fmax(in.y, in.z)), leave = fmin(out.x, fmin(out.y, out.z));
    const int steps = leave > enter ? ceil(1.5f * (leave - enter)) : 0;
    const float step = (leave - enter) / steps, depth = step / length(box);
    float3 color = 0;
    float clear = 1;
    for (int k = 0; k < steps && clear > 0.002f; k++) {
        const float3 at = camera.eye + (enter + (k + 0.5f) * step) * ray;
        const float level = read_imagef(volume, by_voxel, (float4)(at, 0)).x;
        const float4 fog = read_imagef(transfer, by_voxel, 0.5f + level * (get_image_width(transfer) - 1));
        const float stopped = clear * (1 - exp(-fog.w * depth));
        color += stopped * fog.xyz;
        clear -= stopped;
    }
    vstore3(color, y * n + x, pixels);
}]]).render

-- From no density to the greatest: red, green, blue, and the absorption along the volume's diagonal.
local TRANSFER = {{0, 0, 0.4, 0}, {0.1, 0.2, 1, 1}, {0.1, 0.9, 1, 9}, {1, 0.3, 0.1, 25}, {1, 0.8, 0.2, 60},
  {1, 1, 1, 200}}

local function aim(shape, around, above)
  local distance, spread = 2 * math.sqrt(shape[1] ^ 2 + shape[2] ^ 2 + shape[3] ^ 2), 0.2
  local cos, sin, level, rise = math.cos(around), math.sin(around), math.cos(above), math.sin(above)
  local ahead, eye = {-cos * level, -sin * level, -rise}, {}
  for k = 1, 3 do eye[k] = shape[4 - k] / 2 - distance * ahead[k] end
  return Camera:pack {eye = eye, ahead = ahead, right = {-sin * spread, cos * spread, 0},
    up = {-cos * rise * spread, -sin * rise * spread, level * spread}}
end

-- The size of the electron's wave in the state n = 4, l = 3, m = 0.
local function orbital(n)
  local x = cl.linspace(-40, 40, n)
  local y, z = x:reshape {n, 1}, x:reshape {n, 1, 1}
  local squared = x * x + y * y + z * z
  return cl.abs(z * (5 * z * z - 3 * squared)) * cl.exp(squared:sqrt() / -4)
end

local density = path and command.load(path, "float32", 3) or orbital(64)
local peak, n = density:max(), options.size
command.expect(peak > 0, "%s has no positive density", path)

local pixels = cl.empty {n, n, 3}
render({n, n}, pixels, aim(density.shape, math.rad(options.around), math.rad(options.above)), cl.image(density / peak),
  cl.image(TRANSFER, {channels = 4}))
cl.save("volume.png", pixels)
print "wrote volume.png"
