---@meta
-- # Whole functions

---@class clua
local cl = require "clua"

---A function that gives what `f` would. It runs `f` once for each combination of its arrays' shapes, dtypes and
---sharing and its other arguments' values, and after that replays the launches. It keeps 32 such recordings. While
---one is made, a total or an element is a 0-d array, and whatever needs a value on the host is an error.
---```lua
---local step = cl.compile(function(x) return (x + 2 / x) / 2 end)
---local x = cl.ones(1)
---for _ = 1, 5 do x = step(x) end
---x  --> {1.414}
---```
---@generic F: function
---@param f F
---@return F
function cl.compile(f) end

---Applies `step` to up to 20 states, inside one kernel, and returns the last. Options: `times`, the most turns;
---`active`, a function of the states: an element stops changing once it is false. Both functions are elementwise, and
---may gather from arrays that they capture.
---```lua
---local function halve(x, count) return x / 2, count + 1 end
---cl.iterate(halve, {cl.array {3.0, 20}, 0}, {times = 50, active = function(x) return x:gt(1) end})
-----> {0.75, 0.625}, {2, 5}
---```
---@param step fun(...: clua.Array): ...
---@param states (clua.Array|number|table)[]
---@param options {times: integer, active?: fun(...: clua.Array): clua.Array}
---@return clua.Array ...
function cl.iterate(step, states, options) end

---A function that gives the gradient of `f`, which returns one real number. An argument to differentiate by is a float
---or complex array, a number, or a nested table of them, and its gradient has its form. Option: `argnums` (1), an
---argument's position or a list, for a gradient each.
---```lua
---local slope = cl.grad(function(x) return (x ^ 2):sum() end)
---slope(cl.array {1.0, 2, 3})  --> {2.0, 4.0, 6.0}
---```
---@param f function
---@param options? {argnums: integer|integer[]}
---@return function
function cl.grad(f, options) end

---The same as `cl.grad`, but the function returns the value of `f` before the gradients.
---```lua
---cl.value_and_grad(function(x) return (x ^ 2):sum() end)(cl.array {1.0, 2, 3})  --> 14.0, {2.0, 4.0, 6.0}
---```
---@param f function
---@param options? {argnums: integer|integer[]}
---@return function
function cl.value_and_grad(f, options) end

---A copy of an array, a number or a nested table of them, through which no gradient goes.
---```lua
---cl.grad(function(x) return (x * cl.stop_gradient(x)):sum() end)(cl.array {1.0, 2, 3})  --> {1.0, 2.0, 3.0}
---```
---@generic T
---@param value T
---@return T
function cl.stop_gradient(value) end

---`f`, which returns one array, with the rule `backward(g, result, ...)`. That gets the gradient by the result, the
---result and the arguments, and returns for each argument its gradient, or nil for none.
---```lua
---local rounded = cl.custom_grad(function(x) return x:round() end, function(g) return g end)
---cl.grad(function(x) return (3 * rounded(x)):sum() end)(cl.array {0.2, 1.7})  --> {3.0, 3.0}
---```
---@param f function
---@param backward function
---@return function
function cl.custom_grad(f, backward) end
