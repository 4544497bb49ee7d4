-- MRC maps: their header, between a table of fields and its bytes.
local cl = require "clua"
local check = require "clua.base.check"
local core = require "clua.core"
local dataset = require "clua.io.dataset"
local doubles = require "clua.io.doubles"
local dtypes = require "clua.base.dtypes"

local map = {saves_header = true}

-- An MRC header up to its labels, by the standard's names. A field of three numbers is a list: x, y, z.
local FIELDS = {
  {"nx", "i4"}, {"ny", "i4"}, {"nz", "i4"}, {"mode", "i4"}, {"nxstart", "i4"}, {"nystart", "i4"}, {"nzstart", "i4"},
  {"mx", "i4"}, {"my", "i4"}, {"mz", "i4"}, {"cella", "fff"}, {"cellb", "fff"},
  {"mapc", "i4"}, {"mapr", "i4"}, {"maps", "i4"}, {"dmin", "f"}, {"dmax", "f"}, {"dmean", "f"}, {"ispg", "i4"},
  {nil, "c12"}, {"exttyp", "c4"}, {"nversion", "i4"}, {nil, "c84"}, {"origin", "fff"}, {nil, "c8"}, {"rms", "f"},
}
local LABELS, LABEL_SIZE, HEADER_SIZE = 10, 80, 1024
local keys = "voxel_size labels extended"
for _, field in ipairs(FIELDS) do keys = field[1] and keys .. " " .. field[1] or keys end

---@param text string padded with spaces or zeros
---@return string
local function unpad(text)
  return (text:match("^[^\0]*"):gsub("[\1-\31]", " "):gsub(" +$", ""))
end

---@param bytes string
---@return clua.MapHeader
local function unpack_header(bytes)
  local header, at = {labels = {}, voxel_size = {}, extended = bytes:sub(HEADER_SIZE + 1)}, 1
  for _, field in ipairs(FIELDS) do
    local name, values = field[1], {string.unpack("<" .. field[2], bytes, at)}
    at = table.remove(values)
    if name then header[name] = #values > 1 and values or values[1] end
  end
  header.exttyp = unpad(header.exttyp)
  -- Maps from before 2014 do not say that their extended header is lines of symmetry operators.
  if header.exttyp == "" and header.extended:find "^[ -~]+$" then header.exttyp = "CCP4" end
  for axis, sampling in ipairs {header.mx, header.my, header.mz} do
    header.voxel_size[axis] = sampling > 0 and header.cella[axis] / sampling or 0.0
  end
  local used, first = string.unpack("<i4", bytes, at)
  for k = 0, math.min(used, LABELS) - 1 do
    local label = unpad(string.unpack("c" .. LABEL_SIZE, bytes, first + k * LABEL_SIZE))
    if label ~= "" then table.insert(header.labels, label) end
  end
  return header
end

---@param value any one number for all three, or a list
---@param what string
---@return number[]
local function check_triple(value, what)
  if math.type(value) then return {value, value, value} end
  if type(value) ~= "table" or rawlen(value) ~= 3 then
    check.fail("%s must be a number or {x, y, z}, got %s", what, core.describe(value))
  end
  return {check.number(value[1], what), check.number(value[2], what), check.number(value[3], what)}
end

---@param code string
---@param value any
---@param what string
---@return string
local function pack_field(code, value, what)
  if code == "fff" then return string.pack("<fff", table.unpack(check_triple(value, what))) end
  if code == "f" then return string.pack("<f", check.number(value, what)) end
  if code == "i4" then
    if math.abs(check.integer(value, what) + 0.5) > 2 ^ 31 then check.fail("%s is too large: %d", what, value) end
  elseif #dataset.check_line(value, what) > string.packsize(code) then
    check.fail("%s takes at most %d bytes, got %d", what, string.packsize(code), #value)
  end
  return string.pack("<" .. code, value)
end

---@param labels any
---@return string
local function pack_labels(labels)
  local parts = {}
  for _, label in ipairs(dataset.check_lines(labels, "labels")) do
    parts[#parts + 1] = pack_field("c" .. LABEL_SIZE, label, "a label")
  end
  if #parts > LABELS then check.fail("a map has at most %d labels, got %d", LABELS, #parts) end
  return string.pack("<i4c" .. LABELS * LABEL_SIZE, #parts, table.concat(parts))
end

---The given fields over those of a plain volume, or of a single image.
---@param given any
---@param shape integer[]
---@return table<string, any>
local function complete_header(given, shape)
  local header = {
    mx = shape[#shape] or 0, my = shape[#shape - 1] or 0, mz = shape[#shape - 2] or 1, cellb = 90,
    mapc = 1, mapr = 2, maps = 3, ispg = #shape == 3 and 1 or 0, exttyp = "", labels = {}, extended = "",
  }
  if given ~= nil and type(given) ~= "table" then check.fail("header must be a table, got %s", core.describe(given)) end
  for key, value in next, check.options(given, keys) do header[key] = value end
  if header.voxel_size ~= nil or header.cella == nil then
    header.cella = check_triple(header.voxel_size == nil and 1 or header.voxel_size, "voxel_size")
    for axis, name in ipairs {"mx", "my", "mz"} do
      header.cella[axis] = header.cella[axis] * check.integer(header[name], name)
    end
  end
  return header
end

---The codec then fills in what follows from the array: sizes, mode and statistics.
---@param given any
---@param shape integer[]
---@return string
local function pack_header(given, shape)
  local header, parts = complete_header(given, shape), {}
  for k, field in ipairs(FIELDS) do
    local name, code = field[1], field[2]
    parts[k] = header[name] == nil and ("\0"):rep(string.packsize(code)) or pack_field(code, header[name], name)
  end
  if type(header.extended) ~= "string" or #header.extended >= 1 << 31 then
    check.fail("extended must be a string of less than 2 GiB, got %s", core.describe(header.extended))
  end
  return table.concat(parts) .. pack_labels(header.labels) .. header.extended
end

---@type clua.io.Load
function map.load(file)
  local values, header = file:read()
  return values, unpack_header(header)
end

---A map has no doubles.
---@type clua.io.Save
function map.save(value, header)
  local array = check.array(value)
  if doubles.found_in(value) then
    array = cl.array(value, dtypes.is_complex(array.dtype) and "complex64" or "float32")
  end
  return {array = array, header = dataset.strings(pack_header(header, array.shape))}
end

return map
