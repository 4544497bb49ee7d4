-- The examples with no arguments, and their options that build other kernels.
local example = require "spec.example"

local function number(output, pattern) return assert(tonumber(output:match(pattern)), output) end

describe("with no arguments", function()
  -- What each prints, and the least and the most that it should be.
  local FIGURES = {
    docking = {"found  at voxel %(20, 12, 16%).*score (%S+)", 0.8, 1},
    network = {"([%d.]+)%% of the 800", 98, 100},
    sources = {"(%d+) sources", 80, 120},
    wavelets = {"to (%S+) dB", 32, 40},
    waves = {"2048 +%S+ +(%S+)", 3.7, 4.3},
    poisson = {"(%d+) iterations", 1, 50},
    pagerank = {"rank\n +(%d+)", 1, 1},
  }
  for name, figure in pairs(FIGURES) do
    local script = example.named(name)
    it(name .. " solves the problem that it makes", function()
      local value = number(script:run "", figure[1])
      assert.is_true(value >= figure[2] and value <= figure[3], value)
      assert.equal(3, script:picture().ndim)
    end)
  end
end)

describe("the network example", function()
  local network = example.named "network"

  it("estimates a quantity as well as its noise allows", function()
    math.randomseed(1)
    network:give("table.csv", example.tabulate({2000}, function()
      local u, v = 4 * math.random(), math.random()
      return {u, v, 1000 + 50 * math.sin(u) * v + 2 * example.normal()}
    end))
    assert.near(2, number(network:run "table.csv", "rms error of (%S+)"), 0.25)
  end)
end)

describe("the waves example", function()
  local waves = example.named "waves"

  for degree, cells in pairs {[1] = 32, [4] = 6, [6] = 6} do
    it("converges at the order of degree " .. degree, function()
      local output = waves:run(("--degree=%d --cells=%d"):format(degree, cells))
      assert.near(degree + 1, number(output, "(%S+)\nwrote"), 0.5)
    end)
  end
end)
