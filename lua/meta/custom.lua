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
---@param source string
---@return clua.Ufunc
function cl.ufunc(source) end

---Ends the function. Its pending arrays stay valid.
function Ufunc:free() end

---Called with one value for each of its `args`.
---@class clua.Elementwise
---@overload fun(...: any)
local Elementwise = {}

---Runs `operation` for each `i` from 0 to `n` - 1, where `n` is the size of the first array. `args` declares up to 60
---parameters. Options: `preamble` (code that goes first), `name` (for errors and profiles).
---@param args string
---@param operation string
---@param options? table
---@return clua.Elementwise
function cl.elementwise(args, operation, options) end

---Ends the operation.
function Elementwise:free() end

---Called with one value for each of its `args`, it gives a number, or a table for a struct.
---@class clua.Reduction
---@overload fun(...: any): any
local Reduction = {}

---Combines `map` for every `i` with `reduce`, an associative expression in `a` and `b`, where `a` comes first. Needs
---`dtype` (or a struct of up to 256 bytes), `args`, `map`, `reduce` and `neutral`; takes `preamble` and `name`.
---@param options table
---@return clua.Reduction
function cl.reduction(options) end

---Ends the reduction.
function Reduction:free() end

---Called with one value for each of its `args`.
---@class clua.Scan
---@overload fun(...: any)
local Scan = {}

---Runs `output` for every `i`, with the running `scan` of `input` in `item` (inclusive) and `prev_item` (exclusive).
---Needs `dtype` (or a struct of up to 256 bytes), `args`, `input`, `scan`, `neutral` and `output`; takes `segment`
---(true where the scan starts again), `preamble` and `name`.
---@param options table
---@return clua.Scan
function cl.scan(options) end

---Ends the scan.
function Scan:free() end
