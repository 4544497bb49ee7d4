-- The OpenCL C functions that draw one random value from a seed, a stream and a position, by name.
local core = require "clua.core"
local template = require "clua.base.template"

local samplers = {}

for _, kind in ipairs {"uniform32", "uniform64", "normal32", "normal64", "below", "bits64"} do
  local name = "random_" .. kind
  samplers[name] = core.snippet {source = "#include <clua/random.h>\n", name = name, cost = 64}
end

-- These are plain arithmetic, so what is decided with them is the same on every device.
local log = template("kernels/lib/cpu_log.cl", {clua_log = "random_log"}, {name = "random_log"})
local exp = template("kernels/lib/cpu_exp.cl", {clua_exp = "random_exp"}, {name = "random_exp", needs = log})

---@param file string of kernels/lib/random/
---@param name string
---@param cost integer
---@param needs clua.core.Snippet
local function define(file, name, cost, needs)
  local source = core.embedded("kernels/lib/random/" .. file)
  samplers[name] = core.snippet {source = source, name = name, cost = cost, needs = needs}
end

define("draws.cl", "random_exponential32", 64, exp)
define("draws.cl", "random_exponential64", 128, exp)
local draws = samplers.random_exponential32
define("counts.cl", "random_poisson", 512, draws)
define("counts.cl", "random_binomial", 512, draws)
define("distinct.cl", "random_distinct", 1024, draws)
for bits, real in pairs {[32] = "float", [64] = "double"} do
  local name = "random_gamma" .. bits
  samplers[name] = template("kernels/lib/random/gamma.cl", {REAL = real, BITS = bits},
    {name = name, cost = 256, needs = draws})
end

return samplers
