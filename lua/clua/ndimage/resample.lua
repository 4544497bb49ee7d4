-- The functions of cl.ndimage that look between elements. Their results are expressions, and fuse with what uses them.
local api = require "clua.base.api"
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local corners = require "clua.ndimage.corners"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local template = require "clua.base.template"

local ndimage = api.namespace "ndimage"

---@return clua.core.Snippet
local function border_source()
  return template("kernels/lib/ndimage/border.cl", {INDEX = "long"}, {name = "border_source"})
end

---@param coordinate string its dtype
---@return clua.core.Snippet
local function folder(coordinate)
  local type = core.dtypes[coordinate].computed
  return template("kernels/lib/ndimage/fold.cl", {COORDINATE = type},
    {name = "border_" .. type, needs = border_source()})
end

---@param source string the array's dtype
---@param value string the dtype of the result
---@param coordinate string the dtype of the coordinates
---@param rank integer
---@return clua.core.Snippet
local function interpolator(source, value, coordinate, rank)
  local type, parameters, point, lengths = core.dtypes[coordinate].computed, {}, {}, {}
  for axis = 1, rank do
    point[axis], lengths[axis] = "at" .. axis, "length" .. axis
    parameters[axis] = ("%s at%d, long length%d"):format(type, axis, axis)
  end
  local fold = folder(coordinate)
  return template("kernels/lib/ndimage/interpolate.cl", {
    RANK = rank, STORED = core.dtypes[source].stored, VALUE = core.dtypes[value].computed,
    WEIGHT = core.dtypes[core.dtypes[value].real].computed, COORDINATE = type, FOLD = "border_" .. type,
    PARAMETERS = table.concat(parameters, ", "), POINT = table.concat(point, ", "),
    LENGTHS = table.concat(lengths, ", "),
  }, {name = ("interpolate%d_%s_at_%s_in_%s"):format(rank, source, coordinate, value), needs = fold, cost = 16 << rank})
end

---SciPy rounds to the nearest integer in the dtype's range, and away from zero in a tie.
---@param values clua.Array
---@param dtype string
---@return clua.Array
local function round_to(values, dtype)
  if dtype == "bool" then return values:ge(1) end
  local span, signed = 2.0 ^ (8 * core.dtypes[dtype].size), core.dtypes[dtype].kind == "signed"
  local least, beyond = signed and -span / 2 or 0.0, signed and span / 2 or span
  local greatest = math.min(beyond - 1, beyond * (1 - (values.dtype == "float64" and 2 ^ -53 or 2 ^ -24)))
  return cl.clip(cl.where(values:gt(0), values + 0.5, values - 0.5), least, greatest):astype(dtype)
end

---@param a clua.Array
---@param point clua.Array[] a coordinate for each axis, of one float dtype; they broadcast together
---@param options table
---@return clua.Array
local function interpolate(a, point, options)
  local order, mode = check.integer(options.order or 1, "order"), border.for_interpolation(options.mode)
  if order ~= 0 and order ~= 1 then check.fail("order must be 0 or 1, got %d", order) end
  local re, im = border.constant(options.cval, a)
  if a.size == 0 and shapes.size(core.broadcast_shape(table.unpack(point))) > 0 then
    check.fail("an array of shape %s has nothing to interpolate", check.shape_text(a.shape))
  end
  local working = border.working(a)
  local outside = dtypes.is_complex(working) and cl.complex(re, im) or re
  if a.size > 0 and dtypes.is_inexact(a.dtype) and tape.tracks(a, table.unpack(point)) then
    local method = {order = order, mode = mode, outside = outside, fold = folder(point[1].dtype),
      source = border_source()}
    return dtypes.cast(corners(method, dtypes.cast(a, working), point), a.dtype)
  end
  local source, operands = a.dtype == "float16" and a:astype(working) or a, {}
  for axis, length in ipairs(a.shape) do operands[2 * axis - 1], operands[2 * axis] = point[axis], length end
  local values = core.call(interpolator(source.dtype, working, point[1].dtype, a.ndim), working, {read = source},
    {value = order, dtype = "int32"}, {value = mode, dtype = "int32"},
    {value = outside, dtype = working}, table.unpack(operands))
  return dtypes.is_inexact(a.dtype) and dtypes.cast(values, a.dtype) or round_to(values, a.dtype)
end

---@param a any
---@return clua.Array
local function check_image(a)
  a = check.array(a)
  if a.ndim == 0 then check.fail "the array needs at least one axis" end
  return a
end

---One array for each axis of `a`, from a list of them or from the rows of one.
---@param given any
---@param a clua.Array
---@return clua.Array[]
local function check_coordinates(given, a)
  local point, widest = {}, dtypes.widest_float(a.context)
  if not check.is_table(given) and not (check.is_array(given) and given.ndim > 0) then
    check.fail("the coordinates must be a list or an array with a row for each axis, got %s", core.describe(given))
  end
  if #given ~= a.ndim then check.fail("there are coordinates for %d axes, but the array has %d", #given, a.ndim) end
  local dtype = "float32"
  for axis = 1, a.ndim do
    local row = check.is_array(given) and given[{{axis, axis}}]:reshape(table.move(given.shape, 2, given.ndim, 1, {}))
      or given[axis]
    point[axis] = check.is_array(row) and row or cl.array(row, {dtype = widest, context = a.context})
    if dtypes.is_complex(point[axis].dtype) then check.fail("the coordinates must be real, got %s", row.dtype) end
    dtype = core.promote(dtype, border.working(point[axis]))
  end
  for axis = 1, a.ndim do point[axis] = dtypes.cast(point[axis], dtype) end
  return point
