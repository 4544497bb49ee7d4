-- Launching the kernels of kernels/algorithms/, which have their own loops and barriers. cl.compile records them.
--
--     local program = kernels.program("kernels/algorithms/label.cl", {T = "float"})
--     program:launch("merge", groups, group, {write = parents}, {read = a}, a.size)
local core = require "clua.core"

local kernels = {}

---The kernels of some files, which are built together at the first launch of any.
---@class clua.kernels.Program
---@field files string
---@field holes string
local Program = {}
Program.__index = Program

---@param files string paths from the project's root, with spaces between; their texts are joined in that order
---@param holes table<string, string|integer|boolean> macros; a boolean is 0 or 1
---@return clua.kernels.Program
function kernels.program(files, holes)
  local lines = {}
  for name, value in pairs(holes) do
    lines[#lines + 1] = ("#define %s %s\n"):format(name, value == true and 1 or value or 0)
  end
  table.sort(lines)
  return setmetatable({files = "kernels/algorithms/common.cl " .. files, holes = table.concat(lines)}, Program)
end

---@param name string
---@param groups integer|integer[] how many, in up to three dimensions
---@param group integer|integer[] the size of each
---@param ... clua.core.Argument
function Program:launch(name, groups, group, ...)
  core.launch(self.files, self.holes, name, groups, group, ...)
end

---Returns `work(profile)`. A kernel's own limits are known only once it is built: if a launch finds them lower than
---the profile's, the work starts again with those. So it may write only to arrays that it made.
---@param context clua.Context
---@param work fun(profile: clua.core.Profile): ...
---@return any ...
function kernels.fitted(context, work)
  local before = core.profile(context)
  local results = table.pack(pcall(work, before))
  if results[1] then return table.unpack(results, 2, results.n) end
  local after = core.profile(context)
  if after.max_group_size == before.max_group_size and after.local_memory == before.local_memory then
    error(results[2], 0)
  end
  return kernels.fitted(context, work)
end

return kernels
