-- Statistics, products and random numbers.
local cl = require "clua"

---@param name string
---@param f fun(m: clua.Array): clua.Array
---@return Call
local function of_matrix(name, f)
  return {name, function(on_gpu, noise)
    local m = noise {on_gpu and 1 << 14 or 1 << 10, 4096}
    return function() return f(m) end
  end}
end

---@param name string
---@param distribution string
---@param ... number
---@return Call
local function of_generator(name, distribution, ...)
  local parameters = {...}
  return {name, function(on_gpu)
    local rng = cl.random.generator(1)
    return function() return rng[distribution](rng, on_gpu and 1 << 26 or 1 << 23, table.unpack(parameters)) end
  end}
end

return {
  of_matrix("std", function(m) return m:std {keepdims = true} end),
  of_matrix("std_rows", function(m) return m:std(2) end),
  of_matrix("std_columns", function(m) return m:std(1) end),
  of_matrix("nanstd_rows", function(m) return m:nanstd(2) end),
  of_matrix("softmax", function(m) return m:softmax(2) end),
  of_matrix("logsumexp", function(m) return m:logsumexp(2) end),
  of_matrix("nanmedian_rows", function(m) return m:nanmedian(2) end),
  of_matrix("gradient", function(m) return m:gradient() end),
  of_matrix("trapezoid", function(m) return m:trapezoid() end),
  of_matrix("unwrap", function(m) return (m * 6):unwrap() end),
  of_matrix("interp", function(m) return m:interp(cl.linspace(0, 1, 4096), m[1]) end),
  of_matrix("cov", function(m) return m:reshape {-1, 64}:cov {rowvar = false} end),
  of_matrix("einsum_dots", function(m) return cl.einsum("ij,ij->i", m, m) end),
  of_matrix("einsum_chain", function(m) return cl.einsum("ij,kj,k->i", m, m, m[{{}, 1}]) end),
  of_matrix("kron", function(m) return m[{{1, #m // 16}, {1, 256}}]:kron(m[{{1, 16}, {1, 16}}]) end),
  of_matrix("cross", function(m) return cl.cross(m[{{1, #m // 4 * 3}}]:reshape {2, -1, 3}:unstack()) end),
  of_generator("exponential", "exponential"),
  of_generator("gamma", "gamma", 2.5),
  of_generator("poisson_small", "poisson", 3.5),
  of_generator("poisson_large", "poisson", 200),
  of_generator("binomial", "binomial", 100, 0.3),
}
