---@meta
-- # Rearranging

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The elements along one axis, in row-major order: a view if strides can express it, else a copy.
---```lua
---cl.ravel {{1, 2}, {3, 4}}  --> {1, 2, 3, 4}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.ravel(a) end

---@return clua.Array
function Array:ravel() end

---The elements along one axis, in row-major order: always a copy.
---```lua
---cl.array {{1, 2}, {3, 4}}.T:flatten()  --> {1, 3, 2, 4}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.flatten(a) end

---@return clua.Array
function Array:flatten() end

---A view with axes reversed. Option: `axis` (a number or a list; all).
---```lua
---cl.flip({{1, 2}, {3, 4}}, {axis = 2})  --> {{2, 1}, {4, 3}}
---```
---@param a clua.Array|any[]
---@param options? table|integer
---@return clua.Array
function cl.flip(a, options) end

---@param options? table|integer
---@return clua.Array
function Array:flip(options) end

---A view without axes of length 1. Option: `axis` (a number or a list; all such axes).
---```lua
---cl.zeros {1, 3, 1}:squeeze().shape  --> {3}
---```
---@param a clua.Array|any[]
---@param options? table|integer
---@return clua.Array
function cl.squeeze(a, options) end

---@param options? table|integer
---@return clua.Array
function Array:squeeze(options) end

---A view with a new axis of length 1 at each given place of the result.
---```lua
---cl.range(3):expand_dims(2)  --> {{1}, {2}, {3}}
---```
---@param a clua.Array|any[]
---@param axis integer|integer[]
---@return clua.Array
function cl.expand_dims(a, axis) end

---@param axis integer|integer[]
---@return clua.Array
function Array:expand_dims(axis) end

---A view with axes moved to new places. The others keep their order.
---```lua
---cl.zeros {480, 640, 3}:moveaxis(3, 1).shape  --> {3, 480, 640}
---```
---@param a clua.Array|any[]
---@param source integer|integer[]
---@param destination integer|integer[]
---@return clua.Array
function cl.moveaxis(a, source, destination) end

---@param source integer|integer[]
---@param destination integer|integer[]
---@return clua.Array
function Array:moveaxis(source, destination) end

---A writable view of a diagonal, as the last axis. Options: `offset` (above the main one, 0), `axis1` (1), `axis2` (2).
---```lua
---local m = cl.array {{1, 2}, {3, 4}}
---m:diagonal()  --> {1, 4}
---m:diagonal():fill(0)
---m             --> {{0, 2}, {3, 0}}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `offset`
---@return clua.Array
function cl.diagonal(a, options) end

---@param options? table|integer a number is `offset`
---@return clua.Array
function Array:diagonal(options) end

---A view of the real parts; of a real array, a view of itself.
---```lua
---cl.real {cl.complex(1, 2), cl.complex(3, 4)}  --> {1.0, 3.0}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.real(a) end

---@return clua.Array
function Array:real() end

---A view of the imaginary parts; of a real array, new zeros.
---```lua
---cl.imag {cl.complex(1, 2), cl.complex(3, 4)}  --> {2.0, 4.0}
---```
---@param a clua.Array|any[]
---@return clua.Array
function cl.imag(a) end

---@return clua.Array
function Array:imag() end

---The same bytes as another dtype. If the sizes differ, the last axis must be contiguous, and changes length.
---```lua
---cl.array({258}, "uint16"):view "uint8"  --> {2, 1}
---```
---@param a clua.Array|any[]
---@param dtype string
---@return clua.Array
function cl.view(a, dtype) end

---@param dtype string
---@return clua.Array
function Array:view(dtype) end

---A read-only view of every window of that shape. The windows' own axes come last. Option: `axis` (a number or a list,
---with one for each length of the window; all).
---```lua
---cl.range(4):sliding_window_view(3)  --> {{1, 2, 3}, {2, 3, 4}}
---```
---@param a clua.Array|any[]
---@param window_shape integer|integer[]
---@param options? table|integer
---@return clua.Array
function cl.sliding_window_view(a, window_shape, options) end

---@param window_shape integer|integer[]
---@param options? table|integer
---@return clua.Array
function Array:sliding_window_view(window_shape, options) end

---A view with two axes swapped.
---```lua
---cl.zeros {2, 3, 4}:swapaxes(1, 3).shape  --> {4, 3, 2}
---```
---@param a clua.Array|any[]
---@param axis1 integer
---@param axis2 integer
---@return clua.Array
function cl.swapaxes(a, axis1, axis2) end

---@param axis1 integer
---@param axis2 integer
---@return clua.Array
function Array:swapaxes(axis1, axis2) end

---A view turned by quarters, from the first of two axes toward the second. Options: `k` (1), `axes` (`{1, 2}`).
---```lua
---cl.rot90 {{1, 2}, {3, 4}}  --> {{2, 4}, {1, 3}}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `k`
---@return clua.Array
function cl.rot90(a, options) end

---@param options? table|integer a number is `k`
---@return clua.Array
function Array:rot90(options) end

---Views of that many equal pieces, or of pieces that start at 1 and at each index of a list: `a:split{3}` gives `a[{{1,
---2}}]` and `a[{{3, -1}}]`. There are at most 65536. Option: `axis` (1).
---```lua
---cl.range(4):split(2)   --> {1, 2}, {3, 4}
---cl.range(4):split {2}  --> {1}, {2, 3, 4}
---```
---@param a clua.Array|any[]
---@param sections integer|integer[]|clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array ...
function cl.split(a, sections, options) end

---@param sections integer|integer[]|clua.Array
---@param options? table|integer a number is `axis`
---@return clua.Array ...
function Array:split(sections, options) end

---A view for each index along an axis, without that axis. There are at most 65536. Option: `axis` (1).
---```lua
---local x, y = cl.unstack({{1, 2}, {3, 4}, {5, 6}}, {axis = 2})
---x, y  --> {1, 3, 5}, {2, 4, 6}
---```
---@param a clua.Array|any[]
---@param options? table|integer a number is `axis`
---@return clua.Array ...
function cl.unstack(a, options) end

---@param options? table|integer a number is `axis`
---@return clua.Array ...
function Array:unstack(options) end

---Read-only views of the arrays, in the shape that they broadcast to.
---```lua
---cl.broadcast_arrays(cl.array {1, 2}, cl.array {{10}, {20}})  --> {{1, 2}, {1, 2}}, {{10, 10}, {20, 20}}
---```
---@param ... clua.Array|any[]|number
---@return clua.Array ...
function cl.broadcast_arrays(...) end

---@param ... clua.Array|any[]|number
---@return clua.Array ...
function Array:broadcast_arrays(...) end

---The shape that those shapes broadcast to.
---```lua
---cl.broadcast_shapes({3, 1}, {4})  --> {3, 4}
---```
---@param ... integer|integer[]
---@return integer[]
function cl.broadcast_shapes(...) end
