---@meta
-- # Picking, sorting and counting

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The elements that the indices name along `axis`, or in the flattened array without one. Indices count from 1, and
----1 is the last. The result fuses, so an index out of range raises its error when the host next reads a result.
---```lua
---cl.take({10, 20, 30}, {3, 1, -1})                         --> {30, 10, 30}
---cl.array {{1, 2, 3}, {4, 5, 6}}:take({1, 3}, {axis = 2})  --> {{1, 3}, {4, 6}}
---```
---@param a clua.Array
---@param indices clua.Array|any[]|integer
---@param options? {axis: integer?}|integer a number is `axis`
---@return clua.Array
function cl.take(a, indices, options) end

---@param indices clua.Array|any[]|integer
---@param options? {axis: integer?}|integer a number is `axis`
---@return clua.Array
function Array:take(indices, options) end

---For each line along `axis` (the last by default), the elements that the same line of `indices` names, such as those
---that `argsort` gives. The other axes broadcast.
---```lua
---local m = cl.array {{30, 10, 20}, {5, 6, 4}}
---m:take_along_axis(m:argsort())  --> {{10, 20, 30}, {4, 5, 6}}
---```
---@param a clua.Array
---@param indices clua.Array|any[]
---@param options? {axis: integer?}|integer
---@return clua.Array
function cl.take_along_axis(a, indices, options) end

---@param indices clua.Array|any[]
---@param options? {axis: integer?}|integer
---@return clua.Array
function Array:take_along_axis(indices, options) end

---As `a[index] = a[index] + values`, but an index that is repeated adds each time. `index` is a mask, or indices along
---the first axis. The sums are the same on every run. Returns `a`. Option: `ordered` (true). If it is false, floats
---add one at a time in any order, which is several times faster. The last bits may then differ between runs, a long sum
---is less accurate, and a GPU may flush float32 subnormals to zero.
---```lua
---cl.zeros(3):add_at({1, 3, 3}, 10)  --> {10.0, 0.0, 20.0}
---```
---@param a clua.Array
---@param index clua.Array|any[]|integer
---@param values clua.Array|any[]|number
---@param options? table
---@return clua.Array
function cl.add_at(a, index, values, options) end

---@param index clua.Array|any[]|integer
---@param values clua.Array|any[]|number
---@param options? table
---@return clua.Array
function Array:add_at(index, values, options) end

---The indices of the elements that are not zero, in row-major order: one int64 array for each axis. It waits for the
---device, to learn how many there are.
---```lua
---local rows, columns = cl.array {{0, 7}, {8, 9}}:nonzero()
---rows, columns  --> {1, 2, 2}, {2, 1, 2}
---```
---@param a clua.Array
---@return clua.Array ...
function cl.nonzero(a) end

---@return clua.Array ...
function Array:nonzero() end

---Turns row-major indices, such as `argmax` gives, into one index for each axis of the shape. A number gives numbers.
---```lua
---local m = cl.array {{1, 2, 3}, {9, 5, 6}}
---cl.unravel_index(m:argmax(), m.shape)  --> 2, 1
---```
---@param indices clua.Array|any[]|integer
---@param shape integer[]|integer
---@return any ...
function cl.unravel_index(indices, shape) end

---@param shape integer[]|integer
---@return any ...
function Array:unravel_index(shape) end

---A sorted copy of a real array, along `axis` (the last by default). The sort is always stable. NaN counts as the
---largest value, so it comes first when `descending`.
---```lua
---cl.array {3, 1, 2}:sort()                    --> {1, 2, 3}
---cl.array {3, 1, 2}:sort {descending = true}  --> {3, 2, 1}
---```
---@param a clua.Array
---@param options? {axis: integer?, descending: boolean?, stable: boolean?}|integer
---@return clua.Array
function cl.sort(a, options) end

---@param options? {axis: integer?, descending: boolean?, stable: boolean?}|integer
---@return clua.Array
function Array:sort(options) end

---The int64 indices that `sort` would put the elements in. Equal elements keep their order, also when `descending`.
---```lua
---cl.array {30, 10, 20}:argsort()  --> {2, 3, 1}
---```
---@param a clua.Array
---@param options? {axis: integer?, descending: boolean?, stable: boolean?}|integer
---@return clua.Array
function cl.argsort(a, options) end

---@param options? {axis: integer?, descending: boolean?, stable: boolean?}|integer
---@return clua.Array
function Array:argsort(options) end

---The distinct values of a real array, in order, with all NaNs as one unless `equal_nan = false`. Each other option
---adds a result, in this order: the first row-major index of each value, each element's index among the values, and how
---often each occurs.
---```lua
---cl.array {5, 2, 5, 5}:unique {return_counts = true}  --> {2, 5}, {1, 3}
---```
---@param a clua.Array
---@param options? {return_index: boolean?, return_inverse: boolean?, return_counts: boolean?, equal_nan: boolean?}
---@return clua.Array ...
function cl.unique(a, options) end

---@param options? {return_index: boolean?, return_inverse: boolean?, return_counts: boolean?, equal_nan: boolean?}
---@return clua.Array ...
function Array:unique(options) end

---The index, from 1 to `#a + 1`, that each value would have if put into the ascending 1-D array: before its equals, or
---after them with `side = "right"`. `sorter` holds the indices that put an unsorted `a` in order.
---```lua
---cl.array {10, 20, 30}:searchsorted {5, 20, 35}  --> {1, 2, 4}
---```
---@param a clua.Array
---@param values clua.Array|any[]|number
---@param options? {side: "left"|"right"|nil, sorter: clua.Array?}
---@return clua.Array
function cl.searchsorted(a, values, options) end

