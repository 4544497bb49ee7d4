-- Tests of samples against a law, at a significance of about 1e-4.
local assert = require "luassert"

local laws = {}

local LEAST_EXPECTED = 20

-- Pearson's chi-square test of integers, where `mass(k)` is the probability of each from 0 on. Rare ones are pooled.
function laws.fits_masses(values, mass, name)
  local counts, cells, open, left = {}, {}, {seen = 0, expected = 0}, {seen = #values, expected = #values}
  for _, value in ipairs(values) do counts[value] = (counts[value] or 0) + 1 end
  for k = 0, math.huge do
    open.seen, open.expected = open.seen + (counts[k] or 0), open.expected + #values * mass(k)
    if left.expected - open.expected < LEAST_EXPECTED then break end
    if open.expected >= LEAST_EXPECTED then
      left = {seen = left.seen - open.seen, expected = left.expected - open.expected}
      cells[#cells + 1], open = open, {seen = 0, expected = 0}
    end
  end
  local freedom, statistic = #cells, 0
  cells[#cells + 1] = left
  for _, cell in ipairs(cells) do statistic = statistic + (cell.seen - cell.expected) ^ 2 / cell.expected end
  local spread = 2 / (9 * freedom) -- of the cube root, which Wilson and Hilferty found nearly normal
  assert.is_true(((statistic / freedom) ^ (1 / 3) - 1 + spread) / math.sqrt(spread) < 3.7, name)
end

-- The Kolmogorov-Smirnov test, over the values above `least`.
function laws.fits_cdf(values, cdf, name, least)
  table.sort(values)
  local distance = 0
  for k, value in ipairs(values) do
    if value > (least or -math.huge) then
      local share = cdf(value)
      distance = math.max(distance, k / #values - share, share - (k - 1) / #values)
    end
  end
  assert.is_true(distance > 0 and distance * math.sqrt(#values) < 2.2, name)
end

local function log_gamma(x)
  if x < 10 then return log_gamma(x + 1) - math.log(x) end
  return (x - 0.5) * math.log(x) - x + math.log(2 * math.pi) / 2 + 1 / (12 * x) - 1 / (360 * x ^ 3)
end

function laws.poisson(lam)
  return function(k) return math.exp(k * math.log(lam) - lam - log_gamma(k + 1)) end
end

function laws.binomial(n, p)
  return function(k)
    local log_ways = log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1)
    return math.exp(log_ways + k * math.log(p) + (n - k) * math.log(1 - p))
  end
end

-- The distribution function, by its series.
function laws.gamma(k)
  return function(x)
    local sum, term, n = 0, math.exp(k * math.log(x) - x - log_gamma(k + 1)), 0
    repeat
      n = n + 1
      sum, term = sum + term, term * x / (k + n)
    until term <= sum * 1e-12
    return sum
  end
end

function laws.normal(mean, variance)
  local squares = laws.gamma(0.5)
  return function(x) return 0.5 + (x > mean and 0.5 or -0.5) * squares((x - mean) ^ 2 / variance / 2) end
end

return laws
