-- Linear least squares, in the most precise dtype of the device.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local factor = require "clua.linalg.factor"
local lapack = require "clua.linalg.lapack"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"
local failures = require "clua.linalg.failures"

local least_squares = {}

local linalg = api.namespace "linalg"

---@class clua.LeastSquares
---@field x clua.Array (n, k)
---@field residuals clua.Array (k), or empty unless the matrix is tall and has full rank
---@field rank any an integer, or while compiling what stands for one
---@field s clua.Array

---The option, or by default the part of the largest singular value that rounding could account for: that of the sums,
---or that of the data.
---@param given any
---@param a clua.Array as it is solved
---@param dtype string of the data
---@return number
function least_squares.cutoff(given, a, dtype)
  if given ~= nil then return check.finite(given, "rcond") end
  local length = math.max(table.unpack(a.shape))
  if core.dtypes[a.dtype].real == "float32" then length = math.sqrt(length) end
  return math.max(length * dtypes.epsilon(a.dtype), dtypes.epsilon(dtype))
end

---The same problem with fewer rows, where a GPU can make it so.
---@param a clua.Array
---@param b clua.Array
---@return clua.Array
---@return clua.Array
local function shortened(a, b)
  local joined, n = cl.concatenate({a, b}, {axis = 2}), a.shape[2]
  local short = factor.shortened(joined)
  if short == joined then return a, b end
  return short[{{}, {1, n}}], short[{{}, {n + 1, -1}}]
end

---@param a clua.Array
---@param b clua.Array
---@param rcond number
---@return clua.Array x with the rotated residuals below it
---@return clua.Array s
---@return clua.Array? rank nil for an empty matrix
local function solve(a, b, rcond)
  local like = {dtype = a.dtype, context = a.context}
  if a.size == 0 then return #a > 0 and b or cl.zeros({a.shape[2], b.shape[2]}, like), cl.abs(cl.zeros(0, like)) end
  a, b = shortened(a, b.size == 0 and cl.zeros({#a, 1}, like) or b)
  local info, x, s, rank = lapack.lstsq(a:expand_dims(1), b:expand_dims(1), rcond)
  failures.check(info, "unconverged")
  return x[1], s[1], rank
end

---@param a clua.Array (m, n)
---@param b clua.Array (m, k), of the same dtype
---@param rcond number
---@return clua.LeastSquares
function least_squares.solve(a, b, rcond)
  local n, columns = a.shape[2], {1, b.shape[2]}
  local x, s, ranks = solve(a, b, rcond)
  local rank = ranks and tape.unseen(tracing.element, ranks) or 0
  local has_residuals = #a > n and (tracing.recorded or rank == n)
  local residuals = has_residuals and cl.square(cl.abs(x[{{n + 1, #x}, columns}])):sum(1) or s[{{1, 0}}]:copy()
  return {x = x[{{1, n}, columns}]:copy(), residuals = residuals, rank = rank, s = s}
end

---A function that gives results the precision of that dtype.
---@param dtype string
---@return fun(result: clua.Array): clua.Array
function least_squares.rounding(dtype)
  return function(result) return dtypes.cast(result, dtypes.in_precision(result.dtype, dtype)) end
end

---@param a any
---@param b any
---@param options any
---@return clua.Array x
---@return clua.Array residuals
---@return any rank
---@return clua.Array s
function linalg.lstsq(a, b, options)
  local rcond = check.options(options, "rcond", "rcond").rcond
  a, b = dtypes.operands(a, b)
  if a.ndim ~= 2 or b.ndim < 1 or b.ndim > 2 or #a ~= #b then
    check.fail("expected one matrix, and a vector or a matrix with as many rows; got shapes %s and %s",
      check.shape_text(a.shape), check.shape_text(b.shape))
  end
  local dtype = dtypes.inexact(core.promote(a, b))
  local wide, rounded = dtypes.in_precision(dtype, dtypes.widest_float(a.context)), least_squares.rounding(dtype)
  local matrix, sides = dtypes.cast(a, wide), dtypes.cast(b, wide):reshape {#b, b.shape[2] or 1}
  local found = least_squares.solve(matrix, sides, least_squares.cutoff(rcond, matrix, dtype))
  return rounded(found.x):reshape {a.shape[2], b.shape[2]}, rounded(found.residuals), found.rank, rounded(found.s)
end

return least_squares
