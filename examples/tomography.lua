-- Reconstructs a slice from its parallel projections by SIRT. A sinogram has a row for each angle, evenly over half a
-- turn, and a column for each detector. With none, a phantom is scanned first.
--
--     clua examples/tomography.lua [--steps=80] [--size=128] [--angles=90] [--save=slice.npz] [sinogram.npy]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local picture = require "lib.picture"

local options, path = command.parse({steps = {80, 1, 1e6}, size = {128, 8, 8192}, angles = {90, 1, 8192}}, 1)

-- Joseph's method: a ray takes two pixels from each row or column that it crosses. The kernels are exact transposes.
local kernels = cl.program [[
kernel void project(global float *sinogram, global const float *slice, global const float2 *normals) {
    const int n = get_global_size(0), detector = get_global_id(0), angle = get_global_id(1);
    const bool steep = fabs(normals[angle].x) >= fabs(normals[angle].y);
    const float2 normal = steep ? normals[angle] : normals[angle].yx;
    const int along = steep ? 1 : n, across = steep ? n : 1;
    const float middle = (n - 1) / 2.0f, slope = -normal.y / normal.x, start = middle + (detector - middle) / normal.x;
    float sum = 0;
    for (int line = 0; line < n; line++) {
        const float at = start + (line - middle) * slope;
        const int k = convert_int_rtn(at);
        if (k >= 0 && k < n) sum += (k + 1 - at) * slice[line * across + k * along];
        if (k >= -1 && k < n - 1) sum += (at - k) * slice[line * across + (k + 1) * along];
    }
    sinogram[angle * n + detector] = sum / fabs(normal.x);
}

kernel void back_project(global float *slice, global const float *sinogram, global const float2 *normals, int angles) {
    const int n = get_global_size(0), x = get_global_id(0), y = get_global_id(1);
    const float middle = (n - 1) / 2.0f;
    float sum = 0;
    for (int angle = 0; angle < angles; angle++) {
        const float2 normal = normals[angle];
        const float at = middle + (x - middle) * normal.x + (y - middle) * normal.y;
        const float length = 1 / max(fabs(normal.x), fabs(normal.y));
        const int k = convert_int_rtn(at);
        if (k >= 0 && k < n) sum += max(1 - (at - k) * length, 0.0f) * length * sinogram[angle * n + k];
        if (k >= -1 && k < n - 1) sum += max(1 - (k + 1 - at) * length, 0.0f) * length * sinogram[angle * n + k + 1];
    }
    slice[y * n + x] = sum;
}]]

local measured = path and command.load(path, "float32", 2)
local angles, n = table.unpack(measured and measured.shape or {options.angles, options.size})
local normals = cl.exp(cl.arange(angles) * cl.complex(0, math.pi / angles))

local function project(slice)
  local sinogram = cl.empty {angles, n}
  kernels.project({n, angles}, sinogram, slice, normals)
  return sinogram
end

local function back_project(sinogram)
  local slice = cl.empty {n, n}
  kernels.back_project({n, n}, slice, sinogram, normals, angles)
  return slice
end

-- Ellipses: the centre, the two radii, and the density that each adds.
local function phantom()
  local e = cl.array {{0, 0, 0.72, 0.92, 1}, {0, 0.02, 0.65, 0.84, -0.7}, {-0.24, 0, 0.13, 0.36, -0.25},
    {0.24, 0.05, 0.1, 0.26, -0.25}, {0, -0.48, 0.22, 0.17, 0.3}, {0.1, 0.58, 0.06, 0.06, 0.5}}.T:reshape {5, -1, 1, 1}
  local x, y = cl.linspace(-1, 1, n), cl.linspace(-1, 1, n):reshape {n, 1}
  return ((((x - e[1]) / e[3]) ^ 2 + ((y - e[2]) / e[4]) ^ 2):lt(1) * e[5]):sum(1)
end

local object = not measured and phantom() or nil
measured = measured or project(object)

-- The preconditioners are the sums of the system's rows and of its columns.
local rows, columns = project(cl.ones {n, n}), back_project(cl.ones {angles, n}):maximum(1e-6)
local slice = cl.zeros {n, n}
for _ in cl.progress(options.steps) do
  slice = (slice + back_project((measured - project(slice)) / rows) / columns):maximum(0)
end

local residual = (measured - project(slice)):norm() / measured:norm()
print(("%d steps on %d angles of %d detectors leave a residual of %.4f"):format(options.steps, angles, n, residual))
if options.save then cl.save(options.save, {slice = slice, sinogram = measured, object = object}) end
picture.save("tomography.png", {measured.T, slice})
