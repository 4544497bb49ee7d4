-- A compiled value and gradient of three functions, against JAX's: the time, and the most memory held at once.
--
-- usage: clua bench/gradients.lua [--python=COMMAND] [NAME...]
local folder = arg[0]:match "^(.*/)" or "./"
package.path = folder .. "?.lua;" .. package.path
local cl = require "clua"
local measure = require "measure"
local report = require "report"
local shell = require "shell"

local NAME_WIDTH, TOLERANCE = 14, 1e-3
local ALONG_ROWS = {axis = -1, keepdims = true}

local options, names = measure.options(arg, {python = "python3"})

---Values from 0 up to 1 that gradients.py can make too.
---@param shape integer[]
---@param stride integer
---@return clua.Array
local function pattern(shape, stride)
  local places = cl.arange(shape[1] * (shape[2] or 1), "int32"):reshape(shape)
  return (places % 1021 * stride % 1021 / 1021):eval()
end

---Each returns a function, its arguments, and the positions of those to differentiate by.
---@type table<string, fun(n: integer): function, clua.Array[], integer[]>
local cases = {}

function cases.layer_norm(n)
  return function(rows, scale, shift, wanted)
    local deviation = rows - rows:mean(ALONG_ROWS)
    local miss = deviation / cl.sqrt((deviation * deviation):mean(ALONG_ROWS) + 1e-5) * scale + shift - wanted
    return (miss * miss):mean()
  end, {pattern({n, 1024}, 37), pattern({1024}, 5), pattern({1024}, 11), pattern({n, 1024}, 101)}, {1, 2, 3}
end

function cases.cross_entropy(n)
  return function(scores, truth)
    local lowered = scores * 8 - (scores * 8):max(ALONG_ROWS)
    return -cl.take_along_axis(lowered - cl.exp(lowered):sum(ALONG_ROWS):log(), truth, 2):mean()
  end, {pattern({n, 32000}, 37), (cl.arange(n, "int32"):reshape {n, 1} * 7 % 32000 + 1):eval()}, {1}
end

---The misfit of a wave after 20 steps, by the speed at each point.
function cases.wave(n)
  return function(speed, start, seen)
    local before, now = start, start
    for _ = 1, 20 do
      local curvature = now:roll(1, {axis = 1}) + now:roll(-1, {axis = 1}) + now:roll(1, {axis = 2})
        + now:roll(-1, {axis = 2}) - now * 4
      before, now = now, now * 2 - before + speed * speed * 0.2 * curvature
    end
    return ((now - seen) * (now - seen)):mean()
  end, {pattern({n, n}, 37), pattern({n, n}, 101), pattern({n, n}, 11)}, {1}
end

local SIZES = measure.on_gpu and {layer_norm = 131072, cross_entropy = 16384, wave = 4096}
  or {layer_norm = 2048, cross_entropy = 256, wave = 512}

---The seconds, the peak of bytes, then the value and each gradient's norm.
---@param name string
---@return number[]
local function in_clua(name)
  local context <close> = cl.context(cl.current().device)
  local before = cl.use(context)
  local f, arguments, argnums = cases[name](SIZES[name])
  local compiled = cl.compile(cl.value_and_grad(f, {argnums = argnums}))
  local seconds = cl.timeit(function()
    local results = {compiled(table.unpack(arguments))}
    for k = 2, #results do results[k]:free() end
  end)
  local results = {compiled(table.unpack(arguments))}
  local figures = {seconds, cl.stats().peak_bytes, results[1]}
  for k = 2, #results do figures[#figures + 1] = results[k]:norm() end
  cl.use(before)
  return figures
end

---The same figures, or none if JAX is not installed.
---@param name string
---@return number[]
local function in_jax(name)
  local command = shell.command(options.python, folder .. "gradients.py", name, tostring(SIZES[name]))
  local pipe <close> = assert(io.popen(command))
  local figures = {}
  for figure in pipe:lines "n" do figures[#figures + 1] = figure end
  return figures
end

print(cl.current().device.name)
report.line(NAME_WIDTH, "", {"clua ms", "JAX ms", "clua MB", "JAX MB"})
for _, name in ipairs(#names > 0 and names or {"layer_norm", "cross_entropy", "wave"}) do
  if not cases[name] then error("unknown case " .. name, 0) end
  local ours = in_clua(name)
  collectgarbage()
  local theirs = in_jax(name)
  for k = 3, #theirs do
    if not cl.allclose(ours[k], theirs[k], {rtol = TOLERANCE, atol = 0}) then
      error(("%s gives %g where JAX gives %g"):format(name, ours[k], theirs[k]), 0)
    end
  end
  report.line(NAME_WIDTH, name, {report.milliseconds(ours[1]), report.milliseconds(theirs[1]),
    report.cell("%.0f", ours[2] / 1e6), report.cell("%.0f", theirs[2] and theirs[2] / 1e6)})
end
