-- Matrix Market: an array if the file is dense, else a sparse matrix.
local dataset = require "clua.io.dataset"
local sparse = require "clua.io.sparse"

local matrix_market = {}

---@type clua.io.Load
function matrix_market.load(file)
  local value, size = file:read(nil, "data")
  if not size then return value end
  return sparse.from_entries(file, value, {size.rows, size.columns})
end

---@type clua.io.Save
function matrix_market.save(value)
  if not sparse.is_matrix(value) then return dataset.numbers(value) end
  local parts = {data = value.values, columns = value.columns, row_starts = value.row_starts}
  local data = dataset.group(parts, {"data", "columns", "row_starts"}, dataset.numbers)
  data.header = dataset.options {rows = value.shape[1], columns = value.shape[2]}
  return data
end

return matrix_market
