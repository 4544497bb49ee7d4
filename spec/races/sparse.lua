local cl = require "clua"
local sample = require "spec.races.sample"

-- Its second row crosses enough of a GPU's tiles for their carries to be added by a whole group.
local function ragged()
  local starts = {1, 1, 2301}
  for row = 3, 40 do starts[row + 1] = starts[row] + row % 5 * 9 end
  local count = starts[41] - 1
  return cl.sparse.csr(sample {count} % 3, sample({count}, "int32") + 1, starts, {40, 101})
end

return {
  ["a sparse product with a vector"] = function() return ragged():matmul(sample {101}) end,
  ["a sparse product with a matrix"] = function() return ragged():matmul(sample {101, 12}) end,
  ["add_at in any order"] = function()
    return cl.zeros(301):add_at(sample({150}, "int32") + 1, sample {150}, {ordered = false})
  end,
}
