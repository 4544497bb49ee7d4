-- Checks and times the workloads in clua, then in each peer that is installed, and prints a table.
--
-- usage: clua bench/run.lua [--size=LOG2_N] [--peers=NAME,...] [--python=COMMAND] [WORKLOAD...]
local folder = arg[0]:match "^(.*/)" or "./"
package.path = folder .. "?.lua;" .. package.path
local cl = require "clua"
local measure = require "measure"
local report = require "report"
local shell = require "shell"

local NAME_WIDTH = 14

local options, chosen = measure.options(arg, {
  size = measure.on_gpu and "28" or "24",
  peers = measure.on_gpu and "cupy,torch,torch.compile,jax" or "numpy,pyopencl",
  python = "python3",
})
local n = 1 << tonumber(options.size)

---@class Row
---@field workload Workload
---@field seconds number
---@field peers table<string, number>

---@return Row[]
local function time_clua()
  local rows, wanted = {}, "," .. table.concat(chosen, ",") .. ","
  for _, workload in ipairs(require "workloads"(n)) do
    if #chosen == 0 or wanted:find("," .. workload.name .. ",", 1, true) then
      if not workload.check(cl.eval(workload.work())) then error(workload.name .. " gave a wrong result", 0) end
      rows[#rows + 1] = {workload = workload, seconds = measure.seconds(workload.work, workload.steps), peers = {}}
      workload.work, workload.check = nil, nil
    end
  end
  if #rows < #chosen then error("unknown workload among " .. table.concat(chosen, ", "), 0) end
  return rows
end

---Returns whether the peer is installed.
---@param peer string
---@param rows Row[]
---@return boolean
local function time_peer(peer, rows)
  local words = {options.python, folder .. "peers.py", peer, options.size}
  local by_name = {} -- luacheck: ignore 241
  for _, row in ipairs(rows) do
    words[#words + 1], by_name[row.workload.name] = row.workload.name, row
  end
  local pipe <close> = assert(io.popen(shell.command(table.unpack(words))))
  local found = false
  for name, seconds in pipe:read("a"):gmatch "([^\t\n]+)\t(%S+)" do
    by_name[name].peers[peer], found = tonumber(seconds), true
  end
  return found
end

local bandwidth = measure.bandwidth(n)
local rows, peers = time_clua(), {}
collectgarbage()
cl.current():trim()
for peer in options.peers:gmatch "[^,]+" do
  if time_peer(peer, rows) then peers[#peers + 1] = peer else io.stderr:write(peer, " is not installed\n") end
end

print(("%s, 2^%s float32; a hand-written kernel moves %.0f GB/s"):format(cl.current().device.name, options.size,
  bandwidth / 1e9))
print "Milliseconds. Floor is the least traffic at that rate, and ratio is clua's time over the fastest peer's.\n"
report.line(NAME_WIDTH, "", {"clua", "floor/clua", "ratio", table.unpack(peers)})
local ratios = {}
for _, row in ipairs(rows) do
  local cells, ratio = report.against(row.seconds, peers, row.peers)
  local floor = row.workload.floats and row.workload.floats * 4 * n / bandwidth
  report.line(NAME_WIDTH, row.workload.name, {report.milliseconds(row.seconds),
    report.cell("%.0f%%", floor and 100 * floor / row.seconds), report.cell("%.2f", ratio), table.unpack(cells)})
  if not row.workload.extra then ratios[#ratios + 1] = ratio end
end
if #ratios > 1 then print(("\nGeometric mean of %d ratios: %.2f"):format(#ratios, report.geometric_mean(ratios))) end
