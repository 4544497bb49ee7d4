-- hilbert and resample, which edit a whole signal's spectrum.
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local window = require "clua.signal.window"
local windows = require "clua.array.windows"

local signal = api.namespace "signal"

---@param data any
---@param options any
---@return clua.Array
function signal.hilbert(data, options)
  options = check.options(options, "N axis", "N")
  local x, axis = arguments.signal(data, options.axis)
  check.real(x, "the signal")
  local along = {n = window.check_length(options.N or x.shape[axis], "N"), axis = axis}
  x = windows.shift(arguments.working(x), axis, along.n, 0)
  -- The terms at zero and at the Nyquist frequency turn imaginary, which `irfft` ignores.
  local spectrum = cl.fft.rfft(x, along)
  local turned <close> = spectrum * cl.complex(0, -1)
  spectrum:free()
  local quadrature <close> = cl.fft.irfft(turned, along)
  return cl.complex(x, quadrature)
end

---The option `window` of `resample`, as a weight for each frequency in the order of an FFT.
---@param given any
---@param x clua.Array
---@param n integer
---@return clua.Array
local function spectral_weights(given, x, n)
  local real = core.dtypes[x.dtype].real
  if window.is_named(given) then return cl.fft.fftshift(window.make(given, n, true, x.context)):astype(real) end
  if type(given) == "function" then given = given(cl.fft.fftfreq(n, {dtype = real, context = x.context})) end
  local weights = dtypes.beside(given, x)
  if weights.ndim ~= 1 or #weights ~= n then
    check.fail("window must have a weight for each of %d samples, got shape %s", n, check.shape_text(weights.shape))
  end
  local is_complex = dtypes.is_complex(weights.dtype) and dtypes.is_complex(x.dtype)
  return dtypes.cast(weights, is_complex and x.dtype or real)
end

---The weights of a spectrum of `count` terms for a change from `n` samples to `num`. Where the shorter is even, its
---last frequency is one term, which in the longer is two.
---@param x clua.Array
---@param count integer
---@param n integer
---@param num integer
---@param at_nyquist number
---@return clua.Array
local function rescaling(x, count, n, num, at_nyquist)
  local twice = 2 * core.index(x.context, {count})
  local shared = math.min(n, num)
  local weights = cl.full_like(twice, num / n, {dtype = core.dtypes[x.dtype].real})
  return cl.where(twice:eq(shared) | (2 * n - twice):eq(shared), at_nyquist * weights, weights)
end

---@param x clua.Array real, with the samples along its last axis
---@param num integer
---@param weights? clua.Array
---@return clua.Array
local function resample_real(x, num, weights)
  local n = x.shape[x.ndim]
  local kept = {1, math.min(n, num) // 2 + 1}
  local factors = rescaling(x, kept[2], n, num, num < n and 2 or num > n and 0.5 or 1)
  if weights then factors = factors * ((weights + weights:flip():roll(1)) / 2)[{kept}] end
  local spectrum <close> = cl.fft.rfft(x)
  return cl.fft.irfft(shapes.section(spectrum, x.ndim, kept) * factors, num)
end

---@param spectrum clua.Array complex, along its last axis
---@param num integer
---@param weights? clua.Array
---@return clua.Array
local function resample_spectrum(spectrum, num, weights)
  local axis = spectrum.ndim
  local n = spectrum.shape[axis]
  local factors = rescaling(spectrum, n, n, num, num > n and 0.5 or 1)
  local scaled = spectrum * (weights and factors * weights or factors)
  if num == n then return cl.fft.ifft(scaled) end
  local highest = math.min(n, num) // 2
  local positive = windows.shift(shapes.section(scaled, axis, {1, highest + 1}), axis, num, 0)
  local negative = windows.shift(shapes.section(scaled, axis, {n - highest + 1, n}), axis, num, highest - num)
  return cl.fft.ifft(positive + negative)
end

---@param data any
---@param num any
---@param options any
---@return clua.Array
---@return clua.Array? times
function signal.resample(data, num, options)
  num, options = window.check_length(num, "num"), check.options(options, "t axis window domain")
  local x, axis = arguments.signal(data, options.axis or 1)
  local in_time = check.choice(options.domain or "time", "domain", "time freq") == "time"
  local n = window.check_length(x.shape[axis], "the signal's length")
  x = arguments.working(x):moveaxis(axis, -1)
  if not in_time then x = dtypes.cast(x, core.promote(x, cl.complex(0, 1))) end
  local weights = options.window ~= nil and spectral_weights(options.window, x, n) or nil
  local y = dtypes.is_complex(x.dtype) and resample_spectrum(in_time and cl.fft.fft(x) or x, num, weights)
    or resample_real(x, num, weights)
  if options.t == nil then return y:moveaxis(-1, axis) end

  local t = arguments.working(dtypes.beside(options.t, x:real()))
  if t.ndim ~= 1 or #t < 2 then check.fail("t must list two times or more, got shape %s", check.shape_text(t.shape)) end
  local first, steps = t[{{1, 1}}], core.index(t.context, {num})
  return y:moveaxis(-1, axis), first + (t[{{2, 2}}] - first) * (n / num) * steps
end
