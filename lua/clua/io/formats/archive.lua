-- NumPy's .npz: arrays and text by name. A sparse matrix is saved as SciPy saves one.
local check = require "clua.base.check"
local core = require "clua.core"
local dataset = require "clua.io.dataset"
local sparse = require "clua.io.sparse"

local archive = {}

---@param name string
local function check_name(name)
  local path = "/" .. name:gsub("\\", "/")
  if name == "" or #name > 1000 or not utf8.len(name) or path:find "^//" or path:find "/%.%./" then
    check.fail("%s cannot name an array: it must be 1 to 1000 bytes of UTF-8 that stay inside the archive",
      core.describe(name))
  end
  if path:find "^/__MACOSX/" then check.fail("%s cannot name an array: load skips that folder", core.describe(name)) end
end

---@type clua.io.Load
function archive.load(file)
  return file:read()
end

---@type clua.io.Save
function archive.save(arrays)
  if sparse.is_matrix(arrays) then arrays = sparse.to_archive(arrays) end
  if not check.is_container(arrays) then
    check.fail("a .npz takes a table of arrays by name, got %s", core.describe(arrays))
  end
  local names = dataset.names(arrays, "an array's name")
  for _, name in ipairs(names) do check_name(name) end
  return dataset.group(arrays, names, dataset.values)
end

return archive
