-- The examples that solve equations, against exact solutions and the same equations in plain Lua.
local cl = require "clua"
local example = require "spec.example"
local support = require "spec.support"

local sum, tabulate = example.sum, example.tabulate

describe("the waves example", function()
  local waves = example.named "waves"

  local function exact(x, y)
    local function mode(m, at, clap)
      return (m == 0 and 0.5 or math.exp(-(m / 6) ^ 2)) * math.cos(math.pi * m * clap) * math.cos(math.pi * m * at)
    end
    return sum({16, 16}, function(j, k)
      return mode(j - 1, x, 0.3) * mode(k - 1, y, 0.4) * math.cos(0.55 * math.pi * math.sqrt((j - 1) ^ 2 + (k - 1) ^ 2))
    end)
  end

  it("converges on the room's exact sound, to third order with quadratics", function()
    local results, output = waves:results "--degree=2 --cells=8"
    assert.near(3, tonumber(output:match "2048 +%S+ +(%S+)"), 0.3)
    local squares = sum({128, 6}, function(k, node)
      return (results.pressure[16 * k][node] - exact(results.x[16 * k][node], results.y[16 * k][node])) ^ 2
    end)
    assert.is_true(math.sqrt(squares / 768) < 3e-3, squares) -- of a sound whose peak is above 2
  end)
end)

describe("the Poisson example", function()
  local poisson = example.named "poisson"
  local shape = {45, 50}

  local function cosh(x) return (math.exp(x) + math.exp(-x)) / 2 end

  local function solve(brightness)
    poisson:give("plate.png", cl.array(tabulate(shape, brightness), "uint8"))
    local results, output = poisson:results "plate.png"
    return results.temperature, tonumber(output:match "(%d+) iterations")
  end

  it("gives the Fourier series of a uniform plate, in few iterations", function()
    local u, iterations = solve(function() return 0 end)
    local function series(i, j)
      local x, y = (j - 0.5) / 50, (i - 0.5) / 50 - 0.45
      return x * (1 - x) / 2 - sum({40}, function(k)
        local w = (2 * k - 1) * math.pi
        return 4 / w ^ 3 * math.sin(w * x) * cosh(w * y) / cosh(0.45 * w)
      end)
    end
    support.same(tabulate(shape, series), u, 1e-4)
    assert.is_true(iterations <= 20, iterations)
  end)

  it("balances the heat of every cell, whatever its conductivity", function()
    local function brightness(i, j) return (i // 4 * 3 + j // 7) % 4 * 85 end
    local u = solve(brightness)
    local function resistance(i, j) return 100 ^ (-brightness(i, j) / 255) / 2 end
    local function flow(i, j, to_i, to_j)
      local beyond = u[to_i] and u[to_i][to_j]
      return (u[i][j] - (beyond or 0)) / (resistance(i, j) + (beyond and resistance(to_i, to_j) or 0))
    end
    tabulate(shape, function(i, j)
      local leaving = flow(i, j, i - 1, j) + flow(i, j, i + 1, j) + flow(i, j, i, j - 1) + flow(i, j, i, j + 1)
      assert.near(1, leaving * 50 ^ 2, 1e-4)
    end)
  end)
end)

describe("the PageRank example", function()
  local pagerank = example.named "pagerank"

  local function write(name, sides, entries)
    pagerank.folder:write(name, ("%%%%MatrixMarket matrix coordinate real general\n%s %d\n%s\n")
      :format(sides, #entries, table.concat(entries, "\n")))
  end

  -- Node 1 sends a quarter to 2 and the rest to 3, which links back. 2 is a dead end, and 4 has no links at all. With
  -- s for what each gets from jumps, r1 = s + r3 / 2, r2 = s + r1 / 8, r3 = s + 3 r1 / 8 and r4 = s.
  it("solves a small graph with weights and dead ends", function()
    write("graph.mtx", "4 4", {"1 2 1", "1 3 3", "3 1 0.5"})
    local results, output = pagerank:results "--damping=50 graph.mtx"
    support.same({24 / 75, 16 / 75, 22 / 75, 13 / 75}, results.ranks, 1e-9)
    assert.matches("rank\n +1   0.320000\n +3   0.293333\n +2   0.213333\n +4   0.173333\n", output)
  end)

  it("refuses what is not a graph", function()
    write("wide.mtx", "2 3", {"1 2 1"})
    write("signed.mtx", "4 4", {"1 2 1", "1 3 -3", "3 1 0.5"})
    pagerank:refuses("wide.mtx", "wide.mtx must hold a square matrix")
    pagerank:refuses("signed.mtx", "signed.mtx has weights below 0, or not finite")
  end)
end)

describe("the galaxies example", function()
  local ARGUMENTS = "--stars=30 --frames=20 --size=64"

  -- By the midpoint rule in steps a twentieth as long. The first two bodies pull on all.
  local function integrate(positions, velocities)
    local function moved(from, by, time)
      return tabulate({#from, 2}, function(k, axis) return from[k][axis] + time * by[k][axis] end)
    end
    local function pulls(at)
      return tabulate({#at, 2}, function(k, axis)
        return sum({2}, function(core)
          local squared = (at[core][1] - at[k][1]) ^ 2 + (at[core][2] - at[k][2]) ^ 2
          return (at[core][axis] - at[k][axis]) / (squared + 0.04) ^ 1.5
        end)
      end)
    end
    for _ = 1, 400 do
      positions, velocities = moved(positions, moved(velocities, pulls(positions), 5e-4), 1e-3),
        moved(velocities, pulls(moved(positions, velocities, 5e-4)), 1e-3)
    end
    return positions
  end

  -- Asserts that the bodies went where they should, and that the picture is lit there and nowhere else.
  local function check(galaxies)
    local results, output = galaxies:results(ARGUMENTS)
    local positions, pixels = results.finish[1], galaxies:picture():totable()
    support.same(integrate(table.unpack(results.start)), positions, 0.01)
    tabulate({64, 64}, function(i, j)
      local nearest = math.huge
      for _, at in ipairs(positions) do
        nearest = math.min(nearest, math.max(math.abs(32.5 - 8 * at[2] - i), math.abs(32.5 + 8 * at[1] - j)))
      end
      if math.abs(nearest - 0.5) > 0.05 then assert.equal(nearest < 0.5, pixels[i][j][1] > 0) end
    end)
    return output
  end

  local unseen = example.named("galaxies", "env -u DISPLAY -u WAYLAND_DISPLAY")
  local seen = example.named("galaxies", support.on_display "")

  it("records the orbits where there is no display", function()
    assert.matches("^recording, since there is no display", check(unseen))
    assert.equal("galaxies-001.png\ngalaxies-002.png\n", (unseen.folder:shell "ls galaxies-*"))
    assert.is_true(unseen.folder:read "galaxies-002.png" == unseen.folder:read "galaxies.png")
  end)

  it("draws them in a window where there is one", function()
    assert.equal("wrote galaxies.png\n", check(seen))
  end)
end)
