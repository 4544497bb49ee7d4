-- The order in which the terms of a contraction are multiplied. Here a term is the set of its labels, as bits.
local shapes = require "clua.base.shapes"

local MOST_AXES = shapes.MOST_AXES
local MOST_SEARCHED = 5 -- terms, which have 180 orders; one more has 2700

---@class clua.contraction.Problem
---@field output integer
---@field sizes table<integer, number> the elements of a set's array
---@field rooms table<integer, number> the same, but infinite where no array has so many axes

---The labels that are still needed when two terms that both have them are multiplied.
---@param sets integer[]
---@param output integer
---@return integer
local function lasting_labels(sets, output)
  local once, twice, thrice = 0, 0, 0
  for _, set in ipairs(sets) do once, twice, thrice = once | set, twice | once & set, thrice | twice & set end
  return thrice | output
end

---The pair for which `cost(i, j, product)` is least.
---@param sets integer[]
---@param output integer
---@param cost fun(i: integer, j: integer, product: integer): number
---@return number cost
---@return integer i
---@return integer j
local function cheapest(sets, output, cost)
  local lasting, least, first, second = lasting_labels(sets, output), math.huge, 1, 2
  for j = 2, #sets do
    for i = 1, j - 1 do
      local own = cost(i, j, sets[i] ~ sets[j] | sets[i] & sets[j] & lasting)
      if own < least then least, first, second = own, i, j end
    end
  end
  return least, first, second
end

---Tries every order, for the fewest multiplications and stored elements in all.
---@param problem clua.contraction.Problem
---@param sets integer[]
---@return number cost
---@return integer i
---@return integer j
local function search(problem, sets)
  return cheapest(sets, problem.output, function(i, j, product)
    local rest = {table.unpack(sets)}
    table.remove(rest, j)
    rest[i] = product
    return problem.sizes[sets[i] | sets[j]] + problem.rooms[product] + (#rest > 1 and search(problem, rest) or 0)
  end)
end

---Takes the pair that frees the most memory. Those with no label in common wait until there are no others.
---@param problem clua.contraction.Problem
---@param sets integer[]
---@return number cost
---@return integer i
---@return integer j
local function guess(problem, sets)
  local sizes, rooms = problem.sizes, problem.rooms
  local cost, first, second = cheapest(sets, problem.output, function(i, j, product)
    return sets[i] & sets[j] == 0 and math.huge or rooms[product] - sizes[sets[i]] - sizes[sets[j]]
  end)
  if cost < math.huge then return cost, first, second end
  return cheapest(sets, problem.output, function(_, _, product) return rooms[product] end)
end

---@param lengths integer[] for each bit, from the lowest
---@param most_axes number
---@return table<integer, number>
local function sizes_of(lengths, most_axes)
  return setmetatable({}, {__index = function(sizes, set)
    local size, axes = 1.0, 0
    for bit, length in ipairs(lengths) do
      if set >> bit - 1 & 1 == 1 then size, axes = size * length, axes + 1 end
    end
    sizes[set] = axes > most_axes and math.huge or size
    return sizes[set]
  end})
end

---The two terms to multiply next, the earlier first. Every label is in two terms, or in the output.
---@param terms {labels: string}[]
---@param output string
---@param lengths table<string, integer> by label, of which there are at most 64
---@return integer
---@return integer
return function(terms, output, lengths)
  if #terms == 2 then return 1, 2 end
  local bits, by_bit, sets = {}, {}, {}
  for label, length in pairs(lengths) do bits[label], by_bit[#by_bit + 1] = 1 << #by_bit, length end
  ---@type fun(labels: string): integer
  local function set_of(labels)
    local set = 0
    for label in labels:gmatch "." do set = set | bits[label] end
    return set
  end
  for k, term in ipairs(terms) do sets[k] = set_of(term.labels) end
  local problem = {output = set_of(output), sizes = sizes_of(by_bit, math.huge), rooms = sizes_of(by_bit, MOST_AXES)}
  local _, i, j = (#sets <= MOST_SEARCHED and search or guess)(problem, sets)
  return i, j
end
