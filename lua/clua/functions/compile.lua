-- cl.compile: a recording for each signature, and their replay.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local record = require "clua.functions.record"
local signature_of = require "clua.functions.signature"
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
---@param arguments table
---@param signature clua.Signature
---@return clua.Recording
local function find_recording(self, arguments, signature)
  local recording = self.recordings[signature.key]
  if not recording then
    recording = record(self.f, arguments, signature)
    if self.count == MOST_RECORDINGS then forget_oldest(self) end
    local key = signature_of(arguments, signature.fixed).key or signature.key -- the driver may have started since
    self.count = self.count + (self.recordings[key] and 0 or 1)
    self.recordings[key] = recording
  end
  self.calls = self.calls + 1
  recording.used = self.calls
  return recording
end

---@param recording clua.Recording
---@param call clua.Replayed
---@return any ...
local function conclude(recording, call)
  for _, action in ipairs(recording.after) do action() end
  for _, edit in ipairs(recording.edits) do rawset(call.signature.tables[edit.table], edit.key, edit.value(call)) end
  local results = {}
  for k = 1, recording.results.n do results[k] = recording.results[k](call) end
  return table.unpack(results, 1, recording.results.n)
end

---A recording takes each array to have memory of its own. Where that would lose a write, the function is recorded
---again with that very memory.
---@param self clua.Compiled
---@param arguments table
---@param fixed? table<integer, true>
---@return any ...
local function run(self, arguments, fixed)
  local signature = signature_of(arguments, fixed)
  if not signature.key then return self.f(table.unpack(arguments, 1, arguments.n)) end
  local recording = find_recording(self, arguments, signature)
  for _, action in ipairs(recording.before) do action() end
  local arrays, shared = core.replay(recording.handle, signature.arrays)
  if arrays then return conclude(recording, {signature = signature, arrays = arrays, made = {}}) end
  fixed = fixed or {}
  fixed[core.identity(signature.arrays[shared])] = true
  return run(self, arguments, fixed)
end

---@param f any
---@return function
function api.functions.compile(f)
  local self = {f = check.callable(f, "f"), recordings = {}, count = 0, calls = 0}
  return core.wrap("compile", function(...)
    if tracing.symbolic or tracing.recorded or tracing.in_loop then return f(...) end
    return run(self, table.pack(...))
  end)
end
