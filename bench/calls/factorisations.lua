-- Factorisations of one matrix of 1000 by 1000 in float64, and of stacks of small ones in float32.
local cl = require "clua"

local function square(noise)
  return (noise {1000, 1000} - 0.5):astype "float64":eval()
end

local function definite(noise)
  local a = square(noise)
  return (a:matmul(a.T) + cl.eye(1000, "float64")):eval()
end

local function single(name, make, call)
  return {name, function(_, noise)
    local a, b = make(noise), noise({1000}, 2):astype "float64":eval()
    return function() return call(a, b) end
  end}
end

local function stacked(name, side, count)
  return {("%s_%dx%d"):format(name, side, side), function(on_gpu, noise)
    local a = noise {on_gpu and count or count // 100, side, side}
    a = (a + a:moveaxis(2, 3)):eval()
    return function() return cl.linalg[name](a) end
  end}
end

local calls = {
  single("cholesky", definite, function(a) return cl.linalg.cholesky(a) end),
  single("solve", square, function(a, b) return cl.linalg.solve(a, b) end),
  single("inv", square, function(a) return cl.linalg.inv(a) end),
  single("det", function(noise) return (square(noise) * 0.18):eval() end, function(a)
    return cl.linalg.det(a:expand_dims(1))
  end),
  single("qr", square, function(a) return cl.linalg.qr(a) end),
  single("svd", square, function(a) return cl.linalg.svd(a) end),
  single("eigh", definite, function(a) return cl.linalg.eigh(a) end),
  single("eig", square, function(a) return cl.linalg.eig(a) end),
  single("lstsq", square, function(a, b) return (cl.linalg.lstsq(a, b)) end),
  {"lstsq_tall", function(on_gpu, noise)
    local rows = on_gpu and 4000000 or 400000
    local a, b = noise {rows, 8}, noise({rows}, 2)
    return function() return (cl.linalg.lstsq(a, b)) end
  end},
}
for name in ("qr svd eigh"):gmatch "%S+" do
  calls[#calls + 1] = stacked(name, 3, 1000000)
  calls[#calls + 1] = stacked(name, 8, 100000)
  calls[#calls + 1] = stacked(name, 32, 10000)
end
return calls
