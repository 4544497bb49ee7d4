-- The host calls `frame` with an array over its GL buffer, whose rows are x, y and the two velocities. The particles
-- orbit the middle of the window.
-- luacheck: globals cl start frame

local STEP, SOFTENING, MASS = 0.01, 0.01, 0.2

function start(particles)
  local rng = cl.random.generator(1)
  local radius, angle = rng:uniform(#particles, {low = 0.2, high = 0.9}), rng:normal(#particles)
  local speed, cos, sin = cl.sqrt(MASS / radius), cl.cos(angle), cl.sin(angle)
  particles:assign(cl.stack({radius * cos, radius * sin, -speed * sin, speed * cos}, {axis = 2}))
end

function frame(particles)
  local position, velocity = particles[{{}, {1, 2}}], particles[{{}, {3, 4}}]
  local squared = (position * position):sum {axis = 2, keepdims = true} + SOFTENING
  velocity:assign(velocity - STEP * MASS * position * squared ^ -1.5)
  position:assign(position + STEP * velocity)
end
