local cl = require "clua"
local support = require "spec.support"
local same, fails = support.same, support.fails

-- Philox4x32-10 as its paper defines it, for comparison with the device's.
local function philox(counter, key)
  local c0, c1, c2, c3 = table.unpack(counter)
  for pass = 0, 9 do
    local p0, p1 = c0 * 0xD2511F53, c2 * 0xCD9E8D57
    c0, c2 = (p1 >> 32 ~ c1 ~ key[1] + pass * 0x9E3779B9), (p0 >> 32 ~ c3 ~ key[2] + pass * 0xBB67AE85)
    c0, c1, c2, c3 = c0 & 0xFFFFFFFF, p1 & 0xFFFFFFFF, c2 & 0xFFFFFFFF, p0 & 0xFFFFFFFF
  end
  return {c0, c1, c2, c3}
end

local SEED = -0x123456789ABCDEF

local function word(stream, index)
  return philox({index >> 2, 0, stream, 0}, {SEED & 0xFFFFFFFF, SEED >> 32})[index % 4 + 1]
end

local function normal(stream, index)
  local radial, angular = word(stream, index & ~1), word(stream, index | 1)
  local rounded = string.unpack("f", string.pack("f", (radial + 0.5) / 2 ^ 32))
  local radius = math.sqrt(-2 * math.log(rounded))
  local angle = 2 * math.pi * angular / 2 ^ 32
  return radius * (index % 2 == 0 and math.sin(angle) or math.cos(angle))
end

describe("random numbers", function()
  it("give the known answers that are published with Random123", function()
    local program = cl.program [[
      #include <clua/random.h>
      kernel void answer(global uint4 *out, uint4 counter, uint2 key) { *out = philox4x32_10(counter, key); }]]
    local ones, out = 0xFFFFFFFF, cl.empty(4, "uint32")
    for _, case in ipairs {
      {{0, 0, 0, 0}, {0, 0}, {0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8}},
      {{ones, ones, ones, ones}, {ones, ones}, {0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD}},
      {{0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344}, {0xA4093822, 0x299F31D0},
        {0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1}},
    } do
      program.answer(1, out, case[1], case[2])
      same(case[3], out)
      same(case[3], philox(case[1], case[2]))
    end
  end)

  for _, tuning in ipairs {"cpu", "gpu"} do
    it("have the bits that the seed defines, in the " .. tuning .. " tuning", function()
      local rng, n, want = cl.random.generator(SEED), 1027, {{}, {}, {}, {}}
      local got = {rng:uniform(n), rng:normal(n), rng:uniform(n, "float64"), rng:integers(n, 1, 1 << 20)}
      support.tuned(tuning, function() cl.eval(table.unpack(got)) end)
      for k = 0, n - 1 do
        want[1][k + 1] = (word(0, k) >> 8) / 2 ^ 24
        want[2][k + 1] = normal(1, k)
        want[3][k + 1] = ((word(2, 2 * k + 1) << 32 | word(2, 2 * k)) >> 11) / 2 ^ 53
        want[4][k + 1] = (word(3, 2 * k + 1) >> 12) + 1
      end
      for k = 1, 4 do same(want[k], got[k], k == 2 and 1e-5 or nil) end
    end)
  end

  it("are normal", function()
    for _, dtype in ipairs {"float32", "float64"} do
      local values, moments = cl.random.generator(7):normal(1e5, {mean = 3, std = 2, dtype = dtype}):totable(), {}
      for power = 1, 4 do
        moments[power] = 0
        for _, value in ipairs(values) do moments[power] = moments[power] + ((value - 3) / 2) ^ power / #values end
      end
      same({0, 1, 0, 3}, moments, 0.04)
    end
  end)

  it("never reach the upper end, however coarse the dtype", function()
    local seen = {}
    for _, value in pairs(cl.random.generator(2):uniform(4000, {low = 1024, high = 1028, dtype = "float16"})) do
      seen[value - 1023] = (seen[value - 1023] or 0) + 1
    end
    same({1000, 1000, 1000, 1000}, seen, 0.1)
  end)

  it("are unbiased integers where a quarter of all draws must be rejected", function()
    local counts = {0, 0, 0}
    for _, value in pairs(cl.random.generator(3):integers(9000, math.mininteger, (1 << 62) - 1)) do
      assert.is_true(value < 1 << 62)
      counts[value % 3 + 1] = counts[value % 3 + 1] + 1
    end
    same({3000, 3000, 3000}, counts, 0.06)
    same({5, 5}, cl.random.generator(3):integers(2, 5, 5))
  end)

  it("permute", function()
    local order = cl.random.generator(4):permutation(500):totable()
    assert.are_not.same(cl.range(500):totable(), order)
    table.sort(order)
    same(cl.range(500), order)
  end)

  it("fuse, so that an estimate allocates nothing", function()
    local rng, n, inside = cl.random.generator(1), 1 << 22, nil
    local moved = support.cost(function() inside = (rng:uniform(n) ^ 2 + rng:uniform(n) ^ 2):lt(1):mean() end)
    same(math.pi, 4 * inside, 1e-3)
    assert.is_true(moved.live_bytes + moved.pooled_bytes < n / 4)
  end)

  it("refuse bad arguments, and then go on as if never asked", function()
    local rng = cl.random.generator(5)
    fails(function() rng:uniform(3, {low = 2, high = 1}) end, "uniform: ", "low = 2.0 to high = 1.0")
    fails(function() rng:normal(3, {std = -1}) end, "normal: std must not be negative")
    fails(function() rng:normal(3, "int32") end, "must be a float dtype")
    fails(function() rng:integers(3, 6, 1) end, "integers: the range from 6 to 1 is empty")
    fails(function() rng:integers(3, 0, 256, "uint8") end, "does not fit in uint8")
    fails(function() rng.uniform(3) end, "expected the generator itself")
    fails(function() cl.random.generator(0.5) end, "the seed must be an integer")
    same(cl.random.generator(5):uniform(3), rng:uniform(3))
    rng:free()
    fails(function() rng:uniform(3) end, "has been freed")
  end)
end)
