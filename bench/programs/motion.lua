-- Many points, each moved step by step.
local cl = require "clua"

local motion = {}

---Softened gravity between all pairs of `n` bodies.
---@type Setup
function motion.nbody(n, draw)
  local masses = draw({n}, 0.5 / n, 1.5 / n)
  return function(places, speeds)
    local towards = places:reshape {1, n, 3} - places:reshape {n, 1, 3}
    local squared = (towards * towards):sum(3) + 0.01
    local strength = masses / (squared:sqrt() * squared)
    local new_speeds = speeds + (towards * strength:reshape {n, n, 1}):sum(2) * 0.01
    return places + new_speeds * 0.01, new_speeds
  end, {draw({n, 3}, -1, 1), cl.zeros {n, 3}}
end

---Counts the steps for which each of `n` by `n` orbits stays within radius 2.
---@type Setup
function motion.mandelbrot(n)
  local ticks = cl.arange(n, "float32") * (2.5 / n)
  local c_re, c_im = cl.eval(ticks - 2, ticks:reshape {n, 1} - 1.25)
  return function(re, im, age)
    local bound = cl.le(re * re + im * im, 4)
    return cl.where(bound, re * re - im * im + c_re, re), cl.where(bound, re * im * 2 + c_im, im), age + bound
  end, {cl.zeros {n, n}, cl.zeros {n, n}, cl.zeros {n, n}}
end

---The classic Runge-Kutta method on `n` Lorenz systems, each with a Rayleigh number of its own.
---@type Setup
function motion.ode_ensemble(n, draw)
  local h, rayleigh = 0.005, draw({n}, 20, 36)
  local function slope(p)
    return {(p[2] - p[1]) * 10, p[1] * (rayleigh - p[3]) - p[2], p[1] * p[2] - p[3] * (8 / 3)}
  end
  local function ahead(p, rate, time) return {p[1] + rate[1] * time, p[2] + rate[2] * time, p[3] + rate[3] * time} end
  return function(...)
    local p, blend = {...}, {}
    local a = slope(p)
    local b = slope(ahead(p, a, h / 2))
    local c = slope(ahead(p, b, h / 2))
    local d = slope(ahead(p, c, h))
    for k = 1, 3 do blend[k] = a[k] + (b[k] + c[k]) * 2 + d[k] end
    return table.unpack(ahead(p, blend, h / 6))
  end, {draw({n}, -10, 10), draw({n}, -10, 10), draw({n}, 0, 30)}
end

return motion
