-- Sorting, and what follows from it: distinct values and searching.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

---As `core.sort`.
local sort_rows = tape.primitive(core.sort, {function(g, _, a, descending)
  return g:take_along_axis(a:argsort {descending = descending}:argsort())
end, keeps = {{1}}})

---@param with_places boolean
---@return fun(a: any, options: any): clua.Array
local function sorter(with_places)
  return function(a, options)
    a, options = check.ordered(check.array(a)), check.options(options, "axis descending stable", "axis")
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

---Where each run of equal values starts.
---@param sorted clua.Array
---@param equal_nan boolean whether the NaNs are one run
---@return clua.Array
local function run_starts(sorted, equal_nan)
  local starts = cl.ones(#sorted, {dtype = "bool", context = sorted.context})
  if #sorted > 1 then
    local before = sorted[{{1, -2}}]
    local differs = before:ne(sorted[{{2, -1}}])
    starts[{{2, -1}}] = equal_nan and differs & before:eq(before) or differs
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
  a = check.ordered(check.array(a))
  options = check.options(options, "return_index return_inverse return_counts equal_nan")
  for key, value in pairs(options) do check.flag(value, key) end
  local flat = a:reshape(a.size)
  local order = (options.return_index or options.return_inverse) and sort_rows(flat, false, true)
  local sorted = order and gather.take(flat, order, 1) or sort_rows(flat, false, false)
  local starts = run_starts(sorted, options.equal_nan ~= false)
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
  local values = check.ordered(check.array(given, a))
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
  a, options = check.ordered(check.array(a, check.first_array(values))), check.options(options, "side sorter")
  check.vector(a, "the sorted array")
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
  local search = gather.snippet("search", a.dtype, {name = "search_" .. computed, cost = 256},
    {VALUE = computed, PASSES = "passes_" .. computed .. "_" .. a.dtype})
  return core.call(search, "int64", {read = a}, #a, side == "right", values)
end
