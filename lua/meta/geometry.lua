---@meta
-- # Resampling images

---@class clua
local cl = require "clua"

---The values at points whose coordinates start at 0, and come as a row or an array for each axis. Options: `order` (of
---the spline, 0 to 5: 0 is the nearest element and 1 linear; 1), `mode` (`constant`; also `grid-constant` and
---`grid-wrap`), `cval` (0), `prefilter` (true; false takes `a` for the spline's coefficients), `dtype` (that of `a`).
---A point may weigh up to 2^16 elements.
---```lua
---local m = cl.array {{0.0, 10}, {20, 30}}
---cl.ndimage.map_coordinates(m, {{0, 0.5}, {0.5, 1}})  --> {5.0, 20.0}
---```
---@param a clua.Array
---@param coordinates clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.ndimage.map_coordinates(a, coordinates, options) end

---The element at position p, from 0, is the value of `a` at `matrix * p + offset`. The matrix may also be a diagonal,
---or hold the offset as a last column. Options: `offset` (0), `output_shape`, and those of `map_coordinates`.
---```lua
---cl.ndimage.affine_transform(cl.array {0.0, 10, 20, 30}, {{0.5}}, {offset = 1})  --> {10.0, 15.0, 20.0, 25.0}
---```
---@param a clua.Array
---@param matrix clua.Array|any[]
---@param options? table|number a number is `offset`
---@return clua.Array
function cl.ndimage.affine_transform(a, matrix, options) end

---Resamples to `factor` times the length. The first and last elements stay in place, or with the option `grid_mode`
---their outer edges do. Its other options are those of `map_coordinates`.
---```lua
---cl.ndimage.zoom(cl.array {0.0, 30}, 2)  --> {0.0, 10.0, 20.0, 30.0}
---```
---@param a clua.Array
---@param factor number|number[]
---@param options? table
---@return clua.Array
function cl.ndimage.zoom(a, factor, options) end

---Moves the content by `shift` elements, which need not be whole. Its options are those of `map_coordinates`, but
---`order` is 3 by default.
---```lua
---cl.ndimage.shift(cl.array {0.0, 8, 0, 0}, 0.5, {order = 1})  --> {0.0, 4.0, 4.0, 0.0}
---```
---@param a clua.Array
---@param shift number|number[]
---@param options? table
---@return clua.Array
function cl.ndimage.shift(a, shift, options) end

---Turns a picture anticlockwise about its centre, by `angle` degrees. Options: `axes` (the plane; {1, 2}), `reshape`
---(true: the result grows to hold all of it), and those of `map_coordinates`, but `order` is 3 by default.
---```lua
---cl.ndimage.rotate(cl.array {{1.0, 2}, {3, 4}}, 90)  --> {{2.0, 4.0}, {1.0, 3.0}}
---```
---@param a clua.Array
---@param angle number
---@param options? table
---@return clua.Array
function cl.ndimage.rotate(a, angle, options) end

---The coefficients of the B-spline through the elements, for interpolating many times with `prefilter = false`.
---Options: `order` (2 to 5; 3), `mode` (`mirror`), `dtype` (that of `a`, or the default float for integers).
---```lua
---local coefficients = cl.ndimage.spline_filter(cl.array {0.0, 1, 4, 9})
---cl.ndimage.map_coordinates(coefficients, {{1, 2}}, {order = 3, prefilter = false})  --> {1.0, 4.0}
---```
---@param a clua.Array
---@param options? table|integer a number is `order`
---@return clua.Array
function cl.ndimage.spline_filter(a, options) end
