-- The values of a spline at given coordinates: as an expression, or on a grid by a kernel of its own.
local cl = require "clua"
local core = require "clua.core"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local shapes = require "clua.base.shapes"
local template = require "clua.base.template"

local GRID_CONSTANT = require "clua.ndimage.border".for_interpolation "grid-constant"
local STRETCH = "kernels/lib/ndimage/border.cl kernels/lib/ndimage/fold.cl kernels/lib/ndimage/taps.cl "
  .. "kernels/algorithms/stretch.cl"
local STEPS, GROUP, CPU_WIDTH, FEWEST_COLUMNS = 32, 256, 64, 64
local MOST_FOR_INT = (1 << 31) - (1 << 16) -- leaves room for positions past the end

---How to read a spline.
---@class clua.Spline
---@field coefficients clua.Array
---@field order integer
---@field mode integer as clua.ndimage.border numbers it
---@field outside any the constant
---@field dtype string in which it is weighed

---Where to read it. Along the array's other axes, the result has the array's own positions.
---@class clua.Points
---@field shape integer[] of the result
---@field axes integer[] of the array, in order
---@field coordinates clua.Array[] for each of those axes; of one float dtype, and they broadcast to the shape
---@field is_grid? boolean each coordinate changes only along its own axis

local sampling = {}

---@return clua.core.Snippet
function sampling.border_source()
  return template("kernels/lib/ndimage/border.cl", {INDEX = "long"}, {name = "border_source"})
end

---@param dtype string of the coordinates
---@return clua.core.Snippet
function sampling.fold(dtype)
  local name = "fold_" .. dtype
  return template("kernels/lib/ndimage/fold.cl", {FOLD = name, COORDINATE = core.dtypes[dtype].computed},
    {name = name, needs = sampling.border_source()})
end

---The holes of taps.cl, and the types of the coefficients and the values.
---@param spline clua.Spline
---@param points clua.Points
---@return table<string, any>
local function holes_for(spline, points)
  local coordinate, weight = points.coordinates[1].dtype, core.dtypes[spline.dtype].real
  local position = math.max(spline.coefficients.size, shapes.size(points.shape)) <= MOST_FOR_INT and "int" or "long"
  return {
    FIND_TAPS = ("taps%d_at_%s_in_%s_%s"):format(spline.order, coordinate, weight, position), ORDER = spline.order,
    FOLD = "fold_" .. coordinate, COORDINATE = core.dtypes[coordinate].computed, WEIGHT = core.dtypes[weight].computed,
    POSITION = position, STORED = core.dtypes[spline.coefficients.dtype].stored,
    VALUE = core.dtypes[spline.dtype].computed,
  }
end

---@param spline clua.Spline
---@param points clua.Points
---@return clua.core.Snippet
local function interpolator(spline, points)
  local holes, rank, taps = holes_for(spline, points), #points.axes, spline.order + 1
  local finder = template("kernels/lib/ndimage/taps.cl", holes,
    {name = holes.FIND_TAPS, needs = sampling.fold(points.coordinates[1].dtype)})
  local function each_axis(text)
    local list = {}
    for axis = 1, rank do list[axis] = text:gsub("#", axis) end
    return table.concat(list, ", ")
  end
  holes.RANK, holes.ROWS = rank, math.tointeger(taps ^ (rank - 1))
  holes.PARAMETERS = each_axis(holes.COORDINATE .. " at#, long length#, long stride#")
  holes.POINT, holes.LENGTHS, holes.STRIDES = each_axis "at#", each_axis "length#", each_axis "stride#"
  local name = ("interpolate%d_%s_%s_%s"):format(rank, spline.coefficients.dtype, spline.dtype, holes.FIND_TAPS)
  return template("kernels/lib/ndimage/interpolate.cl", holes,
    {name = name, needs = finder, cost = math.min(16 * holes.ROWS * taps, 1 << 12)})
end

---For each point, the row-major position among the coefficients that its coordinates count from.
---@param spline clua.Spline
---@param points clua.Points
---@return clua.Array|integer
function sampling.bases(spline, points)
  local lengths = spline.coefficients.shape
  if #points.axes == #lengths then return 0 end
  local strides = shapes.filled(#lengths, 0)
  for _, axis in ipairs(shapes.other_axes(points.axes, #lengths)) do strides[axis] = shapes.size(lengths, axis + 1) end
  return core.index(spline.coefficients.context, points.shape, strides)
end

---@param spline clua.Spline
---@param points clua.Points
---@return clua.Array # pending
function sampling.expression(spline, points)
  local lengths, operands = spline.coefficients.shape, {}
  for k, axis in ipairs(points.axes) do
    table.move({points.coordinates[k], lengths[axis], shapes.size(lengths, axis + 1)}, 1, 3, #operands + 1, operands)
  end
  return core.call(interpolator(spline, points), spline.dtype, {read = spline.coefficients},
    sampling.bases(spline, points), {value = spline.mode, dtype = "int32"},
    {value = spline.outside, dtype = spline.dtype}, table.unpack(operands))
end

---Whether `stretch` takes these points, and they are enough side by side to fill its groups.
---@param points clua.Points
---@return boolean
function sampling.can_stretch(points)
  local axes, size = points.axes, shapes.size(points.shape)
  return points.is_grid == true and (#axes == 2 or #axes == 3) and axes[#axes] - axes[1] == #axes - 1 and size > 0
    and size // points.shape[axes[1]] >= FEWEST_COLUMNS
end

---@param spline clua.Spline
---@param points clua.Points
---@return clua.Array
function sampling.stretch(spline, points)
  local source, axes, coordinates = spline.coefficients, points.axes, points.coordinates
  local holes, has_rows = holes_for(spline, points), #axes == 3
  local function position(value) return {value = value, dtype = holes.POSITION == "int" and "int32" or "int64"} end
  local function lengths(shape) return shape[axes[1]], has_rows and shape[axes[2]] or 1, shape[axes[#axes]] end
  local depth, height, width = lengths(source.shape)
  local new_depth, new_height, new_width = lengths(points.shape)
  local columns = shapes.size(points.shape) // new_depth
  cl.eval(table.unpack(coordinates))
  return kernels.fitted(source.context, function(profile)
    local result = cl.empty(points.shape, {dtype = spline.dtype, context = source.context})
    local group = profile.cpu_shapes and 1 or math.min(GROUP, profile.max_group_size)
    holes.INDEX, holes.STEPS = "long", STEPS
    holes.WIDTH = profile.cpu_shapes and CPU_WIDTH or spline.order < 2 and 2 or 1
    holes.HAS_ROWS, holes.HAS_CONSTANT_TAPS = has_rows, spline.mode == GRID_CONSTANT
    local groups = integers.divide_up(columns, group * holes.WIDTH) * integers.divide_up(new_depth, STEPS)
    kernels.program(STRETCH, holes):launch("stretch", groups, group, {write = result}, {read = source},
      {read = coordinates[1]}, {read = coordinates[2]}, {read = coordinates[#axes]}, position(depth), position(height),
      position(width), position(new_depth), position(new_height), position(new_width),
      position(shapes.size(points.shape, axes[#axes] + 1)), position(columns), {value = spline.mode, dtype = "int32"},
      {value = spline.outside, dtype = spline.dtype})
    return result
  end)
end

return sampling
