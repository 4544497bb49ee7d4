-- Every rule against finite differences. With GRADIENT_ORDER=2 the rules' own gradients are checked instead.
local cl = require "clua"
local differences = require "spec.differences"
local support = require "spec.support"
local draw = differences.draw

local ORDER, ALL = tonumber(os.getenv "GRADIENT_ORDER") or 1, {}

local function check(cases) differences.check(cases, ORDER) end
local function complex(shape) return draw(shape, -1, 1, true) end

math.randomseed(5)
local line, long, grid, cube = draw {7}, draw {40}, draw {4, 5}, draw {3, 4, 5}

-- The name in each row of the table of operations.
local function operations()
  local text, found = support.read "src/graph/op.h":gsub("\\\n", ""):match "#define CLUA_PUBLIC_OPS%(X%)([^\n]*)", {}
  for name in text:gmatch '%([%w_, ]+, "([%l%d_]+)"' do found[#found + 1] = name end
  return found
end

describe("the table of operations", function()
  local REFUSED = {nextafter = true}
  local DOMAINS = {acosh = {1.1, 3}, gamma = {-2.9, 4}, lgamma = {-2.9, 4}}
  for name in ("log log2 log10 sqrt rsqrt pow"):gmatch "%S+" do DOMAINS[name] = {0.2, 3} end
  if ORDER == 2 then DOMAINS.fmod = {0.2, 3} end -- a tiny divisor puts its jumps within a step

  -- Operands for the operation, or nothing if it gives no such numbers from them.
  local function operands_of(name, is_complex)
    local list, domain = {}, DOMAINS[name] or {-0.9, 0.9}
    for arity = 1, 3 do
      list[arity] = draw({6}, domain[1], domain[2], is_complex)
      local ok, result = pcall(cl[name], table.unpack(list))
      if ok then return (result.dtype == "float64" or result.dtype == "complex128") and list or nil end
    end
  end

  for kind, is_complex in pairs {real = false, complex = true} do
    it("has a rule or a refusal for each operation on " .. kind .. " numbers", function()
      local cases = {}
      for _, name in ipairs(operations()) do
        local operands = name ~= "where" and operands_of(name, is_complex)
        if operands and not REFUSED[name] then cases[#cases + 1] = {name, cl[name], table.unpack(operands)} end
        if operands and REFUSED[name] then
          support.fails(function() cl.grad(function(x) return cl[name](x, 1):sum() end)(line) end,
            "no rule for " .. name)
        end
      end
      assert.is_true(#cases > (is_complex and 25 or 50))
      check(cases)
    end)
  end

  it("has rules that suit Lua numbers, broadcasts and mixed dtypes", function()
    check {
      {"numbers", function(x) return 2 ^ x + x ^ 3 + x ^ 0 + 1 / (2 + x) + cl.maximum(0.1, x) + x % 0.3 end, line},
      {"where", function(x, y) return cl.where(x:gt(0), x * y, y) end, grid, draw {5}},
      {"broadcast", function(x, y) return x / (y + 2) end, draw {3, 1}, draw {4}},
      {"complex", function(x, z) return cl.complex(x, x * x) * z * cl.complex(0, 2) + x end, draw {3}, complex {3}},
    }
  end)
end)

describe("a gradient goes through", function()
  it("views", function()
    check {
      {"transpose", function(a) return a.T:reshape {2, 10} end, grid},
      {"box", function(a) return a[{{2, 3}, {2, -2}}] end, grid},
      {"steps", function(a) return a[{{1, -1, 2}, {-1, 1, -2}}] end, grid},
      {"three axes", function(a) return a:transpose {3, 1, 2}[{{2, 5, 3}, 2}] end, cube},
      {"element", function(a) return a[2] * a[{1, 3}] end, grid},
      {"diagonal", function(a) return a:diagonal {offset = 1} end, grid},
      {"broadcast", function(a) return a[{ALL, {2, 2}}]:broadcast_to {2, 4, 3} end, grid},
      {"nothing", function(a) return a[{{1, 0}}]:sum {keepdims = true} + a[1] end, grid},
      {"parts", function(z) return z:real() * z:imag() end, complex {2, 3}},
      {"pairs", function(a) return a[{ALL, {1, 4}}]:copy():view "complex128" end, grid},
      {"lists", function(v) return cl.array({{v[1] * v[2], 3}, {v[3], v:sum()}}, "float64") + {v[3], v[4]} end, line},
      {"full", function(v) return cl.full({2, 7}, v) end, line},
    }
  end)

  it("joins and padding", function()
    local cases = {
      {"roll", function(a) return a:roll({1, -2}, {axis = {1, 2}}) end, grid},
      {"concatenate", function(a) return cl.concatenate({a, a[{ALL, {1, 1}}], a * a}, 2) end, grid},
      {"stack", function(v) return cl.stack({v, cl.sin(v)}, 2) end, line},
      {"tile", function(a) return a:tril():tile {2, 1}:rep(2, {axis = 2}):diff() end, grid},
      {"value", function(a, v) return a:pad(1, {value = v}) end, grid, line},
    }
    for mode in ("constant edge reflect symmetric wrap"):gmatch "%S+" do
      cases[#cases + 1] = {mode, function(a) return a:pad({{1, 2}, {11, 0}}, {mode = mode}) end, grid}
    end
    check(cases)
  end)

  it("reductions and scans", function()
    local cases = {
      {"complex", function(z) return z:prod(1) + z:cumprod(2) + z:var() end, complex {3, 3}},
      {"zero", function(v) return (v - line[3]):cumprod() + (v - line[3]):prod() end, line},
    }
    for name in ("sum mean prod min max std nansum nanmean nanmin nanmax norm"):gmatch "%S+" do
      cases[#cases + 1] = {name, function(a) return cl[name](a, {axis = {1, 3}}) end, cube}
    end
    for name in ("cumsum cumprod cummin cummax"):gmatch "%S+" do
      cases[#cases + 1] = {name, function(a)
        return cl[name](a, 2)[1] + cl[name](a, {axis = 1, exclusive = true})[-1]
      end, grid}
    end
    check(cases)
  end)

  it("indexing, sorting and counting", function()
    local many, few = cl.range(50) * 7 % 40 + 1, cl.array {{1}, {5}, {2}, {2}}
    check {
      {"few", function(a) return a:take({2, 2, 4}, {axis = 2}) end, grid},
      {"rows", function(a) return a:take(many:reshape {5, 10}, {axis = 2}) end, draw {2, 40, 2}},
      {"along", function(a) return a:take_along_axis(cl.stack {many, many:flip()}, 2) end, draw {2, 40}},
      {"along one", function(a) return a:take_along_axis(few, 2) + a[{{1, 1}}]:take_along_axis(few, 2) end, grid},
      {"mask", function(a) return a[grid:gt(0)] end, grid},
      {"argmax", function(v) return v * v[v:argmax()] end, line},
      {"sort", function(a) return a:sort {axis = 1, descending = true} end, grid},
      {"quantile", function(v) return v:quantile {0.3, 0.9} end, long},
      {"weights", function(v) return (line:histogram {bins = 3, range = {-0.5, 1}, weights = v * v}) end, line},
    }
  end)

  it("writes", function()
    local function written(write)
      return function(a)
        local y = cl.exp(a)
        local before = y * y
        write(y, a)
        return y * y + before
      end
    end
    local twice, three = cl.array {2, 5, 2}, {{1, 3}}
    check {
      {"slice", written(function(y) y[{{2, 3}}] = y[{{1, 2}}] ^ 2 end), grid},
      {"strided", written(function(y, a) y.T[{{1, -1, 2}}] = a[{ALL, 1}] end), grid},
      {"elements", written(function(y, a) y[1], y[2] = y[2] * a[3], y[1] end), line},
      {"whole", written(function(y, a) y:assign(y * a):fill(y[2]) end), line},
      {"indices", written(function(y, a) y[twice] = a[three] end), line},
      {"add_at", written(function(y, a) y:add_at(twice, a[three]) end), line},
      {"mask", written(function(y, a) y[grid:gt(0)] = a:max() end), grid},
      {"a part", written(function(z) z:imag():assign(z:real() * z:imag()) end), complex {3}},
      {"a constant", function(v)
        local weights <close> = cl.ones(7, "float64"):eval()
        local before = v * weights * v
        return before * weights:fill(5)
      end, line},
    }
  end)

  it("products and solutions", function()
    check {
      {"matmul", cl.matmul, grid, draw {2, 5, 3}},
      {"large", function(a, b) return a:matmul(b.T) end, draw {160, 170}, draw {165, 170}},
      {"vectors", function(v, w) return v:dot(w) + cl.vdot(v, w) + cl.outer(v, w) end, complex {3}, complex {3}},
      {"solve", function(a, b) return cl.linalg.solve(a + 3 * cl.eye(3), b) end, complex {2, 3, 3}, draw {3, 2}},
      {"factors", function(a, b)
        local l = cl.linalg.cholesky(a + 3 * cl.eye(3))
        return cl.linalg.solve_triangular(l, b, {lower = true, trans = "C"}) * cl.linalg.det(a)
      end, complex {3, 3}, draw {3}},
    }
  end)

  it("Fourier transforms", function()
    check {
      {"fft", function(z) return cl.fft.fft(z, {n = 8}) end, complex {2, 6}},
      {"ifft", function(z) return cl.fft.ifft2(z, {norm = "ortho"}) end, complex {2, 6}},
      {"rfft", function(a) return cl.fft.rfft2(a)[1] + cl.fft.rfft(a, {axis = 1})[{ALL, 1}] end, grid},
      {"irfft", function(z) return cl.fft.irfft2(z)[{ALL, {1, 6}}] + cl.fft.irfft(z, {n = 7})[{ALL, {1, 6}}] end,
        complex {2, 4}},
      {"phases", function(a) return cl.abs(cl.fft.fftshift(cl.fft.fft2(cl.exp(a * cl.complex(0, 1))))) end, grid},
    }
  end)

  it("filters", function()
    local cases = {
      {"separable", function(a) return cl.ndimage.gaussian_filter(a, 1.2) + cl.ndimage.laplace(a) end, grid},
      {"complex", cl.ndimage.convolve, complex {4, 5}, complex {2, 2}},
    }
    for mode in ("reflect constant nearest mirror wrap"):gmatch "%S+" do
      local options = {mode = mode, cval = 0.7, origin = {-1, 1}}
      cases[#cases + 1] = {mode, function(a, weights) return cl.ndimage.correlate(a, weights, options) end,
        grid, draw {2, 3}}
    end
    check(cases)
  end)

  it("interpolation", function()
    local cases = {{"nearest neighbour", function(a) return cl.ndimage.zoom(a, 1.5, {order = 0}) end, grid}}
    for mode in ("reflect constant nearest mirror wrap grid-constant grid-wrap"):gmatch "%S+" do
      local options = {mode = mode, cval = 0.3}
      cases[#cases + 1] = {mode, function(a, at) return cl.ndimage.map_coordinates(a, at, options) end, grid,
        draw({2, 30}, -6, 10)}
    end
    check(cases)
  end)
end)