end

---@param a any
---@param coordinates any
---@param options any
---@return clua.Array
function ndimage.map_coordinates(a, coordinates, options)
  a, options = check_image(a), check.options(options, "order mode cval")
  return interpolate(a, check_coordinates(coordinates, a), options)
end

---Each element's position along one axis. It is a double where the device has them: whether a point falls just inside
---an array or just outside is then decided as in SciPy.
---@param context clua.Context
---@param shape integer[]
---@return clua.Array[]
local function grid(context, shape)
  local dtype, positions = dtypes.widest_float(context), {}
  for axis = 1, #shape do
    positions[axis] = core.index(context, shape, shapes.along(#shape, axis, 1, 0)):astype(dtype)
  end
  return positions
end

---@param shape integer[]
---@param rows integer
---@param columns integer
local function refuse_matrix(shape, rows, columns)
  check.fail("a matrix of shape %s does not take %d axes to %d", check.shape_text(shape), columns, rows)
end

---The rows of a matrix from output to input coordinates. One that has a column for the offset may also have the last
---row of a homogeneous transform, and a list of numbers is a diagonal.
---@param matrix any
---@param rows integer
---@param columns integer
---@return number[][]
local function check_matrix(matrix, rows, columns)
  if check.is_array(matrix) then
    if matrix.ndim > 2 or math.max(0, table.unpack(matrix.shape)) > math.max(rows, columns) + 1 then
      refuse_matrix(matrix.shape, rows, columns)
    end
    matrix = matrix:totable()
  end
  if not check.is_table(matrix) then check.fail("expected a matrix, got %s", core.describe(matrix)) end
  local diagonal, checked = type(matrix[1]) ~= "table", {}
  local width = diagonal and #matrix or #matrix[1]
  local shifts = not diagonal and width == columns + 1
  if not (width == columns or shifts) or not (#matrix == rows or shifts and #matrix == rows + 1) then
    refuse_matrix({#matrix, not diagonal and width or nil}, rows, columns)
  end
  for i = 1, #matrix do
    local row = diagonal and shapes.along(width, i, matrix[i], 0) or matrix[i]
    if type(row) ~= "table" or #row ~= width then check.fail("row %d of the matrix is not a list of %d", i, width) end
    checked[i] = {}
    for j = 1, width do
      checked[i][j] = check.finite(row[j], "every entry of the matrix")
      if i > rows and row[j] ~= (j == width and 1 or 0) then check.fail "the matrix's last row must be 0, ..., 0, 1" end
    end
  end
  return checked
end

---@param a any
---@param matrix any
---@param options any
---@return clua.Array
function ndimage.affine_transform(a, matrix, options)
  a, options = check_image(a), check.options(options, "offset output_shape order mode cval", "offset")
  local shape = core.shape(options.output_shape or a.shape)
  if #shape == 0 then check.fail "output_shape needs at least one axis" end
  local rows, offsets = check_matrix(matrix, a.ndim, #shape), border.each_axis(options.offset or 0, a.ndim, "offset")
  local positions, point = grid(a.context, shape), {}
  for axis = 1, a.ndim do
    point[axis] = rows[axis][#shape + 1] or check.finite(offsets[axis], "offset")
    for k, position in ipairs(positions) do point[axis] = point[axis] + position * rows[axis][k] end
  end
  return interpolate(a, point, options)
end

---The length of an axis after zooming; a tie goes to the even one.
---@param length integer
---@param factor any
---@return integer
local function zoomed(length, factor)
  local exact = (length + 0.0) * check.finite(factor, "the factor")
  if exact < 0 or exact > 2 ^ 52 then check.fail("the factor %s is out of range for an axis of %d", factor, length) end
  local nearest = math.floor(exact + 0.5)
  return nearest - exact == 0.5 and nearest - nearest % 2 or nearest
end

---@param a any
---@param factor any
---@param options any
---@return clua.Array
function ndimage.zoom(a, factor, options)
  a, options = check_image(a), check.options(options, "order mode cval grid_mode")
  local by_edges, factors = check.flag(options.grid_mode, "grid_mode"), border.each_axis(factor, a.ndim, "the factor")
  local lengths, shape = a.shape, {}
  for axis, length in ipairs(lengths) do shape[axis] = zoomed(length, factors[axis]) end
  local point = grid(a.context, core.shape(shape))
  for axis, length in ipairs(lengths) do
    if by_edges then
      point[axis] = (point[axis] + 0.5) * (length / math.max(shape[axis], 1)) - 0.5
    else -- rounding must not carry the last point over the end
      point[axis] = cl.minimum(point[axis] * ((length - 1) / math.max(shape[axis] - 1, 1)), length - 1.0)
    end
  end
  return interpolate(a, point, options)
end
