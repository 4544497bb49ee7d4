---@meta
-- # Drawing in the terminal

---@class clua
local cl = require "clua"

---Draws an array of shape (h, w), or a picture of shape (h, w, channels), averaged down to fit. One channel takes the
---colours of `cl.colormap`. More are read as 0..255 (uint16: 0..65535), or 0..1 if they are floats.
---Options: `file`, `title`, `xlabel`, `ylabel`, `xlim`, `ylim`, `xscale` and `yscale`, as for `cl.plot`; `cmap`, `vmin`
---and `vmax`; `extent`, which is `{left, right, bottom, top}`. Without it pixels lie at their indices.
---```lua
---local x = cl.linspace(-3, 3, 24)
---cl.show(cl.outer(x, x):sin(), {cmap = "viridis"})
---```
---@param a clua.Array|any[]
---@param options? table
function cl.show(a, options) end

---Draws curves: `plot(y)` against its indices, `plot(x, y)`, or `plot{{x, y, label =, style =}, {y}, ...}`, each with
---options last. A long curve keeps its peaks. NaN leaves a gap, and so does what a log scale has no place for.
---Options: `file` (.png, .svg or .pdf, drawn by gnuplot; else it draws on standard output), `title`, `xlabel`,
---`ylabel`, `xlim` and `ylim` (`{first, last}`), `xscale` and `yscale` (`"log"`), `style` (`"line"`, `"points"` or
---`"steps"`), and for one curve `label`. Text is UTF-8 of at most 1000 bytes, and is never markup. There may be 1000
---curves.
---```lua
---local x = cl.linspace(0, 6, 50)
---cl.plot(x, x:sin())
---cl.plot({{x, x:sin(), label = "sine"}, {x, x:cos(), label = "cosine"}}, {file = "waves.svg", xlabel = "angle"})
---```
---@param x clua.Array|table
---@param y? clua.Array|table
---@param options? table
function cl.plot(x, y, options) end

---`for i in cl.progress(n) do` counts from 1 to `n`, with a bar on standard error if that is a terminal.
---```lua
---local total = 0
---for i in cl.progress(100) do total = total + i end
---total  --> 5050
---```
---@param n integer
---@return fun(): integer? iterator
function cl.progress(n) end

---The colour of each value, as uint8 of shape (..., 3). NaN is black.
---Options: `cmap` (`"gray"`, the default, `"viridis"`, `"inferno"` or `"coolwarm"`); `vmin` and `vmax`, the values at
---its ends, by default the least and the greatest that are finite.
---```lua
---cl.colormap({0, 1}, {cmap = "viridis"})  --> {{68, 1, 84}, {253, 231, 37}}
---```
---@param a clua.Array|any[]
---@param options? table
---@return clua.Array
function cl.colormap(a, options) end
