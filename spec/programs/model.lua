-- Arrays in plain Lua, as the oracle. One is a shape, a dtype, a table of `memory`, and the `places` of its elements.
local element = require "spec.programs.element"

local model = {}

function model.size(shape, first, last)
  local size = 1
  for axis = first or 1, last or #shape do size = size * shape[axis] end
  return size
end

function model.new(shape, dtype, value_at)
  local a = {shape = shape, dtype = dtype, memory = {}, places = {}}
  for k = 1, model.size(shape) do a.memory[k], a.places[k] = value_at(k), k end
  return a
end

function model.at(a, k) return a.memory[a.places[k]] end

-- The view whose axis j moves `steps[j]` through a's elements, from its element `first`.
local function view(a, shape, steps, first)
  local places = {}
  for k = 0, model.size(shape) - 1 do
    local rest, from = k, first
    for axis = #shape, 1, -1 do rest, from = rest // shape[axis], from + rest % shape[axis] * steps[axis] end
    places[k + 1] = a.places[from]
  end
  return {shape = shape, dtype = a.dtype, memory = a.memory, places = places, read_only = a.read_only}
end

-- Each selector is a position, or {first, count, step}.
function model.slice(a, selectors)
  local shape, steps, first = {}, {}, 1
  for axis, selector in ipairs(selectors) do
    local pitch = model.size(a.shape, axis + 1)
    if type(selector) == "table" then shape[#shape + 1], steps[#steps + 1] = selector[2], selector[3] * pitch end
    first = first + ((type(selector) == "table" and selector[1] or selector) - 1) * pitch
  end
  return view(a, shape, steps, first)
end

function model.transpose(a, order)
  local shape, steps = {}, {}
  for k, axis in ipairs(order) do shape[k], steps[k] = a.shape[axis], model.size(a.shape, axis + 1) end
  return view(a, shape, steps, 1)
end

function model.diagonal(a, offset, down, across)
  local shape, steps = {}, {}
  for axis, length in ipairs(a.shape) do
    if axis ~= down and axis ~= across then
      shape[#shape + 1], steps[#steps + 1] = length, model.size(a.shape, axis + 1)
    end
  end
  local row, column = math.max(-offset, 0), math.max(offset, 0)
  local row_pitch, column_pitch = model.size(a.shape, down + 1), model.size(a.shape, across + 1)
  shape[#shape + 1] = math.max(0, math.min(a.shape[down] - row, a.shape[across] - column))
  steps[#steps + 1] = row_pitch + column_pitch
  return view(a, shape, steps, 1 + row * row_pitch + column * column_pitch)
end

-- The shape that two broadcast to, or nil.
function model.joint_shape(a, b)
  local shape = {}
  for k = 1, math.max(#a, #b) do
    local x, y = a[#a + 1 - k] or 1, b[#b + 1 - k] or 1
    if x ~= y and x ~= 1 and y ~= 1 then return nil end
    table.insert(shape, 1, x == 1 and y or x)
  end
  return shape
end

function model.broadcast(a, shape)
  local steps = {}
  for axis = 1, #shape do
    local own = axis - #shape + #a.shape
    steps[axis] = own >= 1 and a.shape[own] > 1 and model.size(a.shape, own + 1) or 0
  end
  local spread = view(a, shape, steps, 1)
  spread.read_only = true
  return spread
end

function model.cast(a, dtype)
  return model.new(a.shape, dtype, function(k) return element.cast(model.at(a, k), dtype, a.dtype) end)
end

-- A view if its places are evenly spaced along each new axis, else a copy.
function model.reshape(a, shape)
  local reshaped = {shape = shape, dtype = a.dtype, memory = a.memory, places = a.places, read_only = a.read_only}
  for axis = 1, #shape do
    local pitch = model.size(shape, axis + 1)
    for k = 1, #a.places do
      local continues = (k - 1) // pitch % shape[axis] > 0
      if continues and a.places[k] - a.places[k - pitch] ~= a.places[1 + pitch] - a.places[1] then
        return model.cast(reshaped, a.dtype)
      end
    end
  end
  return reshaped
end

function model.apply(op, dtype, a, b)
  local shape = b and model.joint_shape(a.shape, b.shape) or a.shape
  a, b = model.broadcast(model.cast(a, dtype), shape), b and model.broadcast(model.cast(b, dtype), shape)
  return model.new(shape, op.result or dtype, function(k)
    return element.cast(op[1](model.at(a, k), b and model.at(b, k), dtype), op.result or dtype)
  end)
end

function model.assign(target, source)
  source = model.broadcast(model.cast(source, target.dtype), target.shape)
  for k, place in ipairs(target.places) do target.memory[place] = model.at(source, k) end
end

-- With an `identity`, the scan is exclusive and starts from it.
function model.scan(op, a, axis, identity)
  local pitch, running = model.size(a.shape, axis + 1), {}
  return model.new(a.shape, a.dtype, function(k)
    local before, x = (k - 1) // pitch % a.shape[axis] > 0 and running[k - pitch], model.at(a, k)
    running[k] = before and element.cast(op[1](before, x, a.dtype), a.dtype) or x
    return identity and (before or identity) or running[k]
  end)
end

-- For each result of a reduction over the set `reduced` of axes, the list of its elements. Both are in row-major order.
function model.groups(a, reduced)
  local order, count, groups = {}, 1, {}
  for axis in ipairs(a.shape) do order[#order + 1] = not reduced[axis] and axis or nil end
  for axis, length in ipairs(a.shape) do
    if reduced[axis] then order[#order + 1], count = axis, count * length end
  end
  a = model.transpose(a, order)
  for k = 1, #a.places do
    if (k - 1) % count == 0 then groups[#groups + 1] = {} end
    table.insert(groups[#groups], model.at(a, k))
  end
  return groups
end

-- The element at a list of positions. An axis of length 1 broadcasts.
function model.get(a, index)
  local k = 0
  for axis, length in ipairs(a.shape) do k = k * length + (length == 1 and 0 or index[axis] - 1) end
  return model.at(a, k + 1)
end

-- As `new`, but `value_at` gets a list of positions, which it may change.
function model.tabulate(shape, dtype, value_at)
  return model.new(shape, dtype, function(k)
    local index, rest = {table.unpack(shape)}, k - 1
    for axis = #shape, 1, -1 do index[axis], rest = rest % shape[axis] + 1, rest // shape[axis] end
    return value_at(index)
  end)
end

return model
