-- NumPy's products, statistics and calculus: their options, dtypes and gradients.
local cl = require "clua"
local differences = require "spec.differences"
local einstein = require "spec.einstein"
local laws = require "spec.laws"
local support = require "spec.support"
local same, all_same, fails, sample, draw = support.same, support.all_same, support.fails, support.sample,
  differences.draw

local nan, inf = 0 / 0, math.huge

describe("einsum", function()
  it("agrees with plain loops on random subscripts", function()
    math.randomseed(1)
    local cases, lengths = {}, {a = 2, b = 3, c = 1, d = 4, e = 2, f = 3}
    for case = 1, 24 do
      local inputs, operands, output = {}, {}, ""
      for k = 1, math.random(7) do
        local labels, shape = "", {}
        for axis = 1, math.random(3) do
          local label = string.char(96 + math.random(6))
          labels, shape[axis] = labels .. label, lengths[label]
          if not output:find(label) and math.random(3) == 1 then output = label .. output end
        end
        inputs[k], operands[k] = labels, sample(shape, "int64", k)
      end
      local spec = table.concat(inputs, ",") .. "->" .. output
      cases[case] = {einstein(spec, table.unpack(operands)), cl.einsum(spec, table.unpack(operands))}
    end
    all_same(cases)
  end)

  it("keeps narrow dtypes, and sums nothing to zero", function()
    local bytes = cl.array({{100, 100}}, "int8")
    all_same {
      {{-56}, cl.einsum("ij->i", bytes)},
      {{200}, cl.einsum("ij->i", bytes, "int32")},
      {{true, false}, cl.einsum("ij,j", {{true, true}, {false, true}}, {true, false})},
      {{{0, 0}}, cl.einsum("ij,jk", cl.empty {1, 0}, cl.empty {0, 2})},
    }
  end)
end)

describe("options", function()
  it("choose among NumPy's quantiles", function()
    local values, gaps = cl.array {1.0, 2, 4, 8}, cl.array {8, nan, 2, 1, 4}
    for method, want in pairs {
      inverted_cdf = {1, 2, 8}, averaged_inverted_cdf = {1, 3, 8}, closest_observation = {1, 2, 4},
      interpolated_inverted_cdf = {1, 2, 4.8}, hazen = {1, 3, 6.8}, weibull = {1, 3, 8}, lower = {1, 2, 4},
      median_unbiased = {1, 3, 7.2}, normal_unbiased = {1, 3, 7.1},
    } do
      same(want, values:quantile({0, 0.5, 0.8}, {method = method}), 1e-6)
      same(want, gaps:nanquantile({0, 0.5, 0.8}, {method = method}), 1e-6)
    end
  end)

  it("weigh observations", function()
    local m = cl.array {{1.0, 2, 6}, {3, 1, 2}}
    all_same({
      {m:rep({2, 1, 3}, 2):cov(), m:cov {fweights = {2, 1, 3}}},
      {m:cov(), m.T:cov {rowvar = false, aweights = {2, 2, 2}}},
      {1, cl.cov {1700000001, 1700000002, 1700000003}},
      {{math.log(math.exp(2) - math.exp(1)), -1}, {cl.logsumexp({1, 2, inf}, {b = {1, -1, 0}, return_sign = true})}},
    }, 1e-6)
    fails(function() m:cov {fweights = {1, 0.5, 1}} end, "fweights must be whole and not negative, got 0.5")
  end)

  it("reach the rarer paths", function()
    local five = cl.array {{{{{1, 2}}}}}
    all_same {
      {{{{{{3, 4, 6, 8}}}}}, five:kron {3, 4}},
      {-2, cl.cross({1, 2}, {3, 4})},
      {{true, false, true}, cl.isin({1, 2, 99}, cl.range(1, 99, 2))},
      {{{1, 2}, {2, 1}}, cl.argwhere {{0, 1}, {1, 0}}},
      {{2, 3}, cl.interp({-2, 9}, {3, 1}, {1, 3}, {period = 4})},
      {{1, nan, nan}, cl.unique_values {nan, 1, nan}},
      {{255}, cl.random.generator(1):poisson(1, 1e6, "uint8")},
      {{10}, cl.linalg.vector_norm({{{1, -2}, {3, 4}}}, {axis = {2, 3}, ord = 1})},
    }
  end)
end)

describe("a choice without replacement", function()
  it("is made one at a time, by the probabilities of those that are left", function()
    local rng, p, seconds = cl.random.generator(1), cl.array {0.5, 0.25, 0.25, 0}, {}
    for k = 1, 600 do seconds[k] = rng:choice(2, 4, {p = p, replace = false})[2] - 1 end
    laws.fits_masses(seconds, function() return 1 / 3 end)
    fails(function() rng:choice(4, 4, {p = p, replace = false}) end, "p must have 4 probabilities above 0")
    same({{1, 2}, {3, 4}}, rng:choice(2, {{1, 2}, {3, 4}}, {replace = false}):sort(1))
  end)
end)

describe("gradients", function()
  it("agree with finite differences", function()
    local m, v, rising = draw {3, 4}, draw({4}, 0.5, 1), cl.array({-0.8, -0.1, 0.3, 0.9}, "float64")
    local gaps = cl.array({0, nan, 0, 0}, "float64")
    differences.check {
      {"einsum", function(a, b, c) return cl.einsum("ij,kj,kk->ik", a, b, c) end, m, draw {2, 4}, draw {2, 2}},
      {"vecdot", cl.vecdot, draw({2, 3}, -1, 1, true), draw({3}, -1, 1, true)},
      {"kron", cl.kron, m, v},
      {"cross", cl.cross, draw {2, 3}, draw {3}},
      {"diag", function(a) return a:diag(1) end, v},
      {"windows", function(a) return a:sliding_window_view {2, 2} end, m},
      {"softmax", function(a) return a:softmax(2) end, m},
      {"logsumexp", function(a, b) return a:logsumexp(2) + a:logsumexp {axis = 2, b = b} end, m, v},
      {"nanstd", function(a) return (a + gaps):nanstd(2) end, m},
      {"nanquantile", function(a) return (a + gaps):nanquantile(0.3, 2) end, m},
      {"average", function(a, w) return a:average {axis = 2, weights = w} end, m, v},
      {"cov", function(a, w) return a:cov {aweights = w} + a:corrcoef() end, m, v},
      {"interp", cl.interp, m, rising, v},
      {"gradient", function(a, x) return a:gradient(x, {axis = 2, edge_order = 2}) end, m, rising},
      {"trapezoid", cl.trapezoid, m, rising},
      {"unwrap", cl.unwrap, draw({6}, -9, 9)},
      {"scale", function(s) return cl.random.generator(1):gamma(4, 2, {scale = s, dtype = "float64"}) end, v},
    }
  end)

  it("are refused for the shape of a gamma law", function()
    fails(function() cl.grad(function(k) return cl.random.generator(1):gamma(2, k):sum() end)(2.0) end, "no rule")
  end)
end)
