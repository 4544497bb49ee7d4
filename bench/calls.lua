-- Times single calls of one subject in clua, then in each peer that is installed, and prints a table. A peer counts
-- only where the mean magnitude of its first result agrees with clua's.
--
-- usage: clua bench/calls.lua [--size=cpu|gpu] [--peers=NAME,...] [--python=COMMAND] SUBJECT [CALL...]
local folder = arg[0]:match "^(.*/)" or "./"
package.path = folder .. "?.lua;" .. package.path
local cl = require "clua"
local measure = require "measure"
local report = require "report"
local shell = require "shell"

local NAME_WIDTH, TOLERANCE = 28, 1e-3

local options, names = measure.options(arg, {
  size = measure.on_gpu and "gpu" or "cpu",
  peers = measure.on_gpu and "cupy,torch" or "numpy",
  python = "python3",
})
local subject = table.remove(names, 1) or error("name a subject: a file of bench/calls/", 0)

---Float32 values in [0, 1), in memory: the same as calls/run.py makes.
---@param shape integer[]
---@param seed? integer
---@return clua.Array
local function noise(shape, seed)
  local size = 1
  for _, length in ipairs(shape) do size = size * length end
  local bits = cl.range(0, size - 1) + (seed or 1) * 0x3c6ef372
  for _ = 1, 3 do bits = ((bits ~ bits >> 15) & 0x7fffffff) * 0x2c1b3c6d end
  return ((bits >> 16 & 0xffffff):astype "float32" / 0x1000000):reshape(shape):eval()
end

---Each file of calls/ returns a list of these. A Python file of the same name has a twin of each.
---@class Call
---@field [1] string its name
---@field [2] fun(on_gpu: boolean, noise: function): fun(): clua.Array, ... makes the data, and returns what is timed

---@param call Call
---@return {name: string, checksum: number, seconds: number, peers: table<string, number>}
local function time_clua(call)
  local work = call[2](options.size == "gpu", noise)
  local checksum = work():abs():astype "float64":mean()
  return {name = call[1], checksum = checksum, seconds = measure.seconds(work), peers = {}}
end

local rows, order, wanted = {}, {}, "," .. table.concat(names, ",") .. ","
for _, call in ipairs(require("calls." .. subject)) do
  if #names == 0 or wanted:find("," .. call[1] .. ",", 1, true) then
    order[#order + 1], rows[call[1]] = call[1], time_clua(call)
    collectgarbage()
  end
end
if #order < #names then error("unknown call among " .. table.concat(names, ", "), 0) end
cl.current():trim()

local peers = {}
for peer in options.peers:gmatch "[^,]+" do
  local command = shell.command(options.python, folder .. "calls/run.py", peer, options.size, subject,
    table.unpack(order))
  local pipe <close> = assert(io.popen(command))
  for name, seconds, checksum in pipe:read("a"):gmatch "([^\t\n]+)\t(%S+)\t(%S+)" do
    local row = rows[name]
    if math.abs((tonumber(checksum) or 0 / 0) - row.checksum) <= TOLERANCE * row.checksum then
      row.peers[peer] = tonumber(seconds)
    else
      io.stderr:write(("%s differs at %s: %s against %.7g\n"):format(peer, name, checksum, row.checksum))
    end
  end
  peers[#peers + 1] = peer
end

print(("%s, %s sizes"):format(cl.current().device.name, options.size))
print "Milliseconds. Ratio is clua's time over the fastest peer's.\n"
report.line(NAME_WIDTH, "", {"clua", "ratio", table.unpack(peers)})
local ratios = {}
for _, name in ipairs(order) do
  local row = rows[name]
  local cells, ratio = report.against(row.seconds, peers, row.peers)
  report.line(NAME_WIDTH, name, {report.milliseconds(row.seconds), report.cell("%.2f", ratio), table.unpack(cells)})
  ratios[#ratios + 1] = ratio
end
if #ratios > 1 then print(("\nGeometric mean of %d ratios: %.2f"):format(#ratios, report.geometric_mean(ratios))) end
