-- Means, spreads and quantiles of integers that have more digits than a float.
local cl = require "clua"
local support = require "spec.support"
local same = support.same

local SECONDS, NANOSECONDS, DOUBLE = 1700000000, 1700000000123456789, 0x1p-51
local LEAST, GREATEST = math.mininteger, math.maxinteger

local function single(x) return (("f"):unpack(("f"):pack(x))) end

describe("a total of integers has a double's precision:", function()
  it("the mean", function()
    local function mean(list) return cl.array(list):mean() end
    assert.same({SECONDS + 5.0, 7 / 3, -1 / 3}, {mean {SECONDS + 1, SECONDS + 3, SECONDS + 11}, mean {1, 2, 4},
      mean {LEAST, GREATEST, 0}})
    assert.equal(0x1p63, mean {GREATEST, GREATEST, GREATEST})
    assert.equal(0x1p64, cl.array({-1, -2, -3}, "uint64"):nanmean())
  end)

  for _, tuning in ipairs {"cpu", "gpu"} do
    it("the variance, in the " .. tuning .. " shape", function()
      support.tuned(tuning, function()
        same(14 / 9, cl.array {NANOSECONDS, NANOSECONDS + 1, NANOSECONDS + 3}:var(), DOUBLE)
        same(math.sqrt(2 / 3) * 0x1p63, cl.array {LEAST, 0, GREATEST}:std(), DOUBLE)
        same((0x1p40 + 1) ^ 2, cl.array {-(1 << 40) - 1, 0, (1 << 40) + 1}:var {ddof = 1}, DOUBLE)
      end)
    end)
  end

  it("the variance of bytes", function()
    same(255 ^ 2 * 2 / 9, cl.array({0, 255, 255}, "uint8"):var(), DOUBLE)
  end)

  it("the median and other quantiles", function()
    assert.equal(SECONDS + 2.5, cl.array {SECONDS + 4, SECONDS + 1}:median())
    assert.equal(-0.5, cl.array {LEAST, GREATEST}:median())
    assert.equal(SECONDS + 3.25, cl.array {SECONDS + 4, SECONDS + 1}:quantile(0.75))
  end)

  it("also from a compiled function, where it does not widen the arrays beside it", function()
    local mean, centred = cl.compile(function(t, x) return t:mean(), x - t:mean() end)(
      cl.array {SECONDS + 1, SECONDS + 3, SECONDS + 11}, cl.array {0.0})
    assert.same({SECONDS + 5.0, "float32"}, {mean, centred.dtype})
  end)
end)

describe("along an axis, a statistic of integers", function()
  it("is rounded only once, to float32", function()
    local a = cl.array {{LEAST, GREATEST, 8}, {NANOSECONDS, NANOSECONDS + 1, NANOSECONDS + 3}}
    local mean, variance = cl.eval(a:mean(2), a:var(2))
    assert.same({"float32", "float32"}, {mean.dtype, variance.dtype})
    same({single(7 / 3), single(NANOSECONDS)}, mean)
    same({single(0x1p127 / 3), single(14 / 9)}, variance)
  end)
end)
