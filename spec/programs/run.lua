-- usage: clua spec/programs/run.lua FIRST_SEED LAST_SEED [SECONDS]
-- Run it from the project's root. It stops early after SECONDS.
local check = require "spec.programs.check"

local passed, failed, deadline = 0, 0, os.time() + (tonumber(arg[3]) or math.huge)
for seed = tonumber(arg[1]), tonumber(arg[2]) do
  if os.time() >= deadline then break end
  local problem = check(seed)
  if problem then print(problem) end
  passed, failed = passed + (problem and 0 or 1), failed + (problem and 1 or 0)
end
print(("from seed %s: %d passed, %d failed"):format(arg[1], passed, failed))
os.exit(failed == 0)
