-- Arrays as flat Lua lists, for the oracles of the FFT and filter specs. Positions count from 0.
local assert = require "luassert"

local grid = {}

-- The elements of an array in row-major order, with its shape as the field `shape`.
function grid.of(a)
  local list = {shape = a.shape}
  local function add(value)
    if type(value) ~= "table" then list[#list + 1] = value return end
    for _, entry in ipairs(value) do add(entry) end
  end
  add(a:totable())
  return list
end

-- The list of `value(position)` for every position of a shape.
function grid.make(shape, value)
  local list, position = {shape = shape}, {}
  local function fill(axis)
    if axis > #shape then list[#list + 1] = value(table.move(position, 1, #shape, 1, {})) return end
    for k = 0, shape[axis] - 1 do
      position[axis] = k
      fill(axis + 1)
    end
  end
  fill(1)
  return list
end

function grid.at(list, position)
  local index = 0
  for axis, length in ipairs(list.shape) do index = index * length + position[axis] end
  return list[index + 1]
end

local function magnitude(z)
  return type(z) == "number" and math.abs(z) or math.sqrt(z.re ^ 2 + z.im ^ 2)
end

-- Asserts that an array is a list, to within a fraction of the list's largest magnitude.
function grid.same(want, array, tolerance)
  local got, largest = grid.of(array), 0
  assert.same(want.shape, got.shape)
  for _, value in ipairs(want) do largest = math.max(largest, magnitude(value)) end
  for k, value in ipairs(want) do
    local close = magnitude(got[k] - value) <= tolerance * largest
    if not close then error(("element %d is %s, want %s"):format(k, got[k], value), 2) end
  end
end

return grid
