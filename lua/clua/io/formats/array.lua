-- The formats that hold one array and nothing else.
local dataset = require "clua.io.dataset"

local array = {}

---@type clua.io.Load
function array.load(file)
  return file:read()
end

---@type clua.io.Save
function array.save(value)
  return dataset.numbers(value)
end

return array
