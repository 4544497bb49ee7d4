-- A term is the `text` of an expression and its `value` in the model. These are the plain ways to make one.
local choose = require "spec.programs.choose"
local element = require "spec.programs.element"
local model = require "spec.programs.model"
local support = require "spec.support"

local random = math.random
local terms = {}

function terms.listed(list) return "{" .. table.concat(list, ", ") .. "}" end

-- The text is `format` filled with the rest, which may be terms and lists.
function terms.new(value, format, ...)
  local parts = {...}
  for k, part in ipairs(parts) do
    if type(part) == "table" then parts[k] = part.text or terms.listed(part) end
  end
  return {value = value, text = format:format(table.unpack(parts))}
end

function terms.sample(shape, dtype)
  local seed = random(99)
  local values = support.sample(model.size(shape), dtype, seed):totable()
  return terms.new(model.new(shape, dtype, function(k)
    local x = values[k]
    return type(x) == "userdata" and {x.re, x.im} or type(x) == "boolean" and (x and 1 or 0) or x
  end), "sample(%s, %q, %d)", shape, dtype, seed)
end

-- A Lua number as the other operand of `term`. It is random unless given, and may go by a name.
function terms.number(term, number, name)
  local dtype = term.value.dtype == "bool" and "int64" or term.value.dtype
  number = number or element.rank(dtype) > 2 and choose.one {0.1, -3, 2.5} or random(0, 100)
  return terms.new(model.new({}, dtype, function() return element.cast(number, dtype) end), "%s", name or number)
end

function terms.cast(term, dtype) return terms.new(model.cast(term.value, dtype), "%s:astype(%q)", term, dtype) end

-- The same array as an object of its own, which can be freed without harm to a variable.
function terms.alias(term)
  return (term.text:find "^v%[%d+%]$" or term.text:find "^%w+$") and terms.new(term.value, "%s[{}]", term) or term
end

-- `ranges` has {first, count, step} for the axes that are not taken whole.
function terms.section(term, ranges)
  local texts, selectors = {}, {}
  for axis, length in ipairs(term.value.shape) do
    selectors[axis] = ranges[axis] or {1, length, 1}
    local first, count, step = table.unpack(selectors[axis])
    local ends = {first, first + (count - 1) * step, step ~= 1 and step or nil}
    texts[axis] = not ranges[axis] and "{}" or count == 0 and "{1, 0}" or terms.listed(ends)
  end
  return terms.new(model.slice(term.value, selectors), "%s[%s]", term, texts)
end

function terms.take_along_axis(term, places, axis)
  local a, shape = term.value, {table.unpack(term.value.shape)}
  shape[axis] = places.value.shape[axis]
  return terms.new(model.tabulate(shape, a.dtype, function(index)
    index[axis] = model.get(places.value, index) % (a.shape[axis] + 1)
    return model.get(a, index)
  end), "%s:take_along_axis(%s, {axis = %d})", term, places, axis)
end

-- An elementwise operation, or nil if it does not suit the dtypes.
function terms.apply(name, term, other)
  local op, dtype = element.ops[name], element.promote(term.value.dtype, (other or term).value.dtype)
  if not dtype or not op.ranks:find(element.rank(dtype)) then return nil end
  local value = model.apply(op, dtype, term.value, other and other.value)
  return terms.new(value, other and "cl.%s(%s, %s)" or "cl.%s(%s)", name, term, other)
end

local ARITHMETIC = {"add", "add", "subtract", "subtract", "multiply", "maximum", "minimum", "bitwise_xor"}

-- Some exact operation, among `names` or all, on any two terms that broadcast together.
function terms.combine(term, other, names)
  if not element.promote(term.value.dtype, other.value.dtype) then other = terms.cast(other, term.value.dtype) end
  return terms.apply(choose.one(names or ARITHMETIC), term, other) or terms.apply("add", term, other)
end

-- Pending work of the same shape. Floats whose sums are exact mostly stay so.
function terms.mapped(term)
  return terms.combine(term, terms.number(term, random(2, 5)), {"add", "subtract", "multiply", "bitwise_xor"})
end

return terms
