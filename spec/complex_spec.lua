local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local nan, inf, complex = 0 / 0, math.huge, cl.complex

-- One ordinary point, both sides of the cuts along the real axis, and one side of those along the imaginary axis.
local POINTS = {complex(0.5, -0.75), complex(-2, 0.0), complex(-2, -0.0), complex(-0.0, 3)}

-- NumPy 2's real and imaginary parts at those points.
local WANTED = {
  sign = {0.5547002, -0.83205029, -1, 0, -1, 0, 0, 1},
  sqrt = {0.83707461, -0.44798874, 0, 1.4142136, 0, -1.4142136, 1.2247449, 1.2247449},
  exp = {1.206351, -1.1238323, 0.13533528, 0, 0.13533528, 0, -0.9899925, 0.14112001},
  exp2 = {1.2273797, -0.70252328, 0.25, 0, 0.25, 0, -0.48699442, 0.87340508},
  expm1 = {0.206351, -1.1238323, -0.86466472, 0, -0.86466472, 0, -1.9899925, 0.14112001},
  log = {-0.10381968, -0.98279372, 0.69314718, 3.1415927, 0.69314718, -3.1415927, 1.0986123, 1.5707963},
  log1p = {0.51703688, -0.46364761, 0, 3.1415927, 0, -3.1415927, 1.1512925, 1.2490458},
  log2 = {-0.14978014, -1.4178716, 1, 4.5323601, 1, -4.5323601, 1.5849625, 2.2661801},
  log10 = {-0.045088315, -0.42682189, 0.30103, 1.3643764, 0.30103, -1.3643764, 0.47712125, 0.68218818},
  sin = {0.62070423, -0.72165082, -0.90929743, 0, -0.90929743, 0, 0, 10.017875},
  cos = {1.1361915, 0.39423964, -0.41614684, 0, -0.41614684, 0, 10.067662, 0},
  tan = {0.29089346, -0.73608417, 2.1850399, 0, 2.1850399, 0, 0, 0.99505475},
  sinh = {0.38127963, -0.76863356, -3.6268604, 0, -3.6268604, 0, 0, 0.14112001},
  cosh = {0.82507137, -0.35519876, 3.7621957, 0, 3.7621957, 0, -0.9899925, 0},
  tanh = {0.7282118, -0.61809639, -0.96402758, 0, -0.96402758, 0, 0, -0.14254654},
  asin = {0.39827787, -0.74332043, -1.5707963, 1.3169579, -1.5707963, -1.3169579, 0, 1.8184465},
  acos = {1.1725185, 0.74332043, 3.1415927, -1.3169579, 3.1415927, 1.3169579, 1.5707963, -1.8184465},
  atan = {0.69272419, -0.5902135, -1.1071487, 0, -1.1071487, 0, -1.5707963, 0.34657359},
  asinh = {0.606335, -0.68220397, -1.4436355, 0, -1.4436355, 0, -1.7627472, 1.5707963},
  acosh = {0.74332043, -1.1725185, 1.3169579, 3.1415927, 1.3169579, -3.1415927, 1.8184465, 1.5707963},
  atanh = {0.31042828, -0.72322067, -0.54930614, 1.5707963, -0.54930614, -1.5707963, 0, 1.2490458},
  reciprocal = {0.61538462, 0.92307692, -0.5, 0, -0.5, 0, 0, -0.33333333},
}

describe("complex numbers", function()
  -- The two precisions share their text, so the second needs only the functions that use its limits and constants.
  for dtype, chosen in pairs {complex64 = WANTED, complex128 = {sqrt = true, log2 = true, atanh = true}} do
    it("have NumPy's values and branch cuts in " .. dtype, function()
      local z, names, results = cl.array(POINTS, dtype), {}, {}
      for name in pairs(chosen) do names[#names + 1] = name end
      table.sort(names)
      for k, name in ipairs(names) do results[k] = cl[name](z) end
      cl.eval(table.unpack(results))
      for k, name in ipairs(names) do
        assert.equal(dtype, results[k].dtype)
        same(WANTED[name], results[k]:view(results[k]:real().dtype), dtype == "complex64" and 2e-6 or 1e-7)
      end
    end)
  end

  it("neither overflow nor underflow on the way", function()
    local z = cl.array {complex(3 * 2 ^ 125, 4 * 2 ^ 125), complex(3 * 2 ^ -125, 4 * 2 ^ -125)}
    local length, one, root, direction = z:abs(), z / z, z:sqrt(), z:sign()
    cl.eval(length, one, root, direction)
    same({5, 5}, {length[1] / 2 ^ 125, length[2] * 2 ^ 125}, 1e-6)
    same({1, 1}, one, 1e-6)
    same({complex(2, 1), complex(2, 1)}, {root[1] / 2 ^ 62.5, root[2] * 2 ^ 62.5}, 1e-6)
    same({complex(0.6, 0.8), complex(0.6, 0.8)}, direction, 1e-6)
  end)

  it("keep their digits near zero, and take infinities", function()
    local z = cl.array {complex(1e-10, 2e-10), complex(-inf, 1), complex(200, 0), complex(0, 0)}
    local log1p, expm1, root, tanh, inverse = z:log1p(), z:expm1(), z:sqrt(), z:tanh(), 1 / z
    cl.eval(log1p, expm1, root, tanh, inverse)
    same({complex(1, 2), complex(1, 2)}, {log1p[1] * 1e10, expm1[1] * 1e10}, 1e-6)
    same({-1, inf, complex(0, inf), 1, complex(inf, nan)}, {expm1[2], expm1[3], root[2], tanh[3], inverse[4]})
  end)

  it("have exact whole powers", function()
    local powers = cl.array {complex(1, 2), complex(0, 2), 0, 0, -4} ^ cl.array({5, -2, 0, 2, 0.5}, "complex64")
    same({complex(41, -38), -0.25, 1, 0}, powers[{{1, 4}}])
    same(complex(0, 2), powers[5], 1e-6)
  end)

  it("go through sums, scans and joins", function()
    local z = cl.array {complex(1, 2), complex(3, -1)}
    same({complex(4, 1), complex(5, 5)}, {z:sum(), z:prod()})
    same({complex(1, 2), complex(4, 1)}, z:cumsum())
    same({0, complex(1, 2), complex(3, -1), 0}, z:pad(1))
    fails(function() z:erf() end, "erf: ", "complex64")
  end)
end)

describe("float16", function()
  it("is float32 rounded once in every function", function()
    local x = sample(33, "float16")
    local wide, got, want = x:astype "float32":eval(), {}, {}
    local names = "abs sign sqrt rsqrt cbrt square reciprocal exp exp2 expm1 log log1p log2 log10 sin cos tan asin "
      .. "acos atan sinh cosh tanh asinh acosh atanh erf erfc gamma lgamma floor ceil round trunc"
    for name in names:gmatch "%S+" do
      got[#got + 1], want[#want + 1] = cl[name](x), cl[name](wide):astype "float16"
      assert.equal("float16", got[#got].dtype)
    end
    cl.eval(table.unpack(got))
    cl.eval(table.unpack(want))
    for k = 1, #got do same(want[k], got[k]) end
  end)

  it("accumulates in float32", function()
    local ones = cl.frombytes(("<I2"):pack(0x3C00):rep(5000), "float16")
    same({5000, 5000}, {ones:sum(), ones:cumsum()[-1]})
    same(math.sqrt(5000) * 100, (ones * 100):norm(), 1e-3)
  end)
end)
