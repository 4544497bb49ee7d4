---@meta
-- # Signals

---@class clua
local cl = require "clua"

cl.signal = {}

---The convolution of two arrays with the same number of axes, in the dtype that they promote to. Options: `mode`
---(`full`; `same`, the middle part with the shape of `a`; `valid`, where one lies wholly inside the other) and `method`
---(`auto`, `direct` or `fft`). Integers come out exact, and wrap, unless `fft` is asked for: then they are rounded.
---```lua
---cl.signal.convolve(cl.array {1, 2, 3}, cl.array {1, 10})  --> {1, 12, 23, 30}
---```
---@param a clua.Array
---@param b clua.Array
---@param options? table
---@return clua.Array
function cl.signal.convolve(a, b, options) end

---`convolve` with `b` reversed and conjugated, and the same options.
---```lua
---cl.signal.correlate(cl.array {0, 1, 2, 0}, cl.array {1, 2}, {mode = "valid"})  --> {2, 5, 2}
---```
---@param a clua.Array
---@param b clua.Array
---@param options? table
---@return clua.Array
function cl.signal.correlate(a, b, options) end

---`convolve` in floats, by whichever method is faster. Options: `mode`, and `axes` (all); the other axes broadcast.
---```lua
---cl.signal.fftconvolve(cl.array {0, 4, 0, 0}, cl.array {0.25, 0.5, 0.25}, {mode = "same"})  --> {1.0, 2.0, 1.0, 0.0}
---```
---@param a clua.Array
---@param b clua.Array
---@param options? table
---@return clua.Array
function cl.signal.fftconvolve(a, b, options) end

---A window of 1 to 2^30 points. It is named as in SciPy, by a string or by a list of the name and its parameters:
---`barthann bartlett blackman blackmanharris bohman boxcar cosine flattop hamming hann lanczos nuttall parzen triang`,
---`{"chebwin", attenuation}`, `{"exponential", center, tau}`, `{"gaussian", std}`, `{"general_cosine", weights}`,
---`{"general_gaussian", power, std}`, `{"general_hamming", alpha}`, `{"kaiser", beta}`,
---`{"kaiser_bessel_derived", beta}`, `{"taylor", nbar, sll, norm}` and `{"tukey", alpha}`. A number is Kaiser's `beta`.
---Options: `fftbins` (true: periodic, for spectra; false: symmetric, for filters), `dtype` (float32), `context`.
---```lua
---cl.signal.get_window("hann", 4)                              --> {0.0, 0.5, 1.0, 0.5}
---cl.signal.get_window({"gaussian", 1}, 3, {fftbins = false})  --> {0.6065, 1.0, 0.6065}
---```
---@param window string|table|number
---@param length integer
---@param options? table|string
---@return clua.Array
function cl.signal.get_window(window, length, options) end

---The spectra of overlapping segments. In the result the signal's axis holds the frequencies, and a new last axis the
---segments. Options: `fs` (1), `window` (`{"tukey", 0.25}`; as for `get_window`, or the weights), `nperseg` (256, and
---at most the signal's length), `noverlap` (`nperseg // 8`), `nfft` (`nperseg`), `detrend` (`constant`, `linear`,
---false, or a function of an array whose last axis is a segment), `return_onesided` (true, for a real signal),
---`scaling` (`density` or `spectrum`), `axis` (-1), `mode` (`psd`, `complex`, `magnitude`, `angle` or `phase`).
---```lua
---local x = cl.sin(2 * math.pi * 25 * cl.arange(48) / 100)
---local frequencies, times, power = cl.signal.spectrogram(x, {fs = 100, nperseg = 16, noverlap = 0})
---times, frequencies[power:argmax(1)]  --> {0.08, 0.24, 0.4}, {25.0, 25.0, 25.0}
---```
---@param x clua.Array
---@param options? table|number a number is `fs`
---@return clua.Array frequencies
---@return clua.Array times of the segments' middles
---@return clua.Array
function cl.signal.spectrogram(x, options) end

---The power spectrum, averaged over segments. Its options are those of `spectrogram` but `mode`, with the defaults
---`hann` and `nperseg // 2`; and `average` (`mean` or `median`).
---```lua
---local x = cl.sin(2 * math.pi * 25 * cl.arange(48) / 100)
---local frequencies, power = cl.signal.welch(x, {fs = 100, nperseg = 16})
---frequencies[power:argmax()]  --> 25.0
---```
---@param x clua.Array
---@param options? table|number a number is `fs`
---@return clua.Array frequencies
---@return clua.Array power
function cl.signal.welch(x, options) end

---The analytic signal: a real signal plus i times its Hilbert transform. Options: `N` (cuts the signal, or pads it with
---zeros), `axis` (-1).
---```lua
---cl.signal.hilbert(cl.array {3, 0, -3, 0}):abs()  --> {3.0, 3.0, 3.0, 3.0}
---```
---@param x clua.Array
---@param options? table|integer a number is `N`
---@return clua.Array
function cl.signal.hilbert(x, options) end

---A periodic signal at `num` samples, by cutting or padding its spectrum. Options: `axis` (1), `window` (for the
---spectrum: as for `get_window`, a weight for each frequency, or a function of the frequencies), `domain` (`time`, or
---`freq` if `x` is the spectrum), and `t`, the evenly spaced times of the samples.
---```lua
---cl.signal.resample(cl.array {1, 0, -1, 0}, 6)  --> {1.0, 0.5, -0.5, -1.0, -0.5, 0.5}
---```
---@param x clua.Array
---@param num integer
---@param options? table
---@return clua.Array
---@return clua.Array? times of the new samples, if `t` is given
function cl.signal.resample(x, num, options) end

