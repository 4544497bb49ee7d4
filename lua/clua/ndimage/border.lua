-- The options that all of cl.ndimage shares: what lies beyond the ends of an array, and values given for each axis.
local check = require "clua.base.check"
local dtypes = require "clua.base.dtypes"

local border = {}

local NAMES = "reflect constant nearest mirror wrap grid-constant grid-mirror grid-wrap"

-- As kernels/lib/ndimage/border.cl numbers them.
local CODES = {
  reflect = 0, ["grid-mirror"] = 0, mirror = 1, nearest = 2, ["grid-wrap"] = 3, ["grid-constant"] = 4, wrap = 5,
  constant = 6,
}

---@param mode any
---@return integer
function border.for_interpolation(mode)
  return CODES[check.choice(mode == nil and "constant" or mode, "mode", NAMES)]
end

---A filter looks only at whole positions, so there `wrap` and `constant` are the same as their grid forms.
---@param mode any
---@return integer
function border.for_filter(mode)
  mode = check.choice(mode == nil and "reflect" or mode, "mode", NAMES)
  return CODES[(mode == "wrap" or mode == "constant") and "grid-" .. mode or mode]
end

---The option `cval`, which may be complex for a complex array.
---@param cval any
---@param a clua.Array
---@return number real
---@return number imaginary
function border.constant(cval, a)
  if check.is(cval, "clua.complex") and dtypes.is_complex(a.dtype) then return cval.re, cval.im end
  return check.number(cval == nil and 0 or cval, "cval") + 0.0, 0.0
end

---One value for each of `count` axes, from a list or from one for all.
---@param given any
---@param count integer
---@param what string
---@return any[]
function border.each_axis(given, count, what)
  if check.is_array(given) then
    if given.ndim > 1 or given.ndim == 1 and #given ~= count then
      check.fail("%s has shape %s, for %d axes", what, check.shape_text(given.shape), count)
    end
    given = given:totable()
  end
  local list = {}
  if type(given) == "table" and check.length(given, what) ~= count then
    check.fail("%s has %d entries, for %d axes", what, rawlen(given), count)
  end
  for k = 1, count do
    if type(given) == "table" then list[k] = given[k] else list[k] = given end
  end
  return list
end

return border
