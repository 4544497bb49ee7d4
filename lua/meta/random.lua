---@meta
-- # Random numbers

---@class clua
local cl = require "clua"

---A source of random arrays. They are Philox4x32-10, fuse like any expression, and have the same bits on every device
---(`normal`, `gamma` and float64 `exponential`, to rounding). Each call takes the next of 2^64 streams, whatever its
---size. An array of `scale`, `k`, `lam`, `n` or `p` broadcasts to the shape, and the call waits for the device to check
---it; in a compiled function a bad value is an error when a result is read.
---@class clua.Generator
local Generator = {}

cl.random = {}

---A generator for that seed, or for one from `math.random`; or one that goes on from a `state`, as a list or as the
---array that a file gives back. Option: `context` (the current one at each call).
---@param seed? integer|integer[]|clua.Array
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

---Exponentially distributed floats; in float32 the tail ends at 22.9 times the mean. Options: `scale` (the mean, 1),
---`dtype` (float32), `context`.
---@param shape integer|integer[]
---@param options? table|string|number a number is `scale`
---@return clua.Array
function Generator:exponential(shape, options) end

---Gamma-distributed floats of shape parameter `k`, from 0. Options: `scale` (1), `dtype` (float32), `context`. A small
---`k` gives many values too small for the dtype, which are 0.
---@param shape integer|integer[]
---@param k clua.Array|any[]|number
---@param options? table|string|number a number is `scale`
---@return clua.Array
function Generator:gamma(shape, k, options) end

---Poisson counts of mean `lam`, from 0 to 2^62. Options: `dtype` (int64; in a narrower one counts stop at its largest),
---`context`.
---@param shape integer|integer[]
---@param lam clua.Array|any[]|number
---@param options? table|string
---@return clua.Array
function Generator:poisson(shape, lam, options) end

---The successes in `n` trials, up to 2^62, of probability `p`. The options are those of `poisson`.
---@param shape integer|integer[]
---@param n clua.Array|any[]|number
---@param p clua.Array|any[]|number
---@param options? table|string
---@return clua.Array
function Generator:binomial(shape, n, p, options) end

---Integers from 1 to `a`, or entries of an array. Options: `p` (their probabilities, which must sum to 1), `replace`
---(true; false chooses none twice), `axis` (1), `context`.
---@param shape integer|integer[]
---@param a integer|clua.Array|any[]
---@param options? table
---@return clua.Array
function Generator:choice(shape, a, options) end

---A list of 8 small integers, from which `cl.random.generator` makes a generator that goes on bit for bit as this one.
---@return integer[]
function Generator:state() end

---Ends the generator. Its arrays stay valid.
function Generator:free() end
