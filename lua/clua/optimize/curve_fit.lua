-- cl.optimize.curve_fit: non-linear least squares. The data stay on the device, and Lua steers the few parameters.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local jacobian = require "clua.optimize.jacobian"
local linearise = require "clua.optimize.trust_region"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

local optimize = api.namespace "optimize"

-- Each step takes Lua the square of the parameters' number. By default a fit may try so many steps for each.
local MOST_PARAMETERS, TRIALS_EACH = 1000, 500

-- A fit ends when a step can lower the sum of squares by no more than this part.
local LEAST_GAIN = 1e-13

-- Steps whose gain would be lost in the rounding of the data are taken on trust, but only so many in a row.
local MOST_TRUSTED = 8

---@class clua.optimize.Fit: clua.optimize.Problem
---@field p number[]
---@field here clua.Array the residuals at `p`,
---@field misfit number and their norm
---@field noise number the norm of the data's rounding
---@field radius number
---@field trials integer how many more may be made
---@field trusted integer how many steps have been taken on trust since the last that proved good

---@param self clua.optimize.Fit
---@param p number[]
---@return {p: number[], here: clua.Array, misfit: number} # with `p` as its dtype rounds it
local function evaluate(self, p)
  local at = cl.array(p, self.like)
  local rounded = at:totable()
  local here = self.residuals(at):eval()
  return {p = rounded, here = here, misfit = dtypes.widened(here):norm()}
end

---@param self clua.optimize.Fit
---@param scales number[]
---@return clua.optimize.Model
local function model_at(self, scales)
  local triangle = jacobian.triangle(self, self.p, self.here, self.noise)
  if not triangle then check.fail("the model has no finite derivatives at {%s}", table.concat(self.p, ", ")) end
  return linearise(triangle --[[@as table]], self.misfit, scales, self.like.context)
end

---How much of the expected gain a trial brings.
---@param self clua.optimize.Fit
---@param misfit number the trial's
---@param gain number
---@return number
local function agreement_of(self, misfit, gain)
  if misfit - misfit ~= 0 then return -1 end
  local agreement = (1 - (misfit / self.misfit) ^ 2) / gain
  if gain * self.misfit > self.noise or math.abs(misfit - self.misfit) > self.noise then
    self.trusted = agreement > 0.25 and 0 or self.trusted
    return agreement
  end
  self.trusted = self.trusted + 1
  return self.trusted <= MOST_TRUSTED and 1 or agreement
end

---Tries ever shorter steps until one lowers the misfit.
---@param self clua.optimize.Fit
---@param model clua.optimize.Model
---@return boolean settled whether nothing more can be gained
local function improve(self, model)
  local shortest, is_finite = dtypes.epsilon(self.like.dtype) * model:length(self.p) / 4, true
  while true do
    local step, length, gain = model:step(self.radius)
    if length <= shortest or gain <= LEAST_GAIN then
      if is_finite then return true end
      check.fail("the fit did not converge: the model is not finite beside {%s}", table.concat(self.p, ", "))
    end
    if self.trials == 0 then
      check.fail("the fit did not converge within maxfev; it had reached {%s}", table.concat(self.p, ", "))
    end
    for k, value in ipairs(self.p) do step[k] = value + step[k] end
    local trial = evaluate(self, step)
    is_finite, self.trials = trial.misfit < math.huge, self.trials - 1
    local agreement = agreement_of(self, trial.misfit, gain)
    if agreement < 0.25 then self.radius = length / 3 end
    if agreement > 0.75 then self.radius = math.max(self.radius, 2 * length) end
    if agreement > 1e-4 then
      self.p, self.here, self.misfit = trial.p, trial.here, trial.misfit
      return false
    end
  end
end

---The first step is short, or a parameter could leap to where the model no longer depends on it. Scales from far away
---can hide a parameter too, so a fit that has come far starts again with fresh ones.
---@param self clua.optimize.Fit
---@return clua.optimize.Model # at the best parameters
local function fit(self)
  local model, first = model_at(self, {}), self.misfit
  self.radius = math.max(model:length(self.p), first / 100)
  while not improve(self, model) do model = model_at(self, model.scales) end
  return self.misfit < first / 2 and fit(self) or model
end

---@param value any
---@param what string
---@param beside clua.Array
---@return clua.Array
local function real_array(value, what, beside)
  if not check.is_array(value) and not check.is_table(value) then check.number(value, what) end
  local a = dtypes.beside(value, beside)
  check.real(a, what)
  if not cl.isfinite(a):all() then check.fail("%s is not finite: it has NaN or infinity in it", what) end
  return a
