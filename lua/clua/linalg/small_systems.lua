-- Stacks of systems that each fit in a GPU's local memory, in one launch. None of the arrays is empty.
local integers = require "clua.base.integers"
local stacks = require "clua.linalg.stacks"

local small = {}

-- The driver may want some local memory too.
local GROUP, MOST_BYTES, SPARE_BYTES = 128, 36 << 10, 256

---@class clua.small_systems.Shape
---@field TEAM integer
---@field TEAMS integer 0 if none fits
---@field SIDES integer

---@param a clua.Array
---@param profile clua.core.Profile
---@param has_sides boolean more than one
---@return clua.small_systems.Shape
local function shape_for(a, profile, has_sides)
  local team = integers.power_from(math.max(a.shape[2], 4))
  local sides = has_sides and team or 1
  local room = math.min(profile.local_memory - SPARE_BYTES, MOST_BYTES) // (team * (team + sides | 1) * a.itemsize)
  local teams = math.min(math.min(GROUP, profile.max_group_size) // team, room)
  if teams == 0 and has_sides then return shape_for(a, profile, false) end
  return {TEAM = team, TEAMS = teams, SIDES = sides}
end

---@param a clua.Array
---@param profile clua.core.Profile
---@return boolean
function small.fits(a, profile)
  return shape_for(a, profile, false).TEAMS > 0
end

---@param a clua.Array
---@param shape clua.small_systems.Shape
---@param name string
---@param teams integer
---@param ... clua.core.Argument
local function launch(a, shape, name, teams, ...)
  stacks.program(a, "small_systems", shape)
    :launch(name, integers.divide_up(teams, shape.TEAMS), shape.TEAM * shape.TEAMS, ...)
end

---@param a clua.Array
---@param b clua.Array
---@param profile clua.core.Profile
---@param triangle? {unit?: boolean} if only the upper one counts
---@return clua.Array x
---@return clua.Array info
function small.solve(a, b, profile, triangle)
  local count, n, sides = table.unpack(b.shape)
  local shape, x, info = shape_for(a, profile, sides > 1), stacks.empty(a, a.dtype, n, sides), stacks.empty(a, "int32")
  local of_a, of_b = a.strides, b.strides
  launch(a, shape, "solve", count * integers.divide_up(sides, shape.SIDES), {write = x}, {write = info},
    a, of_a[1], of_a[2], of_a[3], b, of_b[1], of_b[2], of_b[3], count, n, sides, triangle and 1 or 0,
    triangle and triangle.unit and 1 or 0)
  return x, info
end

---@param name string
---@param result clua.Array
---@param a clua.Array
---@param profile clua.core.Profile
---@return clua.Array result
local function factorise(name, result, a, profile)
  local strides = a.strides
  launch(a, shape_for(a, profile, false), name, #a, {write = result}, a, strides[1], strides[2], strides[3], #a,
    a.shape[2])
  return result
end

---@param a clua.Array
---@param profile clua.core.Profile
---@return clua.Array
function small.pivots(a, profile)
  return factorise("find_pivots", stacks.empty(a, a.dtype, a.shape[2]), a, profile)
end

---@param a clua.Array
---@param profile clua.core.Profile
---@return clua.Array
function small.cholesky(a, profile)
  return factorise("cholesky", stacks.empty(a, a.dtype, a.shape[2], a.shape[2]), a, profile)
end

return small
