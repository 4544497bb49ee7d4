-- The built-in folds over an array, each with its gradient. Results keep every axis.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local folds = require "clua.array.folds"
local gather = require "clua.array.gather"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local windows = require "clua.array.windows"

---@type table<string, fun(a: clua.Array, dtype: string, axes: integer[]): clua.Array>
local reduce = {}

---@type table<string, fun(a: clua.Array, dtype: string, axis: integer, exclusive: boolean): clua.Array>
local scan = {}

---The gradient is shared between equal extremes.
---@type clua.Rule
local extreme = {function(g, y, a, _, axes)
  local is_extreme = a:eq(y)
  return cl.where(is_extreme, g / is_extreme:sum {axis = axes, keepdims = true, dtype = dtypes.working(g.dtype)}, 0)
end}

---@param a clua.Array
---@param axis integer
---@param name "cumsum"|"cumprod"
---@param exclusive boolean
---@return clua.Array
local function from_the_end(a, axis, name, exclusive)
  return cl[name](a:flip(axis), {axis = axis, exclusive = exclusive}):flip(axis)
end

---@type table<string, clua.Rule>
local reductions = {
  sum = {function(g) return g end, keeps = {}},
  min = extreme, max = extreme, nanmin = extreme, nanmax = extreme,
  moments = {function(g, _, a, _, axes) return 2 * g * (a - a:mean {axis = axes, keepdims = true}) end, keeps = {{1}}},

  -- The product of the others, with no division, since one may be zero.
  prod = {function(g, _, a, _, axes)
    for _, axis in ipairs(axes) do
      g = g * cl.conj(a:cumprod {axis = axis, exclusive = true} * from_the_end(a, axis, "cumprod", true))
      a = a:prod {axis = axis, keepdims = true}
    end
    return g
  end, keeps = {{1}}},
}

---The gradient of an exclusive scan's results, as that of the inclusive one's.
---@param g clua.Array
---@param axis integer
---@param exclusive boolean
---@return clua.Array
local function inclusive(g, axis, exclusive)
  return exclusive and windows.shift(g, axis, g.shape[axis], 1) or g
end

---Each result's gradient goes to the last element that gave it.
---@param name "cummin"|"cummax"
---@return clua.Rule
local function running_extreme(name)
  return {function(g, _, a, _, axis, exclusive)
    local places = cl.where(a:eq(cl[name](a, axis)), shapes.positions(a.context, a.shape, axis, 1), 1):cummax(axis)
    return gather.spread(inclusive(g, axis, exclusive), a.shape, axis, 1, places)
  end, keeps = {{1}}}
end

---@type table<string, clua.Rule>
local scans = {
  sum = {function(g, _, _, _, axis, exclusive) return from_the_end(g, axis, "cumsum", exclusive) end, keeps = {}},
  min = running_extreme "cummin", max = running_extreme "cummax",

  -- It solves s[i] = g[i] + a[i + 1] * s[i + 1] by doubling its reach, again with no division.
  prod = {function(g, _, a, _, axis, exclusive)
    a = cl.conj(a)
    local length, reach = a.shape[axis], 1
    local sums, factors = inclusive(g, axis, exclusive), windows.shift(a, axis, length, 1)
    while reach < length do
      sums = sums + factors * windows.shift(sums, axis, length, reach)
      factors, reach = factors * windows.shift(factors, axis, length, reach), 2 * reach
    end
    return a:cumprod {axis = axis, exclusive = true} * sums
  end, keeps = {{1}}},
}

for name, rule in pairs(reductions) do
  reduce[name] = tape.primitive(function(a, dtype, axes)
    return core.reduce(folds[name](dtype), dtype, axes, a)
  end, rule)
end

for name, rule in pairs(scans) do
  scan[name] = tape.primitive(function(a, dtype, axis, exclusive)
    return core.scan(folds[name](dtype), dtype, axis, exclusive, a)
  end, rule)
end

return {reduce = reduce, scan = scan}
