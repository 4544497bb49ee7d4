-- Reads the LuaLS definitions in lua/meta/, the one source of `help` and docs/reference.md.
local reference = {}

---@class cli.Value a parameter, a result or a field
---@field name? string
---@field type string
---@field prose string

---@class cli.Entry
---@field kind "function"|"class"|"field"
---@field name string such as "cl.sum", "Buffer:read", "Array.shape" or "Buffer"
---@field prose string
---@field example? string lines of Lua, as they would be typed at the prompt
---@field signature string
---@field method? string the signature of the same function as an array's method
---@field type? string of a field
---@field parameters cli.Value[]
---@field results cli.Value[]

---@class cli.Area
---@field title string
---@field entries cli.Entry[]

---Splits an annotation's text after its type, which has spaces only in brackets or beside `|`, `:` and `,`.
---@param text string
---@return string type
---@return string rest
local function split_type(text)
  local depth = 0
  for at, character in text:gmatch "()([%[%]{}()<> ])" do
    if character ~= " " then
      depth = depth + (character:find "[%[{(<]" and 1 or -1)
    elseif depth == 0 and not text:sub(at - 1, at + 1):find "[|:,]" then
      return text:sub(1, at - 1), text:sub(at + 1)
    end
  end
  return text, ""
end

---@param name string?
---@param text string
---@return cli.Value
local function value(name, text)
  local type, prose = split_type(text)
  return {name = name, type = type:gsub("clua%.", ""), prose = prose:gsub("^[#@] *", "")}
end

---@param kind "function"|"class"|"field"
---@param name string
---@param text string prose, which may end with an example
---@return cli.Entry
local function new_entry(kind, name, text)
  local prose, example = text:match "^(.*)\n```lua\n(.*)\n```$"
  return {
    kind = kind, name = name, signature = name, prose = prose or text, example = example, parameters = {}, results = {},
  }
end

---@param name string
---@param field cli.Value
---@return cli.Entry
local function field_entry(name, field)
  local entry = new_entry("field", name, field.prose)
  entry.type = field.type
  return entry
end

---@param notes string[] the `---` lines above a definition, without the dashes
---@return string
local function prose_of(notes)
  local lines = {}
  for _, note in ipairs(notes) do
    if not note:find "^@" then lines[#lines + 1] = note end
  end
  return table.concat(lines, "\n")
end

---@param name string
---@param parameters string
---@param notes string[]
---@return cli.Entry
local function function_entry(name, parameters, notes)
  local entry = new_entry("function", name, prose_of(notes))
  entry.signature = ("%s(%s)"):format(name, parameters)
  for _, note in ipairs(notes) do
    local parameter, about = note:match "^@param +(%S+) +(.*)"
    if parameter then table.insert(entry.parameters, value(parameter, about)) end
    if note:find "^@return " then table.insert(entry.results, value(nil, note:match "^@return +(.*)")) end
  end
  return entry
end

---A class that only comes back to take more methods has no prose, and no entry of its own.
---@param entries cli.Entry[]
---@param class string
---@param notes string[]
local function add_class(entries, class, notes)
  local prose = prose_of(notes)
  if prose ~= "" then table.insert(entries, new_entry("class", class, prose)) end
  for _, note in ipairs(notes) do
    local name, about = note:match "^@field +([%w_]+)%?? +(.*)"
    if name then table.insert(entries, field_entry(class .. "." .. name, value(name, about))) end
  end
end

---@param entries cli.Entry[]
---@param entry cli.Entry
local function add_function(entries, entry)
  local last, method = entries[#entries], entry.name:match "^Array:(.*)"
  if method and entry.prose == "" and last and last.name == "cl." .. method then
    last.method = entry.signature
  else
    table.insert(entries, entry)
  end
end

---@param notes string[]
---@param pattern string
---@return string?
local function find_note(notes, pattern)
  for _, note in ipairs(notes) do
    if note:find(pattern) then return note:match(pattern) end
  end
end

---@param entries cli.Entry[]
---@param line string the first that is not a note
---@param notes string[]
local function add_definition(entries, line, notes)
  local name, parameters = line:match "^function ([%w_.:]+)%((.-)%)"
  local class = line:find "^local " and find_note(notes, "^@class +clua%.(%u%w*)")
  local field, about = line:match "^(%l[%w_]*%.[%w_.]+) *=", find_note(notes, "^@type +(.*)")
  if name then
    add_function(entries, function_entry(name, parameters, notes))
  elseif class then
    add_class(entries, class, notes)
  elseif field and about then
    table.insert(entries, field_entry(field, {type = value(nil, about).type, prose = prose_of(notes)}))
  end
end

---@param text string a file of lua/meta/
---@return cli.Area
function reference.parse(text)
  local entries, notes = {}, {}
  for line in (text .. "\n"):gmatch "(.-)\n" do
    local note = line:match "^%-%-%- ?(.*)"
    if note then
      notes[#notes + 1] = note
    else
      add_definition(entries, line, notes)
      notes = {}
    end
  end
  return {title = text:match "\n%-%- # ([^\n]*)" or "", entries = entries}
end

---The names that an entry documents.
---@param entry cli.Entry
---@return string[]
function reference.names(entry)
  return {entry.name, entry.method and entry.method:match "^[^(]*"}
end

---"LocalMemory" for the userdata type "local_memory".
---@param name string
---@return string
function reference.class_name(name)
  return (("_" .. name):gsub("[_ ](%a)", string.upper))
end

return reference
