-- What holds for the arguments of every function: bare options, the default float, and what passes for an array.
local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

describe("a bare number", function()
  local m, ndimage = sample {4, 4}, cl.ndimage

  -- Results are compared by their shapes and their plans, so that few kernels are built.
  local function outline(a) return table.concat(a.shape, " ") .. " " .. cl.plan(a:copy()) end

  it("is the first keyword parameter", function()
    for _, case in ipairs {
      {cl.take, {m, {2}}, "axis", 2}, {cl.rep, {m, 2}, "axis", 2}, {cl.diff, {m}, "n", 2}, {cl.eye, {2}, "M", 3},
      {cl.diagonal, {m}, "offset", 1}, {cl.round, {m}, "decimals", 1}, {cl.fft.fft, {m}, "n", 1},
    } do
      local f, given, key, value = table.unpack(case)
      local last = #given + 1
      local function with(options)
        given[last] = options
        return outline(f(table.unpack(given, 1, last)))
      end
      assert.equal(with {[key] = value}, with(value))
      assert.not_equal(with(nil), with(value))
    end
  end)

  it("is that where only the values show it", function()
    same({0, 0.5, -1, -0.5}, cl.fft.fftfreq(4, 0.5))
    same(7, cl.array {3.0, -4}:norm(1))
    assert.is_true(cl.allclose({1.0}, {1.05}, 0.1))
    same(ndimage.uniform_filter(m, {size = 2}), ndimage.uniform_filter(m, 2))
    same(ndimage.gaussian_filter(m, 1, {order = 1}), ndimage.gaussian_filter(m, 1, 1))
    same(ndimage.sobel(m, {axis = 1}), ndimage.sobel(m, 1))
    same(ndimage.correlate1d(m, {1, 2}, {axis = 1}), ndimage.correlate1d(m, {1, 2}, 1))
  end)

  it("is refused where that parameter takes no number", function()
    fails(function() cl.array {1}:bincount(3) end, "bincount: expected a table of options")
    fails(function() ndimage.zoom(m, 2, 1) end, "zoom: expected a table of options")
  end)
end)

describe("the setting float", function()
  local function in_doubles(body)
    cl.configure {float = "float64"}
    local _ <close> = setmetatable({}, {__close = function() cl.configure {float = "float32"} end})
    return body()
  end

  it("replaces every default of float32", function()
    local whole, rng = cl.array {{1, 2}}, cl.random.generator(1)
    in_doubles(function()
      for k, a in ipairs {
        cl.zeros(1), cl.ones(1), cl.empty(1), cl.eye(1), cl.full(1, 0.5), cl.array(0.5), cl.array {}, cl.array {0.5},
        cl.linspace(0, 1, 2), cl.range(0.5, 2), cl.arange(2.0), rng:uniform(1), rng:normal(1), cl.fft.fftfreq(2),
        whole / 2, whole * 0.5, cl.sqrt(whole), cl.sqrt(2), whole:mean(1), whole:std(1), whole:norm {axis = 1},
        cl.empty({0, 1}, "int8"):median(1), (select(2, whole:histogram {range = {0, 3}})),
      } do
        assert.equal("float64", a.dtype, "case " .. k)
      end
      for _, z in ipairs {cl.array {cl.complex(0, 1)}, whole * cl.complex(0, 1), cl.fft.fft(whole, {axis = 1})} do
        assert.equal("complex128", z.dtype)
      end
      assert.equal(0.1, cl.array {0.1}[1])
    end)
  end)

  it("leaves single precision that is asked for", function()
    local x = cl.array {1.5}
    in_doubles(function()
      assert.same({"float32", "float32", "complex64", "float16"},
        {(x * 0.1).dtype, (x * cl.array {2}).dtype, (x * cl.complex(0, 1)).dtype, (x:astype "float16" / 3).dtype})
    end)
  end)

  it("has recordings of its own", function()
    local third, one = cl.compile(function(a) return a / 3 end), cl.array {1}
    assert.equal("float32", third(one).dtype)
    assert.equal(1 / 3, in_doubles(function() return third(one)[1] end))
    assert.equal("float32", third(one).dtype)
  end)

  it("starts from CLUA_FLOAT, and takes only those two dtypes", function()
    assert.equal("float64\n", (support.shell "CLUA_FLOAT=float64 clua -e 'print(cl.zeros(1).dtype)'"))
    fails(function() cl.configure {float = "float16"} end, "float must be float32 or float64")
  end)
end)

describe("an object that is made of a table", function()
  local a = cl.array {1.0}

  it("is refused by name, as an array or as any other list", function()
    for name, object in pairs {
      generator = cl.random.generator(1), struct = cl.struct("Pair", {{"x", "float"}}),
      ufunc = cl.ufunc "float same(float x) { return x; }",
    } do
      for _, misuse in ipairs {
        function() return a + object end, function() cl.array(object) end, function() cl.array {object} end,
        function() cl.array {{}, object} end, function() cl.sum(object) end, function() cl.stack(object) end,
        function() cl.concatenate {a, object} end, function() a:assign(object) end, function() cl.zeros(object) end,
        function() return a[object] end, function() return a[{object}] end, function() a:sum(object) end,
        function() a:quantile(object) end, function() cl.ndimage.map_coordinates(a, object) end,
      } do
        fails(misuse, "got a " .. name)
      end
    end
  end)

  it("is a list if it is the user's", function()
    for _, meta in ipairs {{__name = "generator"}, {__name = "Row", __metatable = "locked"}} do
      same({2, 3}, cl.array(setmetatable({2, 3}, meta)))
      same({0}, cl.array(setmetatable({}, meta)).shape)
      same({1, 1}, cl.stack(setmetatable({a}, meta)).shape)
    end
  end)
end)
