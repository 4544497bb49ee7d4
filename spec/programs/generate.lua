-- Writes a random script over the variables v[1] to v[5], and follows it in the model.
local element = require "spec.programs.element"
local model = require "spec.programs.model"
local support = require "spec.support"

local random = math.random
local DTYPES = {"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "float32",
  "float32", "float64", "complex64", "complex128"}
local LENGTHS = {1, 1, 2, 3, 3, 4, 5, 8, 12, 17, 33, 64, 68, 257, 2052}
local VARIABLES, MOST_ELEMENTS = 5, 6000

local function pick(list) return list[random(#list)] end
local function listed(list) return "{" .. table.concat(list, ", ") .. "}" end

local op_names = {}
for name in pairs(element.ops) do op_names[#op_names + 1] = name end
table.sort(op_names)

-- A term is {text, model}. Each maker below gives one, or nil if its random choices do not fit together.
local function sample(shape, dtype)
  local seed = random(99)
  local values = support.sample(model.size(shape), dtype, seed):totable()
  return {("sample(%s, %q, %d)"):format(listed(shape), dtype, seed), model.new(shape, dtype, function(k)
    local x = values[k]
    return type(x) == "userdata" and {x.re, x.im} or type(x) == "boolean" and (x and 1 or 0) or x
  end)}
end

local function random_shape()
  local shape = {}
  for axis = 1, random(3) do shape[axis] = random(40) == 1 and 0 or pick(LENGTHS) end
  return model.size(shape) <= MOST_ELEMENTS and shape or random_shape()
end

local views = {}

function views.slice(term)
  local texts, selectors, kept = {}, {}, random(#term[2].shape)
  for axis, length in ipairs(term[2].shape) do
    local first, last = random(math.min(length, 3) + (length == 0 and 1 or 0)), length - random(0, 1)
    local step = pick {1, 1, 1, 2, -1}
    if step < 0 then first, last = last, first end
    if length == 0 or last < 1 or first < 1 or random(3) == 1 then
      texts[axis], selectors[axis] = "{}", {1, length, 1}
    elseif axis ~= kept and random(4) == 1 then
      texts[axis], selectors[axis] = first, first
    else
      texts[axis] = listed {first, last - length - 1, step}
      selectors[axis] = {first, math.max(0, (last - first) // step + 1), step}
    end
  end
  return {term[1] .. "[" .. listed(texts) .. "]", model.slice(term[2], selectors)}
end

function views.transpose(term)
  local order = {}
  for axis = 1, #term[2].shape do table.insert(order, random(axis), axis) end
  return {("%s:transpose %s"):format(term[1], listed(order)), model.transpose(term[2], order)}
end

function views.reshape(term)
  local size, first = model.size(term[2].shape), pick {1, 2, 3, 4}
  local shape = size % first == 0 and pick {{first, size // first}, {size // first, first}} or {size}
  return {("%s:reshape %s"):format(term[1], listed(shape)), model.reshape(term[2], shape)}
end

function views.broadcast(term)
  local shape = {2, table.unpack(term[2].shape)}
  if #shape > 4 or model.size(shape) > MOST_ELEMENTS then return term end
  return {("%s:broadcast_to %s"):format(term[1], listed(shape)), model.broadcast(term[2], shape)}
end

local function variable(v)
  local k = random(VARIABLES)
  local term = {("v[%d]"):format(k), v[k]}
  for _ = 1, pick {0, 0, 1, 1, 2} do
    term = views[pick {"slice", "slice", "transpose", "reshape", "broadcast"}](term)
  end
  return term
end

-- A term that broadcasts to the shape, often one that shares memory with others.
local function partner(v, shape)
  for _ = 1, 12 do
    local term = variable(v)
    if listed(model.joint_shape(term[2].shape, shape) or {}) == listed(shape) then return term end
  end
  local own = table.move(shape, random(#shape), #shape, 1, {})
  if random(3) == 1 then own[random(#own)] = 1 end
  return sample(own, pick(DTYPES))
end

local function number_beside(a)
  local value = element.rank(a.dtype) > 2 and pick {0.1, -3, 2.5} or random(0, 100)
  local dtype = a.dtype == "bool" and "int64" or a.dtype
  return {tostring(value), model.new({}, dtype, function() return element.cast(value, dtype) end)}
end

local makers = {}

local function apply(v, term, inexact)
  local name = pick(op_names)
  local op, other = element.ops[name], nil
  if op.arity == 2 then other = random(3) == 1 and number_beside(term[2]) or partner(v, term[2].shape) end
  local dtype = element.promote(term[2].dtype, (other or term)[2].dtype)
  if op.inexact ~= inexact or not dtype or not op.ranks:find(element.rank(dtype)) then return nil end
  return {("cl.%s(%s)"):format(name, term[1] .. (other and ", " .. other[1] or "")),
    model.apply(op, dtype, term[2], other and other[2])}
end

function makers.expression(v)
  local term = variable(v)
  for _ = 1, random(4) do term = apply(v, term) or term end
  return term
end

function makers.cast(v)
  local term, dtype = variable(v), pick(DTYPES)
  return {("%s:astype %q"):format(term[1], dtype), model.cast(term[2], dtype)}
end

function makers.select(v)
  local term = variable(v)
  local mask, kept = sample(term[2].shape, "bool"), {}
  for k = 1, #term[2].places do kept[#kept + 1] = model.at(mask[2], k) == 1 and model.at(term[2], k) or nil end
  return {("%s[%s]"):format(term[1], mask[1]), model.new({#kept}, term[2].dtype, function(k) return kept[k] end)}
end

-- Only folds whose grouping cannot matter. Adding zero hides which of 0 and -0 a maximum chose.
function makers.fold(v)
  local term = makers.expression(v)
  local a = term[2]
  local axis, rank = random(#a.shape), element.rank(a.dtype)
  if rank == 4 or a.shape[axis] == 0 then return nil end
  local name, op = table.unpack(pick(rank == 3 and {{"max", "maximum"}} or {{"sum", "add"}, {"min", "minimum"}}))
  local result, options = model.scan(element.ops[op], a, axis), ("axis = %d, dtype = %q"):format(axis, a.dtype)
  local text = ("%s:cum%s {%s}"):format(term[1], name, options)
  if random(2) == 1 then
    local selectors = {}
    for k, length in ipairs(a.shape) do selectors[k] = k == axis and {length, 1, 1} or {1, length, 1} end
    text = ("%s:%s {%s, keepdims = true}"):format(term[1], name, options)
    result = model.cast(model.slice(result, selectors), a.dtype)
  end
  if rank < 3 then return {text, result} end
  return {("cl.add(%s, 0)"):format(text),
    model.apply(element.ops.add, a.dtype, result, model.new({}, "bool", function() return 0 end))}
end

local statements = {}

function statements.define(v)
  local k, term =
    random(VARIABLES), makers[pick {"expression", "expression", "expression", "cast", "select", "fold", "fold"}](v)
  if not term then return nil end
  local frees = random(4) == 1 and ("local old <close> = v[%d]; "):format(k) or ""
  v[k] = term[2]
  return ("do %sv[%d] = %s end"):format(frees, k, term[1]:find "^v%[%d%]$" and term[1] .. "[{}]" or term[1])
end

function statements.assign(v)
  local target = variable(v)
  local source = random(4) == 1 and number_beside(target[2]) or partner(v, target[2].shape)
  if #source[2].shape > 0 then source = apply(v, source) or source end
  local loses_imaginary = element.rank(source[2].dtype) == 4 and element.rank(target[2].dtype) < 4
  if target[2].read_only or loses_imaginary then return nil end
  model.assign(target[2], source[2])
  return ("%s:assign(%s)"):format(target[1], source[1])
end

function statements.launch(v)
  local target = variable(v)
  local memory, first, last = target[2].memory, target[2].places[1], target[2].places[#target[2].places]
  if target[2].read_only or not first then return nil end
  memory[first], memory[last] = memory[last], memory[first]
  return ("swap_ends(%s)"):format(target[1])
end

function statements.nudge()
  return pick {"collectgarbage()", ("v[%d]:eval()"):format(random(VARIABLES))}
end

-- Returns the script's lines, and the model of each value that it returns. The last may be inexact.
return function(seed)
  math.randomseed(seed)
  local v, lines, shape = {}, {"local v = {}"}, random_shape()
  for k = 1, VARIABLES do
    if random(2) == 1 then shape = random_shape() end
    local term = sample(shape, pick(DTYPES))
    v[k], lines[#lines + 1] = term[2], ("v[%d] = %s"):format(k, term[1])
  end
  local length = #lines + pick {2, 3, 3, 5, 8}
  while #lines < length do
    lines[#lines + 1] =
      statements[pick {"define", "define", "define", "define", "assign", "assign", "launch", "nudge"}](v)
  end
  for _ = 1, 20 do
    local term = apply(v, makers.expression(v), true)
    if term and not v[VARIABLES + 1] then
      v[VARIABLES + 1], lines[#lines + 1], term[2].inexact =
        term[2], ("v[%d] = %s"):format(VARIABLES + 1, term[1]), true
    end
  end
  return lines, v
end
