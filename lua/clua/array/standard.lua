-- The array API standard's names for functions that NumPy first named otherwise.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"

---@param list any
---@param options any
---@return clua.Array
function api.functions.concat(list, options)
  return cl.concatenate(list, options)
end

---@param a any
---@param axes any
---@return clua.Array
function api.methods.permute_dims(a, axes)
  return cl.transpose(a, axes)
end

---@param a any
---@return clua.Array
function api.methods.matrix_transpose(a)
  return check.matrices(check.array(a)):swapaxes(-2, -1)
end

for name, neutral in pairs {sum = 0, prod = 1} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  api.methods["cumulative_" .. name] = function(a, options)
    a, options = check.array(a), check.options(options, "axis dtype include_initial", "axis")
    if options.axis == nil and a.ndim > 1 then check.fail("an array of %d axes needs the option axis", a.ndim) end
    local totals = cl["cum" .. name](a, {axis = options.axis, dtype = options.dtype})
    if not check.flag(options.include_initial, "include_initial") then return totals end
    local shape, axis = totals.shape, check.axis(options.axis or 1, totals.ndim)
    shape[axis] = 1
    return cl.concatenate({cl.full_like(totals, neutral, {shape = shape}), totals}, axis)
  end
end

for name, options in pairs {
  values = {},
  counts = {return_counts = true},
  inverse = {return_inverse = true},
  all = {return_index = true, return_inverse = true, return_counts = true},
} do
  options.equal_nan = false
  ---@param a any
  ---@return clua.Array ...
  api.methods["unique_" .. name] = function(a) return cl.unique(a, options) end
end
