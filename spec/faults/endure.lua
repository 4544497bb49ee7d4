-- Checks that long runs hold no more in their second half than in their first, left to the collector.
--
-- usage: shimmed spec/faults/endure.lua [RUN STEPS]..., from the project's root
local cl = require "clua"
local shim = require "shim"

local KB, MB = 1 << 10, 1 << 20
local runs = {}

-- Each returns its step, and may return a check of the outcome.
function runs.loop()
  local chain, field, total = cl.zeros(64, "int32"), cl.zeros({4, 16}, "int32"), 0
  local count, bump = cl.zeros(1, "int32"), cl.program "kernel void bump(global int *n) { ++*n; }".bump
  return function(step)
    chain = chain + 1
    field:assign(field + 1)
    bump(1, count)
    if step % 100 == 0 then
      local reader = field * 2
      field[{1, 1}] = step
      total = total + reader:sum() // 128 - step + 100
    end
  end, function(steps)
    return chain[64] == steps and field[{4, 16}] == steps and count[1] == steps and total == steps // 100 * 100
  end
end

-- The bits of the step choose the operations, so no two steps share a kernel.
local function new_expression(a, step)
  local x, want = a, 1
  for bit = 0, 15 do
    if step >> bit & 1 == 1 then x, want = x + a, want + 1 else x, want = x - a, want - 1 end
  end
  return x, want
end

function runs.expressions()
  local a = cl.array({1}, "int32")
  return function(step) assert(#cl.explain((new_expression(a, step))) > 0) end
end

-- Only a first half of over 1024 steps fills the kernel cache.
function runs.kernels()
  cl.configure {cache_dir = "off"}
  local a = cl.array({1}, "int32")
  return function(step)
    local x, want = new_expression(a, step)
    assert(x:item() == want)
  end, function(steps) return cl.stats().programs >= steps and shim.held "clCreateKernel" <= 1024 end
end

function runs.snippets()
  cl.configure {cache_dir = "off"}
  local a = cl.array({1}, "int32")
  return function(step)
    local shift = cl.ufunc(("int shift(int x) { return x + %d; }"):format(step))
    assert(#cl.explain(shift(a)) > 0)
  end
end

function runs.programs()
  cl.configure {cache_dir = "off"}
  local a = cl.array({0}, "int32")
  return function(step)
    cl.program(("kernel void set(global int *n) { *n = %d; }"):format(step)).set(1, a)
    assert(a:item() == step)
  end
end

-- A context keeps 128.
function runs.plans()
  local rows = cl.ones({1 << 14, 4}, "complex64"):eval()
  return function(step)
    local spectrum <close> = cl.fft.fft(rows[{{1, step}}]) -- freed, since each is larger than the last
    assert(spectrum[{step, 1}].re == 4)
  end
end

-- How far each may grow, by its peak while running and by what is left after a collection.
local gauges = {
  {name = "events", slack = 4, read = function() return shim.held "clEnqueue" end},
  {name = "OpenCL objects", slack = 8, read = function() return shim.held "cl" end},
  {name = "allocations", slack = 256, read = function() return shim.held "" - shim.held "cl" end},
  {name = "device bytes", slack = KB, read = function() return cl.stats().live_bytes end},
  {name = "Lua's bytes", slack = 256 * KB, read = function() return math.floor(collectgarbage "count" * KB) end},
  {name = "host bytes", slack = 4 * MB, read = shim.heap, has_compiler = true},
}

local function run_half(step, first, last)
  local peak, left, interval = {}, {}, (last - first) // 499 + 1
  for k = first, last do
    step(k)
    for g, gauge in ipairs(k % interval == 0 and gauges or {}) do peak[g] = math.max(peak[g] or 0, gauge.read()) end
  end
  for _ = 1, 3 do collectgarbage() end
  cl.current():trim()
  cl.sync()
  for g, gauge in ipairs(gauges) do left[g] = gauge.read() end
  return peak, left
end

local function endure(name, steps)
  cl.use(cl.context())
  local step, check = runs[name]()
  local early_peak, early_left = run_half(step, 1, steps // 2)
  local compiles = cl.stats().compiles
  local peak, left = run_half(step, steps // 2 + 1, steps)
  local flat = true
  print(("%s, %d steps:"):format(name, steps))
  for g, gauge in ipairs(gauges) do
    local grows = left[g] > early_left[g] + gauge.slack or peak[g] > 1.5 * early_peak[g] + gauge.slack
    if gauge.has_compiler and cl.stats().compiles > compiles then grows = false end -- the driver's, so only shown
    print(("  %-15s peak %d then %d, left %d then %d%s"):format(
      gauge.name, early_peak[g], peak[g], early_left[g], left[g], grows and ": GROWS" or ""))
    flat = flat and not grows
  end
  assert(not check or check(steps), name .. " gave a wrong result")
  return flat
end

local words, flat = {...}, true
for k = 1, #words, 2 do flat = endure(words[k], math.tointeger(words[k + 1])) and flat end
assert(flat, "something grows")
