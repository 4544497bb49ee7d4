-- Writes a random script over the variables v[1] to v[5] and those that it keeps, and follows it in the model.
local choose = require "spec.programs.choose"
local folds = require "spec.programs.folds"
local maps = require "spec.programs.maps"
local moves = require "spec.programs.moves"
local new_script = require "spec.programs.script"
local terms = require "spec.programs.terms"
local writes = require "spec.programs.writes"

local random = math.random

-- An action adds to a script, and returns false if it gave up. This one gives a variable what `make` returns.
local function define(make)
  return function(script)
    return script:add(function(statement)
      local term = make(statement)
      return term and statement:set(script:next_variable(), term)
    end)
  end
end

local function nudge(script)
  local line = choose.one {"collectgarbage()", ("v[%d]:eval()"):format(random(#script.v))}
  return script:add(function() return line end)
end

-- Some variables, in any order and perhaps twice, planned together.
local function evaluate(script, odds)
  local names = {("v[%d]"):format(random(#script.v))}
  for k = 1, #script.v do
    if random() < (odds or 0.6) then table.insert(names, random(#names + 1), ("v[%d]"):format(k)) end
  end
  return script:add(function() return ("cl.eval(%s)"):format(table.concat(names, ", ")) end)
end

-- A few hundred operations on two small arrays, of which nothing asks for a value.
local function long_loop(script)
  local shape, dtype, k = choose.full_shape(200), choose.common_dtype(), script:next_variable()
  local j = script:next_variable(k)
  for _, which in ipairs {k, j} do
    script:add(function(statement) return statement:set(which, terms.sample(shape, dtype)) end)
  end
  script:loop(random(40, 70), function(statement)
    local x, y = statement:variable(k), statement:variable(j)
    local drive = choose.one_in(2) and terms.number(x, statement.step, "step") or terms.number(x)
    local z, twist = statement:name(terms.combine(terms.combine(x, drive), y, {"subtract", "bitwise_xor"})), random(4)
    if twist == 1 then z = moves.rolled(z) end
    if twist == 2 then z = terms.cast(folds.centred(z, choose.axes(shape)), dtype) end
    statement:run(statement:set(j, terms.combine(y, z, {"add", "subtract"})))
    return statement:set(k, terms.combine(z, x, {"add", "subtract", "maximum"}))
  end)
  return true
end

-- Seeds take these in turn, so any run of this many has them all. The count is odd, so twice that has both tunings.
local FEATURES = {
  define(folds.normalised), writes.relax, define(maps.view_of_pending), define(moves.pad), define(folds.siblings),
  define(moves.concatenate), writes.update, define(folds.scanned), define(maps.stencils), define(moves.roll),
  define(folds.nested), long_loop, define(moves.take), define(folds.extremes), define(moves.stack), writes.leapfrog,
  define(maps.repeats), define(folds.of_view), define(moves.take_along_axis),
}

local BASICS = {
  define(maps.expression), define(maps.expression), define(maps.expression), define(maps.cast), define(maps.select),
  define(folds.single), define(folds.single), writes.assign, writes.assign, writes.assign, writes.launch, nudge,
  evaluate,
}

local function insist(script, action)
  repeat until action(script)
end

-- A last variable that a device need not round correctly, but must round alike fused and eager.
local function add_inexact(script)
  return script:add(function(statement)
    local term = maps.apply(statement, maps.expression(statement), true)
    if term then term.value.inexact = true end
    return term and statement:set(#script.v + 1, term)
  end)
end

-- Returns the script's lines, and the model of each value that it returns.
return function(seed)
  math.randomseed(seed)
  local script, shape = new_script(), choose.shape()
  for k = 1, choose.VARIABLES do
    if choose.one_in(2) then shape = choose.shape() end
    script:add(function(statement) return statement:set(k, terms.sample(shape, choose.dtype())) end)
  end
  local actions = {FEATURES[(seed - 1) % #FEATURES + 1]}
  for _ = 1, choose.one {0, 1, 1, 2, 3} do
    table.insert(actions, random(#actions + 1), choose.one(choose.one {BASICS, BASICS, BASICS, FEATURES}))
  end
  for _, action in ipairs(actions) do insist(script, action) end
  for _ = 1, choose.one {0, 20} do
    if add_inexact(script) then break end
  end
  if choose.one_in(2) then evaluate(script, choose.one {0.6, 1}) end
  return script.lines, script.v
end
