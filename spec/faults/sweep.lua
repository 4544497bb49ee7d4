-- Fails each allocation and each OpenCL call of the cases in turn: once that call alone, and once all from there on.
-- Every trial must give the results of a run without faults, and end with an empty ledger.
--
-- usage: shimmed spec/faults/sweep.lua SAMPLE [CASE | KIND]..., from the project's root
-- SAMPLE is `all`, or how many calls to choose for each case and kind. The kinds are lua, malloc and opencl.
local cases = require "spec.faults.cases"
local shim = require "shim"

local sample = math.tointeger((...))
local named = {}
for _, word in ipairs {select(2, ...)} do named[word] = true end

-- Those of the words that are named, or all if none is.
local function choose(words)
  local chosen = {}
  for _, word in ipairs(words) do chosen[#chosen + 1] = named[word] and word or nil end
  return #chosen > 0 and chosen or words
end

local function sorted_keys(set)
  local keys = {}
  for key in pairs(set) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

local folder = io.popen "mktemp -d":read "l"
local _ <close> = setmetatable({}, {__close = function() os.execute(("rm -rf '%s'"):format(folder)) end})
local trials, defects = 0, 0

-- Returns the results and whether there was an error on the way, or nil and what is wrong.
local function trial(name, kind, first, last)
  trials = trials + 1
  shim.plan(kind, first, last)
  local ok, results = shim.isolate("spec/faults/trial.lua", name, folder, trials)
  local wrongs, call = shim.settle()
  if not ok then return nil, results end
  if wrongs > 0 then return nil, ("%d leaked or released twice, one from %s"):format(wrongs, call) end
  return results:sub(2), results:sub(1, 1) == "E"
end

local function inject(name, kind, first, last, want, tally)
  local results, raised = trial(name, kind, first, last)
  local _, hit = shim.progress()
  tally.faults, tally.errors = tally.faults + (hit and 1 or 0), tally.errors + (raised == true and 1 or 0)
  if results == want then return end
  defects = defects + 1
  print(("FAIL %s, %s call %d (%s)%s: %s"):format(
    name, kind, first, hit, last == math.maxinteger and " and on" or "", results and "wrong results" or raised))
end

-- Lua collects and asks again, so one failure takes two calls.
local function sweep(name, kind, want, tally)
  assert(trial(name, kind, 0, 0) == want, name .. " is not repeatable")
  local calls = shim.progress()
  for k = 1, math.min(sample or calls, calls) do
    local n = sample and math.random(calls) or k
    inject(name, kind, n, kind == "lua" and n + 1 or n, want, tally)
    inject(name, kind, n, math.maxinteger, want, tally)
  end
  return calls
end

-- PoCL shuts down with its last context, and is slow to start again.
local cl = require "clua"
local driver = cl.context()
shim.settle()

math.randomseed(1)
local kinds, tallies = choose {"lua", "malloc", "opencl"}, {}
for _, kind in ipairs(kinds) do tallies[kind] = {faults = 0, errors = 0} end
for _, name in ipairs(choose(sorted_keys(cases))) do
  local want, counts = assert(trial(name, "lua", 0, 0)), {}
  for k, kind in ipairs(kinds) do counts[k] = ("%5d %s"):format(sweep(name, kind, want, tallies[kind]), kind) end
  print(("%-10s %s"):format(name, table.concat(counts, " ")))
end
for _, kind in ipairs(kinds) do
  print(("%s: %d faults, of which %d gave errors"):format(kind, tallies[kind].faults, tallies[kind].errors))
end
print(("%d defects on %s"):format(defects, driver.device.name))
assert(defects == 0, "the sweep failed")
