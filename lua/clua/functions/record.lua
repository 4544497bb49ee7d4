-- Running a function on stand-ins for its arguments, and noting how to rebuild what it returned.
local check = require "clua.base.check"
local core = require "clua.core"
local tracing = require "clua.functions.tracing"

---The arrays and the tables among a call's arguments, each once.
---@class clua.Given
---@field arrays clua.Array[]
---@field tables table[]

---What one call has to rebuild its results from.
---@class clua.Replayed: clua.Given
---@field outputs clua.Array[] from the replay
---@field made table<any, table>

---@alias clua.Builder fun(call: clua.Replayed): any

---@class clua.Recording: clua.Recorded
---@field handle clua.core.Recording
---@field results table clua.Builders, as from table.pack
---@field edits {table: integer, key: clua.Builder, value: clua.Builder}[] what it set in its arguments' tables
---@field gives_outputs boolean whether a call has only to return the replay's outputs
---@field objects? any[] those that its key names
---@field used? integer when it last was

---@class clua.Recorder
---@field builders table<any, clua.Builder> for the arrays and tables that have been met
---@field outputs clua.Array[]

---A key is what it was, unless it stands for an argument or is a result.
---@param self clua.Recorder
---@param key any
---@return clua.Builder
local function key_builder(self, key)
  return self.builders[key] or function() return key end
end

---@param self clua.Recorder
---@param value any
---@return clua.Builder
local function builder_for(self, value)
  if self.builders[value] then return self.builders[value] end
  if check.is_array(value) then
    local place, is_number = #self.outputs + 1, core.is_number(value)
    self.outputs[place] = value
    self.builders[value] = function(call) return is_number and call.outputs[place]:item() or call.outputs[place] end
  elseif check.is_container(value) then
    local entries, meta = {}, getmetatable(value)
    self.builders[value] = function(call)
      if call.made[entries] then return call.made[entries] end
      local made = {}
      call.made[entries] = made
      for key, build in next, entries do made[key(call)] = build(call) end
      return setmetatable(made, meta)
    end
    for key, entry in next, value do entries[key_builder(self, key)] = builder_for(self, entry) end
  end
  return self.builders[value] or function() return value end
end

---Copies of the arguments' tables, with the proxies in place of their arrays.
---@param self clua.Recorder
---@param given clua.Given
---@param proxies clua.Array[]
---@return table<any, any> stand_ins by what they stand for
---@return table[] contents what each copy starts with
local function make_stand_ins(self, given, proxies)
  local stand_ins, contents = {}, {}
  for k, proxy in ipairs(proxies) do
    stand_ins[given.arrays[k]] = proxy
    self.builders[proxy] = function(call) return call.arrays[k] end
  end
  for k, original in ipairs(given.tables) do
    stand_ins[original], contents[k] = {}, {}
    self.builders[stand_ins[original]] = function(call) return call.tables[k] end
  end
  for k, original in ipairs(given.tables) do
    for key, value in next, original do contents[k][stand_ins[key] or key] = stand_ins[value] or value end
    for key, value in next, contents[k] do stand_ins[original][key] = value end
    setmetatable(stand_ins[original], getmetatable(original))
  end
  return stand_ins, contents
end

---@param self clua.Recorder
---@param edits table[]
---@param place integer of the table among the arguments'
---@param before table
---@param after table
local function add_edits(self, edits, place, before, after)
  local keys = {}
  for key in next, before do keys[key] = true end
  for key in next, after do keys[key] = true end
  for key in next, keys do
    if not rawequal(rawget(after, key), before[key]) then
      edits[#edits + 1] = {table = place, key = key_builder(self, key), value = builder_for(self, rawget(after, key))}
    end
  end
end

local Stopper = {}

---@param stopper {handle: clua.core.Recording}
function Stopper.__close(stopper)
  core.stop_recording(stopper.handle)
end

---@param f function
---@param arguments table as from table.pack
---@param given clua.Given
---@return clua.Recording
return function(f, arguments, given)
  local recording = {handle = core.recording(), before = {}, after = {}, notes = {}, edits = {}}
  local _ <close> = setmetatable({handle = recording.handle}, Stopper)
  local _ <close> = tracing.set("symbolic", true)
  local _ <close> = tracing.set("recorded", recording)
  local self = {builders = {}, outputs = {}}
  local stand_ins, contents = make_stand_ins(self, given, core.start_recording(recording.handle, given.arrays))
  for k = 1, arguments.n do arguments[k] = stand_ins[arguments[k]] or arguments[k] end

  local results, are_outputs = table.pack(f(table.unpack(arguments, 1, arguments.n))), true
  for k = 1, results.n do
    local result = results[k]
    results[k] = builder_for(self, result)
    are_outputs = are_outputs and #self.outputs == k and self.outputs[k] == result and not core.is_number(result)
  end
  for k, original in ipairs(given.tables) do add_edits(self, recording.edits, k, contents[k], stand_ins[original]) end
  recording.results, recording.gives_outputs = results, are_outputs and #recording.after + #recording.edits == 0
  core.finish_recording(recording.handle, self.outputs)
  return recording
end
