local cl = require "clua"
local example = require "spec.example"
local support = require "spec.support"

describe("the docking example", function()
  local docking = example.named "docking"
  local shape = {18, 20, 24} -- of every map, so that the runs share their kernels

  -- Atoms are {x, y, z}, from 0.
  local function density(sides, atoms)
    return cl.array(example.tabulate(sides, function(k, j, i)
      return example.sum({#atoms}, function(a)
        local x, y, z = table.unpack(atoms[a])
        return math.exp(-((i - 1 - x) ^ 2 + (j - 1 - y) ^ 2 + (k - 1 - z) ^ 2) / 2)
      end)
    end))
  end

  it("finds a template that was turned a third of the way round a diagonal, beside a brighter lump", function()
    local template, hidden = {}, {{4, 15, 4}, {4, 15, 4}, {5, 15, 4}, {4, 16, 4}}
    for k, atom in ipairs {{-3, -1, 0}, {-1, -1, 0}, {1, -1, -1}, {3, -1, -1}, {2, 2, -1}, {-2, 1, 3}} do
      template[k] = {7 + atom[1], 7 + atom[2], 7 + atom[3]}
      table.insert(hidden, {15 + atom[3], 7 + atom[1], 9 + atom[2]})
    end
    docking:give("template.mrc", density({15, 15, 15}, template))
    docking:give("map.mrc", density(shape, hidden))
    local results, output = docking:results "map.mrc template.mrc"
    assert.matches("found  at voxel (15, 7, 9)", output, 1, true)
    local x, y, z, w = table.unpack(results.quaternions[results.rotation[10][8][16]])
    local degrees_off = math.deg(2 * math.acos(math.abs(x + y + z + w) / 2))
    assert.is_true(degrees_off < 20, degrees_off)
    assert.same({240, 864, 3}, docking:picture().shape)
  end)

  it("scores a place by Pearson's correlation under the mask, in a map that wraps", function()
    local map = support.sample(shape):totable()
    docking:give("map.mrc", map)
    local results, output = docking:results "--rotations=1 map.mrc"
    assert.matches("found  at voxel (12, 10, 9), not turned: score 1.000", output, 1, true)

    -- The mean of a product of the map's balls of radius 6, which hold 925 voxels, around the given ones.
    local function mean(...)
      local centres = {...}
      return example.sum({13, 13, 13}, function(i, j, k)
        local product = (i - 7) ^ 2 + (j - 7) ^ 2 + (k - 7) ^ 2 <= 36 and 1 / 925 or 0
        for _, c in ipairs(centres) do
          product = product * map[(c[1] + i - 8) % 18 + 1][(c[2] + j - 8) % 20 + 1][(c[3] + k - 8) % 24 + 1]
        end
        return product
      end)
    end
    local function covariance(a, b) return mean(a, b) - mean(a) * mean(b) end
    local middle = {10, 11, 13}
    for _, place in ipairs {{1, 1, 1}, {18, 3, 17}, {9, 11, 13}, {4, 20, 8}} do
      local want = covariance(place, middle) / math.sqrt(covariance(place, place) * covariance(middle, middle))
      assert.near(want, results.score[place[1]][place[2]][place[3]], 1e-4)
    end
  end)

  it("refuses what it cannot search", function()
    docking:give("flat.npy", cl.array(example.tabulate(shape, function() return 0.0 end)))
    docking:give("map.npy", support.sample(shape))
    docking:give("row.npy", {1.0, 2.0})
    docking:refuses("flat.npy", "flat.npy is flat, or has values that are not finite")
    docking:refuses("row.npy", "row.npy must hold an array of 3 axes")
    docking:refuses("map.npy flat.npy", "the template has no positive density")
  end)
end)
