-- Arrays and numbers as text.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local tracing = require "clua.functions.tracing"

local format = {}

local LINE = 80 -- columns
local MOST_SHOWN = 1000 -- elements
local EDGE = 3 -- entries at each end of an abridged axis
local GAP = "..."

local PRECISIONS = {
  float16 = {bits = 11, digits = 5}, float32 = {bits = 24, digits = 6}, float64 = {bits = 53, digits = 10},
}

---Both parts as Lua prints floats, with a point whatever the locale.
---@param z clua.Complex
---@return string
function format.complex(z)
  return (("%s%s%si"):format(z.re, z.im < 0 and "-" or "+", math.abs(z.im)):gsub("[^%w+-]+", "."))
end

---As C's `%g`, with a point whatever the locale.
---@param x number
---@param digits integer
---@return string
function format.significant(x, digits)
  return (("%." .. digits .. "g"):format(x):gsub("[^%w+-]+", "."))
end

---The fewest digits that tell `x` from its neighbours in its dtype, up to what is comfortable to read. A fraction
---is never rounded to a whole number.
---@param x number
---@param dtype string
---@return string
local function float_text(x, dtype)
  if x ~= x then return "nan" end
  if math.abs(x) == math.huge then return x > 0 and "inf" or "-inf" end
  if x % 1 == 0 and math.abs(x) < 1e9 then return ("%.0f.0"):format(x) end
  local precision = PRECISIONS[dtype]
  local half_step = 2 ^ (math.floor(math.log(math.abs(x), 2)) - precision.bits)
  local digits = 2
  local text
  repeat
    digits = digits + 1
    text = format.significant(x, digits)
    local enough = digits >= precision.digits or math.abs(tonumber(text) - x) < half_step
  until enough and text:find "[.e]" or digits == 17
  return text
end

---@param bits integer
---@return string
local function unsigned_text(bits)
  if bits >= 0 then return tostring(bits) end
  local tens = (bits >> 1) // 5
  return tens .. bits - tens * 10
end

---@param value any
---@param dtype string
---@return string
function format.element(value, dtype)
  local info = core.dtypes[dtype]
  if info.kind == "float" then return float_text(value, dtype) end
  if info.kind == "unsigned" then return unsigned_text(value) end
  if info.kind ~= "complex" then return tostring(value) end
  local imaginary = float_text(value.im, info.real)
  return float_text(value.re, info.real) .. (imaginary:find "^-" and "" or "+") .. imaginary .. "i"
end

---How many entries to show at each end of every axis.
---@param shape integer[]
---@return integer
local function edge_length(shape)
  for edge = EDGE, 2, -1 do
    local shown = 1
    for _, length in ipairs(shape) do shown = shown * math.min(length, 2 * edge) end
    if shown <= MOST_SHOWN then return edge end
  end
  return 1
end

---The entries at both ends of every axis, computed without the rest.
---@param a clua.Array
---@param edge integer
---@return table
local function compute_edges(a, edge)
  local shape, positions = a.shape, {0}
  for axis, length in ipairs(a.shape) do
    local outer, count = positions, math.min(length, 2 * edge)
    shape[axis], positions = count, {}
    for _, position in ipairs(outer) do
      for k = 0, count - 1 do positions[#positions + 1] = position * length + (k < edge and k or length - count + k) end
    end
  end
  return core.gather(a, cl.array(positions, {dtype = "int64", context = a.context})):reshape(shape):totable()
end

---The texts of the elements that are shown, nested as they are, with GAP for those left out.
---@param a clua.Array
---@return table
local function gather(a)
  local shape, dtype, whole = a.shape, a.dtype, a.size <= MOST_SHOWN
  local edge = whole and MOST_SHOWN or edge_length(shape)

  ---@param part any an array, a table or an element
  ---@param axis integer
  ---@return table|string
  local function visit(part, axis)
    local length, texts = shape[axis], {}
    if not length then return format.element(part, dtype) end
    for k = 1, math.min(edge, length) do texts[k] = visit(part[k], axis + 1) end
    if length > 2 * edge then texts[#texts + 1] = GAP end
    for k = math.max(edge, #part - edge) + 1, #part do texts[#texts + 1] = visit(part[k], axis + 1) end
    return texts
  end
  -- Single elements of a stored array are read without a kernel, whatever its layout.
  return visit(whole and a:totable() or core.is_pending(a) and compute_edges(a, edge) or a, 1) --[[@as table]]
end

---@param text string
---@return integer # the columns before the decimal point
---@return integer # the columns from there on
local function split_width(text)
  local before = #(text:match "^-?%d+" or text)
  return before, #text - before
end

---@param texts table
---@param widths {before: integer, after: integer} grows to fit them
local function measure(texts, widths)
  for _, text in ipairs(texts) do
    if type(text) == "table" then
      measure(text, widths)
    elseif text ~= GAP then
      local before, after = split_width(text)
      widths.before, widths.after = math.max(widths.before, before), math.max(widths.after, after)
    end
  end
end

---A long row is wrapped. An abridged one is not, which would only hide its columns.
---@param texts string[]
---@param widths {before: integer, after: integer}
---@param depth integer
---@return string
local function row_text(texts, widths, depth)
  local lines, line = {}, ""
  for k, text in ipairs(texts) do
    local before, after = split_width(text)
    local cell = text .. (k < #texts and "," or "")
    if text ~= GAP then cell = (" "):rep(widths.before - before) .. cell .. (" "):rep(widths.after - after) end
    if k > 1 and #texts > 2 * EDGE + 1 and depth + #line + 1 + #cell > LINE then
      lines[#lines + 1], line = line:gsub(" +$", ""), ""
    end
    line = line == "" and cell or line .. " " .. cell
  end
  lines[#lines + 1] = line
  return "{" .. table.concat(lines, "\n" .. (" "):rep(depth)) .. "}"
end

---@param texts table
---@param widths {before: integer, after: integer}
---@param depth integer
---@param ndim integer
---@return string
local function block_text(texts, widths, depth, ndim)
  if depth == ndim then return row_text(texts, widths, depth) end
  local parts = {}
  for k, part in ipairs(texts) do parts[k] = part == GAP and GAP or block_text(part, widths, depth + 1, ndim) end
  return "{" .. table.concat(parts, (ndim - depth > 1 and ",\n\n" or ",\n") .. (" "):rep(depth)) .. "}"
end

---@param a clua.Array
---@return string
local function values_text(a)
  if a.size == 0 then return "{}" end
  if a.ndim == 0 then return format.element(a:item(), a.dtype) end
  local texts, widths = gather(a), {before = 0, after = 0}
  local line = a.ndim == 1 and "{" .. table.concat(texts, ", ") .. "}"
  if line and #line <= LINE then return line end
  measure(texts, widths)
  return block_text(texts, widths, 1, a.ndim)
end

---"float32 (3, 4)"
---@param a clua.Array
---@return string
function format.summary(a)
  return a.dtype .. " " .. check.shape_text(a.shape)
end

---The elements, aligned on their decimal points, then the dtype and shape. Of a large array only the corners are
---downloaded.
---@param a clua.Array
---@return string
function format.array(a)
  local _ <close> = tracing.set("symbolic", false)
  return values_text(a) .. " " .. format.summary(a)
end

return format
