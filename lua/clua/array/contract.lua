-- Sums of products over labelled axes, two terms at a time. A label is a letter or a digit.
local check = require "clua.base.check"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local next_pair = require "clua.array.contraction_order"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

local MOST_AXES = shapes.MOST_AXES

---@class clua.Term
---@field array clua.Array
---@field labels string one for each axis

---@alias clua.Lengths table<string, integer> by label

---@param labels string
---@param others string
---@return string # those that are among the others
local function among(labels, others)
  return (labels:gsub("[^ " .. others .. "]", ""))
end

---@param labels string
---@param others string
---@return string # those that are not
local function without(labels, others)
  return (labels:gsub("[ " .. others .. "]", ""))
end

---@param labels string
---@param lengths clua.Lengths
---@return integer[]
local function shape_of(labels, lengths)
  local shape = {}
  for label in labels:gmatch "." do shape[#shape + 1] = lengths[label] end
  return shape
end

---A view with those axes. A label that the term lacks gets length 1, and one that it repeats is a diagonal.
---@param term clua.Term
---@param labels string
---@return clua.Array
local function arranged(term, labels)
  if labels == term.labels then return term.array end
  local a, shape, strides = term.array, shapes.filled(#labels, 1), shapes.filled(#labels, 0)
  local own_shape, own_strides = a.shape, a.strides
  for axis, length in ipairs(own_shape) do
    local place = labels:find(term.labels:sub(axis, axis), 1, true)
    if place then shape[place], strides[place] = length, strides[place] + own_strides[axis] end
  end
  return core.restride(a, shape, strides, a.offset)
end

---The term with each label once, in the order of its memory. Axes of length 1 go, which is all that broadcasting needs.
---@param term clua.Term
---@return clua.Term
local function simplified(term)
  local axes, shape, strides, labels = {}, term.array.shape, term.array.strides, ""
  for axis, length in ipairs(shape) do
    if length ~= 1 then axes[#axes + 1] = axis end
  end
  table.sort(axes, function(i, j)
    local first, second = math.abs(strides[i]), math.abs(strides[j])
    return first > second or first == second and i < j
  end)
  for _, axis in ipairs(axes) do labels = labels .. without(term.labels:sub(axis, axis), labels) end
  return {array = arranged(term, labels), labels = labels}
end

---The sum over the axes whose labels are not needed.
---@param a clua.Array
---@param labels string
---@param needed string
---@return clua.Term
local function summed(a, labels, needed)
  local axes = {}
  for axis in labels:gmatch("()[^ " .. needed .. "]") do axes[#axes + 1] = axis end
  if #axes == 0 then return {array = a, labels = labels} end
  local shape = shapes.pick(a.shape, shapes.other_axes(axes, #labels))
  return {array = a:sum {axis = axes, keepdims = true, dtype = a.dtype}:reshape(shape), labels = among(labels, needed)}
end

---A product and a sum that fuse.
---@param a clua.Term
---@param b clua.Term
---@param labels string those of both
---@param needed string
---@return clua.Term
local function fused_product(a, b, labels, needed)
  local dtype = a.array.dtype
  local working = dtype == "float16" and "float32" or dtype
  local term = summed(dtypes.cast(arranged(a, labels), working) * arranged(b, labels), labels, needed)
  return {array = dtypes.cast(term.array, dtype), labels = term.labels}
end

---@param a clua.Term
---@param b clua.Term
---@param needed string
---@param lengths clua.Lengths
---@return clua.Term
local function matrix_product(a, b, needed, lengths)
  local shared = a.array.size < b.array.size and among(b.labels, a.labels) or among(a.labels, b.labels)
  local batch, inner = among(shared, needed), without(shared, needed)
  local rows, columns = without(a.labels, shared), without(b.labels, shared)
  ---@type fun(term: clua.Term, down: string, across: string): clua.Array
  local function matrices(term, down, across)
    local shape = {shapes.size(shape_of(down, lengths)), shapes.size(shape_of(across, lengths))}
    if batch ~= "" then table.insert(shape, 1, shapes.size(shape_of(batch, lengths))) end
    return arranged(term, batch .. down .. across):reshape(shape)
  end
  local labels = batch .. rows .. columns
  local product = matrices(a, rows, inner):matmul(matrices(b, inner, columns))
  return {array = product:reshape(shape_of(labels, lengths)), labels = labels}
end

---@param a clua.Term
---@param b clua.Term
---@param needed string the labels that outlast this product, in the order that suits what follows
---@param lengths clua.Lengths
---@return clua.Term
local function multiply(a, b, needed, lengths)
  local only_a, only_b = without(a.labels, b.labels), without(b.labels, a.labels)
  if only_b == "" then return fused_product(a, b, a.labels, needed) end
  if only_a == "" then return fused_product(a, b, b.labels, needed) end
  if #among(a.labels .. only_b, needed) > MOST_AXES then
    check.fail("a partial product needs more than %d axes", MOST_AXES)
  end
  if needed:find("[" .. only_b .. "]") < needed:find("[" .. only_a .. "]") then a, b = b, a end
  if without(a.labels, needed) ~= "" then return matrix_product(a, b, needed, lengths) end
  return fused_product(a, b, a.labels .. without(b.labels, a.labels), needed)
end

---The labels of the output, and then of every term but the one at `skipped`.
---@param terms clua.Term[]
---@param skipped integer
---@param output string
---@return string
local function needed_beside(terms, skipped, output)
  local labels = {output}
  for k, term in ipairs(terms) do labels[k + 1] = k == skipped and "" or term.labels end
  return table.concat(labels)
end

---The sum, over the labels that the output lacks, of the terms' product: a Lua value if the output has none. One term
---with nothing to sum or convert gives a view.
---@param terms clua.Term[] are used up
---@param output string
---@param lengths clua.Lengths which each axis has, unless it has length 1
---@param dtype string
---@return any
return function(terms, output, lengths, dtype)
  if #output > MOST_AXES then check.fail("the result would have %d axes; the most is %d", #output, MOST_AXES) end
  for k, term in ipairs(terms) do terms[k] = simplified(term) end
  for k, term in ipairs(terms) do
    terms[k] = summed(dtypes.cast(term.array, dtype), term.labels, needed_beside(terms, k, output))
  end
  while #terms > 1 do
    local i, j = next_pair(terms, output, lengths)
    local other = table.remove(terms, j)
    terms[i] = multiply(terms[i], other, needed_beside(terms, i, output), lengths)
  end
  if output == "" then return tracing.scalar(terms[1].array) end
  return arranged(terms[1], output):reshape(shape_of(output, lengths))
end
