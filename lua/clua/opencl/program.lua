-- cl.program's options. bindings/objects/program.c is the program itself.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local ctext = require "clua.opencl.ctext"

---Nothing, a string or a list of them, as a new list.
---@param value any
---@param what string
---@return string[]
local function strings(value, what)
  if type(value) ~= "table" then return {value ~= nil and ctext.string(value, what) or nil} end
  local list = {}
  for _ in next, value do
    list[#list + 1] = ctext.string(rawget(value, #list + 1), ("entry %d of %s"):format(#list + 1, what))
  end
  return list
end

---@param name any an identifier, perhaps with a parameter list
---@param value any
---@return string
local function definition(name, value)
  ctext.identifier(type(name) == "string" and name:gsub("%([A-Za-z0-9_, ]*%)$", "") or name, "a name in defines")
  if type(value) == "boolean" then value = value and 1 or 0 end
  if type(value) == "number" then value = ctext.literal(value) end
  if type(value) ~= "string" then
    check.fail("define %s must be a number, a boolean or a string, got %s", name, core.describe(value))
  end
  local line = ctext.string(value, "define " .. name):gsub("[\r\n]", " \\\n")
  return ("#define %s %s\n\n"):format(name, line)
end

---Definitions go into the source, where spaces and quotes need no escaping, and in one order for the cache.
---@param defines any
---@return string
local function prologue(defines)
  if defines == nil then return "" end
  if type(defines) ~= "table" then check.fail("defines must be a table, got %s", core.describe(defines)) end
  local lines = {}
  for name, value in next, defines do lines[#lines + 1] = definition(name, value) end
  table.sort(lines)
  return '#line 1 "defines"\n' .. table.concat(lines)
end

---Moves the -I options to `folders`, since clua reads the headers itself.
---@param options string
---@param folders string[]
---@return string
local function take_folders(options, folders)
  options = (" " .. options):gsub('%s%-I%s*"([^"]*)"', function(folder)
    return " -I" .. folder:gsub(" ", "\0")
  end):gsub("%s%-I%s*([^ \t\r\n]+)", function(folder)
    folders[#folders + 1] = folder:gsub("\0", " ")
    return ""
  end)
  local dangling = options:match "%s(%-[DI])%s*$"
  if dangling then check.fail("options ends in %s with nothing after it", dangling) end
  return options:match "^%s*(.*)"
end

---@param source any
---@param options any
---@return clua.Program
function api.functions.program(source, options)
  local text, name = source, "source"
  if type(source) == "table" and options == nil then
    options = check.options(source, "file options defines include context")
    text, name = nil, ctext.string(options.file, "file")
  else
    ctext.string(source, "the source")
    options = check.options(options, "options defines include context")
  end
  local folders = strings(options.include, "include")
  local flags = take_folders(table.concat(strings(options.options, "options"), " "), folders)
  local definitions = prologue(options.defines)
  return core.program(check.context(options.context), definitions, text, name, flags, folders)
end
