-- Checking gradients against finite differences in float64, many functions to a plan.
local cl = require "clua"
local assert = require "luassert"

local STEP = 1e-6

local differences = {}

-- Values from `low` to `high`, uploaded so that they take no kernel.
function differences.draw(shape, low, high, complex)
  local count, values = 1, {}
  for _, length in ipairs(shape) do count = count * length end
  local function number() return (low or -1) + math.random() * ((high or 1) - (low or -1)) end
  for k = 1, count do values[k] = complex and cl.complex(number(), number()) or number() end
  return cl.array(values, complex and "complex128" or "float64"):reshape(shape)
end

local function like(a)
  return differences.draw(a.shape, -1, 1, a.dtype == "complex128")
end

local function elements(a)
  return cl.frombytes(a:tobytes(), "float64"):totable()
end

-- The real part of the inner product. This and `moved` work on the host, so that they take no kernel.
local function inner(a, b)
  local total, others = 0, elements(b)
  for k, value in ipairs(elements(a)) do total = total + value * others[k] end
  return total
end

local function moved(arguments, directions, step)
  local list = {}
  for k, a in ipairs(arguments) do
    local values, along = elements(a), elements(directions[k])
    for i, value in ipairs(values) do values[i] = ("d"):pack(value + step * along[i]) end
    list[k] = cl.frombytes(table.concat(values), a.dtype, a.shape)
  end
  return table.unpack(list)
end

local function weighted_sum(a, weights)
  local products = a * cl.conj(weights)
  return (products.dtype == "complex128" and products:real() or products):sum {keepdims = true}:reshape(1)
end

-- A function of the same arguments that gives the gradients of a weighted sum of `f`, in a list.
local function gradients_of(f, weights)
  local gradient = cl.grad(function(list) return weighted_sum(f(table.unpack(list)), weights) end)
  return function(...) return gradient {...} end
end

-- The derivative along a fixed direction of a function of `f` that is not linear.
local function slope_of(f, arguments)
  local function bent(...) return cl.sin(cl.abs(f(...) + 3)) end
  local gradients, directions = gradients_of(bent, like(bent(table.unpack(arguments)))), {}
  for k, a in ipairs(arguments) do directions[k] = like(a) end
  return function(...)
    local total = 0
    for k, gradient in ipairs(gradients(...)) do total = total + weighted_sum(gradient, directions[k]) end
    return total
  end
end

local function prepare(case, order)
  local trial, arguments = {name = case[1], directions = {}}, {table.unpack(case, 3)}
  local function f(...) return cl.array(case[2](...)) end
  if order == 2 then f = slope_of(f, arguments) end
  for k, a in ipairs(arguments) do trial.directions[k] = like(a) end
  trial.ahead, trial.behind = f(moved(arguments, trial.directions, STEP)), f(moved(arguments, trial.directions, -STEP))
  trial.weights = like(trial.ahead)
  cl.grad(function() -- inside another gradient these stay pending, to be planned with the rest
    trial.gradients = gradients_of(f, trial.weights)(table.unpack(arguments))
    return 0
  end) {}
  return trial
end

-- Each case is {name, f, arguments...}, where `f` gives any array. With `order` 2 it checks the gradient's gradient.
function differences.check(cases, order)
  math.randomseed(1)
  local trials, aheads, behinds, gradients, wrong = {}, {}, {}, {}, {}
  for k, case in ipairs(cases) do
    trials[k] = prepare(case, order)
    aheads[k], behinds[k] = trials[k].ahead, trials[k].behind
    table.move(trials[k].gradients, 1, #trials[k].gradients, #gradients + 1, gradients)
  end
  for _, list in ipairs {aheads, behinds, gradients} do cl.eval(table.unpack(list)) end
  for _, trial in ipairs(trials) do
    local got, want = 0, (inner(trial.ahead, trial.weights) - inner(trial.behind, trial.weights)) / (2 * STEP)
    for k, gradient in ipairs(trial.gradients) do got = got + inner(gradient, trial.directions[k]) end
    if not (math.abs(got - want) <= 1e-6 * math.max(1, math.abs(want))) then -- luacheck: ignore 581
      wrong[#wrong + 1] = ("%s: %s, not %s"):format(trial.name, got, want)
    end
  end
  assert.equal("", table.concat(wrong, "\n"))
end

return differences
