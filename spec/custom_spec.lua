local cl = require "clua"
local support = require "spec.support"

local same, fails, sample = support.same, support.fails, support.sample

local function map(list, f)
  local mapped = {}
  for k, value in ipairs(list) do mapped[k] = f(value, k) end
  return mapped
end

describe("cl.ufunc", function()
  it("broadcasts, converts and fuses", function()
    local soft = cl.ufunc "typedef float real; static real soft(const real x, real k) { return x / (k + fabs(x)); }"
    local rows, columns, y = cl.array({{1}, {-3}}, "int16"), cl.array {1.0, 5.0}, nil
    assert.equal(1, support.cost(function() y = (soft(rows, columns) * soft(columns, 3)):eval() end).launches)
    assert.equal("float32", y.dtype)
    same({{0.125, 0.625 / 6}, {-0.1875, -0.234375}}, y, 1e-6)
    same(0.25, soft(1, 3):item())
  end)

  it("is the same function to the kernel cache when it is defined again", function()
    local x = cl.array {1.0, 2.0}
    local function apply() return cl.ufunc "float half_of(float x) { return x / 2; }"(x) end
    same({0.5, 1}, apply())
    assert.equal(0, support.cost(function() apply():eval() end).programs)
  end)

  it("keeps each function's names to itself", function()
    local source = [[
      #define STEP %d
      typedef struct { int lo; } Item;
      enum { BASE = 100 };
      constant int table[] = {STEP, 0};
      int combine(int a) { Item item = {a}; return item.lo + table[0]; }
      int clamp(int x) { return combine(x) + BASE; }]]
    local one, two, x = cl.ufunc(source:format(1)), cl.ufunc(source:format(20)), cl.array({0, 1}, "int32")
    assert.equal(322 + 323, one(two(one(x))):sum())
  end)

  it("works on bools and complex numbers, in its arguments' context", function()
    local beyond = cl.ufunc "bool beyond(float2 z, float2 c, bool flip) { return (z.y > c.y + z.x - c.x) != flip; }"
    local other = cl.context(cl.current().device)
    local result = beyond(cl.array({1.0, 3.0}, {context = other}), cl.complex(1, -1), true)
    assert.equal(other, result.context)
    same({false, true}, result)
  end)

  it("reports mistakes in the user's own words", function()
    local x, step = cl.empty(2), cl.ufunc "int step(int x, uchar k) { return x + k; }"
    fails(function() cl.ufunc "float f(float x) {\n  return f(x, 1);\n}"(x) end, "ufunc:", "f:2:", "  return f(x, 1);")
    fails(function() cl.ufunc "x + 1" end, "no function")
    fails(function() cl.ufunc "float f(float *x) { return 0; }" end, "'x' is a pointer")
    fails(function() cl.ufunc "void f(float x) {}" end, "void")
    fails(function() cl.ufunc "float f(void) { return 0; }" end, "at least one")
    fails(function() cl.ufunc "float f(float4 v) { return v.x; }"(x) end, "'v'", "float4")
    fails(function() step(x, 1) end, "'x'", "float32", "astype")
    fails(function() step(1, 256) end, "'k'", "256")
    fails(function() step(1, "2") end, "'k'", "'2'")
    fails(function() step(1) end, "'k' is missing")
    fails(function() step(1, 2, 3) end, "too many")
    step:free()
    fails(function() step(1, 2) end, "freed")
  end)
end)

describe("cl.elementwise", function()
  local axpy = cl.elementwise("real *y, const real *x, real k", "y[i] += k * x[i]", {preamble = "typedef float real;"})

  it("fuses its inputs, and writes through views", function()
    local y, x = cl.array {{1.0, 2.0}, {3.0, 4.0}}, cl.array {10.0, 20.0, 30.0, 40.0}
    assert.equal(1, support.cost(function() axpy(y, x + 1, 2) end).launches)
    local before = y + 0
    axpy(y.T, x, 1)
    same({{33, 74}, {85, 126}}, y)
    same({{23, 44}, {65, 86}}, before)
    axpy(y[2], x, -1)
    same({{33, 74}, {75, 106}}, y)
    axpy(cl.empty(0), cl.empty(0), 1)
  end)

  it("lets code index as it likes", function()
    local turn = cl.elementwise("int *out, const int *a, const int *b, const int *c",
      "out[i] = a[n - 1 - i] + (&b[i])[1]; for (int i = 0; i < 1; i++) out[2] = 100 * c[i] + 32;")
    local out = cl.empty(3, "int32")
    turn(out[{{1, 2}}], cl.array({1, 2}, "int32"), cl.array({10, 20, 30}, "int32"), cl.array({4, 5}, "int32"))
    same({22, 31, 432}, out)
  end)

  it("takes vectors, structs and buffers", function()
    local S = cl.struct("S", {{"k", "char"}, {"v", "float2"}})
    local shift = cl.elementwise("float2 *out, const S *all, S one, float2 v", "out[i] = all[i].v * one.k + v;",
      {preamble = S.source})
    local out = cl.array {0.0, 0.0, 0.0, 0.0, 0.0}
    shift(out[{{2, 5}}], cl.buffer(S:pack {v = {1, 2}} .. S:pack {v = {3, 4}}), S:pack {k = 10}, {0.5, 0.25})
    same({0, 10.5, 20.25, 30.5, 40.25}, out)
  end)

  it("names the parameter or shows the text that is wrong", function()
    local x = cl.empty(4)
    fails(function() axpy(x, cl.empty(3), 1) end, "elementwise:", "'x'", "3 elements", "n is 4")
    fails(function() axpy(x, cl.empty(4, "int32"), 1) end, "'x'", "int32")
    fails(function() axpy(x, cl.empty(4, {context = cl.context()}), 1) end, "'x'", "context")
    fails(function() axpy(cl.empty(1):broadcast_to(4), x, 1) end, "'y'", "read-only")
    fails(function() axpy(1, x, 1) end, "'y'", "got 1")
    fails(function() axpy(x, x, x) end, "'k'", "an array")
    fails(function() axpy(x, x) end, "'k' is missing")
    fails(function() cl.elementwise("float *x, int n", "") end, "'n' is taken")
    fails(function() cl.elementwise("float k", "") end, "an array")
    fails(function() cl.elementwise("float *x, float *x", "") end, "twice")
    fails(function() cl.elementwise("float *x, float", "") end, "cannot read 'float'")
    fails(function() cl.elementwise("float **x", "") end, "one level")
    fails(function() cl.elementwise("float *x", "", {name = "a b"}) end, "'a b'")
    fails(function() cl.elementwise("const float *x", "\nfloat y = x[i] + oops;")(x) end, "operation:2:", "x[i] + oops")
  end)
end)

