-- Structures and footprints: which neighbours of an element count. They shape the work, so they live on the host.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"

local LARGEST = 1 << 24

---Its entries are in row-major order. Those who get one must not change it.
---@class clua.Structure
---@field shape integer[]
---@field count integer of the entries that are true
---@field [integer] boolean

local structure = {}

---What `to_array` made, so that using those arrays does not wait for the device.
---@type table<clua.Array, {content: clua.Structure, writes: integer}>
local made = setmetatable({}, {__mode = "k"})

---The element itself, and the neighbours that differ from it by one step along at most `connectivity` axes.
---@param ndim integer
---@param connectivity integer
---@return clua.Structure
function structure.connected(ndim, connectivity)
  local self = {shape = shapes.filled(ndim, 3), count = 0}
  for k = 1, shapes.size(self.shape) do
    local steps, rest = 0, k - 1
    for _ = 1, ndim do steps, rest = steps + math.abs(rest % 3 - 1), rest // 3 end
    self[k] = steps <= connectivity
    if self[k] then self.count = self.count + 1 end
  end
  return self
end

---@param self clua.Structure
---@return clua.Array
function structure.to_array(self)
  local a = cl.array(table.move(self, 1, #self, 1, {}), "bool"):reshape(self.shape)
  made[a] = {content = self, writes = select(2, core.identity(a))}
  return a
end

---The content of an array from `to_array`, unless that has been written to.
---@param a clua.Array
---@param what string
---@return clua.Structure?
local function remembered(a, what)
  local known = made[a]
  local function is_intact() return select(2, core.identity(a)) == known.writes end
  if not (known and is_intact()) then return nil end
  if tracing.recorded then
    table.insert(tracing.recorded.before, function()
      if not is_intact() then check.fail("the %s has been written to since cl.compile recorded it", what) end
    end)
  end
  return known.content
end

---@param value any a nested list
---@param flat any[]
---@return any[]
local function flatten(value, flat)
  if type(value) ~= "table" then
    flat[#flat + 1] = value
    return flat
  end
  for k = 1, rawlen(value) do flatten(rawget(value, k), flat) end
  return flat
end

---Checks an array or a nested list of real numbers, without reading it.
---@param given any
---@param ndim integer how many axes it must have
---@param what string names it in an error
---@param beside? clua.Array in whose context a list becomes an array
---@return clua.Array
function structure.check(given, ndim, what, beside)
  if not (check.is_array(given) or check.is_table(given) or ndim == 0) then
    check.fail("the %s must be an array or a list, got %s", what, core.describe(given))
  end
  local a = check.array(given, beside)
  local shape = check.shape_text(a.shape)
  if a.ndim ~= ndim then check.fail("the %s must have %d axes, got shape %s", what, ndim, shape) end
  if a.size == 0 or a.size > LARGEST then
    check.fail("the %s must have from 1 to 2^24 entries, got shape %s", what, shape)
  end
  return check.real(a, "the " .. what)
end

---Checks and reads an array or a nested list, in which whatever is not zero is true.
---@param given any
---@param ndim integer
---@param what string
---@return clua.Structure
function structure.read(given, ndim, what)
  local a = structure.check(given, ndim, what)
  local self = remembered(a, what)
  if self then return self end
  self = {shape = a.shape, count = 0}
  for k, entry in ipairs(flatten(tracing.holds_arrays(given) and tape.unseen(a.totable, a) or given, {})) do
    self[k] = entry and entry ~= 0
    if self[k] then self.count = self.count + 1 end
  end
  return self
end

---Where each true entry is, from 0 along each axis, in row-major order.
---@param self clua.Structure
---@return integer[][]
function structure.positions(self)
  local positions, shape = {}, self.shape
  for k, marked in ipairs(self) do
    if marked then
      local position, rest = {}, k - 1
      for axis = #shape, 1, -1 do position[axis], rest = rest % shape[axis], rest // shape[axis] end
      positions[#positions + 1] = position
    end
  end
  return positions
end

return structure