---@param values clua.Array|any[]|number
---@param options? {side: "left"|"right"|nil, sorter: clua.Array?}
---@return clua.Array
function Array:searchsorted(values, options) end

---The middle value over `axis` (a number or a list; all by default), or the mean of the middle two. It is NaN where
---there is a NaN, or no value. Integers give float32, or over all axes a number with a double's precision.
---```lua
---cl.array {1, 100, 3, 2}:median()  --> 2.5
---```
---@param a clua.Array
---@param options? {axis: integer|integer[]|nil, keepdims: boolean?}|integer
---@return any
function cl.median(a, options) end

---@param options? {axis: integer|integer[]|nil, keepdims: boolean?}|integer
---@return any
function Array:median(options) end

---The value below which the fraction `q` lies, with the options of `median`. A list of fractions adds a first axis.
---`method` chooses between two elements: "linear" (the default), "lower", "higher", "nearest", "midpoint", or
---another of NumPy's, such as "inverted_cdf" and "hazen".
---```lua
---cl.array {0, 10, 20}:quantile {0.25, 0.5}  --> {5.0, 10.0}
---```
---@param a clua.Array
---@param q number|number[]|clua.Array
---@param options? {axis: integer|integer[]|nil, keepdims: boolean?, method: string?}|integer
---@return any
function cl.quantile(a, q, options) end

---@param q number|number[]|clua.Array
---@param options? {axis: integer|integer[]|nil, keepdims: boolean?, method: string?}|integer
---@return any
function Array:quantile(q, options) end

---Counts the values in `bins` (10 by default, below 2^31) of equal width over `range` (by default the values' own),
---or between the edges that `bins` lists. A bin includes its left edge, and the last also its right. Counts are int64,
---or sums of `weights` in the dtype of their `sum`; `density` scales them to an integral of 1. Edges are float32, or
---float64 for float64 values and where float32 would move one by a thousandth of a bin.
---```lua
---cl.array {0.5, 1.5, 1.7, 3}:histogram {bins = 3, range = {0, 3}}  --> {1, 2, 1}, {0.0, 1.0, 2.0, 3.0}
---```
---@param a clua.Array
---@param options? {bins: any, range: number[]?, weights: clua.Array?, density: boolean?}|integer a number is `bins`
---@return clua.Array counts
---@return clua.Array edges
function cl.histogram(a, options) end

---@param options? {bins: any, range: number[]?, weights: clua.Array?, density: boolean?}|integer a number is `bins`
---@return clua.Array counts
---@return clua.Array edges
function Array:histogram(options) end

---As `histogram`, for points: `x` chooses the row and `y` the column. `bins` is one setting for both or a list of two,
---and `range` is `{{x_low, x_high}, {y_low, y_high}}`. There are fewer than 2^31 bins in all.
---```lua
---local counts = cl.histogram2d(cl.array {0.0, 0, 1}, cl.array {0.0, 1, 1}, {bins = 2})
---counts  --> {{1, 1}, {0, 1}}
---```
---@param x clua.Array
---@param y clua.Array
---@param options? {bins: any, range: number[][]?, weights: clua.Array?, density: boolean?}|integer a number is `bins`
---@return clua.Array counts
---@return clua.Array x_edges
---@return clua.Array y_edges
function cl.histogram2d(x, y, options) end

---@param y clua.Array
---@param options? {bins: any, range: number[][]?, weights: clua.Array?, density: boolean?}|integer a number is `bins`
---@return clua.Array counts
---@return clua.Array x_edges
---@return clua.Array y_edges
function Array:histogram2d(y, options) end

---How often each integer from 0 to the largest (below 2^31 - 1) occurs, or the sum of its `weights`. Entry 1 counts the
---zeros, and there are at least `minlength` entries. Sums have the dtype of the weights' `sum`.
---```lua
---cl.array {0, 2, 2, 3}:bincount()  --> {1, 0, 2, 1}
---```
---@param a clua.Array
---@param options? {weights: clua.Array?, minlength: integer?}
---@return clua.Array
function cl.bincount(a, options) end

---@param options? {weights: clua.Array?, minlength: integer?}
---@return clua.Array
function Array:bincount(options) end

---The indices of the elements that are not zero, as a row for each. It waits for the device.
---```lua
---cl.argwhere {{0, 7}, {8, 0}}  --> {{1, 2}, {2, 1}}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.argwhere(a) end

---@return clua.Array
function Array:argwhere() end

---The bin of each value, from 1 (before the first edge) to `#bins + 1`. Bins include their lower edge, or with `right =
---true` their upper. It waits for the device, to check that the edges only rise or only fall.
---```lua
---cl.digitize({-1, 0.5, 7}, {0, 1, 2})  --> {1, 2, 4}
---```
---@param x clua.Array|any[]|number
---@param bins clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.digitize(x, bins, options) end

---@param bins clua.Array|any[]
---@param options? table
---@return clua.Array
function Array:digitize(bins, options) end

---Where an element equals one of the candidates. More than 16 are sorted and searched, unless they are complex.
---Options: `invert`; `assume_unique` has no effect.
---```lua
---cl.isin({1, 2, 3}, {3, 1, 9})  --> {true, false, true}
---```
---@param a clua.Array|any[]
---@param candidates clua.Array|any[]|number
---@param options? table
---@return clua.Array
function cl.isin(a, candidates, options) end

---@param candidates clua.Array|any[]|number
---@param options? table
---@return clua.Array
function Array:isin(candidates, options) end
