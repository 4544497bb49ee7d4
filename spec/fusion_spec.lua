local cl = require "clua"
local support = require "spec.support"
local same, cost, sample = support.same, support.cost, support.sample

describe("fusion", function()
  it("makes one launch of an expression, and one kernel for all its scalars and sizes", function()
    local function go(n, k)
      local a, b = sample(n), sample(n, "float32", 2)
      return cost(function() (cl.exp(a * k) + b * b - 1):eval() end)
    end
    assert.equal(1, go(4096, 0.25).launches)
    assert.equal(0, go(1001, 0.75).programs)
    assert.matches("exp(", cl.explain(cl.exp(sample(4))), 1, true)
  end)

  it("goes through a reshape and a broadcast, and into a reduction", function()
    local a = sample(1 << 12)
    collectgarbage()
    local moved = cost(function() ((a * 2):reshape {-1, 1} - a):abs():max() end)
    assert.is_true(moved.launches <= 2 and moved.live_bytes + moved.pooled_bytes < 1 << 20)
  end)

  it("never changes an element's bits", function()
    local function formula(a) return (cl.exp(a * 0.1 + 1) * a + 0.3) / 3 end
    local a = sample(203)
    local fused, reversed = formula(a):tobytes(), formula(a:flip()):flip():tobytes()
    cl.configure {eager = true}
    finally(function() cl.configure {eager = false} end)
    assert.equal(6, cost(function() assert.equal(fused, formula(a):tobytes()) end).launches)
    assert.equal(fused, reversed)
  end)

  it("tells apart graphs that differ only in what they share", function()
    local x, y, z = cl.array {2.0}, cl.array {4.0}, cl.array {7.0}
    local s, t = x + y, x + z
    assert.equal(45, (s * t - t):item())
    s, t = x + y, x + z
    assert.equal(48, (s * t - s):item())
  end)

  it("computes a costly small operand once, before it is broadcast", function()
    local big, row = cl.empty {256, 256}, cl.exp(sample(256))
    assert.is_nil(cl.explain(big * row):find("exp(", 1, true))
  end)

  it("keeps a long kernel's values within a small stack", function()
    local script = [[
      local z, found = cl.ones(32, "complex128"):eval(), cl.zeros({2, 1 << 14}, "bool"):eval()
      for k = 1, 12 do found = found | z[{{k, k + 1}}]:reshape {2, 1}:eq(0) end
      print(found:any(1)[1])]]
    assert.equal("false\n", (support.shell("ulimit -s 2048 && clua -e " .. support.quote(script))))
  end)

  it("takes more inputs and scalars than fit among a kernel's arguments", function()
    local total, want = cl.array({0}, "float64"), 0
    for k = 1, 45 do total, want = total + cl.array({k}, "float64") * k, want + k * k end
    assert.equal(want, total:item())
  end)
end)

describe("a loop", function()
  it("that never evaluates settles on a few kernels", function()
    local x, v, host_x, host_v = cl.array {1}, cl.array {0}, 1, 0
    local function steps(count)
      for _ = 1, count do
        v, host_v = v - x * 3 + 1, host_v - host_x * 3 + 1
        x, host_x = x + v ~ 5, host_x + host_v ~ 5
      end
    end
    assert.is_true(cost(function() steps(200) end).programs <= 4)
    assert.equal(0, cost(function() steps(3000) end).programs)
    assert.equal(host_x, x:item())
  end)

  it("that looks at each step does too", function()
    local x = sample(64) * 0
    assert.is_true(cost(function()
      for step = 1, 100 do
        x = x + 1
        assert.equal(64 * step, x:sum())
      end
    end).programs <= 6)
  end)

  it("that looks through a reshape, or starts from a broadcast, does too", function()
    local row = cl.ones(600):eval()
    for _, start in ipairs {cl.ones {8, 8}:eval(), row:reshape {600, 1} * row} do
      local x, want = start, 1
      local function steps(count)
        for _ = 1, count do
          x, want = x + 1, want + 1
          assert.equal(want, x:ravel():max())
        end
      end
      steps(12)
      assert.equal(0, cost(function() steps(40) end).programs)
    end
  end)

  it("that reshapes in each step does too", function()
    local x, want = cl.ones(64):eval(), 1
    local function steps(count)
      for _ = 1, count do
        x, want = (x:reshape {8, 8} + 1):ravel() + 1, want + 2
        assert.equal(want, x:max())
      end
    end
    steps(8)
    assert.equal(0, cost(function() steps(40) end).programs)
  end)

  it("whose variable goes into a costly small operand does too", function()
    local image, weights = cl.ones {256, 64}:eval(), cl.ones(64):eval()
    local function steps(count)
      for _ = 1, count do
        weights = weights * 0.5
        cl.eval(image * cl.exp(weights))
      end
    end
    steps(6)
    assert.equal(0, cost(function() steps(20) end).programs)
    assert.equal(0.5 ^ 26, weights[1])
  end)

  it("stays in bounded memory without free", function()
    local x, worst = cl.zeros(1 << 22):eval(), 0
    for _ = 1, 150 do
      x = (x + 1):eval()
      worst = math.max(worst, cl.stats().live_bytes + cl.stats().pooled_bytes)
    end
    assert.equal(150, x[1])
    assert.is_true(worst < 1 << 30)
  end)
end)

