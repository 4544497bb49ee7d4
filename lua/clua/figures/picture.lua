-- From an array to the colours that show it, for the terminal, a file or a window.
local check = require "clua.base.check"
local colors = require "clua.figures.colors"
local drawing = require "clua.figures.drawing"
local shapes = require "clua.base.shapes"

local picture = {}

picture.OPTIONS = colors.OPTIONS .. " extent"

local LOG_SAMPLES = 1536 -- along an axis with a log scale

---@class clua.figures.Picture
---@field pixels clua.Array (h, w) of values or (h, w, channels), as they lie from the top left
---@field brightest integer the value of a channel at its brightest
---@field frame clua.figures.Frame whose axes have limits
---@field box {x: number[], y: number[]} the fractions of each axis that the pixels reach from and to
---@field scale clua.figures.Scale

---@param value any
---@return clua.Array
function picture.check(value)
  local a = drawing.check_real(value)
  if a.ndim ~= 2 and (a.ndim ~= 3 or a.shape[3] > 4) then
    check.fail("expected shape (h, w), or (h, w, channels) with 1 to 4 channels, got %s", check.shape_text(a.shape))
  end
  return a
end

---The pixels along one of the array's axes that lie within the limits, in the order of the limits.
---@param a clua.Array
---@param along integer
---@param axis clua.figures.Axis
---@param edges number[] the values at the two ends of the pixels
---@return clua.Array
---@return number[] # the fractions of the axis at their two ends
local function crop(a, along, axis, edges)
  local count, own = a.shape[along], {limits = edges}
  local ends = {}
  for k, limit in ipairs(axis.limits) do ends[k] = math.max(0, math.min(1, drawing.fraction(own, limit))) * count end
  if ends[1] == ends[2] then check.fail("%slim leaves out the whole picture", axis.name) end
  ---@param place number in pixels
  ---@return number
  local function fraction_at(place) return drawing.fraction(axis, drawing.value_at(own, place / count)) end
  if not axis.is_log then
    local low, high = math.floor(math.min(ends[1], ends[2])), math.ceil(math.max(ends[1], ends[2]))
    local kept = shapes.section(a, along, {low + 1, high})
    if ends[1] < ends[2] then return kept, {fraction_at(low), fraction_at(high)} end
    return kept:flip(along), {fraction_at(high), fraction_at(low)}
  end
  local from, to, places = fraction_at(ends[1]), fraction_at(ends[2]), {}
  for k = 1, LOG_SAMPLES do
    local value = drawing.value_at(axis, from + (to - from) * (k - 0.5) / LOG_SAMPLES)
    places[k] = math.max(1, math.min(count, math.ceil(drawing.fraction(own, value) * count)))
  end
  return a:take(check.array(places, a), {axis = along}), {from, to}
end

---@param axis clua.figures.Axis
---@param edges number[]
local function default_limits(axis, edges)
  if axis.is_log and not axis.limits and math.min(edges[1], edges[2]) <= 0 then
    check.fail("the extent reaches 0, so on a log scale %slim must be given", axis.name)
  end
  axis.limits = axis.limits or edges
end

---By default pixels are centred on their indices, with the first row on top.
---@param a clua.Array not empty
---@param options table<string, any>
---@return clua.figures.Picture
function picture.new(a, options)
  local frame, scale = drawing.check_frame(options), colors.check_scale(options)
  local height, width, channels = table.unpack(a.shape)
  local extent = drawing.check_ends(options.extent, "extent", 4) or {0.5, width + 0.5, height + 0.5, 0.5}
  local across, upwards = {extent[1], extent[2]}, {extent[3], extent[4]}
  frame.x.counts, frame.y.counts = not options.extent, not options.extent
  default_limits(frame.x, across)
  default_limits(frame.y, upwards)
  local pixels, box = channels == 1 and a:squeeze(3) or a, {}
  pixels, box.x = crop(pixels, 2, frame.x, across)
  pixels, box.y = crop(pixels:flip(1), 1, frame.y, upwards)
  return {pixels = pixels:flip(1), brightest = colors.brightest(a.dtype), frame = frame, box = box, scale = scale}
end

---Averages blocks of pixels on the device, and drops what is left over at the far edges.
---@param self clua.figures.Picture
---@param down integer
---@param across integer
function picture.shrink(self, down, across)
  local height, width, channels = table.unpack(self.pixels.shape)
  down, across = math.min(down, height), math.min(across, width)
  if down * across == 1 then return end
  local rows, columns = height // down, width // across
  local whole = colors.as_floats(self.pixels[{{1, rows * down}, {1, columns * across}}])
  self.pixels = whole:reshape {rows, down, columns, across, channels}:mean {axis = {2, 4}}
end

---Shrinks each axis that is longer than `most`.
---@param self clua.figures.Picture
---@param most integer
function picture.fit(self, most)
  local height, width = table.unpack(self.pixels.shape)
  picture.shrink(self, math.ceil(height / most), math.ceil(width / most))
end

---Gives the scale both its ends as numbers, for a caption or a colour bar.
---@param self clua.figures.Picture of values
---@return number low
---@return number high
function picture.settle_scale(self)
  local scale = self.scale
  local low, high = drawing.read_range(scale.vmin and scale.vmax and {} or colors.as_floats(self.pixels))
  if low > high then low, high = 0.0, 0.0 end
  local vmin, vmax = scale.vmin --[[@as number?]], scale.vmax --[[@as number?]]
  vmin = vmin or math.min(low, vmax or low)
  vmax = vmax or math.max(high, vmin)
  scale.vmin, scale.vmax = vmin, vmax
  return vmin, vmax
end

---@param self clua.figures.Picture
---@return clua.Array # (h, w) of colours
function picture.colors(self)
  if self.pixels.ndim == 2 then return colors.of_values(self.pixels, self.scale) end
  return colors.of_channels(self.pixels, self.brightest)
end

return picture
