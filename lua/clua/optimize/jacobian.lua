-- The derivatives of residuals by a few parameters, reduced on the device to a triangle that Lua can work on.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local factor = require "clua.linalg.factor"
local shapes = require "clua.base.shapes"

local jacobian = {}

---@class clua.optimize.Problem
---@field residuals fun(p: clua.Array): clua.Array a vector
---@field count integer of the residuals
---@field like {dtype: string, context: clua.Context} the parameters'
---@field derivative? fun(p: clua.Array, direction: clua.Array): clua.Array nil once it has proved impossible

---The derivative of the residuals along a direction. The gradient of their weighted sum is linear in the weights, and
---that is its gradient by them.
---@param residuals fun(p: clua.Array): clua.Array
---@param model clua.Array some residuals
---@return fun(p: clua.Array, direction: clua.Array): clua.Array
function jacobian.directional(residuals, model)
  local pulled_back = cl.grad(function(p, weights) return (residuals(p) * weights):sum() end)
  local pushed = cl.grad(function(weights, p, direction) return (pulled_back(p, weights) * direction):sum() end)
  return cl.compile(function(p, direction) return pushed(cl.ones_like(model), p, direction) end)
end

---@param problem clua.optimize.Problem
---@param p number[]
---@param k integer
---@return clua.Array
local function by_gradient(problem, p, k)
  return problem.derivative(cl.array(p, problem.like), cl.array(shapes.along(#p, k, 1, 0), problem.like))
end

---A central difference, or a one-sided one at the edge of the model's domain. A step that is lost in the rounding of
---the model, as that of a parameter near zero is, grows.
---@param problem clua.optimize.Problem
---@param p number[]
---@param k integer
---@param here clua.Array the residuals at `p`
---@param noise number the norm of their rounding
---@return clua.Array
local function by_differences(problem, p, k, here, noise)
  local part = dtypes.epsilon(problem.like.dtype) ^ (1 / 3)
  local function side(step)
    local moved = {table.unpack(p)}
    moved[k] = p[k] + step
    local at = cl.array(moved, problem.like)
    local residuals = problem.residuals(at):eval()
    if residuals:norm() < math.huge then return residuals, at[k] end
    return here, p[k]
  end
  local function difference(step)
    local ahead, further = side(step)
    local behind, nearer = side(-step)
    local change = ahead - behind
    if step >= part or change:norm() * part > noise then return change / (further - nearer) end
    return difference(math.min(step / part, part))
  end
  return difference(p[k] == 0 and part or part * math.abs(p[k]))
end

---@param rows clua.Array gets a row for each parameter
---@param column fun(k: integer): clua.Array
---@return boolean finite
local function fill(rows, column)
  for k = 1, #rows - 1 do rows[k] = column(k) end
  return cl.isfinite(rows):all()
end

---Whether the rows could be filled with exact derivatives. A model that cannot be compiled or differentiated is not
---asked again: an error of its own will show when it is next evaluated.
---@param problem clua.optimize.Problem
---@param p number[]
---@param rows clua.Array
---@return boolean
local function fill_exactly(problem, p, rows)
  if not problem.derivative then return false end
  local is_possible, outcome = pcall(fill, rows, function(k) return by_gradient(problem, p, k) end)
  if is_possible then return outcome end
  if tostring(outcome):find "interrupted!$" then error(outcome, 0) end -- Lua marks Ctrl-C in no other way
  problem.derivative = nil
  return false
end

---R of the Jacobian with the residuals as one more column, or nil if it is not finite.
---@param problem clua.optimize.Problem
---@param p number[]
---@param here clua.Array the residuals at `p`
---@param noise number the norm of their rounding
---@return number[][]? # a row for each parameter
function jacobian.triangle(problem, p, here, noise)
  local context = problem.like.context
  local rows <close> = cl.empty({#p + 1, problem.count}, {dtype = dtypes.widest_float(context), context = context})
  rows[#p + 1] = here
  local function difference(k) return by_differences(problem, p, k, here, noise) end
  if not fill_exactly(problem, p, rows) and not fill(rows, difference) then return nil end
  local matrix = factor.shortened(rows.T)
  return {table.unpack(factor.qr(matrix:expand_dims(1), math.min(#matrix, #p + 1), false):totable()[1], 1, #p)}
end

return jacobian
