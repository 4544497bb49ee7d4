-- Times whole processes: one that gets a first result from a warm cache, against one that only starts the driver.
--
-- usage: clua bench/start.lua
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local shell = require "shell"

---@param script string
---@return number
local function seconds(script)
  local command = shell.command(arg[-1], "-e", script)
  return cl.timeit(function() assert(os.execute(command)) end)
end

local bare, driver = seconds "", seconds "cl.current()"
local first = seconds "assert((cl.array {1.0, 2} * 2 + 1)[2] == 5)"
print(("%s\nno driver %.0f ms, with a context %.0f ms, to a first result %.0f ms"):format(cl.current().device.name,
  bare * 1e3, driver * 1e3, first * 1e3))
