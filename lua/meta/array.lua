---@meta
-- # Arrays

---@class clua
local cl = require "clua"

---Up to 8 axes of one dtype, on one device. `+ - * / // % ^ & | ~ << >>` work elementwise and broadcast. `a[i]` is an
---element or a row; `a[{s1, s2}]` takes a number, `{}`, `{lo, hi}` or `{lo, hi, step}` for each axis; `a[mask]` and
---`a[indices]` copy, and so does a list with arrays among its selectors, `a[{rows, columns}]`, which pairs them as
---NumPy does. Each of these can be assigned to, and a repeated index keeps its last value. `#a`, `ipairs` and `pairs`
---go along the first axis.
---```lua
---local m = cl.array {{1, 2, 3}, {4, 5, 6}}
---m[{2, 3}]        --> 6
---m[{{}, {2, 3}}]  --> {{2, 3}, {5, 6}}
---m[m:gt(4)]       --> {5, 6}
---m[1] = 0
---m * 10 + 1       --> {{1, 1, 1}, {41, 51, 61}}
---```
---@class clua.Array
---@field shape integer[] a new table of the lengths
---@field dtype string bool, int8 to int64, uint8 to uint64, float16, float32, float64, complex64 or complex128
---@field ndim integer the number of axes
---@field size integer the number of elements
---@field itemsize integer the bytes in one element
---@field nbytes integer the bytes in all of them
---@field T clua.Array a view with the axes reversed
---@field mT clua.Array a view with the last two axes swapped
---@field context clua.Context where it lives
---@field buffer clua.Buffer all of the memory that it lies in; reading this evaluates it
---@field offset integer where the first element lies in `buffer`, in elements from 0
---@field strides integer[] the step along each axis in `buffer`, in elements
---@operator add(any): clua.Array
---@operator sub(any): clua.Array
---@operator mul(any): clua.Array
---@operator div(any): clua.Array
---@operator idiv(any): clua.Array
---@operator mod(any): clua.Array
---@operator pow(any): clua.Array
---@operator band(any): clua.Array
---@operator bor(any): clua.Array
---@operator bxor(any): clua.Array
---@operator shl(any): clua.Array
---@operator shr(any): clua.Array
---@operator unm: clua.Array
---@operator bnot: clua.Array
---@operator len: integer
local Array = {}

---Lets go of its memory now, as `<close>` does. Its views, and expressions made from it, stay valid.
---```lua
---local a = cl.array {1, 2, 3}
---local twice = a * 2
---a:free()
---twice  --> {2, 4, 6}
---```
function Array:free() end

---A complex number on the host, with `+ - * / ^` and `==`.
---@class clua.Complex
---@field re number the real part
---@field im number the imaginary part
---@operator add(any): any
---@operator sub(any): any
---@operator mul(any): any
---@operator div(any): any
---@operator pow(any): any
---@operator unm: clua.Complex
local Complex = {}

---Makes it unusable. It holds no device memory, so this is never needed.
---```lua
---cl.complex(1, 2):free()
---```
function Complex:free() end

---A new array from a nested table (of numbers or arrays), a number or an array. Floats make float32, integers int64 and
---booleans bool. Options: `dtype`, `context`.
---```lua
---cl.array {{1, 2}, {3, 4}}    --> {{1, 2}, {3, 4}} int64 (2, 2)
---cl.array({1, 2}, "float64")  --> {1.0, 2.0} float64 (2)
---```
---@param values clua.Array|any[]|number|boolean|clua.Complex
---@param options? table|string
---@return clua.Array
function cl.array(values, options) end

---An array of undefined content. Options: `dtype` (float32), `context`.
---```lua
---cl.empty({2, 3}, "uint8"):fill(7)  --> {{7, 7, 7}, {7, 7, 7}}
---```
---@param shape integer|integer[]
---@param options? table|string
---@return clua.Array
function cl.empty(shape, options) end

