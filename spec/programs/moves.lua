-- Random rearrangements of pending work: rolls, borders, joins and picks.
local choose = require "spec.programs.choose"
local element = require "spec.programs.element"
local maps = require "spec.programs.maps"
local model = require "spec.programs.model"
local terms = require "spec.programs.terms"
local viewed = require "spec.programs.views"

local random = math.random
local MOST_ELEMENTS = 4 * choose.MOST_ELEMENTS -- of a result that has grown
local moves = {}

-- What becomes of a result: it is left as it is, viewed, or computed with.
local function used(term)
  term = viewed(term, choose.one {0, 0, 0, 1})
  return choose.one_in(3) and term or terms.mapped(term)
end

function moves.rolled(term)
  local a, axes, shifts, chosen = term.value, {}, {}, choose.axes(term.value.shape)
  if choose.one_in(6) then
    local shift, size = random(-2 * #a.places, 2 * #a.places), #a.places
    local value = model.new(a.shape, a.dtype, function(k) return model.at(a, (k - 1 - shift) % size + 1) end)
    return terms.new(value, "%s:roll(%d)", term, shift)
  end
  for axis, length in ipairs(a.shape) do
    if chosen[axis] then
      table.insert(axes, axis)
      table.insert(shifts, choose.one {1, -1, random(-2 * length, 2 * length)})
    end
  end
  return terms.new(model.tabulate(a.shape, a.dtype, function(index)
    for k, axis in ipairs(axes) do index[axis] = (index[axis] - 1 - shifts[k]) % a.shape[axis] + 1 end
    return model.get(a, index)
  end), "%s:roll(%s, {axis = %s})", term, shifts, axes)
end

function moves.roll(statement)
  local term = statement:share(maps.operand(statement))
  local rolled = moves.rolled(term)
  if choose.one_in(3) then rolled = moves.rolled(terms.mapped(rolled)) end
  return choose.one_in(2) and used(rolled) or terms.combine(rolled, choose.one_in(2) and term or moves.rolled(term))
end

-- Where each mode reads position `i` of an axis of length `n`. Both positions count from 0.
local BORDERS = {
  constant = function(i, n) return i >= 0 and i < n and i or nil end,
  edge = function(i, n) return math.max(0, math.min(i, n - 1)) end,
  reflect = function(i, n) return n == 1 and 0 or math.min(i % (2 * n - 2), -i % (2 * n - 2)) end,
  symmetric = function(i, n) return math.min(i % (2 * n), (-1 - i) % (2 * n)) end,
  wrap = function(i, n) return i % n end,
}

local function padded(term)
  local a, shape, befores, widths = term.value, {}, {}, {}
  for axis, length in ipairs(a.shape) do
    local choices = {0, 1, 1, 2, length <= 17 and random(length, 3 * length) or 3}
    local before, after = choose.one(choices), choose.one(choices)
    shape[axis], befores[axis], widths[axis] = before + length + after, before, terms.listed {before, after}
  end
  if model.size(shape) > MOST_ELEMENTS then return nil end
  local source, mode = choose.entry(BORDERS)
  local fill = a.dtype == "bool" and 0 or random(0, 9)
  local option = mode == "constant" and fill ~= 0 and ", value = " .. fill or ""
  return terms.new(model.tabulate(shape, a.dtype, function(index)
    for axis, length in ipairs(a.shape) do
      local position = source(index[axis] - 1 - befores[axis], length)
      if not position then return element.cast(fill, a.dtype) end
      index[axis] = position + 1
    end
    return model.get(a, index)
  end), "%s:pad(%s, {mode = %q%s})", term, widths, mode, option)
end

function moves.pad(statement)
  local term = padded(maps.operand(statement))
  if not term or choose.one_in(2) then return term and used(term) end
  return maps.neighbours(statement:share(term), select(2, maps.interior(term.value.shape)))
end

-- `values` are the pieces as they lie in the result, which for a stack have one axis more than `pieces`.
local function joined(name, pieces, values, axis)
  local shape, dtype, texts, sources = {table.unpack(values[1].shape)}, "bool", {}, {}
  for k, a in ipairs(values) do
    dtype, texts[k] = element.promote(dtype, a.dtype), pieces[k].text
    for position = 1, a.shape[axis] do sources[#sources + 1] = {a, position} end
  end
  shape[axis] = #sources
  if model.size(shape) > MOST_ELEMENTS then return nil end
  return used(terms.new(model.tabulate(shape, dtype, function(index)
    local a, position = table.unpack(sources[index[axis]])
    index[axis] = position
    return element.cast(model.get(a, index), dtype, a.dtype)
  end), "cl.%s(%s, {axis = %d})", name, texts, axis))
end

-- 2 to 10 pieces, each made by `cut` from one of a few arrays of one shape. Being few, they take few kernels.
local function pieces_of(statement, term, cut)
  local sources, pieces, dtype = {statement:name(term)}, {}, choose.dtype()
  sources[2] = terms.mapped(sources[1])
  if choose.one_in(2) and dtype ~= "uint64" and element.promote(dtype, term.value.dtype) then
    sources[3] = statement:name(terms.sample(term.value.shape, dtype))
  end
  for k = 1, choose.one {2, 3, random(2, 10), random(2, 10)} do pieces[k] = cut(choose.one(sources)) end
  return pieces
end

function moves.concatenate(statement)
  local term, values = maps.operand(statement), {}
  local axis = random(#term.value.shape)
  local length = term.value.shape[axis]
  local pieces = pieces_of(statement, term, function(source)
    local count = choose.one {0, 1, length, random(length), random(length)}
    return count == length and source or terms.section(source, {[axis] = {random(length - count), count, 1}})
  end)
  for k, piece in ipairs(pieces) do values[k] = piece.value end
  return joined("concatenate", pieces, values, axis)
end

function moves.stack(statement)
  local term, values, rolls = maps.operand(statement), {}, choose.one_in(3)
  local shape = {table.unpack(term.value.shape)}
  local axis = random(#shape + 1)
  if #shape > 4 then return nil end
  table.insert(shape, axis, 1)
  local pieces = pieces_of(statement, term, function(source)
    return rolls and choose.one_in(2) and moves.rolled(source) or source
  end)
  for k, piece in ipairs(pieces) do values[k] = model.reshape(piece.value, shape) end
  return joined("stack", pieces, values, axis)
end

-- Pending indices into an axis, all counted from its start or all from its end.
local function indices(shape, length)
  local drawn, dtype = terms.sample(shape, "int32"), choose.one {"int32", "int64"}
  local first = choose.one {1, 1, -length}
  local value = model.new(shape, dtype, function(k) return model.at(drawn.value, k) * 37 % length + first end)
  return terms.new(value, "(%s:astype(%q) * 37 %% %d + %d)", drawn, dtype, length, first)
end

function moves.take(statement)
  local term = maps.operand(statement)
  local a, shape = term.value, {table.unpack(term.value.shape)}
  local axis, count = random(#shape), choose.one {1, 2, 5, 17, 40}
  local places, length = indices({count}, shape[axis]), shape[axis]
  shape[axis] = count
  if model.size(shape) > MOST_ELEMENTS then return nil end
  return used(terms.new(model.tabulate(shape, a.dtype, function(index)
    index[axis] = model.at(places.value, index[axis]) % (length + 1)
    return model.get(a, index)
  end), "%s:take(%s, {axis = %d})", term, places, axis))
end

function moves.take_along_axis(statement)
  local term, shape = maps.operand(statement), {}
  for axis, length in ipairs(term.value.shape) do shape[axis] = choose.one_in(5) and 1 or length end
  local axis = random(#shape)
  shape[axis] = choose.one {1, 3, shape[axis]}
  return used(terms.take_along_axis(term, indices(shape, term.value.shape[axis]), axis))
end

return moves
