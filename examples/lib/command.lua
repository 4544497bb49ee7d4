-- The examples' command line. The comment at the top of a script is its help.
local command = {}

local function help()
  local file <close> = assert(io.open(arg[0]))
  return (file:read("a"):match("^(.-\n)[^-]"):gsub("%f[^\n\0]%-%- ?", ""))
end

---Ends the script with a message, unless the condition holds.
---@param condition any
---@param message string a format for the other arguments
function command.expect(condition, message, ...)
  if condition then return end
  io.stderr:write(arg[0]:match "[^/]*$", ": ", message:format(...), "\n")
  os.exit(2, true)
end

---@param name string for the message
---@param text string|number
---@param least number
---@param most number
---@return integer
function command.whole_number(name, text, least, most)
  local value = math.tointeger(tonumber(text))
  command.expect(value and value >= least and value <= most, "%s must be a whole number from %d to %d, not '%s'",
    name, least, most, text)
  return value
end

---Reads `--help`, `--name=number` for each `name = {default or false, least, most}`, and `--save=FILE.npz` if the help
---has that.
---@param numbers table<string, integer[]>
---@param most_words integer how many other arguments there may be
---@return table options
---@return string ... those arguments
function command.parse(numbers, most_words)
  local options, words = {}, {}
  for name, number in pairs(numbers) do options[name] = math.tointeger(number[1]) end
  for _, argument in ipairs(arg) do
    local name, text = argument:match "^%-%-([^=]*)=?(.*)"
    if name == "help" then
      io.write(help())
      os.exit(0, true)
    elseif name == "save" and help():find "%-%-save" then
      command.expect(text:find "%.npz$", "--save must name a .npz file, not '%s'", text)
      options.save = text
    elseif name then
      command.expect(numbers[name], "there is no option --%s; try --help", name)
      options[name] = command.whole_number("--" .. name, text, table.unpack(numbers[name], 2))
    else
      command.expect(#words < most_words, "'%s' is one argument too many; try --help", argument)
      words[#words + 1] = argument
    end
  end
  return options, table.unpack(words)
end

local function load(path, options)
  local loaded, value, names = pcall(require("clua").load, path, options)
  command.expect(loaded, "%s", not loaded and value:gsub("^.-load: ", ""))
  return value, names
end

---What a file holds. With `axes`, that must be one array of so many axes, and not empty.
---@param path string
---@param dtype? string
---@param axes? integer
---@return any
function command.load(path, dtype, axes)
  local value = load(path, {dtype = dtype})
  command.expect(not axes or value.ndim == axes and value.size > 0, "%s must hold an array of %s axes", path, axes)
  return value
end

---@param path string of a table
---@return table<string, clua.Array|string[]> columns
---@return string[] names
function command.load_columns(path)
  return load(path, {columns = true})
end

return command
