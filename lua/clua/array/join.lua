-- Arrays put together from others, or from repeats of one.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

local WHOLE = {keepdims = true}
local MOST_FUSED = 64 -- pieces; more are copied to their places at once

---The entries of a list as arrays of one context, and the dtype that they promote to.
---@param list any
---@param dtype? string overrides that dtype
---@return clua.Array[]
---@return string
local function pieces_of(list, dtype)
  if type(list) ~= "table" then check.fail("expected a list of arrays, got %s", core.describe(list)) end
  local count = check.length(list, "the arrays")
  if count == 0 then check.fail "the list has no arrays" end
  local pieces, beside, promoted, context = {}, nil, dtype or "bool", nil
  for k = 1, count do beside = beside or check.is_array(list[k]) and list[k] or nil end
  for k = 1, count do
    local piece = list[k]
    if not check.is_array(piece) then
      piece = beside and not dtype and dtypes.beside(piece, beside)
        or cl.array(piece, {dtype = dtype, context = beside and beside.context})
    end
    pieces[k], context = piece, context or piece.context
    check.same_context(piece, context)
    if not dtype and piece.dtype ~= promoted then promoted = core.promote(promoted, piece) end
  end
  return pieces, promoted
end

---As `core.join`.
local join_fused = tape.primitive(core.join, {
  each = function(k, g, _, _, axis, ...)
    local pieces, across, first = {...}, g.size // math.max(g.shape[axis], 1), 0
    if across == 0 then return nil end
    for j = 1, k - 3 do first = first + shapes.size(pieces[j].shape) // across end
    local shape = pieces[k - 2].shape
    return shapes.section(g, axis, {first + 1, first + shapes.size(shape) // across}):reshape(shape)
  end,
  keeps = {},
})

---@param pieces clua.Array[] each has the elements of a section of the result, in any shape
---@param lengths integer[] of those sections
---@param shape integer[] of the result
---@param axis integer
---@param dtype string
---@return clua.Array
local function join(pieces, lengths, shape, axis, dtype)
  for k, piece in ipairs(pieces) do
    if piece.dtype ~= dtype then
      if dtypes.is_complex(piece.dtype) and not dtypes.is_complex(dtype) then
        check.fail("%s values do not fit %s: take their real() or abs()", piece.dtype, dtype)
      end
      pieces[k] = piece:astype(dtype)
    end
  end
  if #pieces <= MOST_FUSED then return join_fused(shape, axis, table.unpack(pieces)) end
  local result, filled = cl.empty(shape, {dtype = dtype, context = pieces[1].context}), 0
  for k, piece in ipairs(pieces) do
    local target <close> = shapes.section(result, axis, {filled + 1, filled + lengths[k]})
    target:assign(piece:reshape(target.shape))
    filled = filled + lengths[k]
  end
  return result
end

---@param list any
---@param options any
---@return clua.Array
function api.functions.concatenate(list, options)
  options = check.options(options, "axis dtype", "axis")
  local pieces, dtype = pieces_of(list, options.dtype)
  local shape, lengths, total = pieces[1].shape, {}, 0
  local axis = check.axis(options.axis or 1, #shape)
  for k, piece in ipairs(pieces) do
    local own = piece.shape
    shape[axis], lengths[k] = own[axis] or 0, own[axis]
    if not shapes.equal(shape, own) then
      check.fail("arrays 1 and %d have shapes %s and %s, which may differ only in axis %d", k,
        check.shape_text(pieces[1].shape), check.shape_text(own), axis)
    end
    total = math.min(total + lengths[k], 2 * shapes.MOST_ELEMENTS)
  end
  shape[axis] = total
  return join(pieces, lengths, shape, axis, dtype)
end

---@param list any
---@param options any
---@return clua.Array
function api.functions.stack(list, options)
  options = check.options(options, "axis dtype", "axis")
  local pieces, dtype = pieces_of(list, options.dtype)
  local shape = pieces[1].shape
  local axis = check.axis(options.axis or 1, #shape + 1)
  for k = 2, #pieces do
    if not shapes.equal(shape, pieces[k].shape) then
      check.fail("arrays 1 and %d have different shapes, %s and %s", k, check.shape_text(shape),
        check.shape_text(pieces[k].shape))
    end
  end
  table.insert(shape, axis, #pieces)
  return join(pieces, shapes.filled(#pieces, 1), shape, axis, dtype)
end

---Makes an axis `count` times as long, by repeating each block of the axes from `first_inner` on.
---@param a clua.Array
---@param axis integer
---@param first_inner integer
---@param count integer
---@return clua.Array
local function repeated(a, axis, first_inner, count)
  local shape = a.shape
  local outer, inner = shapes.size(shape, 1, first_inner - 1), shapes.size(shape, first_inner)
  if count > shapes.MOST_ELEMENTS // math.max(shape[axis], a.size, 1) then
    check.fail("%d repeats of shape %s are too many for an array", count, check.shape_text(shape))
  end
  shape[axis] = shape[axis] * count
  return a:reshape {outer, 1, inner}:broadcast_to {outer, count, inner}:copy():reshape(shape)
end

---@param a any
---@param reps any
---@return clua.Array
function api.methods.tile(a, reps)
  a, reps = check.array(a), core.integers(reps, "reps")
  local shape = a.shape
  while #shape < #reps do table.insert(shape, 1, 1) end
  while #reps < #shape do table.insert(reps, 1, 1) end
  local result = a:copy():reshape(shape)
  for axis = #shape, 1, -1 do
    if reps[axis] ~= 1 then result = repeated(result, axis, axis, check.integer(reps[axis], "reps", 0)) end
  end
  return result
end

---@param a any
---@param counts any
---@param options any
---@return clua.Array
function api.methods.rep(a, counts, options)
  a, options = check.array(a), check.options(options, "axis", "axis")
  if options.axis == nil then a = a:ravel() end
  local axis = check.axis(options.axis or 1, a.ndim)
  if type(counts) ~= "table" and not check.is_array(counts) then
    return repeated(a, axis, axis + 1, check.integer(counts, "the count", 0))
  end
  counts = check.array(counts, a)
  if counts.size > 0 and dtypes.is_inexact(counts.dtype) then
    check.fail("the counts must be integers, got %s", counts.dtype)
  end
  if counts.ndim > 1 or (counts.size ~= 1 and counts.size ~= a.shape[axis]) then
    check.fail("counts of shape %s do not suit an axis of length %d", check.shape_text(counts.shape), a.shape[axis])
  end
  if a.shape[axis] == 0 then return a:copy() end
  counts = counts:astype "int64":broadcast_to(a.shape[axis])
  check.integer(counts:min(WHOLE):item(), "every count", 0)
  if counts:astype "float32":sum(WHOLE):item() > shapes.MOST_ELEMENTS then
    check.fail "the counts add up to too many for an array"
  end
  local ends = counts:cumsum()
  return a:take(cl.searchsorted(ends, cl.range(ends[{{-1, -1}}]:item(), {context = a.context})), {axis = axis})
end
