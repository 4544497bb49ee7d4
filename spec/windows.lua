-- The oracle of the filters: what a window sees around each element of a list from spec/grid.lua.
local grid = require "spec.grid"

local windows = {MODES = {"reflect", "constant", "nearest", "mirror", "wrap"}}

-- The position inside an axis of length n that has the value for k, one bounce at a time; nil for the constant.
local function inside(k, n, mode)
  while k < 0 or k >= n do
    if mode == "constant" then return nil end
    if mode == "nearest" or n == 1 then return k < 0 and 0 or n - 1 end
    if mode == "wrap" then k = k % n end
    if mode == "reflect" then k = k < 0 and -1 - k or 2 * n - 1 - k end
    if mode == "mirror" then k = k < 0 and -k or 2 * n - 2 - k end
  end
  return k
end

-- The list of `reduce(values, k)` for each element k. The options are `mode`, `cval`, a list `origin`, and an array
-- `footprint`.
function windows.map(list, size, options, reduce)
  local taps, count = grid.make(size, function(tap) return tap end), 0
  local marks = options.footprint and grid.of(options.footprint)
  local function seen(position, tap)
    local index = 0
    for axis, n in ipairs(list.shape) do
      local origin = options.origin and options.origin[axis] or 0
      local k = inside(position[axis] + tap[axis] - size[axis] // 2 - origin, n, options.mode or "reflect")
      if not k then return options.cval or 0 end
      index = index * n + k
    end
    return list[index + 1]
  end
  return grid.make(list.shape, function(position)
    local values = {}
    for k, tap in ipairs(taps) do
      if not marks or marks[k] then values[#values + 1] = seen(position, tap) end
    end
    count = count + 1
    return reduce(values, count)
  end)
end

-- What `rank_filter` should give for an array.
function windows.ranked(a, rank, options)
  return windows.map(grid.of(a), options.size or options.footprint.shape, options, function(values)
    table.sort(values)
    return values[rank > 0 and rank or #values + 1 + rank]
  end)
end

return windows
