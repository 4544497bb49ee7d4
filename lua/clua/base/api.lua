-- Publishing functions written in Lua. Each is entered through the same wrapper as the C functions, so it refuses
-- surplus arguments, and its errors carry its name and the user's line.
--
--     function api.methods.var(a, options) ... end   -- cl.var(a) and a:var()
--     function api.functions.eye(n, options) ... end -- cl.eye(n)
--     local fft = api.namespace "fft"
--     function fft.fftfreq(n, options) ... end       -- cl.fft.fftfreq(n)
local cl = require "clua"
local core = require "clua.core"

local api = {}

---What a namespace gets once it is filled. Only the clua program sets it, to learn of missing names.
---@type table?
api.namespace_metatable = nil

---For each table, the names that `api.autoload` has put in it: false until their file gives the function.
---@type table<table, table<string, function|false>>
local autoloaded = {}

---A table whose every new field is published in each of the targets.
---@param ... table
---@return table<string, function>
function api.publisher(...)
  local targets = {...}
  return setmetatable({}, {
    home = targets[1],
    __newindex = function(_, name, body)
      local wrapped, loaded = core.wrap(name, body), autoloaded[targets[1]]
      if loaded and loaded[name] ~= nil then
        loaded[name] = wrapped
      else
        for _, target in ipairs(targets) do rawset(target, name, wrapped) end
      end
    end,
  })
end

---Publishes functions whose file is loaded when one of them is first called. The file defines them as any other does.
---@param module string
---@param publisher table<string, function> such as `api.methods`
---@param names string separated by spaces
function api.autoload(module, publisher, names)
  local home = getmetatable(publisher).home
  local loaded = autoloaded[home] or {}
  autoloaded[home] = loaded
  for name in names:gmatch "%S+" do
    publisher[name] = function(...)
      if not loaded[name] then require(module) end
      return loaded[name](...)
    end
    loaded[name] = false
  end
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
function api.autoload_namespace(name)
  local namespace, waiting = {}, {}
  local function require_all()
    for _, path in ipairs(core.embedded_paths(("lua/clua/%s/"):format(name))) do
      require((path:match "^lua/(.*)%.lua$":gsub("/", ".")))
    end
  end
  local function filled()
    setmetatable(namespace, nil)
    local loaded, problem = pcall(require_all)
    if loaded then return setmetatable(namespace, api.namespace_metatable) end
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
