-- Random reductions and scans, and what programs make of them. Only folds whose grouping cannot matter are written.
local choose = require "spec.programs.choose"
local element = require "spec.programs.element"
local maps = require "spec.programs.maps"
local model = require "spec.programs.model"
local terms = require "spec.programs.terms"
local viewed = require "spec.programs.views"

local random = math.random
local OPS = {sum = "add", mean = "add", prod = "multiply", min = "minimum", max = "maximum", any = "maximum",
  all = "minimum"}
local TOTALS = {"sum", "sum", "sum", "mean", "min", "max", "max"}
local REDUCTIONS = {"sum", "sum", "sum", "mean", "prod", "min", "max", "argmin", "argmax", "any", "all"}

local function is_float(a) return element.rank(a.dtype) == 3 end

-- The fold asked for if it has one right answer, else the nearest that has.
local function exact_fold(name, a, reduced)
  if not is_float(a) then return name == "mean" and "sum" or name end
  if name ~= "sum" and name ~= "mean" then return name == "prod" and "min" or name end
  local groups = model.groups(a, reduced)
  for _, values in ipairs(groups) do
    if not element.sums_exactly(values, a.dtype) then return "max" end
  end
  return #groups[1] & #groups[1] - 1 == 0 and name or "sum"
end

-- The dtype of a fold, and the option that asks for it, if one does.
local function fold_dtype(name, a)
  if name == "any" or name == "all" then return "bool", "" end
  if name ~= "sum" and name ~= "prod" or is_float(a) then return a.dtype, "" end
  if choose.one_in(2) then return a.dtype, (", dtype = %q"):format(a.dtype) end
  return a.dtype:find "^u" and "uint64" or "int64", ""
end

-- Adding zero hides which of 0 and -0 a fold gave.
local function without_negative_zero(term)
  for k = 1, is_float(term.value) and #term.value.places or 0 do
    if model.at(term.value, k) == 0 then return terms.apply("add", term, terms.number(term, 0)) end
  end
  return term
end

local function fold_values(name, values, dtype)
  if not OPS[name] then return element.best_place(values, dtype, name == "argmax") end
  local op, result = element.ops[OPS[name]][1], values[1]
  for k = 2, #values do result = element.cast(op(result, values[k], dtype), dtype) end
  return name == "mean" and element.cast(result / #values, dtype) or result
end

-- The set `reduced` of axes stay, with length 1, if `keepdims` is set or there would be none left.
local function reduce(term, names, reduced, keepdims)
  local a, axes, shape = term.value, {}, {}
  for axis in ipairs(a.shape) do axes[#axes + 1] = reduced[axis] and axis or nil end
  keepdims = keepdims or #axes == #a.shape
  for axis, length in ipairs(a.shape) do shape[#shape + 1] = not reduced[axis] and length or keepdims and 1 or nil end
  local name = exact_fold(choose.one(names), a, reduced)
  local dtype, option = fold_dtype(name, a)
  local groups = model.groups(model.cast(a, dtype), reduced)
  local value =
    model.new(shape, OPS[name] and dtype or "int64", function(k) return fold_values(name, groups[k], dtype) end)
  return without_negative_zero(
    terms.new(value, "%s:%s {axis = %s, keepdims = %s%s}", term, name, axes, tostring(keepdims), option))
end

local function scan(term, axis)
  local a = term.value
  local name = exact_fold(choose.one {"sum", "sum", "sum", "min", "max"}, a, {[axis] = true})
  local dtype, option = fold_dtype(name, a)
  local identity = choose.one_in(3) and name == "sum" and element.cast(0, dtype) or nil
  local value = model.scan(element.ops[OPS[name]], model.cast(a, dtype), axis, identity)
  return without_negative_zero(
    terms.new(value, "%s:cum%s {axis = %d%s%s}", term, name, axis, option, identity and ", exclusive = true" or ""))
end

local function reduce_somehow(term) return reduce(term, REDUCTIONS, choose.axes(term.value.shape), choose.one_in(2)) end

local folds = {}

-- A term combined with its own totals. It must be fit for two uses.
function folds.centred(term, axes)
  return terms.combine(term, reduce(term, TOTALS, axes, true), {"subtract", "subtract", "add", "bitwise_xor"})
end

-- One fold of any expression, of whatever dtype and layout.
function folds.single(statement)
  local term = maps.expression(statement)
  if #term.value.places == 0 or element.rank(term.value.dtype) == 4 then return nil end
  return choose.one_in(2) and scan(term, random(#term.value.shape)) or reduce_somehow(term)
end

-- Two totals in a row, each broadcast back against its input, as in softmax and layer norm.
function folds.normalised(statement)
  local term = statement:share(maps.operand(statement))
  local axes = choose.axes(term.value.shape)
  term = folds.centred(term, axes)
  term = statement:share(choose.one_in(2) and terms.mapped(term) or term)
  if choose.one_in(5) then axes = choose.axes(term.value.shape) end
  local total = reduce(choose.one_in(3) and terms.apply("multiply", term, term) or term, TOTALS, axes, true)
  if choose.one_in(3) then total = statement:share(terms.mapped(total)) end
  term = choose.one_in(2) and terms.apply("divide", term, total) or terms.combine(term, total)
  return choose.one_in(4) and reduce_somehow(term) or term
end

-- Several reductions of one input, mostly over the same axes, which are combined or kept apart.
function folds.siblings(statement)
  local term, keepdims = statement:share(maps.operand(statement)), choose.one_in(2)
  local axes = choose.axes(term.value.shape)
  local result = reduce(term, REDUCTIONS, axes, keepdims)
  for _ = 1, random(2) do
    local own_axes = keepdims and choose.one_in(3) and choose.axes(term.value.shape) or axes
    local sibling = reduce(choose.one_in(3) and terms.mapped(term) or term, REDUCTIONS, own_axes, keepdims)
    if choose.one_in(2) then statement:keep(sibling) else result = terms.combine(result, sibling) end
  end
  return result
end

function folds.nested(statement)
  local term = maps.operand(statement)
  term = reduce(term, REDUCTIONS, {[random(#term.value.shape)] = true}, choose.one_in(3))
  if choose.one_in(2) then term = terms.mapped(term) end
  local view = viewed(term, random(0, 1))
  return reduce_somehow(#view.value.places > 0 and view or term)
end

-- The places of the extremes, used as numbers or to pick from their input.
function folds.extremes(statement)
  local term = statement:share(maps.operand(statement))
  local a, axis = term.value, random(#term.value.shape)
  if choose.one_in(2) then
    return terms.combine(term, reduce(term, {"argmin", "argmax"}, choose.axes(a.shape), true), {"add", "eq"})
  end
  local places = reduce(term, {"argmin", "argmax"}, {[axis] = true}, true)
  return terms.take_along_axis(terms.mapped(term), places, axis)
end

function folds.scanned(statement)
  local term = statement:share(maps.operand(statement))
  local shape = term.value.shape
  local axis = choose.one {#shape, random(#shape)}
  local running = statement:share(scan(term, axis))
  if choose.one_in(3) then return terms.combine(running, term) end
  local total = reduce(terms.mapped(running), TOTALS, choose.one {{[axis] = true}, choose.axes(shape)}, true)
  return terms.combine(total, choose.one {running, terms.section(running, {[axis] = {shape[axis], 1, 1}})})
end

function folds.of_view(statement)
  local term = maps.view_of_pending(statement)
  return #term.value.places > 0 and reduce_somehow(term) or nil
end

return folds
