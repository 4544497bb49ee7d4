-- The workloads, as a user would write them. bench/peers.py has the same ones for the other libraries.
local cl = require "clua"
local measure = require "measure"

---@class Workload
---@field name string
---@field work fun(): any
---@field check fun(result: any): boolean against plain Lua, on samples or on a property
---@field floats? number the least traffic, in float32 arrays of the full size
---@field steps? integer calls to time together
---@field extra? boolean not among the thirteen of the geometric mean

---@param got number
---@param want number
---@param tolerance? number
---@return boolean
local function near(got, want, tolerance)
  return math.abs(got - want) <= (tolerance or 1e-5) * math.max(1, math.abs(want))
end

---Whether `holds(i)` at both ends of 1..n and at places between.
---@param n integer
---@param holds fun(i: integer): boolean
---@return boolean
local function sampled(n, holds)
  for k = 0, 16 do
    if not holds(1 + (n - 1) * k // 16) then return false end
  end
  return true
end

---@param a clua.Array
---@return number
local function host_sum(a)
  local total = 0.0
  for _, x in pairs(a) do total = total + x end
  return total
end

---The price of a call option, for arrays with `cl` and for numbers with `math`.
---@param lib table
---@param s any
---@param t any
---@return any
local function option(lib, s, t)
  local tanh = lib.tanh or function(x) return 1 - 2 / (math.exp(2 * x) + 1) end
  local function cdf(x) return (tanh((x + x * x * x * 0.044715) * 0.7978846) + 1) * 0.5 end
  s, t = s * 25 + 5, t * 9 + 0.25
  local v = lib.sqrt(t) * 0.3
  local d = (lib.log(s / 20) + t * 0.065) / v
  return s * cdf(d) - lib.exp(t * -0.02) * 20 * cdf(d - v)
end

---@param n integer
---@return Workload[]
return function(n)
  local side, edge = math.floor(math.sqrt(n)), n >= 1 << 26 and 256 or math.min(128, math.floor(n ^ (1 / 3)) & ~1)
  local a, b = measure.uniform(n), measure.uniform(n)
  local k = (b * 8):astype("int32"):eval()
  local m = a[{{1, side * side}}]:reshape {side, side}
  local cube = a[{{1, edge ^ 3}}]:reshape {edge, edge, edge}
  local picture = a[{{1, (side // 2) ^ 2}}]:reshape {side // 2, side // 2}
  local few_a, few_b = measure.uniform(1024), measure.uniform(1024)
  local rng = cl.random.generator(2)

  return {
    {
      name = "triad", floats = 3,
      work = function() return a * 2.5 + b end,
      check = function(r) return sampled(n, function(i) return near(r[i], a[i] * 2.5 + b[i]) end) end,
    }, {
      name = "option", floats = 3,
      work = function() return option(cl, a, b) end,
      check = function(r) return sampled(n, function(i) return near(r[i], option(math, a[i], b[i]), 1e-4) end) end,
    }, {
      name = "distance", floats = 2,
      work = function() return ((a - b) * (a - b)):sum() end,
      check = function(r) return near(r, n / 6, 8 / math.sqrt(n)) end,
    }, {
      name = "cumsum", floats = 2,
      work = function() return k:cumsum "int32" end,
      check = function(r) return r[1] == k[1] and cl.array_equal(r[{{2, -1}}] - r[{{1, -2}}], k[{{2, -1}}]) end,
    }, {
      name = "sort",
      work = function() return a[{{1, n // 4}}]:sort() end,
      check = function(r)
        return r[{{2, -1}}]:ge(r[{{1, -2}}]):all() and r:view("int32"):sum() == a[{{1, n // 4}}]:view("int32"):sum()
      end,
    }, {
      name = "select", floats = 1.5,
      work = function() return a[a:gt(0.5)] end,
      check = function(r)
        return #r == a:gt(0.5):sum() and r:view("int32"):sum() == cl.where(a:gt(0.5), a, 0):view("int32"):sum()
      end,
    }, {
      name = "normal", floats = 1,
      work = function() return rng:normal(n) end,
      check = function(r) return near(r:mean(), 0, 6 / math.sqrt(n)) and near(r:std(), 1, 6 / math.sqrt(n)) end,
    }, {
      name = "column sums", floats = 1,
      work = function() return m:sum(1) end,
      check = function(r) return sampled(side, function(j) return near(r[j], host_sum(m[{{}, j}])) end) end,
    }, {
      name = "softmax", floats = 2,
      work = function()
        local e = cl.exp(m - m:max {axis = 2, keepdims = true})
        return e / e:sum {axis = 2, keepdims = true}
      end,
      check = function(r)
        return sampled(side, function(i)
          return near(host_sum(r[i]), 1) and near(r[{i, 1}] / r[{i, i}], math.exp(m[{i, 1}] - m[{i, i}]))
        end)
      end,
    }, {
      name = "stencil", floats = 2,
      work = function()
        return (m[{{1, -3}, {2, -2}}] + m[{{3, -1}, {2, -2}}] + m[{{2, -2}, {1, -3}}] + m[{{2, -2}, {3, -1}}]) * 0.25
      end,
      check = function(r)
        return sampled(side - 2, function(i)
          return near(r[{i, i}], (m[{i, i + 1}] + m[{i + 2, i + 1}] + m[{i + 1, i}] + m[{i + 1, i + 2}]) / 4)
        end)
      end,
    }, {
      name = "add transpose", floats = 2,
      work = function() return m + m.T end,
      check = function(r) return sampled(side, function(i) return near(r[{i, -i}], m[{i, -i}] + m[{-i, i}]) end) end,
    }, {
      name = "histogram", floats = 1,
      work = function() return (cl.histogram(a, {bins = 256, range = {0, 1}})) end,
      check = function(r) return host_sum(r) == n and r[1] == a:lt(1 / 256):sum() end,
    }, {
      name = "correlate",
      work = function() return cl.fft.irfftn(cl.fft.rfftn(cube):conj() * cl.fft.rfftn(cube * cube)) end,
      check = function(r) return near(r[{1, 1, 1}], (cube * cube * cube):sum(), 1e-4) end,
    }, {
      name = "small", steps = 1000, extra = true,
      work = function() return few_a * 2.5 + few_b end,
      check = function(r) return sampled(1024, function(i) return near(r[i], few_a[i] * 2.5 + few_b[i]) end) end,
    }, {
      name = "gaussian", extra = true,
      work = function() return cl.ndimage.gaussian_filter(picture, 3) end,
      check = function(r) return near(r:mean(), picture:mean(), 1e-4) and near(r:std(), 0.0272, 0.003) end,
    },
  }
end
