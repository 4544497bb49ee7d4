-- Sparse products and solvers on matrices of 10^7 entries (10^6 at a CPU's size), and add_at.
local cl = require "clua"

local function laplacian(on_gpu, dtype)
  local side = on_gpu and 1414 or 447
  local line, eye = cl.sparse.diags({-1, 2, -1}, {-1, 0, 1}, {side, side}, dtype), cl.sparse.eye(side, dtype)
  return cl.sparse.kron(line, eye) + cl.sparse.kron(eye, line)
end

local function indices(fractions, count)
  return (fractions:astype "float64" * count):astype "int64" + 1
end

-- The degree of the k-th busiest node falls as k^(-3/4), and a product with a prime scatters the busy ones.
local function graph(on_gpu, noise)
  local nodes = on_gpu and 1000000 or 100000
  local square = cl.square(noise {10 * nodes}:astype "float64")
  local rows, columns = (indices(square * square, nodes) - 1) * 7919 % nodes + 1, indices(noise({10 * nodes}, 2), nodes)
  return cl.sparse.coo(noise({10 * nodes}, 3), rows, columns, {nodes, nodes})
end

local function one_dense_row(on_gpu, noise)
  local n = on_gpu and 5000000 or 500000
  local all = cl.range(n)
  return cl.sparse.coo(noise {n}, cl.ones_like(all), all, {n, n}) + cl.sparse.eye(n)
end

local function product(matrix, width)
  return function(on_gpu, noise)
    local a = matrix(on_gpu, noise)
    local x = noise({#a, width}, 4):astype(a.dtype):eval()
    return function() return a:matmul(x) end
  end
end

local function solver(name, options)
  return function(on_gpu, noise)
    local a = laplacian(on_gpu, "float64")
    local b = noise {#a}:astype "float64":eval()
    return function() return (cl.linalg[name](a, b, options)) end
  end
end

local function add_at(length)
  return function(on_gpu, noise)
    local count = on_gpu and 1 << 25 or 1 << 22
    local a, index, values = cl.zeros(length), indices(noise {count}, length):eval(), noise({count}, 2)
    return function() return a:add_at(index, values, {ordered = false}) end
  end
end

return {
  {"laplacian", product(function(on_gpu) return laplacian(on_gpu, "float32") end)},
  {"laplacian_float64", product(function(on_gpu) return laplacian(on_gpu, "float64") end)},
  {"power_law", product(graph)},
  {"one_dense_row", product(one_dense_row)},
  {"power_law_4_columns", product(graph, 4)},
  {"power_law_64_columns", product(graph, 64)},
  {"cg_100_steps", solver("cg", {maxiter = 100})},
  {"gmres_20_steps", solver("gmres", {maxiter = 1})},
  {"add_at_1000", add_at(1000)},
  {"add_at_65536", add_at(1 << 16)},
  {"add_at_1048576", add_at(1 << 20)},
  {"add_at_16777216", add_at(1 << 24)},
}
