-- Arrays put together from others. All but `concatenate` and `stack` are expressions, and fuse with what uses them.
local api = require "clua.api"
local check = require "clua.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.dtypes"
local shapes = require "clua.shapes"
local template = require "clua.template"

local LONGEST = 1 << 56

---The entries of a list as arrays of one context, and the dtype that they promote to.
---@param list any
---@param dtype? string overrides that dtype
---@return clua.Array[]
---@return string
local function pieces_of(list, dtype)
  if type(list) ~= "table" then check.fail("expected a list of arrays, got %s", core.describe(list)) end
  local count = check.length(list, "the arrays")
  if count == 0 then check.fail "the list has no arrays" end
  local pieces, beside, promoted = {}, nil, "bool"
  for k = 1, count do beside = beside or check.is_array(list[k]) and list[k] or nil end
  local place = {dtype = dtype, context = beside and beside.context}
  for k = 1, count do
    local piece = list[k]
    if check.is_array(piece) or (beside and not dtype) then
      pieces[k] = dtypes.beside(piece, beside)
    else
      pieces[k] = cl.array(piece, place)
    end
    if pieces[k].context ~= pieces[1].context then
      check.fail("arrays 1 and %d are in different contexts; move one with to()", k)
    end
    promoted = dtype or core.promote(promoted, pieces[k])
  end
  return pieces, promoted
end

---The positions from `first` to `last` of one axis, as a view.
---@param a clua.Array
---@param axis integer
---@param first integer
---@param last integer
---@return clua.Array
local function section(a, axis, first, last)
  return a[shapes.along(axis, axis, {first, last}, {})]
end

---@param pieces clua.Array[]
---@param axis integer
---@param dtype string
---@return clua.Array
local function join(pieces, axis, dtype)
  local shape, length = pieces[1].shape, 0
  for k, piece in ipairs(pieces) do
    shape[axis] = piece.shape[axis] or 0
    if not shapes.equal(shape, piece.shape) then
      check.fail("arrays 1 and %d have shapes %s and %s, which may differ only in axis %d", k,
        check.shape_text(pieces[1].shape), check.shape_text(piece.shape), axis)
    end
    length = math.min(length + shape[axis], 2 * LONGEST)
  end
  shape[axis] = length
  local result, filled = cl.empty(shape, {dtype = dtype, context = pieces[1].context}), 0
  for _, piece in ipairs(pieces) do
    local target <close> = section(result, axis, filled + 1, filled + piece.shape[axis])
    target:assign(piece)
    filled = filled + piece.shape[axis]
  end
  return result
end

---@param list any
---@param options any
---@return clua.Array
function api.functions.concatenate(list, options)
  options = check.options(options, "axis dtype", true)
  local pieces, dtype = pieces_of(list, options.dtype)
  return join(pieces, check.axis(options.axis or 1, pieces[1].ndim), dtype)
end

---@param list any
---@param options any
---@return clua.Array
function api.functions.stack(list, options)
  options = check.options(options, "axis dtype", true)
  local pieces, dtype = pieces_of(list, options.dtype)
  local shape, axis = pieces[1].shape, check.axis(options.axis or 1, pieces[1].ndim + 1)
  for k, piece in ipairs(pieces) do
    if not shapes.equal(shape, piece.shape) then
      check.fail("arrays 1 and %d have different shapes, %s and %s", k, check.shape_text(shape),
        check.shape_text(piece.shape))
    end
    pieces[k] = piece:expand_dims(axis)
  end
  return join(pieces, axis, dtype)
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
  if count > LONGEST // math.max(shape[axis], a.size, 1) then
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
  a, options = check.array(a), check.options(options, "axis")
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
  check.integer(counts:min(), "every count", 0)
  if counts:astype "float32":sum() > LONGEST then check.fail "the counts add up to too many for an array" end
  local ends = counts:cumsum()
  return a:take(cl.searchsorted(ends, cl.range(ends[-1], {context = a.context})), {axis = axis})
end

