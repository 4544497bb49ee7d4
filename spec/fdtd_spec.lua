local cl = require "clua"
local cluster = require "spec.cluster"
local lfs = require "lfs"
local scratch = require "spec.scratch"
local support = require "spec.support"

describe("the FDTD example", function()
  local folder = scratch.folder()
  local program = "clua " .. support.quote(lfs.currentdir() .. "/examples/fdtd.lua")

  local function field(size, steps, slabs, ranks)
    local command = ("%s %d %d %d field.npy"):format(program, size, steps, slabs)
    local output, status = folder:shell("rm -f field.npy && " .. (ranks and cluster.command(ranks, command) or command))
    assert.equal(0, status, output)
    assert.matches(("in %d slab"):format(ranks or slabs), output)
    return cl.load(folder:path "field.npy")
  end

  it("gives the same bits on one device, on two and over ranks, and draws them", function()
    local whole = field(24, 40, 1):tobytes()
    assert.same({24, 24, 3}, cl.load(folder:path "fdtd.png").shape)
    assert.is_true(whole == field(24, 40, 2):tobytes())
    assert.is_true(whole == field(24, 40, 1, 3):tobytes())
  end)

  -- The pulse is the curl of (0, 0, u), where r u solves the wave equation of one dimension, after d'Alembert.
  local function exact(size, x, y, z, time)
    local width = size / 16
    local function u(dx)
      local r = math.sqrt(dx * dx + y * y + z * z)
      local function bell(s) return s * math.exp(-(s / width) ^ 2) end
      return width * (bell(r - time) + bell(r + time)) / (4 * r)
    end
    return -(u(x + 1e-4) - u(x - 1e-4)) / 2e-4
  end

  -- Relative, in the middle plane, behind the pulse's centre: nothing from the ball has arrived there yet.
  local function error_at(size)
    local steps = size * 3 // 8
    local plane, wrong, total = field(size, steps, 2)[{{}, {}, size // 2 + 1}]:totable(), 0, 0
    for i = 1, math.floor(0.35 * size) do
      for j = 1, size do
        local want = exact(size, i - 1 - 0.35 * size, j - 0.5 - size // 2, 0, steps / 2)
        wrong, total = wrong + (plane[i][j] - want) ^ 2, total + want ^ 2
      end
    end
    return math.sqrt(wrong / total)
  end

  it("converges on the exact spherical wave, to second order", function()
    local coarse, fine = error_at(48), error_at(96)
    assert.is_true(fine < 0.04, fine)
    assert.near(4, coarse / fine, 0.5)
  end)
end)
