-- spectrogram and welch: the spectra of a signal's overlapping segments.
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dft = require "clua.fft.dft"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local trend = require "clua.signal.trend"
local window = require "clua.signal.window"
local windows = require "clua.array.windows"

local OPTIONS = "fs window nperseg noverlap nfft detrend return_onesided scaling axis"
local DEFAULT_SEGMENT = 256

-- Segments are transformed in batches of at most this many times the signal's size, or of the second many elements.
local BATCH_GROWTH, SMALL_BATCH = 1.25, 1 << 20

local signal, section = api.namespace "signal", shapes.section

---@class clua.signal.Analysis
---@field segments clua.Array a view, (..., segments, samples)
---@field weights clua.Array the window, scaled so that squares of the spectra have the units that were asked for
---@field detrend string|function|false
---@field nfft integer
---@field onesided boolean
---@field hop integer
---@field fs number
---@field batch integer segments at a time

---@param given any
---@param nperseg any
---@param x clua.Array
---@param length integer of the signal
---@return clua.Array
local function check_window(given, nperseg, x, length)
  if window.is_named(given) then
    return window.make(given, math.min(window.check_length(nperseg or DEFAULT_SEGMENT, "nperseg"), length), true,
      x.context)
  end
  local weights = dtypes.beside(given, x:real())
  if weights.ndim ~= 1 or dtypes.is_complex(weights.dtype) or #weights == 0 or #weights > length then
    check.fail("window must be real, with one axis and 1 to %d weights, got %s of shape %s", length, weights.dtype,
      check.shape_text(weights.shape))
  end
  if nperseg ~= nil and check.integer(nperseg, "nperseg") ~= #weights then
    check.fail("nperseg is %d, but the window has %d weights", nperseg, #weights)
  end
  return dtypes.cast(weights, core.promote(weights, core.dtypes[x.dtype].real))
end

---@param detrend any
---@return string|function|false
local function check_detrend(detrend)
  if detrend == false or type(detrend) == "function" then return detrend end
  return trend.check_kind(detrend or "constant", "detrend")
end

---@param x clua.Array not empty
---@param axis integer
---@param options table
---@param default_window any
---@param overlap_share integer by default, segments overlap by their length over this
---@return clua.signal.Analysis
local function analyse(x, axis, options, default_window, overlap_share)
  local fs = arguments.positive(options.fs or 1, "fs")
  local weights = check_window(options.window or default_window, options.nperseg, x, x.shape[axis])
  local length, whole = #weights, {keepdims = true}
  local overlap = check.integer(options.noverlap or length // overlap_share, "noverlap", -shapes.MOST_ELEMENTS)
  if overlap >= length then check.fail("noverlap must be less than nperseg, %d, got %d", length, overlap) end
  local nfft = window.check_length(options.nfft or length, "nfft")
  if nfft < length then check.fail("nfft must be at least nperseg, %d, got %d", length, nfft) end
  local is_density = check.choice(options.scaling or "density", "scaling", "density spectrum") == "density"
  local size = is_density and cl.sqrt(fs * (weights * weights):sum(whole)) or cl.abs(weights:sum(whole))
  local segments = section(x:moveaxis(axis, -1):sliding_window_view(length, -1), x.ndim, {1, -1, length - overlap})
  local lines = x.size // x.shape[axis]
  return {
    segments = segments, weights = (weights / size):astype(core.dtypes[x.dtype].real):eval(),
    detrend = check_detrend(options.detrend), nfft = nfft, hop = length - overlap, fs = fs,
    onesided = check.flag(options.return_onesided, "return_onesided", true) and not dtypes.is_complex(x.dtype),
    batch = math.max(math.floor(math.max(BATCH_GROWTH * x.size, SMALL_BATCH) / lines / nfft), 1),
  }
end

---The spectra of a range of the segments.
---@param analysis clua.signal.Analysis
---@param range integer[]
---@return clua.Array
local function spectra_of(analysis, range)
  local last, detrend, nfft = analysis.segments.ndim, analysis.detrend, analysis.nfft
  local segments = section(analysis.segments, last - 1, range)
  local level = type(detrend) == "string" and trend.remove(segments, last, detrend) or segments
  if type(detrend) == "function" then
    level = check.array(detrend(segments:copy()), segments)
    if not shapes.equal(level.shape, segments.shape) then check.fail "detrend must keep the shape of the segments" end
  end
  local tapered <close> = level * analysis.weights
  local padded <close> = windows.shift(tapered, last, nfft, 0)
  return (analysis.onesided and cl.fft.rfft or cl.fft.fft)(padded)
end

---A one-sided spectrum has the power of the negative frequencies too.
---@param power clua.Array
---@param analysis clua.signal.Analysis
---@return clua.Array
local function folded(power, analysis)
  return analysis.onesided and power * dft.multiplicity(power, power.ndim, analysis.nfft) or power
end

---What each mode of `spectrogram` makes of the spectra.
---@type table<string, fun(spectra: clua.Array, analysis: clua.signal.Analysis): clua.Array>
local MODES = {
  psd = function(spectra, analysis) return folded(dtypes.squared_magnitude(spectra), analysis) end,
  complex = function(spectra) return spectra:slice() end,
  magnitude = function(spectra) return cl.abs(spectra) end,
  angle = function(spectra) return cl.angle(spectra) end,
  phase = function(spectra) return cl.unwrap(cl.angle(spectra)) end,
}

---@param analysis clua.signal.Analysis
---@param mode string
---@return clua.Array # (..., segments, frequencies)
local function each_segment(analysis, mode)
  local axis, result = analysis.segments.ndim - 1, nil
  local count = analysis.segments.shape[axis]
  for first = 1, count, analysis.batch do
    local range = {first, math.min(first + analysis.batch - 1, count)}
    local spectra <close> = spectra_of(analysis, range)
    local part = MODES[mode](spectra, analysis)
    if count <= analysis.batch then return part end
    local shape = part.shape
    shape[axis] = count
    result = result or cl.empty_like(part, {shape = shape})
    section(result, axis, range):assign(part):free()
    part:free()
  end
  return result --[[@as clua.Array]]
end

---The ways of `welch` to average the segments' power.
---@type table<string, fun(analysis: clua.signal.Analysis, axis: integer, count: integer): clua.Array>
local averages = {}

function averages.mean(analysis, axis, count)
  local total = 0
  for first = 1, count, analysis.batch do
    local spectra <close> = spectra_of(analysis, {first, math.min(first + analysis.batch - 1, count)})
    local power <close> = dtypes.squared_magnitude(spectra)
    local sums <close> = power:sum(axis)
    total = (total + sums):eval()
  end
  return folded(total / count, analysis)
end

-- The power of noise is exponentially distributed, so the median of a sample falls short of the mean by a known share.
function averages.median(analysis, axis, count)
  local share = 1.0
  for k = 2, count - 1, 2 do share = share - 1 / (k * (k + 1)) end
  local power <close> = each_segment(analysis, "psd")
  return power:median(axis) / share
end

---Frequencies and times are at least as precise as the signal.
---@param x clua.Array
---@return string
local function scale_dtype(x)
  return core.promote(dtypes.default_float(), core.dtypes[x.dtype].real)
end

---@param analysis clua.signal.Analysis
---@param x clua.Array
---@return clua.Array
local function frequencies(analysis, x)
  local options = {d = 1 / analysis.fs, dtype = scale_dtype(x), context = x.context}
  return (analysis.onesided and cl.fft.rfftfreq or cl.fft.fftfreq)(analysis.nfft, options)
end

---@param x clua.Array
---@return clua.Array
local function nothing(x)
  return cl.empty_like(x, {dtype = core.dtypes[x.dtype].real})
end

---@param data any
---@param options any
---@return clua.Array frequencies
---@return clua.Array times
---@return clua.Array
function signal.spectrogram(data, options)
  options = check.options(options, OPTIONS .. " mode", "fs")
  local x, axis = arguments.signal(data, options.axis)
  local mode = check.choice(options.mode or "psd", "mode", "psd complex magnitude angle phase")
  x = arguments.working(x)
  if x.size == 0 then return nothing(x), nothing(x), nothing(x) end
  local analysis = analyse(x, axis, options, {"tukey", 0.25}, 8)
  local starts = core.index(x.context, {analysis.segments.shape[x.ndim]}) * analysis.hop
  local times = (starts:astype(scale_dtype(x)) + #analysis.weights / 2) / analysis.fs
  return frequencies(analysis, x), times, each_segment(analysis, mode):moveaxis(-1, axis)
end

---@param data any
---@param options any
---@return clua.Array frequencies
---@return clua.Array power
function signal.welch(data, options)
  options = check.options(options, OPTIONS .. " average", "fs")
  local x, axis = arguments.signal(data, options.axis)
  local average = averages[check.choice(options.average or "mean", "average", "mean median")]
  x = arguments.working(x)
  if x.size == 0 then return nothing(x), nothing(x) end
  local analysis = analyse(x, axis, options, "hann", 2)
  return frequencies(analysis, x), average(analysis, x.ndim, analysis.segments.shape[x.ndim]):moveaxis(-1, axis)
end
