local cl = require "clua"
local laws = require "spec.laws"
local support = require "spec.support"
local same, fails = support.same, support.fails

local N = 20000

local function evenly(count)
  return function(k) return k < count and 1 / count or 0 end
end

-- A wide law is normal to any test, and its counts must take every low bit.
local function assert_wide(counts, mean, variance, name)
  local low_bits = {}
  for k, count in ipairs(counts) do low_bits[k] = count & 63 end
  laws.fits_masses(low_bits, evenly(64), name)
  laws.fits_cdf(counts, laws.normal(mean, variance), name)
end

describe("the distributions", function()
  it("give Poisson counts", function()
    local rng = cl.random.generator(1)
    for _, lam in ipairs {0.003, 0.7, 9.9, 10, 25.5, 3000} do
      laws.fits_masses(rng:poisson(N, lam):totable(), laws.poisson(lam), lam)
    end
    for _, lam in ipairs {1e9, 1e15, 4e18} do assert_wide(rng:poisson(N, lam):totable(), lam, lam, lam) end
    same({0, 0}, rng:poisson(N, 0)[{{1, 2}}])
  end)

  it("give binomial counts", function()
    local rng = cl.random.generator(2)
    for n, p in pairs {[1] = 0.3, [7] = 0.9, [19] = 0.5, [20] = 0.5, [300] = 0.02, [5000] = 0.83} do
      laws.fits_masses(cl.random.generator(n):binomial(N, n, p):totable(), laws.binomial(n, p), n)
    end
    for _, mean in ipairs {2, 40} do
      laws.fits_masses(rng:binomial(N, 2 ^ 53, mean / 2 ^ 53):totable(), laws.poisson(mean), mean)
    end
    assert_wide(rng:binomial(N, 2 ^ 53, 0.7):totable(), 0.7 * 2 ^ 53, 0.21 * 2 ^ 53, "2^53")
    same({(1 << 53) + 1, 0}, {rng:binomial(N, (1 << 53) + 1, 1):totable()[1], rng:binomial(N, 9, 0):totable()[1]})
  end)

  for dtype, least in pairs {float32 = 2 ^ -126, float64 = 2 ^ -1022} do
    it("give gamma and exponential floats in " .. dtype, function()
      local rng = cl.random.generator(3)
      for _, k in ipairs {1e-3, 0.4, 1, 6.5, 300} do
        laws.fits_cdf(rng:gamma(N, k, dtype):totable(), laws.gamma(k), k, least)
      end
      laws.fits_cdf(rng:gamma(N, 1e8, dtype):totable(), laws.normal(1e8, 1e8), "1e8")
      local waits = rng:exponential(N, {scale = 4, dtype = dtype})
      laws.fits_cdf(waits:totable(), function(x) return 1 - math.exp(-x / 4) end, "exponential")
    end)
  end

  it("take an array of parameters, and draw the same in both tunings", function()
    local lam, columns = cl.array {0.5, 40, 2 ^ 40}, {}
    for k, tuning in ipairs {"cpu", "gpu"} do
      columns[k] = support.tuned(tuning, function() return cl.random.generator(4):poisson({500, 3}, lam):totable() end)
    end
    assert.same(columns[1], columns[2])
    assert.same({{0, 51, 1099509762088}, {0, 33, 1099512576455}}, {columns[1][1], columns[1][500]})
  end)

  it("choose with probabilities, or none twice", function()
    local rng, p = cl.random.generator(5), {[0] = 0, 0.1, 0, 0.6, 0.3}
    local chosen = rng:choice(N, 4, {p = table.move(p, 1, 4, 1, {})}):totable()
    laws.fits_masses(chosen, function(k) return p[k] end, "p")
    for _, index in ipairs(chosen) do assert.are_not.equal(2, index) end
    local few, seen = rng:choice(N, 200000, {replace = false}):totable(), {}
    for _, index in ipairs(few) do
      assert.is_true(not seen[index] and index >= 1 and index <= 200000)
      seen[index] = true
    end
    laws.fits_cdf(few, function(x) return x / 200000 end, "few of many")
  end)

  it("refuse bad parameters by name, and then go on as if never asked", function()
    local rng = cl.random.generator(6)
    fails(function() rng:poisson(3, -1) end, "poisson: lam must be from 0 to 4.61e+18, got -1")
    fails(function() rng:poisson(3, cl.array {1, -2.5, 3}) end, "lam must be from 0", "got -2.5")
    fails(function() rng:poisson(3, {1, 2}) end, "lam has shape (2), which does not broadcast to (3)")
    fails(function() rng:gamma(3, 0 / 0) end, "gamma: k must be from 0")
    fails(function() rng:exponential(3, -1) end, "exponential: scale must be from 0")
    fails(function() rng:binomial(3, 2.5, 0.5) end, "binomial: n must be an integer")
    fails(function() rng:binomial(3, 2, 1.5) end, "p must be from 0 to 1, got 1.5")
    fails(function() rng:choice(3, 4, {p = {0.1, 0.2, 0.3, 0.3}}) end, "choice: p must be probabilities that sum to 1")
    fails(function() rng:choice(3, 2, {replace = false}) end, "without replace, 3 cannot be chosen from 2")
    fails(function() rng:choice(3, {}) end, "a is empty")
    assert.same(cl.random.generator(6):state(), rng:state())
  end)

  it("move on in a compiled function, which refuses a bad parameter when it is read", function()
    local rng, plain, lam = cl.random.generator(7), cl.random.generator(7), cl.array {0.5, 40, 2 ^ 40}
    local draw = cl.compile(function(means) return rng:poisson({500, 3}, means) end)
    for _ = 1, 2 do same(plain:poisson({500, 3}, lam), draw(lam)) end
    fails(function() draw(cl.array {0 / 0, -1, math.huge}):totable() end, "the parameter lam")
  end)
end)

describe("a generator's state", function()
  it("resumes bit for bit, also from a file", function()
    local folder <close>, rng = support.folder(), cl.random.generator(-0x123456789ABCDEF)
    rng:uniform(5)
    local states = {rng:state()}
    for k, name in ipairs {"/state.npy", "/state.csv"} do
      cl.save(folder.path .. name, states[1])
      states[k + 1] = cl.load(folder.path .. name)
    end
    local want = rng:poisson(N, 3.5):tobytes()
    for _, state in ipairs(states) do assert.equal(want, cl.random.generator(state):poisson(N, 3.5):tobytes()) end
    fails(function() cl.random.generator {1, 2} end, "generator: a state from rng:state() has 8 integers, got 2")
    fails(function() cl.compile(function() return rng:state() end)() end, "state: cl.compile")
  end)
end)
