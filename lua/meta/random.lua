---@meta
-- # Random numbers

---@class clua
local cl = require "clua"

---A source of random arrays. They are Philox4x32-10, fuse like any expression, and have the same bits on every device
---(normals, to rounding). Each call takes the next of 2^64 streams, whatever its size.
---@class clua.Generator
local Generator = {}

cl.random = {}

---A generator for that seed, or for one from `math.random`. Option: `context` (the current one at each call).
---@param seed? integer
---@param options? table
---@return clua.Generator
function cl.random.generator(seed, options) end

---Floats from `low` up to, but never, `high`. Options: `low` (0) and `high` (1), which may be arrays, `dtype`
---(float32), `context`.
---@param shape integer|integer[]
---@param options? table|string|number a number is `low`
---@return clua.Array
function Generator:uniform(shape, options) end

---Normally distributed floats; in float32 the tails end at 6.76 deviations. Options: `mean` (0) and `std` (1), which
---may be arrays, `dtype` (float32), `context`.
---@param shape integer|integer[]
---@param options? table|string|number a number is `mean`
---@return clua.Array
function Generator:normal(shape, options) end

---Integers from `lo` to `hi`, both included, all equally likely. Options: `dtype` (int64), `context`.
---@param shape integer|integer[]
---@param lo integer
---@param hi integer
---@param options? table|string
---@return clua.Array
function Generator:integers(shape, lo, hi, options) end

---1 to `n` in random order, with the options `dtype` (int64) and `context`; or a copy of an array with its rows
---shuffled.
---@param n integer|clua.Array|any[]
---@param options? table|string
---@return clua.Array
function Generator:permutation(n, options) end

---Ends the generator. Its arrays stay valid.
function Generator:free() end
