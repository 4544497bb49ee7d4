-- Partial differential equations on grids of side `n`.
local cl = require "clua"

local grids = {}

-- An axis without its ends, and that range moved by one; then an axis without its last or its first element.
local INNER, BACK, FORTH = {2, -2}, {1, -3}, {3, -1}
local EARLY, LATE = {1, -2}, {2, -1}

---Averages five points, from one grid into another and back.
---@type Setup
function grids.jacobi2d(n, draw)
  local function smoothed(u)
    return (u[{INNER, INNER}] + u[{INNER, BACK}] + u[{INNER, FORTH}] + u[{BACK, INNER}] + u[{FORTH, INNER}]) * 0.2
  end
  return function(even, odd)
    odd[{INNER, INNER}] = smoothed(even)
    even[{INNER, INNER}] = smoothed(odd)
    return even, odd
  end, {draw({n, n}, -1, 1), cl.zeros {n, n}}
end

---Explicit steps of the heat equation in a cube whose faces are fixed.
---@type Setup
function grids.heat3d(n, draw)
  local core = {INNER, INNER, INNER}
  return function(u)
    local neighbours = u[{INNER, INNER, BACK}] + u[{INNER, INNER, FORTH}] + u[{INNER, BACK, INNER}]
      + u[{INNER, FORTH, INNER}] + u[{BACK, INNER, INNER}] + u[{FORTH, INNER, INNER}]
    u[core] = u[core] + (neighbours - u[core] * 6) * 0.1
    return u
  end, {draw({n, n, n}, -1, 1)}
end

---Yee's scheme for two electric components and one magnetic.
---@type Setup
function grids.fdtd2d(n, draw)
  local cells = {EARLY, EARLY}
  return function(e1, e2, h)
    e1[{LATE}] = e1[{LATE}] + (h[{LATE}] - h[{EARLY}]) * 0.5
    e2[{{}, LATE}] = e2[{{}, LATE}] + (h[{{}, EARLY}] - h[{{}, LATE}]) * 0.5
    h[cells] = h[cells] + (e1[{LATE, EARLY}] - e1[cells] + e2[cells] - e2[{EARLY, LATE}]) * 0.5
    return e1, e2, h
  end, {cl.zeros {n, n}, cl.zeros {n, n}, draw({n, n}, -1, 1)}
end

---Fourth-order diffusion with a flux limiter, in each of 64 levels of a weather model.
---@type Setup
function grids.horizontal_diffusion(n, draw)
  local rate, core = draw({64, n - 4, n - 4}, 0, 0.02), {{}, {3, -3}, {3, -3}}
  local function flux(curvature, level, from, to)
    local raw = curvature[from] - curvature[to]
    return cl.where(cl.gt(raw * (level[to] - level[from]), 0), 0, raw)
  end
  return function(u)
    local level = u[{{}, INNER, INNER}]
    local curvature =
      level * 4 - (u[{{}, INNER, BACK}] + u[{{}, INNER, FORTH}] + u[{{}, BACK, INNER}] + u[{{}, FORTH, INNER}])
    local down = flux(curvature, level, {{}, EARLY, INNER}, {{}, LATE, INNER})
    local across = flux(curvature, level, {{}, INNER, EARLY}, {{}, INNER, LATE})
    u[core] = u[core] - (down[{{}, LATE}] - down[{{}, EARLY}] + across[{{}, {}, LATE}] - across[{{}, {}, EARLY}]) * rate
    return u
  end, {draw({64, n, n}, -1, 1)}
end

---Two chemicals that react and diffuse on a torus.
---@type Setup
function grids.gray_scott(n, draw)
  local function spread(c)
    return c:roll(-1, {axis = 2}) + c:roll(1, {axis = 2}) + c:roll(-1, {axis = 1}) + c:roll(1, {axis = 1}) - c * 4
  end
  return function(food, eater)
    local eaten = food * eater * eater
    return food + spread(food) * 0.16 - eaten + (1 - food) * 0.035, eater + spread(eater) * 0.08 + eaten - eater * 0.095
  end, {draw({n, n}, 0.5, 1), draw({n, n}, 0, 0.4)}
end

---The D2Q9 lattice with BGK collisions, on a torus.
---@type Setup
function grids.lattice_boltzmann(n, draw)
  local downs, acrosses, weights = {}, {}, {}
  for k = 1, 9 do
    downs[k], acrosses[k] = (k - 1) // 3 - 1, (k - 1) % 3 - 1
    weights[k] = 4 / 9 / 4 ^ (math.abs(downs[k]) + math.abs(acrosses[k]))
  end
  local down, across, share = table.unpack(cl.array({downs, acrosses, weights}, "float32"):reshape {3, 9, 1, 1})
  return function(populations)
    local density = populations:sum(1)
    local v, u = (populations * down):sum(1) / density, (populations * across):sum(1) / density
    local along = (down * v + across * u) * 3
    local settled = share * density * (along + 1 + along * along * 0.5 - (u * u + v * v) * 1.5)
    local relaxed, moved = populations + (settled - populations) * 1.2, {}
    for k = 1, 9 do moved[k] = cl.roll(relaxed[k], {downs[k], acrosses[k]}, {axis = {1, 2}}) end
    return cl.stack(moved)
  end, {draw({9, n, n}, 0.5, 1.5) * share}
end

---Solves Poisson's equation, with zero all round, and keeps every scalar on the device.
---@type Setup
function grids.conjugate_gradient(n, draw)
  local function inner(a, b) return cl.sum(a * b, {keepdims = true}) end
  local source = draw({n, n}, -1, 1)
  return function(solution, residual, direction, energy)
    local framed = cl.pad(direction, 1)
    local image = direction * 4
      - (framed[{INNER, BACK}] + framed[{INNER, FORTH}] + framed[{BACK, INNER}] + framed[{FORTH, INNER}])
    local stride = energy / inner(direction, image)
    local left = residual - image * stride
    local energy_left = inner(left, left)
    return solution + direction * stride, left, left + direction * (energy_left / energy), energy_left
  end, {cl.zeros {n, n}, source, source, inner(source, source)}
end

return grids
