-- Runs one random program fused, and eager or compiled too, and compares those with the model and with each other.
local cl = require "clua"
local element = require "spec.programs.element"
local generate = require "spec.programs.generate"
local model = require "spec.programs.model"
local support = require "spec.support"

local OPENING = [=[
local cl, sample = require "clua", ... or require "spec.support".sample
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

local ways = {}

function ways.fused(program) return program() end

function ways.eager(program)
  cl.configure {eager = true}
  local _ <close> = setmetatable({}, {__close = function() cl.configure {eager = false} end})
  return program()
end

-- Its samples become its arguments, and the results are those of a replay with fresh ones.
function ways.compiled(program)
  local recipes = {}
  program(function(...)
    recipes[#recipes + 1] = table.pack(...)
    return support.sample(...)
  end)
  local function samples()
    local list = {}
    for k, recipe in ipairs(recipes) do list[k] = support.sample(table.unpack(recipe, 1, recipe.n)) end
    return list
  end
  local compiled = cl.compile(function(given)
    local taken = 0
    return program(function()
      taken = taken + 1
      return given[taken]
    end)
  end)
  compiled(samples())
  return compiled(samples())
end

local function run(script, way)
  local results = {}
  for k, a in ipairs(ways[way](assert(load(script)))) do
    results[k] =
      {form = a.dtype .. " " .. table.concat(a.shape, " "), values = cl.frombytes(a:tobytes(), a.dtype):totable()}
  end
  return results
end

local function compare(fused, other, way, models)
  if #other ~= #models then return ("there are %d results, not %d"):format(#other, #models) end
  for k, a in ipairs(models) do
    local form = a.dtype .. " " .. table.concat(a.shape, " ")
    if other[k].form ~= form then return ("v[%d] is %s %s, not %s"):format(k, other[k].form, way, form) end
    for i, got in ipairs(other[k].values) do
      local want = model.at(a, i)
      if not agree(got, fused[k].values[i]) or not agree(got, want, a.inexact and TOLERANCE[a.dtype]) then
        return ("element %d of v[%d] is %s %s and %s fused, and should be %s"):format(i, k, got, way,
          fused[k].values[i], element.rank(a.dtype) == 4 and cl.complex(want[1], want[2]) or want)
      end
    end
  end
end

local function compare_all(script, models, others)
  local fused = run(script, "fused")
  local problem = compare(fused, fused, "fused", models)
  local selects = script:find '%[sample%({[%d, ]*}, "bool", %d+%)%]' -- by a mask, which needs the host
  for _, way in ipairs(others) do
    if way ~= "compiled" or not selects then problem = problem or compare(fused, run(script, way), way, models) end
  end
  return problem
end

-- Returns nil, or what went wrong and a script that repeats it. Odd seeds take the GPU's tuning, even ones the CPU's.
-- `others` are the ways to run it beside fused: by default "eager", which builds most of the kernels, and "compiled".
return function(seed, others)
  local lines, models = generate(seed)
  local script = ("%scl.configure {tuning = %q}\n%s\nreturn v\n"):format(OPENING, seed % 2 == 1 and "gpu" or "cpu",
    table.concat(lines, "\n"))
  local _, problem = pcall(compare_all, script, models, others or {"eager", "compiled"})
  cl.configure {tuning = os.getenv "CLUA_TUNING" or "auto"}
  return problem and ("-- seed %d: %s\n%s"):format(seed, problem, script)
end
