local cl = require "clua"
local differences = require "spec.differences"
local grid = require "spec.grid"
local plain = require "spec.plain_signal"
local support = require "spec.support"

local signal, sample, same, draw, pi = cl.signal, support.sample, support.same, differences.draw, math.pi

describe("convolution", function()
  for _, case in ipairs {
    {{6, 7}, {3, 4}, "complex128"}, {{2, 3}, {5, 4}, "float64"}, {{4, 5, 6}, {2, 1, 3}, "float64"},
    {{3, 3, 2, 3, 4}, {2, 2, 2, 2, 3}, "float64"}, {{300, 200}, {2, 3}, "int64"},
  } do
    it(("agrees by both methods for %s of (%s)"):format(case[3], table.concat(case[1], ", ")), function()
      local a, b = sample(case[1], case[3]), sample(case[2], case[3], 2)
      for _, mode in ipairs {"full", "same", "valid"} do
        local want = plain.convolve(grid.of(a), grid.of(b), mode)
        for _, method in ipairs {"direct", "fft"} do
          grid.same(want, signal.convolve(a, b, {mode = mode, method = method}), 1e-13)
        end
      end
    end)
  end

  it("stays exact for long integer arrays, small or large", function()
    for _, shift in ipairs {0, 40} do
      local a, b = sample({3000}, "int64") << shift | 1, sample({1000}, "int64", 2)
      local want = plain.convolve(grid.of(a), grid.of(b), "full")
      want.shape = nil
      assert.same(want, signal.convolve(a, b):totable())
    end
  end)

  it("pairs rows along the axes that are not named", function()
    local a, b = sample({2, 4000}, "float64"), sample({2, 300}, "float64", 2)
    grid.same(plain.convolve(grid.of(a[2]), grid.of(b[2]), "full"), signal.fftconvolve(a, b, {axes = 2})[2], 1e-13)
  end)
end)

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("recursive filters in the shape for a " .. tuning, function()
    local function agrees(b, a, dtype, tolerance)
      local x, zi = sample({9001}, dtype), sample({math.max(#a, #b) - 1}, dtype, 2) * b[1]
      local want, final = plain.lfilter(b, a, grid.of(x), grid.of(zi))
      local y, zf = support.tuned(tuning, function() return signal.lfilter(b, a, x, {zi = zi}) end)
      grid.same(want, y, tolerance)
      grid.same(final, zf, tolerance)
    end

    it("lose no more than the plain loop at a high order", function()
      local b, a = signal.butter(8, 0.01, {output = "ba", dtype = "float64"})
      agrees(b:totable(), a:totable(), "float64", 1e-2)
    end)

    it("take complex numbers, a long b and a long a", function()
      local echo = {1}
      for k = 2, 100 do echo[k] = k == 100 and -0.5 or 0 end
      agrees({1, cl.complex(0, 2)}, {cl.complex(1, 1), 0.5, cl.complex(0, 0.25)}, "complex128", 1e-13)
      agrees(echo, {2, -1.5}, "complex128", 1e-13)
      agrees({1, 2}, echo, "float32", 1e-5)
    end)

    it("leave a constant as it is, forwards and backwards", function()
      local level = cl.full(40, 3, "float64")
      same(level, support.tuned(tuning, function() return signal.sosfiltfilt(signal.butter(2, 0.5), level) end), 1e-6)
    end)

    it("take more sections than one cascade has", function()
      local sos, x = signal.butter(21, 0.2, "float64"), sample({3000}, "float64")
      local y = support.tuned(tuning, function() return signal.sosfilt(sos, x) end)
      grid.same(plain.sosfilt(sos:totable(), grid.of(x)), y, 1e-12)
    end)
  end)
end

describe("gradients", function()
  local function stable(a) return a * cl.array({0, 0.3, 0.3}, "float64") + cl.array({1, 0, 0}, "float64") end
  local function sections(b, a) return cl.concatenate({b, stable(a)}, 2) end

  it("of the linear functions agree with differences", function()
    differences.check {
      {"convolve", function(a, b) return signal.convolve(a, b) end, draw {4, 5}, draw({2, 3}, -1, 1, true)},
      {"same", function(a, b) return signal.correlate(a, b, {mode = "same", method = "fft"}) end, draw {3}, draw {9}},
      {"axes", function(a, b) return signal.fftconvolve(a, b, {axes = 2, mode = "valid"}) end,
        draw {2, 6}, draw {1, 3}},
      {"lfilter", function(b, a, x, zi) return cl.concatenate({signal.lfilter(b, stable(a) * 2, x, {zi = zi})}, 2) end,
        draw {2}, draw({3}, -1, 1, true), draw {2, 7}, draw {2, 2}},
      {"sosfiltfilt", function(b, a, x) return signal.sosfiltfilt(sections(b, a), x, {padlen = 3}) end,
        draw {2, 3}, draw {2, 3}, draw {9}},
      {"savgol_filter", function(x) return signal.savgol_filter(x, 5, 2) end, draw {9}},
      {"welch", function(x) return (select(2, signal.welch(x, {nperseg = 8, detrend = "linear"}))) end, draw {20}},
      {"resample", function(x) return signal.resample(signal.hilbert(x), 9) end, draw {6}},
      {"dct", function(x) return cl.fft.idct(cl.fft.dct(x, 4)) end, draw {5}},
    }
  end)

  it("of a filter's gradients do too", function()
    differences.check({{"lfilter", function(a, x) return signal.lfilter(1, stable(a), x) end, draw {3}, draw {7}}}, 2)
  end)
end)

describe("windows", function()
  it("are symmetric, and 1 in the middle", function()
    for _, spec in ipairs {
      "barthann", "bartlett", "blackman", "blackmanharris", "bohman", "boxcar", "cosine", "exponential", "flattop",
      "hamming", "hann", "lanczos", "nuttall", "parzen", "taylor", "triang", "tukey", {"chebwin", 60}, {"gaussian", 2},
      {"general_gaussian", 1.5, 2}, {"general_hamming", 0.6}, 8.6,
    } do
      local weights = signal.get_window(spec, 9, {fftbins = false}):totable()
      same({1, weights[1], weights[4]}, {weights[5], weights[9], weights[6]}, 1e-6)
    end
  end)
end)

describe("spectra", function()
  it("give other samples of a tone, real or complex", function()
    local function tone(length)
      local angle = cl.range(length):astype "float64" - 1
      return cl.exp(angle * cl.complex(0, 4 * pi / length))
    end
    for _, num in ipairs {6, 17} do
      same(tone(num), signal.resample(tone(12), num), 1e-14)
      same(tone(num):real(), signal.resample(tone(12):real(), num), 1e-14)
    end
  end)

  it("of heavily overlapping segments take bounded memory, and keep the variance", function()
    local x = cl.random.generator(1):normal(1 << 21):eval()
    local _, power = signal.welch(x, {noverlap = 224, detrend = false, fs = 256})
    same(1, power:sum(), 0.01)
    local context <close> = cl.context()
    local before = cl.use(context)
    signal.welch(x:to(context), {noverlap = 224})
    local peak = cl.stats().peak_bytes
    cl.use(before)
    assert.is_true(peak <= 5 * x.nbytes)
  end)
end)

describe("find_peaks", function()
  it("follows a long slope of peaks, and walks far for their bases", function()
    local x = {}
    for t = 1, 9000 do x[t] = math.sin(t) * (4500 - math.abs(t - 4500)) end
    local want, properties = plain.find_peaks(x, 20)
    local peaks, found = signal.find_peaks(cl.array(x, "float64"), {distance = 20, prominence = 0})
    assert.same(want, peaks:totable())
    for name, values in pairs(properties) do assert.same(values, found[name]:totable()) end
  end)

  it("measures and selects", function()
    local x = {0, 1, 0, 4, 4, 4, 0, 2, 6, 2, 0}
    local peaks, found = signal.find_peaks(x, {height = {2, 5}, plateau_size = 1, threshold = 0, width = 1})
    same({{5}, {3}, {4}, {3.5}, {3}}, {peaks:totable(), found.plateau_sizes:totable(), found.left_edges:totable(),
      found.left_ips:totable(), found.widths:totable()})
  end)
end)

describe("cosine transforms", function()
  local terms = {
    function(j, k, n) return (j % (n - 1) == 0 and 1 or 2) * math.cos(pi * j * k / (n - 1)) end,
    function(j, k, n) return 2 * math.cos(pi * (j + 0.5) * k / n) end,
    function(j, k, n) return (j == 0 and 1 or 2) * math.cos(pi * j * (k + 0.5) / n) end,
    function(j, k, n) return 2 * math.cos(pi * (j + 0.5) * (k + 0.5) / n) end,
  }
  for kind, term in ipairs(terms) do
    it("of type " .. kind .. " agree with their definition, and invert", function()
      for _, n in ipairs {2, 7, 8} do
        local identity = cl.eye(n, "float64")
        grid.same(grid.make({n, n}, function(at) return term(at[1], at[2], n) end), cl.fft.dct(identity, kind), 1e-14)
        same(identity, cl.fft.idct(cl.fft.dct(identity, kind), kind), 1e-14)
        local orthogonal = cl.fft.dct(identity, {type = kind, norm = "ortho", axis = 1})
        same(identity, (orthogonal:expand_dims(2) * orthogonal):sum(3), 1e-14)
      end
    end)
  end
end)

describe("real rows in a GPU's shape", function()
  for _, n in ipairs {64, 210, 1000, 16384} do
    it("agree with the CPU's at length " .. n, function()
      local rows = sample {5 * n + 1}[{{2, -1}}]:reshape {5, n} -- not aligned for complex numbers
      local want = support.tuned("cpu", function() return cl.fft.rfft(rows) end)
      support.tuned("gpu", function()
        grid.same(grid.of(want), cl.fft.rfft(rows), 1e-6)
        grid.same(grid.of(rows), cl.fft.irfft(want), 1e-6)
      end)
    end)
  end
end)
