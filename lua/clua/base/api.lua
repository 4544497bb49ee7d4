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
      for _, target in ipairs(targets) do rawset(target, name, gated) end
    end,
  })
end

---@param name string
---@return table<string, function>
function api.namespace(name)
  cl[name] = cl[name] or {}
  return api.publisher(cl[name])
end

---Makes the namespace `cl[name]`, which every file of lua/clua/<name>/ fills when it is first looked into. Start-up
---then pays nothing for it.
---@param name string
function api.defer(name)
  local namespace, waiting = {}, {}
  local function require_all()
    for _, path in ipairs(core.embedded_paths(("lua/clua/%s/"):format(name))) do
      require((path:match "^lua/(.*)%.lua$":gsub("/", ".")))
    end
  end
  local function filled()
    setmetatable(namespace, nil)
    local loaded, problem = pcall(require_all)
    if loaded then return namespace end
    setmetatable(namespace, waiting)
    error(problem, 0)
  end
  function waiting.__index(_, key) return filled()[key] end
  function waiting.__newindex(_, key, value) filled()[key] = value end
  function waiting.__pairs() return next, filled() end
  cl[name] = setmetatable(namespace, waiting)
end

api.functions = api.publisher(cl)
api.methods = api.publisher(cl, core.methods.array)

return api
