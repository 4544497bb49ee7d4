-- A script being written: its lines, and the model of its variables `v`. A statement is one line.
local choose = require "spec.programs.choose"
local terms = require "spec.programs.terms"

local LONGEST_REPEAT = 150 -- characters of a term that may be written out again

-- What a statement has so far. Nothing of it reaches the script if it is given up.
local Statement = {}
Statement.__index = Statement

function Statement:variable(k) return terms.new(self.v[k], "v[%d]", k) end

function Statement:run(text) table.insert(self.parts, text) end

-- Gives the term a local name, which is sometimes freed as the statement ends.
function Statement:name(term, stays)
  local name, closes = "t" .. #self.parts + 1, not stays and choose.one_in(2)
  self:run(("local %s%s = %s"):format(name, closes and " <close>" or "", terms.alias(term).text))
  return terms.new(term.value, name)
end

-- Names the term and also makes it a new variable, so that it is checked after all later writes.
function Statement:keep(term)
  term = self:name(term, true)
  self:run("v[#v + 1] = " .. term.text)
  table.insert(self.kept, term.value)
  return term
end

-- Readies a term for several uses: as equal subexpressions, under a name, or kept.
function Statement:share(term)
  if choose.one_in(4) and #term.text <= LONGEST_REPEAT then return term end
  return choose.one_in(5) and self:keep(term) or self:name(term)
end

-- The text that gives variable `k` a new value, and sometimes frees the old one.
function Statement:set(k, term)
  local frees = self.v[k] and choose.one_in(4) and ("local old <close> = v[%d]; "):format(k) or ""
  self.v[k] = term.value
  return ("%sv[%d] = %s"):format(frees, k, terms.alias(term).text)
end

local Script = {}
Script.__index = Script

local function line_of(script, write, step)
  local statement = setmetatable({v = script.v, parts = {}, kept = {}, step = step}, Statement)
  local last = write(statement)
  if not last then return nil end
  table.move(statement.kept, 1, #statement.kept, #script.v + 1, script.v)
  statement:run(last)
  return table.concat(statement.parts, "; ")
end

-- The variable to change next. They mostly take turns, since a result that is overwritten is never checked.
function Script:next_variable(after)
  self.turn = (after or choose.one_in(12) and math.random(choose.VARIABLES) or self.turn) % choose.VARIABLES + 1
  return self.turn
end

-- `write` takes a statement and returns its last part, or nil if its random choices do not fit together.
function Script:add(write)
  local line = line_of(self, write)
  if line then table.insert(self.lines, ("do %s end"):format(line)) end
  return line ~= nil
end

-- Follows `count` turns of a loop, by making the same random choices for each. A choice that depends on values can
-- still change the text, and then a new loop takes over. The statement's `step` is the loop's variable.
function Script:loop(count, write)
  local seed, first, previous = math.random(1 << 30), nil, nil
  for step = 1, count do
    math.randomseed(seed)
    local line = assert(line_of(self, write, step))
    if line == previous then table.remove(self.lines) else first, previous = step, line end
    table.insert(self.lines, ("for step = %d, %d do %s end"):format(first, step, line))
  end
end

return function() return setmetatable({v = {}, turn = 0, lines = {"local v = {}"}}, Script) end
