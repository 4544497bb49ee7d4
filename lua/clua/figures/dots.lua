-- Curves as text: in braille dots on a terminal, and in ASCII marks in a pipe.
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local format = require "clua.array.format"
local ink = require "clua.figures.ink"

local MOST_COLUMNS, MOST_ROWS = 100, 15
local MARKS = "*ox#@%&="

---@class clua.figures.Pen
---@field dots integer[][] the bit of each dot in a character, by column and row
---@field axis string
---@field tick string
---@field corner string
---@field rule string

---@type clua.figures.Pen
local BRAILLE = {dots = {{1, 2, 4, 64}, {8, 16, 32, 128}}, axis = "│", tick = "┤", corner = "└", rule = "─"}

---@type clua.figures.Pen
local PLAIN = {dots = {{1}}, axis = "|", tick = "+", corner = "+", rule = "-"}

---@class clua.figures.Canvas
---@field pen clua.figures.Pen
---@field color_bits integer 0 for no colour
---@field columns integer
---@field rows integer
---@field cells table<integer, integer> the dots of each character that has any, row by row
---@field owners table<integer, integer> the number of the last curve to touch each

---Narrows a stretch of a line, from `enter` to `leave` of the way, to where one coordinate lies from 0 to 1.
---@param from number
---@param to number
---@param enter number
---@param leave number
---@return number enter
---@return number leave
local function clip(from, to, enter, leave)
  if from == to then return enter, from >= 0 and from <= 1 and leave or -1 end
  local at_zero, at_one = from / (from - to), (from - 1) / (from - to)
  return math.max(enter, math.min(at_zero, at_one)), math.min(leave, math.max(at_zero, at_one))
end

---Both ends are `{x, y}`, as fractions of the canvas from its top left.
---@param canvas clua.figures.Canvas
---@param number integer of the curve
---@param from number[]
---@param to number[]
local function draw_line(canvas, number, from, to)
  local enter, leave = clip(from[2], to[2], clip(from[1], to[1], 0, 1))
  if enter > leave then return end
  local dots = canvas.pen.dots
  local across, down = #dots, #dots[1]
  local width, height = canvas.columns * across - 1, canvas.rows * down - 1
  local run, rise = to[1] - from[1], to[2] - from[2]
  local steps = math.ceil(math.max(1, math.max(math.abs(run) * width, math.abs(rise) * height) * (leave - enter)))
  for step = 0, math.min(steps, width + height) do
    local way = enter + (leave - enter) * step / steps
    local x = math.floor(math.max(0, math.min(1, from[1] + run * way)) * width + 0.5)
    local y = math.floor(math.max(0, math.min(1, from[2] + rise * way)) * height + 0.5)
    local at = y // down * canvas.columns + x // across
    canvas.cells[at], canvas.owners[at] = (canvas.cells[at] or 0) | dots[x % across + 1][y % down + 1], number
  end
end

---NaN leaves a gap.
---@param canvas clua.figures.Canvas
---@param number integer
---@param curve clua.figures.Curve
---@param frame clua.figures.Frame
local function draw_curve(canvas, number, curve, frame)
  local previous
  for k = 1, #curve.y do
    local point = {drawing.fraction(frame.x, curve.x[k]), 1 - drawing.fraction(frame.y, curve.y[k])}
    local shows = math.abs(point[1]) + math.abs(point[2]) < 1e300
    if shows and previous and curve.style == "steps" then
      local corner = {point[1], previous[2]}
      draw_line(canvas, number, previous, corner)
      previous = corner
    end
    if shows then draw_line(canvas, number, previous or point, point) end
    previous = shows and curve.style ~= "points" and point or nil
  end
end

---@param canvas clua.figures.Canvas
---@param number integer of the curve
---@param dots integer
---@return string
local function character(canvas, number, dots)
  local mark = (number - 1) % #MARKS + 1
  local text = canvas.pen == PLAIN and MARKS:sub(mark, mark) or utf8.char(0x2800 + dots)
  return canvas.color_bits > 0 and ink.paint(38, (ink.of_curve(number)), canvas.color_bits) .. text .. ink.RESET or text
