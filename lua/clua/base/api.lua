-- Publishing functions written in Lua. Each is entered through the same gate as the C functions, so it refuses
-- surplus arguments, and its errors carry its name and the user's line.
--
--     function api.methods.var(a, options) ... end   -- cl.var(a) and a:var()
--     function api.functions.eye(n, options) ... end -- cl.eye(n)
--     local fft = api.namespace "fft"
--     function fft.fftfreq(n, options) ... end       -- cl.fft.fftfreq(n)
local cl = require "clua"
local core = require "clua.core"

local api = {}

---A table whose every new field is published in each of the targets.
---@param ... table
---@return table<string, function>
function api.publisher(...)
  local targets = {...}
  return setmetatable({}, {
    __newindex = function(_, name, body)
      local gated = core.wrap(name, body)
      for _, target in ipairs(targets) do target[name] = gated end
    end,
  })
end

---@param name string
---@return table<string, function>
function api.namespace(name)
  cl[name] = cl[name] or {}
  return api.publisher(cl[name])
end

api.functions = api.publisher(cl)
api.methods = api.publisher(cl, core.methods.array)

return api
