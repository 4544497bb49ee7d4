-- Fitting and evaluating polynomials, whose coefficients begin with that of the highest power.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local factor = require "clua.linalg.factor"
local least_squares = require "clua.linalg.least_squares"
local shapes = require "clua.base.shapes"

-- Each coefficient is two operations, made one at a time. No fit is of use long before this.
local MOST_COEFFICIENTS = 1 << 12

---@param p any
---@param x any
---@return clua.Array
function api.functions.polyval(p, x)
  p, x = dtypes.operands(p, x)
  if p.ndim == 0 then check.fail "p must be a list of coefficients, got one number" end
  if #p > MOST_COEFFICIENTS then check.fail("p may have %d coefficients, got %d", MOST_COEFFICIENTS, #p) end
  local dtype, each = core.promote(p, x), {table.unpack(p.shape, 2)}
  if #p == 0 then return cl.zeros(x.shape, {dtype = dtype, context = x.context}) end
  local working = dtype == "float16" and "float32" or dtype
  local function coefficient(k) return dtypes.cast(p[{{k, k}}]:reshape(each), working) end
  local y = coefficient(1)
  for k = 2, #p do y = y * x + coefficient(k) end
  return y:broadcast_to(core.broadcast_shape(y, x)):astype(dtype)
end

---@param x clua.Array
---@param y clua.Array
---@param w? clua.Array
local function check_points(x, y, w)
  if x.ndim ~= 1 or #x == 0 then check.fail("x must be a vector of points, got shape %s", check.shape_text(x.shape)) end
  if y.ndim < 1 or y.ndim > 2 or #y ~= #x then
    check.fail("y must have a value, or a row, for each of %d points; got shape %s", #x, check.shape_text(y.shape))
  end
  if w and not shapes.equal(w.shape, x.shape) then
    check.fail("w must have a weight for each of %d points, got shape %s", #x, check.shape_text(w.shape))
  end
end

---The weighted powers of each point in a row, with columns of length 1, which improves their condition.
---@param x clua.Array
---@param order integer
---@param w clua.Array|integer
---@return clua.Array powers
---@return clua.Array lengths that the columns had
local function design(x, order, w)
  local powers = x:expand_dims(2):broadcast_to {#x, order}:cumprod {axis = 2, exclusive = true}:flip(2) * w
  local lengths = powers:norm({axis = 1}) --[[@as clua.Array]]
  lengths = cl.where(lengths:eq(0), 1, lengths)
  return powers / lengths, lengths
end

---The inverse of the columns' inner products, by way of R, whose condition is the root of theirs.
---@param powers clua.Array
---@param residuals clua.Array with a column for each fit
---@param is_scaled boolean whether the noise is taken to be as large as those, or else 1
---@return clua.Array # with a last axis for the fits
local function covariance_of(powers, residuals, is_scaled)
  local points, order = table.unpack(powers.shape)
  local least = is_scaled and order + 1 or order
  if points < least then check.fail("the covariance needs at least %d points, got %d", least, points) end
  local root = cl.linalg.inv(factor.qr(factor.shortened(powers):expand_dims(1), order, false)[1])
  local variances = is_scaled and cl.square(cl.abs(residuals)):sum(1) / (points - order) or cl.ones_like(residuals[1])
  return root:matmul(shapes.adjoint(root)):expand_dims(3) * variances
end

---@param x any
---@param y any
---@param degree any
---@param options any
---@return clua.Array
---@return clua.Array? residuals or the covariance
---@return any rank
---@return clua.Array? singular_values
---@return any rcond
function api.functions.polyfit(x, y, degree, options)
  options = check.options(options, "rcond full w cov", "rcond")
  x, y = dtypes.operands(x, y)
  local dtype = dtypes.inexact(core.promote(x, y))
  local wide, rounded = dtypes.in_precision(dtype, dtypes.widest_float(x.context)), least_squares.rounding(dtype)
  local w = options.w ~= nil and dtypes.beside(options.w, dtypes.cast(x, wide)) or nil
  check_points(x, y, w)
  if check.integer(degree, "the degree", 0) >= MOST_COEFFICIENTS then
    check.fail("the degree must be below %d, got %d", MOST_COEFFICIENTS, degree)
  end
  local is_full = check.flag(options.full, "full")
  local with_covariance = options.cov == "unscaled" or check.flag(options.cov, "cov, unless it is 'unscaled',")

  local order, weights = math.tointeger(degree) + 1, w and dtypes.cast(w, wide):expand_dims(2) or 1
  local powers, lengths = design(dtypes.cast(x, wide), order, weights)
  local values = dtypes.cast(y, wide):reshape {#y, y.shape[2] or 1} * weights
  local rcond = least_squares.cutoff(options.rcond, powers, dtype)
  local found = least_squares.solve(powers, values, rcond)
  local p = rounded(found.x / lengths:expand_dims(2)):reshape {order, y.shape[2]}
  if is_full then return p, rounded(found.residuals), found.rank, rounded(found.s), rcond end
  if not with_covariance then return p end
  local covariance = covariance_of(powers, powers:matmul(found.x) - values, options.cov == true)
  return p, rounded(covariance / lengths:outer(lengths):expand_dims(3)):reshape {order, order, y.shape[2]}
end