describe("a write", function()
  it("leaves pending expressions the values that they were given", function()
    local a = cl.array {1.0, 2, 3, 4}
    local whole, odd, untouched = a * 2, a[{{1, -1, 2}}] * 2, a[{{4, 4}}] * 2
    a[3] = 50
    local later = a * 2
    a:fill(0)
    same({{2, 4, 6, 8}, {2, 6}, {8}, {2, 4, 100, 8}},
      {whole:totable(), odd:totable(), untouched:totable(), later:totable()})
  end)

  it("is right when its two sides overlap", function()
    local v, m = cl.array {1.0, 2, 3, 4, 5}, cl.array {{1.0, 2}, {3, 4}}
    v[{{2, -1}}] = v[{{1, -2}}]
    same({1, 1, 2, 3, 4}, v)
    same({4, 3, 2, 1, 1}, v:assign(v:flip()))
    same({{2, 5}, {5, 8}}, m:assign(m + m.T))
  end)

  it("in place is one launch and no copy", function()
    local a, b = sample(4096), sample(4096)
    local moved = cost(function() for _ = 1, 10 do a:assign(a * 0.5 + b) end end)
    assert.same({10, 0}, {moved.launches, moved.copied_bytes})
  end)

  it("to each row in turn does not copy the array each time", function()
    local m = cl.ones {1500, 100}:eval()
    collectgarbage "stop"
    finally(function() collectgarbage "restart" end)
    local moved = cost(function() for i = 2, #m do m[i] = m[i] + m[i - 1] end end)
    assert.equal(1500, m[{-1, 7}])
    assert.is_true(moved.copied_bytes <= 16 * m.nbytes)
  end)

  it("to a copy does not reach the original", function()
    local a = cl.array {1.0, 2}
    local pending = a + 0
    for _, copy in ipairs {a:copy(), a:astype "float32", cl.array(a), pending:copy()} do copy[1] = 9 end
    same({{1, 2}, {1, 2}}, {a:totable(), pending:totable()})
  end)
end)

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("the " .. tuning .. " tuning", function()
    -- Each element of the grid is its own place in memory, so a view's elements say where they came from.
    local grid = {}
    for k = 1, 140 * 200 do grid[k] = k - 1 end
    local base = cl.array(grid, "int32"):reshape {140, 200}

    local function places(view)
      local list, shape, strides = {}, view.shape, view.strides
      for i = 0, shape[1] - 1 do
        for j = 0, shape[2] - 1 do list[#list + 1] = view.offset + i * strides[1] + j * strides[2] end
      end
      return list
    end

    local function check(left, right)
      local want, other = places(left), places(right)
      for k = 1, #want do want[k] = want[k] * 3 + other[k] end
      same(want, (left * 3 + right):eval():reshape(-1))
    end

    it("reads views of every kind", function()
      support.tuned(tuning, function()
        for _, size in ipairs {{72, 68}, {67, 131}, {139, 3}} do
          local corner = base[{{1, size[1]}, {1, size[2]}}]
          check(corner, base[{{2, size[1] + 1}, {2, size[2] + 1}}])
          check(corner[{{-1, 1, -1}, {-1, 1, -1}}], base[{{1, size[1]}, {5, 5}}]:broadcast_to(size))
          check(corner, base.T[{{1, size[1]}, {1, size[2]}}])
        end
      end)
    end)

    it("writes a view's elements and no others", function()
      support.tuned(tuning, function()
        for _, columns in ipairs {{5, 196}, {2, 198}, {190, 3, -2}} do
          local m, want = base:copy(), table.move(grid, 1, #grid, 1, {})
          m[{{2, -2}, columns}] = -1
          for _, place in ipairs(places(m[{{2, -2}, columns}])) do want[place + 1] = -1 end
          same(want, m:reshape(-1))
        end
      end)
    end)
  end)
end
