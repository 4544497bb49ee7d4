---@meta
-- # Statistics

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The variance, which stays accurate far from zero. Options: `axis` (a number or a list), `keepdims`, `dtype`, `ddof`
---(taken from the count, 0). Integers give float32, or over all axes a number with a double's precision.
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.var(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:var(options) end

---The square root of `var`, with the same options.
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.std(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:std(options) end

---`sum`, skipping NaN.
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function cl.nansum(a, options) end

---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function Array:nansum(options) end

---`mean`, skipping NaN; NaN where there is nothing else.
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function cl.nanmean(a, options) end

---@param options? table|string|integer
---@return clua.Array|number|clua.Complex
function Array:nanmean(options) end

---`min`, skipping NaN; NaN where there is nothing else.
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.nanmin(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:nanmin(options) end

---`max`, skipping NaN; NaN where there is nothing else.
---@param a clua.Array|any[]
---@param options? table|string|integer
---@return clua.Array|number
function cl.nanmax(a, options) end

---@param options? table|string|integer
---@return clua.Array|number
function Array:nanmax(options) end

---The Euclidean norm. Options: `axis`, `keepdims`, `dtype`, `ord`. Over one axis `ord` is any number, `math.huge`
---included; over two it is "fro", 1, -1, `math.huge` or `-math.huge`. There is no spectral norm. It overflows only
---if its result does.
---@param a clua.Array|any[]
---@param options? table|string|number a number is `ord`
---@return clua.Array|number
function cl.norm(a, options) end

---@param options? table|string|number a number is `ord`
---@return clua.Array|number
function Array:norm(options) end
