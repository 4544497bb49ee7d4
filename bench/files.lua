-- usage: clua bench/files.lua [FILE...]
-- Times cl.load beside each format's Python library, on the files that files.py makes, or the named ones. They lie in
-- the page cache, and each time is the least of three. The target is 1.2 of the library's time plus the upload, and for
-- a table pandas' time alone.
-- PYTHON names an interpreter that has NumPy, SciPy, pandas, astropy, h5py, soundfile and tifffile.
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local shell = require "shell"

local RUNS = 3
local OPTIONS = {["frame.csv"] = {columns = true}, ["slice.h5"] = {dataset = "data", slice = {{9, 12}}}}

local function run(...)
  local command = shell.command(...)
  local pipe = assert(io.popen(command))
  local output = pipe:read "a"
  assert(pipe:close(), "failed: " .. command)
  return output
end

---The least seconds that `make` takes, and what it gives.
local function fastest(make)
  local best = math.huge
  for turn = 1, RUNS do
    collectgarbage()
    local start = cl.clock()
    local value = make()
    cl.sync()
    best = math.min(best, cl.clock() - start)
    if turn == RUNS then return best, value end
  end
end

---The sum and the bytes of the arrays in a loaded value.
local function measure(value)
  local sum, size = 0, 0
  for _, part in pairs(getmetatable(value) and {value} or value) do
    if part.dtype then sum, size = sum + part:astype "float64":sum(), size + part.nbytes end
  end
  return sum, size
end

local folder = run("mktemp", "-d"):gsub("\n", "")
local _ <close> = setmetatable({}, {__close = function() run("rm", "-r", folder) end})
local peer = run(os.getenv "PYTHON" or "python3", arg[0]:gsub("lua$", "py"), folder, table.unpack(arg))

print(cl.current().device.name)
print(("%-15s %5s %8s %10s %10s %10s"):format("file", "MiB", "clua ms", "Python ms", "upload ms", "of target"))
for name, theirs, their_sum in peer:gmatch "(%S+) (%S+) (%S+)" do
  local ours, value = fastest(function() return cl.load(folder .. "/" .. name, OPTIONS[name]) end)
  local sum, size = measure(name == "sparse.mtx" and value.values or value)
  assert(math.abs(sum - their_sum) <= 1e-9 * math.abs(their_sum + 0), name .. " was read differently")
  local bytes = ("x"):rep(size)
  local upload = fastest(function() return cl.frombytes(bytes, "uint8") end)
  local target = name:find "%.csv$" and theirs or 1.2 * theirs + upload
  print(("%-15s %5.0f %8.1f %10.1f %10.1f %10.2f")
    :format(name, size / 2 ^ 20, 1e3 * ours, 1e3 * theirs, 1e3 * upload, ours / target))
end
