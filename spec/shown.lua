-- Runs scripts from the manual, each with globals of its own, and checks the results that they show. A line
-- `expression --> text`, or `print(expression) --> text`, says what the prompt prints for the expression, but for
-- commas and blanks. The arrow may start the next line. A float need only be right to a part in a thousand, dtypes and
-- shapes may be left out, and a final "..." stands for the rest.
--
-- usage: clua spec/shown.lua SCRIPT...
local cl = require "clua"
local inspect = debug.getregistry()["clua " .. cl.version .. " require"] "cli.inspect"

local SUMMARY = " %l+%d* %([%d, ]*%)"

local function printed(...)
  local texts = table.pack(inspect.values(...))
  for k = 1, texts.n do texts[k] = tostring(texts[k]) end
  return table.concat(texts, ", ")
end

-- The text without its floats, commas and blanks, and the floats. A sign starts a number, as in 1.0-2.0i, so an
-- exponent's is first disguised.
local function split(text)
  local floats = {}
  local function take(number)
    local value = tonumber((number:gsub("~", "-")))
    if math.type(value) ~= "float" then return "<" .. number .. ">" end
    table.insert(floats, value)
    return "#"
  end
  local rest = text:gsub("(%d)e%-", "%1e~"):gsub("(%d)e%+", "%1e"):gsub("[-+]?%d[%d.e~]*", take)
  return rest:gsub("[,%s]", ""), floats
end

local function agrees(shown, got)
  local start = shown:match "^(.*)%.%.%.$"
  local want_text, want_floats = split(start or shown)
  local got_text, got_floats = split(shown:find(SUMMARY) and got or got:gsub(SUMMARY, ""))
  if (start and got_text:sub(1, #want_text) or got_text) ~= want_text then return false end
  for k, want in ipairs(want_floats) do
    if math.abs(got_floats[k] - want) > (want == 0 and 1e-5 or 1e-3 * math.abs(want)) then return false end
  end
  return true
end

local function check(shown, ...)
  local got = printed(...)
  if not agrees(shown, got) then error(("it shows %s, but gives %s"):format(shown, (got:gsub("%s+", " "))), 2) end
end

local function with_checks(code)
  return code:gsub("([^\n]+)(%s)%-%-> *([^\n]*)", function(expression, gap, shown)
    return ("check(%q, %s)%s"):format(shown, expression:match "^ *print%((.*)%) *$" or expression, gap)
  end)
end

local function run(path)
  local file <close> = assert(io.open(path))
  assert(load(with_checks(file:read "a"), "@" .. path, "t", setmetatable({check = check}, {__index = _G})))()
end

local failed = false
for _, path in ipairs(arg) do
  local ran, problem = pcall(run, path)
  if not ran then io.stderr:write(tostring(problem), "\n") end
  failed = failed or not ran
end
os.exit(not failed, true)
