local cl = require "clua"
local sample = require "spec.races.sample"

local cases = {}

function cases.product()
  return sample {36, 35}:matmul(sample {35, 28}) + 1
end

-- A permutation of a triangle whose diagonal is ones, so that every step is exact.
local function regular(n)
  return (cl.eye(n) + cl.eye(n, {k = 2}) * 2 + cl.eye(n, {k = n - 1})):roll(3, 1):eval()
end

function cases.small_systems()
  local a = regular(5)
  return cl.linalg.solve(a, sample {5, 2}) + 0, cl.linalg.det(a), cl.linalg.cholesky(a.T:matmul(a)) + 0
end

function cases.blocked_systems()
  local n = 33
  local a = regular(n):astype "complex128"
  return cl.linalg.solve(a, a:matmul(sample {n})) + 0
end

return cases
