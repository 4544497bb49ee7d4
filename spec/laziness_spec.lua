-- What runs, when, and in how much memory. schedule_spec.lua has the plans.
local cl = require "clua"
local support = require "spec.support"
local same, cost, sample = support.same, support.cost, support.sample

-- Runs a script in a process of its own, with that much device memory.
local function within(limit, script)
  local command = ("CLUA_MEMORY_LIMIT=%s clua -e %s"):format(limit, support.quote(script))
  assert.same({"", 0}, {support.shell(command)})
end

describe("pending work", function()
  it("never runs if nobody reads it", function()
    local x = sample {30, 20}
    assert.equal(0, cost(function() return x:sum(1), x:cumsum(2), (x * 2):std(2), x:roll(1):pad(1) end).launches)
  end)

  it("keeps the values of a reduction's input", function()
    local x = cl.array {{1.0, 2}, {3, 4}}
    local totals, running = x:sum(2), x:cumsum(1)
    x:fill(7)
    same({{3, 7}, {{1, 2}, {4, 6}}}, {totals:totable(), running:totable()})
  end)

  it("gives equal results memory of their own", function()
    local x = cl.array {1.0, 2}
    local p, q = cl.eval(x * 2, x * 2)
    p[1] = 9
    same({{9, 4}, {2, 4}}, {p:totable(), q:totable()})
  end)

  it("gives a reduction one value, wherever it was first computed", function()
    local x = cl.sin(sample {8, 5000}):eval()
    local total = x:sum {axis = 2, keepdims = true}
    local inside = (x * 0 + total):eval()
    assert.equal(inside[{{}, 17}]:tobytes(), total:tobytes())
  end)

  it("gives a short sum the same bits in a loop of its own as written out", function()
    local x = cl.sin(sample {50, 16}):eval()
    local inside = (x * 0 + x:sum {axis = 2, keepdims = true}):eval()
    assert.equal(inside[{{}, 1}]:tobytes(), x:sum(2):tobytes())
    assert.equal(0, cost(function()
      for n = 9, 15 do x:ravel()[{{1, 50 * n}}]:reshape {50, n}:sum(2):eval() end
    end).programs)
  end)

  it("may be a scan with only a map after it, or very many equal results", function()
    assert.equal(2 * 5050, (cl.range(100):cumsum() * 2):eval()[-1])
    local x, results = cl.array {1.0, 2}, {}
    for k = 1, 256 do results[k] = x * 2 end
    same({2, 4}, (select(256, cl.eval(table.unpack(results)))))
  end)

  it("is computed only where it is read or printed", function()
    within("16M", [[
      local huge = cl.range(2 ^ 40) * 2
      assert(huge[5] == 10 and huge[-1] == 1 << 41 and tostring(huge):find "2199023255552")]])
  end)

  it("has its indices checked even if their element does not depend on them", function()
    for _, source in ipairs {cl.ones(3), cl.array {5.0}:broadcast_to(3), cl.range(3)} do
      support.fails(function() source[cl.array {1, 4}]:totable() end, "index 4", "out of range")
    end
  end)
end)

describe("a write to a slice", function()
  local inner = {{2, -2}, {2, -2}}

  it("that reads the same slice is one launch and no copy", function()
    local a, b = sample {30, 20}, sample({28, 18}, "float32", 2)
    local want = a[{2, 2}] + b[{1, 1}] * 0.5
    local moved = cost(function() a[inner] = a[inner] + b * 0.5 end)
    assert.same({1, 0, want}, {moved.launches, moved.copied_bytes, a[{2, 2}]})
  end)

  it("that reads its neighbours is too, and keeps the rim", function()
    local a = cl.range(36):reshape {6, 6}:eval()
    local moved = cost(function() a[{{2, -1}}] = a[{{1, -2}}] + a[{{2, -1}}] end)
    assert.same({1, 0}, {moved.launches, moved.copied_bytes})
    same({1, 8, 20, 32, 44, 56}, a[{{}, 1}])
  end)

  it("of a fresh copy uses the kernel that the next does", function()
    local original, b = sample {30, 20}, sample({28, 18}, "float32", 2)
    local a, corner = original:copy(), original[{2, 2}]
    assert.equal(1, cost(function() for _ = 1, 2 do a[inner] = a[inner] - b * b end end).programs)
    same({corner, corner - 2 * b[{1, 1}] ^ 2}, {original[{2, 2}], a[{2, 2}]})
  end)
end)

