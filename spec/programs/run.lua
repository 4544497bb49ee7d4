-- usage: clua spec/programs/run.lua FIRST_SEED LAST_SEED, from the project's root
local check = require "spec.programs.check"

local passed, failed = 0, 0
for seed = tonumber(arg[1]), tonumber(arg[2]) do
  local problem = check(seed)
  if problem then print(problem) end
  passed, failed = passed + (problem and 0 or 1), failed + (problem and 1 or 0)
end
print(("seeds %s to %s: %d passed, %d failed"):format(arg[1], arg[2], passed, failed))
os.exit(failed == 0)
