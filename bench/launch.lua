-- The cost of a launch with five arguments, from Lua, replayed by a compiled function, and from C, taken in turns:
--
--     cmake --build build --target bench_launch && build/clua bench/launch.lua [build/bench_launch]
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local shell = require "shell"

local SOURCE = [[
kernel void blend(global float *out, global const float *x, global const float *y, float scale, int step) {
  size_t i = get_global_id(0);
  out[i] = scale * x[i] + y[i] + step;
}]]
local ITEMS, LAUNCHES, TURNS = 256, 10000, 3
local REPLAYED = {1, 10, 100}

local program, device = cl.program(SOURCE), cl.current().device.name
local out, x, y = cl.zeros(ITEMS), cl.zeros(ITEMS), cl.zeros(ITEMS)

local function from_lua()
  return cl.timeit(function()
    for step = 1, LAUNCHES do program.blend(ITEMS, out, x, y, 0.5, step) end
  end) / LAUNCHES
end

---@param launches integer in each call
local function replayed(launches)
  local blend = cl.compile(function(into, a, b)
    for step = 1, launches do program.blend(ITEMS, into, a, b, 0.5, step) end
  end)
  return cl.timeit(function()
    for _ = 1, LAUNCHES // launches do blend(out, x, y) end
  end) / LAUNCHES
end

local function from_c()
  local command = shell.command(arg[1] or "build/bench_launch", device, SOURCE, tostring(LAUNCHES))
  local pipe <close> = assert(io.popen(command))
  local with_event, without = pipe:read("n", "n")
  return assert(with_event, "bench_launch did not run"), without
end

local lua, c, bare, replays = math.huge, math.huge, math.huge, {}
for _ = 1, TURNS do
  local with_event, without = from_c()
  lua, c, bare = math.min(lua, from_lua()), math.min(c, with_event), math.min(bare, without)
  for k, launches in ipairs(REPLAYED) do replays[k] = math.min(replays[k] or math.huge, replayed(launches)) end
end
print(device)
print(("Lua                %6.2f us"):format(lua * 1e6))
print(("C                  %6.2f us   Lua / C = %.2f"):format(c * 1e6, lua / c))
print(("C with no event    %6.2f us   Lua / C = %.2f"):format(bare * 1e6, lua / bare))
for k, launches in ipairs(REPLAYED) do
  print(("Replay of %-3d      %6.2f us   %+.2f us over C with no event"):format(launches, replays[k] * 1e6,
    (replays[k] - bare) * 1e6))
end