end

---What turns differences from `y` into a vector of independent residuals whose deviation is 1.
---@param given any
---@param y clua.Array
---@return fun(differences: clua.Array): clua.Array
local function whitening(given, y)
  if given == nil then return cl.ravel end
  local sigma = dtypes.cast(real_array(given, "sigma", y), y.dtype)
  if sigma.size == 1 or shapes.equal(sigma.shape, y.shape) or shapes.equal(sigma.shape, {y.size}) then
    if not sigma:gt(0):all() then check.fail "sigma must be positive" end
    return function(differences) return differences:ravel() / sigma:ravel() end
  end
  if not shapes.equal(sigma.shape, {y.size, y.size}) then
    check.fail("sigma must be a deviation for each of %d values, or their covariance matrix; got shape %s", y.size,
      check.shape_text(sigma.shape))
  end
  local inverse_root = cl.linalg.inv(cl.linalg.cholesky(sigma))
  return function(differences) return inverse_root:matmul(differences:ravel()) end
end

---@param value any what the model returned
---@param y clua.Array
---@return clua.Array
local function check_prediction(value, y)
  if not check.is_array(value) and not check.is_table(value) and not math.type(value) then
    check.fail("f must return an array, got %s", core.describe(value))
  end
  local predicted = dtypes.beside(value, y)
  if dtypes.is_complex(predicted.dtype) or predicted.size ~= y.size and predicted.size ~= 1 then
    check.fail("f must return a real value for each of y, whose shape is %s; got %s of shape %s",
      check.shape_text(y.shape), predicted.dtype, check.shape_text(predicted.shape))
  end
  return predicted:reshape(predicted.size == 1 and {} or y.shape)
end

---The data in the dtype that the fit is computed in, and the dtype of its results.
---@param x any
---@param y any
---@param p0 any
---@return clua.Array x
---@return clua.Array y
---@return clua.Array p0
---@return string
local function check_data(x, y, p0)
  local beside = check.first_array(y, x) or check.array(p0)
  x, y, p0 = real_array(x, "x", beside), real_array(y, "y", beside), real_array(p0, "p0", beside)
  if p0.ndim > 1 or p0.size == 0 or p0.size > MOST_PARAMETERS then
    check.fail("p0 must be a vector of 1 to %d parameters, got shape %s", MOST_PARAMETERS, check.shape_text(p0.shape))
  end
  if y.size < p0.size then check.fail("%d values cannot determine %d parameters", y.size, p0.size) end
  local dtype = dtypes.inexact(core.promote(x, y, p0))
  local working = dtypes.working(dtype)
  return dtypes.cast(x, working), dtypes.cast(y, working), dtypes.cast(p0, working):ravel(), dtype
end

---@param f any
---@param given_x any
---@param given_y any
---@param given_p0 any
---@param options any
---@return clua.Array parameters
---@return clua.Array covariance
function optimize.curve_fit(f, given_x, given_y, given_p0, options)
  check.callable(f, "f")
  options = check.options(options, "sigma absolute_sigma maxfev")
  if tracing.symbolic then check.fail "this reads values as it goes, so it cannot run inside cl.compile or cl.grad" end
  local x, y, p0, dtype = check_data(given_x, given_y, given_p0)
  local whiten, is_absolute = whitening(options.sigma, y), check.flag(options.absolute_sigma, "absolute_sigma")
  local self = {count = y.size, trusted = 0, like = {dtype = y.dtype, context = y.context}}
  self.trials = options.maxfev == nil and TRIALS_EACH * (#p0 + 1) or check.integer(options.maxfev, "maxfev", 1)
  function self.residuals(p) return whiten(check_prediction(f(x, p), y) - y) end
  local start = evaluate(self, p0:totable())
  if start.misfit - start.misfit ~= 0 then check.fail "the model is not finite at p0: it gives NaN or infinity" end
  self.p, self.here, self.misfit = start.p, start.here, start.misfit
  self.noise = dtypes.epsilon(y.dtype) * dtypes.widened(whiten(y)):norm()
  self.derivative = jacobian.directional(self.residuals, self.here)

  local model, freedom = fit(self), y.size - #p0
  local deviation = is_absolute and 1 or freedom > 0 and self.misfit / math.sqrt(freedom) or math.huge
  local like = {dtype = dtype, context = y.context}
  return cl.array(self.p, like), cl.array(model:covariance(deviation), like)
end
