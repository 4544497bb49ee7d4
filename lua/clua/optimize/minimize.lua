-- cl.optimize.minimize: L-BFGS on the gradients of cl.grad.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local line_search = require "clua.optimize.line_search"
local new_history = require "clua.optimize.history"
local tracing = require "clua.functions.tracing"

local optimize = api.namespace "optimize"

local DEFAULT_ITERATIONS, DEFAULT_HISTORY, MOST_HISTORY = 15000, 10, 1000

-- By default the gradient's largest element must fall below this, and below this part of what it was at first.
local GRADIENT_TOLERANCE = {float32 = 1e-6, float64 = 1e-9}

-- After so many good steps that lower neither the value nor the gradient, rounding is all that is left.
local MOST_IDLE = 20

---@class clua.optimize.Point: clua.optimize.Trial
---@field x clua.Array a vector
---@field gradient clua.Array
---@field steepness number the gradient's largest magnitude

---@class clua.optimize.Descent
---@field evaluate fun(x: clua.Array): number, clua.Array
---@field epsilon number
---@field history clua.optimize.History
---@field point clua.optimize.Point

---@param gradient clua.Array
---@param direction clua.Array
---@return number slope
---@return number steepness
local function measure(gradient, direction)
  local wide, whole = dtypes.widened(gradient), {keepdims = true}
  return table.unpack(cl.concatenate {(wide * direction):sum(whole), cl.abs(wide):max(whole)}:totable())
end

---@param self clua.optimize.Descent
---@param x clua.Array
---@param direction clua.Array
---@param step number
---@return clua.optimize.Point
local function visit(self, x, direction, step)
  local value, gradient = self.evaluate(x:eval())
  local slope, steepness = measure(gradient, direction)
  return {x = x, value = value, gradient = gradient, slope = slope, steepness = steepness, step = step}
end

---Moves along the history's direction, or without one straight down.
---@param self clua.optimize.Descent
---@return string? obstacle as the line search names it, if it found no proper step
local function advance(self)
  local from = self.point
  local direction = #self.history.order > 0 and self.history:direction(from.gradient)
    or (from.gradient / -from.gradient:norm()):eval()
  from.step, from.slope = 0, measure(from.gradient, direction)
  if from.slope >= 0 or from.slope ~= from.slope then return "noise" end
  local function try(step) return visit(self, from.x + step * direction, direction, step) end
  local to, obstacle = line_search(try, from, 1.0, self.epsilon)
  if not obstacle then self.history:add(to.x - from.x, to.gradient - from.gradient) end
  self.point = to
  return obstacle
end

---A direction that fails is given up for the steepest. If that fails too, it is the end, and a minimum if the slope
---turns within the rounding of `x`, or if the gradient has lost half its digits.
---@param self clua.optimize.Descent
---@param tolerance number
---@param most integer
---@return boolean converged
---@return integer iterations
local function descend(self, tolerance, most)
  local first, lowest, flattest, idle = self.point.steepness, self.point.value, self.point.steepness, 0
  for iteration = 1, most do
    if self.point.steepness <= tolerance then return true, iteration - 1 end
    local was_steepest = #self.history.order == 0
    local obstacle = advance(self)
    local value, steepness = self.point.value, self.point.steepness
    local has_fallen = lowest - value > self.epsilon * math.abs(value)
    idle = (has_fallen or steepness < flattest) and 0 or idle + 1
    lowest, flattest = has_fallen and value or lowest, math.min(flattest, steepness)
    if obstacle == "nothing" and was_steepest then return false, iteration end
    if idle == MOST_IDLE or obstacle and was_steepest and not has_fallen then
      return obstacle ~= "noise" or steepness <= math.sqrt(self.epsilon) * first, iteration
    end
    if obstacle then self.history:forget() end
  end
  return self.point.steepness <= tolerance, most
end

---@param options any
---@return number? gtol
---@return integer maxiter
---@return integer maxcor
local function check_options(options)
  options = check.options(options, "gtol maxiter maxcor")
  local gtol = options.gtol ~= nil and check.finite(options.gtol, "gtol") or nil
  if gtol and gtol < 0 then check.fail("gtol must not be negative, got %s", gtol) end
  local maxcor = options.maxcor == nil and DEFAULT_HISTORY or check.integer(options.maxcor, "maxcor", 1)
  if maxcor > MOST_HISTORY then check.fail("maxcor must be at most %d, got %d", MOST_HISTORY, maxcor) end
  return gtol, options.maxiter == nil and DEFAULT_ITERATIONS or check.integer(options.maxiter, "maxiter", 0), maxcor
end

---@param f any
---@param x0 any
---@param options any
---@return clua.Array
---@return {converged: boolean, iterations: integer, value: number}
function optimize.minimize(f, x0, options)
  local with_gradient, gtol, maxiter, maxcor = cl.value_and_grad(f), check_options(options)
  if tracing.symbolic then check.fail "this reads values as it goes, so it cannot run inside cl.compile or cl.grad" end
  x0 = check.array(x0)
  if x0.size == 0 or dtypes.is_complex(x0.dtype) then
    check.fail("x0 must have real elements, got %s of shape %s", x0.dtype, check.shape_text(x0.shape))
  end
  local x, shape = x0:astype(dtypes.working(x0.dtype)):ravel(), x0.shape
  local self = {epsilon = dtypes.epsilon(x.dtype), history = new_history(maxcor, x)}
  function self.evaluate(at)
    local value, gradient = with_gradient(at:reshape(shape))
    return value, gradient:ravel()
  end
  self.point = visit(self, x, x, 0)
  local converged, iterations, start = false, 0, self.point
  if math.abs(start.value) < math.huge and start.steepness < math.huge then
    converged, iterations = descend(self, gtol or GRADIENT_TOLERANCE[x.dtype] * math.min(start.steepness, 1), maxiter)
  end
  self.history.rows:free()
  local found = dtypes.cast(self.point.x:reshape(shape), dtypes.inexact(x0.dtype))
  return found, {converged = converged, iterations = iterations, value = self.point.value}
end
