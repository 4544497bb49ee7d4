-- cl.load, cl.save and cl.sparse.load: what all formats share. Each has a module in clua.io.formats, which stands
-- between a script's values and the datasets of its codec in src/io/.
local check = require "clua.base.check"
local core = require "clua.core"
local dataset = require "clua.io.dataset"

---Gives the value and its header.
---@alias clua.io.Load fun(file: clua.io.File, options: table<string, any>): any, any

---It is given a header only if its module has `saves_header`.
---@alias clua.io.Save fun(value: any, header: any, extension: string): clua.io.Dataset

local files = {}

local COMMON_OPTIONS = "context dtype header"

---The options of `load` that only one module takes.
local OWN_OPTIONS = {
  {module = "table", title = "tables", keys = "columns usecols skiprows delimiter decimal encoding na_values"},
  {module = "fits", title = "FITS", keys = "hdu"},
  {module = "hdf5", title = "HDF5", keys = "dataset slice"},
}

local load_options = COMMON_OPTIONS
for _, own in ipairs(OWN_OPTIONS) do load_options = load_options .. " " .. own.keys end

---A file that is open for reading.
---@class clua.io.File
---@field path string
---@field context clua.Context
---@field dtype? string
---@field handle clua.core.File
local File = {}
File.__index = File

---Runs the codec, which may be done more than once.
---@param options? table for the codec
---@param only? string the one member that the user's `dtype` is for
---@return any value
---@return any header
function File:read(options, only)
  return core.read_file(self.handle, dataset.options(options or {}), self.dtype, only)
end

---Raises an error that names the file.
---@param format string
---@param ... any
function File:fail(format, ...)
  check.fail("%s: %s", self.path, format:format(...))
end

---@param file clua.io.File
---@param options table<string, any>
---@param module string
---@param extension string
local function check_own_options(file, options, module, extension)
  for _, own in ipairs(OWN_OPTIONS) do
    for key in own.keys:gmatch "%S+" do
      if options[key] ~= nil and module ~= own.module then
        file:fail("%s is for %s, and its content is that of a %s file", key, own.title, extension)
      end
    end
  end
  if module ~= "table" or not math.type(options.header) then check.flag(options.header, "header") end
end

---@param handle clua.core.File
---@param path string
---@param options table<string, any>
---@return clua.io.File
---@return string module
local function open(handle, path, options)
  local dtype = options.dtype ~= nil and check.dtype(options.dtype) or nil
  local context = check.context(options.context)
  local module, extension = core.format_of_content(handle, context, options.encoding ~= nil)
  local file = setmetatable({handle = handle, path = path, context = context, dtype = dtype}, File)
  check_own_options(file, options, module, extension)
  return file, module
end

---@param path any
---@param options? any
---@return any value
---@return any header
function files.load(path, options)
  options = check.options(options, load_options)
  local handle <close> = core.file(path)
  local file, module = open(handle, path, options)
  local value, header = require("clua.io.formats." .. module).load(file, options)
  if options.header or options.columns then return value, header end
  return value
end

---@param path any
---@param options? any
---@return clua.SparseMatrix
function files.load_sparse(path, options)
  options = check.options(options, "context dtype")
  local handle <close> = core.file(path)
  local file, module = open(handle, path, options)
  local sparse = require "clua.io.sparse"
  if module == "archive" then return sparse.from_archive(file) end
  local matrix = module == "matrix_market" and require "clua.io.formats.matrix_market".load(file, options)
  if not sparse.is_matrix(matrix) then file:fail "it is neither SciPy's sparse .npz nor a sparse .mtx: use cl.load" end
  return matrix --[[@as clua.SparseMatrix]]
end

---@param path any
---@param value any
---@param options? any
function files.save(path, value, options)
  local header = check.options(options, "header").header
  local handle <close> = core.file(path)
  local module, extension = core.format_of_path(handle)
  local format = require("clua.io.formats." .. module)
  if header ~= nil and not format.saves_header then
    check.fail("header is for maps and tables, FITS, HDF5 and sound, not for a %s file", extension)
  end
  core.write_file(handle, format.save(value, header, extension))
end

return files