describe("memory stays bounded", function()
  it("when a loop keeps a row of each step", function()
    within("64M", [[
      local u, rows = cl.zeros {1024, 1024}, {}
      for step = 1, 40 do u:assign(u + 1); rows[step] = u[100]:copy() end
      assert(rows[1][1] == 1 and rows[40][1] == 40)]])
  end)

  it("when it keeps a total of each step", function()
    within("64M", [[
      local u, totals = cl.zeros {1024, 1024}, {}
      for step = 1, 40 do u:assign(u + 1); totals[step] = u:max(2) end
      assert(totals[1][1] == 1 and totals[40][1] == 40)]])
  end)

  it("when many large scans are added up", function()
    within("24M", [[
      local x, total = cl.ones(1 << 20):eval(), 0
      for k = 1, 30 do total = total + (x * k):cummax() end
      assert(total:max() == 465)]])
  end)

  it("when it keeps a pending total of an array that it then writes", function()
    within("8G", [[
      local a, totals = cl.ones(1 << 20):eval(), {}
      for step = 1, 400 do totals[step] = a:max {keepdims = true}; a[{{1, -2}}] = a[{{1, -2}}] + 1 end
      assert(totals[400]:item() == 400 and cl.stats().peak_bytes < 400 << 20)]])
  end)

  it("through 100,000 steps, and one expression of 10,000 operations", function()
    within("4M", [[
      local x, v = cl.zeros(1000, "int32"), cl.ones(1000, "int32")
      for step = 1, 100000 do
        x, v = x + v, v + 0
        if step == 1000 then collectgarbage() HEAP = collectgarbage "count" end
      end
      collectgarbage()
      assert(x[1] == 100000 and collectgarbage "count" < HEAP + 100)
      local total = x
      for k = 1, 5000 do total = total + v * k end
      assert(total[1] == 100000 + 5000 * 5001 // 2 and cl.stats().programs < 12)]])
  end)
end)

describe("a running total of a loop's large results", function()
  it("is stored at the same steps in each run, so later runs build nothing", function()
    within("8G", [[
      local x = cl.range(1 << 21):eval()
      local function run()
        local best, which = cl.zeros_like(x), cl.zeros_like(x)
        for k = 1, 30 do
          local score = (x % 30 * k % 31):eval()
          best, which = best:maximum(score), cl.where(score:gt(best), k, which)
        end
        cl.eval(best, which)
        return best, which
      end
      run()
      local programs = cl.stats().programs
      for garbage = 1, 4 do
        for _ = 1, garbage do cl.empty_like(x):eval() end
        run()
      end
      assert(cl.stats().programs == programs and cl.stats().peak_bytes < 40 * x.nbytes)
      local best, which = run()
      assert(best[2] == 30 and which[2] == 15 and which[30] == 0)]])
  end)

  it("is left pending if it is far larger than they are", function()
    within("64M", [[
      local x, total = cl.ones(1 << 18):eval(), 0
      for k = 1, 12 do total = total + (x * k):eval():expand_dims(2) * x end
      assert(total[{5, 7}] == 78)]])
  end)

  it("is one launch if they were all there before it", function()
    local x, terms, total = cl.ones(1 << 18):eval(), {}, 0
    for k = 1, 12 do terms[k] = (x * k):eval() end
    assert.equal(1, cost(function()
      for _, term in ipairs(terms) do total = total + term end
      total:eval()
    end).launches)
    assert.equal(78, total[-1])
  end)
end)

it("a plan's kernels are built as one program", function()
  local x = sample({300, 200}, "int16")
  local moved = cost(function() cl.eval((x - x:max(1)):sum(1) ~ 3, x[1] // 7) end)
  assert.same({true, 1}, {moved.launches >= 2, moved.programs})
end)
