-- Notes the last name that a script looked for in the module and did not find. Lua's error for calling it gives only
-- the last word, and a hint needs the table too.
local api = require "clua.base.api"
local cl = require "clua"

local misses = {}

local last_namespace, last_key

local watcher = {__index = function(namespace, key) last_namespace, last_key = namespace, key end}

function misses.watch()
  api.namespace_metatable = watcher
  for _, member in pairs(cl) do
    if type(member) == "table" and not getmetatable(member) then setmetatable(member, watcher) end
  end
  setmetatable(cl, watcher)
end

---@return string? prefix such as "cl." or "cl.fft."
---@return string? word
function misses.last()
  if type(last_key) ~= "string" then return nil end
  if last_namespace == cl then return "cl.", last_key end
  for name, member in pairs(cl) do
    if rawequal(member, last_namespace) then return "cl." .. name .. ".", last_key end
  end
end

return misses
