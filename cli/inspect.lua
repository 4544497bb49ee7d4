-- Tables as text for the prompt, abridged to about a screen.
local format = require "clua.array.format"
local layout = require "cli.layout"

local inspect = {}

local MOST_ENTRIES = 40 -- of one table's list, and of its other keys
local MOST_IN_ALL = 400
local DEEPEST = 6
local LONGEST_STRING = 60 -- bytes
local LARGEST_ARRAY = 12 -- elements; a larger one is only described, so it is not computed

---@class cli.Walk
---@field open table<table, boolean> the tables that the one in hand lies within
---@field room integer how many more entries may be shown

---Whether it is a table with no text of its own.
---@param value any
---@return boolean
local function is_plain(value)
  if type(value) ~= "table" then return false end
  local metatable = getmetatable(value)
  return metatable == nil or type(metatable) == "table" and not rawget(metatable, "__tostring")
end

---@param byte string
---@return string
local function escape(byte)
  return byte == "\n" and "\\n" or byte:find '["\\]' and "\\" .. byte or ("\\x%02x"):format(byte:byte())
end

---A literal that can send the terminal no command. A long string is cut between characters.
---@param text string
---@return string
local function string_text(text)
  local is_text = utf8.len(text) and not text:find "\xc2[\x80-\x9f]"
  local start = text:sub(1, LONGEST_STRING)
  if is_text and #start < #text then start = text:sub(1, utf8.offset(text, 0, LONGEST_STRING + 1) - 1) end
  local literal = '"' .. start:gsub(is_text and '[\0-\31\127"\\]' or '[\0-\31\127-\255"\\]', escape) .. '"'
  return #start < #text and ("%s... (%d bytes)"):format(literal, #text) or literal
end

---@param value any
---@return string
local function leaf_text(value)
  if type(value) == "string" then return string_text(value) end
  if getmetatable(value) ~= "clua.array" then return (tostring(value):match "[^\n]*") end
  if value.size > LARGEST_ARRAY then return "array " .. format.summary(value) end
  return (tostring(value):gsub("%s+", " "):gsub(" ([,}])", "%1"):gsub("{ ", "{"))
end

---Numbers and strings in their order, each kind together.
---@param a any
---@param b any
---@return boolean
local function precedes(a, b)
  if type(a) ~= type(b) then return type(a) < type(b) end
  return (type(a) == "number" or type(a) == "string") and a < b
end

---@param t table
---@return integer length of the list that it starts with
---@return any[] keys the others, in order
local function split_keys(t)
  local length, keys = 0, {}
  while rawget(t, length + 1) ~= nil do length = length + 1 end
  for key in pairs(t) do
    if math.type(key) ~= "integer" or key < 1 or key > length then keys[#keys + 1] = key end
  end
  table.sort(keys, precedes)
  return length, keys
end

---On one line if they fit. Otherwise short entries of a list share lines, and any others have their own.
---@param entries string[]
---@param is_list boolean
---@param indent string
---@return string
local function braced(entries, is_list, indent)
  local line, inner, room = table.concat(entries, ", "), indent .. "  ", layout.width()
  if not line:find "\n" and #inner + #line <= room then return "{" .. line .. "}" end
  local lines = {}
  for _, entry in ipairs(entries) do
    local last = lines[#lines]
    if is_list and last and not (last .. entry):find "[{\n]" and #last + #entry + 2 <= room then
      lines[#lines] = last .. " " .. entry .. ","
    else
      lines[#lines + 1] = inner .. entry .. ","
    end
  end
  return "{\n" .. table.concat(lines, "\n") .. "\n" .. indent .. "}"
end

---Adds the first of `count` entries, and says how many are left out.
---@param entries string[]
---@param count integer
---@param walk cli.Walk
---@param entry fun(k: integer): string
local function add_entries(entries, count, walk, entry)
  for k = 1, count do
    if k > MOST_ENTRIES or walk.room == 0 then
      table.insert(entries, ("... %d more"):format(count - k + 1))
      break
    end
    walk.room = walk.room - 1
    table.insert(entries, entry(k))
  end
end

---@param value any
---@param walk cli.Walk
---@param depth integer
---@return string
local function value_text(value, walk, depth)
  if not is_plain(value) then
    local printable, text = pcall(leaf_text, value) -- a freed array is not
    return printable and text or ("<%s>"):format(tostring(text):match "[^\n]*")
  end
  if walk.open[value] then return "<cycle>" end
  if depth == DEEPEST then return "{...}" end

  local entries, length, keys = {}, split_keys(value)
  walk.open[value] = true
  add_entries(entries, length, walk, function(k) return value_text(value[k], walk, depth + 1) end)
  add_entries(entries, #keys, walk, function(k)
    local key = keys[k]
    local is_name = type(key) == "string" and #key <= LONGEST_STRING and key:find "^[%a_][%w_]*$"
    local label = is_name and key or "[" .. value_text(key, walk, DEEPEST) .. "]"
    return label .. " = " .. value_text(value[key], walk, depth + 1)
  end)
  walk.open[value] = nil
  return braced(entries, #keys == 0, ("  "):rep(depth))
end

---The values, with text in place of each plain table.
---@param ... any
---@return any ...
function inspect.values(...)
  local values = table.pack(...)
  for k = 1, values.n do
    if is_plain(values[k]) then values[k] = value_text(values[k], {open = {}, room = MOST_IN_ALL}, 0) end
  end
  return table.unpack(values, 1, values.n)
end

return inspect
