-- Two galaxies pass each other and draw out tails, after Toomre and Toomre: the cores pull on everything, and the stars
-- weigh nothing. It plays in a window. With no display it records every tenth frame, as galaxies-001.png and so on.
-- If it gets to the last frame, that is galaxies.png.
--
--     clua examples/galaxies.lua [--stars=1e5] [--frames=300] [--size=600] [--save=orbits.npz]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"

local options = command.parse({stars = {1e5, 1, 1e8}, frames = {300, 1, 1e6}, size = {600, 16, 8192}}, 0)
local STEP, SOFTENING, VIEW = 0.02, 0.2, {-4, 4}
local FRAMES_PER_FILE = 10

-- The cores have unit mass. They start on opposite sides of a parabola that would bring them within 1 of each other.
local CORE, CORE_VELOCITY = cl.array {-1, -math.sqrt(3)}, cl.array {math.sqrt(3) / 4, 1 / 4}

-- The first two bodies are the cores. The others circle one or the other, the way that the cores turn.
local function two_discs(count)
  local rng, body = cl.random.generator(1), cl.range(count):expand_dims(2)
  local side = 1 - body % 2 * 2
  local radius = cl.where(body:gt(2), rng:uniform({count, 1}, {high = 0.9}), 0)
  local angle = rng:uniform({count, 1}, {high = 2 * math.pi}) - {0, math.pi / 2} -- so that its cosine is a direction
  local speed = radius * (radius ^ 2 + SOFTENING ^ 2) ^ -0.75
  return side * CORE + radius * cl.cos(angle), side * CORE_VELOCITY - speed * cl.sin(angle), side:ravel()
end

local function gravity(positions)
  local apart = positions[{{1, 2}}]:expand_dims(2) - positions
  local inverse = cl.rsqrt((apart ^ 2):sum {axis = 3, keepdims = true} + SOFTENING ^ 2)
  return (apart * inverse ^ 3):sum(1)
end

local leapfrog = cl.compile(function(positions, velocities)
  local halfway = positions + STEP / 2 * velocities
  velocities = velocities + STEP * gravity(halfway)
  return halfway + STEP / 2 * velocities, velocities
end)

local function starlight(positions)
  local x, y = positions:unstack(2)
  local counts = cl.histogram2d(-y, x, {bins = options.size, range = {VIEW, VIEW}})
  local crowded = 150 * #positions / options.size ^ 2 -- stars in a pixel
  return cl.colormap(cl.log1p(counts), {cmap = "inferno", vmin = 0, vmax = math.log(1 + crowded)})
end

local has_window, window = pcall(require "clua.window".open,
  {width = options.size, height = options.size, title = "Galaxies"})
if not has_window then print("recording, since " .. window:gsub("^.-open: ", "")) end

local positions, velocities, sides = cl.eval(two_discs(2 + options.stars))
local start = cl.stack {positions, velocities}
local look = {colors = sides, cmap = "coolwarm", vmin = -1.5, vmax = 1.5, size = 1, xlim = VIEW, ylim = VIEW}
for frame in cl.progress(options.frames) do
  positions, velocities = leapfrog(positions, velocities)
  if has_window then
    if not window:points(positions, look) then return end
  elseif frame % FRAMES_PER_FILE == 0 then
    cl.save(("galaxies-%03d.png"):format(frame // FRAMES_PER_FILE), starlight(positions))
  end
end

if options.save then cl.save(options.save, {start = start, finish = cl.stack {positions, velocities}}) end
cl.save("galaxies.png", has_window and window:pixels() or starlight(positions))
print "wrote galaxies.png"
