-- What to write in place of a name that clua does not have.
local absent = require "cli.absent"
local catalog = require "cli.catalog"
local misses = require "cli.misses"
local near = require "cli.near"

local hints = {}

---By whole name: what to use instead, or false if there is nothing.
---@type table<string, string|false>
local advice = {}

for _, group in ipairs(absent) do
  for _, row in ipairs(group) do
    for word in row[1]:gmatch "%S+" do advice[group.prefix .. word] = row[2] or false end
  end
end

---@param name string
---@return string?
local function advice_text(name)
  if advice[name] == false then return ("clua has no %s, and nothing in its place."):format(name) end
  return advice[name] and ("In place of %s, use %s."):format(name, advice[name]) or nil
end

---What is known of a name of NumPy's or SciPy's. With no prefix, the word may be in any namespace.
---@param prefix string such as "cl.fft." or "Array:", or empty
---@param word string
---@return string?
function hints.listed(prefix, word)
  local text = advice_text(prefix .. word) or prefix == "Array:" and advice_text("cl." .. word)
  for _, group in ipairs(prefix == "" and absent or {}) do text = text or advice_text(group.prefix .. word) end
  return text or nil
end

---@param prefix string
---@param word string
---@return string?
function hints.for_name(prefix, word)
  local listed = hints.listed(prefix, word)
  if listed then return listed end
  local names = near.names(prefix, word)
  local exists_elsewhere = names[1] and names[1]:match "[%w_]+$" == word
  return not exists_elsewhere and hints.listed("", word)
    or names[1] and ("Did you mean %s?"):format(table.concat(names, " or "))
end

---The class of the object whose missing method was called. Lua has put it just after the method, which is nil.
---@param ... any the temporaries of the function that made the call
---@return string?
local function receiver_class(...)
  local values = table.pack(...)
  for k = values.n, 2, -1 do
    local class = values[k - 1] == nil and catalog.class_of(values[k])
    if class then return class end
  end
end

---The message, and a hint if the error came of a name that clua does not have.
---@param message string
---@param ... any the temporaries of the function that raised it
---@return string
function hints.add(message, ...)
  local kind, word = message:match "a nil value %((%l+) '([%w_]+)'%)$"
  local prefix, missed = misses.last()
  if kind == "method" then
    local class = receiver_class(...)
    prefix, missed = class and class .. ":", word
  end
  local hint = word and prefix and missed == word and hints.for_name(prefix, word)
  return hint and message .. "\nhint: " .. hint or message
end

return hints
