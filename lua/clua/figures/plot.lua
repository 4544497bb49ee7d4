-- cl.plot: a curve in the terminal, in braille dots, or in asterisks in a pipe.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local format = require "clua.array.format"

local MOST_COLUMNS, MOST_ROWS = 100, 15
local MOST_POINTS = 2048

---@class clua.plot.Pen
---@field dots integer[][] the bit of each dot in a character, by column and row
---@field character fun(bits: integer): string
---@field axis string
---@field tick string
---@field corner string
---@field rule string

---@type clua.plot.Pen
local BRAILLE = {
  dots = {{1, 2, 4, 64}, {8, 16, 32, 128}}, axis = "│", tick = "┤", corner = "└", rule = "─",
  character = function(bits) return utf8.char(0x2800 + bits) end,
}

---@type clua.plot.Pen
local PLAIN = {dots = {{1}}, axis = "|", tick = "+", corner = "+", rule = "-", character = function() return "*" end}

---The least and greatest value of each run of neighbours, so that no spike of a long curve is lost.
---@param y clua.Array
---@return number[] lows
---@return number[] highs
local function envelope(y)
  y = y:astype(y.dtype == "float64" and "float64" or "float32")
  local run = math.ceil(#y / MOST_POINTS)
  if run == 1 then
    local values = y:totable()
    return values, values
  end
  local full = (#y - 1) // run
  local runs, rest = y[{{1, full * run}}]:reshape {full, run}, y[{{full * run + 1, -1}}]
  local lows, highs = runs:nanmin(2):totable(), runs:nanmax(2):totable()
  lows[full + 1], highs[full + 1] = rest:nanmin(), rest:nanmax()
  return lows, highs
end

---A flat curve gets some room around it.
---@param lows number[]
---@param highs number[]
---@return number low
---@return number high
local function vertical_range(lows, highs)
  local low, high = drawing.finite_range {lows, highs}
  local margin = low == high and math.max(1, math.abs(low) / 1024) or 0
  return low - margin, high + margin
end

---@class clua.plot.Canvas
---@field pen clua.plot.Pen
---@field columns integer
---@field rows integer
---@field cells table<integer, integer> the dots of each character that has any, row by row

---Both ends are `{x, y}`, as fractions of the canvas from its top left.
---@param canvas clua.plot.Canvas
---@param from number[]
---@param to number[]
local function draw_line(canvas, from, to)
  local dots = canvas.pen.dots
  local across, down = #dots, #dots[1]
  local width, height = canvas.columns * across - 1, canvas.rows * down - 1
  local steps = math.ceil(math.max(1, math.abs(to[1] - from[1]) * width, math.abs(to[2] - from[2]) * height))
  for step = 0, steps do
    local x = math.floor((from[1] + (to[1] - from[1]) * step / steps) * width + 0.5)
    local y = math.floor((from[2] + (to[2] - from[2]) * step / steps) * height + 0.5)
    local at = y // down * canvas.columns + x // across
    canvas.cells[at] = (canvas.cells[at] or 0) | dots[x % across + 1][y % down + 1]
  end
end

---A value that is not finite leaves a gap.
---@param canvas clua.plot.Canvas
---@param lows number[]
---@param highs number[]
---@param depth fun(value: number): number
local function draw_curve(canvas, lows, highs, depth)
  local previous
  for k, low in ipairs(lows) do
    local x, top, bottom = (k - 1) / math.max(1, #lows - 1), depth(highs[k]), depth(low)
    local point = math.abs(top + bottom) < math.huge and {x, (top + bottom) / 2}
    if point then
      draw_line(canvas, {x, top}, {x, bottom})
      draw_line(canvas, previous or point, point)
    end
    previous = point
  end
end

---@param canvas clua.plot.Canvas
---@param row integer from 0
---@return string
local function row_text(canvas, row)
  local characters = {}
  for column = 1, canvas.columns do
    local bits = canvas.cells[row * canvas.columns + column - 1]
    characters[column] = bits and canvas.pen.character(bits) or " "
  end
  return (table.concat(characters):gsub(" +$", ""))
end

---The top, middle and bottom rows' labels, by row from 0, with enough digits to differ.
---@param low number
---@param high number
---@param rows integer
---@return table<integer, string>
---@return integer # the longest one's length
local function label_rows(low, high, rows)
  local digits = 4
  while digits < 17 and format.significant(low, digits - 1) == format.significant(high, digits - 1) do
    digits = digits + 1
  end
  local top, middle, bottom =
    format.significant(high, digits), format.significant(low / 2 + high / 2, digits), format.significant(low, digits)
  return {[0] = top, [rows // 2] = middle, [rows - 1] = bottom}, math.max(#top, #middle, #bottom)
end

---@param y clua.Array
---@return string
local function render(y)
  local columns, rows = core.terminal "stdout"
  local pen = columns and BRAILLE or PLAIN
  rows = math.max(3, math.min(MOST_ROWS, (rows or math.maxinteger) - 5)) | 1
  local lows, highs = envelope(y)
  local low, high = vertical_range(lows, highs)
  local labels, margin = label_rows(low, high, rows)
  columns = math.max(2, math.min(MOST_COLUMNS, columns or drawing.PIPE_COLUMNS) - margin - 2)

  local canvas = {pen = pen, columns = columns, rows = rows, cells = {}}
  draw_curve(canvas, lows, highs, function(value) return (high / 2 - value / 2) / (high / 2 - low / 2) end)
  local lines, indent, last = {}, (" "):rep(margin + 1), tostring(#y)
  for row = 0, rows - 1 do
    local label = labels[row] and (" "):rep(margin - #labels[row]) .. labels[row] .. " " .. pen.tick
    lines[row + 1] = (label or indent .. pen.axis) .. row_text(canvas, row)
  end
  lines[rows + 1] = indent .. pen.corner .. pen.rule:rep(columns)
  lines[rows + 2] = indent .. " 1" .. (" "):rep(math.max(1, columns - 1 - #last)) .. last
  return table.concat(lines, "\n")
end

---@param value any
function api.functions.plot(value)
  local y = drawing.check_real(value)
  if y.ndim ~= 1 then check.fail("expected one axis, got shape %s", check.shape_text(y.shape)) end
  core.write("stdout", (#y == 0 and format.summary(y) or render(y)) .. "\n")
end
