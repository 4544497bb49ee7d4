-- Holds other shapes, dtypes and habits against the contiguous float32 case.
--
-- usage: clua bench/shapes.lua [--size=LOG2_N]
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local measure = require "measure"

local options = measure.options(arg, {size = measure.on_gpu and "28" or "24"})
local n = 1 << tonumber(options.size)
local side = math.floor(math.sqrt(n))
local a, b = measure.uniform(n), measure.uniform(n)

---Prints the bytes a second of each case, and its share of the first's.
---@param cases {[1]: string, [2]: number, [3]: fun(): any}[] name, traffic in float32 arrays of the full size, work
local function compare(cases)
  local base
  for _, case in ipairs(cases) do
    local rate = case[2] * 4 * n / measure.seconds(case[3])
    base = base or rate
    print(("%-32s %7.1f GB/s %4.0f%%"):format(case[1], rate / 1e9, 100 * rate / base))
  end
  print()
end

local function elementwise()
  local m, half = a[{{1, side * side}}]:reshape {side, side}, {{1, n // 2}}
  local bytes_a, bytes_b = a:view "uint8", b:view "uint8"
  local wide_a, wide_b = cl.eval(a[half]:astype "float64", b[half]:astype "float64")
  compare {
    {"a * k + b", 3, function() return a * 2.5 + b end},
    {"odd length", 3, function() return a[{{1, -2}}] * 2.5 + b[{{1, -2}}] end},
    {"one element in", 3, function() return a[{{2, -1}}] * 2.5 + b[{{2, -1}}] end},
    {"uint8", 3, function() return bytes_a * 3 + bytes_b end},
    {"float64", 3, function() return wide_a * 2.5 + wide_b end},
    {"row broadcast", 2, function() return m * 2.5 + m[1] end},
    {"column broadcast", 2, function() return m * 2.5 + m[1]:reshape {side, 1} end},
  }
end

local function sums()
  local tall, flat = a[{{1, n // 4 * 3}}]:reshape {-1, 3}, a[{{1, n // 4 * 3}}]:reshape {3, -1}
  compare {
    {"sum", 1, function() return a:sum() end},
    {"(n / 4, 3) along 1", 0.75, function() return tall:sum(1) end},
    {"(n / 4, 3) along 2", 1, function() return tall:sum(2) end},
    {"(3, n / 4) along 1", 1, function() return flat:sum(1) end},
    {"(3, n / 4) along 2", 0.75, function() return flat:sum(2) end},
  }
end

---@param label string
local function loops(label)
  local steps, part = 200, b[{{1, n // 16}}]
  local plain = cl.timeit(function()
    local x = part
    for _ = 1, steps do x = x * 0.5 + part end
    return x
  end)
  local in_place = cl.timeit(function()
    local x = part:copy()
    for _ = 1, steps do x:assign(x * 0.5 + part) end
    return x
  end)
  print(("x = x * k + b%-19s %7.2f times the same loop in place"):format(label, plain / in_place))
end

local function growth()
  local function work(count)
    local x, y = a[{{1, count}}], b[{{1, count}}]
    return function() return cl.sqrt(x * x + y * y) + 1 end
  end
  local function memory(count)
    collectgarbage()
    cl.current():trim()
    local before, _ <close> = cl.stats().live_bytes, work(count)():eval()
    return cl.stats().live_bytes + cl.stats().pooled_bytes - before
  end
  print(("\nTen times the data takes %.1f times the time and %.1f times the memory."):format(
    measure.seconds(work(n // 10 * 10)) / measure.seconds(work(n // 10)), memory(n // 10 * 10) / memory(n // 10)))
  print(("A fused expression takes %.3f times its result's bytes."):format(memory(n) / a.nbytes))
end

print(("%s, 2^%s float32\n"):format(cl.current().device.name, options.size))
elementwise()
sums()
loops ""
growth()
local heap = {} -- luacheck: ignore 241
while collectgarbage "count" < 100 * 1024 do heap[#heap + 1] = {#heap, "a row"} end
loops ", 100 MB heap"
