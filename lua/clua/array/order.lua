-- Sorting, and what follows from it: distinct values, searching and quantiles.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local exact = require "clua.array.exact"
local gather = require "clua.array.gather"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"

---@param given any
---@param beside? clua.Array
---@return clua.Array
local function check_real(given, beside)
  local a = check.array(given, beside)
  if dtypes.is_complex(a.dtype) then check.fail("%s values have no order", a.dtype) end
  return a
end

---As `core.sort`.
local sort_rows = tape.primitive(core.sort, {function(g, _, a, descending)
  return g:take_along_axis(a:argsort {descending = descending}:argsort())
end, keeps = {{1}}})

---@param with_places boolean
---@return fun(a: any, options: any): clua.Array
local function sorter(with_places)
  return function(a, options)
    a, options = check_real(a), check.options(options, "axis descending stable", "axis")
    check.flag(options.stable, "stable")
    local axis = check.axis(options.axis == nil and -1 or options.axis, a.ndim)
    local descending = check.flag(options.descending, "descending")
    if axis == a.ndim then return sort_rows(a, descending, with_places) end
    local rows <close> = sort_rows(a:moveaxis(axis, -1), descending, with_places)
    return rows:moveaxis(-1, axis):copy()
  end
end

api.methods.sort = sorter(false)
api.methods.argsort = sorter(true)

