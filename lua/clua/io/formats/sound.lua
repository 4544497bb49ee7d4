-- WAV and FLAC, whose header is their rate.
local check = require "clua.base.check"
local core = require "clua.core"
local dataset = require "clua.io.dataset"
local dtypes = require "clua.base.dtypes"

local sound = {saves_header = true}

local DEFAULT_RATE = 44100
local GREATEST_RATE = {[".wav"] = (1 << 31) - 1, [".flac"] = 655350}

---@type clua.io.Load
function sound.load(file)
  if file.dtype and not dtypes.is_inexact(file.dtype) then
    file:fail("a sound loads as floats in -1..1, which %s cannot hold: scale them afterwards", file.dtype)
  end
  return file:read()
end

---@type clua.io.Save
function sound.save(value, header, extension)
  if header ~= nil and type(header) ~= "table" then
    check.fail("header must be a table, got %s", core.describe(header))
  end
  local rate = check.options(header, "rate").rate
  rate = rate == nil and DEFAULT_RATE or check.integer(rate, "rate", 1)
  local greatest = GREATEST_RATE[extension]
  if rate > greatest then check.fail("rate must be at most %d, got %d", greatest, rate) end
  local data = dataset.numbers(value)
  data.header = dataset.options {rate = rate}
  return data
end

return sound
