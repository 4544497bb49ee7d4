-- Times uploads and downloads of 1 GiB, beside PyOpenCL if it is installed.
--
-- usage: clua bench/transfers.lua [PYTHON]
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local shell = require "shell"

local size = 1 << 30
local bytes, buffer = ("0123456789abcdef"):rep(size // 16), cl.buffer(size)
local up = cl.timeit(function() buffer:write(bytes) end)
assert(buffer:read() == bytes, "the bytes changed on the way")
local down = cl.timeit(function()
  buffer:read()
  collectgarbage()
end)
buffer:free()
print(("%s\nclua      up %.0f ms, down %.0f ms"):format(cl.current().device.name, up * 1e3, down * 1e3))
io.stdout:flush()

os.execute(shell.command(arg[1] or "python3", (arg[0]:gsub("lua$", "py"))))
