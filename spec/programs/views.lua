-- Random views of a term, whether it is in memory or pending.
local choose = require "spec.programs.choose"
local model = require "spec.programs.model"
local terms = require "spec.programs.terms"

local random = math.random
local MOST_AXES = 4
local kinds = {}

function kinds.slice(term)
  local texts, selectors, kept = {}, {}, random(#term.value.shape)
  for axis, length in ipairs(term.value.shape) do
    local first, last = random(math.min(length, 3) + (length == 0 and 1 or 0)), length - random(0, 1)
    local step = choose.one {1, 1, 1, 1, 2, 3, -1, -2}
    if step < 0 then first, last = last, first end
    if length == 0 or last < 1 or first < 1 or choose.one_in(3) then
      texts[axis], selectors[axis] = "{}", {1, length, 1}
    elseif axis ~= kept and choose.one_in(4) then
      texts[axis], selectors[axis] = first, first
    else
      texts[axis] = terms.listed {first, last - length - 1, step}
      selectors[axis] = {first, math.max(0, (last - first) // step + 1), step}
    end
  end
  return terms.new(model.slice(term.value, selectors), "%s[%s]", term, texts)
end

kinds.slice_again = kinds.slice -- the commonest view has twice the chance

function kinds.flip(term)
  local axes, selectors, flipped = {}, {}, choose.axes(term.value.shape)
  for axis, length in ipairs(term.value.shape) do
    selectors[axis] = flipped[axis] and {length, length, -1} or {1, length, 1}
    axes[#axes + 1] = flipped[axis] and axis or nil
  end
  return terms.new(model.slice(term.value, selectors), "%s:flip {axis = %s}", term, axes)
end

function kinds.transpose(term)
  local order = {}
  for axis = 1, #term.value.shape do table.insert(order, random(axis), axis) end
  return terms.new(model.transpose(term.value, order), "%s:transpose %s", term, order)
end

local function reshaped(term, shape)
  return terms.new(model.reshape(term.value, shape), "%s:reshape %s", term, shape)
end

-- Two factors of a length, in either order.
local function factors(length)
  local divisors = {}
  for divisor = 2, 17 do divisors[#divisors + 1] = length % divisor == 0 and divisor or nil end
  local divisor = #divisors > 0 and choose.one(divisors) or 1
  return table.unpack(choose.one {{divisor, length // divisor}, {length // divisor, divisor}})
end

function kinds.regroup(term) return reshaped(term, {factors(model.size(term.value.shape))}) end

function kinds.split(term)
  local shape = {table.unpack(term.value.shape)}
  if #shape >= MOST_AXES then return term end
  local axis = random(#shape)
  local outer, inner = factors(shape[axis])
  shape[axis] = inner
  table.insert(shape, axis, outer)
  return reshaped(term, shape)
end

function kinds.merge(term)
  local shape = {table.unpack(term.value.shape)}
  if #shape == 1 then return term end
  local axis = random(#shape - 1)
  local inner = table.remove(shape, axis + 1)
  shape[axis] = shape[axis] * inner
  return reshaped(term, shape)
end

function kinds.broadcast(term)
  local shape = {table.unpack(term.value.shape)}
  local axis = random(#shape + 1)
  table.insert(shape, axis, 1)
  if #shape > MOST_AXES or 2 * model.size(shape) > choose.MOST_ELEMENTS then return term end
  if axis > 1 then
    term = terms.new(model.reshape(term.value, {table.unpack(shape)}), "%s:expand_dims(%d)", term, axis)
  end
  shape[axis] = random(2, 3)
  return terms.new(model.broadcast(term.value, shape), "%s:broadcast_to %s", term, shape)
end

function kinds.diagonal(term)
  local count = #term.value.shape
  if count == 1 then return term end
  local down, offset = random(count), choose.one {0, 0, 1, -1, 2}
  local across = (down + random(count - 1) - 1) % count + 1
  return terms.new(model.diagonal(term.value, offset, down, across),
    "%s:diagonal {offset = %d, axis1 = %d, axis2 = %d}", term, offset, down, across)
end

-- The term through `count` views.
return function(term, count)
  for _ = 1, count do term = choose.entry(kinds)(term) end
  return term
end
