-- Finds everything that a script can call: the module's functions, and each object's methods, fields and operators.
local cl = require "clua"
local values = require "spec.misuse.values"

-- How a script reaches each metamethod of `a`. `false` is for what it cannot call.
local syntax = {
  __index = "return a[b]", __newindex = "a[b] = c", __call = "return a(select(2, ...))", __len = "return #a",
  __unm = "return -a", __bnot = "return ~a", __tostring = "return tostring(a)", __close = "local _ <close> = a",
  __pairs = "local step, state = pairs(a) return step(state, b)", __gc = false, __name = false, __metatable = false,
}
local operators = {
  __add = "+", __sub = "-", __mul = "*", __div = "/", __idiv = "//", __mod = "%", __pow = "^", __band = "&",
  __bor = "|", __bxor = "~", __shl = "<<", __shr = ">>", __lt = "<", __le = "<=", __eq = "==", __concat = "..",
}

local function private_module()
  for _, value in pairs(debug.getregistry()) do
    if type(value) == "table" and rawget(value, "clua") == cl and value["clua.core"] then return value["clua.core"] end
  end
end

local targets, seen = {}, {}

-- `self` is the source of the first argument to start from. It is `fixed` if the syntax needs that kind of object.
local function add(name, body, f, self, fixed)
  local call = assert(load("local a, b, c = ... " .. body, "=script", "t", setmetatable({f = f}, {__index = _G})))
  local frees = name:find "free$" or name:find "__close$"
  targets[#targets + 1] = {name = name, call = call, self = self, fixed = fixed, frees = frees}
end

local function add_functions(prefix, namespace, self)
  for key, value in pairs(namespace) do
    if type(value) == "table" then
      add_functions(prefix .. key .. ".", value)
    elseif type(value) == "function" and not seen[value] then
      seen[value] = not self
      add(prefix .. key, "return f(...)", value, self)
    end
  end
end

local function add_metamethods(label, source, meta)
  for event in pairs(meta) do
    local name, operator = label .. " " .. event, operators[event]
    if operator then
      add(name, "return a " .. operator .. " b", nil, source, true)
      add(name .. " reflected", "return b " .. operator .. " a", nil, source, true)
    elseif syntax[event] ~= false then
      add(name, assert(syntax[event], event), nil, source, true)
    end
  end
end

add_functions("cl.", cl)
local core = private_module()
for _, source in ipairs(values.objects) do
  local meta = debug.getmetatable(values.make(source))
  local class = meta.__metatable:match "^clua%.(.*)"
  local label = class .. (source:match '"(%.%a)$' or "")
  add_functions(label .. ":", core.methods[class], source)
  for field in pairs(core.fields[class]) do add(label .. "." .. field, "return a." .. field, nil, source, true) end
  add_metamethods(label, source, meta)
end
table.sort(targets, function(a, b) return a.name < b.name end)
return targets
