-- Timing, test data and the device's floor, for every benchmark.
local cl = require "clua"

local measure = {}

measure.on_gpu = cl.current().device.type == "gpu"

---The median seconds of one call of `work` over 7 warm runs of `steps` calls, waiting included.
---@param work fun(): any
---@param steps? integer
---@return number
function measure.seconds(work, steps)
  steps = steps or 1
  return cl.timeit(function()
    for _ = 2, steps do work():eval() end
    return work()
  end) / steps
end

local rng = cl.random.generator(1)

---Uniform float32 values in [0, 1), in memory.
---@param shape integer|integer[]
---@return clua.Array
function measure.uniform(shape)
  return rng:uniform(shape):eval()
end

local STREAM = [[
kernel void stream(global float4 *out, global const float4 *a, global const float4 *b, int run) {
    const size_t first = get_global_id(0) * run;
    for (size_t i = first; i < first + run; i++) out[i] = a[i] * 2.5f + b[i];
}]]

---The bytes a second that a hand-written kernel moves over arrays of `n` floats, a power of two.
---@param n integer
---@return number
function measure.bandwidth(n)
  local stream = cl.program(STREAM).stream
  local out <close> = cl.empty(n)
  local a <close> = measure.uniform(n)
  local b <close> = measure.uniform(n)
  local run = measure.on_gpu and 1 or math.min(n // 4, 4096)
  local size = {global = n // 4 // run, group = measure.on_gpu and 256 or 1}
  return 3 * a.nbytes / cl.timeit(function() stream(size, out, a, b, run) end)
end

---Reads `--name=value` options over their defaults, and the other arguments as a list.
---@param arguments string[]
---@param defaults table<string, string>
---@return table<string, string>
---@return string[]
function measure.options(arguments, defaults)
  local words = {}
  for _, argument in ipairs(arguments) do
    local name, value = argument:match "^%-%-([%w-]+)=(.*)"
    if name and not defaults[name] or not name and argument:find "^%-" then error("unknown option " .. argument, 0) end
    if name then defaults[name] = value else words[#words + 1] = argument end
  end
  return defaults, words
end

return measure
