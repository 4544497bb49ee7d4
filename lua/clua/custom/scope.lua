-- A user's OpenCL C shares a generated kernel with clua's and with other users'. A scope keeps its names to itself:
-- what it declares is renamed with a suffix, and its macros end with it.
local check = require "clua.base.check"
local core = require "clua.core"

---@class clua.custom.Scope
---@field suffix string
---@field declared string[]
---@field macros string[]
local Scope = {}
Scope.__index = Scope

---Whether the name is also used for part of a vector, as in `v.x`, where renaming would spoil it.
---@param name string
---@param text string
---@return boolean
local function is_component(name, text)
  local may_be = name:find "^[xyzw]+$" or name:find "^[sS]%x+$" or (" lo hi even odd "):find(" " .. name .. " ")
  return (may_be and text:find("%.%s*" .. name .. "%f[^%w_]")) ~= nil
end

---@param text string what the user has written at file scope
---@param suffix string
---@param rest? string what else they have written
---@return clua.custom.Scope
function Scope.new(text, suffix, rest)
  local scope, seen = setmetatable({suffix = suffix, declared = {}, macros = {}}, Scope), {}
  local declared, macros = core.list_names(text)
  for name in macros:gmatch "[^ ]+" do
    if not seen[name] then scope.macros[#scope.macros + 1], seen[name] = name, true end
  end
  for name in declared:gmatch "[^ ]+" do
    if not seen[name] and not is_component(name, text .. (rest or "")) then
      scope.declared[#scope.declared + 1], seen[name] = name, true
    end
  end
  return scope
end

---A user's text on lines of its own, which the compiler's messages call `label`.
---@param label string
---@param text string
---@return string
function Scope.quote(label, text)
  local _, breaks = text:gsub("\n", "")
  return ('\n#line 1 "%s"\n%s\n\n#line %d\n'):format(label, text, breaks + 1) -- what follows may get the blame
end

---What a declared name is called outside the scope.
---@param name string
---@return string
function Scope:outer_name(name)
  for _, declared in ipairs(self.declared) do
    if declared == name then return name .. self.suffix end
  end
  return name
end

---@param source string
---@return string
function Scope:enclose(source)
  local opening, closing = {}, {}
  for _, names in ipairs {self.declared, self.macros} do
    for _, name in ipairs(names) do
      opening[#opening + 1] = ('#pragma push_macro("%s")\n'):format(name)
      closing[#closing + 1] = ('#pragma pop_macro("%s")\n'):format(name)
    end
  end
  for _, name in ipairs(self.declared) do
    opening[#opening + 1] = ("#undef %s\n#define %s %s%s\n"):format(name, name, name, self.suffix)
  end
  return table.concat(opening) .. source .. '\n#line 1 "clua"\n' .. table.concat(closing)
end

-- The latest answers of each compiler, so that defining the same function again, as in a loop, compiles nothing.
local MOST_REMEMBERED = 256
local remembered = {}

---@param context clua.Context
---@param source string
---@param names string[]
---@return clua.core.CType[]?
---@return string? problem
local function probe(context, source, names)
  local compiler = core.compiler_of(context)
  local known, key = remembered[compiler], core.digest(source)
  if known and known.answers[key] then return known.answers[key] end
  local answers, problem = core.probe(context, source, names)
  if not known or known.count == MOST_REMEMBERED then known = {count = 0, answers = {}} end
  remembered[compiler], known.answers[key], known.count = known, answers, known.count + 1
  return answers, problem
end

---Compiles the source by itself, so that a mistake is reported at the first call and in the user's own words, and
---finds the type of each declaration.
---@param context clua.Context
---@param source string
---@param declarations clua.core.Declaration[]
---@return clua.core.CType[]
function Scope:check(context, source, declarations)
  local types, aliases, positions = {}, {}, {}
  for k, declaration in ipairs(declarations) do
    types[k] = core.ctype(declaration.type)
    if not types[k] then
      aliases[#aliases + 1], positions[#aliases + 1] = "clua_type_" .. k, k
      source = source .. ("\ntypedef %s clua_type_%d;"):format(declaration.type, k)
    end
  end
  local answers, problem = probe(context, self:enclose(source), aliases)
  if not answers then check.fail("%s", (problem or ""):gsub(self.suffix, "")) end
  for k, position in ipairs(positions) do types[position] = answers and answers[k] end
  return types
end

return Scope
