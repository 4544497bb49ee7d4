-- cl.signal's functions as the plainest loops, on the lists of spec/grid.lua, for the specs to compare with.
local grid = require "spec.grid"

local plain = {}

function plain.convolve(a, b, mode)
  local shape, firsts = {}, {}
  for axis, length in ipairs(a.shape) do
    local taps = b.shape[axis]
    firsts[axis] = ({full = 0, same = (taps - 1) // 2, valid = math.min(length, taps) - 1})[mode]
    shape[axis] = mode == "same" and length or length + taps - 1 - 2 * firsts[axis]
  end
  local taps = grid.make(b.shape, function(position) return position end)
  return grid.make(shape, function(position)
    local sum = 0
    for k, tap in ipairs(taps) do
      local index = 0
      for axis, length in ipairs(a.shape) do
        local at = position[axis] + firsts[axis] - tap[axis]
        index = index and at >= 0 and at < length and index * length + at
      end
      if index then sum = sum + a[index + 1] * b[k] end
    end
    return sum
  end)
end

-- Transposed direct form II, for a 1-D list. Returns the output and the last state.
function plain.lfilter(b, a, x, zi)
  local y, z = {shape = {#x}}, {shape = {math.max(#a, #b) - 1}}
  for k = 1, z.shape[1] do z[k] = zi and zi[k] or 0 end
  for t, value in ipairs(x) do
    y[t] = b[1] / a[1] * value + (z[1] or 0)
    for k = 1, #z do z[k] = (z[k + 1] or 0) + (b[k + 1] or 0) / a[1] * value - (a[k + 1] or 0) / a[1] * y[t] end
  end
  return y, z
end

function plain.sosfilt(sos, x, zi)
  local final = {}
  for k, row in ipairs(sos) do
    x, final[k] = plain.lfilter({table.unpack(row, 1, 3)}, {table.unpack(row, 4, 6)}, x, zi and zi[k])
  end
  return x, final
end

-- For each peak its index, prominence and bases, after those too near a higher one are dropped.
function plain.find_peaks(x, distance)
  local all, dropped, peaks = {}, {}, {}
  for left = 2, #x do
    local right = left
    while x[right + 1] == x[left] do right = right + 1 end
    if x[left - 1] < x[left] and right < #x and x[right + 1] < x[left] then all[#all + 1] = (left + right) // 2 end
  end
  table.sort(all, function(i, j) return x[i] > x[j] or x[i] == x[j] and i > j end)
  for _, at in ipairs(all) do
    if not dropped[at] then
      peaks[#peaks + 1] = at
      for near = at - distance + 1, at + distance - 1 do dropped[near] = true end
    end
  end
  table.sort(peaks)
  local function base(peak, step)
    local lowest, at = peak, peak
    while x[at] and x[at] <= x[peak] do lowest, at = x[at] < x[lowest] and at or lowest, at + step end
    return lowest
  end
  local found = {left_bases = {}, right_bases = {}, prominences = {}}
  for k, at in ipairs(peaks) do
    found.left_bases[k], found.right_bases[k] = base(at, -1), base(at, 1)
    found.prominences[k] = x[at] - math.max(x[found.left_bases[k]], x[found.right_bases[k]])
  end
  return peaks, found
end

return plain