---An array of `shape` whose position 0 of each axis shows position `firsts[axis]` of `a`, which extends beyond its
---ends in one of the modes of kernels/library/extend.cl.
---@param a clua.Array not empty
---@param shape integer[]
---@param firsts integer[]
---@param mode string
---@return clua.Array
local function window(a, shape, firsts, mode)
  local info, lengths, context = core.dtypes[a.dtype], a.shape, a.context
  local modes = template("kernels/library/extend.cl", {}, {name = "extend"})
  local extend = core.snippet {source = "", name = "extend_" .. mode, needs = modes, cost = 2}
  local fetch = template("kernels/library/fetch.cl",
    {STORED = info.stored, COMPUTED = info.computed, HALF = a.dtype == "float16" and 1 or 0},
    {name = "fetch_" .. a.dtype, cost = 2})
  local strides, moved = {}, {}
  for axis, length in ipairs(lengths) do
    strides[axis] = shapes.size(lengths, axis + 1)
    if firsts[axis] ~= 0 or shape[axis] ~= length then
      local position = core.call(extend, "int64", shapes.positions(context, shape, axis, firsts[axis]), length)
      moved[#moved + 1], strides[axis] = axis == #shape and position or position * strides[axis], 0
    end
  end
  local source = core.index(context, shape, strides, 0)
  for _, offset in ipairs(moved) do source = source + offset end
  return core.call(fetch, a.dtype, {read = a}, source)
end

---@param a any
---@param shift any
---@param options any
---@return clua.Array
function api.methods.roll(a, shift, options)
  a, options = check.array(a), check.options(options, "axis")
  local source = options.axis == nil and a:ravel() or a
  local shifts, axes = core.integers(shift, "shift"), core.integers(options.axis or 1, "axis")
  if #shifts ~= #axes and #shifts ~= 1 and #axes ~= 1 then
    check.fail("%d shifts do not suit %d axes", #shifts, #axes)
  end
  local shape, firsts = source.shape, shapes.along(source.ndim, 0, 0, 0)
  for k = 1, #shifts == 1 and #axes or #shifts do
    local axis = check.axis(axes[k] or axes[1], source.ndim)
    local length = math.max(shape[axis], 1)
    firsts[axis] = (firsts[axis] - (shifts[k] or shifts[1]) % length) % length
  end
  return a.size == 0 and a:copy() or window(source, shape, firsts, "once"):reshape(a.shape)
end

---The widths before and after one axis, from a number, a pair, or a list of pairs.
---@param width any
---@param axis integer
---@param ndim integer
---@return integer
---@return integer
local function margins(width, axis, ndim)
  if type(width) == "table" and type(width[1]) == "table" then
    local count = check.length(width, "width")
    if count ~= 1 and count ~= ndim then check.fail("%d pairs of widths do not suit %d axes", count, ndim) end
    width = width[math.min(axis, count)]
  end
  local pair = core.integers(width, "width")
  if #pair ~= 1 and #pair ~= 2 then
    check.fail("width must be a number, {before, after} or one such pair an axis; got %d numbers", #pair)
  end
  for _, size in ipairs(pair) do
    if size < 0 or size > LONGEST then check.fail("width %d is out of range", size) end
  end
  return pair[1], pair[#pair]
end

---@param a any
---@param width any
---@param options any
---@return clua.Array
function api.methods.pad(a, width, options)
  a, options = check.array(a), check.options(options, "mode value")
  local mode = check.choice(options.mode or "constant", "mode", "constant edge reflect symmetric wrap")
  if options.value ~= nil and mode ~= "constant" then check.fail("value needs mode 'constant', not '%s'", mode) end
  local shape, firsts = a.shape, {}
  for axis, length in ipairs(a.shape) do
    local before, after = margins(width, axis, a.ndim)
    shape[axis], firsts[axis] = before + length + after, -before
    if length == 0 and shape[axis] > 0 and mode ~= "constant" then
      check.fail("axis %d is empty, so only mode 'constant' can extend it", axis)
    end
  end
  local border = cl.full_like(a, options.value or 0, {shape = shape})
  if a.size == 0 then return border end
  local result = window(a, shape, firsts, mode == "constant" and "edge" or mode)
  for axis, length in ipairs(mode == "constant" and a.shape or {}) do
    if shape[axis] > length then
      local position = shapes.positions(a.context, shape, axis, firsts[axis])
      result = cl.where(position:ge(0) & position:lt(length), result, border)
    end
  end
  return result
end

for name, keeps in pairs {tril = "le", triu = "ge"} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  api.methods[name] = function(a, options)
    a, options = check.array(a), check.options(options, "k")
    local shape = a.shape
    if a.ndim < 2 then check.fail("the array needs at least 2 axes, got shape %s", check.shape_text(shape)) end
    local diagonals = core.index(a.context, {shape[#shape - 1], shape[#shape]}, {-1, 1}, 0)
    return cl.where(cl[keeps](diagonals, check.integer(options.k or 0, "k")), a, cl.zeros_like(a))
  end
end

---What `diff` puts at one end of `a`: a single value fills a layer, and an array stays as it is.
---@param a clua.Array
---@param value any
---@param axis integer
---@return clua.Array
local function layer(a, value, axis)
  local shape, edge = a.shape, dtypes.beside(value, a)
  shape[axis] = 1
  return edge.ndim == 0 and edge:broadcast_to(shape) or edge
end

---@param a any
---@param options any
---@return clua.Array
function api.methods.diff(a, options)
  a, options = check.array(a), check.options(options, "n axis prepend append")
  local axis, order = check.axis(options.axis or -1, a.ndim), check.integer(options.n or 1, "n", 0)
  if order == 0 then return a:copy() end
  local pieces = {a}
  if options.prepend ~= nil then table.insert(pieces, 1, layer(a, options.prepend, axis)) end
  if options.append ~= nil then table.insert(pieces, layer(a, options.append, axis)) end
  if #pieces > 1 then a = cl.concatenate(pieces, axis) end
  local length = a.shape[axis]
  if order >= length then return section(a, axis, 1, 0):copy() end
  for last = length, length - order + 1, -1 do
    local later, earlier = section(a, axis, 2, last), section(a, axis, 1, last - 1)
    a = a.dtype == "bool" and later:ne(earlier) or later - earlier
  end
  return a
end
