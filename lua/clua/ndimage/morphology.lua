-- Binary morphology.
local api = require "clua.base.api"
local check = require "clua.base.check"
local structure = require "clua.ndimage.structure"

local ndimage = api.namespace "ndimage"

---@param rank any
---@param connectivity any
---@return clua.Array
function ndimage.generate_binary_structure(rank, connectivity)
  rank, connectivity = check.integer(rank, "rank"), check.integer(connectivity, "connectivity")
  if rank > 8 then check.fail("rank must be at most 8, got %d", rank) end
  return structure.to_array(structure.connected(math.max(rank, 0), math.max(connectivity, 1)))
end
