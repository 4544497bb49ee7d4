---@meta
-- # Fourier transforms

---@class clua
local cl = require "clua"

cl.fft = {}

---The transform along one axis, of any length up to 2^30: complex128 for double precision, else complex64.
---Options: `n` (cuts the input, or pads it with zeros), `axis` (-1), `norm` (`backward`, `ortho` or `forward`).
---```lua
---cl.fft.fft(cl.array {0, 1, 0, 0})  --> {1.0+0.0i, 0.0-1.0i, -1.0+0.0i, 0.0+1.0i}
---```
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.fft(a, options) end

---The inverse of `fft`, with the same options.
---```lua
---cl.fft.ifft(cl.fft.fft(cl.array {1, 2, 3})):real()  --> {1.0, 2.0, 3.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.ifft(a, options) end

---The first `n // 2 + 1` elements of the `fft` of a real array, with the same options.
---```lua
---cl.fft.rfft(cl.array {1, 0, -1, 0})  --> {0.0+0.0i, 2.0+0.0i, 0.0+0.0i}
---```
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.rfft(a, options) end

---The inverse of `rfft`. Its option `n` is the length of the result, by default `2 * (m - 1)` for m elements, so an odd
---length has to be given.
---```lua
---cl.fft.irfft(cl.fft.rfft(cl.array {1, 2, 3}), {n = 3})  --> {1.0, 2.0, 3.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.irfft(a, options) end

---The transform along several axes. Options: `axes` (distinct; all, or the last `#s`), `s` (a length for each, or -1
---for the input's), `norm`.
---```lua
---cl.fft.fftn(cl.ones {2, 2, 2})[{1, 1, 1}]  --> 8.0+0.0i
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.fftn(a, options) end

---The inverse of `fftn`, with the same options.
---```lua
---cl.fft.ifftn(cl.ones {2, 2}):real()  --> {{1.0, 0.0}, {0.0, 0.0}}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.ifftn(a, options) end

---`fftn` of a real array, with only the first half along the last of the axes, as in `rfft`.
---```lua
---cl.fft.rfftn(cl.ones {2, 4, 6}).shape  --> {2, 4, 4}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.rfftn(a, options) end

---The inverse of `rfftn`. Its option `s` is the shape of the result; without it the last length is even.
---```lua
---cl.fft.irfftn(cl.fft.rfftn(cl.ones {2, 3}), {s = {2, 3}})  --> {{1.0, 1.0, 1.0}, {1.0, 1.0, 1.0}}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.irfftn(a, options) end

---`fftn`, by default along the last two axes.
---```lua
---cl.fft.fft2(cl.array {{1, 2}, {3, 4}}):real()  --> {{10.0, -2.0}, {-4.0, 0.0}}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.fft2(a, options) end

---`ifftn`, by default along the last two axes.
---```lua
---cl.fft.ifft2(cl.array {{10, -2}, {-4, 0}}):real()  --> {{1.0, 2.0}, {3.0, 4.0}}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.ifft2(a, options) end

---`rfftn`, by default along the last two axes.
---```lua
---cl.fft.rfft2(cl.ones {4, 6}).shape  --> {4, 4}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.rfft2(a, options) end

---`irfftn`, by default along the last two axes.
---```lua
---local m = cl.array {{1, 2, 3}, {4, 5, 6}}
---cl.fft.irfft2(cl.fft.rfft2(m), {s = m.shape})  --> {{1.0, 2.0, 3.0}, {4.0, 5.0, 6.0}}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.fft.irfft2(a, options) end

---The real spectrum of a signal with Hermitian symmetry, from its first half. Its options are those of `irfft`.
---```lua
---cl.fft.hfft(cl.array {1, 2, 3})  --> {8.0, -2.0, 0.0, -2.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.hfft(a, options) end

---The inverse of `hfft`: the first half of the `ifft` of a real array. Its options are those of `rfft`.
---```lua
---cl.fft.ihfft(cl.array {8, -2, 0, -2}):real()  --> {1.0, 2.0, 3.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `n`
---@return clua.Array
function cl.fft.ihfft(a, options) end

---SciPy's discrete cosine transform along one axis, of up to 2^29 elements. Options: `type` (1 to 4; 2), `n`, `axis`
---(-1), `norm`, and `orthogonalize` (true with the norm `ortho`), which weights the ends so that the matrix is
---orthogonal.
---```lua
---cl.fft.dct(cl.ones(4), {norm = "ortho"})  --> {2.0, 0.0, 0.0, 0.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `type`
---@return clua.Array
function cl.fft.dct(a, options) end

---The inverse of `dct`, with the same options.
---```lua
---cl.fft.idct(cl.fft.dct(cl.array {1, 2, 3}))  --> {1.0, 2.0, 3.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `type`
---@return clua.Array
function cl.fft.idct(a, options) end

---Rolls frequency zero to the middle. Option: `axes` (all).
---```lua
---cl.fft.fftshift(cl.array {0, 1, 2, -2, -1})  --> {-2, -1, 0, 1, 2}
---```
---@param a clua.Array
---@param options? table|integer a number is `axes`
---@return clua.Array
function cl.fft.fftshift(a, options) end

---The inverse of `fftshift`, which differs from it for odd lengths. Option: `axes` (all).
---```lua
---cl.fft.ifftshift(cl.array {-2, -1, 0, 1, 2})  --> {0, 1, 2, -2, -1}
---```
---@param a clua.Array
---@param options? table|integer a number is `axes`
---@return clua.Array
function cl.fft.ifftshift(a, options) end

---The frequency of each element of an `fft` of length `n`. Options: `d` (the spacing of the samples, 1), `dtype`
---(float32), `context`.
---```lua
---cl.fft.fftfreq(4, {d = 0.1})  --> {0.0, 2.5, -5.0, -2.5}
---```
---@param n integer
---@param options? table|string|number a number is `d`
---@return clua.Array
function cl.fft.fftfreq(n, options) end

---The same for `rfft`.
---```lua
---cl.fft.rfftfreq(4, {d = 0.1})  --> {0.0, 2.5, 5.0}
---```
---@param n integer
---@param options? table|string|number a number is `d`
---@return clua.Array
function cl.fft.rfftfreq(n, options) end

---The least length from `target` (at most 2^30) on with no prime factor above 11. Option: `real`, for none above 5.
---```lua
---cl.fft.next_fast_len(1021)  --> 1024
---```
---@param target integer
---@param options? table
---@return integer
function cl.fft.next_fast_len(target, options) end
