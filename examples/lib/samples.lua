-- A table's columns as the inputs and targets of network.lua.
local cl = require "clua"
local command = require "lib.command"

local samples = {}

local LEAST_ROWS, MOST_CLASSES = 10, 20

local function is_text(column) return type(column) == "table" end

-- The distinct values in the order that they come, and each row's number among them. Nothing if there are too many.
local function classes_of(column)
  local classes, number_of, numbers = {}, {}, {}
  for row, value in pairs(column) do
    if not number_of[value] then
      if #classes == MOST_CLASSES then return nil end
      table.insert(classes, tostring(value))
      number_of[value] = #classes
    end
    numbers[row] = number_of[value]
  end
  return classes, cl.array(numbers)
end

-- Each column gets a mean of 0 and a deviation of 1. A gap takes the mean, and a constant column is all zeros.
local function standardised(matrix)
  local mean, spread = matrix:nanmean(1), matrix:nanstd(1)
  return ((matrix - mean) / spread):nan_to_num {posinf = 0, neginf = 0}:astype "float32":eval(), mean, spread
end

---@class Samples
---@field name string of the column to learn
---@field input_names string[]
---@field inputs clua.Array (rows, inputs), standardised
---@field targets clua.Array (rows, classes), true at each row's class; or (rows, 1), standardised
---@field truth clua.Array the number of each row's class, or its quantity
---@field classes? string[]
---@field mean? clua.Array of the quantity
---@field spread? clua.Array its standard deviation

---@param columns table<string, clua.Array|string[]>
---@param names string[]
---@param name string
---@return Samples
function samples.from_columns(columns, names, name)
  local data, column, inputs = {name = name, input_names = {}}, columns[name], {}
  command.expect(column, "there is no column '%s' among '%s'", name, table.concat(names, "', '"))
  command.expect(#column >= LEAST_ROWS, "the table needs at least %d rows, and has %d", LEAST_ROWS, #column)
  for _, other in ipairs(names) do
    if other ~= name and not is_text(columns[other]) then
      table.insert(data.input_names, other)
      table.insert(inputs, columns[other])
    end
  end
  command.expect(#inputs > 0, "there is no column of numbers to learn '%s' from", name)

  if is_text(column) or not column.dtype:find "float" then data.classes, data.truth = classes_of(column) end
  if data.classes then
    data.targets = data.truth:expand_dims(2):eq(cl.range(#data.classes))
  else
    command.expect(not is_text(column), "'%s' has more than %d different texts", name, MOST_CLASSES)
    command.expect(column:isfinite():all(), "'%s' has gaps", name)
    data.truth = column:astype "float64"
    data.targets, data.mean, data.spread = standardised(data.truth:expand_dims(2))
  end
  data.inputs = standardised(cl.stack(inputs, {axis = 2, dtype = "float64"}))
  return data
end

return samples
