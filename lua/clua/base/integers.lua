-- Arithmetic on counts, which are never negative.
local integers = {}

---@param count integer
---@param part integer
---@return integer
function integers.divide_up(count, part)
  return (count + part - 1) // part
end

---@param count integer
---@param part integer
---@return integer
function integers.round_up(count, part)
  return integers.divide_up(count, part) * part
end

---The least power of two that is at least `least`.
---@param least number
---@return integer
function integers.power_from(least)
  local power = 1
  while power < least do power = 2 * power end
  return power
end

---The greatest power of two that is at most `most`, which is at least 1.
---@param most integer
---@return integer
function integers.power_up_to(most)
  return integers.power_from(most + 1) // 2
end

return integers
