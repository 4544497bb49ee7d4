-- The prompt's `help`.
local cl = require "clua"
local core = require "clua.core"
local catalog = require "cli.catalog"
local hints = require "cli.hints"
local layout = require "cli.layout"
local misses = require "cli.misses"
local reference = require "cli.reference"

local help = {}

local LONGEST_TOPIC = 200 -- bytes

local INTRODUCTION = [[
Type Lua. An expression prints its value, and the module is in `cl`.
Tab completes, Ctrl-R searches the history, Ctrl-C interrupts and Ctrl-D leaves.

  help(cl.sum)   a function, with an example; also help "sum"
  help(a)        an object's fields and methods; also help "Array"
  help(cl)       every function, by area
  help "pinned"  any other text finds the entries that mention it, or names like it]]

---@param lines string[]
---@param label string
---@param value cli.Value
local function add_value(lines, label, value)
  local text = value.type .. (value.prose ~= "" and " - " .. value.prose or "")
  lines[#lines + 1] = layout.paragraph(text, "  " .. label, "      ")
end

---@param lines string[]
---@param label string
---@param words string[]
local function add_list(lines, label, words)
  if #words > 0 then lines[#lines + 1] = layout.paragraph(table.concat(words, " "), label .. ": ", "    ") end
end

---@param entry cli.Entry
---@return string
local function entry_text(entry)
  local lines = {entry.signature .. (entry.type and ": " .. entry.type or ""), entry.method}
  if entry.prose ~= "" then lines[#lines + 1] = layout.paragraph(entry.prose, "  ", "  ") end
  if #entry.parameters + #entry.results > 0 then lines[#lines + 1] = "" end
  for _, parameter in ipairs(entry.parameters) do add_value(lines, parameter.name .. ": ", parameter) end
  for _, result in ipairs(entry.results) do add_value(lines, "returns ", result) end
  add_list(lines, "  Fields", catalog.members(entry.name .. "."))
  add_list(lines, "  Methods", catalog.members(entry.name .. ":"))
  if entry.example then lines[#lines + 1] = "\n  Example:\n    " .. entry.example:gsub("\n", "\n    ") end
  return table.concat(lines, "\n")
end

---Lists, by area, the entries for which `label` gives a word.
---@param label fun(entry: cli.Entry): string?
---@return string?
local function listing(label)
  local lines = {}
  for _, area in ipairs(catalog.areas) do
    local words = {}
    for _, entry in ipairs(area.entries) do words[#words + 1] = label(entry) end
    add_list(lines, area.title, words)
  end
  return lines[1] and table.concat(lines, "\n")
end

---@param prefix string
---@return string?
local function namespace_text(prefix)
  return listing(function(entry) return entry.name:match("^" .. prefix:gsub("%p", "%%%0") .. "%.(.*)") end)
end

---@param name string
---@return string?
local function named_text(name)
  local entry = catalog.entries[name] or catalog.entries["cl." .. name]
  if entry then return entry_text(entry) end
  local texts = {}
  for _, area in ipairs(catalog.areas) do
    for _, candidate in ipairs(area.entries) do
      if candidate.name:match "[%w_]+$" == name then texts[#texts + 1] = entry_text(candidate) end
    end
  end
  return namespace_text(name) or namespace_text("cl." .. name) or texts[1] and table.concat(texts, "\n\n")
end

---@param text string
---@return string?
local function search(text)
  return listing(function(entry)
    return (entry.name .. " " .. entry.prose):lower():find(text:lower(), 1, true) and entry.name or nil
  end)
end

---@param value any
---@param owner table
---@param prefix string
---@return string?
local function name_within(value, owner, prefix)
  for key, member in pairs(owner) do
    local found = rawequal(member, value) and prefix .. key
      or type(member) == "table" and owner == cl and name_within(value, member, prefix .. key .. ".")
    if found and named_text(found) then return found end
  end
end

---@param value any
---@return string?
local function name_of(value)
  if value == cl then return "cl" end
  local name = catalog.class_of(value) or name_within(value, cl, "cl.")
  for class, methods in pairs(core.methods) do
    name = name or name_within(value, methods, reference.class_name(class) .. ":")
  end
  return name
end

---@param text string
---@return string? prefix such as "cl.fft.", or empty
---@return string? word
local function split_name(text)
  return text:match "^([%w_.:]-)%f[%w_]([%w_]+)$"
end

---A name that clua has, one of NumPy's or SciPy's that it has not, or any text.
---@param topic string
---@return string?
local function topic_text(topic)
  if #topic > LONGEST_TOPIC then return nil end
  local prefix, word = split_name(topic)
  return named_text(topic) or prefix and word and hints.listed(prefix, word) or search(topic)
end

---@param topic any
---@return string
local function apology(topic)
  local prefix, word
  if topic == nil then prefix, word = misses.last() end
  if type(topic) == "string" then prefix, word = split_name(topic) end
  local hint = prefix and word and hints.for_name(prefix, word)
  return ("There is no help for %s. %s"):format(core.describe(topic), hint or "help(cl) lists the functions.")
end

---@param ... any nothing, or the topic
---@return string
function help.text(...)
  local topic = ...
  if select("#", ...) == 0 then return INTRODUCTION end
  if type(topic) == "string" then return topic_text(topic) or apology(topic) end
  local name = topic ~= nil and name_of(topic)
  return name and named_text(name) or apology(topic)
end

return help
