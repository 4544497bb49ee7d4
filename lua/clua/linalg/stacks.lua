-- Between a user's matrices, of any dtype and with any leading axes, and the stacks of three axes that are factorised.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local kernels = require "clua.base.kernels"
local shapes = require "clua.base.shapes"
local tracing = require "clua.functions.tracing"

local stacks = {}

---A new array with an entry of that shape for each matrix of the stack.
---@param stack clua.Array
---@param dtype string
---@param ... integer
---@return clua.Array
function stacks.empty(stack, dtype, ...)
  return cl.empty({#stack, ...}, {dtype = dtype, context = stack.context})
end

---An identity matrix for each of the stack's, as a read-only view.
---@param stack clua.Array
---@param n integer
---@return clua.Array
function stacks.identities(stack, n)
  return cl.eye(n, {dtype = stack.dtype, context = stack.context}):broadcast_to {#stack, n, n}
end

---The kernels of some files of kernels/algorithms/, for the stack's dtype.
---@param stack clua.Array
---@param names string without their endings, and with spaces between
---@param holes table REAL and IS_COMPLEX are added
---@return clua.kernels.Program
function stacks.program(stack, names, holes)
  holes.REAL, holes.IS_COMPLEX = core.dtypes[core.dtypes[stack.dtype].real].computed, dtypes.is_complex(stack.dtype)
  return kernels.program(("scalars " .. names):gsub("%S+", "kernels/algorithms/%0.cl"), holes)
end

---@param a clua.Array
---@return integer side
function stacks.square(a)
  local shape = a.shape
  if #shape < 2 or shape[#shape] ~= shape[#shape - 1] then
    check.fail("expected square matrices, got shape %s", check.shape_text(shape))
  end
  return shape[#shape]
end

---The matrices as a stack in the dtype that they are computed in, and a function that gives a result, which has an
---entry for each, their leading axes and, unless it is an integer, their precision.
---@param a clua.Array
---@return clua.Array
---@return fun(result: clua.Array): clua.Array
function stacks.of(a)
  local shape, depth, dtype = a.shape, a.ndim - 2, dtypes.inexact(a.dtype)
  if depth < 0 then check.fail("expected a matrix, or a stack of them, got shape %s", check.shape_text(shape)) end
  local function restore(result)
    if dtypes.is_inexact(result.dtype) then result = dtypes.cast(result, dtypes.in_precision(result.dtype, dtype)) end
    return result:reshape(table.move(result.shape, 2, result.ndim, depth + 1, {table.unpack(shape, 1, depth)}))
  end
  local stack = dtypes.cast(a, dtypes.working(dtype))
  return stack:reshape {shapes.size(shape, 1, depth), shape[depth + 1], shape[depth + 2]}, restore
end

---A number for each matrix: a Lua value if there are no leading axes.
---@param restored clua.Array
---@return any
function stacks.numbers(restored)
  if restored.ndim == 0 then return tracing.scalar(restored) end
  return restored
end

return stacks
