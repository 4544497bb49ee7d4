---@meta
-- # Drawing in the terminal
---@class clua
local cl = require "clua"

---Draws an array of shape (h, w), or a picture of shape (h, w, channels), on standard output, averaged down to fit.
---One channel is stretched from black to white. More are read as 0..255 (uint16: 0..65535), or 0..1 if they are floats.
---@param a clua.Array|any[]
function cl.show(a) end

---Draws a curve on standard output, against its indices. A long one keeps its peaks, and NaN leaves a gap.
---@param y clua.Array|number[] of one axis
function cl.plot(y) end

---`for i in cl.progress(n) do` counts from 1 to `n`, with a bar on standard error if that is a terminal.
---@param n integer
---@return fun(): integer? iterator
function cl.progress(n) end
