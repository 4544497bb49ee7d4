-- Random elementwise expressions over a script's variables. Each function takes the statement being written.
local choose = require "spec.programs.choose"
local element = require "spec.programs.element"
local model = require "spec.programs.model"
local terms = require "spec.programs.terms"
local viewed = require "spec.programs.views"

local random = math.random
local maps = {}

function maps.variable(statement)
  return viewed(statement:variable(random(choose.VARIABLES)), choose.one {0, 0, 1, 1, 2})
end

-- A term that broadcasts to the shape, often one that shares memory with others.
function maps.partner(statement, shape)
  for _ = 1, 12 do
    local term = maps.variable(statement)
    if terms.listed(model.joint_shape(term.value.shape, shape) or {}) == terms.listed(shape) then return term end
  end
  local own = table.move(shape, random(#shape), #shape, 1, {})
  if choose.one_in(3) then own[random(#own)] = 1 end
  return terms.sample(own, choose.dtype())
end

-- Any operation of the kind asked for, or nil.
function maps.apply(statement, term, inexact)
  local op, name = choose.entry(element.ops)
  if op.inexact ~= inexact then return nil end
  if op.arity == 1 then return terms.apply(name, term) end
  return terms.apply(name, term, choose.one_in(3) and terms.number(term) or maps.partner(statement, term.value.shape))
end

function maps.expression(statement)
  local term = maps.variable(statement)
  for _ = 1, random(4) do term = maps.apply(statement, term) or term end
  return term
end

-- Whether an array is real, and large enough to show a wrong index.
function maps.is_substantial(a) return #a.places >= 6 and element.rank(a.dtype) < 4 end

-- Something substantial for a reduction or a rearrangement to work on, most often pending.
function maps.operand(statement)
  local term = maps.variable(statement)
  if choose.one_in(3) or not maps.is_substantial(term.value) then
    term = terms.sample(choose.full_shape(), choose.common_dtype())
  end
  return choose.one_in(4) and term or terms.mapped(term)
end

function maps.cast(statement) return terms.cast(maps.variable(statement), choose.dtype()) end

function maps.select(statement)
  local term = maps.variable(statement)
  local a, mask, kept = term.value, terms.sample(term.value.shape, "bool"), {}
  for k = 1, #a.places do kept[#kept + 1] = model.at(mask.value, k) == 1 and model.at(a, k) or nil end
  return terms.new(model.new({#kept}, a.dtype, function(k) return kept[k] end), "%s[%s]", term, mask)
end

-- One subexpression written twice, beside one that differs only in a number or in the order of its operands.
function maps.repeats(statement)
  local term = statement:name(maps.operand(statement))
  local other = choose.one_in(2) and terms.mapped(term) or maps.partner(statement, term.value.shape)
  if not element.promote(term.value.dtype, other.value.dtype) then other = terms.cast(other, term.value.dtype) end
  local common = terms.combine(term, other, {"subtract"})
  local similar = choose.one_in(2) and terms.combine(other, term, {"subtract"}) or terms.mapped(term)
  if choose.one_in(2) then statement:keep(common) end
  return terms.combine(terms.combine(common, similar), terms.mapped(common))
end

function maps.view_of_pending(statement)
  local term = viewed(terms.mapped(maps.operand(statement)), random(3))
  if choose.one_in(2) then term = viewed(terms.mapped(statement:share(term)), random(2)) end
  return choose.one_in(3) and term or terms.mapped(term)
end

-- The ranges that leave a margin on some axes, and a function that gives those ranges moved within the margins.
-- No move is the same as the one before it, since equal sections could cancel.
function maps.interior(shape)
  local ranges, sides = {}, {}
  for axis, length in ipairs(shape) do
    local margin = math.min(#shape > 1 and choose.one_in(6) and 0 or choose.one {1, 1, 1, 2}, (length - 1) // 2)
    ranges[axis] = margin > 0 and {1 + margin, length - 2 * margin, 1} or nil
  end
  return ranges, function()
    local moved, changed = {}, false
    for axis = 1, #shape do
      local first, count = table.unpack(ranges[axis] or {})
      if first then
        sides[axis], changed = ((sides[axis] or random(3)) + random(changed and 0 or 1, 2)) % 3, true
        moved[axis] = {1 + sides[axis] * (first - 1), count, 1}
      end
    end
    return moved
  end
end

-- Combines a few shifted sections of a term.
function maps.neighbours(term, shifted)
  local result = terms.section(term, shifted())
  for _ = 1, random(3) do result = terms.combine(result, terms.section(term, shifted()), {"add", "subtract"}) end
  return result
end

function maps.stencils(statement)
  local term = terms.mapped(maps.operand(statement))
  for _ = 1, random(3) do term = maps.neighbours(statement:share(term), select(2, maps.interior(term.value.shape))) end
  return term
end

return maps
