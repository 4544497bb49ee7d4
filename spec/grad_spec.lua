-- What cl.grad takes and gives. gradient_rules_spec.lua checks its numbers.
local cl = require "clua"
local support = require "spec.support"
local same, fails = support.same, support.fails

local function squares(x) return (x * x):sum() end

describe("cl.grad", function()
  it("gives a gradient the form of its argument", function()
    local Model = {}
    local value, g = cl.value_and_grad(function(p) return squares(p.w[1]) * p.b end)(
      setmetatable({w = {cl.array {1.0, 2}, cl.ones(3, "float16")}, b = 3}, Model))
    assert.same({15.0, 5.0, Model, "float16"}, {value, g.b, getmetatable(g), g.w[2].dtype})
    same({{6, 12}, {0, 0, 0}}, {g.w[1]:totable(), g.w[2]:totable()})
  end)

  it("differentiates by the arguments listed, even if they are one array", function()
    local x = cl.array {1.0, 2}
    local by_b, by_a = cl.grad(function(a, _, b) return (a * b * b * x):sum() end, {argnums = {3, 1}})(x, "other", x)
    same({{2, 16}, {1, 8}}, {by_b:totable(), by_a:totable()})
  end)

  it("nests, and keeps the levels apart", function()
    local function cube(x) return x ^ 3 end
    assert.same({12, 12, 6}, {cl.grad(cube)(2.0), cl.grad(cl.grad(cube))(2.0), cl.grad(cl.grad(cl.grad(cube)))(2.0)})
    assert.equal(1, cl.grad(function(x) return x * cl.grad(function(y) return x + y end)(1.0) end)(1.0))
  end)

  it("keeps an array's precision beside a number", function()
    cl.grad(function(k)
      assert.same({"float32", "float16"}, {(cl.ones(2) * k).dtype, (cl.ones(2, "float16") / cl.ones(2):sum()).dtype})
      return k
    end)(2.0)
  end)

  it("lets the function branch on a total, and print", function()
    local function f(x)
      assert.equal("{1.0, 2.0} float32 (2)", tostring(x))
      return x:sum() > 2 and x:gt(0):all() and squares(x) or x:sum()
    end
    same({2, 4}, cl.grad(f)(cl.array {1.0, 2}))
  end)

  it("shares a tie equally", function()
    same({0.5, 0, 0.5}, cl.grad(cl.max)(cl.array {3.0, 1, 3}))
  end)

  it("combines with cl.compile and cl.iterate", function()
    local step, x = cl.compile(function(w) return w - 0.25 * cl.grad(squares)(w) end), cl.array {4.0, 8}
    same({1, 2}, step(step(x)))
    same({8, 16}, cl.grad(cl.compile(squares))(x))
    same({8, 8}, cl.grad(function(w) return cl.iterate(function(v) return 2 * v end, {w}, {times = 3}):sum() end)(x))
  end)

  it("refuses what has no gradient", function()
    local x = cl.array {1.0, 2}
    fails(function() cl.grad(cl.exp)(x) end, "grad: ", "one real number", "float32 of shape (2)")
    fails(function() cl.grad(function(a) return a:sum() * cl.complex(0, 1) end)(x) end, "one real number", "complex")
    fails(function() cl.grad(function(a) return a:sum(), 1 end)(x) end, "one real number", "2 values")
    fails(function() cl.grad(squares)(cl.array {1, 2}) end, "argument 1", "integers", "int64")
    fails(function() cl.grad(squares, {argnums = 2})(x) end, "no argument 2")
    fails(function() cl.grad(function(a) return a:fill(0):sum() end)(x) end, "wrote to an argument")
    fails(function() cl.grad(function(a) return a:sum():item() end)(x) end, "item: ", "stop_gradient")
    same({2, 4}, cl.grad(squares)(x))
    assert.equal(3, x:sum())
  end)

  it("names a user's own code, if a gradient reaches it", function()
    local soft, x = cl.ufunc "float soft(float x) { return x / (1 + fabs(x)); }", cl.array {1.0, 3}
    local put = cl.program "kernel void put(global float *y, global const float *x) { *y = *x; }".put
    local function through_kernel(a)
      local y = cl.zeros(1)
      put(1, y, a)
      return y:sum()
    end
    fails(function() cl.grad(function(a) return soft(a):sum() end)(x) end, "no rule for soft:")
    fails(function() cl.grad(through_kernel)(x) end, "no rule for kernel put:")
    same({0.5, 0.75}, cl.grad(function(a) return (cl.stop_gradient(soft(a)) * a):sum() end)(x))
  end)
end)

describe("cl.custom_grad", function()
  local x = cl.array {1.0, 3}

  it("gives a user's code a rule", function()
    local soft = cl.custom_grad(cl.ufunc "float soft(float x, float k) { return x / (k + fabs(x)); }",
      function(g, y, a, k) return g * k / (k + cl.abs(a)) ^ 2, -g * y / (k + cl.abs(a)) end)
    local by_x, by_k = cl.grad(function(a, k) return soft(a, k):sum() end, {argnums = {1, 2}})(x, 1.0)
    same({{0.25, 0.0625}, -0.4375}, {by_x:totable(), by_k})
    same({0.5, 0.75}, soft(x, 1))
  end)

  it("still differentiates what the function captures", function()
    same({11, 13}, cl.grad(function(a)
      return cl.custom_grad(function(b) return b * a end, function(g) return 10 * g end)(a):sum()
    end)(x))
  end)

  it("refuses a rule that does not fit", function()
    local function with(rule)
      return function() cl.grad(function(a) return cl.custom_grad(cl.exp, rule)(a):sum() end)(x) end
    end
    fails(with(function() return cl.ones(3) end), "argument 1 has shape (3)")
    fails(with(function() end), "nothing for argument 1")
  end)

  it("follows a custom rule into tables, and shares no memory with it", function()
    local v, scratch = cl.array {1.0, 2, 3}, cl.zeros(3)
    local f = cl.custom_grad(function(p) return p.w * 1 end, function(g)
      return {w = scratch:assign(g:assign(g * 10))}
    end)
    local by_a, by_b = cl.grad(function(a, b)
      return (f {w = a} + a):sum() + 2 * f {w = b}:sum()
    end, {argnums = {1, 2}})(v, v)
    same({11, 11, 11}, by_a)
    same({20, 20, 20}, by_b)
    local wrong = cl.custom_grad(cl.exp, function() return cl.ones {3, 3} end)
    fails(function() cl.grad(function(a) return wrong(a):sum() end)(v) end, "has shape (3, 3)")
  end)

  it("reads integer elements as Lua numbers", function()
    local labels = cl.array {1, 0, 1}
    same({1, 0, 1}, cl.grad(function(v)
      local total = 0
      for k = 1, #v do total = labels[k] == 1 and total + v[k] or total end
      return total
    end)(cl.ones(3)))
  end)

  it("ignores what a step makes of elements that have stopped", function()
    local options = {times = 4, active = function(a) return a:gt(1.5) end}
    same({1, 0.5, 0.125}, cl.grad(function(v)
      return cl.iterate(function(a) return cl.sqrt(a - 1) end, {v}, options):sum()
    end)(cl.array {0.5, 2, 5}))
  end)
end)
