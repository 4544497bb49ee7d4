-- FITS: choosing a unit, and which keywords of a header are the script's.
local check = require "clua.base.check"
local core = require "clua.core"
local dataset = require "clua.io.dataset"
local dtypes = require "clua.base.dtypes"

local fits = {saves_header = true}

local LONGEST_NAME = 68 -- of a column, which must fit one card
local LONGEST_KEYWORD, LONGEST_COMPLEX_KEYWORD = 40, 16 -- leave any number room on its card

---Matches keywords by their letters, whatever number follows.
---@param stems string
---@return fun(keyword: string): boolean
local function one_of(stems)
  local set = check.set_of(stems)
  return function(keyword) return set[keyword:match "^(%u+)%d*$"] == true end
end

local describes_tiles = one_of [[TFIELDS THEAP TTYPE TFORM ZIMAGE ZCMPTYPE ZBITPIX ZNAXIS ZTILE ZNAME ZVAL ZQUANTIZ
  ZDITHER ZSIMPLE ZTENSION ZEXTEND ZBLOCKED ZPCOUNT ZGCOUNT ZBLANK ZHECKSUM ZDATASUM ZMASKCMP ZTABLE]]
local describes_data = one_of [[SIMPLE XTENSION BITPIX NAXIS EXTEND PCOUNT GCOUNT GROUPS BSCALE BZERO BLANK CHECKSUM
  DATASUM END CONTINUE TBCOL TDIM TSCAL TZERO]]
local describes_column = one_of "TUNIT TDISP TNULL TCOMM TUCD TDMIN TDMAX TLMIN TLMAX TCTYP TCUNI TCRPX TCRVL TCDLT"

---A compressed image is kept in a table. This turns that table's header into the image's.
---@param header table<string, any>
---@return table<string, any>
local function of_image(header)
  local image = {}
  for keyword, value in pairs(header) do
    if not describes_tiles(keyword) and not keyword:find "^NAXIS" then image[keyword] = value end
  end
  for keyword, value in pairs(header) do
    if keyword:find "^ZNAXIS" then image[keyword:sub(2)] = value end
  end
  image.XTENSION, image.BITPIX, image.PCOUNT, image.CHECKSUM, image.DATASUM = "IMAGE", header.ZBITPIX, 0, nil, nil
  return image
end

---@type clua.io.Load
function fits.load(file, options)
  local hdu = options.hdu
  if type(hdu) == "string" then
    dataset.check_line(hdu, "hdu")
  elseif hdu ~= nil then
    if not math.type(hdu) then check.fail("hdu must be a name or a number, got %s", core.describe(hdu)) end
    hdu = check.integer(hdu, "hdu", 1)
  end
  local value, header = file:read {hdu = hdu, header = options.header}
  return value, header and header.ZIMAGE == true and of_image(header) or header
end

---@param text string
---@param what string
---@return string
local function check_ascii(text, what)
  if text:find "[^ -~]" then check.fail("%s must be printable ASCII, got %s", what, core.describe(text)) end
  return text
end

---@param value any
---@param keyword string
---@return clua.io.Dataset
local function card_value(value, keyword)
  if keyword == "COMMENT" or keyword == "HISTORY" then
    local lines = dataset.check_lines(type(value) == "string" and {value} or value, keyword)
    for _, line in ipairs(lines) do check_ascii(line, keyword) end
    return dataset.strings(lines)
  end
  if type(value) == "string" then return dataset.strings(check_ascii(value, keyword)) end
  if not dtypes.is_scalar(value) then
    check.fail("%s must be a string, a number or a boolean, got %s", keyword, core.describe(value))
  end
  if math.type(value) then check.finite(value, keyword) end
  if type(value) == "userdata" and #keyword > LONGEST_COMPLEX_KEYWORD then
    check.fail("%s is too long a keyword for a complex number: the limit is %d", keyword, LONGEST_COMPLEX_KEYWORD)
  end
  return dataset.numbers(value)
end

---A column's keyword, for the place that the column has now. Nil if it is gone.
---@param keyword string
---@param header table
---@param places table<string, integer> of the columns, by name
---@return string?
local function renumbered(keyword, header, places)
  local stem, number = keyword:match "^(%u+)(%d*)$"
  local name = header["TTYPE" .. number]
  if stem == "TNULL" and math.type(header[keyword]) ~= "integer" then return nil end
  if name == nil then return keyword end
  return places[name] and stem .. places[name]
end

---What describes the layout of the data is left to the codec.
---@param header table
---@param places table<string, integer>
---@return clua.io.Dataset
local function cards(header, places)
  local kept = {}
  for key, value in next, header do
    if math.type(key) ~= "integer" then
      local keyword = dataset.check_line(key, "a keyword"):upper():gsub("^HIERARCH ", "")
      if #keyword > LONGEST_KEYWORD or not keyword:find "^[%w_-][%w_ .+/()-]*$" then
        check.fail("%s cannot be a keyword: it takes 1 to %d letters, digits, blanks and any of _-.+/()",
          core.describe(key), LONGEST_KEYWORD)
      end
      local name = keyword ---@type string?
      if describes_column(keyword) then name = renumbered(keyword, header, places) end
      if name and not describes_tiles(name) and not describes_data(name) then kept[name] = value end
    end
  end
  return dataset.group(kept, dataset.names(kept, "a keyword"), card_value)
end

---First those that the header lists, or names as TTYPE1 and so on, and then the rest.
---@param columns table
---@param header table
---@return string[] names
---@return table<string, integer> places
local function order(columns, header)
  local names, places = {}, {}
  local function add(name)
    if places[name] or rawget(columns, name) == nil then return end
    if #check_ascii(name, "a column's name") > LONGEST_NAME or name == "" then
      check.fail("a column's name takes 1 to %d characters, got %s", LONGEST_NAME, core.describe(name))
    end
    names[#names + 1], places[name] = name, #names + 1
  end
  local sorted = dataset.names(columns, "a column's name")
  for _, name in ipairs(header) do
    if rawget(columns, name) == nil then check.fail("header names %s, which is no column", core.describe(name)) end
    add(name)
  end
  for number = 1, math.maxinteger do
    if header["TTYPE" .. number] == nil then break end
    add(header["TTYPE" .. number])
  end
  for _, name in ipairs(sorted) do add(name) end
  return names, places
end

---@type clua.io.Save
function fits.save(value, header)
  if header == nil then header = {} end
  if not check.is_container(header) then check.fail("header must be a table, got %s", core.describe(header)) end
  local data, places
  if dataset.is_group(value) then
    local names
    names, places = order(value, header)
    data = dataset.group(value, names, dataset.values)
  else
    if rawlen(header) > 0 then check.fail "an image's header is a table by keyword, got a list" end
    data = dataset.numbers(value)
  end
  data.header = cards(header, places or {})
  return data
end

return fits
