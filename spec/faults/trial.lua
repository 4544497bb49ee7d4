-- Runs one case under the shim's plan, in a new Lua state. Returns what it computed, as a string.
local shim = require "shim"

local name, folder, serial = ...
local steps = require "spec.faults.cases"[name]

local function counting(format, count, scale, shift)
  local packed = {}
  for k = 1, count do packed[k] = format:pack(k * scale + shift) end
  return table.concat(packed)
end

local earlier = {
  a = counting("f", 24, 1, 0),
  pending = counting("f", 24, 2, 1),
  reader = counting("f", 24, 2, 1), -- of `target`, which cases overwrite
  keys = counting("i4", 5, -3, 20),
  bytes = counting("B", 24, 5, 0),
}

local function make_arrays(cl)
  local given = {
    a = cl.frombytes(earlier.a, "float32", {4, 6}),
    target = cl.frombytes(earlier.a, "float32", {4, 6}),
    keys = cl.frombytes(earlier.keys, "int32"),
    bytes = cl.frombytes(earlier.bytes, "uint8", {4, 6}),
    folder = folder,
    new_folder = folder .. "/" .. serial,
  }
  given.pending, given.reader = given.a * 2 + 1, given.target * 2 + 1
  return given
end

local function flatten(value)
  if getmetatable(value) == "clua.array" then return (value:tobytes()) end
  if type(value) ~= "table" then return tostring(value) end
  local parts = {}
  for _, item in pairs(value) do parts[#parts + 1] = flatten(item) end
  return table.concat(parts, " ")
end

-- An error must be the injected one, and, unless it is Lua's own, point at the script.
local function check_error(message)
  local _, hit = shim.progress()
  assert(hit, message)
  if hit == "lua_Alloc" then return assert(message:find "not enough memory", message) end
  assert(message:find "^[^:]*spec/faults/%a+%.lua:%d+: " and (message:find "memory" or message:find "CL_"), message)
end

local recovered = false

-- After one error the faults are over, and the same call must work.
local function attempt(step, ...)
  if recovered then return step(...) end
  local ok, result = shim.try(step, ...)
  if ok then return result end
  check_error(result)
  recovered = true
  return step(...)
end

local function run(cl)
  local given, own, results = cl and make_arrays(cl), {}, {}
  for k, step in ipairs(steps) do results[k] = attempt(flatten, (attempt(step, cl, given, own))) end
  for key, bytes in pairs(given and earlier or {}) do assert(given[key]:tobytes() == bytes, key .. " has changed") end
  return table.concat(results, " ") .. (given and given.target:tobytes() or "")
end

local results = run(not steps.unopened and require "clua")
for _ = 1, 3 do collectgarbage() end
local live = require "clua".stats().live_bytes
assert(live <= 64, live .. " bytes are still live") -- a context keeps one small block, for bad indices
return (recovered and "E" or "-") .. results .. live
