---@meta
-- # Images as arrays

---@class clua
local cl = require "clua"

cl.ndimage = {}

---A bool array with `rank` axes of length 3. It marks the centre, and the neighbours that are one step from it along at
---most `connectivity` axes.
---@param rank integer
---@param connectivity integer
---@return clua.Array
function cl.ndimage.generate_binary_structure(rank, connectivity) end

---Weighted sums around each element, in the dtype of `a`. The weights span up to 3 axes. Options: `mode` (`reflect`,
---`constant`, `nearest`, `mirror`, `wrap`), `cval` (0), `origin` (0; shifts the weights), `axes` (all).
---@param a clua.Array
---@param weights clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.ndimage.correlate(a, weights, options) end

---`correlate` with the weights reversed, and complex ones not conjugated. It has the same options.
---@param a clua.Array
---@param weights clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.ndimage.convolve(a, weights, options) end

---`correlate` along one axis. Options: `axis` (-1), `mode`, `cval`, `origin`.
---@param a clua.Array
---@param weights clua.Array|number[]
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.correlate1d(a, weights, options) end

---A Gaussian blur; a `sigma` of 0 skips its axis. Options: `order` (of the derivative, 0 to 32), `truncate` (4 sigmas)
---or `radius` (up to 2^19), `mode`, `cval`, `axes`. `sigma`, `order`, `radius` and `mode` may differ by axis.
---@param a clua.Array
---@param sigma number|number[]
---@param options? table|integer a number is `order`
---@return clua.Array
function cl.ndimage.gaussian_filter(a, sigma, options) end

---The mean over a box. Options: `size` (3; up to 2^20), `origin` and `mode`, which may differ by axis; `cval`, `axes`.
---@param a clua.Array
---@param options? table|integer a number is `size`
---@return clua.Array
function cl.ndimage.uniform_filter(a, options) end

---The difference along one axis, smoothed along the others. Options: `axis` (-1), `mode`, `cval`.
---@param a clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.ndimage.sobel(a, options) end

---The sum of the second differences. Options: `mode`, `cval`, `axes` (all).
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.ndimage.laplace(a, options) end
