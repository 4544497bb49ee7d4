---@meta clua.window
-- # Watching a simulation

---The module `require "clua.window"`. It needs a display, GLFW and OpenGL.
---@class clua.window
local window = {}

---Opens a window. Options: `width` and `height` (800, and at most 8192), `title`.
---```lua
---local window <close> = require "clua.window".open {width = 320, height = 240, title = "Heat"}
---```
---@param options? table
---@return clua.Window
function window.open(options) end

---A window on the screen. It answers its user only while one of its methods runs.
---@class clua.Window
local Window = {}

---Draws an array or a picture as `cl.show` does, as large as fits, and waits for the display's next frame.
---Options: `cmap`, `vmin`, `vmax`, `extent`, `xlim`, `ylim`, `xscale`, `yscale`.
---```lua
---local window <close> = require "clua.window".open {width = 64, height = 64}
---local plate = cl.eye(16)
---for _ = 1, 3 do
---  plate = cl.ndimage.uniform_filter(plate, 3)
---  if not window:show(plate, {cmap = "inferno", vmin = 0, vmax = 1}) then break end
---end
---```
---@param a clua.Array|any[]
---@param options? table
---@return boolean # false once the user has closed the window
function Window:show(a, options) end

---Draws up to 2^27 particles as squares, and waits for the display's next frame.
---Options: `size` in pixels (2; from 1 to 64); `xlim` and `ylim`, by default around all the points; `colors`, which is
---one colour such as `{1, 0.5, 0}`, a colour each as (n, 3) or (n, 4), or a value each for `cmap` (`"viridis"`), `vmin`
---and `vmax`.
---```lua
---local window <close> = require "clua.window".open {width = 64, height = 64}
---window:points(cl.random.generator(1):normal {100, 2}, {colors = {1, 0.5, 0}, size = 3})
---```
---@param positions clua.Array|number[][] (n, 2), or (n, 3), which is seen along its third axis
---@param options? table
---@return boolean # false once the user has closed the window
function Window:points(positions, options) end

---What the window shows, as uint8 of shape (height, width, 3). It is an error once the window has been closed.
---```lua
---local window <close> = require "clua.window".open {width = 64, height = 48}
---window:show(cl.eye(4))
---window:pixels().shape  --> {48, 64, 3}
---```
---@return clua.Array
function Window:pixels() end

---Takes the window off the screen.
---```lua
---local window = require "clua.window".open {width = 64, height = 64}
---window:free()
---```
function Window:free() end

return window
