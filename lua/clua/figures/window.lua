-- The module clua.window: pictures and particles on the screen, while a simulation runs.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local colors = require "clua.figures.colors"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local picture = require "clua.figures.picture"

local LONGEST_SIDE = 8192 -- pixels of a window, and of a picture in it
local MOST_POINTS = 1 << 27
local LARGEST_POINT = 64 -- pixels
local MARGIN = 0.04 -- of the window around points, at each side
local WHITE = 0xffffffff

local module = {}
local functions, methods = api.publisher(module), api.publisher(core.methods.window)

---What each window drew last.
---@type table<clua.Window, table>
local scenes = setmetatable({}, {__mode = "k"})

---@param value any
---@param what string
---@param default integer
---@return integer
local function check_side(value, what, default)
  local side = value == nil and default or check.integer(value, what, 1)
  if side > LONGEST_SIDE then check.fail("%s must be at most %d, got %d", what, LONGEST_SIDE, side) end
  return side
end

---@param given any
---@return clua.Window
function functions.open(given)
  local options = check.options(given, "width height title")
  local width, height = check_side(options.width, "width", 800), check_side(options.height, "height", 800)
  local window = core.open_window(width, height, drawing.check_text(options.title, "title") or "clua")
  core.draw_window(window, {})
  return window
end

---@param window clua.Window
---@param scene table
---@return true
local function present(window, scene)
  scenes[window] = scene
  core.draw_window(window, scene)
  return true
end

---The share of the window's width and height that the frame takes, if its units are to be square.
---@param frame clua.figures.Frame
---@param width integer
---@param height integer
---@return number across
---@return number up
local function letterbox(frame, width, height)
  local ratio = drawing.aspect(frame)
  if not ratio then return 1, 1 end
  return math.min(1, height / width / ratio), math.min(1, width / height * ratio)
end

---@param window any
---@param value any
---@param given any
---@return boolean
function methods.show(window, value, given)
  local width, height = core.attend_window(window)
  local a, options = picture.check(value), check.options(given, "xlim ylim xscale yscale " .. picture.OPTIONS)
  if not width or not height then return false end
  if a.size == 0 then return present(window, {}) end
  local self = picture.new(a, options)
  -- OpenGL blends neighbours, which serves down to half size.
  picture.fit(self, math.min(2 * math.max(width, height), LONGEST_SIDE))
  local x, y, across, up = self.box.x, self.box.y, letterbox(self.frame, width, height)
  return present(window, {
    colors = picture.colors(self):tobytes(), rows = self.pixels.shape[1], columns = self.pixels.shape[2],
    left = 0.5 + (x[1] - 0.5) * across, right = 0.5 + (x[2] - 0.5) * across,
    bottom = 0.5 + (y[1] - 0.5) * up, top = 0.5 + (y[2] - 0.5) * up,
  })
end

---A list whose numbers are at most 1, such as {1, 0, 0}, means fractions, whether or not they are floats.
---@param given any
---@param positions clua.Array
---@param scale clua.figures.Scale
---@return clua.Array # a colour for all, or for each
local function point_colors(given, positions, scale)
  if given == nil then return cl.array(WHITE, {dtype = "uint32", context = positions.context}) end
  local a, count, is_list = drawing.check_real(check.array(given, positions)), #positions, not check.is_array(given)
  local channels = a.shape[a.ndim]
  local is_color = channels == 3 or channels == 4
  if a.ndim == 1 and #a == count and not (is_color and is_list) then return colors.of_values(a, scale) end
  if not is_color or a.ndim > 2 or a.ndim == 2 and #a ~= count then
    check.fail("colors must be one colour, or have shape (%d), (%d, 3) or (%d, 4); got %s", count, count, count,
      check.shape_text(a.shape))
  end
  local are_fractions = is_list and select(2, drawing.read_range(colors.as_floats(a))) <= 1
  return colors.of_channels(a:reshape {-1, channels}, are_fractions and 1 or colors.brightest(a.dtype))
end

---@param values clua.Array
---@param axis clua.figures.Axis
---@return clua.Array # float32 fractions of the window, with NaN put outside it
local function place(values, axis)
  if not axis.limits then
    axis.limits = drawing.limits_around(axis, drawing.read_range(values))
    drawing.add_margins(axis, MARGIN)
  end
  return drawing.fraction(axis, values):nan_to_num {nan = -1}:clip(-1, 2):astype "float32"
end

---@param window any
---@param value any
---@param given any
---@return boolean
function methods.points(window, value, given)
  local is_open = core.attend_window(window)
  local a, options = drawing.check_real(value), check.options(given, "colors size xlim ylim " .. colors.OPTIONS)
  if a.ndim ~= 2 or a.shape[2] < 2 or a.shape[2] > 3 or #a > MOST_POINTS then
    check.fail("positions must have shape (n, 2) or (n, 3), with n at most %d; got %s", MOST_POINTS,
      check.shape_text(a.shape))
  end
  local size = options.size == nil and 2 or check.finite(options.size, "size")
  if size < 1 or size > LARGEST_POINT then check.fail("size must be from 1 to %d, got %s", LARGEST_POINT, size) end
  local frame, scale = drawing.check_frame(options), colors.check_scale(options, "viridis")
  if not is_open then return false end
  if #a == 0 then return present(window, {}) end
  local each = point_colors(options.colors, a, scale):broadcast_to {#a}
  local x, y = place(colors.as_floats(a[{{}, 1}]), frame.x), place(colors.as_floats(a[{{}, 2}]), frame.y)
  local positions = cl.stack({x, y}, {axis = 2})
  return present(window, {positions = positions:tobytes(), colors = each:tobytes(), count = #a, size = size})
end

---@param window any
---@return clua.Array
function methods.pixels(window)
  local width, height = core.attend_window(window)
  if not width then check.fail "the window has been closed" end
  return cl.frombytes(core.draw_window(window, scenes[window] or {}, true), "uint8", {height, width, 3}):flip(1)
end

return module
