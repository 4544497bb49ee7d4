-- Times whole processes: one that gets a first result from a warm cache, against one that only starts the driver.
--
-- usage: clua bench/start.lua
local cl = require "clua"

---@param script string with no single quote
---@return number
local function seconds(script)
  local command = ("'%s' -e '%s'"):format(arg[-1]:gsub("'", "'\\''"), script)
  return cl.timeit(function() assert(os.execute(command)) end)
end

local bare, driver = seconds "", seconds "cl.current()"
local first = seconds "assert((cl.array {1.0, 2} * 2 + 1)[2] == 5)"
print(("%s\nno driver %.0f ms, with a context %.0f ms, to a first result %.0f ms"):format(cl.current().device.name,
  bare * 1e3, driver * 1e3, first * 1e3))