---One value throughout, or an array broadcast to the shape. Options: `dtype` (the value's), `context`.
---```lua
---cl.full({2, 2}, 0.5)  --> {{0.5, 0.5}, {0.5, 0.5}}
---```
---@param shape integer|integer[]
---@param value clua.Array|any[]|number|boolean|clua.Complex
---@param options? table|string
---@return clua.Array
function cl.full(shape, value, options) end

---An array of the string's bytes, in row-major order and the machine's byte order. Option: `context`.
---```lua
---cl.frombytes("\1\2\3\4", "uint8", {2, 2})  --> {{1, 2}, {3, 4}}
---```
---@param bytes string
---@param dtype string
---@param shape? integer|table
---@param options? table
---@return clua.Array
function cl.frombytes(bytes, dtype, shape, options) end

---A complex array from real arrays, or a complex value from two numbers.
---```lua
---cl.complex(1, 2) * cl.complex(0, 1)  --> -2.0+1.0i
---cl.complex(cl.array {1, 2}, -1)      --> {1.0-1.0i, 2.0-1.0i}
---```
---@param re clua.Array|number
---@param im? clua.Array|number
---@return any
function cl.complex(re, im) end

---@param im? clua.Array|number
---@return any
function Array:complex(im) end

---An independent, row-major copy.
---```lua
---local a = cl.array {1, 2, 3}
---local b = a:copy()
---b[1] = 9
---a, b  --> {1, 2, 3}, {9, 2, 3}
---```
---@param a clua.Array
---@return clua.Array
function cl.copy(a) end

---@return clua.Array
function Array:copy() end

---A copy in another dtype. Integers wrap, fractions are cut off, NaN becomes 0, and an imaginary part is dropped.
---```lua
---cl.array {1.9, -1.9}:astype "int32"  --> {1, -1} int32 (2)
---```
---@param a clua.Array
---@param dtype string
---@return clua.Array
function cl.astype(a, dtype) end

---@param dtype string
---@return clua.Array
function Array:astype(dtype) end

---A copy in that context.
---```lua
---local other = cl.context(cl.current().device)
---cl.array {1, 2}:to(other).context == other  --> true
---```
---@param context clua.Context
---@return clua.Array
function Array:to(context) end

---Overwrites the elements with `value`, broadcast and cast, and returns the array. The two may overlap.
---```lua
---local m = cl.zeros {2, 2}
---m:assign {1, 2}  --> {{1.0, 2.0}, {1.0, 2.0}}
---```
---@param value clua.Array|any[]|number|boolean|clua.Complex
---@return clua.Array
function Array:assign(value) end

---Sets every element, and returns the array.
---```lua
---local m = cl.zeros {2, 2}
---m[1]:fill(7)
---m  --> {{7.0, 7.0}, {0.0, 0.0}}
---```
---@param value number|boolean|clua.Complex
---@return clua.Array
function Array:fill(value) end

---The elements as nested tables: at most 2^31 - 1 of them.
---```lua
---local rows = cl.array {{1, 2}, {3, 4}}:totable()
---rows[2][1]  --> 3
---```
---@return any
function Array:totable() end

---The only element, as a Lua value.
---```lua
---cl.array {{7}}:item()  --> 7
---```
---@return any
function Array:item() end

---The elements' bytes, in row-major order.
---```lua
---cl.array({72, 105}, "uint8"):tobytes()  --> Hi
---```
---@return string
function Array:tobytes() end

---The same as `a[{...}]`.
---```lua
---cl.array {{1, 2, 3}, {4, 5, 6}}:slice(2, {1, 2})  --> {4, 5}
---```
---@param ... integer|integer[]|clua.Array
---@return any
function Array:slice(...) end

---The same elements in another shape, of which one length may be -1. A view, unless the strides rule that out.
---```lua
---cl.range(6):reshape {2, -1}  --> {{1, 2, 3}, {4, 5, 6}}
---```
---@param a clua.Array
---@param shape integer|integer[]
---@return clua.Array
function cl.reshape(a, shape) end

---@param shape integer|integer[]
---@return clua.Array
function Array:reshape(shape) end

---A view whose axis k is the array's `axes[k]`. By default the axes are reversed.
---```lua
---cl.array {{1, 2, 3}, {4, 5, 6}}:transpose()   --> {{1, 4}, {2, 5}, {3, 6}}
---cl.zeros {4, 5, 3}:transpose {3, 1, 2}.shape  --> {3, 4, 5}
---```
---@param a clua.Array
---@param axes? integer[]
---@return clua.Array
function cl.transpose(a, axes) end

---@param axes? integer[]
---@return clua.Array
function Array:transpose(axes) end

---A read-only view that repeats the array over the shape.
---```lua
---cl.array {1, 2}:broadcast_to {3, 2}  --> {{1, 2}, {1, 2}, {1, 2}}
---```
---@param a clua.Array
---@param shape integer|integer[]
---@return clua.Array
function cl.broadcast_to(a, shape) end

---@param shape integer|integer[]
---@return clua.Array
function Array:broadcast_to(shape) end

---Starts the work of pending arrays, in one kernel where their shapes agree, and returns its arguments.
---```lua
---local x = cl.array {1, 2, 3}
---cl.eval(x + 1, x * x)  --> {2, 3, 4}, {1, 4, 9}
---```
---@param ... any
---@return any ...
function cl.eval(...) end

---@param ... any
---@return any ...
function Array:eval(...) end

---A line for each kernel that would compute the arrays: what it fuses, the bytes that it moves, and why it stands
---apart. Nothing runs.
---```lua
---local x = cl.array {1.0, 2, 3}
---cl.plan(cl.sqrt(x * x + 1))  --> map 3: multiply, add, sqrt; 24 B; it gives a result
---```
---@param a clua.Array
---@param ... clua.Array
---@return string
function cl.plan(a, ...) end

---The OpenCL source of the kernels that would compute the array, or copy it if it is computed already. Nothing runs.
---```lua
---print(cl.explain(cl.array {1.0, 2, 3} * 2))
---```
---@param a clua.Array
---@return string
function cl.explain(a) end
