-- Tables of text: the options of cl.load, and columns by name. The header is the column names.
local check = require "clua.base.check"
local core = require "clua.core"
local dataset = require "clua.io.dataset"

local tables = {saves_header = true}

---Python's names for encodings that iconv spells otherwise.
local ENCODINGS = {
  ["latin-1"] = "latin1", ["utf-8-sig"] = "utf-8", ["utf-16-le"] = "utf-16le", ["utf-16-be"] = "utf-16be",
}

---One entry stands for a list of it.
---@param value any
---@param what string
---@return any[]
local function check_entries(value, what)
  if type(value) ~= "table" then return {value} end
  local entries = {}
  for k = 1, check.length(value, what) do entries[k] = rawget(value, k) end
  return entries
end

---@param value any
---@param what string
---@param pattern string
---@param wanted string
---@return string
local function check_string(value, what, pattern, wanted)
  if type(value) ~= "string" or not value:find(pattern) then
    check.fail("%s must be %s, got %s", what, wanted, core.describe(value))
  end
  return value
end

---For each option, what the codec takes for it.
---@type table<string, fun(value: any): any>
local checks = {}

function checks.columns(value) return check.flag(value, "columns") end
function checks.skiprows(value) return check.integer(value, "skiprows", 0) end
function checks.header(value) return type(value) ~= "boolean" and check.integer(value, "header", 1) or nil end
function checks.decimal(value) return check_string(value, "decimal", "^[.,]$", "'.' or ','") end

function checks.delimiter(value)
  return check_string(value, "delimiter", '^[^\0\n\r"#%w.+\128-\255-]$',
    "one ASCII character, and not a letter, digit, sign, point, quote or #")
end

function checks.encoding(value)
  return ENCODINGS[check_string(value, "encoding", "^[%w_.:-]+$", "a name such as 'latin1'"):lower()] or value
end

function checks.usecols(value)
  local entries = check_entries(value, "usecols")
  if #entries == 0 then check.fail "usecols names no column" end
  for k, entry in ipairs(entries) do
    entries[k] = math.type(entry) and check.integer(entry, "usecols")
      or check_string(entry, "usecols", "^[^\0]*$", "names or numbers")
    if entry == 0 then check.fail "usecols has 0: columns count from 1" end
  end
  return entries
end

-- A mark that is a number matches however that is spelled.
function checks.na_values(value)
  local marks = {}
  for _, mark in ipairs(check_entries(value, "na_values")) do
    if not math.type(mark) then
      marks[#marks + 1] = check_string(mark, "na_values", "^[^\0]*$", "strings or numbers")
    end
    if tonumber(mark) and not tostring(mark):find "[xX]" then marks[#marks + 1] = tonumber(mark) + 0.0 end
  end
  return marks
end

---An empty name becomes "col" and the column's number, and one that comes again gets ".1", ".2" and so on. None that
---the file has is taken for that.
---@param names string[] changed in place
---@param usecols? any[]
local function make_distinct(names, usecols)
  local owners, repeats = {}, {}
  for k = #names, 1, -1 do owners[names[k]] = k end
  for k, name in ipairs(names) do
    local stem = not name:find "%S" and "col" .. (usecols and usecols[k] or k) or name
    name = stem
    while (owners[name] or k) ~= k do
      repeats[stem] = (repeats[stem] or 0) + 1
      name = stem .. "." .. repeats[stem]
    end
    names[k], owners[name] = name, k
  end
end

---@type clua.io.Load
function tables.load(file, options)
  local checked = {}
  for key, value in next, options do checked[key] = checks[key] and checks[key](value) end
  local value, names = file:read(checked)
  if not checked.columns then return value, names end
  make_distinct(names, checked.usecols)
  local named = {}
  for k, name in ipairs(names) do named[name] = value[k] end
  return named, names
end

---@param value any
---@param name string
---@return clua.io.Dataset
local function check_column(value, name)
  if value == nil then check.fail("header has '%s', and there is no such column", name) end
  if not name:find "%S" then check.fail("a column needs a name, got %s", core.describe(name)) end
  local column = (check.is_array(value) or check.is_container(value)) and dataset.values(value) or {}
  column.shape = column.shape or column.array and column.array.shape
  if not column.shape or #column.shape ~= 1 then
    check.fail("column '%s' must be a list or an array of one axis, got %s", name,
      column.shape and "shape " .. check.shape_text(column.shape) or core.describe(value))
  end
  if not utf8.len(name) or column.text and not utf8.len(column.text) then
    check.fail("column '%s' is not UTF-8", name)
  end
  return column
end

---@param columns table<string, any>
---@param names string[]
---@return clua.io.Dataset
local function check_columns(columns, names)
  if #names == 0 then check.fail "header names no column" end
  local data = dataset.group(columns, names, check_column)
  local first = data.members[1]
  for _, column in ipairs(data.members) do
    if column.shape[1] ~= first.shape[1] then
      check.fail("column '%s' has %d rows, and '%s' has %d", column.name, column.shape[1], first.name, first.shape[1])
    end
  end
  return data
end

---@type clua.io.Save
function tables.save(value, header)
  local names = header ~= nil and dataset.check_lines(header, "header") or nil
  local is_columns = dataset.is_group(value) and next(value) ~= nil
  if is_columns then names = names or dataset.names(value, "a column's name") end
  local data = is_columns and check_columns(value, names --[[@as string[] ]]) or dataset.numbers(value)
  data.header = names and dataset.strings(names)
  return data
end

return tables
