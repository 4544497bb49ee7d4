-- savgol_filter. A least-squares fit is a projection onto Gram's polynomials, which are orthonormal over the window,
-- so no system has to be solved.
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

local LARGEST_TABLE = 1 << 22

local signal, section = api.namespace "signal", shapes.section

---@class clua.signal.Fit
---@field length integer of the window
---@field order integer
---@field deriv integer
---@field scale number of a derivative, for the spacing of the samples

---A derivative of each polynomial, from degree 0 up, by their three-term recurrence.
---@param fit clua.signal.Fit
---@param at number from the middle of the window
---@param deriv integer
---@return number[]
local function polynomials(fit, at, deriv)
  local n, lower = fit.length, shapes.filled(fit.order + 1, 0.0)
  for d = 0, math.min(deriv, fit.order + 1) do
    local values, before = {d == 0 and 1 / math.sqrt(n) or 0.0}, 0.0
    for k = 1, fit.order do
      local link = k / 2 * math.sqrt((n * n - k * k) / (4 * k * k - 1))
      values[k + 1], before = (at * values[k] + d * lower[k] - before) / link, link * values[k]
    end
    lower = values
  end
  return lower
end

---A row of `polynomials` for each of the window's first `count` samples.
---@param fit clua.signal.Fit
---@param count integer
---@param deriv integer
---@return number[][]
local function tabulate(fit, count, deriv)
  local rows = {}
  for j = 1, count do rows[j] = polynomials(fit, j - (fit.length + 1) / 2, deriv) end
  return rows
end

---The weights that give the fit's derivative at the middle of the window.
---@param fit clua.signal.Fit
---@param basis number[][]
---@return number[]
local function middle_weights(fit, basis)
  local middle, weights = polynomials(fit, 0, fit.deriv), {}
  for j, row in ipairs(basis) do
    local weight = 0.0
    for k, value in ipairs(row) do weight = weight + value * middle[k] end
    weights[j] = weight * fit.scale
  end
  return weights
end

---Gives each end of `y` the values of the polynomial that fits the window at that end of `x`.
---@param y clua.Array
---@param x clua.Array
---@param axis integer
---@param fit clua.signal.Fit
---@param basis clua.Array (length, order + 1)
local function fit_ends(y, x, axis, fit, basis)
  local half = fit.length // 2
  local values = cl.array(tabulate(fit, half, fit.deriv), {dtype = basis.dtype, context = basis.context})
  for _, step in ipairs {1, -1} do
    local samples = section(x, axis, {step, step * fit.length, step}):moveaxis(axis, -1):reshape {-1, 1, fit.length}
    local terms = (samples * basis.T):sum(3):expand_dims(2)
    local target <close> = section(y, axis, {step, step * half, step}):moveaxis(axis, -1)
    target:assign(((terms * values):sum(3) * (fit.scale * step ^ fit.deriv)):reshape(target.shape))
  end
end

---@param window_length any
---@param polyorder any
---@param options table
---@return clua.signal.Fit
local function check_fit(window_length, polyorder, options)
  local length, order = check.integer(window_length, "window_length", 1), check.integer(polyorder, "polyorder", 0)
  local deriv, delta = check.integer(options.deriv or 0, "deriv", 0), check.finite(options.delta or 1, "delta")
  if order >= length then check.fail("polyorder must be less than window_length, %d, got %d", length, order) end
  if length * (order + 1.0) * (math.min(deriv, order) + 1) > LARGEST_TABLE then
    check.fail("window_length * (polyorder + 1) * (deriv + 1) must be at most 2^22")
  end
  if delta == 0 and deriv > 0 then check.fail "delta must not be 0" end
  return {length = length, order = order, deriv = deriv, scale = deriv > order and 0.0 or delta ^ -deriv}
end

---@param data any
---@param window_length any
---@param polyorder any
---@param options any
---@return clua.Array
function signal.savgol_filter(data, window_length, polyorder, options)
  options = check.options(options, "deriv delta axis mode cval", "deriv")
  local x, axis = arguments.signal(data, options.axis)
  local fit, dtype = check_fit(window_length, polyorder, options), dtypes.inexact(x.dtype)
  local mode = check.choice(options.mode or "interp", "mode", "interp mirror constant nearest wrap")
  if mode == "interp" and fit.length > x.shape[axis] then
    check.fail("for mode 'interp' window_length must be at most the signal's, %d, got %d", x.shape[axis], fit.length)
  end
  x = arguments.working(x)
  local basis, place = tabulate(fit, fit.length, 0), {dtype = core.dtypes[x.dtype].real, context = x.context}
  local y = cl.ndimage.correlate1d(x, cl.array(middle_weights(fit, basis), place),
    {axis = axis, mode = mode == "interp" and "constant" or mode, cval = options.cval, origin = fit.length % 2 - 1})
  if mode == "interp" and fit.length > 1 and x.size > 0 then fit_ends(y, x, axis, fit, cl.array(basis, place)) end
  return dtypes.cast(y, dtype)
end
