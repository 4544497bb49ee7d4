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
---@param source string|table
---@param options? table
---@return clua.Program
function cl.program(source, options) end

---The kernel of that name, even if a method or a field has the name too.
---@param name string
---@return clua.Kernel
function Program:kernel(name) end

---Releases the program. Kernels already taken from it stay valid.
function Program:free() end

---Releases the kernel. Its launches still finish.
function Kernel:free() end

---The argument for a `local T *` parameter.
---@param nbytes integer
---@return clua.LocalMemory
function cl.local_memory(nbytes) end

---Ends the object, which holds no memory.
function LocalMemory:free() end

---A record type with OpenCL C's layout.
---@class clua.Struct
---@field source string its definition, after those of the structs inside it; repeating it is harmless
---@field size integer in bytes, with padding
local Struct = {}

---Each field is `{name, type}` or, for an array, `{name, type, length}`, where the length may be a list of up to 4.
---A type is OpenCL C's name for a number or a vector, or another struct. The limit is 16 MB, nested 16 deep.
---@param name string
---@param fields table[]
---@return clua.Struct
function cl.struct(name, fields) end

---The bytes of one record, from a table of its fields. Missing fields and padding are zero.
---@param record table
---@return string
function Struct:pack(record) end

---The table of fields in a string of exactly `size` bytes.
---@param bytes string
---@return table
function Struct:unpack(bytes) end

---A view of one field in every record of the buffer, with further axes for an array's lengths and a vector's numbers.
---A field of an inner struct is `"inner.pos"`.
---@param buffer clua.Buffer
---@param name string
---@return clua.Array
function Struct:field(buffer, name) end

---Ends the struct. Its views, and whatever was made from it, stay valid.
function Struct:free() end
