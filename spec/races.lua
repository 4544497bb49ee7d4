-- Launches every kernel of kernels/ at ragged sizes, for races_spec.lua. Each file of spec/races/ returns cases by
-- name, and each case must give the same in a GPU's shape as in a CPU's.
--
-- usage: clua spec/races.lua SUBJECT...
local cl = require "clua"

local function run(case, tuning)
  cl.configure {tuning = tuning}
  local results = {case()}
  for k, result in ipairs(results) do results[k] = type(result) == "userdata" and result:tobytes() or result end
  return results
end

for _, subject in ipairs(arg) do
  for name, case in pairs(require("spec.races." .. subject)) do
    local want = run(case, "cpu")
    for k, got in ipairs(run(case, "gpu")) do assert(got == want[k], name .. ": result " .. k .. " differs") end
  end
end
