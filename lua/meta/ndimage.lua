---@meta
-- # Images as arrays

---@class clua
local cl = require "clua"

cl.ndimage = {}

---Weighted sums around each element. Options: `mode` (`reflect`, `constant`, `nearest`, `mirror`, `wrap`), `cval` (0),
---`origin` (0; shifts the weights), `axes` (all), `dtype` (of the result; by default that of `a`).
---```lua
---cl.ndimage.correlate(cl.array {0, 0, 1, 0, 0}, {1, 2, 3})  --> {0, 3, 2, 1, 0}
---```
---@param a clua.Array
---@param weights clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.ndimage.correlate(a, weights, options) end

---`correlate` with the weights reversed, and complex ones not conjugated. It has the same options.
---```lua
---cl.ndimage.convolve(cl.array {0, 0, 1, 0, 0}, {1, 2, 3})  --> {0, 1, 2, 3, 0}
---```
---@param a clua.Array
---@param weights clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.ndimage.convolve(a, weights, options) end

---`correlate` along one axis. Options: `axis` (-1), `mode`, `cval`, `origin`, `dtype`.
---```lua
---cl.ndimage.correlate1d(cl.array {{1, 4, 9}, {2, 2, 2}}, {-1, 0, 1}, {mode = "nearest"})  --> {{3, 8, 5}, {0, 0, 0}}
---```
---@param a clua.Array
---@param weights clua.Array|number[]
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.correlate1d(a, weights, options) end

---`convolve` along one axis, with the options of `correlate1d`.
---```lua
---cl.ndimage.convolve1d(cl.array {{0, 1, 0}, {0, 10, 0}}, {1, 2, 3})  --> {{1, 2, 3}, {10, 20, 30}}
---```
---@param a clua.Array
---@param weights clua.Array|number[]
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.convolve1d(a, weights, options) end

---A Gaussian blur; a `sigma` of 0 skips its axis. Options: `order` (of the derivative, 0 to 32), `truncate` (4 sigmas)
---or `radius` (up to 2^19), `mode`, `cval`, `axes`, `dtype`. `sigma`, `order`, `radius` and `mode` may differ by axis.
---```lua
---cl.ndimage.gaussian_filter(cl.array {0.0, 0, 1, 0, 0}, 1)  --> {0.05842, 0.2421, 0.3989, 0.2421, 0.05842}
---```
---@param a clua.Array
---@param sigma number|number[]
---@param options? table|integer a number is `order`
---@return clua.Array
function cl.ndimage.gaussian_filter(a, sigma, options) end

---`gaussian_filter` along one axis, with `axis` (-1) in place of `axes`.
---```lua
---cl.ndimage.gaussian_filter1d(cl.array {{0.0, 1, 0}, {2, 2, 2}}, 0.5, {axis = 2})
-----> {{0.1067, 0.7866, 0.1067}, {2.0, 2.0, 2.0}}
---```
---@param a clua.Array
---@param sigma number
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.gaussian_filter1d(a, sigma, options) end

---The sum of a Gaussian blur's second derivatives. It has the options of `gaussian_filter`, but for `order`.
---```lua
---cl.ndimage.gaussian_laplace(cl.array {0.0, 0, 1, 0, 0}, 1):argmin()  --> 3
---```
---@param a clua.Array
---@param sigma number|number[]
---@param options? table
---@return clua.Array
function cl.ndimage.gaussian_laplace(a, sigma, options) end

---The length of a Gaussian blur's gradient, with the options of `gaussian_laplace`.
---```lua
---cl.ndimage.gaussian_gradient_magnitude(cl.array {0.0, 0, 1, 1}, 1)  --> {0.108, 0.3632, 0.3632, 0.108}
---```
---@param a clua.Array
---@param sigma number|number[]
---@param options? table
---@return clua.Array
function cl.ndimage.gaussian_gradient_magnitude(a, sigma, options) end

