local cl = require "clua"
local example = require "spec.example"
local support = require "spec.support"

local sum, tabulate = example.sum, example.tabulate

describe("an example's command line", function()
  local phase = example.named "phase"

  it("has the script's opening comment as its help", function()
    assert.matches("^Designs a hologram.*\n\n    clua examples/phase.lua %[[^\n]*%]\n$", phase:run "--help")
  end)

  it("says what is wrong in one line", function()
    phase:refuses("--steps=many", "--steps must be a whole number from 1 to 1000000, not 'many'")
    phase:refuses("--size=2", "--size must be a whole number from 8 to 16384, not '2'")
    phase:refuses("--speed=2", "there is no option --speed; try --help")
    phase:refuses("--save=a.txt", "--save must name a .npz file, not 'a.txt'")
    phase:refuses("a.png b.png", "'b.png' is one argument too many; try --help")
    assert.matches("^phase.lua: [^\n]*absent.png[^\n]*No such file[^\n]*\n$", (phase:shell "absent.png"))
  end)
end)

describe("the phase example", function()
  local phase = example.named "phase"

  it("lowers the error at every step, to what a direct transform of its hologram gives", function()
    local shape = {12, 10}
    local wanted = tabulate(shape, function(i, j) return (i + 2 * j) % 5 == 0 and 255 or 0 end)
    phase:give("wanted.png", cl.array(wanted, "uint8"))
    local results = phase:results "--steps=20 wanted.png"
    local errors, power = results.errors, sum(shape, function(i, j) return wanted[i][j] end)
    for step = 2, 20 do assert.is_true(errors[step] <= errors[step - 1] + 1e-14) end
    assert.is_true(errors[20] < 0.85 * errors[1])

    local squared_error = sum(shape, function(u, v)
      local function part(wave)
        return sum(shape, function(i, j)
          local turns = (u - 7) * (i - 1) / 12 + (v - 6) * (j - 1) / 10
          return results.beam[i][j] * wave(results.phase[i][j] - 2 * math.pi * turns)
        end)
      end
      return (math.sqrt((part(math.cos) ^ 2 + part(math.sin) ^ 2) / 120) - math.sqrt(wanted[u][v] / power)) ^ 2
    end)
    assert.near(math.sqrt(squared_error), errors[20], 1e-12)
  end)
end)

describe("the Coulomb example", function()
  local coulomb = example.named "coulomb"

  it("agrees with a double loop in each precision, and stores no pairs", function()
    math.randomseed(1)
    local n = 1000
    local charges = tabulate({n, 4}, function() return math.random(1 << 20) / (1 << 20) end)
    coulomb:give("charges.npy", charges)
    local want = sum({n, n}, function(i, j)
      local a, b = charges[i], charges[j]
      return j < i and a[4] * b[4] / math.sqrt((a[1] - b[1]) ^ 2 + (a[2] - b[2]) ^ 2 + (a[3] - b[3]) ^ 2) or 0
    end)
    local output = coulomb:run "charges.npy"
    for name, tolerance in pairs {double = 1e-12, float = 1e-6, broadcast = 1e-6} do
      support.same(want, tonumber(output:match("\n" .. name .. " +(%S+)")), tolerance)
    end
    assert.is_true(tonumber(output:match "peaked at (%d+) KB") * 1024 < n * n / 2)
  end)

  it("refuses other columns", function()
    coulomb.folder:write("plane.csv", "1,2,3\n4,5,6\n")
    coulomb:refuses("plane.csv", "plane.csv has 3 columns, not x, y, z and q")
  end)
end)

describe("the tomography example", function()
  local tomography = example.named "tomography"

  it("recovers a bell from its exact line integrals", function()
    local n, angles, x, y, width = 32, 24, 21, 12, 3
    tomography:give("sinogram.npy", tabulate({angles, n}, function(k, detector)
      local angle = (k - 1) * math.pi / angles
      local centre = 16.5 + (x - 16.5) * math.cos(angle) + (y - 16.5) * math.sin(angle)
      return width * math.sqrt(math.pi) * math.exp(-((detector - centre) / width) ^ 2)
    end))
    local results, output = tomography:results "--steps=100 sinogram.npy"
    local bell = tabulate({n, n}, function(i, j) return math.exp(-((j - x) ^ 2 + (i - y) ^ 2) / width ^ 2) end)
    support.same(bell, results.slice, 0.03)
    assert.is_true(tonumber(output:match "residual of (%S+)") < 0.01)
  end)
end)

describe("the tridiagonal example", function()
  local tridiagonal = example.named "tridiagonal"
  local shape = {5, 6, 7}

  for axis = 1, 3 do
    it("recovers the values that made the right side, along axis " .. axis, function()
      local x, lower, upper = support.sample(shape):totable(), support.sample(shape, nil, 2):totable(),
        support.sample(shape, nil, 3):totable()
      local function beside(index, offset)
        index[axis] = index[axis] + offset
        return index[axis] >= 1 and index[axis] <= shape[axis] and x[index[1]][index[2]][index[3]] or 0
      end
      local diagonal = tabulate(shape, function(i, j, k) return 17.0 + i + j * k end)
      local right = tabulate(shape, function(i, j, k)
        return lower[i][j][k] * beside({i, j, k}, -1) + diagonal[i][j][k] * x[i][j][k]
          + upper[i][j][k] * beside({i, j, k}, 1)
      end)
      tridiagonal:give("system.npz", {lower = lower, diagonal = diagonal, upper = upper, right = right})
      local results, output = tridiagonal:results("system.npz --axis=" .. axis)
      support.same(x, results.x, 1e-5)
      assert.is_true(tonumber(output:match "residual is (%S+)") < 1e-3)
    end)
  end

  it("names a missing array", function()
    tridiagonal:give("part.npz", {right = {{{1.0}}}})
    tridiagonal:refuses("part.npz", "part.npz has no array 'lower' of 3 axes")
  end)
end)

describe("the hash example", function()
  local hash = example.named "hash"

  it("finds every ending that sha256sum does, over several batches", function()
    for ending = 0, 2499 do hash.folder:write(("spec:%08x"):format(ending), ("spec:%08x"):format(ending)) end
    local lines, count = hash.folder:shell("sha256sum spec:* | grep ^0"):gsub("%x+  ", "")
    assert.is_true(count > 100)
    assert.equal(("%s%d of 2500 hashes start with 4 zero bits\n"):format(lines, count),
      hash:run "--bits=4 --tries=2500 spec:")
  end)

  it("refuses a text that needs a second block", function()
    hash:refuses(("x"):rep(48), "the text has 48 bytes, and at most 47 fit one block")
  end)
end)
