-- What the specs share. They find clua.so on LUA_CPATH, and the clua program on PATH.
local cl = require "clua"
local assert = require "luassert"
local lfs = require "lfs"

local support = {}

support.integer_dtypes = {"int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"}
support.float_dtypes = {"float16", "float32", "float64"}
support.complex_dtypes = {"complex64", "complex128"}

-- Whether the current device's platform has that in its name.
function support.runs_on(platform)
  return cl.current().device.platform:find(platform, 1, true) ~= nil
end

local function near(got, want, tolerance)
  if type(got) == "userdata" or type(want) == "userdata" then
    local function parts(z) if type(z) == "userdata" then return z.re, z.im end return z, 0 end
    local got_re, got_im = parts(got)
    local want_re, want_im = parts(want)
    return near(got_re, want_re, tolerance) and near(got_im, want_im, tolerance)
  end
  if got == want or (got ~= got and want ~= want) then return true end
  return tolerance ~= nil and math.type(got) ~= nil and math.type(want) ~= nil and math.abs(want) < math.huge
    and math.abs(got - want) <= tolerance * math.max(1, math.abs(want))
end

local function compare(got, want, tolerance, place)
  if type(want) ~= "table" then
    if not near(got, want, tolerance) then return ("value%s is %s, want %s"):format(place, got, want) end
    return nil
  end
  if type(got) ~= "table" or #got ~= #want then return ("value%s is not a list of %d"):format(place, #want) end
  for k = 1, #want do
    local problem = (got[k] ~= want[k]) and compare(got[k], want[k], tolerance, place .. "[" .. k .. "]")
    if problem then return problem end
  end
  return nil
end

local function plain(value)
  return getmetatable(value) == "clua.array" and value:totable() or value
end

-- Asserts that arrays, nested tables or numbers are equal. NaN equals NaN, and the tolerance is relative above 1.
function support.same(want, got, tolerance)
  assert.is_nil(compare(plain(got), plain(want), tolerance, ""))
end

-- The same for a list of {want, got}. One plan computes them all, so their kernels are built together.
function support.all_same(cases, tolerance)
  local arrays = {}
  for _, case in ipairs(cases) do arrays[#arrays + 1] = getmetatable(case[2]) == "clua.array" and case[2] or nil end
  cl.eval(table.unpack(arrays))
  for k, case in ipairs(cases) do
    assert.is_nil(compare(plain(case[2]), plain(case[1]), tolerance, " of case " .. k))
  end
end

-- Asserts that `body` raises an error that points at a spec's line and contains each text.
function support.fails(body, ...)
  local ok, message = pcall(body)
  assert.is_false(ok, "expected an error")
  assert.matches("_spec.lua:%d+: ", message)
  for _, text in ipairs {...} do assert.matches(text, message, 1, true) end
end

-- How far each counter of cl.stats() moves while `body` runs.
function support.cost(body)
  cl.sync()
  local before, moved = cl.stats(), {}
  body()
  cl.sync()
  for key, value in pairs(cl.stats()) do moved[key] = value - before[key] end
  return moved
end

-- A repeatable array that takes no kernel to make: whole numbers in -100..100 (0..200 if unsigned), or
-- sixty-fourths in -8..8.
function support.sample(shape, dtype, seed)
  dtype = dtype or "float32"
  local state, count, values = seed or 1, 1, {}
  local function draw(range)
    state = state * 6364136223846793005 + 1442695040888963407
    return (state >> 33) % range
  end
  local function fraction() return (draw(1025) - 512) / 64 end
  local function element()
    if dtype == "bool" then return draw(2) == 1 end
    if dtype:find "int" then return draw(201) - (dtype:find "^u" and 0 or 100) end
    return dtype:find "complex" and cl.complex(fraction(), fraction()) or fraction()
  end
  for _, length in ipairs(type(shape) == "table" and shape or {shape}) do count = count * length end
  for k = 1, count do values[k] = element() end
  return cl.array(values, dtype):reshape(shape)
end

-- Calls `body` with kernels shaped for "cpu" or for "gpu", whatever the device.
function support.tuned(tuning, body)
  cl.configure {tuning = tuning}
  local function restore() cl.configure {tuning = os.getenv "CLUA_TUNING" or "auto"} end
  local _ <close> = setmetatable({}, {__close = restore})
  return body()
end

-- A word for the shell that stays one word.
function support.quote(text)
  return "'" .. text:gsub("'", "'\\''") .. "'"
end

-- Runs a shell command, and returns what it printed on both streams and its exit status.
function support.shell(command)
  local pipe = io.popen("(" .. command .. ") 2>&1")
  local output = pipe:read "a"
  return output, select(3, pipe:close())
end

-- Goes before a command, to load a library ahead of all others. ASan would insist on being first.
function support.preloading(path)
  return ('LD_PRELOAD="$LD_PRELOAD %s" ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0"'):format(path)
end

-- Starts a command whose only device is Oclgrind's simulated one, which prints every access out of bounds. It cannot
-- run what optimising and inlining make: 128-bit integers, and marks of aliasing. It comes before ASan, and leaks.
support.oclgrind = [[CLUA_DEVICE=1 ASAN_OPTIONS="$ASAN_OPTIONS:verify_asan_link_order=0:detect_leaks=0" ]]
  .. "oclgrind --build-options '-cl-opt-disable -Dalways_inline='"

-- The command, on a virtual display. Mesa keeps memory for good.
function support.on_display(command)
  return 'ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0" xvfb-run -a -s "-screen 0 640x640x24" ' .. command
end

-- Goes before the names of scripts from the manual, to run them and check what they show.
support.shown = "clua " .. support.quote(lfs.currentdir() .. "/spec/shown.lua")

function support.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read "a"
end

function support.write(path, content)
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(content))
end

-- A new folder, as `folder.path`, that goes away when the value is closed.
function support.folder()
  local path = support.shell("mktemp -d"):gsub("\n", "")
  return setmetatable({path = path}, {__close = function() support.shell("rm -rf " .. support.quote(path)) end})
end

return support
