-- cl.struct: records with OpenCL C's layout, in which every scalar and vector is aligned to its own size.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local ctext = require "clua.opencl.ctext"
local integers = require "clua.base.integers"

local Struct = require "clua.base.class" "struct"

---@param struct any
---@return integer
function Struct.fields.size(struct) return Struct.check(struct).size end

---@param struct any
---@return string
function Struct.fields.source(struct) return Struct.check(struct).source end

local MOST_BYTES, MOST_DEPTH, MOST_DIMENSIONS = 1 << 24, 16, 4

---@class clua.struct.Member
---@field name string
---@field type clua.core.CType|clua.struct.Layout
---@field lengths integer[] of an array member; else empty
---@field offset integer
---@field size integer

---@class clua.struct.Layout
---@field name string
---@field size integer
---@field alignment integer
---@field depth integer of nesting
---@field members clua.struct.Member[]
---@field by_name table<string, clua.struct.Member>
---@field definitions string[] its own, after those of the structs inside it
---@field source string

-- Laying out

---@param given any a struct, or a type's name with any [length] after it
---@param name string the member's
---@param lengths integer[] receives those lengths
---@return clua.core.CType|clua.struct.Layout
local function member_type(given, name, lengths)
  if type(given) ~= "string" then
    return Struct.test(given)
      or check.fail("the type of field '%s' must be a type's name or a struct, got %s", name, core.describe(given))
  end
  local found = core.ctype((given:gsub("%[(%d+)%]", function(digits)
    lengths[#lengths + 1] = check.integer(tonumber(digits), "the length of field '" .. name .. "'")
    return ""
  end)))
  if not found or not found.dtype or found.dtype == "bool" then
    check.fail("field '%s' has the type %s, which is not one of OpenCL C's numbers or vectors, such as uchar, int, "
      .. "double or float4", name, core.describe(given))
  end
  return found --[[@as clua.core.CType]]
end

---@param entry any {name, type[, length]}
---@param position integer
---@return clua.struct.Member
local function read_member(entry, position)
  if type(entry) ~= "table" or #entry > 3 then
    check.fail("field %d must be {name, type} or {name, type, length}, got %s", position, core.describe(entry))
  end
  local name = ctext.identifier(entry[1], "the name of field " .. position)
  local lengths = entry[3] ~= nil and core.integers(entry[3], "the length of field '" .. name .. "'") or {}
  local member = {name = name, type = member_type(entry[2], name, lengths), lengths = lengths}
  if #lengths > MOST_DIMENSIONS then check.fail("field '%s' has more than %d dimensions", name, MOST_DIMENSIONS) end
  member.size = member.type.size
  for _, length in ipairs(lengths) do
    if length < 1 or length > MOST_BYTES // member.size then
      check.fail("field '%s' has a length of %d, but must hold from 1 to %d bytes", name, length, MOST_BYTES)
    end
    member.size = member.size * length
  end
  return member
end

---@param layout clua.struct.Layout
---@param member clua.struct.Member
local function append(layout, member)
  if layout.by_name[member.name] then check.fail("there are two fields called '%s'", member.name) end
  local alignment = member.type.alignment or member.type.size
  member.offset = integers.round_up(layout.size, alignment)
  layout.members[#layout.members + 1], layout.by_name[member.name] = member, member
  layout.size, layout.alignment = member.offset + member.size, math.max(layout.alignment, alignment)
  layout.depth = math.max(layout.depth, (member.type.depth or 0) + 1)
  if layout.size > MOST_BYTES then check.fail("a struct may have at most %d bytes", MOST_BYTES) end
  if layout.depth > MOST_DEPTH then check.fail("structs may be nested at most %d deep", MOST_DEPTH) end
end

---Each definition has a guard, so that the sources of related structs can be joined.
---@param layout clua.struct.Layout
---@return string[]
local function define(layout)
  local definitions, seen, lines = {}, {}, {}
  for k, member in ipairs(layout.members) do
    for _, inner in ipairs(member.type.definitions or {}) do
      if not seen[inner] then definitions[#definitions + 1], seen[inner] = inner, true end
    end
    local lengths = #member.lengths > 0 and "[" .. table.concat(member.lengths, "][") .. "]" or ""
    lines[k] = ("    %s %s%s;\n"):format(member.type.name, member.name, lengths)
  end
  local text = ("typedef struct %s {\n%s} %s;"):format(layout.name, table.concat(lines), layout.name)
  local guard = "CLUA_STRUCT_" .. core.digest(text):sub(1, 16)
  definitions[#definitions + 1] = ("\n#ifndef %s\n#define %s\n%s\n#endif\n"):format(guard, guard, text)
  return definitions
end

---@param name any
---@param fields any
---@return clua.Struct
function api.functions.struct(name, fields)
  ctext.identifier(name, "the name")
  if core.ctype(name) then check.fail("'%s' is one of OpenCL C's own types", name) end
  if type(fields) ~= "table" or rawlen(fields) == 0 then
    check.fail("the fields must be a list of {name, type} pairs, got %s", core.describe(fields))
  end
  local layout = {name = name, size = 0, alignment = 1, depth = 1, members = {}, by_name = {}}
  for _ in next, fields do
    local position = #layout.members + 1
    append(layout, read_member(rawget(fields, position), position))
  end
  layout.size, layout.definitions = integers.round_up(layout.size, layout.alignment), define(layout)
  layout.source = table.concat(layout.definitions)
  return Struct.new(layout)
end

-- Packing and unpacking. `axis` is the first of a member's lengths that is still to be walked.

---@param layout clua.struct.Layout
---@param name any
---@return clua.struct.Member
local function find_member(layout, name)
  return layout.by_name[name] or check.fail("%s has no field %s", layout.name, core.describe(name))
end

local pack_record, unpack_record

---@param member clua.struct.Member
---@param axis integer
---@param value any
---@param path string
---@return string
local function pack_member(member, axis, value, path)
  local length, held = member.lengths[axis], member.type
  if not length then
    if held.members then return pack_record(held, value, path .. ".") end
    return core.pack(held --[[@as clua.core.CType]], value, ("field '%s' (%s)"):format(path, held.name))
  end
  if check.is_array(value) and value.ndim > 0 and #value == length then value = value:totable() end
  if type(value) ~= "table" or #value ~= length then
    local got = type(value) == "table" and #value or core.describe(value)
    check.fail("field '%s' takes a list of %d, got %s", path, length, got)
  end
  local parts = {}
  for k = 1, length do parts[k] = pack_member(member, axis + 1, value[k], ("%s[%d]"):format(path, k)) end
  return table.concat(parts)
end

---@param layout any
---@param record any
---@param prefix string
---@return string
function pack_record(layout, record, prefix)
  if type(record) ~= "table" then
    check.fail("expected a table of the fields of %s, got %s", layout.name, core.describe(record))
  end
  for name in next, record do find_member(layout, name) end
  local parts, filled = {}, 0
  for _, member in ipairs(layout.members) do
    local value = record[member.name]
    if value ~= nil then
      parts[#parts + 1] = ("\0"):rep(member.offset - filled) .. pack_member(member, 1, value, prefix .. member.name)
      filled = member.offset + member.size
    end
  end
  return table.concat(parts) .. ("\0"):rep(layout.size - filled)
end

---@param member clua.struct.Member
---@param axis integer
---@param bytes string
---@param offset integer
---@param size integer
---@return any
local function unpack_member(member, axis, bytes, offset, size)
  local length, held = member.lengths[axis], member.type
  if not length and held.members then return unpack_record(held, bytes, offset) end
  if not length then return core.unpack(held --[[@as clua.core.CType]], bytes, offset) end
  local list, step = {}, size // length
  for k = 1, length do list[k] = unpack_member(member, axis + 1, bytes, offset + (k - 1) * step, step) end
  return list
end

---@param layout any
---@param bytes string
---@param offset integer
---@return table
function unpack_record(layout, bytes, offset)
  local record = {}
  for _, member in ipairs(layout.members) do
    record[member.name] = unpack_member(member, 1, bytes, offset + member.offset, member.size)
  end
  return record
end

---@param struct any
---@param record any
---@return string
function Struct.methods.pack(struct, record)
  return pack_record(Struct.check(struct), record, "")
end

---@param struct any
---@param bytes any
---@return table
function Struct.methods.unpack(struct, bytes)
  local layout = Struct.check(struct)
  if type(bytes) ~= "string" or #bytes ~= layout.size then
    local got = type(bytes) == "string" and #bytes or core.describe(bytes)
    check.fail("%s takes a string of %d bytes, got %s", layout.name, layout.size, got)
  end
  return unpack_record(layout, bytes, 0)
end

-- Views

---Follows a path such as "inner.pos", and appends an axis for each length on the way, with its stride in bytes.
---@param layout any
---@param path string
---@param shape integer[]
---@param strides integer[]
---@return clua.core.CType
---@return integer offset
local function locate(layout, path, shape, strides)
  local held, offset = layout, 0
  for name in (path .. "."):gmatch "([^.]*)%." do
    if not held.members then check.fail("%s has no field '%s'", layout.name, path) end
    local member = find_member(held, name)
    local stride = member.size
    for _, length in ipairs(member.lengths) do
      stride = stride // length
      shape[#shape + 1], strides[#strides + 1] = length, stride
    end
    held, offset = member.type, offset + member.offset
  end
  if held.members then
    check.fail("field '%s' is a struct: name a field of it, such as '%s.%s'", path, path, held.members[1].name)
  end
  return held --[[@as clua.core.CType]], offset
end

---@param struct any
---@param buffer any
---@param path any
---@return clua.Array
function Struct.methods.field(struct, buffer, path)
  local layout = Struct.check(struct)
  if not check.is(buffer, "clua.buffer") then check.fail("expected a buffer, got %s", core.describe(buffer)) end
  if buffer.size % layout.size ~= 0 then
    check.fail("a buffer of %d bytes is not a whole number of records of %d", buffer.size, layout.size)
  end
  local shape, strides = {buffer.size // layout.size}, {layout.size}
  local held, offset = locate(layout, ctext.string(path, "the field's name"), shape, strides)
  local all <close> = cl.asarray(buffer, held.dtype)
  for k, bytes in ipairs(strides) do strides[k] = bytes // all.itemsize end
  if held.lanes > 1 then shape[#shape + 1], strides[#strides + 1] = held.lanes, 1 end
  return core.restride(all, shape, strides, all.offset + (shape[1] > 0 and offset // all.itemsize or 0))
end

return Struct
