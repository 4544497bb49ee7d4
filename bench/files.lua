-- usage: clua bench/files.lua
-- Times cl.load beside NumPy, on a .npy of 1 GiB and on tables of a million rows, with the files in the page cache.
-- Each load has a process of its own, whose growth it reports; on a CPU device that includes the array itself.
-- PYTHON names an interpreter that has NumPy.
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local shell = require "shell"

local RUNS = 3

local function run(...)
  local command = shell.command(...)
  local pipe = assert(io.popen(command))
  local output = pipe:read "a"
  assert(pipe:close(), "failed: " .. command)
  return output
end

local function read_number(path, pattern)
  local file <close> = assert(io.open(path))
  return assert(tonumber(file:read("a"):match(pattern)))
end

local function peak_bytes() return 1024 * read_number("/proc/self/status", "VmHWM:%s*(%d+)") end
local function now() return read_number("/proc/uptime", "%S+") end

-- Prints the seconds, the growth of the process, and the sum of the elements.
local function measure(make)
  cl.array {1}:totable()
  local before, start = peak_bytes(), now()
  local array = make()
  cl.sync()
  print(now() - start, peak_bytes() - before, array:sum "float64")
end

if arg[1] == "load" then return measure(function() return cl.load(arg[2]) end) end
if arg[1] == "upload" then
  local bytes = ("x"):rep(1 << 30)
  return measure(function() return cl.frombytes(bytes, "float32") end)
end

local function fastest(...)
  local best
  for _ = 1, RUNS do
    local seconds, bytes, sum = run(...):match "(%S+)%s+(%S+)%s+(%S+)"
    local result = {seconds = tonumber(seconds), mib = tonumber(bytes) / 2 ^ 20, sum = tonumber(sum)}
    if not best or result.seconds < best.seconds then best = result end
  end
  return best
end

local clua, script = arg[-1], arg[0]
local python, peer = os.getenv "PYTHON" or "python3", script:gsub("lua$", "py")
local folder = run("mktemp", "-d"):gsub("\n", "")
local _ <close> = setmetatable({}, {__close = function() run("rm", "-r", folder) end})
run(python, peer, "make", folder)

local upload = fastest(clua, script, "upload")
print(("%s; uploading 1 GiB takes %.2f s"):format(cl.current().device.name, upload.seconds))
print(("%-10s %8s %8s %9s %9s %10s"):format("file", "clua s", "NumPy s", "target s", "clua MiB", "NumPy MiB"))
for _, name in ipairs {"large.npy", "short.csv", "long.csv"} do
  local path = folder .. "/" .. name
  local ours, theirs = fastest(clua, script, "load", path), fastest(python, peer, "load", path)
  assert(math.abs(ours.sum - theirs.sum) <= 1e-9 * math.abs(theirs.sum), name .. " was read differently")
  local target = name == "large.npy" and 1.5 * theirs.seconds + upload.seconds or theirs.seconds
  print(("%-10s %8.2f %8.2f %9.2f %9.0f %10.0f")
    :format(name, ours.seconds, theirs.seconds, target, ours.mib, theirs.mib))
end
