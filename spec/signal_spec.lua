local cl = require "clua"
local differences = require "spec.differences"
local grid = require "spec.grid"
local plain = require "spec.plain_signal"
local support = require "spec.support"

local signal, same, fails, pi = cl.signal, support.same, support.fails, math.pi

local function sample(shape, seed) return support.sample(shape, "float64", seed) end
local function doubles(list) return cl.array(list, "float64") end

local function tabulate(length, value)
  local list = {shape = {length}}
  for k = 1, length do list[k] = value(k - 1) end
  return list
end

local function wave(length, cycles, f)
  return tabulate(length, function(t) return f(2 * pi * cycles * t / length) end)
end

local function array_of(list) return doubles(table.move(list, 1, #list, 1, {})) end

describe("convolution", function()
  it("has SciPy's modes, whichever array is the longer", function()
    local a, b = sample {9}, sample({4}, 2)
    for _, mode in ipairs {"full", "same", "valid"} do
      same(plain.convolve(grid.of(a), grid.of(b), mode), signal.convolve(a, b, {mode = mode}))
      same(plain.convolve(grid.of(b), grid.of(a), mode), signal.convolve(b, a, {mode = mode}))
    end
    same({2, 5, 8, 3}, signal.correlate(doubles {1, 2, 3}, {1, 2}))
  end)

  it("cuts a long signal into blocks", function()
    local a, b = sample {1500}, sample({9}, 2)
    grid.same(plain.convolve(grid.of(a), grid.of(b), "full"), signal.convolve(a, b, {method = "fft"}), 1e-14)
  end)

  it("is exact for integers", function()
    local large = (1 << 60) + 1
    assert.same({large, 3 * large + 1, 3}, signal.convolve({large, 1}, {1, 3}):totable())
  end)

  it("refuses shapes that do not suit", function()
    fails(function() signal.convolve(sample {3}, sample {3, 3}) end, "convolve: the arrays must have the same number")
    fails(function() signal.correlate(sample {2, 5}, sample {3, 3}, {mode = "valid"}) end, "(2, 5) and (3, 3)")
    fails(function() signal.fftconvolve(sample {2, 5}, sample {3, 3}, {axes = 2}) end, "broadcast along axis 1")
    fails(function() signal.convolve({1}, {1}, {method = "fast"}) end, "method must be one of")
    assert.same({0}, signal.fftconvolve(cl.empty(0), {1}).shape)
  end)
end)

describe("recursive filters", function()
  local sos = signal.butter(2, 0.001, "float64"):totable()
  local b, a = {table.unpack(sos[1], 1, 3)}, {table.unpack(sos[1], 4, 6)}

  it("carry a narrow filter's state through the chunks of a long signal", function()
    local x = sample {5003}
    local want, final = plain.sosfilt(sos, grid.of(x), {{0.5, -0.499}})
    local y, zf = signal.sosfilt(sos, x, {zi = {{0.5, -0.499}}})
    grid.same(want, y, 1e-10)
    same(final, zf, 1e-10)
  end)

  it("take a number of launches that grows as the logarithm of the length, at most", function()
    local x = cl.empty(1 << 20, "float64"):eval()
    assert.is_true(support.cost(function() signal.sosfilt(sos, x):eval() end).launches <= 16)
  end)

  it("run along any axis", function()
    local x = sample {70, 17}
    local y = signal.lfilter(b, a, x, {axis = 1}).T:totable()
    for k, column in ipairs(x.T:totable()) do same(plain.lfilter(b, a, column), y[k], 1e-13) end
  end)

  it("keep a NaN from its sample on, and an unstable filter at rest until it is struck", function()
    local y = signal.sosfilt(sos, array_of(tabulate(4000, function(t) return t == 2500 and 0 / 0 or 0 end))):totable()
    same({0, 0 / 0, 0 / 0}, {y[2500], y[2501], y[4000]})
    y = signal.sosfilt({{1, 0, 0, 1, -2, 0}}, array_of(tabulate(4000, function(t) return t // 3000 end))):totable()
    assert.same({0, 1, 3, 2 ^ 1000}, {y[3000], y[3001], y[3002], y[4000]})
  end)

  it("are recorded", function()
    local filter, x = cl.compile(function(x) return signal.sosfilt(sos, x) end), sample({2100}, 2)
    filter(sample {2100})
    assert.equal(signal.sosfilt(sos, x):tobytes(), filter(x):tobytes())
  end)

  it("have a gradient", function()
    differences.check {{"lfilter", function(x) return signal.lfilter(b, a, x) end, differences.draw {9}}}
  end)

  it("refuse coefficients and states that do not suit", function()
    local x = sample {9}
    fails(function() signal.lfilter({1}, {0, 1}, x) end, "lfilter: the first of a must not be 0")
    fails(function() signal.lfilter({}, {1}, x) end, "b must have one axis and not be empty")
    fails(function() signal.lfilter(b, a, x, {zi = {0}}) end, "zi must have shape (2), got (1)")
    fails(function() signal.sosfilt({{1, 0, 0, 2, 0, 0}}, x) end, "column 4 of sos must be all ones")
    fails(function() signal.sosfilt({{1, 0, 0}}, x) end, "sos must have shape (sections, 6)")
    fails(function() signal.sosfiltfilt(sos, x) end, "longer than padlen, 9, got 9 samples")
  end)
end)

describe("filter design", function()
  local function gain(rows, frequency)
    local z, product = cl.complex(math.cos(pi * frequency), -math.sin(pi * frequency)), 1
    for _, r in ipairs(rows) do product = product * (r[1] + z * (r[2] + z * r[3])) / (r[4] + z * (r[5] + z * r[6])) end
    return math.sqrt(product.re ^ 2 + product.im ^ 2)
  end

  it("puts a Butterworth filter's half-power points at its edges", function()
    for btype, case in pairs {lowpass = {{0.2}, 0}, highpass = {{0.2}, 1}, bandstop = {{0.2, 0.5}, 0}} do
      for order = 1, 7 do
        local rows = signal.butter(order, case[1], {btype = btype, dtype = "float64"}):totable()
        same({1, math.sqrt(0.5)}, {gain(rows, case[2]), gain(rows, case[1][#case[1]])}, 1e-12)
      end
    end
    same(math.sqrt(0.5), gain(signal.butter(3, {10, 20}, {btype = "band", fs = 100}):totable(), 0.4), 1e-5)
  end)

  it("pairs as SciPy does: the gain first, and the sharpest poles last", function()
    same({{1 / 6, 1 / 3, 1 / 6, 1, 0, 0}, {1, 1, 0, 1, 0, 1 / 3}}, signal.butter(3, 0.5), 1e-7)
    same({{1 / 6, 0.5, 0.5, 1 / 6}, {1, 0, 1 / 3, 0}}, {signal.butter(3, 0.5, {output = "ba"}):totable(),
      select(2, signal.butter(3, 0.5, {output = "ba"})):totable()}, 1e-7)
  end)

  it("shares out a gain that single precision cannot hold", function()
    same(1, gain(signal.butter(40, 0.02):totable(), 0), 1e-3)
  end)

  it("windows a sinc", function()
    local side = 2 / pi / (1 + 4 / pi)
    same({0, side, 1 - 2 * side, side, 0}, signal.firwin(5, 0.5, {window = "boxcar"}), 1e-7)
  end)

  it("has periodic and symmetric windows", function()
    local hann, triangle = signal.get_window("hann", 4), signal.get_window("bartlett", 5, {fftbins = false})
    local kaiser = signal.get_window({"kaiser", 1}, 3, {fftbins = false})
    cl.eval(hann, triangle, kaiser)
    same({0, 0.5, 1, 0.5}, hann, 1e-7)
    same({0, 0.5, 1, 0.5, 0}, triangle)
    same({1 / 1.2660659, 1, 1 / 1.2660659}, kaiser, 1e-7)
  end)

  it("names the parameter that is wrong", function()
    fails(function() signal.butter(2, 60, {fs = 100}) end, "butter: Wn must be below the Nyquist", "50, got 60")
    fails(function() signal.butter(2, 0.5, {btype = "bandpass"}) end, "Wn must have 2 frequencies")
    fails(function() signal.firwin(5, {0.5, 0.2}) end, "firwin: cutoff must be increasing")
    fails(function() signal.firwin(4, 0.5, {pass_zero = false}) end, "numtaps must be odd")
    fails(function() signal.get_window("kaiser", 5) end, "parameter 1 of the window kaiser is missing")
    fails(function() signal.get_window("round", 5) end, "no window named 'round'")
  end)
end)

describe("spectra", function()
  local tone = array_of(wave(128, 32, function(angle) return 5 + 3 * math.cos(angle) end))

  it("show a tone's power at its frequency", function()
    local options = {fs = 8, nperseg = 8, noverlap = 4, window = "boxcar", scaling = "spectrum"}
    local frequencies, power = signal.welch(tone, options)
    local _, times, powers = signal.spectrogram(tone, options)
    cl.eval(frequencies, power, times, powers)
    same({0, 1, 2, 3, 4}, frequencies)
    same({0, 0, 4.5, 0, 0}, power, 1e-12)
    same(tabulate(31, function(k) return (k + 1) / 2 end), times)
    same(tabulate(31, function() return 4.5 end), powers:totable()[3], 1e-12)
  end)

  it("give the analytic signal", function()
    local cosine = array_of(wave(12, 2, math.cos))
    same(wave(12, 2, function(angle) return cl.complex(math.cos(angle), math.sin(angle)) end), signal.hilbert(cosine),
      1e-14)
  end)

  it("refuse segments that do not suit", function()
    fails(function() signal.welch(tone, {nperseg = 8, noverlap = 8}) end, "welch: noverlap must be less than nperseg")
    fails(function() signal.spectrogram(tone, {nperseg = 8, nfft = 4}) end, "nfft must be at least nperseg")
    fails(function() signal.welch(tone, {window = {1, 2}, nperseg = 3}) end, "the window has 2 weights")
    fails(function() signal.hilbert {cl.complex(1, 1)} end, "must be real")
  end)
end)

describe("polynomial fits", function()
  it("take a line away", function()
    same({1, -2, 1}, signal.detrend(doubles {6, 5, 10}), 1e-14)
  end)

  it("differentiate a cubic exactly, up to its ends", function()
    local cubic = array_of(tabulate(12, function(t) return (t / 2) ^ 3 end))
    same(tabulate(12, function(t) return 3 * (t / 2) ^ 2 end),
      signal.savgol_filter(cubic, 7, 3, {deriv = 1, delta = 0.5}), 1e-12)
    fails(function() signal.savgol_filter(cubic, 3, 3) end, "polyorder must be less than window_length")
    fails(function() signal.savgol_filter(cubic, 13, 3) end, "at most the signal's, 12, got 13")
  end)
end)

describe("find_peaks", function()
  it("agrees with the plain search, on plateaus and ties", function()
    local x = tabulate(700, function(t) return (t * t // 7 % 5 + t // 90 % 3) + 0.0 end)
    local want, properties = plain.find_peaks(x, 6)
    local peaks, found = signal.find_peaks(array_of(x), {distance = 6, prominence = {}})
    assert.same(want, peaks:totable())
    for name, values in pairs(properties) do assert.same(values, found[name]:totable()) end
  end)

  it("refuses bad conditions", function()
    fails(function() signal.find_peaks(sample {3, 3}) end, "find_peaks: the signal must be real, with one axis")
    fails(function() signal.find_peaks(sample {9}, {distance = 0.5}) end, "distance must be at least 1")
    fails(function() signal.find_peaks(sample {9}, {wlen = 1}) end, "wlen must be above 1")
  end)
end)

describe("cosine and Hermitian transforms", function()
  it("agree with their definitions", function()
    local want = tabulate(5, function(k) return 2 * math.cos(pi * k * 3 / 10) end)
    same(want, cl.fft.dct(doubles {0, 1, 0, 0, 0}), 1e-14)
    same({9, -2, 1, -4}, cl.fft.hfft(cl.array({1, cl.complex(2, 0.5), 4}, "complex128")), 1e-14)
    fails(function() cl.fft.dct({1, 2}, 5) end, "dct: type must be 1, 2, 3 or 4")
    fails(function() cl.fft.idct({1}, 1) end, "n must be from 2")
  end)
end)
