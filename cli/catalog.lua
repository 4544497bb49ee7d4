-- The embedded reference, indexed for `help` and for completion. It is read on first use.
local core = require "clua.core"
local reference = require "cli.reference"

local catalog = {}

---@type cli.Area[]
catalog.areas = {}

---By name. A function that is also an array method is there under both.
---@type table<string, cli.Entry>
catalog.entries = {}

for _, path in ipairs(core.embedded_paths "lua/meta/") do
  local area = reference.parse(core.embedded(path))
  table.insert(catalog.areas, area)
  for _, entry in ipairs(area.entries) do
    for _, name in ipairs(reference.names(entry)) do catalog.entries[name] = entry end
  end
end

---The class of one of clua's objects, such as "Array".
---@param value any
---@return string?
function catalog.class_of(value)
  local mark = getmetatable(value)
  local name = type(mark) == "string" and mark:match "^clua%.(.*)"
  return name and reference.class_name(name) or nil
end

---The rest of every name that is `prefix` and one more word, in order.
---@param prefix string such as "Array:" or "cl.fft."
---@return string[]
function catalog.members(prefix)
  local words = {}
  for name in pairs(catalog.entries) do
    if name:sub(1, #prefix) == prefix then words[#words + 1] = name:match("^[%w_]+$", #prefix + 1) end
  end
  table.sort(words)
  return words
end

return catalog
