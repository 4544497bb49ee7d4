-- A sparse matrix whose rows cross every kind of boundary between tiles, for the specs of its product.
local cl = require "clua"

local ragged = {COLUMNS = 700}

local lengths = {0, 3, 90000, 29, 30, 0, 2047}
for row = 8, 9000 do lengths[row] = row < 4000 and row % 9 or 0 end

local values, columns, starts = {}, {}, {1}
for row, length in ipairs(lengths) do
  for k = #values + 1, #values + length do values[k], columns[k] = k % 7 - 3, k * 131 % 699 + 1 end
  starts[row + 1] = #values + 1
end

function ragged.matrix(dtype)
  return cl.sparse.csr(values, columns, starts, {#lengths, ragged.COLUMNS}, dtype)
end

-- Its product with a list of rows, in plain Lua.
function ragged.times(x)
  local y = {}
  for row = 1, #lengths do
    y[row] = {}
    for j = 1, #x[1] do
      local sum = 0
      for k = starts[row], starts[row + 1] - 1 do sum = sum + values[k] * x[columns[k]][j] end
      y[row][j] = sum
    end
  end
  return y
end

return ragged
