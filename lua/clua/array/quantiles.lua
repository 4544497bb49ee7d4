-- Medians, quantiles and percentiles, from sorted rows.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local exact = require "clua.array.exact"
local reducing = require "clua.base.reducing"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

---What `cl` has for arrays, for Lua numbers.
local HOST = {floor = math.floor, ceil = math.ceil, round = function(x) return (x + 0x1p52) - 0x1p52 end}

---@class clua.quantiles.Method
---@field [1] fun(q: any, n: any, lib: table): any the position of a fraction among n sorted values, from 0, which may
---lie past their ends. It takes numbers with `HOST`, or arrays with `cl`.
---@field picks? boolean whether that is always whole

---The definitions of Hyndman and Fan (1996) that differ only in their plotting positions.
---@param alpha number
---@param beta number
---@return clua.quantiles.Method
local function plotting(alpha, beta)
  return {function(q, n) return n * q + (alpha + q * (1 - alpha - beta)) - 1 end}
end

---@type table<string, clua.quantiles.Method>
local methods = {
  linear = {function(q, n) return q * (n - 1) end},
  lower = {function(q, n, lib) return lib.floor(q * (n - 1)) end, picks = true},
  higher = {function(q, n, lib) return lib.ceil(q * (n - 1)) end, picks = true},
  nearest = {function(q, n, lib) return lib.round(q * (n - 1)) end, picks = true},
  midpoint = {function(q, n, lib) return (lib.floor(q * (n - 1)) + lib.ceil(q * (n - 1))) / 2 end},
  inverted_cdf = {function(q, n, lib) return lib.ceil(q * n) - 1 end, picks = true},
  averaged_inverted_cdf = {function(q, n, lib) return (lib.floor(q * n) + lib.ceil(q * n) - 1) / 2 end},
  closest_observation = {function(q, n, lib) return lib.round(q * n) - 1 end, picks = true},
  interpolated_inverted_cdf = plotting(0, 1),
  hazen = plotting(0.5, 0.5),
  weibull = plotting(0, 0),
  median_unbiased = plotting(1 / 3, 1 / 3),
  normal_unbiased = plotting(3 / 8, 3 / 8),
}
local METHOD_NAMES = "linear lower higher nearest midpoint inverted_cdf averaged_inverted_cdf closest_observation "
  .. "interpolated_inverted_cdf hazen weibull median_unbiased normal_unbiased"

---@param q any
---@param whole integer the value of `q` that stands for everything
---@return number[] fractions
---@return integer[] shape
local function check_fractions(q, whole)
  local fractions, shape = {q}, {}
  if check.is_array(q) then
    fractions, shape = q:reshape(q.size):totable(), q.shape
  elseif type(q) == "table" then
    fractions, shape = table.move(q, 1, check.length(q, "q"), 1, {}), {rawlen(q)}
  end
  for k = 1, shapes.size(shape) do
    local given = check.number(fractions[k], "q")
    if math.min(math.max(0, given), whole) ~= given then check.fail("q must be from 0 to %d, got %s", whole, given) end
    fractions[k] = given / whole
  end
  return fractions, shape
end

---Steps from the nearer end, so that rounding never passes either. A weighted mean serves where the gap is infinite.
---@param low clua.Array of floats
---@param high clua.Array
---@param share clua.Array in the dtype for working on those
---@return clua.Array
local function between(low, high, share)
  local from, to = dtypes.cast(low, share.dtype), dtypes.cast(high, share.dtype)
  local gap = to - from
  local stepped = cl.where(share:lt(0.5), from + gap * share, to - gap * (1 - share))
  local mean = from * (1 - share) + to * share
  return dtypes.cast(cl.where(from:eq(to), from, cl.where(cl.isfinite(gap) & share:ne(0.5), stepped, mean)), low.dtype)
end

