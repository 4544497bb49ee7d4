-- The coefficients of the B-spline that passes through an array's elements. The filter that gives them is recursive,
-- but its response fades so fast that a few dozen weights are all of it that a float can hold. So it runs as a
-- correlation, in which no element waits for another.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

local SMALL = 1 << 16 -- elements, whose time is that of the launches

-- For each order, the roots inside the unit circle of the polynomial of the B-spline's values at the integers.
local POLES = {
  [2] = {-0.17157287525380990}, [3] = {-0.26794919243112271},
  [4] = {-0.36134122590022018, -0.013725429297339121}, [5] = {-0.43057534709997379, -0.043096288203264654},
}

-- How SciPy extends the coefficients in each mode, where it does not mirror them.
local EXTENSIONS = {reflect = "reflect", ["grid-mirror"] = "reflect", nearest = "reflect", ["grid-wrap"] = "wrap"}

local prefilter = {}

---The filter's response to one element, as far as it counts. It is a sum of partial fractions, one for each pole.
---@param order integer
---@param dtype string
---@return number[]
local function response(order, dtype)
  local poles = POLES[order]
  local reach = math.ceil(math.log(dtype == "float64" and 0x1p-55 or 0x1p-26, -poles[1]))
  local weights = shapes.filled(2 * reach + 1, 0)
  for k, z in ipairs(poles) do
    local peak, other = (1 - z) / (1 + z), poles[3 - k]
    if other then peak = peak * (2 - other - 1 / other) / (z + 1 / z - other - 1 / other) end
    for place, weight in ipairs(weights) do weights[place] = weight + peak * z ^ math.abs(place - 1 - reach) end
  end
  return weights
end

---@param a clua.Array
---@param axes integer[]
---@param order integer from 2 to 5
---@param mode string
---@param dtype string of the result: a float or complex one, of at least single precision
---@return clua.Array # which may be another view of `a`
function prefilter.apply(a, axes, order, mode, dtype)
  local result, real = a.dtype == dtype and core.alias(a) or a:astype(dtype), core.dtypes[dtype].real
  local weights <close> = cl.array(response(order, real), {dtype = real, context = a.context})
  for _, axis in ipairs(axes) do
    if a.shape[axis] > 1 then
      local previous <close> = result
      result = cl.ndimage.correlate1d(previous, weights, {axis = axis, mode = EXTENSIONS[mode] or "mirror"})
    end
  end
  return result
end

---The dtype in which a spline is found and weighed. The coefficients can be far larger than the values that they add up
---to, so double precision is used where an array is too small for that to take longer.
---@param a clua.Array
---@param dtype string of the result
---@param order integer
---@return string
function prefilter.working(a, dtype, order)
  local is_widest = order > 1 and a.size <= SMALL or not (dtypes.is_inexact(a.dtype) or dtypes.is_inexact(dtype))
  return core.promote(is_widest and dtypes.widest_float(a.context) or "float32", a.dtype, dtype)
end

return prefilter
