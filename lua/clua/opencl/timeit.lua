-- Timing a function together with the device work that it leaves behind.
local cl = require "clua"
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"

local LEAST_RUNS, MOST_RUNS, ENOUGH_SECONDS = 5, 1000, 0.2
local BATCH = 1024 -- arrays, few enough for Lua's stack

---The arrays and the events in a table, to any depth.
---@param root table
---@return clua.Array[]
---@return clua.Event[]
local function gather(root)
  local arrays, events, tables, seen = {}, {}, {root}, {}
  while #tables > 0 do
    for _, value in next, table.remove(tables) do
      local list = check.is_array(value) and arrays or check.is(value, "clua.event") and events
        or type(value) == "table" and tables
      if list and not seen[value] then list[#list + 1], seen[value] = value, true end
    end
  end
  return arrays, events
end

---@param ... any what the function returned
local function await(...)
  local arrays, events = gather {...}
  for first = 1, #arrays, BATCH do cl.eval(table.unpack(arrays, first, math.min(first + BATCH - 1, #arrays))) end
  for _, array in ipairs(arrays) do array.context:finish() end
  cl.wait(events)
  cl.sync()
end

---@param body function
---@return number
local function seconds_of(body)
  local start = cl.clock()
  await(body())
  return cl.clock() - start
end

---@param body function
---@return number
function api.functions.timeit(body)
  if type(body) ~= "function" then check.fail("expected a function, got %s", core.describe(body)) end
  seconds_of(body) -- builds its kernels, and drains the work before it
  local times, total = {}, 0.0
  while #times < LEAST_RUNS or (#times < MOST_RUNS and total < ENOUGH_SECONDS) do
    times[#times + 1] = seconds_of(body)
    total = total + times[#times]
  end
  table.sort(times)
  return (times[(#times + 1) // 2] + times[#times // 2 + 1]) / 2
end
