-- Draws the edges of a picture in ink, over a faded copy of it.
--
-- usage: clua examples/edges.lua [in.png [out.png]]
local cl = require "clua"

local input, output = arg[1], arg[2] or "edges.png"

---A few shaded discs on a gradient, with a little noise.
---@return clua.Array
local function make_picture()
  local y, x = cl.linspace(0, 1, 480):reshape {480, 1, 1}, cl.linspace(0, 4 / 3, 640):reshape {640, 1}
  local picture = cl.array {0.35, 0.55, 0.8} + y * 0.2
  local discs = {{0.4, 0.5, 0.3, {0.9, 0.3, 0.2}}, {0.8, 0.4, 0.22, {1, 0.85, 0.3}}, {1, 0.7, 0.18, {0.1, 0.4, 0.2}}}
  for _, disc in ipairs(discs) do
    local distance = cl.hypot(x - disc[1], y - disc[2]) / disc[3]
    picture = cl.where(distance:lt(1), disc[4] * (1 - 0.4 * distance ^ 2), picture)
  end
  return picture + cl.random.generator(1):normal({480, 640, 1}, {std = 0.005})
end

---Red, green and blue from 0 to 1, whatever the file holds.
---@param path string
---@return clua.Array
local function load_picture(path)
  local pixels = cl.load(path)
  if pixels.ndim == 2 then pixels = pixels:expand_dims(3) end
  local height, width, channels = table.unpack(pixels.shape)
  local white = ({uint8 = 255, uint16 = 65535})[pixels.dtype] or 1
  return (pixels[{{}, {}, {1, channels < 3 and 1 or 3}}] / white):broadcast_to {height, width, 3}
end

---The length of the Sobel gradient. Each neighbour is a slice, so all of this is one kernel.
---@param grey clua.Array
---@return clua.Array
local function sobel(grey)
  local padded = grey:pad(1, {mode = "edge"})
  local function at(down, right) return padded[{{2 + down, down - 2}, {2 + right, right - 2}}] end
  local dx = at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1)
  local dy = at(1, -1) + 2 * at(1, 0) + at(1, 1) - at(-1, -1) - 2 * at(-1, 0) - at(-1, 1)
  return cl.sqrt(dx * dx + dy * dy) / 4
end

---The mean of the square around each pixel: four corners of a summed-area table. Integers keep the table exact.
---@param values clua.Array
---@param radius integer
---@return clua.Array
local function local_mean(values, radius)
  local side, scale = 2 * radius + 1, 4096
  local sums = (values * scale):astype("int32"):pad(radius + 1, {mode = "edge"}):cumsum(1):cumsum(2)
  local before, through = {1, -side - 2}, {side + 1, -2}
  local box = sums[{through, through}] - sums[{before, through}] - sums[{through, before}] + sums[{before, before}]
  return box / (side * side * scale)
end

local ink = cl.program [[
kernel void ink(global uchar *out, global const float *colors, global const float *strength) {
    const size_t pixel = get_global_id(0);
    const float3 paper = mix(vload3(pixel, colors), 1.0f, 0.6f);
    const float3 drawn = paper * (1 - smoothstep(0.0f, 0.08f, strength[pixel]));
    vstore3(convert_uchar3_sat_rte(255 * drawn), pixel, out);
}]].ink

---@param colors clua.Array
---@return clua.Array
local function draw(colors)
  local grey = colors[{{}, {}, 1}] * 0.299 + colors[{{}, {}, 2}] * 0.587 + colors[{{}, {}, 3}] * 0.114
  local gradient = sobel(grey)
  local drawing = cl.empty(colors.shape, "uint8")
  ink(grey.size, drawing, colors, gradient - 1.3 * local_mean(gradient, 7) - 0.02)
  return drawing
end

local colors = (input and load_picture(input) or make_picture()):copy():eval()
local launches = cl.stats().launches
cl.save(output, draw(colors))
launches = cl.stats().launches - launches

print("device:  " .. cl.current().device.name)
print(("kernels: %d launched"):format(launches))
print(("time:    %.2f ms for %d x %d pixels"):format(1e3 * cl.timeit(function() return draw(colors) end),
  colors.shape[2], colors.shape[1]))
print("wrote " .. output)
