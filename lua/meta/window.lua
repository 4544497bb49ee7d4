---@meta clua.window
-- # Watching a simulation

---The module `require "clua.window"`. It needs a display, GLFW and OpenGL.
---@class clua.window
local window = {}

---Opens a window. Options: `width` and `height` (800, and at most 8192), `title`.
---@param options? table
---@return clua.Window
function window.open(options) end

---A window on the screen. It answers its user only while one of its methods runs.
---@class clua.Window
local Window = {}

---Draws an array or a picture as `cl.show` does, as large as fits, and waits for the display's next frame.
---Options: `cmap`, `vmin`, `vmax`, `extent`, `xlim`, `ylim`, `xscale`, `yscale`.
---@param a clua.Array|any[]
---@param options? table
---@return boolean # false once the user has closed the window
function Window:show(a, options) end

---Draws up to 2^27 particles as squares, and waits for the display's next frame.
---Options: `size` in pixels (2; from 1 to 64); `xlim` and `ylim`, by default around all the points; `colors`, which is
---one colour such as `{1, 0.5, 0}`, a colour each as (n, 3) or (n, 4), or a value each for `cmap` (`"viridis"`), `vmin`
---and `vmax`.
---@param positions clua.Array|number[][] (n, 2), or (n, 3), which is seen along its third axis
---@param options? table
---@return boolean # false once the user has closed the window
function Window:points(positions, options) end

---What the window shows, as uint8 of shape (height, width, 3). It is an error once the window has been closed.
---@return clua.Array
function Window:pixels() end

---Takes the window off the screen.
function Window:free() end

return window
