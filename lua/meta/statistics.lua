---@meta
-- # Statistics

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The variance, which stays accurate far from zero. Options: `axis` (a number or a list), `keepdims`, `dtype`, `ddof`
---or `correction` (taken from the count, 0). Integers give float32, or over all axes a number with a double's
---precision.
---```lua
---cl.var {1, 2, 3, 4}               --> 1.25
---cl.var({1, 2, 3, 4}, {ddof = 1})  --> 1.667
---```
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.var(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:var(options) end

---The square root of `var`, with the same options.
---```lua
---cl.std({{1, 5}, {2, 2}}, {axis = 2})  --> {2.0, 0.0}
---```
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.std(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:std(options) end

---`sum`, skipping NaN.
---```lua
---cl.nansum {1, 0 / 0, 3}  --> 4.0
---```
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function cl.nansum(a, options) end

---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function Array:nansum(options) end

---`mean`, skipping NaN; NaN where there is nothing else.
---```lua
---cl.nanmean {1, 0 / 0, 3}  --> 2.0
---```
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function cl.nanmean(a, options) end

---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function Array:nanmean(options) end

---`min`, skipping NaN; NaN where there is nothing else.
---```lua
---cl.nanmin {1, 0 / 0, 3}  --> 1.0
---```
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.nanmin(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:nanmin(options) end

---`max`, skipping NaN; NaN where there is nothing else.
---```lua
---cl.nanmax {1, 0 / 0, 3}  --> 3.0
---```
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.nanmax(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:nanmax(options) end

---The Euclidean norm. Options: `axis`, `keepdims`, `dtype`, `ord`. Over one axis `ord` is any number, `math.huge`
---included; over two it is "fro", 1, -1, `math.huge` or `-math.huge`. `cl.linalg.norm` has the spectral norms too.
---It overflows only if its result does.
---```lua
---cl.norm {3.0, -4}              --> 5.0
---cl.norm({3.0, -4}, {ord = 1})  --> 7.0
---```
---@param a clua.Array|any[]
---@param options? table|string|number a number is `ord`
---@return clua.Array|number
function cl.norm(a, options) end

---@param options? table|string|number a number is `ord`
---@return clua.Array|number
function Array:norm(options) end

---`var`, skipping NaN; NaN where no more than `ddof` values are left.
---```lua
---cl.nanvar {1, 0 / 0, 5}  --> 4.0
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `axis`
---@return clua.Array|number
function cl.nanvar(a, options) end

---@param options? table|string|integer a number is `axis`
---@return clua.Array|number
function Array:nanvar(options) end

---The square root of `nanvar`.
---```lua
---cl.nanstd {1, 0 / 0, 5}  --> 2.0
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `axis`
---@return clua.Array|number
function cl.nanstd(a, options) end

---@param options? table|string|integer a number is `axis`
---@return clua.Array|number
function Array:nanstd(options) end

---`argmin`, skipping NaN. It waits for the device, since nothing but NaN is an error.
---```lua
---cl.nanargmin {0 / 0, 5, 2}  --> 3
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `axis`
---@return clua.Array|integer
function cl.nanargmin(a, options) end

---@param options? table|string|integer a number is `axis`
---@return clua.Array|integer
function Array:nanargmin(options) end

---`argmax`, skipping NaN as `nanargmin` does.
---```lua
---cl.nanargmax {0 / 0, 5, 2}  --> 2
---```
---@param a clua.Array|any[]
---@param options? table|string|integer a number is `axis`
---@return clua.Array|integer
function cl.nanargmax(a, options) end

---@param options? table|string|integer a number is `axis`
---@return clua.Array|integer
function Array:nanargmax(options) end

---`quantile`, with `q` from 0 to 100.
---```lua
---cl.percentile({0, 10, 20}, 75)  --> 15.0
---```
---@param a clua.Array|any[]
---@param q number|number[]|clua.Array
---@param options? table|integer a number is `axis`
---@return any
function cl.percentile(a, q, options) end

---@param q number|number[]|clua.Array
---@param options? table|integer a number is `axis`
---@return any
function Array:percentile(q, options) end

---`median`, skipping NaN; NaN where there is nothing else.
---```lua
---cl.nanmedian {1, 0 / 0, 9, 2}  --> 2.0
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return any
function cl.nanmedian(a, options) end

---@param options? table|integer a number is `axis`
---@return any
function Array:nanmedian(options) end

---`quantile`, skipping NaN; NaN where there is nothing else.
---```lua
---cl.nanquantile({0, 0 / 0, 10}, 0.25)  --> 2.5
---```
---@param a clua.Array|any[]
---@param q number|number[]|clua.Array
---@param options? table|integer a number is `axis`
---@return any
function cl.nanquantile(a, q, options) end

---@param q number|number[]|clua.Array
---@param options? table|integer a number is `axis`
---@return any
function Array:nanquantile(q, options) end

---`nanquantile`, with `q` from 0 to 100.
---```lua
---cl.nanpercentile({0, 0 / 0, 10}, 25)  --> 2.5
---```
---@param a clua.Array|any[]
---@param q number|number[]|clua.Array
---@param options? table|integer a number is `axis`
---@return any
function cl.nanpercentile(a, q, options) end

---@param q number|number[]|clua.Array
---@param options? table|integer a number is `axis`
---@return any
function Array:nanpercentile(q, options) end

---`max` less `min`, in the array's dtype. Options: `axis`, `keepdims`.
---```lua
---cl.ptp {4, 9, 2}  --> 7
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return clua.Array|number
function cl.ptp(a, options) end

---@param options? table|integer a number is `axis`
---@return clua.Array|number
function Array:ptp(options) end

---The weighted mean. Options: `axis`, `keepdims`, `weights` (in the shape of `a`, or of the axes named), `returned`
---(also gives their sum). With weights it waits for the device, since a sum of zero is an error.
---```lua
---cl.average({10, 20}, {weights = {3, 1}})  --> 12.5
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return any ...
function cl.average(a, options) end

---@param options? table|integer a number is `axis`
---@return any ...
function Array:average(options) end

---The covariance matrix of the rows; of one row, a number. Options: `y` (more rows, which may also come before the
---options), `rowvar` (false for columns), `ddof` (1) or `bias`, `fweights` (how often each observation occurs),
---`aweights` (how much it counts), `dtype`.
---```lua
---cl.cov {{1, 2, 3}, {6, 4, 2}}  --> {{1.0, -2.0}, {-2.0, 4.0}}
---```
---@param a clua.Array|any[]
---@param y? clua.Array|table|string
---@param options? table|string
---@return any
function cl.cov(a, y, options) end

---@param y? clua.Array|table|string
---@param options? table|string
---@return any
function Array:cov(y, options) end

---Pearson's correlation of each row with each. Options: `y`, `rowvar` and `dtype`, as for `cov`.
---```lua
---cl.corrcoef(cl.array {1, 2, 3}, cl.array {1, 3, 2})  --> {{1.0, 0.5}, {0.5, 1.0}}
---```
---@param a clua.Array|any[]
---@param y? clua.Array|table|string
---@param options? table|string
---@return any
function cl.corrcoef(a, y, options) end

---@param y? clua.Array|table|string
---@param options? table|string
---@return any
function Array:corrcoef(y, options) end

---`exp(a)` over its sum, without overflow. Option: `axis` (a number or a list; all, as in SciPy).
---```lua
---cl.softmax {1, 2, 3}  --> {0.09003, 0.2447, 0.6652}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return clua.Array
function cl.softmax(a, options) end

---@param options? table|integer a number is `axis`
---@return clua.Array
function Array:softmax(options) end

---`log(sum(b * exp(a)))`, without overflow. Options: `axis`, `keepdims`, `b` (1), `return_sign` (gives the logarithm of
---the sum's size, and its sign).
---```lua
---cl.logsumexp {500, 500}  --> 500.7
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return any ...
function cl.logsumexp(a, options) end

---@param options? table|integer a number is `axis`
---@return any ...
function Array:logsumexp(options) end
