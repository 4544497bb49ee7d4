---@meta
-- # Fourier transforms

---@class clua
local cl = require "clua"

cl.fft = {}

---The transform along one axis, of any length up to 2^30: complex128 for double precision, else complex64.
---Options: `n` (cuts the input, or pads it with zeros), `axis` (-1), `norm` (`backward`, `ortho` or `forward`).
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.fft(a, options) end

---The inverse of `fft`, with the same options.
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.ifft(a, options) end

---The first `n // 2 + 1` elements of the `fft` of a real array, with the same options.
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.rfft(a, options) end

---The inverse of `rfft`. Its option `n` is the length of the result, by default `2 * (m - 1)` for m elements, so an odd
---length has to be given.
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.irfft(a, options) end

---The transform along several axes. Options: `axes` (distinct; all, or the last `#s`), `s` (a length for each, or -1
---for the input's), `norm`.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.fftn(a, options) end

---The inverse of `fftn`, with the same options.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.ifftn(a, options) end

---`fftn` of a real array, with only the first half along the last of the axes, as in `rfft`.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.rfftn(a, options) end

---The inverse of `rfftn`. Its option `s` is the shape of the result; without it the last length is even.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.irfftn(a, options) end

---`fftn`, by default along the last two axes.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.fft2(a, options) end

---`ifftn`, by default along the last two axes.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.ifft2(a, options) end

---`rfftn`, by default along the last two axes.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.rfft2(a, options) end

---`irfftn`, by default along the last two axes.
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.irfft2(a, options) end

---The real spectrum of a signal with Hermitian symmetry, from its first half. Its options are those of `irfft`.
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.hfft(a, options) end

---The inverse of `hfft`: the first half of the `ifft` of a real array. Its options are those of `rfft`.
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.ihfft(a, options) end

---SciPy's discrete cosine transform along one axis, of up to 2^29 elements. Options: `type` (1 to 4; 2), `n`, `axis`
---(-1), `norm`, and `orthogonalize` (true with the norm `ortho`), which weights the ends so that the matrix is
---orthogonal.
---@param a clua.Array
---@param options? table|integer a number is `type`
---@return clua.Array
function cl.fft.dct(a, options) end

---The inverse of `dct`, with the same options.
---@param a clua.Array
---@param options? table|integer a number is `type`
---@return clua.Array
function cl.fft.idct(a, options) end

---Rolls frequency zero to the middle. Option: `axes` (all).
---@param a clua.Array
---@param options? table|integer a number is `axes`
---@return clua.Array
function cl.fft.fftshift(a, options) end

---The inverse of `fftshift`, which differs from it for odd lengths. Option: `axes` (all).
---@param a clua.Array
---@param options? table|integer a number is `axes`
---@return clua.Array
function cl.fft.ifftshift(a, options) end

---The frequency of each element of an `fft` of length `n`. Options: `d` (the spacing of the samples, 1), `dtype`
---(float32), `context`.
---@param n integer
---@param options? table|string|number a number is `d`
---@return clua.Array
function cl.fft.fftfreq(n, options) end

---The same for `rfft`.
---@param n integer
---@param options? table|string|number a number is `d`
---@return clua.Array
function cl.fft.rfftfreq(n, options) end

---The least length from `target` (at most 2^30) on with no prime factor above 11. Option: `real`, for none above 5.
---@param target integer
---@param options? table
---@return integer
function cl.fft.next_fast_len(target, options) end
