-- Nested tables of arrays and numbers.
local check = require "clua.base.check"

local MOST_DEPTH, MOST_ENTRIES = 64, 1 << 18

local trees = {}

---A nested table like `root`, with what `f` makes of everything else in it.
---@param f fun(leaf: any, path: any[]): any gets the keys that lead to the leaf too, and must not keep that list
---@param root any
---@return any
function trees.map(f, root)
  local path, count = {}, 0
  local function map(value)
    count = count + 1
    if count > MOST_ENTRIES then check.fail("nested tables may have %d entries: use arrays", MOST_ENTRIES) end
    if not check.is_container(value) then return f(value, path) end
    if #path == MOST_DEPTH then check.fail("tables are nested more than %d deep, or hold themselves", MOST_DEPTH) end
    local mapped, depth = {}, #path + 1
    for key, entry in next, value do
      path[depth] = key
      mapped[key] = map(entry)
    end
    path[depth] = nil
    return setmetatable(mapped, getmetatable(value))
  end
  return map(root)
end

---Each array in a nested table, with the keys that lead to it.
---@param root any
---@return {array: clua.Array, path: any[]}[]
function trees.arrays(root)
  local found = {}
  trees.map(function(leaf, path)
    if check.is_array(leaf) then found[#found + 1] = {array = leaf, path = {table.unpack(path)}} end
  end, root)
  return found
end

return trees
