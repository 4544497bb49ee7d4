-- Random writes to memory that other variables and pending work may share. Each function adds to a script.
local choose = require "spec.programs.choose"
local element = require "spec.programs.element"
local maps = require "spec.programs.maps"
local model = require "spec.programs.model"
local terms = require "spec.programs.terms"

local random = math.random
local writes = {}

function writes.assign(script)
  return script:add(function(statement)
    local target = maps.variable(statement)
    local source = choose.one_in(4) and terms.number(target) or maps.partner(statement, target.value.shape)
    if #source.value.shape > 0 then source = maps.apply(statement, source) or source end
    local loses_imaginary = element.rank(source.value.dtype) == 4 and element.rank(target.value.dtype) < 4
    if target.value.read_only or loses_imaginary then return nil end
    model.assign(target.value, source.value)
    return ("%s:assign(%s)"):format(target.text, source.text)
  end)
end

function writes.launch(script)
  return script:add(function(statement)
    local target = maps.variable(statement)
    local memory, places = target.value.memory, target.value.places
    local first, last = places[1], places[#places]
    if target.value.read_only or not first then return nil end
    memory[first], memory[last] = memory[last], memory[first]
    return ("swap_ends(%s)"):format(target.text)
  end)
end

-- The number of a variable that is worth writing slices of. It may be given a new value first, pending or not.
local function grid(script)
  local k = random(choose.VARIABLES)
  if not script.v[k].read_only and maps.is_substantial(script.v[k]) and choose.one_in(2) then return k end
  k = script:next_variable()
  script:add(function(statement)
    local term = terms.sample(choose.full_shape(), choose.common_dtype())
    return statement:set(k, choose.one_in(3) and terms.mapped(term) or term)
  end)
  return k
end

local function small_ranges(shape)
  local ranges = {}
  for axis, length in ipairs(shape) do
    local step = choose.one {1, 1, 2}
    local count = random(math.min(3, (length - 1) // step + 1))
    ranges[axis] = {random(length - (count - 1) * step), count, step}
  end
  return ranges
end

local function sometimes_kept(statement, term) return choose.one_in(4) and statement:keep(term) or term end

-- The text of `target = target op change`, or if it `replaces`, of `target = change`.
local function store(statement, target, change, replaces)
  local source = sometimes_kept(statement, change)
  if not replaces then source = sometimes_kept(statement, terms.combine(target, source, {"add", "add", "subtract"})) end
  model.assign(target.value, source.value)
  return ("%s = %s"):format(target.text, source.text)
end

-- a[s] = a[s] + f(b)
function writes.update(script)
  local k = grid(script)
  script:loop(choose.one {1, 1, 2, 4}, function(statement)
    local a = statement:variable(k)
    local target = terms.section(a, (choose.one {small_ranges, maps.interior}(a.value.shape)))
    local other = maps.partner(statement, target.value.shape)
    if element.rank(other.value.dtype) == 4 then other = terms.cast(other, a.value.dtype) end
    if choose.one_in(4) then statement:keep(terms.mapped(a)) end
    return store(statement, target, terms.mapped(other))
  end)
  return true
end

local function sweep(statement, to, from)
  local inner, shifted = maps.interior(to.value.shape)
  local around = sometimes_kept(statement, maps.neighbours(from, shifted))
  return store(statement, terms.section(to, inner), terms.mapped(around), choose.one_in(2))
end

-- a[inner] = f(shifted views of a)
function writes.relax(script)
  local k = grid(script)
  script:loop(choose.one {1, 2, 3, 5}, function(statement)
    local a = statement:variable(k)
    return sweep(statement, a, choose.one_in(4) and statement:name(terms.mapped(a)) or a)
  end)
  return true
end

-- Two arrays, each written from the other in turn.
function writes.leapfrog(script)
  local k = grid(script)
  local j = script:next_variable(k)
  script:add(function(statement) return statement:set(j, terms.sample(script.v[k].shape, script.v[k].dtype)) end)
  script:loop(random(3), function(statement)
    local a, b = statement:variable(k), statement:variable(j)
    statement:run(sweep(statement, b, a))
    return sweep(statement, a, b)
  end)
  return true
end

return writes
