---@meta
-- # Sampled functions

---@class clua
local cl = require "clua"

---@class clua.Array
local Array = {}

---The straight lines through the points `xp`, `fp`, at each `x`. `xp` must rise, which is not checked. Options: `left`
---and `right` (the values beyond the ends; those at the ends), or `period` (of `x`; `xp` may then be in any order).
---```lua
---cl.interp({0.5, 1.5, 9}, {0, 1, 2}, {0, 10, 40})  --> {5.0, 25.0, 40.0}
---```
---@param x clua.Array|any[]|number
---@param xp clua.Array|any[]
---@param fp clua.Array|any[]
---@param options? table|number a number is `left`
---@return clua.Array
function cl.interp(x, xp, fp, options) end

---@param xp clua.Array|any[]
---@param fp clua.Array|any[]
---@param options? table|number a number is `left`
---@return clua.Array
function Array:interp(xp, fp, options) end

---The derivative along each axis, by central differences. After the array come one spacing for all axes (1), or for
---each a spacing or its coordinates, and last the options: `axis` (a number or a list; all), `edge_order` (1 or 2).
---```lua
---cl.gradient(cl.array {0, 1, 4, 9})  --> {1.0, 2.0, 4.0, 5.0}
---```
---@param a clua.Array|any[]
---@param ... clua.Array|table|number
---@return clua.Array ...
function cl.gradient(a, ...) end

---@param ... clua.Array|table|number
---@return clua.Array ...
function Array:gradient(...) end

---The integral by the trapezoid rule. Options: `x` (the coordinates, which may also come before the options) or `dx`
---(1), and `axis` (the last).
---```lua
---cl.trapezoid({0, 1, 4}, {dx = 0.5})  --> 1.5
---```
---@param y clua.Array|any[]
---@param x? clua.Array|table
---@param options? table
---@return any
function cl.trapezoid(y, x, options) end

---@param x? clua.Array|table
---@param options? table
---@return any
function Array:trapezoid(x, options) end

---Angles with whole periods added, so that no step is longer than half of one. Options: `period` (2 pi; an integer
---keeps integers), `discont` (shorter steps stay as they are), `axis` (the last).
---```lua
---cl.unwrap({340, 355, 10}, {period = 360})  --> {340, 355, 370}
---```
---@param a clua.Array|any[]
---@param options? table|number a number is `discont`
---@return clua.Array
function cl.unwrap(a, options) end

---@param options? table|number a number is `discont`
---@return clua.Array
function Array:unwrap(options) end