---The mean over a box. Options: `size` (3; up to 2^20), `origin` and `mode`, which may differ by axis; `cval`, `axes`,
---`dtype`.
---```lua
---cl.ndimage.uniform_filter(cl.array {0.0, 0, 9, 0, 0}, 3)  --> {0.0, 3.0, 3.0, 3.0, 0.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.uniform_filter(a, options) end

---The mean of `size` neighbours along one axis, with the options of `correlate1d`.
---```lua
---cl.ndimage.uniform_filter1d(cl.array {{0.0, 9, 0, 0}, {3, 3, 3, 3}}, 3)
-----> {{3.0, 3.0, 3.0, 0.0}, {3.0, 3.0, 3.0, 3.0}}
---```
---@param a clua.Array
---@param size integer
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.uniform_filter1d(a, size, options) end

---The difference along one axis, smoothed by 1, 2, 1 along the others. Options: `axis` (-1), `mode`, `cval`, `dtype`.
---```lua
---cl.ndimage.sobel(cl.array {{0, 0, 1, 1}, {0, 0, 1, 1}}, {axis = 2})  --> {{0, 4, 4, 0}, {0, 4, 4, 0}}
---```
---@param a clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.sobel(a, options) end

---`sobel`, but smoothed by 1, 1, 1.
---```lua
---cl.ndimage.prewitt(cl.array {{0, 0, 1, 1}, {0, 0, 1, 1}}, {axis = 2})  --> {{0, 3, 3, 0}, {0, 3, 3, 0}}
---```
---@param a clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.prewitt(a, options) end

---The sum of the second differences. Options: `mode`, `cval`, `axes` (all), `dtype`.
---```lua
---cl.ndimage.laplace(cl.array {{0, 0, 0}, {0, 1, 0}, {0, 0, 0}})  --> {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.ndimage.laplace(a, options) end

---The element of that rank in each window: 1 is the least, and -1 the greatest. NaN ranks last. The window is a box of
---`size`, or the true entries of `footprint`, and holds up to 2^24 elements. Other options: `mode`, `cval`, `origin`,
---`axes`, `dtype`. `size` and `origin` may differ by axis.
---```lua
---cl.ndimage.rank_filter(cl.array {5, 1, 4, 2, 3}, -1, {size = 3})  --> {5, 5, 4, 4, 3}
---```
---@param a clua.Array
---@param rank integer
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.rank_filter(a, rank, options) end

---The middle element of each window, or the greater of the two. It has the options of `rank_filter`.
---```lua
---cl.ndimage.median_filter(cl.array {1, 1, 99, 2, 2}, 3)  --> {1, 1, 2, 2, 2}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.median_filter(a, options) end

---`rank_filter` by percentile, from 0 to 100. A negative one counts down from 100.
---```lua
---cl.ndimage.percentile_filter(cl.array {5, 1, 4, 2, 3}, 25, {size = 5})  --> {1, 2, 2, 2, 2}
---```
---@param a clua.Array
---@param percentile number
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.percentile_filter(a, percentile, options) end

---The least element of each window, with the options of `rank_filter`. A box may have a `size` of up to 2^20 along each
---axis, and a `mode` for each.
---```lua
---cl.ndimage.minimum_filter(cl.array {5, 1, 4, 6, 3}, 3)  --> {1, 1, 1, 3, 3}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.minimum_filter(a, options) end

---The greatest element of each window, with the options of `minimum_filter`.
---```lua
---cl.ndimage.maximum_filter(cl.array {5, 1, 4, 6, 3}, 3)  --> {5, 5, 6, 6, 6}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.maximum_filter(a, options) end

---A bool array with `rank` axes of length 3. It marks the centre, and the neighbours that are one step from it along at
---most `connectivity` axes.
---```lua
---cl.ndimage.generate_binary_structure(2, 1):astype "uint8"  --> {{0, 1, 0}, {1, 1, 1}, {0, 1, 0}}
---```
---@param rank integer
---@param connectivity integer
---@return clua.Array
function cl.ndimage.generate_binary_structure(rank, connectivity) end

---True where the structure fits within the elements that are not zero. Options: `structure` (the neighbours along each
---axis), `iterations` (1; below 1, until nothing changes), `mask` (only its true elements may change), `border_value`
---(0), `origin`, `axes`, `dtype` (bool). SciPy's `brute_force` is taken, and makes no difference.
---```lua
---cl.ndimage.binary_erosion(cl.array {0, 1, 1, 1, 0})  --> {false, false, true, false, false}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.ndimage.binary_erosion(a, options) end

---True where the structure, placed on an element that is not zero, reaches. It has the options of `binary_erosion`.
---```lua
---cl.ndimage.binary_dilation(cl.array {0, 0, 1, 0, 0})  --> {false, true, true, true, false}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.ndimage.binary_dilation(a, options) end

---`binary_erosion` and then `binary_dilation`, which removes small objects. Both get the options.
---```lua
---cl.ndimage.binary_opening(cl.array {1, 0, 1, 1, 1, 0})  --> {false, false, true, true, true, false}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.ndimage.binary_opening(a, options) end

---`binary_dilation` and then `binary_erosion`, which closes small gaps. Both get the options.
---```lua
---cl.ndimage.binary_closing(cl.array {0, 1, 0, 1, 0})  --> {false, true, true, true, false}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.ndimage.binary_closing(a, options) end

---`minimum_filter`, with one more option: `structure` has a height for each place of the window, which is subtracted
---from the element there.
---```lua
---cl.ndimage.grey_erosion(cl.array {5, 5, 1, 5, 5}, 3)  --> {5, 1, 1, 1, 5}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.grey_erosion(a, options) end

---The maximum over the mirrored window, with the heights added. It has the options of `grey_erosion`.
---```lua
---cl.ndimage.grey_dilation(cl.array {1, 1, 5, 1, 1}, 3)  --> {1, 5, 5, 5, 1}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.grey_dilation(a, options) end

---`grey_erosion` and then `grey_dilation`, which removes small bright details. Both get the options.
---```lua
---cl.ndimage.grey_opening(cl.array {1, 9, 1, 5, 5, 5}, 3)  --> {1, 1, 1, 5, 5, 5}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.grey_opening(a, options) end

---`grey_dilation` and then `grey_erosion`, which removes small dark details. Both get the options.
---```lua
---cl.ndimage.grey_closing(cl.array {9, 1, 9, 5, 5, 5}, 3)  --> {9, 9, 9, 5, 5, 5}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.grey_closing(a, options) end

---The array minus its `grey_opening`: its small bright details.
---```lua
---cl.ndimage.white_tophat(cl.array {1, 9, 1, 5, 5, 5}, 3)  --> {0, 8, 0, 0, 0, 0}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.white_tophat(a, options) end

---Its `grey_closing` minus the array: its small dark details.
---```lua
---cl.ndimage.black_tophat(cl.array {9, 1, 9, 5, 5, 5}, 3)  --> {0, 8, 0, 0, 0, 0}
---```
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.black_tophat(a, options) end
