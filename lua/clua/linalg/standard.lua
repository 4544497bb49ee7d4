-- The array API standard's names in cl.linalg for functions that exist elsewhere. Here matrices are the last two axes.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local reducing = require "clua.base.reducing"

local linalg = api.namespace "linalg"

for name in ("matmul matrix_transpose outer tensordot vecdot cross"):gmatch "%S+" do linalg[name] = cl[name] end

---@param a any
---@param options any
---@return clua.Array
function linalg.diagonal(a, options)
  return cl.diagonal(a, {offset = check.options(options, "offset", "offset").offset, axis1 = -2, axis2 = -1})
end

---@param a any
---@param options any
---@return any
function linalg.trace(a, options)
  options = check.options(options, "offset dtype", "offset")
  return cl.trace(a, {offset = options.offset, dtype = options.dtype, axis1 = -2, axis2 = -1})
end

---@param a any
---@param options any
---@return any
function linalg.matrix_norm(a, options)
  options = check.options(options, "keepdims ord")
  return cl.linalg.norm(a, {ord = options.ord, axis = {-2, -1}, keepdims = options.keepdims})
end

---@param a any
---@param options any
---@return any
function linalg.vector_norm(a, options)
  a, options = check.array(a), check.options(options, "axis keepdims ord", "axis")
  local axes = check.axes(options.axis, a.ndim)
  local rows, kept = reducing.rows(a, axes)
  local norms = rows:norm({ord = options.ord, axis = 2}) --[[@as clua.Array]]
  return reducing.result(norms:reshape(kept), axes, options.keepdims)
end
