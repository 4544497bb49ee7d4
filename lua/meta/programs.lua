---@meta
-- # Programs and kernels

---@class clua
local cl = require "clua"

---Built OpenCL C. Each of its kernels is a field: `p.axpy`.
---@class clua.Program
---@field build_log string the compiler's warnings; the first read compiles again to get them
---@field [string] clua.Kernel
local Program = {}

---`kernel(size, ...)` launches it and returns an event. `size` is a number, `{x, y, z}`, or a table of `global` (or
---`groups`), `group`, `offset`, `queue` and `wait_for`. Each argument is checked against its parameter's type.
---@class clua.Kernel
---@overload fun(size: integer|table, ...: any): clua.Event
local Kernel = {}

---Room in a work-group's local memory.
---@class clua.LocalMemory
local LocalMemory = {}

---Builds a string of OpenCL C, or the file in `cl.program{file = path}`. Options: `options` (the compiler's) and
---`include` (folders), each a string or a list; `defines` (numbers, booleans or code, by name); `context`.
---```lua
---local program = cl.program "kernel void scale(global float *a, float k) { a[get_global_id(0)] *= k; }"
---local a = cl.array {1.0, 2, 3}
---program.scale(#a, a, 10)
---a  --> {10.0, 20.0, 30.0}
---```
---@param source string|table
---@param options? table
---@return clua.Program
function cl.program(source, options) end

---The kernel of that name, even if a method or a field has the name too.
---```lua
---local program = cl.program "kernel void build_log(global int *a) { *a = 7; }"
---local a = cl.zeros(1, "int32")
---program:kernel "build_log"(1, a)
---a  --> {7}
---```
---@param name string
---@return clua.Kernel
function Program:kernel(name) end

---Releases the program. Kernels already taken from it stay valid.
---```lua
---local program = cl.program "kernel void clear(global float *a) { *a = 0; }"
---local clear = program.clear
---program:free()
---clear(1, cl.ones(1))
---```
function Program:free() end

---Releases the kernel. Its launches still finish.
---```lua
---local clear = cl.program "kernel void clear(global float *a) { *a = 0; }".clear
---clear(1, cl.ones(1))
---clear:free()
---```
function Kernel:free() end

---The argument for a `local T *` parameter.
---```lua
---local program = cl.program [[kernel void reverse(global float *a, local float *room) {
---  room[get_local_id(0)] = a[get_local_id(0)];
---  barrier(CLK_LOCAL_MEM_FENCE);
---  a[get_local_id(0)] = room[get_local_size(0) - 1 - get_local_id(0)];
---}]]
---local a = cl.array {1.0, 2, 3, 4}
---program.reverse({global = 4, group = 4}, a, cl.local_memory(a.nbytes))
---a  --> {4.0, 3.0, 2.0, 1.0}
---```
---@param nbytes integer
---@return clua.LocalMemory
function cl.local_memory(nbytes) end

---Ends the object, which holds no memory.
---```lua
---cl.local_memory(256):free()
---```
function LocalMemory:free() end

---A record type with OpenCL C's layout.
---@class clua.Struct
---@field source string its definition, after those of the structs inside it; repeating it is harmless
---@field size integer in bytes, with padding
local Struct = {}

---Each field is `{name, type}` or, for an array, `{name, type, length}`, where the length may be a list of up to 4.
---A type is OpenCL C's name for a number or a vector, or another struct. The limit is 16 MB, nested 16 deep.
---```lua
---local Particle = cl.struct("Particle", {{"pos", "float4"}, {"id", "int"}})
---Particle.size  --> 32
---```
---@param name string
---@param fields table[]
---@return clua.Struct
function cl.struct(name, fields) end

---The bytes of one record, from a table of its fields. Missing fields and padding are zero.
---```lua
---local Pair = cl.struct("Pair", {{"key", "uchar"}, {"value", "uchar"}})
---Pair:pack {key = 65, value = 66}  --> AB
---```
---@param record table
---@return string
function Struct:pack(record) end

---The table of fields in a string of exactly `size` bytes.
---```lua
---local Pair = cl.struct("Pair", {{"key", "uchar"}, {"value", "uchar"}})
---Pair:unpack "AB"  --> {key = 65, value = 66}
---```
---@param bytes string
---@return table
function Struct:unpack(bytes) end

---A view of one field in every record of the buffer, with further axes for an array's lengths and a vector's numbers.
---A field of an inner struct is `"inner.pos"`.
---```lua
---local Pair = cl.struct("Pair", {{"key", "uchar"}, {"value", "uchar"}})
---Pair:field(cl.buffer "\1\10\2\20", "value")  --> {10, 20}
---```
---@param buffer clua.Buffer
---@param name string
---@return clua.Array
function Struct:field(buffer, name) end

---Ends the struct. Its views, and whatever was made from it, stay valid.
---```lua
---cl.struct("Pair", {{"key", "int"}, {"value", "float"}}):free()
---```
function Struct:free() end
