-- What Tab does at the prompt.
local catalog = require "cli.catalog"
local layout = require "cli.layout"

local complete = {}

local KEYWORDS = "break else elseif false function local repeat return then true until while"

---The value of `a.b.c`. Nothing is called but `__index`.
---@param path string
---@param globals table
---@return any
local function resolve(path, globals)
  local value = globals
  for name in path:gmatch "[^.]+" do value = value[name] end
  return value
end

---Adds the keys of a table, and of the tables that it inherits from.
---@param names table<string, boolean>
---@param value any
---@param methods_only boolean
local function add_keys(names, value, methods_only)
  local seen = {}
  while value ~= nil and not seen[value] do
    seen[value] = true
    for key, member in pairs(type(value) == "table" and value or {}) do
      local is_name = type(key) == "string" and key:find "^[%a_][%w_]*$"
      if is_name and (type(member) == "function" or not methods_only) then names[key] = true end
    end
    local metatable = getmetatable(value)
    value = type(metatable) == "table" and rawget(metatable, "__index") or nil
  end
end

---@param path string what stands before the word: empty, or such as "cl.fft." or "a:"
---@param globals table
---@return table<string, boolean>
local function names_after(path, globals)
  local names, separator = {}, path:sub(-1)
  local found, owner = pcall(resolve, path:sub(1, -2), globals)
  if not found then return names end
  local class = catalog.class_of(owner)
  if class then
    for _, name in ipairs(catalog.members(class .. separator)) do names[name] = true end
  else
    add_keys(names, owner, separator == ":")
  end
  for keyword in (path == "" and KEYWORDS or ""):gmatch "%a+" do names[keyword] = true end
  return names
end

---@param words string[] in order
---@return string
local function common_start(words)
  local first, last, length = words[1], words[#words], 0
  while length < #first and first:byte(length + 1) == last:byte(length + 1) do length = length + 1 end
  return first:sub(1, length)
end

---@param line string up to the cursor
---@param globals table
---@return string? insertion
---@return string? choices to list, when there is nothing to insert
function complete.line(line, globals)
  if line == "" or line:find "%s$" then return "  " end
  local path, word = line:match "[%w_.:]*$":gsub("^.*%.%.", ""):match "^(.-)([%w_]*)$"
  -- After `f(x):` or a string the owner is unknown: it would have to be computed.
  if path:find "^[.:]" then return nil end
  local words = {}
  for name in pairs(names_after(path, globals)) do
    if name:sub(1, #word) == word then words[#words + 1] = name end
  end
  if #words == 0 then return nil end
  table.sort(words)
  local insertion = common_start(words):sub(#word + 1)
  if insertion ~= "" or #words == 1 then return insertion end
  return nil, layout.columns(words)
end

return complete
