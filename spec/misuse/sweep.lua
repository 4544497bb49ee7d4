-- usage: clua sweep.lua GUARD SEED STEPS COMPILING [PATTERN]
-- Misuses each target whose name matches, in the current folder, and prints what goes wrong on standard error. The
-- file `call` always holds the latest call, to name the one that ends the process. GUARD is guard.c's library. Unless
-- COMPILING is `true`, it must be preloaded, and a call that is good enough to need a new kernel fails there.
local guard, seed, steps, compiling, pattern = arg[1], tonumber(arg[2]), tonumber(arg[3]), arg[4] == "true", arg[5]
local allow = assert(package.loadlib(guard, "allow"))

local cl = require "clua"
local search = require "spec.misuse.search"
local targets = require "spec.misuse.surface"
local values = require "spec.misuse.values"

local SECONDS_A_CALL, SECONDS_TO_COMPILE = 10, 120
local settings = {memory_limit = "16M", cache_dir = "cache", eager = false, fast_math = false, tuning = "auto"}
local journal = assert(io.open("call", "w"))
local anchor, calls, reported = cl.array {1, 2, 3}, 0, {}

-- Each place runs `body`, which cannot fail.
local places = {script = function(body) body() end}

function places.coroutine(body)
  local thread = coroutine.create(body)
  coroutine.resume(thread)
  coroutine.close(thread)
end

function places.finalizer(body)
  setmetatable({}, {__gc = body})
  collectgarbage "step"
end

-- A finalizer frees or empties the arguments in the middle of the call.
function places.ambush(body, arguments)
  local cycles = math.random(8)
  local function strike(self)
    cycles = cycles - 1
    if cycles > 0 then return setmetatable({}, getmetatable(self)) end
    for _, value in pairs(arguments) do
      if tostring(getmetatable(value)):find "^clua" then pcall(value.free, value) end
      for key in next, type(value) == "table" and value or {} do rawset(value, key, nil) end
    end
  end
  collectgarbage("incremental", 4, 1000, 30) -- a whole cycle at every chance
  collectgarbage()
  setmetatable({}, {__gc = strike})
  body()
  cycles = 0
  collectgarbage "generational"
  values.forget()
end

local function is_clear(message)
  if type(message) ~= "string" then return false end
  if message:find ": mine$" or message:find "attempt to yield" then return true end -- raised by an argument
  return message:find "^script:1: [%w_ ]+: ." and not message:find "%[clua%]" and not message:find "bad argument"
end

local function report(call, message)
  local kind = call:match "^[^(]*" .. tostring(message):sub(1, 50)
  if not reported[kind] then io.stderr:write(call, "\n    ", tostring(message):sub(1, 200), "\n") end
  reported[kind] = true
end

local read_if_small = load("local a = ... if a.size < 1000 then a:tobytes() end", "=script")

local function restore(target)
  if target.frees then values.forget() end
  if target.name == "cl.configure" then cl.configure(settings) end
  cl.use(anchor.context)
end

local function attempt(target, sources, place)
  local call = ("%s(%s) in a %s"):format(target.name, table.concat(sources, ", "), place)
  journal:seek "set"
  journal:write(call, "\n"):flush()
  allow(SECONDS_TO_COMPILE, true)
  local arguments, ok, message = {}, true, nil
  for k, source in ipairs(sources) do arguments[k] = values.make(source) end
  allow(compiling and SECONDS_TO_COMPILE or SECONDS_A_CALL, compiling)
  places[place](function() ok, message = pcall(target.call, table.unpack(arguments, 1, #sources)) end, arguments)
  if ok and compiling and getmetatable(message) == "clua.array" then ok, message = pcall(read_if_small, message) end
  if compiling then cl.sync() end
  calls = calls + 1
  restore(target)
  if ok then return nil end
  if place ~= "ambush" and not is_clear(message) then report(call, message) end
  return not tostring(message):find "CL_COMPILER_NOT_AVAILABLE" and tostring(message) or nil
end

-- An ambush is slow, so it is kept for some of the calls that work.
local function try_somewhere(target, sources)
  local roll = math.random(20)
  local message = attempt(target, sources, roll <= 2 and "coroutine" or roll == 3 and "finalizer" or "script")
  if not message and math.random(compiling and 10 or 200) == 1 then attempt(target, sources, "ambush") end
  return message
end

local function class_of(source)
  local meta = debug.getmetatable(values.make(source))
  return meta and meta.__name or "other"
end

cl.configure(settings)
collectgarbage "generational"
local odd, by_class, working = table.move(values.odd, 1, #values.odd, 1, {}), {}, 0
if not compiling then table.move(values.vast, 1, #values.vast, #odd + 1, odd) end
for _, source in ipairs(odd) do
  local class = class_of(source)
  by_class[class] = by_class[class] or {}
  table.insert(by_class[class], source)
end

for number, target in ipairs(targets) do
  if target.name:find(pattern or "") then
    math.randomseed(seed, number)
    allow(SECONDS_TO_COMPILE, true)
    local function try(sources) return try_somewhere(target, sources) end
    if search(target, steps, odd, target.self and by_class[class_of(target.self)], try) then working = working + 1 end
  end
end
allow(SECONDS_TO_COMPILE, true)
assert((anchor * 2):sum() == 12, "an earlier array has changed")
io.stderr:write(("%d calls of %d targets, of which %d accepted some\n"):format(calls, #targets, working))