---@param columns clua.Array (length, results), neither 0, sorted down each column
---@param fractions number[]
---@param method clua.quantiles.Method
---@param is_number boolean whether the caller's result is
---@return any # an array of (fractions, results), or that number already
local function quantiles(columns, fractions, method, is_number)
  local lows, highs, shares = {}, {}, {}
  for k, fraction in ipairs(fractions) do
    local position = math.min(math.max(method[1](fraction, #columns, HOST), 0), #columns - 1)
    lows[k], highs[k], shares[k] = math.floor(position) + 1, math.ceil(position) + 1, position % 1
  end
  local result = columns:take(lows, 1)
  if not dtypes.is_inexact(columns.dtype) then
    if method.picks then return result:eval() end
    local dtype = exact.result_dtype(columns, is_number)
    result = exact.between(result, columns:take(highs, 1), shares, dtype)
    return dtype and dtypes.cast(result, dtype):eval() or result
  end
  if not method.picks then
    local share = cl.array(shares, {dtype = dtypes.working(columns.dtype), context = columns.context})
    result = between(result, columns:take(highs, 1), share:reshape {#shares, 1})
  end
  return cl.where(cl.isnan(columns[-1]), columns[-1], result):eval()
end

---The same for floats, among the values before each column's NaNs. Only the device knows how many those are.
---@param columns clua.Array
---@param fractions number[]
---@param method clua.quantiles.Method
---@return clua.Array
local function quantiles_before_nan(columns, fractions, method)
  local wide, counts = dtypes.widest_float(columns.context), cl.maximum((~cl.isnan(columns.T)):count_nonzero(2), 1)
  local q = cl.array(fractions, {dtype = wide, context = columns.context}):reshape {#fractions, 1}
  local position = method[1](q, counts:astype(wide), cl)
  ---@type fun(whole: clua.Array): clua.Array
  local function at(whole) return columns:take_along_axis((whole:astype "int64" + 1):clip(1, counts), 1) end
  if method.picks then return at(position):eval() end
  local share = dtypes.cast(position - cl.floor(position), dtypes.working(columns.dtype))
  return between(at(cl.floor(position)), at(cl.ceil(position)), share):eval()
end

---@param a clua.Array
---@param q any
---@param whole integer the value of `q` that stands for everything
---@param options table
---@param skips_nan boolean
---@return clua.Array|number
local function quantile(a, q, whole, options, skips_nan)
  check.ordered(a)
  local fractions, leading = check_fractions(q, whole)
  local method = methods[check.choice(options.method == nil and "linear" or options.method, "method", METHOD_NAMES)]
  local axes, keepdims = check.axes(options.axis, a.ndim), check.flag(options.keepdims, "keepdims")
  local rows, kept = reducing.rows(a, axes)
  local shape = shapes.splice(keepdims and kept or shapes.pick(kept, shapes.other_axes(axes, a.ndim)), 1, 0, leading)
  local is_number = #shape == 0 and not keepdims
  local result
  if a.size == 0 or #fractions == 0 then
    result = cl.full(shape, 0 / 0, {dtype = dtypes.inexact(a.dtype), context = a.context})
  else
    local sorted <close> = rows:sort()
    local find = skips_nan and core.dtypes[a.dtype].kind == "float" and quantiles_before_nan or quantiles
    result = find(sorted.T, fractions, method, is_number)
  end
  if math.type(result) then return result end
  if not is_number then return result:reshape(shape) end
  return tracing.scalar(result)
end

for prefix, skips_nan in pairs {[""] = false, nan = true} do
  for name, whole in pairs {quantile = 1, percentile = 100} do
    ---@param a any
    ---@param q any
    ---@param options any
    ---@return clua.Array|number
    api.methods[prefix .. name] = function(a, q, options)
      return quantile(check.array(a), q, whole, check.options(options, "axis keepdims method", "axis"), skips_nan)
    end
  end

  ---@param a any
  ---@param options any
  ---@return clua.Array|number
  api.methods[prefix .. "median"] = function(a, options)
    return quantile(check.array(a), 0.5, 1, check.options(options, "axis keepdims", "axis"), skips_nan)
  end
end
