-- Sound in a square room, by the discontinuous Galerkin method on uneven triangles. It solves on three meshes, each
-- twice as fine as the last, and the error should fall by 2 ^ (degree + 1) each time. The polynomials and the mesh are
-- in lib/triangles.lua.
--
--     clua examples/waves.lua [--degree=3] [--cells=8] [--save=pressure.npz]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local triangles = require "lib.triangles"

local options = command.parse({degree = {3, 1, 6}, cells = {8, 1, 128}}, 0)
local degree, element = options.degree, triangles.element(options.degree)
local DURATION, CLAP_X, CLAP_Y, MODES, SHARPNESS = 0.55, 0.3, 0.4, 16, 6
local PIXELS = 384

-- A clap is a sum of the room's modes, and each of those rings at its own pitch.
local function exact_pressure(x, y, time)
  local m = cl.arange(MODES, "float64")
  local function modes(along, clap)
    local strength = cl.where(m:eq(0), 0.5, cl.exp(-(m / SHARPNESS) ^ 2)) * cl.cos(math.pi * m * clap)
    return strength * cl.cos(math.pi * m * along:expand_dims(3))
  end
  local ringing = cl.cos(math.pi * time * cl.hypot(m, m:expand_dims(2)))
  return cl.einsum("tnj,jk,tnk->tn", modes(x, CLAP_X), ringing, modes(y, CLAP_Y))
end

-- The rates of change of the pressure p and the velocity (u, v): p' = -div (u, v), and (u, v)' = -grad p.
local function acoustics(mesh, corner_x, corner_y)
  local inner, outer = triangles.connect(mesh, element)
  local function along_sides(corners) return (corners:roll(-1, 2) - corners):expand_dims(3) end
  local dx, dy = along_sides(corner_x), along_sides(corner_y)
  local dx1, _, dx3 = dx:unstack(2)
  local dy1, _, dy3 = dy:unstack(2)
  local jacobian, length = dx3 * dy1 - dx1 * dy3, cl.hypot(dx, dy)
  local rx, ry, sx, sy, nx, ny, scale, mirror = cl.eval(-dy3 / jacobian, dx3 / jacobian, -dy1 / jacobian,
    dx1 / jacobian, dy / length, -dx / length, length / jacobian:expand_dims(3), cl.where(inner:eq(outer), -1, 1))

  local function slope(field, r, s) return r * field:matmul(element.by_r) + s * field:matmul(element.by_s) end
  local function lifted(flux) return flux:reshape {#mesh, -1}:matmul(element.lift) end
  return jacobian, function(p, u, v)
    local function outward(nodes) return nx * u:take(nodes) + ny * v:take(nodes) end
    -- The upwind flux: the wave that a jump sends into the triangle. A wall mirrors the velocity.
    local wave = scale / 2 * (p:take(inner) - p:take(outer) - outward(inner) + mirror * outward(outer))
    return -slope(u, rx, sx) - slope(v, ry, sy) - lifted(wave),
      lifted(nx * wave) - slope(p, rx, sx), lifted(ny * wave) - slope(p, ry, sy)
  end
end

-- The equations are linear, so a step can be a Taylor series as accurate as the polynomials, summed by Horner's rule.
local function advance(rates, pressure, steps)
  local step = cl.compile(function(p0, u0, v0)
    local p, u, v = p0, u0, v0
    for term = degree + 1, 1, -1 do
      local dt, dp, du, dv = DURATION / steps / term, rates(p, u, v)
      p, u, v = cl.eval(p0 + dt * dp, u0 + dt * du, v0 + dt * dv)
    end
    return p, u, v
  end)
  local p, u, v = pressure, cl.zeros_like(pressure), cl.zeros_like(pressure)
  for _ in cl.progress(steps) do p, u, v = step(p, u, v) end
  return p
end

local function solve(cells)
  local mesh, corner_x, corner_y = triangles.square(cells)
  local jacobian, rates = acoustics(mesh, corner_x, corner_y)
  local x, y = triangles.nodes(corner_x, degree), triangles.nodes(corner_y, degree)
  local pressure = advance(rates, exact_pressure(x, y, 0):eval(), cells * (degree + 1) ^ 2)
  local wrong = (pressure - exact_pressure(x, y, DURATION)):eval()
  return {cells = cells, corner_x = corner_x, corner_y = corner_y, x = x, y = y, pressure = pressure,
    error = math.sqrt((jacobian * wrong * wrong:matmul(element.mass)):sum())}
end

-- Each pixel is the mean of the samples that fall in it, and is darker by the share of them on a triangle's side.
local function paint(solution)
  local fine = math.ceil(3 * PIXELS / solution.cells)
  local x, y = triangles.nodes(solution.corner_x, fine), triangles.nodes(solution.corner_y, fine)
  local function total(values)
    local bins = {bins = PIXELS, range = {{0, 1}, {0, 1}}, weights = values:broadcast_to(x.shape):flatten():eval()}
    return cl.histogram2d(y:ravel(), x:ravel(), bins):flip(1)
  end
  local count = total(cl.ones(1, "float64"))
  local pressure = total(solution.pressure:matmul(element.sampling(fine))) / count
  local shade = 1 - 0.4 * total(triangles.nodes(cl.eye(3, "float64"), fine):min(1):eq(0):astype "float64") / count
  local peak = pressure:abs():max()
  local colors = cl.colormap(pressure, {cmap = "coolwarm", vmin = -peak, vmax = peak})
  cl.save("waves.png", colors / 255 * shade:expand_dims(3))
end

print "triangles   L2 error   order"
local last
for level = 0, 2 do
  local solution = solve(options.cells << level)
  local order = last and ("%7.2f"):format(math.log(last.error / solution.error, 2)) or ""
  print(("%9d  %9.3e %s"):format(#solution.pressure, solution.error, order))
  last = solution
end
if options.save then cl.save(options.save, {x = last.x, y = last.y, pressure = last.pressure}) end
paint(last)
print "wrote waves.png"