---Where each run of equal values starts. The NaNs are one run.
---@param sorted clua.Array
---@return clua.Array
local function run_starts(sorted)
  local starts = cl.ones(#sorted, {dtype = "bool", context = sorted.context})
  if #sorted > 1 then
    local before = sorted[{{1, -2}}]
    starts[{{2, -1}}] = before:ne(sorted[{{2, -1}}]) & before:eq(before)
  end
  return starts
end

---@param starts clua.Array
---@return clua.Array
local function run_lengths(starts)
  local lengths = gather.where(starts)
  local count = #lengths
  if count == 0 then return lengths end
  local ends = cl.full(count, #starts + 1, {dtype = "int64", context = starts.context})
  ends[{{1, count - 1}}] = lengths[{{2, count}}]
  return ends - lengths
end

---@param a any
---@param options any
---@return clua.Array ...
function api.methods.unique(a, options)
  a, options = check_real(a), check.options(options, "return_index return_inverse return_counts")
  for key, value in pairs(options) do check.flag(value, key) end
  local flat = a:reshape(a.size)
  local order = (options.return_index or options.return_inverse) and sort_rows(flat, false, true)
  local sorted = order and gather.take(flat, order, 1) or sort_rows(flat, false, false)
  local starts = run_starts(sorted)
  local results = {gather.select(sorted, starts)}
  if options.return_index then table.insert(results, gather.select(order, starts)) end
  if options.return_inverse then
    local inverse = cl.empty_like(order)
    if a.size > 0 then gather.put(inverse, order, starts:cumsum("int64"), true) end
    table.insert(results, inverse:reshape(a.shape))
  end
  if options.return_counts then table.insert(results, run_lengths(starts)) end
  return table.unpack(results)
end

---Lua numbers take the precision of a float array, and compare with an integer array by true value.
---@param given any
---@param a clua.Array
---@return clua.Array
local function sought(given, a)
  local values = check_real(given, a)
  if check.is_array(given) then return values end
  local dtype = a.dtype == "uint64" and a.dtype or values.dtype
  if dtypes.is_inexact(values.dtype) then dtype = dtypes.widest_float(a.context) end
  return cl.array(given, {dtype = dtypes.is_inexact(a.dtype) and a.dtype or dtype, context = a.context})
end

---@param a any
---@param values any
---@param options any
---@return clua.Array
function api.methods.searchsorted(a, values, options)
  a, options = check_real(a, check.is_array(values) and values or nil), check.options(options, "side sorter")
  if a.ndim ~= 1 then check.fail("the sorted array must have one axis, got shape %s", check.shape_text(a.shape)) end
  local side = check.choice(options.side == nil and "left" or options.side, "side", "left right")
  if options.sorter ~= nil then
    local sorted = a:take(options.sorter)
    if not shapes.equal(sorted.shape, a.shape) then
      check.fail("sorter must have shape (%d), got %s", #a, check.shape_text(sorted.shape))
    end
    a = sorted
  end
  values = sought(values, a)
  local computed = core.dtypes[values.dtype].computed
  local search = gather.snippet("search", a.dtype, {name = "search_" .. computed, cost = 256}, {VALUE = computed})
  return core.call(search, "int64", {read = a}, #a, side == "right", values)
end

---Each method moves a quantile's position from 0 in the sorted values; those marked `picks` land on an element.
---@type table<string, {move: (fun(position: number): number), picks: boolean?}>
local methods = {
  linear = {move = function(position) return position end},
  midpoint = {move = function(position) return (math.floor(position) + math.ceil(position)) / 2 end},
  lower = {move = math.floor, picks = true},
  higher = {move = math.ceil, picks = true},
  nearest = {move = function(position) return (position + 0x1p52) - 0x1p52 end, picks = true},
}

---@param q any
---@return number[] fractions
---@return integer[] shape
local function check_fractions(q)
  local fractions, shape = {q}, {}
  if check.is_array(q) then
    fractions, shape = q:reshape(q.size):totable(), q.shape
  elseif type(q) == "table" then
    fractions, shape = table.move(q, 1, check.length(q, "q"), 1, {}), {rawlen(q)}
  end
  for k = 1, shapes.size(shape) do
    local fraction = check.number(fractions[k], "q")
    if math.min(math.max(0, fraction), 1) ~= fraction then check.fail("q must be from 0 to 1, got %s", fraction) end
  end
  return fractions, shape
end

---Steps from the nearer end, so that rounding never passes either. A weighted mean serves where the gap is infinite.
---@param low clua.Array
---@param high clua.Array
---@param share clua.Array
---@return clua.Array
local function between(low, high, share)
  local gap = high - low
  local stepped = cl.where(share:lt(0.5), low + gap * share, high - gap * (1 - share))
  local mean = low * (1 - share) + high * share
  return cl.where(low:eq(high), low, cl.where(cl.isfinite(gap) & share:ne(0.5), stepped, mean))
end

---@param sorted clua.Array (rows, length), neither 0
---@param fractions number[]
---@param method table
---@param is_number boolean whether the caller's result is
---@return any # an array of (fractions, rows), or that number already
local function quantiles(sorted, fractions, method, is_number)
  local lows, highs, shares = {}, {}, {}
  for k, fraction in ipairs(fractions) do
    local position = method.move(fraction * (sorted.shape[2] - 1))
    lows[k], highs[k], shares[k] = math.floor(position) + 1, math.ceil(position) + 1, position % 1
  end
  local columns = sorted.T
  local result = columns:take(lows, 1)
  if not dtypes.is_inexact(sorted.dtype) then
    if method.picks then return result:eval() end
    local dtype = exact.result_dtype(sorted, is_number)
    result = exact.between(result, columns:take(highs, 1), shares, dtype)
    return dtype and dtypes.cast(result, dtype):eval() or result
  end
  if not method.picks then
    local working = dtypes.working(sorted.dtype)
    local share = cl.array(shares, {dtype = working, context = sorted.context}):reshape {#shares, 1}
    result = between(dtypes.cast(result, working), dtypes.cast(columns:take(highs, 1), working), share)
    result = dtypes.cast(result, sorted.dtype)
  end
  return cl.where(cl.isnan(columns[-1]), columns[-1], result):eval()
end

---@param a clua.Array
---@param q any
---@param options table
---@return clua.Array|number
local function quantile(a, q, options)
  local fractions, leading = check_fractions(q)
  local name = options.method == nil and "linear" or options.method
  local method = methods[check.choice(name, "method", "linear lower higher nearest midpoint")]
  local axes, keepdims = check.axes(options.axis, a.ndim), check.flag(options.keepdims, "keepdims")
  local others, kept = shapes.other_axes(axes, a.ndim), a.shape
  for _, axis in ipairs(axes) do kept[axis] = 1 end
  local rows, shape = shapes.size(kept), gather.splice(keepdims and kept or shapes.pick(kept, others), 1, 0, leading)
  local is_number = #shape == 0 and not keepdims
  local result
  if a.size == 0 or #fractions == 0 then
    result = cl.full(shape, 0 / 0, {dtype = dtypes.inexact(a.dtype), context = a.context})
  else
    local order = table.move(axes, 1, #axes, #others + 1, others)
    local sorted <close> = sort_rows(a:transpose(order):reshape {rows, -1}, false, false)
    result = quantiles(sorted, fractions, method, is_number)
  end
  if math.type(result) then return result end
  if not is_number then return result:reshape(shape) end
  return tracing.scalar(result)
end

---@param a any
---@param q any
---@param options any
---@return clua.Array|number
function api.methods.quantile(a, q, options)
  return quantile(check_real(a), q, check.options(options, "axis keepdims method", "axis"))
end

---@param a any
---@param options any
---@return clua.Array|number
function api.methods.median(a, options)
  return quantile(check_real(a), 0.5, check.options(options, "axis keepdims", "axis"))
end
