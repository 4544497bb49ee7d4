-- float32 functions against Lua's float64, within OpenCL's limits.
local cl = require "clua"
local support = require "spec.support"

local LEAST, LEAST_NORMAL, OVERFLOW = 2.0 ^ -149, 2.0 ^ -126, 2.0 ^ 128
local has_subnormals = cl.current().device.single_fp_config & 1 == 1

-- The series avoids the cancellation near 0.
local function tanh(x)
  if math.abs(x) < 1e-3 then return x * (1 - x * x / 3) end
  return 1 - 2 / (math.exp(2 * x) + 1)
end

local functions = {
  {name = "exp", ulps = 3, exact = math.exp, special = {0.0, -0.0, math.huge, -math.huge}},
  {name = "log", ulps = 3, exact = math.log, special = {0.0, -0.0, 1.0, math.huge}},
  {name = "tanh", ulps = 5, exact = tanh, special = {0.0, -0.0}}, -- PoCL's own is an ulp short at infinity
}

local function bits_of(x) return (("I4"):unpack(("f"):pack(x))) end

-- Every 8191st bit pattern, and those around each place where a method or a result changes its kind.
local function sweep()
  local packed = {}
  local function add(bits) packed[#packed + 1] = ("I4"):pack(bits & 0xffffffff) end
  for bits = 0, 0xffffffff, 8191 do add(bits) end
  for _, edge in ipairs {0, LEAST_NORMAL, 1, math.sqrt(0.5), math.sqrt(2), math.log(2) / 2, math.log(2) / 4, 9.01, 10,
    math.log(OVERFLOW), -math.log(LEAST_NORMAL), -math.log(LEAST), -math.log(LEAST / 2), math.huge} do
    for bits = bits_of(edge) - 256, bits_of(edge) + 256 do
      add(bits)
      add(bits ~ 0x80000000)
    end
  end
  return cl.frombytes(table.concat(packed), "float32")
end

-- Infinity counts as the float after the largest.
local function ulps_between(got, want)
  if got ~= got or want ~= want then return got ~= got and want ~= want and 0 or math.huge end
  got, want = math.max(-OVERFLOW, math.min(got, OVERFLOW)), math.max(-OVERFLOW, math.min(want, OVERFLOW))
  local exponent = math.max((("i8"):unpack(("d"):pack(want)) >> 52 & 0x7ff) - 1023, -126)
  return math.abs(got - want) / 2.0 ^ (exponent - 23)
end

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("float32, tuned for a " .. tuning .. ",", function()
    for _, f in ipairs(functions) do
      local function apply(x) return support.tuned(tuning, function() return cl[f.name](x):totable() end) end

      it(("%s is within %d ulp"):format(f.name, f.ulps), function()
        local x = sweep()
        local got, worst, place = apply(x), 0, 0
        for k, value in ipairs(x:totable()) do
          local ulps = ulps_between(got[k], f.exact(value))
          local is_subnormal = math.min(math.abs(value), math.abs(f.exact(value))) < LEAST_NORMAL * 1.001
          if ulps > worst and (has_subnormals or not is_subnormal) then worst, place = ulps, value end
        end
        assert.is_true(worst <= f.ulps, ("%g ulp at %a"):format(worst, place))
      end)

      it(f.name .. " is exact at its special values, to the sign of zero", function()
        for k, got in ipairs(apply(cl.array(f.special, "float32"))) do
          assert.equal(("%a"):format(f.exact(f.special[k])), ("%a"):format(got))
        end
      end)
    end
  end)
end

describe("a float64 power", function()
  it("is not spoilt by a zero or an infinity beside it", function()
    local bases, cubes = {}, {}
    for k = 1, 72 do
      bases[k] = k % 9 == 0 and (k % 2 == 0 and 0.0 or math.huge) or k - 30.5
      cubes[k] = bases[k] * bases[k] * bases[k]
    end
    assert.is_true((cl.array(bases, "float64") ^ 3):allclose(cl.array(cubes, "float64"), {rtol = 1e-14}))
  end)
end)
