---@meta
-- # Resampling images

---@class clua
local cl = require "clua"

---The values at points whose coordinates start at 0, and come as a row or an array for each axis. Options: `order` (0
---for the nearest element, 1 for linear; 1), `mode` (`constant`; also `grid-constant` and `grid-wrap`), `cval` (0).
---@param a clua.Array
---@param coordinates clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.ndimage.map_coordinates(a, coordinates, options) end

---The element at position p, from 0, is the value of `a` at `matrix * p + offset`. The matrix may also be a diagonal,
---or hold the offset as a last column. Options: `offset` (0), `output_shape`, and those of `map_coordinates`.
---@param a clua.Array
---@param matrix clua.Array|any[]
---@param options? table|number a number is `offset`
---@return clua.Array
function cl.ndimage.affine_transform(a, matrix, options) end

---Resamples to `factor` times the length. The first and last elements stay in place, or with the option `grid_mode`
---their outer edges do. Its other options are those of `map_coordinates`.
---@param a clua.Array
---@param factor number|number[]
---@param options? table
---@return clua.Array
function cl.ndimage.zoom(a, factor, options) end
