-- Runs one random program fused and eager, and compares both with the model and with each other.
local cl = require "clua"
local element = require "spec.programs.element"
local generate = require "spec.programs.generate"
local model = require "spec.programs.model"

local OPENING = [=[
local cl, sample = require "clua", require "spec.support".sample
local function swap_ends(a)
  cl.program [[kernel void swap(global void *memory, int size, int item) {
      global uchar *first = (global uchar *)memory + get_global_id(0), *last = first + size - item;
      const uchar kept = *first;
      *first = *last, *last = kept;
  }]].swap(a.itemsize, a, a.nbytes, a.itemsize)
end
]=]

local TOLERANCE = {float16 = 2e-3, float32 = 1e-6, float64 = 1e-14}

-- Any NaN is as good as another, but 0 is not -0.
local function agree(got, want, tolerance)
  if type(got) == "userdata" then
    return agree(got.re, type(want) == "table" and want[1] or want.re)
      and agree(got.im, type(want) == "table" and want[2] or want.im)
  end
  if type(got) == "boolean" then return got == (want == true or want == 1) end
  if tolerance and math.abs(got - want) <= tolerance * math.max(1, math.abs(want)) then return true end
  return got == want and 1 / got == 1 / want or got ~= got and want ~= want
end

local function run(script, eager)
  cl.configure {eager = eager}
  local _ <close> = setmetatable({}, {__close = function() cl.configure {eager = false} end})
  local results = {}
  for k, a in ipairs(assert(load(script))()) do
    results[k] =
      {form = a.dtype .. " " .. table.concat(a.shape, " "), values = cl.frombytes(a:tobytes(), a.dtype):totable()}
  end
  return results
end

local function compare(script, models, fused_only)
  local fused = run(script, false)
  local eager = fused_only and fused or run(script, true)
  if #fused ~= #models then return ("there are %d results, not %d"):format(#fused, #models) end
  for k, a in ipairs(models) do
    local form = a.dtype .. " " .. table.concat(a.shape, " ")
    if fused[k].form ~= form or eager[k].form ~= form then
      return ("v[%d] is %s, not %s"):format(k, fused[k].form, form)
    end
    for i, got in ipairs(fused[k].values) do
      local want = model.at(a, i)
      if not agree(got, eager[k].values[i]) or not agree(got, want, a.inexact and TOLERANCE[a.dtype]) then
        return ("element %d of v[%d] is %s fused and %s eager, and should be %s"):format(i, k, got,
          fused_only and "not run" or eager[k].values[i],
          element.rank(a.dtype) == 4 and cl.complex(want[1], want[2]) or want)
      end
    end
  end
end

-- Returns nil, or what went wrong and a script that repeats it. Odd seeds take the GPU's tuning, even ones the CPU's.
-- `fused_only` leaves out the eager run, which builds most of the kernels.
return function(seed, fused_only)
  local lines, models = generate(seed)
  local script = ("%scl.configure {tuning = %q}\n%s\nreturn v\n"):format(OPENING, seed % 2 == 1 and "gpu" or "cpu",
    table.concat(lines, "\n"))
  local _, problem = pcall(compare, script, models, fused_only)
  cl.configure {tuning = os.getenv "CLUA_TUNING" or "auto"}
  return problem and ("-- seed %d: %s\n%s"):format(seed, problem, script)
end
