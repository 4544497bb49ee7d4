-- usage: clua bench/files.lua [FILE...]
-- Times cl.load beside each format's Python library, on the files named in FILES, which lie in the page cache. The
-- target is 1.2 of that library's time plus the upload. Each load has a process of its own, whose growth it reports;
-- on a CPU device that includes the array itself.
-- PYTHON names an interpreter that has NumPy, SciPy, astropy, h5py, soundfile and tifffile.
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local shell = require "shell"

local RUNS = 3
local FILES = [[large.npy short.csv long.csv frames.npy.gz frames.tif pages.tif deflate.tif floats.fits frames.fits
  rice.fz gzip.fz catalogue.fits frames.h5 chunks.h5 sound.wav sound.flac dense.mtx]]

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

-- Prints the seconds, the growth of the process, the sum of the elements, and their bytes.
local function measure(make)
  cl.array {1}:totable()
  local before, start = peak_bytes(), now()
  local value = make()
  cl.sync()
  local seconds, growth, sum, size = now() - start, peak_bytes() - before, 0, 0
  for _, array in pairs(type(value) == "table" and value or {value}) do
    sum, size = sum + array:sum "float64", size + array.nbytes
  end
  print(seconds, growth, sum, size)
end

if arg[1] == "load" then return measure(function() return cl.load(arg[2]) end) end
if arg[1] == "upload" then
  local bytes = ("x"):rep(1 << 30)
  return measure(function() return cl.frombytes(bytes, "float32") end)
end

local function fastest(...)
  local best
  for _ = 1, RUNS do
    local seconds, growth, sum, size = run(...):match "(%S+)%s+(%S+)%s+(%S+)%s+(%S+)"
    local result = {seconds = tonumber(seconds), mib = growth / 2 ^ 20, sum = tonumber(sum), gib = size / 2 ^ 30}
    if not best or result.seconds < best.seconds then best = result end
  end
  return best
end

local clua, script = arg[-1], arg[0]
local python, peer = os.getenv "PYTHON" or "python3", script:gsub("lua$", "py")
local folder = run("mktemp", "-d"):gsub("\n", "")
local _ <close> = setmetatable({}, {__close = function() run("rm", "-r", folder) end})

local upload = fastest(clua, script, "upload")
print(("%s; uploading 1 GiB takes %.2f s"):format(cl.current().device.name, upload.seconds))
print(("%-14s %8s %8s %9s %9s %10s"):format("file", "clua s", "Python s", "target s", "clua MiB", "Python MiB"))
for name in (arg[1] and table.concat(arg, " ") or FILES):gmatch "%S+" do
  local path = folder .. "/" .. name
  run(python, peer, "make", path)
  local ours, theirs = fastest(clua, script, "load", path), fastest(python, peer, "load", path)
  os.remove(path)
  assert(math.abs(ours.sum - theirs.sum) <= 1e-9 * math.abs(theirs.sum), name .. " was read differently")
  print(("%-14s %8.2f %8.2f %9.2f %9.0f %10.0f")
    :format(name, ours.seconds, theirs.seconds, 1.2 * theirs.seconds + ours.gib * upload.seconds, ours.mib, theirs.mib))
end
