-- Histograms. Each works out a pending bin for every value, and `core.tally` does the counting.
local api = require "clua.base.api"
local bins = require "clua.array.bins"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local template = require "clua.base.template"
local tracing = require "clua.functions.tracing"

local MAX_COUNTS, WHOLE = (1 << 31) - 1, {keepdims = true}

---@param what string
---@param a clua.Array
---@param values clua.Array
local function check_same_shape(what, a, values)
  if shapes.equal(a.shape, values.shape) then return end
  check.fail("%s must have shape %s, got %s", what, check.shape_text(values.shape), check.shape_text(a.shape))
end

---@param bin clua.Array
---@param count integer
---@param weights clua.Array
---@param dtype string of the sums
---@return clua.Array # (tables, count)
local function add_up(bin, count, weights, dtype)
  return core.tally(gather.run_sum("tally", dtype, "int32"), dtype, count, bin, weights)
end

---The sums of the weights in each bin, in that dtype.
---@type fun(bin: clua.Array, count: integer, weights: clua.Array, dtype: string): clua.Array
local weigh = tape.primitive(function(bin, count, weights, dtype)
  local wide = dtypes.is_inexact(weights.dtype) and dtypes.widest_float(bin.context) or "uint64"
  return dtypes.cast(add_up(bin, count, weights, wide):sum {axis = 1}, dtype)
end, {
  [3] = function(g, _, bin, count)
    return count > 0 and cl.where(bin:ge(0) & bin:lt(count), g:take(bin:clip(0, count - 1) + 1), 0) or nil
  end,
  keeps = {[3] = {1}},
})

---The counts in each bin, or the sums of the weights in the dtype of their `sum`.
---@param bin clua.Array
---@param count integer
---@param given any the weights
---@param is_step? boolean on the way to a density, for which float16 is too narrow
---@return clua.Array
local function tally(bin, count, given, is_step)
  if given == nil then
    local one = cl.ones({}, {dtype = "uint32", context = bin.context})
    return add_up(bin, count, one, bin.size < 1 << 32 and "uint32" or "uint64"):sum {axis = 1, dtype = "int64"}
  end
  local weights = check.array(given, bin)
  check_same_shape("weights", weights, bin)
  if dtypes.is_complex(weights.dtype) then
    return cl.complex(tally(bin, count, core.ops.real(weights)), tally(bin, count, core.ops.imag(weights)))
  end
  return weigh(bin, count, weights, is_step and weights.dtype == "float16" and "float32" or dtypes.total(weights.dtype))
end

---It divides by one side at a time, since an area may be beyond float32's range.
---@param counts clua.Array
---@param ... clua.Array the bins' sides
---@return clua.Array
local function density(counts, ...)
  local shares = dtypes.cast(counts, core.promote(counts, ...)) / counts:sum(WHOLE)
  for _, side in ipairs {...} do shares = shares / side end
  return shares
end

---@param a any
---@param options any
---@return clua.Array counts
---@return clua.Array edges
function api.methods.histogram(a, options)
  a, options = check.array(a), check.options(options, "bins range weights density", "bins")
  local bin, edges, widths = bins(a, options.bins == nil and 10 or options.bins, options.range)
  local counts = tally(bin, #edges - 1, options.weights, check.flag(options.density, "density"))
  return options.density and density(counts, widths()) or counts, edges
end

---@param x any
---@param y any
---@param options any
---@return clua.Array counts
---@return clua.Array x_edges
---@return clua.Array y_edges
function api.methods.histogram2d(x, y, options)
  x = check.array(x, check.first_array(y))
  y, options = check.array(y, x), check.options(options, "bins range weights density", "bins")
  check_same_shape("y", y, x)
  local each, ranges = options.bins == nil and 10 or options.bins, options.range == nil and {} or options.range
  if type(each) ~= "table" or rawlen(each) ~= 2 then each = {each, each} end
  if not check.is_table(ranges) or rawlen(ranges) > 2 or type(ranges[1]) == "number" then
    check.fail("range must be {{x_low, x_high}, {y_low, y_high}}, got %s", core.describe(ranges))
  end
  local row, x_edges, heights = bins(x, each[1], ranges[1])
  local column, y_edges, widths = bins(y, each[2], ranges[2])
  local rows, columns = #x_edges - 1, #y_edges - 1
  if rows * columns > MAX_COUNTS then check.fail("%d by %d bins are more than %d", rows, columns, MAX_COUNTS) end
  local bin = cl.where((row | column):lt(0), -1, row * columns + column)
  local counts = tally(bin, rows * columns, options.weights, check.flag(options.density, "density"))
  counts = counts:reshape {rows, columns}
  if not options.density then return counts, x_edges, y_edges end
  return density(counts, heights():reshape {rows, 1}, widths()), x_edges, y_edges
end

---How many bins the values need. As unsigned numbers the negative ones are the largest, so one pass finds them too.
---@param a clua.Array
---@return integer
local function bins_needed(a)
  if a.size == 0 then return 0 end
  local kind, bits = core.dtypes[a.dtype].kind, 8 * a.itemsize
  local top = a:astype("uint" .. bits):max(WHOLE):item()
  if kind == "signed" and top >> bits - 1 == 1 then
    check.fail("the values must not be negative, got %d", a:min(WHOLE):item())
  end
  if not math.ult(top, MAX_COUNTS) then
    check.fail("the values must be below %d, got %s", MAX_COUNTS, top < 0 and top + 2 ^ 64 or top)
  end
  return top + 1
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.bincount(a, options)
  a, options = check.array(a), check.options(options, "weights minlength")
  local least = check.integer(options.minlength == nil and 0 or options.minlength, "minlength", 0)
  if least > MAX_COUNTS then check.fail("minlength must be at most %d, got %d", MAX_COUNTS, least) end
  if a.size > 0 and dtypes.is_inexact(a.dtype) then check.fail("the values must be integers, got %s", a.dtype) end
  if not tracing.recorded or least == 0 then
    return tally(dtypes.cast(a, "int32"), math.max(bins_needed(a), least), options.weights)
  end
  local bin = template("kernels/lib/pick/counted.cl", {}, {name = "pick_counted", cost = 2, faults = true})
  return tally(core.call(bin, "int32", dtypes.cast(a, "int64"), least), least, options.weights)
end

return {tally = tally, weigh = weigh}
