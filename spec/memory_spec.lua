local cl = require "clua"
local support = require "spec.support"

local MB = 1 << 20

local function held()
  local stats = cl.stats()
  return stats.live_bytes + stats.pooled_bytes
end

-- The most that the context holds while a loop drops buffers that have lived for three turns.
local function worst_of_loop(turns, size_at)
  local recent, worst = {}, 0
  for turn = 1, turns do
    recent[turn % 3] = cl.buffer(size_at(turn))
    worst = math.max(worst, held())
  end
  assert.equal(size_at(turns), recent[turns % 3].size)
  return worst
end

describe("device memory", function()
  local outer
  before_each(function() outer = cl.use(cl.context()) end)
  after_each(function()
    cl.configure {memory_limit = os.getenv "CLUA_MEMORY_LIMIT" or 0}
    cl.use(outer)
    collectgarbage()
  end)

  it("that a table would need is refused before the table is read", function()
    cl.configure {memory_limit = "100M"}
    local row, rows = {}, {}
    for k = 1, 1 << 13 do
      row[k] = 0.5
      rows[k] = row
    end
    row[2] = "never reached"
    support.fails(function() cl.array(rows) end, "268435456 bytes wanted", "memory_limit")
  end)

  it("is not refused for a table of floats that starts with an integer", function()
    cl.configure {memory_limit = "6M"}
    local values = {0}
    for k = 2, 1 << 20 do values[k] = 0.5 end
    assert.equal(4 * MB, cl.array(values).nbytes)
  end)

  it("is counted, pooled, reused and trimmed", function()
    cl.buffer(MB):free()
    assert.same({0, MB, MB}, {cl.stats().live_bytes, cl.stats().pooled_bytes, cl.stats().peak_bytes})
    local again = cl.buffer(MB - 100)
    assert.same({MB, 0}, {cl.stats().live_bytes, cl.stats().pooled_bytes})
    again:free()
    cl.current():trim()
    assert.equal(0, held())
  end)

  it("is rounded up by under 2% for large sizes", function()
    for _, size in ipairs {MB // 4 + 1, MB + 1, 3 * MB - 1, 64 * MB + 1, 100000007} do
      local _ <close> = cl.buffer(size)
      assert.is_true(cl.stats().live_bytes >= size and cl.stats().live_bytes < size * 1.02)
    end
  end)

  it("at its limit is trimmed, then collected, then refused with the sizes", function()
    cl.configure {memory_limit = "8M"}
    local kept = cl.buffer(("x"):rep(4 * MB))
    for turn = 1, 20 do
      cl.buffer(2 * MB + turn * 50000)
      assert.is_true(held() <= 8 * MB)
    end
    support.fails(function() cl.buffer(5 * MB) end, "5242880 bytes wanted", "4194304 in use", "memory_limit of 8388608")
    support.fails(function() cl.image {shape = {2048, 1024}} end, "8388608 bytes wanted")
    assert.equal("xx", kept:read {size = 2})
  end)

  it("at its limit collects dead arrays, even with the collector stopped, and leaves a refused one usable", function()
    cl.configure {memory_limit = "8M"}
    collectgarbage "stop"
    finally(function() collectgarbage "restart" end)
    local kept = cl.full(3 * MB // 4, 1, "int32"):eval()
    for turn = 1, 10 do assert.equal(1 + turn, (kept + turn):eval()[-1]) end
    local other, refused = (kept + 1):eval(), kept + 2
    support.fails(function() refused:eval() end, "3145728 bytes wanted", "in use", "memory_limit of 8388608")
    other:free()
    assert.equal(3, refused:eval()[-1])
  end)

  it("refuses absurd sizes at once", function()
    support.fails(function() cl.buffer(math.maxinteger) end, "out of device memory")
    cl.configure {memory_limit = math.maxinteger}
    support.fails(function() cl.buffer(1 << 60) end, "largest buffer")
  end)

  for _, mode in ipairs {"incremental", "generational"} do
    it("stays bounded in a loop, with the collector " .. mode, function()
      local before = collectgarbage(mode)
      finally(function() collectgarbage(before) end)
      assert.is_true(worst_of_loop(300, function() return 32 * MB end) < 1024 * MB)
      assert.is_true(worst_of_loop(300, function(turn) return 8 * MB + turn * 200000 end) < 2048 * MB)
    end)
  end

  it("stays bounded beside a large Lua heap", function()
    local heap = {}
    for k = 1, 500000 do heap[k] = {k} end
    local bound = (cl.current().device.type == "cpu" and 16 or 256) * collectgarbage "count" * 1024
    assert.is_true(worst_of_loop(1000, function() return 32 * MB end) < bound + 256 * MB)
    assert.equal(500000, #heap)
  end)

  it("can be taken in a finalizer", function()
    local seen
    setmetatable({}, {__gc = function()
      for _ = 1, 4 do cl.buffer(40 * MB) end
      seen = cl.buffer("late"):read()
    end})
    collectgarbage()
    collectgarbage()
    assert.equal("late", seen)
    assert.equal(0, cl.stats().live_bytes)
  end)
end)
