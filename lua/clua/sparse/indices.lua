-- Checking the indices that a script gives for a sparse matrix. While cl.compile records they cannot be read, so the
-- device reports a bad one when a result is read, and goes on with harmless ones.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local gather = require "clua.array.gather"
local pick = require "clua.array.pick"
local storage = require "clua.sparse.storage"
local template = require "clua.base.template"
local tracing = require "clua.functions.tracing"

local indices = {}

---@param given any
---@param what string
---@param length integer
---@param values clua.Array
---@param reason string for that length
---@return clua.Array
local function check_list(given, what, length, values, reason)
  local list = pick.check_indices(given, values, what)
  if list.ndim ~= 1 or #list ~= length then
    check.fail("%s must have shape (%d), %s; got %s", what, length, reason, check.shape_text(list.shape))
  end
  return list
end

---The place from 1 of the first true element, if there is one.
---@param mask clua.Array
---@return integer?
local function first_true(mask)
  return mask:any() and mask:argmax {keepdims = true}:item() or nil
end

---A copy of the row or the column of each value.
---@param given any
---@param axis 1|2
---@param shape integer[]
---@param values clua.Array
---@return clua.Array
function indices.along(given, axis, shape, values)
  local name, length, dtype = axis == 1 and "row" or "column", shape[axis], storage.index_dtype(shape, #values)
  local list = check_list(given, name .. "s", #values, values, "as the values do")
  if tracing.recorded then
    return cl.minimum(gather.positions(cl.maximum(list, 0), length) + 1, length):astype(dtype)
  end
  local place = first_true(list:lt(1) | list:gt(length))
  if place then
    check.fail("%s %d, of entry %d, is outside shape %s%s", name, list[place], place, check.shape_text(shape),
      list[place] < 1 and ": indices count from 1" or "")
  end
  return list:astype(dtype)
end

---@param starts clua.Array
---@param place integer of the first that is wrong
---@param last integer
local function refuse_starts(starts, place, last)
  local start = starts[place]
  if place == 1 and start ~= 1 then check.fail("row_starts must begin with 1, got %d: indices count from 1", start) end
  if place > 1 and start < starts[place - 1] then
    check.fail("row_starts must not fall, but entry %d is %d, after %d", place, start, starts[place - 1])
  end
  check.fail("row_starts must end with %d, one more than there are values; got %d", last, start)
end

---A copy of where each row starts.
---@param given any
---@param shape integer[]
---@param values clua.Array
---@return clua.Array
function indices.row_starts(given, shape, values)
  local length, last = shape[1] + 1, #values + 1
  local starts = check_list(given, "row_starts", length, values, "one more than there are rows")
  if shape[1] == 0 and last > 1 then check.fail "a matrix with no rows can have no values" end
  local places = core.index(values.context, {length}, nil, 1)
  local is_wrong = cl.where(places:eq(1), starts:ne(1), starts:lt(starts:roll(1))) | places:eq(length) & starts:ne(last)
  if tracing.recorded then
    local report = template("kernels/lib/rising.cl", {}, {name = "check_rising", cost = 1, faults = true})
    core.run(report, is_wrong, places, last)
    starts = cl.where(is_wrong:any {keepdims = true}, cl.where(places:eq(1), 1, last), starts:astype "int64")
  else
    local place = first_true(is_wrong)
    if place then refuse_starts(starts, place, last) end
  end
  return starts:astype(storage.index_dtype(shape, #values))
end

return indices
