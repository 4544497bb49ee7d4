-- Tables of times, for the benchmarks that compare clua with its peers.
local report = {}

---@param format string
---@param value number|false|nil
---@return string
function report.cell(format, value)
  return value and format:format(value) or "-"
end

---@param seconds? number
---@return string
function report.milliseconds(seconds)
  return report.cell("%.4g", seconds and seconds * 1e3)
end

---@param width integer of the column of names
---@param name string
---@param cells string[]
function report.line(width, name, cells)
  local padded = {}
  for k, cell in ipairs(cells) do padded[k] = (" %13s"):format(cell) end
  print(name .. (" "):rep(width - #name) .. table.concat(padded))
end

---A cell for each peer, and clua's time over the fastest of them, if any has a time.
---@param seconds number clua's
---@param peers string[]
---@param times table<string, number> seconds by peer
---@return string[]
---@return number?
function report.against(seconds, peers, times)
  local cells, fastest = {}, math.huge
  for k, peer in ipairs(peers) do
    cells[k], fastest = report.milliseconds(times[peer]), math.min(fastest, times[peer] or fastest)
  end
  return cells, fastest < math.huge and seconds / fastest or nil
end

---@param ratios number[]
---@return number
function report.geometric_mean(ratios)
  local log_sum = 0
  for _, ratio in ipairs(ratios) do log_sum = log_sum + math.log(ratio) end
  return math.exp(log_sum / #ratios)
end

return report
