-- The documented names that a mistaken one may stand for.
local catalog = require "cli.catalog"

local near = {}

local MOST_NAMES = 5
local LONGEST_WORD = 40 -- no name is near a longer one

---The fewest letters to add, drop, change or swap with a neighbour, to turn one word into the other.
---@param a string
---@param b string
---@return integer
local function edit_distance(a, b)
  local rows = {[0] = {}}
  for j = 0, #b do rows[0][j] = j end
  for i = 1, #a do
    local row, above = {[0] = i}, rows[i - 1]
    for j = 1, #b do
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (a:byte(i) == b:byte(j) and 0 or 1))
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], rows[i - 2][j - 2] + 1)
      end
    end
    rows[i] = row
  end
  return rows[#a][#b]
end

---@param word string
---@param candidate string
---@return integer? # nil past what a slip of the hand explains
local function typos(word, candidate)
  local most = math.min(2, #word // 3)
  local distance = math.abs(#word - #candidate) <= most and edit_distance(word, candidate)
  return distance and distance <= most and distance or nil
end

---From the nearest: the same word, one with typos, a part of the candidate, and one of its words with typos.
---@param word string
---@param candidate string
---@return integer? # nil if they are not alike
local function remoteness(word, candidate)
  local distance = typos(word, candidate)
  if distance or #word < 4 then return distance end
  if candidate:find(word, 1, true) then return 3 end
  for part in candidate:gmatch "[^_]+" do
    if typos(word, part) then return 4 end
  end
end

---The nearest names, all equally near, where one of the prefix's own is a little nearer than others.
---@param prefix string such as "cl.fft." or "Array:", or empty
---@param word string
---@return string[]
function near.names(prefix, word)
  if #word > LONGEST_WORD then return {} end
  local names, least = {}, math.huge
  for name, entry in pairs(catalog.entries) do
    local owner, last = name:match "^(.-)([%w_]+)$"
    local same_owner = owner:sub(1, -2) == prefix:sub(1, -2)
    local distance = (name == entry.name or same_owner) and remoteness(word:lower(), last:lower())
    local rank = distance and 2 * distance + (same_owner and 0 or 1)
    if rank and rank < least then names, least = {}, rank end
    if rank == least then names[#names + 1] = name end
  end
  table.sort(names)
  return table.move(names, 1, MOST_NAMES, 1, {})
end

return near
