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
---```lua
---local rng = cl.random.generator(1)
---rng:uniform(2)  --> {0.8903, 0.8947}
---rng:uniform(2)  --> {0.02745, 0.2598}
---```
---@param seed? integer|integer[]|clua.Array
---@param options? table
---@return clua.Generator
function cl.random.generator(seed, options) end

---Floats from `low` up to, but never, `high`. Options: `low` (0) and `high` (1), which may be arrays, `dtype`
---(float32), `context`.
---```lua
---cl.random.generator(1):uniform(3, {low = -1, high = 1})  --> {0.7805, 0.7894, 0.1715}
---```
---@param shape integer|integer[]
---@param options? table|string|number a number is `low`
---@return clua.Array
function Generator:uniform(shape, options) end

---Normally distributed floats; in float32 the tails end at 6.76 deviations. Options: `mean` (0) and `std` (1), which
---may be arrays, `dtype` (float32), `context`.
---```lua
---cl.random.generator(1):normal(3, {mean = 100, std = 15})  --> {95.56, 105.7, 84.94}
---```
---@param shape integer|integer[]
---@param options? table|string|number a number is `mean`
---@return clua.Array
function Generator:normal(shape, options) end

---Integers from `lo` to `hi`, both included, all equally likely. Options: `dtype` (int64), `context`.
---```lua
---cl.random.generator(1):integers({2, 3}, 1, 6)  --> {{6, 5, 6}, {4, 4, 6}}
---```
---@param shape integer|integer[]
---@param lo integer
---@param hi integer
---@param options? table|string
---@return clua.Array
function Generator:integers(shape, lo, hi, options) end

---1 to `n` in random order, with the options `dtype` (int64) and `context`; or a copy of an array with its rows
---shuffled.
---```lua
---cl.random.generator(1):permutation(5)  --> {5, 4, 2, 3, 1}
---```
---@param n integer|clua.Array|any[]
---@param options? table|string
---@return clua.Array
function Generator:permutation(n, options) end

---Exponentially distributed floats; in float32 the tail ends at 22.9 times the mean. Options: `scale` (the mean, 1),
---`dtype` (float32), `context`.
---```lua
---cl.random.generator(1):exponential(3, {scale = 10})  --> {1.162, 1.113, 5.349}
---```
---@param shape integer|integer[]
---@param options? table|string|number a number is `scale`
---@return clua.Array
function Generator:exponential(shape, options) end

---Gamma-distributed floats of shape parameter `k`, from 0. Options: `scale` (1), `dtype` (float32), `context`. A small
---`k` gives many values too small for the dtype, which are 0.
---```lua
---cl.random.generator(1):gamma(3, 2)  --> {1.367, 1.849, 0.3252}
---```
---@param shape integer|integer[]
---@param k clua.Array|any[]|number
---@param options? table|string|number a number is `scale`
---@return clua.Array
function Generator:gamma(shape, k, options) end

---Poisson counts of mean `lam`, from 0 to 2^62. Options: `dtype` (int64; in a narrower one counts stop at its largest),
---`context`.
---```lua
---cl.random.generator(1):poisson(3, {1, 10, 1000})  --> {0, 6, 1011}
---```
---@param shape integer|integer[]
---@param lam clua.Array|any[]|number
---@param options? table|string
---@return clua.Array
function Generator:poisson(shape, lam, options) end

---The successes in `n` trials, up to 2^62, of probability `p`. The options are those of `poisson`.
---```lua
---cl.random.generator(1):binomial(3, 100, 0.5)  --> {40, 44, 52}
---```
---@param shape integer|integer[]
---@param n clua.Array|any[]|number
---@param p clua.Array|any[]|number
---@param options? table|string
---@return clua.Array
function Generator:binomial(shape, n, p, options) end

---Integers from 1 to `a`, or entries of an array. Options: `p` (their probabilities, which must sum to 1), `replace`
---(true; false chooses none twice), `axis` (1), `context`.
---```lua
---cl.random.generator(1):choice(5, {10, 20}, {p = {0.75, 0.25}})  --> {20, 10, 20, 10, 10}
---```
---@param shape integer|integer[]
---@param a integer|clua.Array|any[]
---@param options? table
---@return clua.Array
function Generator:choice(shape, a, options) end

---A list of 8 small integers, from which `cl.random.generator` makes a generator that goes on bit for bit as this one.
---```lua
---local rng = cl.random.generator(1)
---local twin = cl.random.generator(rng:state())
---twin:uniform(3):array_equal(rng:uniform(3))  --> true
---```
---@return integer[]
function Generator:state() end

---Ends the generator. Its arrays stay valid.
---```lua
---cl.random.generator(1):free()
---```
function Generator:free() end
