local cl = require "clua"
local grid = require "spec.grid"
local support = require "spec.support"

local fft, sample, same, fails = cl.fft, support.sample, support.same, support.fails

-- The direct transform along one axis, in double precision. `element(position)` overrides the list's own.
local function dft(list, axis, n, sign, count, element)
  local shape, roots = table.move(list.shape, 1, #list.shape, 1, {}), {}
  shape[axis] = count or n
  for k = 0, n - 1 do roots[k] = cl.complex(math.cos(2 * math.pi * k / n), sign * math.sin(2 * math.pi * k / n)) end
  return grid.make(shape, function(position)
    local k, sum = position[axis], cl.complex(0, 0)
    for j = 0, n - 1 do
      position[axis] = j
      local value = element and element(position) or j < list.shape[axis] and grid.at(list, position) or 0
      sum = sum + roots[j * k % n] * value
    end
    return sign > 0 and sum / n or sum
  end)
end

local function inverse_real_dft(half, axis, n)
  local whole = dft(half, axis, n, 1, n, function(position)
    if 2 * position[axis] <= n then return grid.at(half, position) end
    position[axis] = n - position[axis]
    local z = grid.at(half, position)
    return cl.complex(z.re, -z.im)
  end)
  for k, z in ipairs(whole) do whole[k] = z.re end
  return whole
end

local function tolerance(a)
  return (a.dtype == "float64" or a.dtype == "complex128") and 1e-13 or 1e-5
end

-- Checks one transform of a length, and that it leaves its input alone.
local function agrees(name, shape, axis, double)
  local n, complex, real = shape[axis], double and "complex128" or "complex64", double and "float64" or "float32"
  shape = table.move(shape, 1, #shape, 1, {})
  if name == "irfft" then shape[axis] = n // 2 + 1 end
  local a = sample(shape, name == "rfft" and real or complex)
  local list, before = grid.of(a), a:tobytes()
  local want = name == "irfft" and inverse_real_dft(list, axis, n)
    or dft(list, axis, n, name == "ifft" and 1 or -1, name == "rfft" and n // 2 + 1 or n)
  local got = fft[name](a, {axis = axis, n = n})
  assert.equal(name == "irfft" and real or complex, got.dtype)
  grid.same(want, got, tolerance(a))
  assert.equal(before, a:tobytes())
end

-- Too long for the direct transform: a few of its bins, and the way back.
local function agrees_in_places(n, dtype)
  local a, real = sample({2, n}, dtype), not dtype:find "complex"
  local spectrum, row = (real and fft.rfft or fft.fft)(a):eval(), a[2]:totable()
  for _, k in ipairs {0, 1, n // 3, n // 2} do
    local sum = cl.complex(0, 0)
    for j, value in ipairs(row) do
      local angle = -2 * math.pi * ((j - 1) * k % n) / n
      sum = sum + cl.complex(math.cos(angle), math.sin(angle)) * value
    end
    same(0, (spectrum[{2, k + 1}] - sum) / (8 * math.sqrt(n)), tolerance(a))
  end
  grid.same(grid.of(a), (real and fft.irfft or fft.ifft)(spectrum, {n = n}), tolerance(a))
end

local function use(engine)
  setup(function() cl.configure {fft = engine} end)
  teardown(function() cl.configure {fft = os.getenv "CLUA_FFT" or "auto"} end)
end

local function is_built(engine)
  cl.configure {fft = engine}
  local built, message = pcall(fft.fft, sample({6, 12}, "complex64"))
  cl.configure {fft = os.getenv "CLUA_FFT" or "auto"}
  return built or not message:find "this build has no"
end

local NAMES = {"fft", "ifft", "rfft", "irfft"}

for _, engine in ipairs {"auto", "clfft", is_built "vkfft" and "vkfft" or nil} do
  describe("the FFT engine " .. engine, function()
    use(engine)

    it("agrees with the direct transform", function()
      for _, name in ipairs(NAMES) do agrees(name, {6, 12}, 2) end
    end)

    it("transforms a middle axis, in double precision", function() agrees("ifft", {2, 12, 3}, 2, true) end)
    it("takes a prime length", function() agrees("rfft", {1, 131}, 2) end)

    it("reads a view that starts inside its memory", function()
      local rows = sample({2, 6, 12}, "complex64")[2]
      grid.same(dft(grid.of(rows), 2, 12, -1), fft.fft(rows), 1e-5)
    end)

    it("keeps a NaN within its row", function()
      local a = cl.frombytes(string.pack("f", 0 / 0) .. string.pack("f", 1):rep(71), "float32", {6, 12})
      local spectrum = fft.rfft(a):totable()
      assert.is_true(spectrum[1][1].re ~= spectrum[1][1].re)
      same({12, 0, 0, 0, 0, 0, 0}, spectrum[2], 1e-5)
    end)

    it("keeps its plans, and no memory", function()
      local a = sample({6, 12}, "complex64")
      fft.fft(a):free()
      collectgarbage()
      local moved = support.cost(function() fft.fft(a):free() end)
      assert.same({0, 1, 0, 0}, {moved.programs, moved.launches, moved.copied_bytes, moved.live_bytes})
    end)

    it("is silent, however the program ends", function()
      if engine == "clfft" and support.runs_on "Intel" then return pending "clFFT prints its failed builds" end
      local script = [[
        local function total(context) return cl.fft.fft(cl.empty({6, 12}, {dtype = "complex64", context = context})) end
        local first = cl.context()
        total(first):free()
        first:free()
        collectgarbage()
        KEPT = {total(cl.context()), total(cl.current())}
      ]]
      for _, ending in ipairs {"", "os.exit(0)"} do
        local command = ("CLUA_FFT=%s clua -e %s"):format(engine, support.quote(script .. ending))
        assert.same({"", 0}, {support.shell(command)})
      end
    end)

    if os.getenv "CLUA_LONG_TESTS" == "1" then
      for _, n in ipairs {2, 3, 5, 7, 11, 13, 16, 17, 34, 49, 60, 127, 128, 143, 262, 360} do
        it("agrees at length " .. n, function()
          for _, name in ipairs(NAMES) do agrees(name, {3, n}, 2, n % 3 == 1) end
          agrees(NAMES[n % 4 + 1], {2, n, 3}, 2)
        end)
      end
      for n, dtype in pairs {[4099] = "float32", [8198] = "float64", [19683] = "float32", [65536] = "complex64",
        [65537] = "complex128", [131072] = "float32"} do
        it("agrees at length " .. n, function() agrees_in_places(n, dtype) end)
      end
    end
  end)
end

describe("cl.fft", function()
  use "auto"

  it("takes any length, along any axis", function()
    for _, n in ipairs {1, 2, 7, 17, 40} do
      for _, name in ipairs(NAMES) do agrees(name, {3, n}, 2) end
    end
    for _, name in ipairs(NAMES) do agrees(name, {2, 9, 35}, 2) end
    agrees("irfft", {1, 131}, 2)
    agrees_in_places(20000, "complex64")
  end)

  it("transforms several axes", function()
    local a = sample {4, 3, 6}
    local rows = dft(grid.of(a), 3, 6, -1, 4)
    local half = fft.rfftn(a)
    grid.same(dft(dft(rows, 2, 3, -1), 1, 4, -1), half, 1e-5)
    grid.same(dft(rows, 2, 3, -1), fft.rfft2(a), 1e-5)
    grid.same(dft(dft(grid.of(a), 1, 4, -1, 3), 3, 6, -1), fft.rfftn(a, {axes = {-1, 1}}), 1e-5)
    local before = half:tobytes()
    same(a, fft.irfftn(half), 1e-5)
    assert.equal(before, half:tobytes())
    same(a, fft.irfft2(fft.rfft2(a)), 1e-5)
    local z = sample({4, 3, 6}, "complex64")
    grid.same(dft(dft(grid.of(z), 3, 6, -1), 2, 3, -1), fft.fft2(z), 1e-5)
    same(z, fft.ifftn(fft.fftn(z)), 1e-5)
    same(z, fft.ifft2(fft.fft2(z, {axes = {1, 3}}), {axes = {3, 1}}), 1e-5)
  end)

  it("cuts and pads", function()
    local a = sample({5, 6}, "complex64")
    grid.same(dft(grid.of(a), 2, 4, -1), fft.fft(a, {n = 4}), 1e-5)
    grid.same(dft(dft(grid.of(a), 1, 3, 1), 2, 9, 1), fft.ifftn(a, {s = {3, 9}}), 1e-5)
    assert.same({5, 10}, fft.irfft(a).shape)
    assert.same({5, 6}, fft.irfft2(a, {s = {-1, -1}}).shape)
    assert.same({5, 8}, fft.fftn(a, {s = {8}}).shape)
  end)

  it("takes any view, and a transposed one without a copy", function()
    local a = sample({5, 6}, "complex64")
    for _, view in ipairs {a.T, a[{{5, 1, -2}, {2, 5}}], a[1]:broadcast_to {3, 6}} do
      grid.same(dft(grid.of(view), 1, #view, -1), fft.fft(view, {axis = 1}), 1e-5)
    end
    assert.equal(1, support.cost(function() fft.fft(a.T, {axis = 1}):eval() end).launches)
  end)

  it("scales as norm says, in the kernel that uses the result", function()
    local a = cl.array({1, 1, 1, 1}, "complex64")
    for norm, totals in pairs {backward = {4, 1}, ortho = {2, 2}, forward = {1, 4}} do
      same({totals[1], 0, 0, 0}, fft.fft(a, {norm = norm}), 1e-6)
      same({totals[2], 0, 0, 0}, fft.ifft(a, {norm = norm}), 1e-6)
    end
    assert.equal(2, support.cost(function() (fft.fft(a, {norm = "ortho"}) * a):eval() end).launches)
  end)

  it("gives an independent result, even with nothing to do", function()
    local a = cl.array({3}, "complex64")
    fft.fft(a):fill(0)
    same({3}, a)
    assert.same({0, 3}, fft.rfft(cl.zeros {0, 4}).shape)
    same({0, 0}, fft.fft(cl.zeros(0), {n = 2}))
  end)

  it("takes integers and Lua tables in single precision", function()
    local spectrum = fft.fft {1, 2, 3, 4}
    assert.equal("complex64", spectrum.dtype)
    same({10, cl.complex(-2, 2), -2, cl.complex(-2, -2)}, spectrum, 1e-6)
  end)

  it("has NumPy's frequencies and shifts", function()
    same({0, 0.4, 0.8, -0.8, -0.4}, fft.fftfreq(5, {d = 0.5}), 1e-7)
    same({0, 0.25, -0.5, -0.25}, fft.fftfreq(4))
    same({0, 0.25, 0.5}, fft.rfftfreq(4, "float64"))
    assert.equal("float32", fft.fftfreq(4).dtype)
    local a = cl.array {{1, 2, 3}, {4, 5, 6}}
    same({{6, 4, 5}, {3, 1, 2}}, fft.fftshift(a))
    same({{5, 6, 4}, {2, 3, 1}}, fft.ifftshift(a))
    same({{3, 1, 2}, {6, 4, 5}}, fft.fftshift(a, {axes = 2}))
  end)

  it("finds fast lengths", function()
    local function smooth(n, largest)
      for factor = 2, largest do
        while n % factor == 0 do n = n // factor end
      end
      return n == 1
    end
    for real, largest in pairs {[false] = 11, [true] = 5} do
      for target = 1, 1100 do
        local want = target
        while not smooth(want, largest) do want = want + 1 end
        assert.equal(want, fft.next_fast_len(target, {real = real}))
      end
    end
  end)

  it("refuses bad arguments", function()
    local a = sample {4, 1}
    fails(function() fft.fft(a, {n = 0}) end, "fft: n must be at least 1, got 0")
    fails(function() fft.fft(a, {n = 2 ^ 40}) end, "from 1 to 2^30, got 1099511627776")
    fails(function() fft.fftn(a, 4) end, "table of options")
    fails(function() fft.ifft(a, {norm = "unit"}) end, "ifft: norm must be one of", "'unit'")
    fails(function() fft.fft(a, {axis = 3}) end, "axis 3 is out of range")
    fails(function() fft.irfft(a) end, "axis 2", "got 0")
    fails(function() fft.rfft(sample(4, "complex64")) end, "must be real, got complex64")
    fails(function() fft.fft2(sample(4)) end, "transforms 2 axes, but the array has 1")
    fails(function() fft.fftn(a, {s = {2}, axes = {1, 2}}) end, "1 lengths, for 2 axes")
    fails(function() fft.fftn(a, {axes = {1, -2}}) end, "named twice")
    fails(function() fft.rfftn(a, {axes = {}}) end, "at least one axis")
    fails(function() fft.fftfreq(4, {d = 0}) end, "d must not be 0")
    fails(function() fft.next_fast_len(-1) end, "at least 0")
  end)
end)
