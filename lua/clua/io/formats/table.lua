-- Tables of text, whose header is their column names.
local dataset = require "clua.io.dataset"

local tables = {saves_header = true}

---@type clua.io.Load
function tables.load(file)
  return file:read()
end

---@type clua.io.Save
function tables.save(value, header)
  local data = dataset.numbers(value)
  data.header = header ~= nil and dataset.strings(dataset.check_lines(header, "header")) or nil
  return data
end

return tables
