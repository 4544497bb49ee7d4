-- Timing a function together with the device work that it leaves behind.
local cl = require "clua"
local api = require "clua.api"
local check = require "clua.check"
local core = require "clua.core"

local LEAST_RUNS, MOST_RUNS, ENOUGH_SECONDS = 5, 1000, 0.2

---Sorts the arrays and events in a value, to any depth of tables, into `found`.
---@param value any
---@param found {arrays: clua.Array[], events: clua.Event[], seen: table<table, true>}
local function gather(value, found)
  if check.is_array(value) then
    found.arrays[#found.arrays + 1] = value
  elseif check.is(value, "clua.event") then
    found.events[#found.events + 1] = value
  elseif type(value) == "table" and not found.seen[value] then
    found.seen[value] = true
    for _, inner in next, value do gather(inner, found) end
  end
end

---@param ... any what the function returned
local function await(...)
  local found = {arrays = {}, events = {}, seen = {}}
  gather({...}, found)
  cl.eval(table.unpack(found.arrays))
  for _, array in ipairs(found.arrays) do array.context:finish() end
  cl.wait(found.events)
  cl.sync()
end

---@param body function
---@return number
local function seconds_of(body)
  local start = core.seconds()
  await(body())
  return core.seconds() - start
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
