-- The functions of cl.ndimage that look between elements. Each works out where, and clua.ndimage.interpolation reads.
local api = require "clua.base.api"
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local interpolation = require "clua.ndimage.interpolation"
local prefilter = require "clua.ndimage.prefilter"
local shapes = require "clua.base.shapes"

local OPTIONS, LINEAR, CUBIC = interpolation.OPTIONS, 1, 3

local ndimage = api.namespace "ndimage"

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
    check.real(point[axis], "the coordinates")
    dtype = core.promote(dtype, dtypes.precise(point[axis].dtype, a.context))
  end
  for axis = 1, a.ndim do point[axis] = dtypes.cast(point[axis], dtype) end
  return point
end

---@param a any
---@param coordinates any
---@param options any
---@return clua.Array
function ndimage.map_coordinates(a, coordinates, options)
  a = check_image(a)
  local method = interpolation.method(a, check.options(options, OPTIONS), LINEAR)
  local point = check_coordinates(coordinates, a)
  local shape = core.broadcast_shape(table.unpack(point))
  return interpolation.values(a, {shape = shape, axes = check.axes(nil, a.ndim), coordinates = point}, method)
end

---Each element's position along one axis. It is a double where the device has them: whether a point falls just inside
---an array or just outside is then decided as in SciPy.
---@param context clua.Context
---@param shape integer[]
---@param axis integer
---@return clua.Array
local function positions(context, shape, axis)
  return core.index(context, shape, shapes.along(#shape, axis, 1, 0)):astype(dtypes.widest_float(context))
end

---The coordinates `matrix * p + offsets`, where p is each element's position along the given axes.
---@param context clua.Context
---@param shape integer[]
---@param axes integer[]
---@param matrix number[][]
---@param offsets number[]
---@return clua.Array[]
local function transformed(context, shape, axes, matrix, offsets)
  local point = table.move(offsets, 1, #offsets, 1, {})
  for column, axis in ipairs(axes) do
    local position = positions(context, shape, axis)
    for row = 1, #point do point[row] = point[row] + position * matrix[row][column] end
  end
  return point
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
  a, options = check_image(a), check.options(options, "offset output_shape " .. OPTIONS, "offset")
  local shape = core.shape(options.output_shape or a.shape)
  if #shape == 0 then check.fail "output_shape needs at least one axis" end
  local rows, offsets = check_matrix(matrix, a.ndim, #shape), border.each_axis(options.offset or 0, a.ndim, "offset")
  for axis = 1, a.ndim do offsets[axis] = rows[axis][#shape + 1] or check.finite(offsets[axis], "offset") end
  local point = transformed(a.context, shape, check.axes(nil, #shape), rows, offsets)
  return interpolation.values(a, {shape = shape, axes = check.axes(nil, a.ndim), coordinates = point},
    interpolation.method(a, options, LINEAR))
end

---The cosine and the sine of an angle in degrees, exact at right angles.
---@param angle number
---@return number
---@return number
local function turn(angle)
  local degrees = math.abs(angle + 0.0) % 360
  local quarters = math.floor(degrees / 90 + 0.5)
  local rest = math.rad(degrees - 90 * quarters)
  local cos, sin = math.cos(rest), math.sin(rest)
  for _ = 1, quarters do cos, sin = -sin, cos end
  return cos, angle < 0 and -sin or sin
end

---@param a any
---@param angle any
---@param options any
---@return clua.Array
function ndimage.rotate(a, angle, options)
  a, options = check.array(a), check.options(options, "axes reshape " .. OPTIONS)
  if a.ndim < 2 then check.fail("the array needs at least two axes, got shape %s", check.shape_text(a.shape)) end
  local axes = check.axes(options.axes == nil and {1, 2} or options.axes, a.ndim)
  if #axes ~= 2 then check.fail("axes must name two axes, got %d", #axes) end
  table.sort(axes)
  local cos, sin = turn(check.finite(border.each_axis(angle, 1, "angle")[1], "angle"))
  local shape, matrix, offsets = a.shape, {{cos, sin}, {-sin, cos}}, {}
  local sides = shapes.pick(shape, axes)
  if check.flag(options.reshape, "reshape", true) then
    for k, row in ipairs(matrix) do
      shape[axes[k]] = math.floor(math.abs(row[1]) * sides[1] + math.abs(row[2]) * sides[2] + 0.5)
    end
  end
  for k, row in ipairs(matrix) do
    offsets[k] = (sides[k] - 1) / 2 - (row[1] * ((shape[axes[1]] - 1) / 2) + row[2] * ((shape[axes[2]] - 1) / 2))
  end
  local point = transformed(a.context, shape, axes, matrix, offsets)
  return interpolation.values(a, {shape = shape, axes = axes, coordinates = point},
    interpolation.method(a, options, CUBIC))
end

---The values on a grid. It leaves out the axes that stay as they are, such as a picture's channels.
---@param a clua.Array
---@param shape integer[] of the result
---@param method clua.interpolation.Method
---@param stays fun(axis: integer): boolean
---@param move fun(position: clua.Array, axis: integer): clua.Array gives the coordinates along an axis
---@return clua.Array
local function on_grid(a, shape, method, stays, move)
  local points = {shape = shape, axes = {}, coordinates = {}, is_grid = true}
  local keeps_elements = method.order < 2 or method.prefilters
  for axis = 1, a.ndim do
    if not (keeps_elements and stays(axis)) then
      local line = positions(a.context, shapes.along(#shape, axis, shape[axis], 1), axis)
      table.insert(points.axes, axis)
      table.insert(points.coordinates, move(line, axis))
    end
  end
  return interpolation.values(a, points, method)
end

---@param a any
---@param shift any
---@param options any
---@return clua.Array
function ndimage.shift(a, shift, options)
  a = check_image(a)
  local method = interpolation.method(a, check.options(options, OPTIONS), CUBIC)
  local shifts = border.each_axis(shift, a.ndim, "the shift")
  for axis = 1, a.ndim do check.finite(shifts[axis], "the shift") end
  return on_grid(a, a.shape, method, function(axis) return shifts[axis] == 0 end,
    function(position, axis) return position - shifts[axis] end)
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
  a, options = check_image(a), check.options(options, "grid_mode " .. OPTIONS)
  local by_edges, factors = check.flag(options.grid_mode, "grid_mode"), border.each_axis(factor, a.ndim, "the factor")
  local method, lengths, shape = interpolation.method(a, options, LINEAR), a.shape, {}
  for axis, length in ipairs(lengths) do shape[axis] = zoomed(length, factors[axis]) end
  return on_grid(a, core.shape(shape), method, function(axis) return shape[axis] == lengths[axis] end,
    function(position, axis)
      local length, new_length = lengths[axis], shape[axis]
      if by_edges then return (position + 0.5) * (length / math.max(new_length, 1)) - 0.5 end
      -- Rounding must not carry the last point over the end.
      return cl.minimum(position * ((length - 1) / math.max(new_length - 1, 1)), length - 1.0)
    end)
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.spline_filter(a, options)
  a, options = check.array(a), check.options(options, "order mode dtype", "order")
  local order = check.integer(options.order == nil and CUBIC or options.order, "order")
  if order < 2 or order > 5 then check.fail("order must be from 2 to 5, got %d", order) end
  border.for_interpolation(options.mode)
  local dtype = interpolation.check_dtype(options.dtype, a, dtypes.inexact(a.dtype))
  local coefficients = prefilter.apply(a, check.axes(nil, a.ndim), order, options.mode or "mirror",
    prefilter.working(a, dtype, order))
  local is_new = core.identity(coefficients) ~= core.identity(a)
  return is_new and dtypes.cast(coefficients, dtype) or coefficients:astype(dtype)
end
