-- A pulse of light in a mirrored box meets a glass ball: Maxwell's equations on Yee's grid, cut into slabs that
-- exchange their edge planes. The slabs go to several devices or sub-devices, or one to each rank under mpirun.
--
--     clua examples/fdtd.lua [size [steps [slabs [field.npy]]]]
--     mpirun -n 2 clua examples/fdtd.lua
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local mpi = os.getenv "PMIX_RANK" and require "clua.mpi"

command.parse({}, 4)
local n = command.whole_number("the size", arg[1] or 96, 1, 4096)
local steps = command.whole_number("the steps", arg[2] or n * 5 // 4, 0, 1e9)
local count = mpi and mpi.size or command.whole_number("the slabs", arg[3] or 2, 1, 4096)
command.expect(n % count == 0, "the size must be a multiple of the number of slabs")

local DT = 0.5 -- light crosses a cell in unit time; the scheme is stable up to 1 / sqrt(3)
local PULSE_X, PULSE_WIDTH = 0.35 * n, n / 16
local BALL_X, BALL_RADIUS, GLASS = 0.68 * n, 0.15 * n, 2.25
local depth, inner = n // count, {2, -2}

-- Each GPU if there are enough, else parts of the one device, else that device for every slab.
local function choose_devices()
  local gpus, device = cl.devices {type = "gpu"}, cl.current().device
  if #gpus >= count then return gpus end
  return device.partition_max_sub_devices >= count and device:partition(count) or {}
end

-- Slab k of `count`, along x. Each component of E and H has a layer of zeros, or of a neighbour's cells, all round.
local function new_slab(k, context)
  local here = {dtype = "float32", context = context}
  local x = cl.range((k - 1) * depth, k * depth - 1, here):reshape {depth, 1, 1}
  local z = cl.range(0, n - 1, here) - n // 2
  local y = z:reshape {n, 1}
  local function bell(dx, dy) return cl.exp(-(dx * dx + dy * dy + z * z) / PULSE_WIDTH ^ 2) / PULSE_WIDTH end

  local E, H, shape = {}, {}, {depth + 2, n + 2, n + 2}
  for c = 1, 3 do E[c], H[c] = cl.zeros(shape, here), cl.zeros(shape, here) end
  -- The pulse is the curl of a bell along z, so it holds no charge. Component c lies half a cell along axis c.
  E[1][{inner, inner, inner}] = -y * bell(x + 0.5 - PULSE_X, y)
  E[2][{inner, inner, inner}] = (x - PULSE_X) * bell(x - PULSE_X, y + 0.5)
  local in_ball = ((x - BALL_X) ^ 2 + y * y + z * z):lt(BALL_RADIUS ^ 2)
  return {E = E, H = H, rate = cl.where(in_ball, DT / GLASS, DT)}
end

-- The cells inside that layer, or those one step along `axis` from them.
local function cells(component, axis, step)
  local ranges = {inner, inner, inner}
  if axis then ranges[axis] = {2 + step, -2 + step} end
  return component[ranges]
end

-- Adds `rate` times the curl of `source`, by forward differences (step 1) or backward ones (step -1).
local function add_curl(field, rate, source, step)
  local function slope(c, axis) return (cells(source[c], axis, step) - cells(source[c])) * step end
  for c = 1, 3 do
    local a, b = c % 3 + 1, (c + 1) % 3 + 1
    cells(field[c]):assign(cells(field[c]) + rate * (slope(b, a) - slope(a, b)))
  end
end

local function neighbour(offset)
  local rank = mpi.rank + offset
  return rank >= 0 and rank < mpi.size and rank or nil
end

-- Each slab gets the plane of its neighbour that those differences reach. The x component needs none.
local function exchange(slabs, name, step)
  local edge, halo = step == 1 and 2 or -2, step == 1 and -1 or 1
  for c = 2, 3 do
    for k, slab in ipairs(slabs) do
      local component = slab[name][c]
      if mpi then mpi.sendrecv(component[edge], neighbour(-step), component[halo], neighbour(step)) end
      if slabs[k + step] then component[halo] = slabs[k + step][name][c][edge] end
    end
  end
end

-- One array of every slab's part of Ey, or nil on all ranks but the first.
local function collect(slabs, selection)
  local parts = {}
  for k, slab in ipairs(slabs) do parts[k] = slab.E[2][selection]:to(cl.current()) end
  if not mpi then return cl.concatenate(parts) end
  local stacked = mpi.gather(parts[1], 0)
  return stacked and stacked:reshape {n, table.unpack(parts[1].shape, 2)}
end

local function paint(plane)
  local x, y = cl.range(0, n - 1), cl.range(0, n - 1):reshape {n, 1} - n // 2
  local glass = cl.where(((x - BALL_X) ^ 2 + y * y):lt(BALL_RADIUS ^ 2), 0.85, 1)
  local peak = plane:abs():max()
  return cl.colormap(plane.T, {cmap = "coolwarm", vmin = -peak, vmax = peak}) / 255 * glass:expand_dims(3)
end

local slabs = {}
if mpi then
  slabs[1] = new_slab(mpi.rank + 1, cl.current())
else
  local devices = count > 1 and choose_devices() or {}
  for k = 1, count do slabs[k] = new_slab(k, cl.context(devices[k])) end
end

local function advance(step)
  -- H is kept half a step ahead of E.
  exchange(slabs, "E", 1)
  for _, slab in ipairs(slabs) do add_curl(slab.H, step == 1 and -DT / 2 or -DT, slab.E, 1) end
  exchange(slabs, "H", -1)
  for _, slab in ipairs(slabs) do add_curl(slab.E, slab.rate, slab.H, -1) end
end

if mpi and mpi.rank > 0 then
  for step = 1, steps do advance(step) end
else
  for step in cl.progress(steps) do advance(step) end
end

local plane = collect(slabs, {inner, inner, n // 2 + 2})
local volume = arg[4] and collect(slabs, {inner, inner, inner})
if volume then cl.save(arg[4], volume) end
if plane then
  cl.save("fdtd.png", paint(plane))
  print(("%d steps of %d^3 cells in %d slab%s: Ey across the middle is in fdtd.png"):format(
    steps, n, count, count == 1 and "" or "s"))
end
