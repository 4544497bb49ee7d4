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

---How many elements to each side still count.
---@param order integer
---@param dtype string
---@return integer
local function reach_of(order, dtype)
  return math.ceil(math.log(core.dtypes[dtype].real == "float64" and 0x1p-55 or 0x1p-26, -POLES[order][1]))
end

---Applies the recursive filter to a line that is reflected at its ends, in place and as SciPy does. Its first sum takes
---its own partial value for the first element, which moves the result of a short line in the later digits.
---@param line number[] at least two
---@param order integer
---@return number[]
local function recurse(line, order)
  local n = #line
  for _, z in ipairs(POLES[order]) do
    local sum = line[1] + z ^ n * line[n]
    for k = 2, n do sum = sum + z ^ (k - 1) * (line[k] + z ^ n * (k < n and line[n + 1 - k] or sum)) end
    line[1] = line[1] + sum * z / (1 - z ^ (2 * n))
    for k = 2, n do line[k] = line[k] + z * line[k - 1] end
    line[n] = line[n] * z / (z - 1)
    for k = n - 1, 1, -1 do line[k] = z * (line[k + 1] - line[k]) end
    for k = 1, n do line[k] = line[k] * (1 - z) * (1 - 1 / z) end
  end
  return line
end

---The filter's response to one element, as far as it counts.
---@param order integer
---@param reach integer
---@return number[]
local function response(order, reach)
  local line = recurse(shapes.along(4 * reach + 1, 2 * reach + 1, 1.0, 0.0), order)
  return table.move(line, reach + 1, 3 * reach + 1, 1, {})
end

---Whether SciPy's spline along such an axis passes through the elements, to the dtype's precision.
---@param length integer
---@param order integer
---@param mode string
---@param dtype string
---@return boolean
function prefilter.is_exact(length, order, mode, dtype)
  return EXTENSIONS[mode] ~= "reflect" or length == 1 or 2 * length > reach_of(order, dtype)
end

---The filter along a short, reflected axis, as a matrix.
---@param a clua.Array
---@param axis integer
---@param order integer
---@return clua.Array
local function by_matrix(a, axis, order)
  local shape, rows = a.shape, {}
  local length = shape[axis]
  for k = 1, length do rows[k] = recurse(shapes.along(length, k, 1.0, 0.0), order) end
  local matrix = cl.array(rows, {dtype = core.dtypes[a.dtype].real, context = a.context})
  local lines = a:reshape {shapes.size(shape, 1, axis - 1), length, 1, shapes.size(shape, axis + 1)}
  return (lines * matrix:expand_dims(3)):sum(2):reshape(shape)
end

---@param a clua.Array
---@param axes integer[]
---@param order integer from 2 to 5
---@param mode string
---@param dtype string of the result: a float or complex one, of at least single precision
---@return clua.Array # which may be another view of `a`
function prefilter.apply(a, axes, order, mode, dtype)
  local result = a.dtype == dtype and core.alias(a) or a:astype(dtype)
  local weights <close> = cl.array(response(order, reach_of(order, dtype)),
    {dtype = core.dtypes[dtype].real, context = a.context})
  for _, axis in ipairs(axes) do
    local length = a.shape[axis]
    if length > 1 and a.size > 0 then
      local previous <close> = result
      result = prefilter.is_exact(length, order, mode, dtype)
        and cl.ndimage.correlate1d(previous, weights, {axis = axis, mode = EXTENSIONS[mode] or "mirror"})
        or by_matrix(previous, axis, order)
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
