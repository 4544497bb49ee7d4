-- Figures in files, as scripts for gnuplot. Nothing of the user's is ever in a script as it was given: text is
-- escaped byte by byte, numbers are printed here, the data travels beside it, and gnuplot never learns the file's name.
local check = require "clua.base.check"
local colors = require "clua.figures.colors"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local format = require "clua.array.format"
local ink = require "clua.figures.ink"
local picture = require "clua.figures.picture"
local place_legend = require "clua.figures.legend"
local ticks = require "clua.figures.ticks"

local gnuplot = {}

local DATA = "'/dev/stdin' binary"
local MOST_PIXELS, FEWEST_PIXELS = 1536, 512 -- along each axis of a picture. Viewers blur one that they must enlarge.
local FILLING_RATIO = 0.7 -- of height to width, at which a picture fills the page
local BAR_WIDTH = 6 -- characters for a colour bar and the gaps around it

-- Each is 5 by 3.5 inches with type of 10 points, and the PNG has 300 pixels an inch.
local TERMINALS = {
  png = "pngcairo size 1500,1050 font 'sans,10' fontscale 3.125 linewidth 4 pointscale 3.125 background 'white'",
  pdf = "pdfcairo size 5in,3.5in font 'sans,10' fontscale 0.75 linewidth 2 pointscale 1 background 'white'",
  svg = "svg size 480,336 font 'sans-serif,12' linewidth 1.3 background 'white'",
}

local STYLES = {line = "lines", steps = "steps", points = "points pointtype 7 pointsize 0.55"}

local PRELUDE = [[
set encoding utf8
set border linewidth 0.6
set tics out nomirror scale 0.6, 0.3
set xtics offset 0, 0.3
set ytics offset 0.5, 0
set cbtics offset -0.5, 0
set xlabel offset 0, 0.5
set ylabel offset 0.5, 0
set title offset 0, -0.5
set clip two
set key Left reverse samplen 1.5 noenhanced]]

---@class clua.figures.Script
---@field kind string "png", "pdf" or "svg"
---@field widths table<string, integer> of each axis' tick labels, in characters
---@field [integer] string its lines

