-- The rank filters of cl.ndimage.
local api = require "clua.base.api"
local check = require "clua.base.check"
local ranking = require "clua.ndimage.ranking"
local window = require "clua.ndimage.window"

local MOST_RANKED = 1 << 24

local ndimage = api.namespace "ndimage"

---@param given any the array
---@param options any
---@param rank_among fun(count: integer): integer from 1
---@return clua.Array
local function filter(given, options, rank_among)
  options = check.options(options, ranking.OPTIONS, "size")
  local a, dtype = ranking.check_input(given, options.dtype)
  local box = ranking.check_window(a, options)
  if window.count(box) > MOST_RANKED then
    check.fail("the size must give a window of at most 2^24 elements, got %s", check.shape_text(box.size))
  end
  local count = math.tointeger(window.count(box)) --[[@as integer]]
  local rank = rank_among(count)
  local descending = rank > count + 1 - rank
  return ranking.select(a, box, descending and count + 1 - rank or rank, descending, options, dtype)
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.median_filter(a, options)
  return filter(a, options, function(count) return count // 2 + 1 end)
end

---@param a any
---@param rank any
---@param options any
---@return clua.Array
function ndimage.rank_filter(a, rank, options)
  rank = check.integer(rank, "rank")
  return filter(a, options, function(count)
    if rank == 0 or rank > count or rank < -count then
      check.fail("rank must be from 1 to %d, or from -%d to -1, got %d", count, count, rank)
    end
    return rank > 0 and rank or count + 1 + rank
  end)
end

---@param a any
---@param percentile any
---@param options any
---@return clua.Array
function ndimage.percentile_filter(a, percentile, options)
  if math.abs(check.finite(percentile, "percentile") + 0.0) > 100 then
    check.fail("percentile must be from -100 to 100, got %s", percentile)
  end
  return filter(a, options, function(count)
    return math.min(math.floor(count * (percentile < 0 and percentile + 100 or percentile) / 100) + 1, count)
  end)
end

for name, descending in pairs {minimum_filter = false, maximum_filter = true} do
  ---@param given any
  ---@param options any
  ---@return clua.Array
  ndimage[name] = function(given, options)
    options = check.options(options, ranking.OPTIONS, "size")
    local a, dtype = ranking.check_input(given, options.dtype)
    return ranking.select(a, ranking.check_window(a, options, true), 1, descending, options, dtype)
  end
end