end

---@param canvas clua.figures.Canvas
---@param row integer from 0
---@return string
local function row_text(canvas, row)
  local characters = {}
  for column = 1, canvas.columns do
    local at = row * canvas.columns + column - 1
    characters[column] = canvas.cells[at] and character(canvas, canvas.owners[at], canvas.cells[at]) or " "
  end
  return (table.concat(characters):gsub(" +$", ""))
end

---The values at an axis's start, middle and end, with enough digits to differ. Along x, whole numbers are in full.
---@param axis clua.figures.Axis
---@return string[]
local function tick_labels(axis)
  local first, last, digits = axis.limits[1], axis.limits[2], 4
  while digits < 17 and format.significant(first, digits - 1) == format.significant(last, digits - 1) do
    digits = digits + 1
  end
  local labels = {}
  for k, value in ipairs {first, drawing.value_at(axis, 0.5), last} do
    labels[k] = format.significant(value, axis.name == "x" and value % 1 == 0 and math.max(digits, 12) or digits)
  end
  return labels
end

---@param text string
---@param width integer
---@return string # without the blanks after it
local function centered(text, width)
  return (" "):rep((width - utf8.len(text)) // 2) .. text
end

---The lines under the x axis: its ends, its label and the legend.
---@param canvas clua.figures.Canvas
---@param curves clua.figures.Curve[]
---@param axis clua.figures.Axis
---@return string[]
local function footer(canvas, curves, axis)
  local first, _, last = table.unpack(tick_labels(axis))
  local lines = {first .. (" "):rep(math.max(1, canvas.columns - #first - #last)) .. last}
  if axis.label then lines[2] = centered(axis.label, canvas.columns) end
  for number, curve in ipairs(curves) do
    if curve.label then lines[#lines + 1] = character(canvas, number, 0x36):rep(2) .. " " .. curve.label end
  end
  return lines
end

---Several curves differ by their colours, or else by their marks.
---@param count integer of curves
---@param margin integer the columns that the y axis takes
---@return clua.figures.Canvas
local function new_canvas(count, margin)
  local columns, rows, bits = core.terminal "stdout"
  local color_bits = count > 1 and bits or 0
  return {
    pen = columns and (count == 1 or color_bits > 0) and BRAILLE or PLAIN, color_bits = color_bits,
    columns = math.max(2, math.min(MOST_COLUMNS, columns or drawing.PIPE_COLUMNS) - margin),
    rows = math.max(3, math.min(MOST_ROWS, (rows or math.maxinteger) - 5)) | 1, cells = {}, owners = {},
  }
end

---@param curves clua.figures.Curve[]
---@param frame clua.figures.Frame with limits
---@return string
return function(curves, frame)
  local bottom, middle, top = table.unpack(tick_labels(frame.y))
  local width = math.max(#bottom, #middle, #top)
  local canvas = new_canvas(#curves, width + 2)
  for number, curve in ipairs(curves) do draw_curve(canvas, number, curve, frame) end

  local pen, indent, lines = canvas.pen, (" "):rep(width + 1), {}
  local labels = {[0] = top, [canvas.rows // 2] = middle, [canvas.rows - 1] = bottom}
  if frame.title then lines[1] = indent .. " " .. centered(frame.title, canvas.columns) end
  lines[#lines + 1] = frame.y.label
  for row = 0, canvas.rows - 1 do
    local label = labels[row] and (" "):rep(width - #labels[row]) .. labels[row] .. " " .. pen.tick
    lines[#lines + 1] = (label or indent .. pen.axis) .. row_text(canvas, row)
  end
  lines[#lines + 1] = indent .. pen.corner .. pen.rule:rep(canvas.columns)
  for _, line in ipairs(footer(canvas, curves, frame.x)) do lines[#lines + 1] = indent .. " " .. line end
  return table.concat(lines, "\n") .. "\n"
end
