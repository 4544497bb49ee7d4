-- Where a figure's legend goes.
local drawing = require "clua.figures.drawing"

-- What a legend takes, as fractions of the axes.
local SAMPLE, CHARACTER, LINE, PADDING = 0.14, 0.023, 0.08, 0.05

local CORNERS = {"right top", "left top", "right bottom", "left bottom"}

---Whether the curve, taken as the boxes around its steps, reaches into a corner of that size.
---@param curve clua.figures.Curve
---@param frame clua.figures.Frame
---@param corner string
---@param size number[] width and height
---@return boolean
local function reaches(curve, frame, corner, size)
  local right, top, last_x, last_y = corner:find "right", corner:find "top", math.huge, math.huge
  for k = 1, #curve.y do
    local x, y = drawing.fraction(frame.x, curve.x[k]), drawing.fraction(frame.y, curve.y[k])
    x, y = right and 1 - x or x, top and 1 - y or y
    if (x < size[1] or last_x < size[1]) and (y < size[2] or last_y < size[2]) then return true end
    if curve.style ~= "points" then last_x, last_y = x, y end
  end
  return false
end

---A corner that the curves leave free, or else outside the axes.
---@param curves clua.figures.Curve[]
---@param frame clua.figures.Frame
---@return string # in gnuplot's words
return function(curves, frame)
  local longest, count = 0, 0
  for _, curve in ipairs(curves) do
    if curve.label then longest, count = math.max(longest, utf8.len(curve.label) or 0), count + 1 end
  end
  if count == 0 then return "off" end
  local size = {SAMPLE + CHARACTER * longest, PADDING + LINE * count}
  for _, corner in ipairs(CORNERS) do
    local is_free = true
    for _, curve in ipairs(curves) do is_free = is_free and not reaches(curve, frame, corner, size) end
    if is_free then return "inside " .. corner end
  end
  return frame.title and "below height 1" or "above"
end
