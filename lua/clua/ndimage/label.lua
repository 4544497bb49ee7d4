-- Connected regions: numbering them, and filling those that are enclosed. kernels/algorithms/label.cl has the method.
local api = require "clua.base.api"
local border = require "clua.ndimage.border"
local check = require "clua.base.check"
local cl = require "clua"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local masks = require "clua.ndimage.masks"
local shapes = require "clua.base.shapes"
local structure = require "clua.ndimage.structure"
local tracing = require "clua.functions.tracing"

local LEADING_AXES, HIGH_END, STRIPS_PER_CORE = 7, 8, 2

local ndimage, uint = api.namespace "ndimage", masks.uint

---From an element to each neighbour that a structure names, along every axis of the array.
---@param neighbours clua.Structure of odd lengths
---@param axes integer[] the array's axis for each of the structure's
---@param ndim integer
---@return integer[][]
local function steps_of(neighbours, axes, ndim)
  local steps = {}
  for k, position in ipairs(structure.positions(neighbours)) do
    steps[k] = shapes.filled(math.max(ndim, 1), 0)
    for own, axis in ipairs(axes) do steps[k][axis] = position[own] - neighbours.shape[own] // 2 end
  end
  return steps
end

---@param neighbours clua.Structure
---@return boolean
local function is_symmetric(neighbours)
  for k, marked in ipairs(neighbours) do
    if marked ~= neighbours[#neighbours + 1 - k] then return false end
  end
  return true
end

---How many rows back a step leads, and from which faces it leads out of the array; nil if it always does.
---@param step integer[]
---@param shape integer[]
---@return integer? back
---@return integer faces
local function follow(step, shape)
  local back, faces, rows, is_blocked = 0, 0, 1, false
  for axis = #shape - 1, 1, -1 do
    if step[axis] ~= 0 then
      back, faces = back - step[axis] * rows, faces | 1 << #shape - 1 - axis + (step[axis] > 0 and HIGH_END or 0)
      is_blocked = is_blocked or shape[axis] == 1
    end
    rows = rows * shape[axis]
  end
  return not is_blocked and back or nil, faces
end

---The kernels' Layout, under its own names.
---@class clua.label.Layout
---@field width integer
---@field rows integer
---@field lengths integer[] of the leading axes, from the last
---@field has_runs boolean
---@field open_faces integer
---@field open_ends boolean
---@field reach integer
---@field links {back: integer, faces: integer, columns: integer}[]

---@param shape integer[]
---@param steps integer[][] with each its opposite
---@param is_open boolean whether a step out of the array joins the outside
---@return clua.label.Layout
local function layout_of(shape, steps, is_open)
  local self = {width = shape[#shape] or 1, rows = shapes.size(shape, 1, #shape - 1), lengths = {}, has_runs = false,
    open_faces = 0, open_ends = false, reach = 0, links = {}}
  for k = 1, LEADING_AXES do self.lengths[k] = shape[#shape - k] or 0 end
  local link_through = {}
  for _, step in ipairs(steps) do
    local column, back, faces = step[#step], follow(step, shape)
    if is_open then self.open_faces, self.open_ends = self.open_faces | faces, self.open_ends or column ~= 0 end
    self.has_runs = self.has_runs or faces == 0 and column ~= 0
    if back and back > 0 then
      if not link_through[faces] then
        link_through[faces], self.reach = {back = back, faces = faces, columns = 0}, math.max(self.reach, back)
        table.insert(self.links, link_through[faces])
      end
      link_through[faces].columns = link_through[faces].columns | 1 << column + 1
    end
  end
  return self
end

---@param layout clua.label.Layout
---@param context clua.Context
---@return clua.Array
local function upload(layout, context)
  local fields = {layout.width, layout.rows, table.unpack(layout.lengths)}
  local function add(...) table.move({...}, 1, select("#", ...), #fields + 1, fields) end
  add(layout.has_runs and 1 or 0, layout.open_faces, layout.open_ends and 1 or 0, layout.reach, #layout.links)
  for _, link in ipairs(layout.links) do add(link.back, link.faces, link.columns) end
  return cl.array(fields, {dtype = "uint32", context = context})
end

---A tree for each run of elements, before they are joined.
---@class clua.label.Forest
---@field run fun(kernel: string, tasks: integer, ...: clua.core.Argument)
---@field program clua.kernels.Program
---@field layout clua.label.Layout
---@field plan clua.Array the layout, on the device
---@field words clua.Array
---@field word_count integer
---@field counts clua.Array of the nodes in each word
---@field lasts clua.Array their running totals
---@field parents clua.Array
---@field for_nodes integer work-items for a kernel that goes through the nodes

---@param forest clua.label.Forest
---@param ... clua.core.Argument
---@return clua.core.Argument parents
---@return clua.core.Argument words
---@return clua.core.Argument lasts
---@return clua.core.Argument ...
local function arguments_of(forest, ...)
  return {write = forest.parents}, {read = forest.words}, {read = forest.lasts}, ...
end

---On a CPU, each core joins the trees of its strips, and then one joins the seams and numbers the roots.
---@param forest clua.label.Forest
---@param cores integer
---@return clua.Array count
local function join_by_strips(forest, cores)
  local layout, plan, count = forest.layout, {read = forest.plan}, masks.scratch(forest.parents, 1, "int32")
  local rows = math.max(integers.divide_up(layout.rows, STRIPS_PER_CORE * cores), layout.reach)
  forest.program:launch("join_strips", integers.divide_up(layout.rows, rows), 1, arguments_of(forest, plan, uint(rows)))
  forest.program:launch("number_in_turn", 1, 1,
    arguments_of(forest, plan, uint(rows), uint(forest.word_count), {write = count}))
  return count
end

---On a GPU, all pieces are joined at once by atomics, and a scan numbers the roots.
---@param forest clua.label.Forest
---@return clua.Array count
local function join_at_once(forest)
  local run, layout, word_count = forest.run, forest.layout, forest.word_count
  run("join_pieces", integers.divide_up(layout.width, 32) * layout.rows, arguments_of(forest, {read = forest.plan}))
  run("flatten_forest", forest.for_nodes, {write = forest.parents}, {read = forest.lasts}, uint(word_count))
  run("count_roots", word_count, arguments_of(forest, uint(word_count), {write = forest.counts}))
  local totals <close> = forest.counts:cumsum "int32"
  run("number_roots", word_count, arguments_of(forest, uint(word_count), {read = totals}))
  return totals[{{-1, -1}}]
end

---Finds the regions of the elements that have one truth value, and has a kernel paint them.
---@param mask clua.Array not empty
---@param wanted boolean
---@param layout clua.label.Layout
---@param painter string
---@param dtype string of what that writes
---@return clua.Array painted
---@return clua.Array count of the regions, in one element
local function connect(mask, wanted, layout, painter, dtype)
  return kernels.fitted(mask.context, function(profile)
    local run, program = masks.program("label.cl", {PLAIN_READS = profile.inline_ptx}, profile)
    local word_count = mask.size // 32 + 2 -- one more is read than is needed
    local most_nodes = layout.has_runs and (layout.width + 1) // 2 * layout.rows or mask.size
    local plan <close> = upload(layout, mask.context)
    local words <close> = masks.scratch(mask, {word_count, 2}, "uint32")
    local counts <close> = masks.scratch(mask, word_count, "int32")
    run("find_runs", word_count, {write = words}, {write = counts}, {read = mask}, uint(wanted and 1 or 0),
      {read = plan}, uint(word_count))
    local lasts <close> = counts:cumsum "int32":eval()
    local parents <close> = masks.scratch(mask, most_nodes + 1, "int32")
    local for_nodes = math.min(word_count, masks.ITEMS_PER_UNIT * profile.compute_units) -- the device counts them
    run("plant_forest", for_nodes, {write = parents}, {read = lasts}, uint(word_count))

    local forest = {run = run, program = program, layout = layout, plan = plan, counts = counts,
      word_count = word_count, for_nodes = for_nodes, parents = parents, words = words, lasts = lasts}
    local count = profile.cpu_shapes and join_by_strips(forest, profile.compute_units) or join_at_once(forest)

    local painted, quads = masks.in_fours(mask, dtype), (mask.size + 3) // 4
    run(painter, quads, {write = painted}, {read = parents}, {read = words}, {read = lasts}, uint(quads))
    return painted, count
  end)
end

---@param given any
---@param ndim integer
---@return clua.Structure
local function check_structure(given, ndim)
  return given == nil and structure.connected(ndim, 1) or structure.read(given, ndim, "structure")
end

---@param a any
---@param options any
---@return clua.Array labels
---@return integer count
function ndimage.label(a, options)
  local mask = masks.check(a)
  local _ <close> = mask ~= a and mask or nil
  local ndim, neighbours = mask.ndim, check_structure(check.options(options, "structure").structure, mask.ndim)
  if not shapes.equal(neighbours.shape, shapes.filled(ndim, 3)) then
    check.fail("the structure must have length 3 along each axis, got shape %s", check.shape_text(neighbours.shape))
  end
  if not is_symmetric(neighbours) then check.fail "the structure must be symmetric about its centre" end
  if mask.size == 0 then return masks.scratch(mask, mask.shape, "int32"), 0 end
  local layout = layout_of(mask.shape, steps_of(neighbours, check.axes(nil, ndim), ndim), false)
  local labels, count <close> = connect(mask, true, layout, "paint_labels", "int32")
  return labels, tracing.scalar(count)
end

---Whether spreading by the structure reaches just the connected regions.
---@param neighbours clua.Structure
---@param origins any[]
---@return boolean
local function spreads_evenly(neighbours, origins)
  for axis, length in ipairs(neighbours.shape) do
    if length ~= 1 and length ~= 3 or origins[axis] ~= 0 then return false end
  end
  return is_symmetric(neighbours) and neighbours[#neighbours // 2 + 1]
end

---@param a any
---@param options any
---@return clua.Array
function ndimage.binary_fill_holes(a, options)
  local mask = masks.check(a)
  local _ <close> = mask ~= a and mask or nil
  options = check.options(options, "structure origin axes")
  local axes = check.axes(options.axes, mask.ndim)
  local neighbours = check_structure(options.structure, #axes)
  local origins = border.each_axis(options.origin == nil and 0 or options.origin, #axes, "origin")
  if not spreads_evenly(neighbours, origins) then
    return ~cl.ndimage.binary_dilation(cl.zeros_like(mask), {structure = options.structure, origin = options.origin,
      axes = options.axes, mask = ~mask, border_value = 1, iterations = 0})
  end
  if mask.size == 0 or mask.ndim == 0 then return mask:copy() end
  local layout = layout_of(mask.shape, steps_of(neighbours, axes, mask.ndim), true)
  local filled, _ <close> = connect(mask, false, layout, "paint_enclosed", "bool")
  return filled
end
