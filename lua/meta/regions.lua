---@meta
-- # Regions of images

---@class clua
local cl = require "clua"

---Numbers the connected regions of elements that are not zero, from 1, in the order of their first elements. `a` has
---fewer than 2^31 - 1 elements. Option: `structure`, which neighbours touch (those that share a face); it has length 3
---along each axis, and is symmetric about its centre.
---```lua
---cl.ndimage.label(cl.array {{1, 1, 0}, {0, 0, 1}})  --> {{1, 1, 0}, {0, 0, 2}}, 2
---```
---@param a clua.Array
---@param options? table
---@return clua.Array labels int32, with 0 for the background
---@return integer count
function cl.ndimage.label(a, options) end

---The sum of `a` over each region that `index` names, and 0 for a label that does not occur. The labels broadcast with
---`a`. One label as `index` gives a Lua number; so does no index, for all positive labels together, and no labels, for
---all of `a`. Integers give 64-bit integers.
---```lua
---cl.ndimage.sum_labels(cl.array {2, 4, 9, 7}, cl.array {1, 1, 0, 2}, {1, 2})  --> {6, 7}
---```
---@param a clua.Array
---@param labels? clua.Array
---@param index? clua.Array|number[]|number
---@return clua.Array|number
function cl.ndimage.sum_labels(a, labels, index) end

---The mean of each region, or NaN for an empty one. The arguments are those of `sum_labels`.
---```lua
---cl.ndimage.mean(cl.array {2, 4, 9, 7}, cl.array {1, 1, 0, 2}, {1, 2})  --> {3.0, 7.0}
---```
---@param a clua.Array
---@param labels? clua.Array
---@param index? clua.Array|number[]|number
---@return clua.Array|number
function cl.ndimage.mean(a, labels, index) end

---The mean squared difference from each region's mean. The arguments are those of `sum_labels`.
---```lua
---cl.ndimage.variance(cl.array {2, 6, 9, 7}, cl.array {1, 1, 0, 2}, {1, 2})  --> {4.0, 0.0}
---```
---@param a clua.Array
---@param labels? clua.Array
---@param index? clua.Array|number[]|number
---@return clua.Array|number
function cl.ndimage.variance(a, labels, index) end

---The square root of `variance`.
---```lua
---cl.ndimage.standard_deviation(cl.array {2, 6, 9, 7}, cl.array {1, 1, 0, 2}, {1, 2})  --> {2.0, 0.0}
---```
---@param a clua.Array
---@param labels? clua.Array
---@param index? clua.Array|number[]|number
---@return clua.Array|number
function cl.ndimage.standard_deviation(a, labels, index) end

---The least value of each region, or 0 for an empty one. The arguments are those of `sum_labels`. With a list as
---`index`, NaN counts as the greatest number.
---```lua
---cl.ndimage.minimum(cl.array {2, 4, 9, 7}, cl.array {1, 1, 0, 2}, {1, 2})  --> {2, 7}
---```
---@param a clua.Array
---@param labels? clua.Array
---@param index? clua.Array|number[]|number
---@return clua.Array|number|boolean
function cl.ndimage.minimum(a, labels, index) end

---As `minimum`, for the greatest value.
---```lua
---cl.ndimage.maximum(cl.array {2, 4, 9, 7}, cl.array {1, 1, 0, 2}, {1, 2})  --> {4, 7}
---```
---@param a clua.Array
---@param labels? clua.Array
---@param index? clua.Array|number[]|number
---@return clua.Array|number|boolean
function cl.ndimage.maximum(a, labels, index) end

---For each region, a row of the coordinates from 0, averaged with `a` as weights. The arguments are those of
---`sum_labels`; where that gives a number, this gives one row.
---```lua
---cl.ndimage.center_of_mass(cl.array {{1, 3, 0}, {0, 0, 5}}, cl.array {{1, 1, 0}, {0, 0, 2}}, {1, 2})
-----> {{0.0, 0.75}, {1.0, 2.0}}
---```
---@param a clua.Array
---@param labels? clua.Array
---@param index? clua.Array|number[]|number
---@return clua.Array
function cl.ndimage.center_of_mass(a, labels, index) end

---For each label from 1, the selectors of the smallest box around it, so that `a[boxes[k]]` is that box; or false if
---the label does not occur. Option: `max_label` (the greatest that occurs; up to 2^24).
---```lua
---local labels = cl.array {{1, 1, 0}, {0, 0, 2}}
---local boxes = cl.ndimage.find_objects(labels)
---boxes[1]          --> {{1, 1}, {1, 2}}
---labels[boxes[1]]  --> {{1, 1}}
---```
---@param labels clua.Array
---@param options? table|integer a number is `max_label`
---@return (integer[][]|false)[] boxes
function cl.ndimage.find_objects(labels, options) end

---A bool array in which the regions of zeros that do not reach the border are filled. Options: `structure` (which zeros
---touch, as for `label`), `origin` (0), `axes` (all). It has the size limit of `label`.
---```lua
---cl.ndimage.binary_fill_holes(cl.array {0, 1, 0, 1, 0})  --> {false, true, true, true, false}
---```
---@param a clua.Array
---@param options? table
---@return clua.Array
function cl.ndimage.binary_fill_holes(a, options) end

---Each element's Euclidean distance to the nearest zero, in the default float dtype. It has the size limit of `label`.
---Options: `sampling` (the length of a step along each axis; 1), `return_distances` (true), `return_indices` (false;
---gives that zero's indices from 1, as int32 with a row for each axis).
---```lua
---cl.ndimage.distance_transform_edt(cl.array {{0, 1, 1}, {1, 1, 1}})  --> {{0.0, 1.0, 2.0}, {1.0, 1.414, 2.236}}
---```
---@param a clua.Array
---@param options? table|number a number is `sampling`
---@return clua.Array distances
---@return clua.Array? indices
function cl.ndimage.distance_transform_edt(a, options) end
