-- Objects that are written in Lua and behave like the userdata: read-only, with `:free()` and `<close>`.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"

---@class clua.Class
---@field methods table<string, function> each function that is assigned here becomes a method
---@field operators table<string, function> the same for metamethods, such as `__add`
---@field fields table<string, fun(object: any): any> the getter of each field
---@field new fun(state: table): any an object around its private state
---@field test fun(value: any): any the state, or nil if the value is of another type
---@field check fun(value: any): any the same, but another type is an error

---A state's `call` is what calling the object does.
---@param name string
---@param callable? boolean
---@return clua.Class
return function(name, callable)
  local states, methods, fields = setmetatable({}, {__mode = "k"}), {}, {}
  local meta = {__name = name, __metatable = "clua." .. name}
  local class = {methods = api.publisher(methods), operators = api.publisher(meta), fields = fields}
  core.methods[name], core.fields[name] = methods, fields

  function class.new(state)
    local object = setmetatable({}, meta)
    states[object] = state
    return object
  end

  function class.test(value)
    local state = states[value]
    if state == false then check.fail("this %s has been freed", name) end
    return state
  end

  function class.check(value)
    return class.test(value) or check.fail("expected the %s itself, got %s", name, core.describe(value))
  end

  function class.methods.free(object)
    if states[object] == nil then class.check(object) end
    states[object] = false
  end

  function meta.__index(object, key)
    return methods[key] or fields[key] and fields[key](object)
  end

  function meta.__newindex(_, key)
    check.fail("cannot set %s: the fields of this %s are read-only", core.describe(key), name)
  end

  function meta.__close(object) methods.free(object) end

  meta.__call = callable and core.wrap(name, function(object, ...) return class.check(object).call(...) end) or nil
  return class
end
