-- The product of a sparse matrix and a dense one, by kernels/algorithms/sparse/, and its gradients.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gather = require "clua.array.gather"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local storage = require "clua.sparse.storage"
local tape = require "clua.autodiff.tape"

local product = {}

local conjugate, divide_up = dtypes.conjugate, integers.divide_up

local FILES = "kernels/algorithms/sparse/tiles.cl kernels/algorithms/sparse/%s.cl"
local CPU_RUN_BYTES, GPU_RUN_BYTES = 64, 16
local CPU_TILE, GPU_WALKED_TILE, GPU_GROUP = 8192, 64, 256
local STAGED_BYTES_PER_ITEM, MOST_STAGED_LANES = 32, 2

---@class clua.sparse.Plan
---@field method "walk"|"stage"
---@field run integer how many columns of the dense matrix an item takes at once
---@field lanes integer how many runs a row of it has
---@field tile integer
---@field group integer

---@param profile clua.core.Profile
---@param width integer of the dense matrix
---@param itemsize integer
---@return clua.sparse.Plan
local function plan_for(profile, width, itemsize)
  local run = 1
  while run < width and run * itemsize < (profile.cpu_shapes and CPU_RUN_BYTES or GPU_RUN_BYTES) do run = 2 * run end
  local lanes, group = divide_up(width, run), math.min(GPU_GROUP, profile.max_group_size)
  if profile.cpu_shapes then return {method = "walk", run = run, lanes = lanes, tile = CPU_TILE, group = 1} end
  local is_staged = lanes <= MOST_STAGED_LANES
  local tile = is_staged and group * STAGED_BYTES_PER_ITEM // (run * itemsize) or GPU_WALKED_TILE
  return {method = is_staged and "stage" or "walk", run = run, lanes = lanes, tile = tile, group = group}
end

---@type table<string, clua.kernels.Program>
local programs = {}

---Integers are computed as unsigned, so that they wrap.
---@param plan clua.sparse.Plan
---@param value string the dtype of the entries
---@param dense string that of the dense matrix
---@param index string
---@return clua.kernels.Program
local function program_for(plan, value, dense, index)
  local key = table.concat({plan.method, plan.run, plan.tile, plan.group, value, dense, index}, " ")
  if programs[key] then return programs[key] end
  local real = dense == "int64" and "ulong" or core.dtypes[core.dtypes[dense].real].computed
  local parts = dtypes.is_complex(dense) and 2 * plan.run or plan.run
  programs[key] = kernels.program(FILES:format(plan.method), {
    VALUE = dtypes.is_complex(value) and real .. 2 or real, IS_COMPLEX = dtypes.is_complex(value),
    RUN = parts > 1 and real .. parts or real, INDEX = core.dtypes[index].computed,
    TILE = plan.tile, GROUP = plan.group,
  })
  return programs[key]
end

---@param plan clua.sparse.Plan
---@param pattern clua.sparse.Pattern with entries
---@param values clua.Array
---@param x clua.Array of whole runs
---@return clua.Array
local function launch(plan, pattern, values, x)
  local rows, columns, row_starts = pattern.shape[1], pattern.columns, {read = storage.row_starts(pattern)}
  local program, group, lanes = program_for(plan, values.dtype, x.dtype, columns.dtype), plan.group, plan.lanes
  local steps = rows + #columns
  local tiles = divide_up(steps, plan.tile)
  local cuts = storage.derived(pattern, plan.tile, function()
    local found = cl.empty(tiles + 1, {dtype = columns.dtype, context = x.context})
    program:launch("find_cuts", divide_up(tiles + 1, group), group, {write = found}, row_starts, rows, tiles)
    return found
  end)

  local like, shape, groups = {dtype = x.dtype, context = x.context}, x.shape, divide_up(tiles * lanes, group)
  shape[1] = rows
  local y = cl.empty(shape, like)
  local carries <close> = cl.empty(tiles * lanes * plan.run, like)
  program:launch("multiply", plan.method == "stage" and {tiles, lanes} or groups, group, {write = y}, {write = carries},
    {read = x}, {read = values}, {read = columns}, row_starts, {read = cuts}, steps, tiles, lanes)
  if tiles == 1 then return y end
  program:launch("add_carries", groups, group, {write = y}, {read = carries}, row_starts, {read = cuts}, tiles, lanes)
  return y
end

---@param values clua.Array the matrix's, in the dtype of `x` or its real one
---@param x clua.Array
---@param matrix clua.sparse.Stored
---@return clua.Array
local function multiply(values, x, matrix)
  local shape = x.shape
  local width = shape[2] or 1
  if #values == 0 or width == 0 then return cl.zeros_like(x, {shape = {matrix.pattern.shape[1], shape[2]}}) end
  return kernels.fitted(x.context, function(profile)
    local plan = plan_for(profile, width, x.itemsize)
    local missing = plan.lanes * plan.run - width
    if missing == 0 then return launch(plan, matrix.pattern, values, x) end
    return launch(plan, matrix.pattern, values, x:pad {{0, 0}, {0, missing}})[{{}, {1, width}}]:copy()
  end)
end

local differentiable = tape.primitive(multiply, {
  function(g, _, _, x, matrix)
    local terms = gather.take(g, storage.rows(matrix.pattern), 1) * conjugate(gather.take(x, matrix.pattern.columns, 1))
    return x.ndim == 2 and terms:sum(2) or terms
  end,
  function(g, _, _, _, matrix) return conjugate(product.times(storage.transposed(matrix), conjugate(g))) end,
  keeps = {{2}, {}},
})

---@param matrix clua.sparse.Stored
---@param x clua.Array a vector or a matrix, with a row for each column of that
---@return clua.Array
function product.times(matrix, x)
  local dtype = core.promote(matrix.values, x)
  local working = dtypes.is_inexact(dtype) and dtypes.working(dtype) or "int64"
  local is_complex = dtypes.is_complex(matrix.values.dtype)
  local values = storage.values_as(matrix, is_complex and working or core.dtypes[working].real)
  return dtypes.cast(differentiable(values, dtypes.cast(x, working), matrix), dtype)
end

---The sums of runs of `terms[order]`.
---@param terms clua.Array
---@param order clua.Array
---@param starts clua.Array where each run starts, and then where the next would
---@return clua.Array
function product.run_sums(terms, order, starts)
  local pattern = storage.pattern({#starts - 1, #terms}, {columns = order, row_starts = starts}, "none")
  return product.times(storage.matrix(pattern, cl.ones_like(terms, core.dtypes[terms.dtype].real)), terms)
end

return product