---@param script clua.figures.Script
---@param command string a format
---@param ... any
local function add(script, command, ...)
  script[#script + 1] = command:format(...)
end

---@param value number
---@return string # never a whole number, with which gnuplot would do integer arithmetic
local function number(value)
  local text = format.significant(value, 17)
  return text:find "[.e]" and text or text .. ".0"
end

---A string that stands for itself. The SVG terminal lets character references and the end of a CDATA section through.
---@param script clua.figures.Script
---@param text string
---@return string
local function quoted(script, text)
  if script.kind == "svg" then text = text:gsub("&#x", "&#x26;#x"):gsub("%]%]>", "]]&#x3e;") end
  return '"' .. text:gsub(".", function(byte) return ("\\%03o"):format(byte:byte()) end) .. '" noenhanced'
end

---@param script clua.figures.Script
---@param name string gnuplot's for the axis
---@param list clua.figures.Ticks
local function add_ticks(script, name, list)
  local marks = {}
  for k, tick in ipairs(list) do
    marks[k] = ("'%s' %s %d"):format(tick.label or "", number(tick.value), tick.label and 0 or 1)
  end
  add(script, #marks == 0 and "unset %stics" or "set %stics (%s)", name, table.concat(marks, ", "))
  script.widths[name] = list.width
end

---@param script clua.figures.Script
---@param axis clua.figures.Axis
---@param share number of its full length
local function add_axis(script, axis, share)
  local first, last = axis.limits[1], axis.limits[2]
  if math.abs(last - first) > 1e307 then
    check.fail("the %s axis is too long to draw: %s to %s", axis.name, math.min(first, last), math.max(first, last))
  end
  add(script, "set %srange [%s:%s]", axis.name, number(first), number(last))
  if axis.is_log then add(script, "set logscale %s", axis.name) end
  add_ticks(script, axis.name, ticks.of(axis, share))
  if axis.label then add(script, "set %slabel %s", axis.name, quoted(script, axis.label)) end
end

---@param frame clua.figures.Frame
---@param ratio number of the axes' height to their width
---@return clua.figures.Script
local function begin(frame, ratio)
  local script = {kind = frame.file:lower():match "%.(%a+)$", widths = {}}
  if not TERMINALS[script.kind] then
    check.fail("file must end with .png, .svg or .pdf, got %s", core.describe(frame.file))
  end
  add(script, "set terminal %s\n%s", TERMINALS[script.kind], PRELUDE)
  if frame.title then add(script, "set title %s", quoted(script, frame.title)) end
  add_axis(script, frame.x, math.min(1, FILLING_RATIO / ratio))
  add_axis(script, frame.y, math.min(1, ratio / FILLING_RATIO))
  return script
end

---A curve of one point has no line to show.
---@param script clua.figures.Script
---@param curve clua.figures.Curve
---@param k integer its number
---@param skip integer where its points begin in the data
---@return string
local function curve_clause(script, curve, k, skip)
  local color, round = ink.of_curve(k)
  local source = #curve.y == 0 and "NaN"
    or ("%s skip=%d record=%d format='%%2float64' using 1:2"):format(DATA, skip, #curve.y)
  local style = #curve.y == 1 and "points" or curve.style
  return ("%s with %s%s linecolor rgb 0x%06x title %s"):format(source, STYLES[style],
    style == "points" and "" or " linewidth 1.2 dashtype " .. round, color, quoted(script, curve.label or ""))
end

---@param curves clua.figures.Curve[]
---@param frame clua.figures.Frame with limits
function gnuplot.save_curves(curves, frame)
  local script, clauses, data, size = begin(frame, FILLING_RATIO), {}, {}, 0
  for k, curve in ipairs(curves) do
    clauses[k] = curve_clause(script, curve, k, size)
    local points = {}
    for at = 1, #curve.y do points[at] = string.pack("dd", curve.x[at], curve.y[at]) end
    data[k] = table.concat(points)
    size = size + #data[k]
  end
  add(script, "set key %s", place_legend(curves, frame))
  local overhang = script.widths.x // 2 + 2
  add(script, "set rmargin %d", overhang)
  if overhang > script.widths.y + 3 and not frame.y.label then add(script, "set lmargin %d", overhang) end
  add(script, "plot %s\n", table.concat(clauses, ", "))
  core.gnuplot(frame.file, table.concat(script, "\n"), table.concat(data))
end

---@param script clua.figures.Script
---@param self clua.figures.Picture of values
---@param ratio number of the axes' height to their width
local function add_color_bar(script, self, ratio)
  local share, stretch = math.min(1, ratio / FILLING_RATIO), math.max(1, ratio / FILLING_RATIO)
  local low, high = table.unpack(drawing.limits_around({is_log = false}, picture.settle_scale(self)))
  local stops = {}
  for k, color in ipairs(colors.samples(self.scale.cmap)) do stops[k] = ("%d '#%06x'"):format(k, color) end
  add(script, "set palette defined (%s)", table.concat(stops, ", "))
  add(script, "set cbrange [%s:%s]", number(low), number(high))
  add_ticks(script, "cb", ticks.of({limits = {low, high}}, share))
  add(script, "set colorbox user origin graph %s, 0 size graph %s, 1", number(1 + 0.025 * stretch),
    number(0.045 * stretch))
  add(script, "set rmargin %d", BAR_WIDTH + script.widths.cb)
end

---@param pixels clua.Array
---@return clua.Array
local function enlarge(pixels)
  local height, width = table.unpack(pixels.shape)
  local down, across = math.ceil(FEWEST_PIXELS / height), math.ceil(FEWEST_PIXELS / width)
  return pixels:reshape {height, 1, width, 1}:broadcast_to {height, down, width, across}:reshape {height * down, -1}
end

---The pixels lie on gnuplot's second pair of axes, which run from 0 to 1, whatever the scales of the first.
---@param self clua.figures.Picture
function gnuplot.save_picture(self)
  local ratio = drawing.aspect(self.frame) or FILLING_RATIO
  local script, has_bar = begin(self.frame, ratio), self.pixels.ndim == 2
  picture.fit(self, MOST_PIXELS)
  if has_bar then add_color_bar(script, self, ratio) end
  local pixels, x, y = enlarge(picture.colors(self)):flip(1), self.box.x, self.box.y
  local height, width = table.unpack(pixels.shape)
  local dx, dy = (x[2] - x[1]) / width, (y[2] - y[1]) / height
  add(script, "unset key\nset size ratio %s\nset x2range [0:1]\nset y2range [0:1]", number(ratio))
  add(script, "plot %s array=(%d,%d) dx=%s dy=%s origin=(%s,%s) format='%%4uint8' axes x2y2 with rgbalpha%s\n", DATA,
    width, height, number(dx), number(dy), number(x[1] + dx / 2), number(y[1] + dy / 2),
    has_bar and ", NaN with lines linecolor palette fraction 0" or "")
  core.gnuplot(self.frame.file, table.concat(script, "\n"), pixels:tobytes())
end

return gnuplot
