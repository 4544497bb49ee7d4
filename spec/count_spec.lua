local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local function by_edges(values, edges, weights)
  local counts = {}
  for bin = 1, #edges - 1 do counts[bin] = 0 end
  for k, x in ipairs(values) do
    local low, high = 1, #counts
    while low < high do
      local middle = (low + high + 1) // 2
      if edges[middle] <= x then low = middle else high = middle - 1 end
    end
    if x >= edges[1] and x <= edges[#edges] then counts[low] = counts[low] + (weights and weights[k] or 1) end
  end
  return counts
end

describe("histogram", function()
  for _, tuning in ipairs {"cpu", "gpu"} do
    it("counts and weighs with few bins and many, in the " .. tuning .. " shape", function()
      support.tuned(tuning, function()
        for _, case in ipairs {{0, 3}, {1, 1}, {1025, 256}, {40001, 7}, {40001, 3000}, {9001, 20000}} do
          local a, weights = sample(case[1]), sample(case[1], "float32", 2)
          local counts, edges = a:histogram {bins = case[2], range = {-7, 7.5}}
          same(by_edges(a:totable(), edges:totable()), counts)
          counts = a:histogram {bins = case[2], range = {-7, 7.5}, weights = weights}
          same(by_edges(a:totable(), edges:totable(), weights:totable()), counts)
          assert.equal("float32", counts.dtype)
        end
      end)
    end)

    it("counts a broadcast and transposed expression, in the " .. tuning .. " shape", function()
      support.tuned(tuning, function()
        local a = sample {37, 53}.T + sample(37)
        local counts, edges = a:histogram {range = {-9, 9}}
        same(by_edges(a:ravel():totable(), edges:totable()), counts)
      end)
    end)
  end

  it("puts a value on an edge into the bin to its right, but for the last", function()
    for _, range in ipairs {{0, 1}, {-0.3, 0.7}, {1000, 1000.1}, {-1e38, 3e38}, {0, 1e-36}} do
      local _, edges = cl.empty(0):histogram {bins = 100, range = range}
      local counts = edges:histogram {bins = 100, range = range}:totable()
      for bin, count in ipairs(counts) do assert.equal(bin < 100 and 1 or 2, count) end
    end
  end)

  it("finds its own range, and skips NaN within a given one", function()
    local counts, edges = cl.array {1.0, 2, 2, 5}:histogram {bins = 4}
    same({1, 2, 0, 1}, counts)
    same({1, 2, 3, 4, 5}, edges)
    same({2.5, 3, 3.5}, select(2, cl.array {3.0}:histogram {bins = 2}))
    same({1}, cl.array {0 / 0, 1, math.huge}:histogram {bins = 1, range = {0, 2}}:totable())
  end)

  it("takes listed edges, and gives a density", function()
    local a = cl.array {0.0, 1, 1, 4, 9}
    same({1, 0, 3}, a:histogram {bins = {0, 1, 1, 4}}:totable())
    same({0.25, 0.25}, a:histogram {bins = cl.array {0, 1, 4}, density = true}:totable())
    same({3, 2}, a:histogram {bins = {-math.huge, 2, math.huge}}:totable())
  end)

  it("counts large integers exactly", function()
    local base = 1700000000
    same({2, 2}, cl.array {base, base + 1, base + 2, base + 3}:histogram {bins = 2}:totable())
  end)

  it("has float64 edges only where float32 would move one", function()
    local function dtype_of(bins, range) return select(2, cl.empty(0):histogram {bins = bins, range = range}).dtype end
    assert.same({"float32", "float32"}, {dtype_of(65536, {0, 65536}), dtype_of {0.1, 1}})
    assert.same({"float64", "float64"}, {dtype_of(100, {1000, 1000.1}), dtype_of {1700000001, 1700000002}})
  end)

  it("gives timestamps edges and a density that agree with their counts", function()
    for _, ticks in ipairs {1, 1000000007} do
      local listed = {}
      for k = 1, 600 do listed[k] = (1700000000 + k) * ticks end
      local times = cl.array(listed)
      local counts, edges = times:histogram(6)
      same({100, 100, 100, 100, 100, 100}, counts)
      same(counts, (times:histogram {bins = edges}))
      for _, height in ipairs(times:histogram {bins = 6, density = true}:totable()) do
        same(1, height * 599 * ticks, 1e-6)
      end
    end
    fails(function() cl.array {1 << 60, (1 << 60) + 9}:histogram() end, "10 bins are too many for the range")
  end)

  it("keeps long sums of weights accurate, and makes no temporary", function()
    local ones, counts = cl.ones(1):eval():broadcast_to(20000000), nil
    local moved = support.cost(function() counts = (ones * 2):histogram {bins = 2, range = {0, 2}, weights = ones} end)
    same({0, 20000000}, counts)
    assert.is_true(moved.live_bytes + moved.pooled_bytes < 1 << 20)
  end)

  it("refuses bad bins", function()
    local a = cl.array {1, 0 / 0}
    fails(function() a:histogram() end, "histogram: the range of the values", "not finite")
    fails(function() a:histogram {bins = 0} end, "bins must be at least 1")
    fails(function() a:histogram {bins = 1 << 40} end, "bins must be at most")
    fails(function() a:histogram {bins = {1, 3, 2}} end, "2 follows 3")
    fails(function() a:histogram {range = {2, 1}} end, "range must not fall")
    fails(function() a:histogram {range = {1, 2}, weights = {1}} end, "weights must have shape (2), got (1)")
  end)
end)

describe("histogram2d", function()
  it("counts points, with x along the first axis", function()
    local x, y = cl.array {0.0, 0, 2, 1, 9}, cl.array {0.0, 3, 3, -1, 1}
    local counts, x_edges, y_edges = cl.histogram2d(x, y, {bins = {2, {0, 1, 2, 3}}, range = {{0, 2}}})
    same({{1, 0, 1}, {0, 0, 1}}, counts)
    same({{0, 1, 2}, {0, 1, 2, 3}}, {x_edges:totable(), y_edges:totable()})
    fails(function() cl.histogram2d(x, y, {range = {0, 1}}) end, "{{x_low, x_high}, {y_low, y_high}}")
  end)
end)

describe("bincount", function()
  it("counts from zero", function()
    same({1, 0, 2, 0}, cl.array {2, 0, 2}:bincount {minlength = 4})
    same({0}, cl.empty(0, "int64"):bincount().shape)
  end)

  it("widens narrow weights as sum does", function()
    local a = cl.array {1, 1, 0}
    local sums = a:bincount {weights = cl.array({60000, 60000, 5}, "uint16")}
    assert.same({{5, 120000}, "uint64"}, {sums:totable(), sums.dtype})
  end)

  it("sums integer and complex weights", function()
    local a = cl.array {1, 1, 0}
    for _, tuning in ipairs {"cpu", "gpu"} do
      support.tuned(tuning, function() same({-5, (1 << 60) - 1}, a:bincount {weights = {1 << 60, -1, -5}}) end)
    end
    same({3, cl.complex(1, 2)}, a:bincount {weights = {1, cl.complex(0, 2), 3}})
  end)

  it("refuses values that have no bin", function()
    fails(function() cl.array {1, -2}:bincount() end, "must not be negative, got -2")
    fails(function() cl.array {1 << 40}:bincount() end, "must be below")
    fails(function() cl.array {0.5}:bincount() end, "must be integers")
  end)
end)
