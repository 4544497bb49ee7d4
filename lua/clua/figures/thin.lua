-- Dropping, on the device, the points of long curves that would not show.
local check = require "clua.base.check"
local cl = require "clua"
local drawing = require "clua.figures.drawing"

local MOST_POINTS = 1 << 22 -- that may be left of all long curves

-- Across each axis: lines are told apart in COLUMNS, and dots, which are thicker, in CELLS.
local COLUMNS, CELLS = 2048, 512

---Which of `count` equal parts of the axis each value lies in, from 2. Part 1 is before the axis, `count + 2` after it,
---and 0 is for NaN.
---@param values clua.Array
---@param axis clua.figures.Axis
---@param count integer
---@return clua.Array
local function parts(values, axis, count)
  return cl.where(values:isnan(), 0, (drawing.fraction(axis, values) * count + 2):clip(1, count + 2)):astype "int64"
end

---One point of each cell that has any.
---@param curve clua.figures.Curve
---@param frame clua.figures.Frame
---@return clua.Array places
local function one_a_cell(curve, frame)
  local options, side = {context = curve.y.context, dtype = "int64"}, CELLS + 3
  local owners = cl.zeros(side * side, options)
  owners[parts(curve.x, frame.x, CELLS) * side + parts(curve.y, frame.y, CELLS) + 1] = cl.range(#curve.y, options)
  return owners[owners:gt(0)]
end

---The first, lowest, highest and last point of each run of neighbours in one column, which draw the same line.
---@param curve clua.figures.Curve
---@param frame clua.figures.Frame
---@return clua.Array? places nil if that would be no fewer
local function four_a_run(curve, frame)
  local level, top = parts(curve.y, frame.y, COLUMNS), COLUMNS + 2
  local column = cl.where(level:eq(0), 0, parts(curve.x, frame.x, COLUMNS))
  local begins = column:ne(column:roll(1)) | cl.range(#column, {context = column.context}):eq(1)
  local firsts = begins:nonzero()
  if 4 * #firsts >= #column then return nil end
  local lasts = (firsts:roll(-1) - 2) % #column + 1
  local base = begins:cumsum() * (top + 1)

  ---Each run's keys are above all before it, so one running maximum serves them all.
  ---@param height clua.Array
  ---@return clua.Array
  local function peaks(height)
    local best = (base + height):cummax()
    return best:searchsorted(best[lasts])
  end
  local highest, lowest = peaks(level), peaks(top - level)
  return cl.stack({firsts, highest:minimum(lowest), highest:maximum(lowest), lasts}, {axis = 2}):ravel()
end

---@param curves clua.figures.Curve[] whose values are lists afterwards
---@param frame clua.figures.Frame with limits
return function(curves, frame)
  local room = MOST_POINTS
  for _, curve in ipairs(curves) do
    if check.is_array(curve.y) then
      local places = (curve.style == "points" and one_a_cell or four_a_run)(curve, frame)
      local x, y = places and curve.x[places] or curve.x, places and curve.y[places] or curve.y
      room = room - #y
      if room < 0 then check.fail("more than %d points would show: draw a part, or as points", MOST_POINTS) end
      curve.x, curve.y = (x --[[@as clua.Array]]):totable(), (y --[[@as clua.Array]]):totable()
    end
  end
end
