-- The linear model of a fit, and its best step within a radius: Levenberg and Marquardt's, in Moré's form. Lengths are
-- measured with each parameter times its scale.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local factor = require "clua.linalg.factor"

-- A step may miss the radius by this part of it.
local SLACK, MOST_ITERATIONS = 0.05, 50

---The SVD of the scaled Jacobian, without the singular values that are only rounding.
---@class clua.optimize.Model
---@field scales number[]
---@field s number[]
---@field vh number[][]
---@field unit number the norm of the residuals, in which squares neither overflow nor vanish
---@field along number[] the residuals along each left singular vector, in that unit
local Model = {}
Model.__index = Model

---The damped step along each right singular vector, its length, and how fast the square of that falls with the
---damping, halved.
---@param damping number
---@return number[]
---@return number
---@return number
function Model:damped(damping)
  local parts, squares, fall = {}, 0, 0
  for k, s in ipairs(self.s) do
    parts[k] = -s * self.along[k] / (s * s + damping)
    squares, fall = squares + parts[k] ^ 2, fall + parts[k] ^ 2 / (s * s + damping)
  end
  return parts, math.sqrt(squares), fall
end

---The reciprocal of the length is concave in the damping, so Newton's method approaches the radius from outside.
---@param radius number
---@return number[] step
---@return number length
---@return number gain the part of the sum of squares that the model expects it to remove
function Model:step(radius)
  radius = radius / self.unit
  local damping, parts, length, fall = 0, self:damped(0)
  for _ = 1, MOST_ITERATIONS do
    if length <= (1 + SLACK) * radius then break end
    damping = damping + (length / radius - 1) * length ^ 2 / fall
    parts, length, fall = self:damped(damping)
  end
  local step, gain = {}, 0
  for k, s in ipairs(self.s) do gain = gain + parts[k] ^ 2 * (s * s + 2 * damping) end
  for j, scale in ipairs(self.scales) do
    local sum = 0
    for k, part in ipairs(parts) do sum = sum + part * self.vh[k][j] end
    step[j] = sum * (self.unit / scale)
  end
  return step, length * self.unit, gain
end

---The parameters' covariance, which is infinite if the Jacobian's columns are dependent.
---@param deviation number of each residual
---@return number[][]
function Model:covariance(deviation)
  local rows, is_known = {}, #self.s == #self.scales and deviation < math.huge
  for i, row_scale in ipairs(self.scales) do
    rows[i] = {}
    for j, scale in ipairs(self.scales) do
      local sum = 0
      for k, s in ipairs(self.s) do sum = sum + self.vh[k][i] * self.vh[k][j] / (s * s) end
      rows[i][j] = is_known and sum * ((deviation / row_scale) * (deviation / scale)) or math.huge
    end
  end
  return rows
end

---@param count integer
---@param element fun(k: integer): number
---@return number
local function norm_of(count, element)
  local largest, squares = 0, 0
  for k = 1, count do largest = math.max(largest, math.abs(element(k))) end
  for k = 1, largest > 0 and count or 0 do squares = squares + (element(k) / largest) ^ 2 end
  return largest * math.sqrt(squares)
end

---@param p number[]
---@return number
function Model:length(p)
  return norm_of(#p, function(k) return p[k] * self.scales[k] end)
end

---A parameter's scale is the longest that its column has been.
---@param triangle number[][]
---@param before number[]
---@return number[]
local function scales_of(triangle, before)
  local scales = {}
  for j = 1, #triangle do
    local longest = math.max(norm_of(j, function(i) return triangle[i][j] end), before[j] or 0)
    scales[j] = longest > 0 and longest or 1
  end
  return scales
end

---@param triangle number[][] as clua.optimize.jacobian gives it
---@param misfit number the norm of the residuals
---@param before number[] the scales so far, if any
---@param context clua.Context
---@return clua.optimize.Model
return function(triangle, misfit, before, context)
  local n, scales, scaled, dtype = #triangle, scales_of(triangle, before), {}, dtypes.widest_float(context)
  for i, row in ipairs(triangle) do
    scaled[i] = {}
    for j = 1, n do scaled[i][j] = row[j] / scales[j] end
  end
  local s, u, vh = factor.svd(cl.array({scaled}, {dtype = dtype, context = context}), "full")
  local values, left, unit = s:totable()[1], u:totable()[1], misfit > 0 and misfit or 1
  local self = setmetatable({scales = scales, s = {}, vh = vh:totable()[1], unit = unit, along = {}}, Model)
  for k, value in ipairs(values) do
    if value <= n * dtypes.epsilon(dtype) * values[1] then break end
    self.s[k], self.along[k] = value, 0
    for i, row in ipairs(triangle) do self.along[k] = self.along[k] + left[i][k] * row[n + 1] / unit end
  end
  return self
end
