-- Selection networks: straight-line code of minima and maxima that ranks the windows of a tile of outputs.
--
-- What all of a tile's windows hold is sorted once, and whatever then lies too far from the rank is dropped. Each half
-- of the tile merges in what its own windows have in common, and so on down to single outputs.
--
-- A point of the tile's inputs is the integer z << 16 | y << 8 | x, and a value is the number of its step.
local network = {}

---@class clua.network.Builder
---@field steps {[1]: string, [2]: integer, [3]: integer?}[] an operation with its point or its values
---@field known table<string, integer> equal steps are one
---@field taps integer[] the points of the first output's window, in order
---@field results table<integer, integer> by output
local Builder = {}
Builder.__index = Builder

---@param operation "GET"|"MIN"|"MAX"
---@param a integer
---@param b? integer
---@return integer
function Builder:step(operation, a, b)
  if b and b < a then a, b = b, a end
  local name = ("%s %d %s"):format(operation, a, b)
  if not self.known[name] then
    self.steps[#self.steps + 1] = {operation, a, b}
    self.known[name] = #self.steps
  end
  return self.known[name]
end

---@param list integer[]
---@param first integer
---@param last integer
---@param stride? integer
---@return integer[]
local function part(list, first, last, stride)
  local picked = {}
  for k = first, last, stride or 1 do picked[#picked + 1] = list[k] end
  return picked
end

---Batcher's odd-even merge.
---@param a integer[] values in order
---@param b integer[] likewise
---@return integer[]
function Builder:merge(a, b)
  if #a == 0 or #b == 0 then return #a == 0 and b or a end
  if #a + #b == 2 then return {self:step("MIN", a[1], b[1]), self:step("MAX", a[1], b[1])} end
  local odd = self:merge(part(a, 1, #a, 2), part(b, 1, #b, 2))
  local even = self:merge(part(a, 2, #a, 2), part(b, 2, #b, 2))
  local merged = {odd[1]}
  for k = 1, math.max(#even, #odd - 1) do
    local pair = self:merge({even[k]}, {odd[k + 1]})
    table.move(pair, 1, #pair, #merged + 1, merged)
  end
  return merged
end

---Points are split at the highest bit in which they differ, so that overlapping sets have parts in common.
---@param points integer[] in order
---@return integer[] values
function Builder:sort(points)
  if #points <= 1 then return {points[1] and self:step("GET", points[1])} end
  local shift, split = 0, 1
  while points[1] >> shift + 1 ~= points[#points] >> shift + 1 do shift = shift + 1 end
  while points[split + 1] >> shift == points[1] >> shift do split = split + 1 end
  return self:merge(self:sort(part(points, 1, split)), self:sort(part(points, split + 1, #points)))
end

---The points that are in the window of every output, in order.
---@param outputs integer[]
---@return integer[]
function Builder:common(outputs)
  local counts, points = {}, {}
  for _, output in ipairs(outputs) do
    for _, tap in ipairs(self.taps) do
      local point = output + tap
      counts[point] = (counts[point] or 0) + 1
      if counts[point] == #outputs then points[#points + 1] = point end
    end
  end
  return points
end

---@param outputs integer[] neighbours that should share most come together
---@param seen table<integer, true> the points that have been merged
---@param candidates integer[] those of their values that may yet be a result, in order
---@param rank integer among the candidates and the points not seen
function Builder:select(outputs, seen, candidates, rank)
  local common, fresh, now_seen = self:common(outputs), {}, {}
  for _, point in ipairs(common) do
    now_seen[point] = true
    if not seen[point] then fresh[#fresh + 1] = point end
  end
  local merged = self:merge(candidates, self:sort(fresh))
  local too_low = math.max(rank - 1 - (#self.taps - #common), 0)
  candidates, rank = part(merged, too_low + 1, math.min(rank, #merged)), rank - too_low
  if #outputs == 1 then
    self.results[outputs[1]] = candidates[1]
    return
  end
  self:select(part(outputs, 1, #outputs // 2), now_seen, candidates, rank)
  self:select(part(outputs, #outputs // 2 + 1, #outputs), now_seen, candidates, rank)
end

---@param point integer
---@return string
local function coordinates(point)
  return ("%d,%d,%d"):format(point >> 16, point >> 8 & 255, point & 255)
end

---The steps that the outputs need, as the statements of kernels/algorithms/filters/network.cl.
---@param outputs integer[]
---@return string
function Builder:text(outputs)
  local needed, statements = {}, {}
  for _, output in ipairs(outputs) do needed[self.results[output]] = true end
  for value = #self.steps, 1, -1 do
    local _, a, b = table.unpack(self.steps[value])
    if needed[value] and b then needed[a], needed[b] = true, true end
  end
  for value, step in ipairs(self.steps) do
    if needed[value] then
      local operands = step[3] and ("k%d,k%d"):format(step[2], step[3]) or coordinates(step[2])
      statements[#statements + 1] = ("%s(k%d,%s)"):format(step[1], value, operands)
    end
  end
  for _, output in ipairs(outputs) do
    statements[#statements + 1] = ("PUT(%s,k%d)"):format(coordinates(output), self.results[output])
  end
  return table.concat(statements)
end

---@param size integer[] of the window along z, y and x; with the tile it spans less than 256 along each
---@param footprint? clua.Structure
---@param rank integer from 1
---@param doublings integer[] the axes along which one output is doubled in turn to make the tile
---@return string
function network.write(size, footprint, rank, doublings)
  local self = setmetatable({steps = {}, known = {}, taps = {}, results = {}}, Builder)
  for k = 0, size[1] * size[2] * size[3] - 1 do
    if not footprint or footprint[k + 1] then
      self.taps[#self.taps + 1] = k // (size[2] * size[3]) << 16 | k // size[3] % size[2] << 8 | k % size[3]
    end
  end
  local outputs, distances = {0}, {1 << 16, 1 << 8, 1}
  for _, axis in ipairs(doublings) do
    for k = 1, #outputs do outputs[#outputs + 1] = outputs[k] + distances[axis] end
    distances[axis] = 2 * distances[axis]
  end
  self:select(outputs, {}, {}, rank)
  return self:text(outputs)
end

return network
