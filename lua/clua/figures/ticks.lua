-- Where a figure's ticks lie, and what they say.
local ticks = {}

local MOST_STEPS = 8 -- along an axis of full length
local CHARACTERS = 44 -- that fit along the x axis
local SLACK = 1e-9 -- of a step, so that a tick at the very end is not lost to rounding

---@class clua.figures.Tick
---@field value number
---@field label? string in gnuplot's markup; a minor tick has none

---@class clua.figures.Ticks
---@field width integer the characters in the longest label
---@field [integer] clua.figures.Tick

---@param value number
---@return integer
local function power_of(value)
  return math.floor(math.log(math.max(math.abs(value), 1e-300), 10) + SLACK)
end

---@param list clua.figures.Ticks
---@param value number
---@param label? string
local function add(list, value, label)
  list[#list + 1] = {value = value, label = label and label:gsub("%-", "−")}
  list.width = math.max(list.width, label and utf8.len((label:gsub("[{}^]", ""))) or 0)
end

---Labels with the same powers line up, and have a point whatever the locale.
---@param value number
---@param first integer the power of ten of the first digit
---@param last integer and of the last
---@return string
local function label_of(value, first, last)
  local scale = (first < -3 or first > 5 and last > 2) and first or 0
  local digits = ("%." .. math.max(0, scale - last) .. "f"):format(value / 10.0 ^ scale):gsub("[^%d-]+", ".")
  return scale == 0 and digits or value == 0 and "0" or ("%s×10^{%d}"):format(digits, scale)
end

---@param low number
---@param high number
---@param rank integer of the step among ... 0.5, 1, 2, 5, 10 ..., where 1 has rank 0
---@return clua.figures.Ticks
---@return number steps
local function spaced(low, high, rank)
  local power, list = rank // 3, {width = 0}
  local step = ({1, 2, 5})[rank % 3 + 1] * 10.0 ^ power
  local first, last = -((SLACK - low / step) // 1), (high / step + SLACK) // 1
  local largest = power_of(math.max(-first, last, 1) * step)
  for k = 0, last - first do add(list, (first + k) * step, label_of((first + k) * step, largest, power)) end
  return list, (high - low) / step
end

---The least round step at which the labels keep apart.
---@param low number
---@param high number
---@param axis {name?: string, counts?: boolean}
---@param share number
---@return clua.figures.Ticks
local function even(low, high, axis, share)
  local rank = math.max(3 * power_of(high - low) - 3, axis.counts and 0 or math.mininteger)
  local list, steps = spaced(low, high, rank)
  while steps > MOST_STEPS * share or axis.name == "x" and steps * (list.width + 2) > CHARACTERS * share do
    rank = rank + 1
    local fewer, fewer_steps = spaced(low, high, rank)
    if #fewer < 2 then break end
    list, steps = fewer, fewer_steps
  end
  return list
end

---Powers of ten, or every few of them. They would be too few on a short axis, which gets 1, 2 and 5.
---@param low number
---@param high number
---@return clua.figures.Ticks
local function logarithmic(low, high)
  local list, stride = {width = 0}, (power_of(high) - power_of(low)) // MOST_STEPS + 1
  for power = power_of(low), power_of(high) do
    for digit = 1, stride == 1 and 9 or 1 do
      local value, label = digit * 10.0 ^ power, nil
      if high / low >= 100 then
        label = digit == 1 and power % stride == 0 and ("10^{%d}"):format(power) or nil
      elseif digit < 3 or digit == 5 then
        label = label_of(value, power, power)
      end
      if value >= low * (1 - SLACK) and value <= high * (1 + SLACK) then add(list, value, label) end
    end
  end
  return list
end

---@param axis {name?: string, counts?: boolean, is_log?: boolean, limits: number[]}
---@param share number of the full length, which the axis has
---@return clua.figures.Ticks
function ticks.of(axis, share)
  local low, high = math.min(table.unpack(axis.limits)), math.max(table.unpack(axis.limits))
  return axis.is_log and high / low >= 5 and logarithmic(low, high) or even(low, high, axis, share)
end

return ticks
