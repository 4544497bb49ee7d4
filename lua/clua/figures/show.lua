-- cl.show: a picture, in the terminal or as a figure.
local api = require "clua.base.api"
local check = require "clua.base.check"
local core = require "clua.core"
local drawing = require "clua.figures.drawing"
local format = require "clua.array.format"
local picture = require "clua.figures.picture"

local OPTIONS = drawing.OPTIONS .. " " .. picture.OPTIONS

---@param value any
---@param given any
function api.functions.show(value, given)
  local a, options = picture.check(value), check.options(given, OPTIONS)
  if options.file ~= nil then
    if a.size == 0 then check.fail("a figure needs pixels, got shape %s", check.shape_text(a.shape)) end
    require "clua.figures.gnuplot".save_picture(picture.new(a, options))
  elseif a.size > 0 then
    core.write("stdout", require "clua.figures.blocks"(picture.new(a, options), format.summary(a)))
  else
    core.write("stdout", format.summary(a) .. "\n")
  end
end
