local cl = require "clua"
local support = require "spec.support"
local same, fails, cost, sample = support.same, support.fails, support.cost, support.sample

-- The compiled function, and one that says how often it has been recorded.
local function counted(f)
  local runs = 0
  return cl.compile(function(...)
    runs = runs + 1
    return f(...)
  end), function() return runs end
end

describe("a compiled function is recorded", function()
  it("once for each shape, dtype, sharing and other value", function()
    local f, runs = counted(function(x, y, k) return x * k + y end)
    local x, y = cl.array {1.0, 2}, cl.array {3.0, 4}
    for _, call in ipairs {{x, y, 2}, {y, x, 2}, {x, x, 2}, {x, y, 2.0}, {x, y, 3}, {x, cl.array {1.0}, 3},
      {y, y, 2}} do
      same(call[1] * call[3] + call[2], f(table.unpack(call)))
    end
    assert.equal(5, runs())
  end)

  it("once for all views and pending arrays of a shape", function()
    local f, runs = counted(function(x) return x + 1 end)
    local m = cl.array {{1.0, 2}, {3, 4}}
    for _, view in ipairs {m[1], m[2], m.T[2], m[1]:flip(), m[2] * 2, cl.zeros(2)} do same(view + 1, f(view)) end
    assert.equal(1, runs())
  end)

  it("once for tables with the same keys", function()
    local f, runs = counted(function(t) return t.a + t.b end)
    local late = {b = cl.array {1.0}, c = 1, d = 2}
    late.a, late.c, late.d = cl.array {2.0}, nil, nil
    same({{3}, {7}}, {f(late):totable(), f {a = cl.array {3.0}, b = cl.array {4.0}}:totable()})
    assert.equal(1, runs())
  end)

  it("again once 32 others have been used since, which a profile shows", function()
    local f, runs = counted(function(k) return k end)
    for k = 1, 33 do f(k) end
    f(2)
    assert.equal(33, runs())
    f(1)
    assert.equal(34, runs())
    local output = support.shell [[clua --profile -e "local f = cl.compile(cl.abs)
      for k = 1, 5 do f(cl.empty(0), nil) f(cl.empty {0, k}) end"]]
    assert.matches(":2: a compiled function was recorded 6 times\n", output)
  end)

  it("never if the setting is eager", function()
    local f, runs = counted(function(x) return x:gt(0):any() end)
    cl.configure {eager = true}
    finally(function() cl.configure {eager = false} end)
    assert.same({true, true, 2}, {f(cl.ones(2)), f(cl.ones(2)), runs()})
  end)
end)

describe("a compiled function returns", function()
  it("numbers, tables and other values as the function does", function()
    local Class, x = {}, cl.array {1.0, 5, 3}
    local f = cl.compile(function(a)
      local result = setmetatable({mean = a:sum() / #a, top = a[a:argmax()], place = a:argmax(),
        root = cl.sqrt(a[1])}, Class)
      result.self = result
      return result, nil, "text", a
    end)
    f(x)
    local result, nothing, text, given = f(x)
    assert.same({3.0, 5.0, 2, {}, "text"}, {result.mean, result.top, result.place, result.root.shape, nothing or text})
    assert.is_true(rawequal(result.self, result) and getmetatable(result) == Class and rawequal(given, x))
  end)

  it("fresh memory each time, and views that share it", function()
    local f = cl.compile(function(x)
      local made, constant = x * 2, cl.array {7.0, 8}
      return made, made[{{2, 2}}], constant, x[{{1, 1}}]
    end)
    local x = cl.array {1.0, 2}
    local made, part, constant, first = f(x)
    part:fill(0)
    constant:fill(0)
    first:fill(5)
    local again, _, untouched = f(x)
    same({{2, 0}, {10, 4}, {7, 8}}, {made:totable(), again:totable(), untouched:totable()})
  end)
end)

describe("a compiled function's effects", function()
  it("reach arguments, whatever their views, and spare what was written before", function()
    local f, m = cl.compile(function(row) row[{{2, -1}}] = row[{{1, -2}}] + row[{{2, -1}}] end), cl.ones {3, 3}
    local whole, before = cl.ones(3), m * 1
    for _, view in ipairs {m[1], m[1], m[{{}, 3}], whole} do f(view) end
    same({{{1, 3, 4}, {1, 1, 5}, {1, 1, 2}}, {1, 2, 2}, 9}, {m:totable(), whole:totable(), before:sum()})
  end)

  it("reach captured arrays, which are read as they are at each call", function()
    local total, rate = cl.zeros(2), cl.array {1.0}
    local f = cl.compile(function(x)
      local old = total:copy()
      total:assign(total + rate * x)
      return old
    end)
    f(cl.ones(2))
    rate:fill(10)
    local old = f(cl.ones(2))
    old[1] = 0
    same({{0, 1}, {11, 11}}, {old:totable(), total:totable()})
  end)

  it("are right when an argument shares memory with another, or with a captured array", function()
    local shared = cl.array {1.0, 2, 3}
    local f = cl.compile(function(a, b)
      a:assign(a + 1)
      return b + shared[{{1, 2}}]
    end)
    local other = cl.array {1.0, 2, 3}
    same({4, 5}, f(other[{{1, 2}}], other[{{2, 3}}]))
    same({4, 5}, f(shared[{{1, 2}}], cl.array {2.0, 2}))
    same({{2, 3, 3}, {2, 3, 3}}, {other:totable(), shared:totable()})
  end)

  it("reach the fields of tables", function()
    local f, state = cl.compile(function(s) s.x, s.old = s.x * 2, s.x end), {x = cl.array {1.0}}
    for _ = 1, 4 do f(state) end
    same({{16}, {8}}, {state.x:totable(), state.old:totable()})
  end)

  it("start afresh in what it uploads", function()
    local f = cl.compile(function(x)
      local sums = cl.array {1.0, 2}
      sums[1] = sums[1] + x[1]
      return sums * 1
    end)
    f(cl.array {5.0})
    same({4, 2}, f(cl.array {3.0}))
  end)

  it("move a generator on, and not one that it makes", function()
    local plain, recorded = cl.random.generator(5), cl.random.generator(5)
    local function draw(rng) return rng:uniform(9) + rng:uniform(9) + cl.random.generator(1):uniform(9) end
    local compiled = cl.compile(draw)
    for _ = 1, 3 do
      same(draw(plain), compiled(recorded))
      same(plain:uniform(9), recorded:uniform(9))
    end
  end)
end)

describe("a compiled function records", function()
  it("kernels, buffers, sorts, filters, transforms, products and other compiled functions", function()
    local program = cl.program [[kernel void scale(global float *x, float k, read_only image2d_t picture) {
      x[get_global_id(0)] *= k * read_imagef(picture, (int2)(0, 0)).x;
    }]]
    local picture, inner = cl.image(cl.array {{2.0}}), cl.compile(function(a) return a:matmul(a.T) end)
    local function f(x)
      local y = x:sort()
      program.scale(256, y[2], 3, picture):wait()
      y.buffer:fill(0, {size = 8})
      y.buffer:write(("f"):pack(4), {offset = 8})
      return inner(cl.fft.irfft(cl.fft.rfft(cl.ndimage.uniform_filter(y))))
    end
    local compiled, x = cl.compile(f), sample({160, 256}, "float32", 2)
    compiled(sample {160, 256})
    assert.equal(f(x):tobytes(), compiled(x):tobytes())
  end)

  it("no work whose result is unused, and reuses memory", function()
    local x = sample(1 << 14)
    local f = cl.compile(function(a)
      a:sort()
      for _ = 1, 20 do a = (a + 1):eval() end
      return a
    end)
    f(x):free()
    cl.current():trim()
    local moved = cost(function() f(x):free() end)
    assert.same({20, 0, 2 * x.nbytes}, {moved.launches, moved.programs, moved.live_bytes + moved.pooled_bytes})
  end)

  it("checks that fail when a result is read", function()
    local count = cl.compile(function(a) return a:bincount {minlength = 3} end)
    local solve = cl.compile(cl.linalg.solve)
    same({1, 0, 2}, count(cl.array {2, 0, 2}))
    fails(function() count(cl.array {2, 3, 2}):totable() end, "the value 3", "minlength of 3")
    same({1, 1}, solve(cl.eye(2), cl.ones(2)))
    fails(function() solve(cl.ones {2, 2}, cl.ones(2)):totable() end, "singular")
  end)
end)

describe("while a function is recorded", function()
  it("whatever needs a value is refused", function()
    local x = cl.array {1.0, 2}
    for _, read in ipairs {tostring, cl.any, cl.nonzero, cl.unique, cl.histogram, x.totable, x.tobytes,
      function(a) return a:sum():item() end, function(a) return a:sum() > 0 end,
      function() return x.buffer:read() end} do
      fails(function() cl.compile(function(a) read(a) end)(x) end, "cl.compile")
    end
  end)

  it("an error leaves nothing behind", function()
    local total, rng, x, fault = cl.ones(2), cl.random.generator(1), cl.ones(2), true
    local f = cl.compile(function(a)
      total:assign(total + rng:uniform(2) * 0 + 1)
      a[1] = 7
      if fault then error "mine" end
    end)
    assert.has_error(function() f(x) end)
    same({{1, 1}, {1, 1}, 2}, {total:totable(), x:totable(), x:sum()})
    same(cl.random.generator(1):uniform(2), rng:uniform(2))
    fault = false
    f(x)
    same({{2, 2}, {7, 1}}, {total:totable(), x:totable()})
  end)

  it("an array that is kept by other means has no values after", function()
    local kept
    cl.compile(function(x) kept = x + 1 end)(cl.ones(2))
    fails(function() kept:totable() end, "left behind", "return it")
    fails(function() cl.compile(function() return kept * 2 end)() end, "left behind")
  end)

  it("computes with elements and totals as with Lua numbers", function()
    local pixels, z = cl.array({200, 100}, "uint8"), cl.array {cl.complex(1, 2), cl.complex(3, 4)}
    local f = cl.compile(function(a, b) return a[1] + a[2], a[2] - a:max(), b:sum().im end)
    assert.same({300, -100, 6}, {f(pixels, z)})
    fails(function() cl.compile(function(a) return cl.zeros(a:argmax()) end)(pixels) end, "cl.compile")
    fails(function() cl.compile(function(m) m[m[1]:argmin()]:fill(0) end)(cl.ones {2, 2}) end, "read-only")
    fails(cl.compile(function() return cl.random.generator():uniform(2) end), "make the generator outside")
  end)

  it("returns views of an argument that is itself a view", function()
    local m, front = cl.ones {2, 3}, cl.compile(function(row) return row[{{1, 2}}] end)
    front(m[2]):fill(0)
    front(m[1]):fill(5)
    same({{5, 5, 1}, {0, 0, 1}}, m)
  end)

  it("takes tables whatever their order, and with arrays for keys", function()
    local runs, a, b, forwards, backwards = 0, cl.array {1, 2}, cl.array {3, 4}, {}, {}
    for k = 1, 40 do forwards["k" .. k], backwards["k" .. 41 - k] = k, 41 - k end
    local f = cl.compile(function(settings, x, rates)
      runs = runs + 1
      return x * settings.k40 * rates[x]
    end)
    same({80, 160}, f(forwards, a, {[a] = 2}))
    same({80, 160}, f(backwards, a, {[a] = 2}))
    assert.equal(1, runs)
    same({360, 480}, f(backwards, b, {[b] = 3}))
  end)
end)
