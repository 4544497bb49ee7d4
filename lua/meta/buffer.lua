---@meta
-- # Buffers, queues and events

---@class clua
local cl = require "clua"

---Bytes of device memory. Offsets start at 0. Its transfers take the options `queue`, `wait_for` (a list of events)
---and `blocking`; with `blocking = false` they return an event.
---@class clua.Buffer
---@field size integer in bytes
local Buffer = {}

---An in-order command queue. Commands on one buffer or image keep program order across queues.
---@class clua.Queue
local Queue = {}

---A launch or a transfer that may still be running.
---@class clua.Event
local Event = {}

---A buffer of that many bytes, of undefined content, or a copy of a string. Options: `pinned` (page-locked host
---memory), `access` (`r`, `w` or `rw`; it restricts nothing), `context`.
---```lua
---cl.buffer(1024).size    --> 1024
---cl.buffer "abc":read()  --> abc
---```
---@param content integer|string
---@param options? table
---@return clua.Buffer
function cl.buffer(content, options) end

---A row-major array that shares the buffer's memory; by default 1-D, over all that follows the offset. Option:
---`offset`, in bytes, which must leave the elements aligned. Of anything else it is `cl.array`, but an array that
---already has the dtype and the context is not copied.
---```lua
---local buffer = cl.buffer "\1\2\3"
---local a = cl.asarray(buffer, "uint8")
---buffer:write "\9"
---a  --> {9, 2, 3}
---```
---@param buffer clua.Buffer|clua.Array|any[]|number
---@param dtype? string|table
---@param shape? integer|table
---@param options? table
---@return clua.Array
function cl.asarray(buffer, dtype, shape, options) end

---Uploads a string. Option: `offset`.
---```lua
---local buffer = cl.buffer "abcdef"
---buffer:write("XY", {offset = 2})
---buffer:read()  --> abXYef
---```
---@param data string
---@param options? table
---@return clua.Event?
function Buffer:write(data, options) end

---Downloads a string. Options: `offset`, `size` (all that follows).
---```lua
---cl.buffer "abcdef":read {offset = 1, size = 3}  --> bcd
---```
---@param options? table
---@return string
---@overload fun(self: clua.Buffer, options: {blocking: false}): clua.Event
function Buffer:read(options) end

---Repeats a string, or a byte given as a number. Options: `offset`, `size` (a multiple of the pattern's).
---```lua
---local buffer = cl.buffer(6)
---buffer:fill "ab"
---buffer:read()  --> ababab
---```
---@param pattern string|integer
---@param options? table
---@return clua.Event?
function Buffer:fill(pattern, options) end

---Copies from a buffer of the same context; the two ranges may overlap. Options: `src_offset`, `dst_offset`, `size`
---(as much as both have).
---```lua
---local buffer = cl.buffer "abcdef"
---buffer:copy_from(cl.buffer "XY", {dst_offset = 4})
---buffer:read()  --> abcdXY
---```
---@param source clua.Buffer
---@param options? table
---@return clua.Event?
function Buffer:copy_from(source, options) end

---A buffer that shares part of this one's memory, from any offset.
---```lua
---cl.buffer "abcdef":sub(2, 3):read()  --> cde
---```
---@param offset integer
---@param size integer
---@return clua.Buffer
function Buffer:sub(offset, size) end

---Lets go of the memory. Arrays, parts and commands that use it stay valid.
---```lua
---local buffer = cl.buffer "abcdef"
---local part = buffer:sub(0, 2)
---buffer:free()
---part:read()  --> ab
---```
function Buffer:free() end

---Another queue on a context's device. Option: `context`.
---```lua
---local queue = cl.queue()
---cl.buffer "abc":read {queue = queue}  --> abc
---```
---@param options? table
---@return clua.Queue
function cl.queue(options) end

---Waits for the queue's commands.
---```lua
---local queue = cl.queue()
---local event = cl.buffer(4):fill(0, {queue = queue, blocking = false})
---queue:finish()
---event:done()  --> true
---```
function Queue:finish() end

---Hands the queue's commands to the device, without waiting.
---```lua
---local queue = cl.queue()
---cl.buffer(4):fill(0, {queue = queue, blocking = false})
---queue:flush()
---```
function Queue:flush() end

---Drops the queue. Its commands still run.
---```lua
---local queue, buffer = cl.queue(), cl.buffer(3)
---buffer:write("abc", {queue = queue, blocking = false})
---queue:free()
---buffer:read()  --> abc
---```
function Queue:free() end

---Waits for every event, of any contexts.
---```lua
---local first, second = cl.buffer "ab":read {blocking = false}, cl.buffer "cd":read {blocking = false}
---cl.wait {first, second}
---first:done(), second:done()  --> true, true
---```
---@param events clua.Event[]
function cl.wait(events) end

---Waits for the command.
---```lua
---local event = cl.buffer(3):write("abc", {blocking = false})
---event:wait()
---event:done()  --> true
---```
function Event:wait() end

---Whether the command has ended.
---```lua
---local event = cl.buffer "abc":read {blocking = false}
---print(event:done() and "it has arrived" or "it is on its way")
---```
---@return boolean
function Event:done() end

---Waits, and returns the seconds that the command took on the device.
---```lua
---local event = cl.buffer(1024):fill(0, {blocking = false})
---print(event:elapsed() * 1e6 .. " microseconds")
---```
---@return number
function Event:elapsed() end

---Waits, and returns the string of a read made with `blocking = false`.
---```lua
---local event = cl.buffer "abc":read {blocking = false}
---event:result()  --> abc
---```
---@return string
function Event:result() end

---Drops the event. For a read or a write, this waits for the command.
---```lua
---cl.buffer(3):write("abc", {blocking = false}):free()
---```
function Event:free() end
