-- The functions of kernels/lib/random/.
local cl = require "clua"

local cases = {}

function cases.distributions()
  local rng, means = cl.random.generator(1), cl.array {0.01, 4, 50, 1e12}
  local results = {rng:poisson({9, 4}, means), rng:binomial(37, 60, 0.7), rng:gamma(37, 0.3), rng:exponential(37),
    rng:choice(37, 100001, {replace = false})}
  cl.eval(table.unpack(results))
  return table.unpack(results)
end

return cases
