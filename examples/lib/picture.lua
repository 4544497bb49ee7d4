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

---Writes 2-D arrays of one height side by side. Each is stretched from dark blue to white, and small ones are enlarged.
---@param path string
---@param panels clua.Array[]
function picture.save(path, panels)
  local levels = {}
  for k, panel in ipairs(panels) do
    local values = panel:astype "float32":eval() -- so that every picture uses the same few kernels
    local least = values:min()
    levels[k] = (values - least) / math.max(values:max() - least, 1e-30)
  end
  local level = cl.concatenate(levels, 2)
  local times = math.max(1, 256 // #level)
  level = level:rep(times, {axis = 1}):rep(times, {axis = 2}):expand_dims(3)
  cl.save(path, cl.array {0.02, 0.04, 0.16} + level * ({0.1, 1, 1.6} + level * {0.88, -0.04, -0.76}))
  print("wrote " .. path)
end

return picture
