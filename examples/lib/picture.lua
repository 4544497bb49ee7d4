-- Pictures in and out, for the examples.
local cl = require "clua"
local command = require "lib.command"

local picture = {}

---Red, green and blue from 0 to 1, whatever the file holds.
---@param path string
---@return clua.Array
function picture.load(path)
  local pixels = command.load(path)
  command.expect(pixels.ndim == 2 or pixels.ndim == 3 and pixels.shape[3] <= 4, "%s is not a picture", path)
  if pixels.ndim == 2 then pixels = pixels:expand_dims(3) end
  local height, width, channels = table.unpack(pixels.shape)
  local white = ({uint8 = 255, uint16 = 65535})[pixels.dtype] or 1
  return (pixels[{{}, {}, {1, channels < 3 and 1 or 3}}]:astype "float32" / white):broadcast_to {height, width, 3}
end

---A shaded ball with a pattern of so many stripes across and down.
---@param n integer pixels a side
---@param color number[]
---@param across number
---@param down number
---@return clua.Array
function picture.ball(n, color, across, down)
  local x, y = cl.linspace(-1.2, 1.2, n):reshape {n, 1}, cl.linspace(-1.2, 1.2, n):reshape {n, 1, 1}
  local z = cl.sqrt(1 - x * x - y * y)
  local pattern = 0.85 + 0.15 * cl.cos(across * x / (1 + z)) * cl.cos(down * y / (1 + z))
  return cl.where(z:gt(0), color * pattern * (0.55 + 0.4 * z - 0.2 * (x + y)), 0.92)
end

---Writes 2-D arrays of one height side by side. Each spans the whole colour map, and small ones are enlarged.
---@param path string
---@param panels clua.Array[]
function picture.save(path, panels)
  local colors = {}
  for k, panel in ipairs(panels) do
    local values = panel:astype "float32":eval() -- so that every picture uses the same few kernels
    colors[k] = cl.colormap(values, {cmap = "viridis"}):eval()
  end
  local times = math.max(1, 256 // #panels[1])
  cl.save(path, cl.concatenate(colors, 2):rep(times, {axis = 1}):rep(times, {axis = 2}))
  print("wrote " .. path)
end

return picture
