-- Interpolation by B-splines in plain Lua, on the lists of spec.grid.
local grid = require "spec.grid"

local splines = {}

splines.MODES = {"reflect", "constant", "nearest", "mirror", "wrap", "grid-wrap", "grid-constant"}

-- The position inside an axis of length n that has the value for k, one bounce at a time; nil for the constant.
local function inside(k, n, mode)
  while k < 0 or k >= n do
    if mode == "grid-constant" then return nil end
    if mode == "nearest" or n == 1 then return k < 0 and 0 or n - 1 end
    local edge = mode == "reflect" and 1 or 0
    k = mode == "grid-wrap" and k % n or k < 0 and -edge - k or 2 * n - 2 + edge - k
  end
  return k
end

local function basis(order, x)
  if order == 0 then return x >= -0.5 and x < 0.5 and 1 or 0 end
  local half = (order + 1) / 2
  return ((half + x) * basis(order - 1, x + 0.5) + (half - x) * basis(order - 1, x - 0.5)) / order
end

-- The value at a point of the spline that has the list as its coefficients.
function splines.value(list, point, order, mode, cval)
  local position = {}
  local function along(axis)
    local n, at, sum = list.shape[axis], point[axis], 0
    if not n then return grid.at(list, position) end
    if at < 0 or at > n - 1 then
      if mode == "constant" then return cval end
      if mode == "wrap" then at = at % (n - 1) end
    end
    local first = math.floor(at - (order - 1) / 2)
    for k = first, first + order do
      position[axis] = inside(k, n, mode)
      sum = sum + basis(order, at - k) * (position[axis] and along(axis + 1) or cval)
    end
    return sum
  end
  return along(1)
end

return splines
