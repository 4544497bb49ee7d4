-- Checks and times the workloads in clua, then in each peer that is installed, and prints a table.
--
-- usage: clua bench/run.lua [--size=LOG2_N] [--peers=NAME,...] [--python=COMMAND] [WORKLOAD...]
local folder = arg[0]:match "^(.*/)" or "./"
package.path = folder .. "?.lua;" .. package.path
local cl = require "clua"
local measure = require "measure"
local shell = require "shell"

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

---@param name string
---@param cells string[]
local function print_line(name, cells)
  for k, cell in ipairs(cells) do cells[k] = ("%13s"):format(cell) end
  print(("%-14s%s"):format(name, table.concat(cells)))
end

---@param format string
---@param value number|false|nil
---@return string
local function cell(format, value)
  return value and format:format(value) or "-"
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
print_line("", {"clua", "floor/clua", "ratio", table.unpack(peers)})
local log_sum, counted = 0, 0
for _, row in ipairs(rows) do
  local cells, fastest = {}, math.huge
  for k, peer in ipairs(peers) do
    cells[k] = cell("%.4g", row.peers[peer] and row.peers[peer] * 1e3)
    fastest = math.min(fastest, row.peers[peer] or fastest)
  end
  local floor = row.workload.floats and row.workload.floats * 4 * n / bandwidth
  local ratio = fastest < math.huge and row.seconds / fastest
  print_line(row.workload.name, {cell("%.4g", row.seconds * 1e3), cell("%.0f%%", floor and 100 * floor / row.seconds),
    cell("%.2f", ratio), table.unpack(cells)})
  if ratio and not row.workload.extra then log_sum, counted = log_sum + math.log(ratio), counted + 1 end
end
if counted > 1 then print(("\nGeometric mean of %d ratios: %.2f"):format(counted, math.exp(log_sum / counted))) end
