local cl = require "clua"
local example = require "spec.example"
local support = require "spec.support"

describe("the docking example", function()
  local docking = example.named "docking"

  it("finds the hidden molecule, beside a brighter lump", function()
    local results, output = docking:results ""
    assert.matches("found  at voxel (20, 12, 16)", output, 1, true)
    local x, y, z, w = table.unpack(results.quaternions[results.rotation[17][13][21]])
    local degrees_off = math.deg(2 * math.acos(math.abs(x + y + z + w) / 2))
    assert.is_true(degrees_off < 20, degrees_off)
    assert.same({256, 768, 3}, docking:picture().shape)
  end)

  it("scores a place by Pearson's correlation under the mask, in a map that wraps", function()
    local shape, cube = {12, 16, 20}, {9, 9, 9}
    local map = support.sample(shape):totable()
    docking:give("map.mrc", map)
    local results, output = docking:results "--rotations=1 map.mrc"
    assert.matches("found  at voxel (10, 8, 6), not turned: score 1.000", output, 1, true)

    -- The mean of a product of the map's balls of radius 4 around the given voxels.
    local function mean(...)
      local centres = {...}
      return example.sum(cube, function(i, j, k)
        local product = (i - 5) ^ 2 + (j - 5) ^ 2 + (k - 5) ^ 2 <= 16 and 1 / 257 or 0
        for _, c in ipairs(centres) do
          product = product * map[(c[1] + i - 6) % 12 + 1][(c[2] + j - 6) % 16 + 1][(c[3] + k - 6) % 20 + 1]
        end
        return product
      end)
    end
    local function covariance(a, b) return mean(a, b) - mean(a) * mean(b) end
    local middle = {7, 9, 11}
    for _, place in ipairs {{1, 1, 1}, {12, 3, 17}, {6, 9, 11}, {4, 16, 8}} do
      local want = covariance(place, middle) / math.sqrt(covariance(place, place) * covariance(middle, middle))
      assert.near(want, results.score[place[1]][place[2]][place[3]], 1e-4)
    end
  end)

  it("refuses what it cannot search", function()
    docking:give("flat.npy", cl.array(example.tabulate({12, 16, 20}, function() return 0.0 end)))
    docking:give("small.npy", support.sample {4, 4, 4})
    docking:give("row.npy", {1.0, 2.0})
    docking:refuses("flat.npy", "flat.npy is flat, or has values that are not finite")
    docking:refuses("row.npy", "row.npy must hold an array of 3 axes")
    docking:refuses("small.npy flat.npy", "the template has no positive density")
  end)
end)
