-- The linear model of a fit, and its best step within a radius: Levenberg and Marquardt's, in Moré's form. Lengths are
-- measured with each parameter times its scale.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local factor = require "clua.linalg.factor"
local stacks = require "clua.linalg.stacks"

-- A step may miss the radius by this part of it.
local SLACK, MOST_ITERATIONS = 0.05, 50

---The SVD of the scaled Jacobian, without the singular values that are only rounding.
---@class clua.optimize.Model
---@field scales number[]
---@field s number[]
---@field vh number[][]
---@field along number[] the residuals along each left singular vector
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
---@return number gain the fall in the sum of squares that the model predicts
function Model:step(radius)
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
    step[j] = sum / scale
  end
  return step, length, gain
end

---The inverse of the inner products of the Jacobian's columns, times a variance. It is infinite if they are dependent.
---@param variance number
---@return number[][]
function Model:covariance(variance)
  local rows, is_known = {}, #self.s == #self.scales and variance < math.huge
  for i, row_scale in ipairs(self.scales) do
    rows[i] = {}
    for j, scale in ipairs(self.scales) do
      local sum = 0
      for k, s in ipairs(self.s) do sum = sum + self.vh[k][i] * self.vh[k][j] / (s * s) end
      rows[i][j] = is_known and variance * sum / (row_scale * scale) or math.huge
    end
  end
  return rows
end

---A parameter's scale is the longest that its column has been.
---@param triangle number[][]
---@param before number[]
---@return number[]
local function scales_of(triangle, before)
  local scales = {}
  for j = 1, #triangle do
    local squares = 0
    for i = 1, j do squares = squares + triangle[i][j] ^ 2 end
    scales[j] = math.max(math.sqrt(squares), before[j] or 0)
    if scales[j] == 0 then scales[j] = 1 end
  end
  return scales
end

---@param triangle number[][] as clua.optimize.jacobian gives it
---@param before number[] the scales so far, if any
---@param context clua.Context
---@return clua.optimize.Model
return function(triangle, before, context)
  local n, scales, scaled, dtype = #triangle, scales_of(triangle, before), {}, dtypes.widest_float(context)
  for i, row in ipairs(triangle) do
    scaled[i] = {}
    for j = 1, n do scaled[i][j] = row[j] / scales[j] end
  end
  local s, u, vh = factor.svd(cl.array({scaled}, {dtype = dtype, context = context}), "full")
  local values, left = s:totable()[1], u:totable()[1]
  local self = setmetatable({scales = scales, s = {}, vh = vh:totable()[1], along = {}}, Model)
  for k, value in ipairs(values) do
    if value <= n * stacks.epsilon(dtype) * values[1] then break end
    self.s[k], self.along[k] = value, 0
    for i, row in ipairs(triangle) do self.along[k] = self.along[k] + left[i][k] * row[n + 1] end
  end
  return self
end