---The signal less its least-squares line, or its mean. Options: `axis` (-1), `type` (`linear` or `constant`), `bp` (the
---indices at which a new line starts).
---```lua
---cl.signal.detrend(cl.array {0, 4, 2})  --> {-1.0, 2.0, -1.0}
---```
---@param x clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.signal.detrend(x, options) end

---The taps of a linear-phase filter, by the window method. `cutoff` has the bands' edges in rising order, between 0 and
---`fs / 2`. Options: `fs` (2), `window` (`hamming`), `width` (of a transition; it picks a Kaiser window), `pass_zero`
---(true or false, or `lowpass`, `highpass`, `bandpass` or `bandstop`), `scale` (true: a gain of 1 in the first band),
---`dtype` (float32), `context`.
---```lua
---cl.signal.firwin(3, 10, {fs = 100})  --> {0.0651, 0.8698, 0.0651}
---```
---@param numtaps integer
---@param cutoff number|number[]|clua.Array
---@param options? table|string
---@return clua.Array
function cl.signal.firwin(numtaps, cutoff, options) end

---A Butterworth filter of an order up to 512, as second-order sections for `sosfilt`. `Wn` is where the gain is
---1 / sqrt(2), between 0 and `fs / 2`, or two such for a band. Options: `btype` (`lowpass`, `highpass`, `bandpass` or
---`bandstop`), `fs` (2), `analog`, `output` (`sos`; `ba` gives b and a; `zpk` gives zeros, poles and a number), `dtype`
---(float32; an edge below about `fs / 1000` needs float64), `context`.
---```lua
---cl.signal.butter(2, 10, {fs = 100})  --> {{0.06746, 0.1349, 0.06746, 1.0, -1.143, 0.4128}}
---```
---@param order integer
---@param Wn number|number[]|clua.Array
---@param options? table|string
---@return clua.Array
---@return clua.Array? with `ba` or `zpk`
---@return number? gain with `zpk`
function cl.signal.butter(order, Wn, options) end

---The filter `a[1] y[t] + a[2] y[t - 1] + … = b[1] x[t] + b[2] x[t - 1] + …`. Options: `axis` (-1), and `zi`, the state
---to start from, in the shape of `x` with `max(#a, #b) - 1` along the axis. With more than 17 of `a`, each line is
---filtered from end to end, so one long signal is slow on a GPU.
---```lua
---cl.signal.lfilter({1}, {1, -0.5}, cl.array {8, 0, 0, 0})  --> {8.0, 4.0, 2.0, 1.0}
---```
---@param b clua.Array|number[]|number
---@param a clua.Array|number[]|number
---@param x clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array y
---@return clua.Array? zf the last state, if `zi` is given
function cl.signal.lfilter(b, a, x, options) end

---Up to 4096 second-order filters, one after another. A row of `sos` is `b0 b1 b2 1 a1 a2`. Options: `axis` (-1), and
---`zi`, the state to start from: for each section, the shape of `x` with 2 along the axis.
---```lua
---cl.signal.sosfilt(cl.signal.butter(2, 10, {fs = 100}), cl.ones(5))  --> {0.06746, 0.2795, 0.5614, 0.7961, 0.948}
---```
---@param sos clua.Array|number[][]
---@param x clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array y
---@return clua.Array? zf the last state, if `zi` is given
function cl.signal.sosfilt(sos, x, options) end

---`sosfilt` forwards and then backwards, which leaves no delay. Options: `axis` (-1), `padtype` (how the ends are
---extended: `odd`, `even`, `constant` or false), `padlen` (three times the filter's length; less than the signal's).
---Inside `cl.compile`, give `padlen` if `sos` is an array.
---```lua
---local pulse = cl.range(21):eq(11):astype "float32"
---cl.signal.sosfiltfilt(cl.signal.butter(2, 10, {fs = 100}), pulse):argmax()  --> 11
---```
---@param sos clua.Array|number[][]
---@param x clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.signal.sosfiltfilt(sos, x, options) end

---At each sample, the value of the polynomial that fits the window around it best. Options: `deriv` (0), `delta` (the
---spacing of the samples, 1), `axis` (-1), `mode` (`interp`, where each end takes the polynomial of its last window;
---`mirror`, `constant`, `nearest` or `wrap`), `cval`. `window_length * (polyorder + 1) * (deriv + 1)` is at most 2^22.
---```lua
---cl.signal.savgol_filter(cl.array {1, 4, 9, 16, 25}, 3, 2, {deriv = 1})  --> {2.0, 4.0, 6.0, 8.0, 10.0}
---```
---@param x clua.Array
---@param window_length integer
---@param polyorder integer
---@param options? table|integer a number is `deriv`
---@return clua.Array
function cl.signal.savgol_filter(x, window_length, polyorder, options) end

---The indices of the local maxima of a 1-D signal; a flat one counts at its middle. It waits for the device.
---
---The conditions `plateau_size`, `height`, `threshold` (the steps to both neighbours), `prominence` and `width` each
---take a least value or `{least, greatest}`. Either may be nil, or an array with a value for each sample. `distance`
---drops, from the highest peak down, those nearer than that. `wlen` is the window in which a prominence is sought,
---and `rel_height` (0.5) the share of it at which a width is measured. The table has SciPy's properties for the
---conditions given, such as `peak_heights`, `prominences` and `left_bases`; positions in it count from 1.
---```lua
---local indices, properties = cl.signal.find_peaks(cl.array {0, 5, 0, 1, 0, 7, 0}, {height = 2})
---indices, properties.peak_heights  --> {2, 6}, {5.0, 7.0}
---```
---@param x clua.Array
---@param options? table|number a number is `height`
---@return clua.Array indices
---@return table<string, clua.Array> properties
function cl.signal.find_peaks(x, options) end
