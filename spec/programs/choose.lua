-- The random choices that every part of the generator makes.
local model = require "spec.programs.model"

local random = math.random
local choose = {MOST_ELEMENTS = 6000, VARIABLES = 5}

local DTYPES = {"bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64", "float16", "float32",
  "float32", "float64", "complex64", "complex128"}
local COMMON_DTYPES =
  {"int16", "int32", "int32", "int64", "uint8", "uint32", "float32", "float32", "float32", "float64"}
local LENGTHS = {1, 1, 2, 3, 3, 4, 5, 8, 12, 17, 33, 64, 68, 257, 2052}
local LONG_LENGTHS = {17, 32, 33, 64, 100, 257, 1024, 2052}

function choose.one(list) return list[random(#list)] end
function choose.one_in(count) return random(count) == 1 end
function choose.dtype() return choose.one(DTYPES) end
function choose.common_dtype() return choose.one(COMMON_DTYPES) end

-- One of a table's values, and its name. They go by name, since the order of `pairs` changes from run to run.
function choose.entry(entries)
  local names = {}
  for name in pairs(entries) do names[#names + 1] = name end
  table.sort(names)
  local name = choose.one(names)
  return entries[name], name
end

function choose.shape()
  local shape = {}
  for axis = 1, random(3) do shape[axis] = choose.one_in(40) and 0 or choose.one(LENGTHS) end
  return model.size(shape) <= choose.MOST_ELEMENTS and shape or choose.shape()
end

-- A shape of short and long axes, none shorter than 2.
function choose.full_shape(most_elements)
  local shape = {}
  for axis = 1, choose.one {1, 2, 2, 2, 3, 3, 4} do
    shape[axis] = choose.one_in(3) and choose.one(LONG_LENGTHS) or random(2, 16)
  end
  local size = model.size(shape)
  return size >= 12 and size <= (most_elements or choose.MOST_ELEMENTS) and shape or choose.full_shape(most_elements)
end

-- A set of axes: most often one, else some or all.
function choose.axes(shape)
  local axes, odds = {[choose.one {#shape, random(#shape), random(#shape)}] = true}, choose.one {0, 0, 0, 0, 0.5, 1}
  for axis = 1, #shape do axes[axis] = random() < odds or axes[axis] or false end
  return axes
end

return choose
