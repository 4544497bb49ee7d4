-- The steady temperature u of a plate that is heated evenly and has cold edges: -div (k grad u) = 1, with the longer
-- side as the unit of length. A picture gives the conductivity k, from 1 for black to `contrast` for white; the default
-- has metal spokes in plastic. The sparse system is solved by conjugate gradients, preconditioned by multigrid.
--
--     clua examples/poisson.lua [--size=256] [--contrast=100] [--save=plate.npz] [conductivity.png]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local picture = require "lib.picture"

local options, path = command.parse({size = {256, 2, 4096}, contrast = {100, 1, 1e6}}, 1)
local TOLERANCE = 1e-9
local COARSEST = 256 -- unknowns, which a dense inverse solves for
local DAMPING = 0.8 -- of Jacobi's method, which then smooths best
local OVERSHOOT = 1.8 -- a correction that is constant over each block comes out about half as large as it should

local function spokes(n)
  local x = cl.linspace(-1, 1, n)
  local radius, angle = cl.hypot(x, x:expand_dims(2)), cl.atan2(x, x:expand_dims(2))
  return radius:gt(0.25) & (radius * cl.sin(2.5 * angle + 3 * radius)):abs():lt(0.1)
end

-- Heat crosses half of each of two cells to pass between them, and half of one to leave at an edge. Entries that
-- repeat add up.
local function conduction(k)
  local values, rows, columns = {}, {}, {}
  local function add(value, row, column)
    values[#values + 1], rows[#rows + 1], columns[#columns + 1] = value:ravel(), row:ravel(), column:ravel()
  end
  for axis = 1, 2 do
    local function part(a, range) return a:moveaxis(axis, 1)[{range}] end
    local cell, early, late, edges = cl.range(k.size):reshape(k.shape), {1, -2}, {2, -1}, {1, -1, k.shape[axis] - 1}
    local a, b, between = part(cell, early), part(cell, late), 2 / (1 / part(k, early) + 1 / part(k, late))
    add(between, a, a)
    add(between, b, b)
    add(-between, a, b)
    add(-between, b, a)
    add(2 * part(k, edges), part(cell, edges), part(cell, edges))
  end
  return cl.sparse.coo(cl.concatenate(values), cl.concatenate(rows), cl.concatenate(columns), {k.size, k.size})
end

-- A function close to the inverse of A. It smooths the error, and leaves the rest to a coarser grid, whose cells are
-- blocks of 2 x 2 and whose matrix is A's entries added up by block.
local function multigrid(A, height, width)
  if #A <= COARSEST then
    local inverse = cl.linalg.inv(A:todense())
    return function(b) return inverse:matmul(b) end
  end
  local down, across, cell = (height + 1) // 2, (width + 1) // 2, cl.arange(#A)
  local blocks, block = down * across, (cell // width // 2 * across + cell % width // 2 + 1):eval()
  local coarse = cl.sparse.coo(A.values, block:rep(A.row_starts:diff()), block[A.columns], {blocks, blocks})
  local gather = cl.sparse.coo(cl.ones(#A, "float64"), block, cell + 1, {blocks, #A})
  local coarse_inverse, damped = multigrid(coarse, down, across), (DAMPING / A:diagonal()):eval()
  return function(b)
    local x = damped * b
    x = x + OVERSHOOT * coarse_inverse(gather:matmul(b - A:matmul(x)))[block]
    return x + damped * (b - A:matmul(x))
  end
end

local brightness = path and picture.load(path):mean(3) or spokes(options.size)
local height, width = table.unpack(brightness.shape)
command.expect(height > 1 and width > 1, "%s must have at least 2 x 2 pixels", path)
local k = (options.contrast ^ brightness:astype "float64"):eval()
local A = conduction(k)
local heat = cl.full(height * width, math.max(height, width) ^ -2, "float64")

local u, info = cl.linalg.cg(A, heat, {M = cl.compile(multigrid(A, height, width)), rtol = TOLERANCE, maxiter = 1000})
command.expect(info.converged, "the solver did not converge in %d iterations", info.iterations)
u = u:reshape {height, width}
print(("%d unknowns and %d entries: %d iterations leave a relative residual of %.1e")
  :format(u.size, A.nnz, info.iterations, info.residual / heat:norm()))
print(("the hottest point is at %.6f"):format(u:max()))
if options.save then cl.save(options.save, {temperature = u, conductivity = k}) end
picture.save("poisson.png", {brightness, u})
