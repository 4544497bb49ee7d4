-- Prints the reference as Markdown, from the files of lua/meta/ named as arguments. scripts/reference runs it.
local reference = dofile "cli/reference.lua"

local HEADER = [[
# Reference

Every public name. This page is generated from `lua/meta/`, which also feeds `help` and the Lua language server.
A `?` marks what may be left out, and an option's default follows it in parentheses. The examples are as you would type
them at the [prompt](cli.md#the-repl). After `-->` stands what it prints, on one line, to four digits, and mostly
without an array's dtype and shape. For a name that is not here, see [what is absent](absent.md).
]]

-- These files come first, in this order; any others follow as they are given.
local LEADING = {"clua", "array", "make", "operators", "elementwise", "views", "reduce", "statistics", "join"}

local function rank(path, position)
  for k, name in ipairs(LEADING) do
    if path:match "([^/]*)%.lua$" == name then return k end
  end
  return #LEADING + position
end

local function read_areas(paths)
  local areas = {}
  for position, path in ipairs(paths) do
    local file <close> = assert(io.open(path))
    local area = reference.parse(file:read "a")
    area.rank = rank(path, position)
    table.insert(areas, area)
  end
  table.sort(areas, function(a, b) return a.rank < b.rank end)
  return areas
end

local function value_line(label, value)
  return ("- %s `%s`%s"):format(label, value.type, value.prose ~= "" and ": " .. value.prose or "")
end

local function entry_text(entry)
  if entry.kind == "field" then return value_line("**" .. entry.name .. "**", entry) end
  local blocks, values = {"### " .. entry.signature}, {}
  local prose = entry.prose .. (entry.method and ("\nAlso `%s`."):format(entry.method:gsub("^Array", "a")) or "")
  for _, parameter in ipairs(entry.parameters) do
    table.insert(values, value_line("*" .. parameter.name .. "*", parameter))
  end
  for _, result in ipairs(entry.results) do table.insert(values, value_line("returns", result)) end
  if prose ~= "" then table.insert(blocks, prose) end
  if #values > 0 then table.insert(blocks, table.concat(values, "\n")) end
  if entry.example then table.insert(blocks, "```lua\n" .. entry.example .. "\n```") end
  return table.concat(blocks, "\n\n")
end

local function anchor(title)
  return (title:lower():gsub("[^%w _-]", ""):gsub(" ", "-"))
end

local areas = read_areas(arg)
print(HEADER)
for _, area in ipairs(areas) do print(("- [%s](#%s)"):format(area.title, anchor(area.title))) end
for _, area in ipairs(areas) do
  print("\n## " .. area.title)
  local in_list = false
  for _, entry in ipairs(area.entries) do
    print((in_list and entry.kind == "field" and "" or "\n") .. entry_text(entry))
    in_list = entry.kind == "field"
  end
end
