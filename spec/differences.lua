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

local function inner(a, b)
  local products = a * cl.conj(b)
  return (products.dtype == "complex128" and cl.conj(products):real() or products):sum {keepdims = true}:reshape(1)
end

local function moved(arguments, directions, step)
  local list = {}
  for k, a in ipairs(arguments) do list[k] = a + step * directions[k] end
  return table.unpack(list)
end

-- A function of the same arguments that gives the derivative of a weighted sum of `f`, along a fixed direction.
local function slope_of(f, arguments)
  local weights, directions = like(cl.array(f(table.unpack(arguments)))), {}
  for k, a in ipairs(arguments) do directions[k] = like(a) end
  local function weighted(...) return inner(cl.array(f(...)), weights) end
  local function slope(...)
    local gradients, total = cl.grad(function(list) return weighted(table.unpack(list)) end) {...}, 0
    for k, direction in ipairs(directions) do total = total + inner(gradients[k], direction) end
    return total
  end
  return slope, weighted, directions
end

-- Each case is {name, f, arguments...}, where `f` gives any array. With `order` 2 it checks the gradient's gradient.
function differences.check(cases, order)
  math.randomseed(1)
  local pairs_of_slopes = {}
  for k, case in ipairs(cases) do
    local f, arguments = case[2], {table.unpack(case, 3)}
    if order == 2 then f = slope_of(function(...) return cl.sin(cl.abs(cl.array(case[2](...)) + 3)) end, arguments) end
    local slope, weighted, directions = slope_of(f, arguments)
    local difference = weighted(moved(arguments, directions, STEP)) - weighted(moved(arguments, directions, -STEP))
    pairs_of_slopes[2 * k - 1], pairs_of_slopes[2 * k] = slope(table.unpack(arguments)), difference / (2 * STEP)
  end
  cl.eval(table.unpack(pairs_of_slopes))
  local wrong = {}
  for k, case in ipairs(cases) do
    local got, want = pairs_of_slopes[2 * k - 1]:item(), pairs_of_slopes[2 * k]:item()
    if not (math.abs(got - want) <= 1e-6 * math.max(1, math.abs(want))) then -- luacheck: ignore 581
      wrong[#wrong + 1] = ("%s: %s, not %s"):format(case[1], got, want)
    end
  end
  assert.equal("", table.concat(wrong, "\n"))
end

return differences
