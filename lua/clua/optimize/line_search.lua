-- The search along a line for a step that meets the strong Wolfe conditions. Where values differ by no more than their
-- rounding, the slope alone decides, as in Hager and Zhang's search.

local SUFFICIENT, CURVATURE, GROWTH, MOST_TRIALS = 1e-4, 0.9, 4, 60

---@class clua.optimize.Trial
---@field step number
---@field value number
---@field slope number along the line

---@param trial clua.optimize.Trial
---@return boolean
local function is_finite(trial)
  return trial.value - trial.value == 0 and trial.slope - trial.slope == 0
end

---How far from `low` to `high` the cubic through both has its minimum, or else the parabola of their slopes. It may be
---NaN.
---@param low clua.optimize.Trial
---@param high clua.optimize.Trial
---@param noise number
---@return number
local function fraction_to_minimum(low, high, noise)
  if math.abs(high.value - low.value) <= noise then return low.slope / (low.slope - high.slope) end
  local bend = low.slope + high.slope - 3 * (high.value - low.value) / (high.step - low.step)
  local root = math.sqrt(bend * bend - low.slope * high.slope)
  return 1 - (high.slope + root - bend) / (high.slope - low.slope + 2 * root)
end

---@param low clua.optimize.Trial
---@param high clua.optimize.Trial
---@param noise number
---@return number
local function step_between(low, high, noise)
  local fraction = is_finite(high) and fraction_to_minimum(low, high, noise) or 0
  fraction = fraction == fraction and math.min(math.max(fraction, 0.1), 0.9) or 0.5
  return low.step + fraction * (high.step - low.step)
end

---Gives the step that it found, or else the furthest that still led down, and what lies beyond that: "rise" if the
---slope turns there, "noise" if only the value does, and "nothing" if the function falls for ever or ends.
---@param try fun(step: number): clua.optimize.Trial
---@param start clua.optimize.Trial at step 0, with a negative slope
---@param step number the first to try
---@param epsilon number the precision of the function
---@return any trial `start`, or one that `try` gave
---@return "rise"|"noise"|"nothing"|nil
return function(try, start, step, epsilon)
  local low, high, noise = start, nil, 4 * epsilon * math.abs(start.value)
  for _ = 1, MOST_TRIALS do
    local trial = try(step)
    local change = trial.value - start.value
    local is_low = is_finite(trial) and (change <= SUFFICIENT * step * start.slope or math.abs(change) <= noise)
    if is_low and math.abs(trial.slope) <= -CURVATURE * start.slope then return trial end
    if is_low and trial.slope < 0 then low = trial else high = trial end
    if high and high.step - low.step <= 1e-3 * high.step then break end
    step = high and step_between(low, high, noise) or GROWTH * step
  end
  if not high or not is_finite(high) then return low, "nothing" end
  return low, high.slope >= 0 and "rise" or "noise"
end
