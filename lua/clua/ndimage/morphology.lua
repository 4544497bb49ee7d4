-- Binary morphology.
local api = require "clua.base.api"
local bits = require "clua.ndimage.bits"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local ranking = require "clua.ndimage.ranking"
local shapes = require "clua.base.shapes"
local sliding = require "clua.ndimage.sliding"
local structure = require "clua.ndimage.structure"
local tracing = require "clua.functions.tracing"
local window = require "clua.ndimage.window"

local OPTIONS = "structure iterations mask border_value origin axes brute_force dtype"
local ERODE, DILATE = false, true
local STEPS_PER_CHECK = 32 -- to check whether they still change anything waits for the device

local ndimage = api.namespace "ndimage"

---@param rank any
---@param connectivity any
---@return clua.Array
function ndimage.generate_binary_structure(rank, connectivity)
  rank, connectivity = check.integer(rank, "rank"), check.integer(connectivity, "connectivity")
  if rank > shapes.MOST_AXES then check.fail("rank must be at most %d, got %d", shapes.MOST_AXES, rank) end
  return structure.to_array(structure.connected(math.max(rank, 0), math.max(connectivity, 1)))
end

---@param a clua.Array
---@param options table
---@return clua.ndimage.Window
local function check_window(a, options)
  local axes = check.axes(options.axes, a.ndim)
  local marks = options.structure == nil and structure.connected(#axes, 1)
    or structure.read(options.structure, #axes, "structure")
  local box = window.shaped(a.shape, axes, marks.shape, options.origin, "constant")
  box.footprint = marks.count < #marks and marks or nil
  return box
end

---@param a clua.Array
---@param given any
---@return clua.Array?
local function check_mask(a, given)
  if given == nil then return nil end
  if not (check.is_array(given) or check.is_table(given) or a.ndim == 0) then
    check.fail("the mask must be an array or a list, got %s", core.describe(given))
  end
  local mask = check.array(given, a)
  if not shapes.equal(mask.shape, a.shape) then
    check.fail("the mask must have the array's shape %s, got %s", check.shape_text(a.shape),
      check.shape_text(mask.shape))
  end
  return mask
end

---@param words clua.Array is freed
---@param step fun(words: clua.Array): clua.Array
---@param times integer
---@return clua.Array
local function advance(words, step, times)
  for _ = 1, times do
    local previous <close> = words
    words = step(previous)
  end
  return words
end

---Takes the step that many times, or until it changes nothing. A structure without its centre can go round in a cycle,
---which Brent's method finds: the words are compared with an earlier state, which moves up at doubling intervals.
---@param words clua.Array is freed
---@param step fun(words: clua.Array): clua.Array
---@param times? integer
---@return clua.Array
local function repeated(words, step, times)
  local done, earlier, earlier_at = 0, nil, 0
  while not times or times - done > STEPS_PER_CHECK and not tracing.recorded do
    local last <close> = advance(words, step, STEPS_PER_CHECK - 1)
    words, done = step(last), done + STEPS_PER_CHECK
    if cl.array_equal(words, last) then return words end
    if earlier and cl.array_equal(words, earlier) then
      if not times then check.fail "iterations below 1 would never end: this structure keeps changing the result" end
      return advance(words, step, (times - done) % (done - earlier_at))
    end
    if done >= 2 * earlier_at then earlier, earlier_at = core.alias(words), done end
  end
  return advance(words, step, times - done)
end

for name, steps in pairs {
  binary_erosion = {ERODE}, binary_dilation = {DILATE}, binary_opening = {ERODE, DILATE},
  binary_closing = {DILATE, ERODE},
} do
  ---@param given any
  ---@param options any
  ---@return clua.Array
  ndimage[name] = function(given, options)
    options = check.options(options, OPTIONS)
    local a, dtype = ranking.check_input(given, options.dtype or "bool")
    local box, mask = check_window(a, options), check_mask(a, options.mask)
    local times = check.integer(options.iterations == nil and 1 or options.iterations, "iterations")
    local outside = options.border_value == true or check.number(options.border_value or 0, "border_value") ~= 0
    check.flag(options.brute_force, "brute_force")
    if a.size == 0 then return sliding.empty(a, dtype) end
    local words, changeable <close> = bits.pack(a), mask and bits.pack(mask)
    for _, dilates in ipairs(steps) do
      words = repeated(words, bits.step(box, dilates, outside, changeable), times >= 1 and times or nil)
    end
    local _ <close> = words
    return sliding.converted(bits.unpack(words, a.shape), dtype)
  end
end
