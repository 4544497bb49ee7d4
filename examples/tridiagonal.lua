-- Solves a tridiagonal system on every line along one axis of a 3-D array, as implicit diffusion schemes do:
-- lower[k] x[k - 1] + diagonal[k] x[k] + upper[k] x[k + 1] = right[k]. A file holds those four arrays by name.
-- There is no pivoting, so the diagonal should dominate.
--
--     clua examples/tridiagonal.lua [--axis=1] [--size=128] [--save=solution.npz] [system.npz]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"

local options, path = command.parse({axis = {1, 1, 3}, size = {128, 2, 1024}}, 1)

-- Thomas's algorithm, with one work-item for each line. A line's elements are `step` apart.
local thomas = cl.program [[
kernel void thomas(global float *x, global float *ratios, global const float *lower, global const float *diagonal,
                   global const float *upper, global const float *right, long length, long step) {
    const long line = get_global_id(0), first = line / step * length * step + line % step;
    const long last = first + (length - 1) * step;
    float ratio = 0, value = 0;
    for (long i = first; i <= last; i += step) {
        const float pivot = diagonal[i] - lower[i] * ratio;
        ratios[i] = ratio = upper[i] / pivot;
        x[i] = value = (right[i] - lower[i] * value) / pivot;
    }
    for (long i = last - step; i >= first; i -= step) x[i] = value = x[i] - ratios[i] * value;
}]].thomas

local function solve(system, axis)
  local x, ratios = cl.empty(system.right.shape), cl.empty(system.right.shape)
  local length, step = x.shape[axis], x.strides[axis]
  thomas(x.size // length, x, ratios, system.lower, system.diagonal, system.upper, system.right, length, step)
  return x
end

-- The left sides of the equations. Arrays serve here, since no element waits for another.
local function multiply(system, x, axis)
  local function part(a, range) return a:moveaxis(axis, 1)[{range}] end
  local product, early, late = system.diagonal * x, {1, -2}, {2, -1}
  part(product, late):assign(part(product, late) + part(system.lower, late) * part(x, early))
  part(product, early):assign(part(product, early) + part(system.upper, early) * part(x, late))
  return product
end

local function random_system(n)
  local rng, shape = cl.random.generator(1), {n, n, n}
  local lower, upper = rng:uniform(shape, {low = -1, high = 0}), rng:uniform(shape, {low = -1, high = 0})
  return {lower = lower, diagonal = 1 - lower - upper, upper = upper, right = rng:uniform(shape)}
end

local system = path and command.load(path, "float32") or random_system(options.size)
for _, name in ipairs {"right", "lower", "diagonal", "upper"} do
  local array = type(system) == "table" and system[name]
  command.expect(array and array.ndim == 3 and array.size > 0, "%s has no array '%s' of 3 axes", path, name)
  command.expect(table.concat(array.shape, " ") == table.concat(system.right.shape, " "),
    "'%s' and 'right' differ in shape", name)
end

local x = solve(system, options.axis)
local length, seconds = x.shape[options.axis], cl.timeit(function() return solve(system, options.axis) end)
print(("%d systems of %d unknowns in %.2f ms; the largest residual is %.1e"):format(x.size // length, length,
  1e3 * seconds, (multiply(system, x, options.axis) - system.right):abs():max()))
if options.save then cl.save(options.save, {x = x}) end