for _, tuning in ipairs {"cpu", "gpu"} do
  local function tuned(name, body) it(name, function() support.tuned(tuning, body) end) end
  local sizes = {1, 2, 255, 1025, 70001}
  -- The composition of functions x -> k x + c, which does not commute.
  local Line = cl.struct("Line", {{"k", "uint"}, {"c", "uint"}})
  local LINES = "Line combine(Line f, Line g) { return (Line){f.k * g.k, f.c * g.k + g.c}; }"

  local function follow(values, starts)
    local value = 0
    return map(values, function(x, k)
      value = ((starts and starts(k - 1) and 0 or value) * (x | 1) + x) & 0xffffffff
      return value
    end)
  end

  describe("cl.reduction, tuned for a " .. tuning, function()
    tuned("fuses arrays called a and b", function()
      local dot = cl.reduction {dtype = "float32", args = "const float *a, const float *b", map = "a[i] * b[i]",
        reduce = "a + b", neutral = "0"}
      local x = cl.array {1.0, 2.0, 3.0}
      assert.equal(20.0, dot(x, x + 1))
      assert.equal(0.0, dot(cl.empty(0), cl.empty(0) + 1))
    end)

    tuned("keeps the order of structs", function()
      local compose = cl.reduction {dtype = Line, args = "const uint *x", map = "(Line){x[i] | 1, x[i]}",
        reduce = "combine(a, b)", neutral = "{1, 0}", preamble = LINES}
      for _, n in ipairs(sizes) do
        local x = sample(n, "uint32")
        assert.equal(follow(x:totable())[n], compose(x).c)
      end
    end)
  end)

  describe("cl.scan, tuned for a " .. tuning, function()
    tuned("compacts with item and prev_item", function()
      local keep = cl.scan {dtype = "int32", args = "const float *x, float *out, int *count", input = "x[i] > 0",
        scan = "a + b", neutral = "0",
        output = "if (item != prev_item) out[item - 1] = x[i]; if (i == n - 1) *count = item;"}
      for _, n in ipairs(sizes) do
        local x, out, count, want = sample(n), cl.empty(n), cl.empty(1, "int32"), {}
        keep(x, out, count)
        for _, value in ipairs(x:totable()) do want[#want + 1] = value > 0 and value or nil end
        same(want, out[{{1, count:item()}}])
      end
    end)

    tuned("keeps the order of structs within segments", function()
      local compose = cl.scan {dtype = Line, args = "const uint *x, uint *now, uint *before, int length",
        input = "(Line){x[i] | 1, x[i]}", scan = "combine(a, b)", neutral = "{1, 0}", preamble = LINES,
        segment = "i % length == 7", output = "now[i] = item.c; before[i] = prev_item.c"}
      for _, n in ipairs(sizes) do
        local x, now, before, length = sample(n, "uint32"), cl.empty(n, "uint32"), cl.empty(n, "uint32"), n // 3 + 8
        local function starts(i) return i % length == 7 end
        compose(x, now, before, length)
        local want = follow(x:totable(), starts)
        same(want, now)
        same(map(want, function(_, k) return not starts(k - 1) and want[k - 1] or 0 end), before)
      end
    end)

    tuned("works in place", function()
      local total = cl.scan {dtype = "int64", args = "long *x", input = "x[i]", scan = "a + b", neutral = "0",
        output = "x[i] = prev_item;"}
      local x, sum = sample(70001, "int64"), 0
      local want = map(x:totable(), function(value) sum = sum + value return sum - value end)
      total(x)
      same(want, x)
    end)
  end)
end

describe("a reduction or a scan", function()
  local function scan(changes)
    local options = {dtype = "int32", args = "int *x", input = "1", scan = "a + b", neutral = "0", output = ""}
    for key, value in pairs(changes) do options[key] = value or nil end
    return function() cl.scan(options)(cl.empty(1, "int32")) end
  end

  it("refuses what is missing or wrong, and shows the text", function()
    fails(scan {output = false}, "scan:", "output is missing")
    fails(scan {dtype = false}, "dtype is missing")
    fails(scan {dtype = "float"}, "'float'")
    fails(scan {dtype = cl.struct("Big", {{"x", "int", 65}})}, "260", "256")
    fails(scan {reduce = "a"}, "unknown option 'reduce'")
    fails(scan {args = "int *item"}, "'item' is taken")
    fails(scan {scan = "a + x[0]"}, "scan:1:", "a + x[0]")
    fails(scan {segment = "x[i] +"}, "segment:1:", "x[i] +")
    fails(function() cl.reduction() end, "reduction:", "missing")
  end)
end)
