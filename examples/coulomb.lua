-- The Coulomb energy of point charges, the sum of q q' / r over all pairs: by one kernel built for float and for
-- double, and by a broadcast expression. A file has the columns x, y, z and q. The default is a cube of rock salt.
--
--     clua examples/coulomb.lua [--size=16] [charges.csv]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"

local options, path = command.parse({size = {16, 2, 256}}, 1)

local SOURCE = [[
kernel void pair_energies(global real *energies, global const real4 *charges) {
    const int i = get_global_id(0);
    real potential = 0;
    for (int j = 0; j < i; j++) {
        const real3 apart = charges[i].xyz - charges[j].xyz;
        potential += charges[j].w / sqrt(dot(apart, apart));
    }
    energies[i] = charges[i].w * potential;
}]]

local function by_kernel(real)
  local kernel = cl.program(SOURCE, {defines = {real = real, real4 = real .. 4, real3 = real .. 3}}).pair_energies
  return function(charges)
    local energies <close> = cl.empty(#charges, charges.dtype)
    kernel(#charges, energies, charges)
    return energies:sum()
  end
end

-- Every value here has N x N elements, and none is ever stored.
local function by_broadcasting(charges)
  local function apart(values) return values:expand_dims(2) - values end
  local x, y, z, q = charges:unstack(2)
  local energies = q:expand_dims(2) * q / cl.sqrt(apart(x) ^ 2 + apart(y) ^ 2 + apart(z) ^ 2)
  return energies:tril {k = -1}:sum()
end

local function rock_salt(side)
  local ion = cl.arange(side ^ 3, "float64")
  local x, y, z = ion % side, ion // side % side, ion // side ^ 2
  return cl.stack({x, y, z, 1 - (x + y + z) % 2 * 2}, 2)
end

local doubles = path and command.load(path, "float64", 2) or rock_salt(options.size)
command.expect(doubles.shape[2] == 4, "%s has %d columns, not x, y, z and q", path, doubles.shape[2])
local floats = doubles:astype "float32"

local function report(name, energy_of, charges)
  local energy
  local seconds = cl.timeit(function() energy = energy_of(charges) end)
  print(("%-10s %22.15g %10.2f ms"):format(name, energy, 1e3 * seconds))
end

print(("%d charges on %s"):format(#doubles, cl.current().device.name))
report("double", by_kernel "double", doubles)
report("float", by_kernel "float", floats)
report("broadcast", by_broadcasting, floats)
print(("memory peaked at %d KB; N x N floats would take %d KB")
  :format(cl.stats().peak_bytes // 1024, 4 * #floats * #floats // 1024))
