-- cl.compile: a recording for each signature, and their replay.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local record = require "clua.functions.record"
local tracing = require "clua.functions.tracing"

local MOST_RECORDINGS = 32

---@class clua.Compiled
---@field f function
---@field recordings table<string, clua.Recording>
---@field count integer of those
---@field calls integer

---@param self clua.Compiled
local function forget_oldest(self)
  local oldest
  for key, recording in next, self.recordings do
    if not oldest or recording.used < self.recordings[oldest].used then oldest = key end
  end
  self.recordings[oldest].handle:free()
  self.recordings[oldest], self.count = nil, self.count - 1
end

---@param self clua.Compiled
---@param fixed? table<integer, true>
---@param ... any
---@return clua.Recording
local function add_recording(self, fixed, ...)
  if #select(2, core.signature(fixed, ...)) == 0 then cl.current() end -- or the function would change its own key
  local key, arrays, tables, objects = core.signature(fixed, ...)
  local recording = record(self.f, table.pack(...), {arrays = arrays, tables = tables or {}})
  recording.objects = objects
  if self.count == MOST_RECORDINGS then forget_oldest(self) end
  self.recordings[key --[[@as string]]], self.count = recording, self.count + 1
  return recording
end

---@param recording clua.Recording
---@param call clua.Replayed
---@return any ...
local function conclude(recording, call)
  for _, action in ipairs(recording.after) do action() end
  for _, edit in ipairs(recording.edits) do rawset(call.tables[edit.table], edit.key(call), edit.value(call)) end
  local results = {}
  for k = 1, recording.results.n do results[k] = recording.results[k](call) end
  return table.unpack(results, 1, recording.results.n)
end

---A recording takes each array to have memory of its own. Where that would lose a write or a view, the function is
---recorded again with that very memory.
---@param self clua.Compiled
---@param fixed? table<integer, true>
---@param ... any
---@return any ...
local function run(self, fixed, ...)
  local key, arrays, tables = core.signature(fixed, ...)
  if not key then return self.f(...) end
  local recording = self.recordings[key] or add_recording(self, fixed, ...)
  self.calls = self.calls + 1
  recording.used = self.calls
  for k = 1, #recording.before do recording.before[k]() end
  local outputs, shared = core.replay(recording.handle, arrays)
  if not outputs then
    fixed = fixed or {}
    fixed[core.identity(arrays[shared])] = true
    return run(self, fixed, ...)
  end
  if recording.gives_outputs then return table.unpack(outputs) end
  return conclude(recording, {arrays = arrays, tables = tables or {}, outputs = outputs, made = {}})
end

---@param f any
---@return function
function api.functions.compile(f)
  local self = {f = check.callable(f, "f"), recordings = {}, count = 0, calls = 0}
  return core.wrap("compile", function(...)
    if tracing.symbolic or tracing.recorded or tracing.in_loop then return f(...) end
    return run(self, nil, ...)
  end)
end
