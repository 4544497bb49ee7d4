---@meta
-- # Your own code in generated kernels

---@class clua
local cl = require "clua"

---Called with arrays and numbers, it gives an array, and broadcasts and fuses like a built-in function.
---@class clua.Ufunc
---@overload fun(...: any): clua.Array
local Ufunc = {}

---The last function that the source defines. It takes up to 60 scalars and returns one; `float2` and `double2` are
---complex numbers. Its other names are its own. It is compiled at its first call.
---```lua
---local soft = cl.ufunc "float soft(float x, float k) { return x / (k + fabs(x)); }"
---soft(cl.array {-3.0, 0, 1}, 1)  --> {-0.75, 0.0, 0.5}
---```
---@param source string
---@return clua.Ufunc
function cl.ufunc(source) end

---Ends the function. Its pending arrays stay valid.
---```lua
---local twice = cl.ufunc "float twice(float x) { return 2 * x; }"
---local a = twice(cl.ones(2))
---twice:free()
---a  --> {2.0, 2.0}
---```
function Ufunc:free() end

---Called with one value for each of its `args`.
---@class clua.Elementwise
---@overload fun(...: any)
local Elementwise = {}

---Runs `operation` for each `i` from 0 to `n` - 1, where `n` is the size of the first array. `args` declares up to 60
---parameters. Options: `preamble` (code that goes first), `name` (for errors and profiles).
---```lua
---local ramp = cl.elementwise("float *out, float step", "out[i] = i * step;")
---local a = cl.empty(3)
---ramp(a, 0.5)
---a  --> {0.0, 0.5, 1.0}
---```
---@param args string
---@param operation string
---@param options? table
---@return clua.Elementwise
function cl.elementwise(args, operation, options) end

---Ends the operation.
---```lua
---local clear = cl.elementwise("float *out", "out[i] = 0;")
---clear:free()
---```
function Elementwise:free() end

---Called with one value for each of its `args`, it gives a number, or a table for a struct.
---@class clua.Reduction
---@overload fun(...: any): any
local Reduction = {}

---Combines `map` for every `i` with `reduce`, an associative expression in `a` and `b`, where `a` comes first. Needs
---`dtype` (or a struct of up to 256 bytes), `args`, `map`, `reduce` and `neutral`; takes `preamble` and `name`.
---```lua
---local bits = cl.reduction {dtype = "int64", args = "const long *x", map = "x[i]", reduce = "a | b", neutral = "0"}
---bits(cl.array {1, 4, 5})  --> 5
---```
---@param options table
---@return clua.Reduction
function cl.reduction(options) end

---Ends the reduction.
---```lua
---local total = cl.reduction {dtype = "int32", args = "const int *x", map = "x[i]", reduce = "a + b", neutral = "0"}
---total:free()
---```
function Reduction:free() end

---Called with one value for each of its `args`.
---@class clua.Scan
---@overload fun(...: any)
local Scan = {}

---Runs `output` for every `i`, with the running `scan` of `input` in `item` (inclusive) and `prev_item` (exclusive).
---Needs `dtype` (or a struct of up to 256 bytes), `args`, `input`, `scan`, `neutral` and `output`; takes `segment`
---(true where the scan starts again), `preamble` and `name`.
---```lua
---local record = cl.scan {dtype = "int64", args = "const long *x, long *out", input = "x[i]", scan = "max(a, b)",
---                        neutral = "0", output = "out[i] = item;"}
---local out = cl.empty(4, "int64")
---record(cl.array {2, 1, 5, 3}, out)
---out  --> {2, 2, 5, 5}
---```
---@param options table
---@return clua.Scan
function cl.scan(options) end

---Ends the scan.
---```lua
---local running = cl.scan {dtype = "int32", args = "const int *x, int *out", input = "x[i]", scan = "a + b",
---                         neutral = "0", output = "out[i] = item;"}
---running:free()
---```
function Scan:free() end
