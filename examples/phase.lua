-- Designs a hologram by the method of Gerchberg and Saxton: the phases that make a laser beam draw a picture far away.
--
--     clua examples/phase.lua [--steps=60] [--size=256] [--save=hologram.npz] [picture.png]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local picture = require "lib.picture"

local options, path = command.parse({steps = {60, 1, 1e6}, size = {256, 8, 16384}}, 1)
local UNITARY = {norm = "ortho"}

local function grid(height, width)
  return cl.linspace(-1, 1, width, "float64"), cl.linspace(-1, 1, height, "float64"):reshape {height, 1}
end

-- A crescent moon in a ring.
local function moon(n)
  local x, y = grid(n, n)
  local disc, shadow = x * x + y * y, (x - 0.25) ^ 2 + (y + 0.12) ^ 2
  return (disc:lt(0.3) & shadow:gt(0.22) | disc:gt(0.55) & disc:lt(0.62)):astype "float64"
end

local function with_unit_power(intensity)
  local power = intensity:sum()
  command.expect(power > 0, "the picture is black")
  return cl.sqrt(intensity / power)
end

local wanted = path and picture.load(path):mean {axis = 3, dtype = "float64"} or moon(options.size)
local x, y = grid(table.unpack(wanted.shape))
local beam, target = with_unit_power(cl.exp(-2 * (x * x + y * y))), with_unit_power(cl.fft.ifftshift(wanted))

-- In each plane by turns, keep the phase and impose the amplitude. The error cannot rise.
local start = cl.random.generator(1):uniform(wanted.shape, {high = 2 * math.pi, dtype = "float64"})
local near, far = nil, cl.complex(cl.cos(start), cl.sin(start))
local errors = cl.empty(options.steps, "float64")
for step in cl.progress(options.steps) do
  near = beam * cl.fft.ifft2(target * far:sign(), UNITARY):sign()
  far = cl.fft.fft2(near, UNITARY)
  errors[step] = (far:abs() - target):norm {keepdims = true}
end

cl.plot(errors)
print(("the error fell from %.4f to %.4f in %d steps"):format(errors[1], errors[-1], options.steps))
if options.save then cl.save(options.save, {beam = beam, phase = near:angle(), errors = errors}) end
picture.save("phase.png", {near:angle(), cl.fft.fftshift(far:abs() ^ 2)})
