local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local inf, nan = math.huge, 0 / 0

-- The sums and the running sums down the middle axis of three, as flat lists.
local function sum_on_host(a)
  local slabs, length, columns = table.unpack(a.shape)
  local values, totals, running = a:reshape(-1):totable(), {}, {}
  for k = 1, slabs * columns do totals[k] = 0 end
  for k, x in ipairs(values) do
    local place = (k - 1) // (length * columns) * columns + (k - 1) % columns + 1
    totals[place] = totals[place] + x
    running[k] = totals[place]
  end
  return totals, running
end

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("in the " .. tuning .. " tuning", function()
    local pool = sample(300000, "int32")

    local function check(shapes)
      support.tuned(tuning, function()
        for _, shape in ipairs(shapes) do
          local a = pool[{{1, shape[1] * shape[2] * shape[3]}}]:reshape(shape)
          local totals, running = sum_on_host(a)
          same(totals, a:sum {axis = 2, dtype = "int32"}:reshape(-1))
          same(running, a:cumsum {axis = 2, dtype = "int32"}:reshape(-1))
        end
      end)
    end

    it("one row sums and scans at every awkward length", function()
      local shapes = {}
      for k, length in ipairs {1, 2, 31, 32, 33, 255, 257, 2047, 2048, 2049, 8193, 70001, 300000} do
        shapes[k] = {1, length, 1}
      end
      check(shapes)
    end)

    it("many rows do", function()
      check {{1000, 3, 1}, {300, 20, 1}, {70, 100, 1}, {65, 129, 1}, {3, 70004, 1}}
    end)

    it("columns do", function()
      check {{1, 20001, 3}, {2, 4000, 8}, {3, 100, 131}, {1, 70, 2052}, {500, 2, 2}}
    end)

    it("float sums stay accurate", function()
      support.tuned(tuning, function()
        local tenths = cl.full(20000000, 0.1):eval()
        same(2e6, tenths:sum(), 1e-6)
        same(2e6, tenths:cumsum()[-1], 1e-6)
        same({1e6, 1e6}, tenths:reshape {-1, 2}:sum(1), 1e-6)
      end)
    end)
  end)
end

describe("a reduction", function()
  local t = cl.array {{{1, 8}, {3, 4}, {5, 0}}, {{7, 2}, {8, 10}, {11, 0}}}

  it("takes any axes of any view", function()
    same({18, 25, 16}, t:sum {axis = {1, 3}})
    same({{9, 26}, {12, 12}}, t.T:sum(2))
    same({{{8}}, {{11}}}, t:max {axis = {-1, 2}, keepdims = true})
    assert.same({1, 1, 1}, t:sum {keepdims = true}.shape)
  end)

  it("finds the first extreme, and NaN before all", function()
    assert.equal(6, t:argmin())
    same({{2, 1}, {2, 2}, {2, 1}}, t:argmax(1))
    local x = cl.array {4, nan, -inf, nan}
    same({nan, 2}, {x:max(), x:argmin()})
    same({4, nan, nan, nan}, x:cummin())
  end)

  it("keeps the sign of a negated integer", function()
    local a = sample(4096, "int32")
    assert.equal(-a:max(), (-a):min())
    assert.equal(-a:min(), (-(a + 1000)):max() + 1000)
  end)

  it("wraps int8 before it compares", function()
    local sum = sample(4096, "int8") + sample(4096, "int8", 2)
    local least = sum:min()
    assert.equal(math.min(table.unpack(sum:totable())), least)
  end)

  it("widens integers, and keeps an infinite sum", function()
    local bytes = cl.array({200, 200, 2}, "uint8")
    assert.same({402, 80000, 134}, {bytes:sum(), bytes:prod(), bytes:mean()})
    assert.equal(16777217, cl.array {16777216, 16777218}:mean "int64")
    assert.equal("uint64", bytes:cumsum().dtype)
    assert.equal(inf, cl.array {1, inf, 2}:sum())
    assert.equal(4097 // 4 * 4, cl.ones(4097, "float16"):sum())
  end)

  it("answers questions about truth", function()
    assert.same({true, false, 10}, {t:any(), t:all(), t:count_nonzero()})
  end)

  it("of nothing is neutral, or an error", function()
    local none = cl.empty {0, 3}
    same({0, 0, 0}, none:sum(1))
    same({0, nan}, {none:sum(), none:mean()})
    assert.same({0}, none:max(2).shape)
    assert.same({0, 3}, none:cumsum(1).shape)
    fails(function() return none:max() end, "max", "empty")
    fails(function() return none:argmin(1) end, "empty")
  end)

  it("refuses bad options", function()
    fails(function() return t:sum {axes = 1} end, "sum", "axes")
    fails(function() return t:sum(4) end, "4")
    fails(function() return t:sum {axis = {1, -3}} end, "twice")
    fails(function() return t:sum "int3" end, "int3")
  end)
end)

describe("a scan", function()
  it("can leave each element out of its own result", function()
    same({0, 1, 3, 6}, cl.array {{1, 2}, {3, 4}}:cumsum {exclusive = true})
    same({{1, 1}, {1, 2}}, cl.array {{1, 2}, {3, 4}}:cumprod {axis = 1, exclusive = true})
  end)
end)
