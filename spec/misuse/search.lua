-- Chooses the calls for one target. It knows no signatures: it mutates the calls that gave a new kind of answer, and
-- learns the names of options and their choices from the errors.
local values = require "spec.misuse.values"

local MOST_ARGUMENTS, MOST_EXPANSIONS = 5, 12

local Search = {}
Search.__index = Search

local function any(list) return list[math.random(#list)] end

local function copy(original)
  local result = {}
  for key, value in pairs(original) do result[key] = value end
  return result
end

-- An argument is source text, or a table of it by key, whose entry 1 is the value that those keys are added to.
local function source_of(argument)
  if type(argument) == "string" then return argument end
  local fields = {}
  for key, value in pairs(argument) do
    if key ~= 1 then fields[#fields + 1] = ("%s = %s"):format(key, value) end
  end
  table.sort(fields)
  local added = "{" .. table.concat(fields, ", ") .. "}"
  return argument[1] and ("with(%s, %s)"):format(argument[1], added) or added
end

local function sources_of(call)
  local sources = {}
  for k, argument in ipairs(call) do sources[k] = source_of(argument) end
  return sources
end

local function remember(list, entry)
  if not list[entry] then list[entry], list[#list + 1] = true, entry end
end

function Search:value(odd)
  local roll = math.random()
  if roll < 0.1 and #self.words > 0 then return any(self.words) end
  return any(roll < 0.1 + odd and self.odd or values.plain)
end

function Search:with_option(argument, odd)
  local options = type(argument) == "table" and copy(argument) or {(argument or ""):match "^{%a+ = .*"}
  options[any(self.keys)] = self:value(odd)
  return options
end

function Search:mutate(parent, odd)
  local call, first = copy(parent), self.target.fixed and 2 or 1
  if #self.keys > 0 and math.random() < 0.5 then
    local place = math.min(any(self.option_places), #call + 1)
    call[place] = self:with_option(call[place], odd)
  elseif self.target.fixed and math.random() < 0.2 then
    call[1] = any(self.selves)
  else
    call[math.random(first, math.max(first, math.min(#call + 1, self.most)))] = self:value(odd)
  end
  return call
end

function Search:learn(call, message)
  self.most = math.min(self.most, (tonumber(message:match "it takes at most (%d+)") or self.most) + 1)
  for word in (message:match "one of ([^;]*)" or ""):gmatch "[%w_]+" do remember(self.words, ("%q"):format(word)) end
  local keys = message:match "%(it takes: ([^)]*)%)" or message:match "table of options %(([^)]*)%)"
  for key in (keys or ""):gmatch "[%w_]+" do
    if not self.keys[key] then table.insert(self.option_places, #call) end
    remember(self.keys, key)
  end
end

function Search:attempt(call)
  local sources = sources_of(call)
  local text = table.concat(sources, ", ")
  if self.tried[text] then return end
  self.tried[text] = true
  local message = self.try(sources)
  if not message then return table.insert(self.accepted, call) end
  self:learn(call, message)
  local kind = message:gsub("got .*", ""):gsub("%b''", ""):gsub("%b()", ""):gsub("[-%d]+", "")
  local wants_more = message:find "got nil" or message:find "got nothing" or message:find "missing"
  if wants_more and call[#call] ~= "nil" then kind = kind .. #call end
  if self.tried[kind] then return end
  self.tried[kind] = true
  table.insert(self.novel, call)
  table.insert(self.frontier, wants_more and #self.frontier + 1 or 1, call)
end

-- Looks for calls that work, by trying each plain value after the calls that got furthest.
function Search:explore()
  for _ = 1, MOST_EXPANSIONS do
    local call = table.remove(self.frontier)
    if not call or #self.accepted > 1 then return end
    for _, value in ipairs(values.plain) do
      local longer = copy(call)
      longer[#call + 1] = value
      self:attempt(longer)
    end
  end
end

function Search:step(odd)
  local parents = #self.accepted > 0 and math.random() < 0.7 and self.accepted or self.novel
  local call = self:mutate(any(parents), odd)
  self:attempt(math.random() < 0.2 and self:mutate(call, odd) or call)
end

-- `try` makes a call, and returns its error's message or nothing. The first quarter of the steps varies the calls that
-- work, and the rest spoil them. Returns whether any worked.
return function(target, steps, odd, selves, try)
  local self = setmetatable({
    target = target, odd = odd, selves = selves, try = try, most = MOST_ARGUMENTS, novel = {{target.self}},
    frontier = {{target.self}}, accepted = {}, tried = {}, words = {}, keys = {}, option_places = {},
  }, Search)
  self:attempt {target.self}
  if not target.frees then self:explore() end
  for step = 1, target.frees and steps // 20 or steps do self:step(step <= steps / 4 and 0.05 or 0.75) end
  return #self.accepted > 0
end
