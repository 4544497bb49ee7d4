-- HDF5: nested tables of arrays and text, with attributes for a header.
local check = require "clua.base.check"
local core = require "clua.core"
local dataset = require "clua.io.dataset"

local hdf5 = {saves_header = true}

local DEEPEST = 64 -- groups within groups, as src/io/hdf5.h has it

---@param selector any
---@return integer|integer[]
local function check_selector(selector)
  if math.type(selector) then return check.integer(selector, "an index of slice") end
  if not check.is_container(selector) then
    check.fail("slice takes indices and ranges, got %s", core.describe(selector))
  end
  local range, length = {}, check.length(selector, "a range")
  if length == 1 or length > 3 then
    check.fail("a range is {}, {lo, hi} or {lo, hi, step}, got a table of %d", length)
  end
  for k = 1, length do range[k] = check.integer(selector[k], k == 3 and "a range's step" or "a range's end") end
  if range[3] == 0 then check.fail "a range's step cannot be 0" end
  return range
end

---@param slice any a list of selectors, or one index
---@return (integer|integer[])[]
local function check_slice(slice)
  if math.type(slice) then slice = {slice} end
  local selectors = {}
  for k = 1, check.length(slice, "slice") do selectors[k] = check_selector(slice[k]) end
  return selectors
end

---A slice that names one element gives a number, as indexing does.
---@type clua.io.Load
function hdf5.load(file, options)
  local path, slice = options.dataset, options.slice
  if path ~= nil and dataset.check_line(path, "dataset") == "" then check.fail "dataset must be a path, got ''" end
  if slice ~= nil and path == nil then check.fail "slice needs the option dataset" end
  if slice ~= nil then slice = check_slice(slice) end
  local value, header = file:read {dataset = path, slice = slice, header = options.header}
  if slice and check.is_array(value) and value.ndim == 0 then value = value:item() end
  return value, header
end

---@param value any
---@param name string
---@return clua.io.Dataset
local function leaf(value, name)
  if type(value) == "string" and value:find("\0", 1, true) then
    check.fail("the text of '%s' holds a zero byte", name)
  end
  return dataset.values(value)
end

---@param members table
---@param depth integer
---@return clua.io.Dataset
local function group(members, depth)
  if depth > DEEPEST then check.fail("tables lie more than %d deep, which is the limit", DEEPEST) end
  return dataset.group(members, dataset.names(members, "a dataset's name"), function(value, name)
    if name == "" or name == "." or name:find "/" then
      check.fail("%s cannot name a dataset: nest tables to make a path", core.describe(name))
    end
    return dataset.is_group(value) and group(value, depth + 1) or leaf(value, name)
  end)
end

---@param header any
---@return clua.io.Dataset?
local function attributes(header)
  if header == nil then return nil end
  if not check.is_container(header) then check.fail("header must be a table, got %s", core.describe(header)) end
  return dataset.group(header, dataset.names(header, "an attribute's name"), leaf)
end

---What is not a table by name becomes the dataset /data, which has the header as the root does.
---@type clua.io.Save
function hdf5.save(value, header)
  local is_tree = dataset.is_group(value)
  local root = is_tree and group(value, 1) or dataset.group({data = value}, {"data"}, leaf)
  root.header = attributes(header)
  if not is_tree then root.members[1].header = root.header end
  return root
end

return hdf5
