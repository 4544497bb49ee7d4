-- What L-BFGS remembers: its last steps, and how the gradient changed over each. They are the rows of one matrix, and
-- the recursion runs in Lua on their inner products, so a direction costs the same few kernels however many there are.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

---Row k holds a step, and row `size` + k its change of gradient.
---@class clua.optimize.History
---@field rows clua.Array
---@field size integer
---@field order integer[] the k in use, oldest first
---@field products number[][] for each k, those of its change with every row, as far as that is no newer
local History = {}
History.__index = History

---@param vector clua.Array
---@return number[]
function History:products_with(vector)
  return (dtypes.widened(self.rows) * vector):sum(2):totable()
end

---A step over which the slope did not rise tells nothing of use, and is dropped.
---@param step clua.Array
---@param change clua.Array
function History:add(step, change)
  local k = #self.order == self.size and table.remove(self.order, 1) or 1
  local taken = {}
  for _, other in ipairs(self.order) do taken[other] = true end
  while taken[k] do k = k + 1 end
  self.rows[k], self.rows[self.size + k] = step, change
  local products = self:products_with(change)
  local scale = products[k] / products[self.size + k]
  if scale > 0 and scale < math.huge then
    self.products[k], self.order[#self.order + 1] = products, k
  else
    self.rows[k], self.rows[self.size + k] = 0, 0
  end
end

function History:forget()
  self.order = {}
end

---The two-loop recursion, as the weights of the rows and of the gradient in the inverse Hessian times that.
---@param along number[] the gradient's products with the rows
---@return number[]
---@return number
function History:weights(along)
  local order, size, products = self.order, self.size, self.products
  local weights, alphas, newest = shapes.filled(2 * size, 0.0), {}, order[#order]
  local scale = products[newest][newest] / products[newest][size + newest]
  for place = #order, 1, -1 do
    local k, sum = order[place], along[order[place]]
    for later = place + 1, #order do sum = sum - alphas[order[later]] * products[order[later]][k] end
    alphas[k] = sum / products[k][k]
    weights[size + k] = -scale * alphas[k]
  end
  for place, k in ipairs(order) do
    local sum = scale * along[size + k]
    for other_place, other in ipairs(order) do
      local is_older = other_place < place
      sum = sum + weights[size + other] * (is_older and products[k][size + other] or products[other][size + k])
      if is_older then sum = sum + weights[other] * products[k][other] end
    end
    weights[k] = alphas[k] - sum / products[k][k]
  end
  return weights, scale
end

---The step to the minimum of the quadratic that fits the history, which is not empty.
---@param gradient clua.Array
---@return clua.Array
function History:direction(gradient)
  local weights, scale = self:weights(self:products_with(gradient))
  local rows = dtypes.widened(self.rows)
  local mixed = (cl.array(weights, {dtype = rows.dtype, context = rows.context}):expand_dims(2) * rows):sum(1)
  return (-(mixed + scale * dtypes.widened(gradient))):astype(gradient.dtype):eval()
end

---@param size integer how many steps it keeps
---@param x clua.Array a vector
---@return clua.optimize.History
return function(size, x)
  local rows = cl.zeros({2 * size, #x}, {dtype = x.dtype, context = x.context})
  return setmetatable({rows = rows, size = size, order = {}, products = {}}, History)
end
