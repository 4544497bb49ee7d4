-- What follows from singular values: ranks, norms, condition numbers and pseudo-inverses.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local factor = require "clua.linalg.factor"
local reducing = require "clua.base.reducing"
local shapes = require "clua.base.shapes"
local stacks = require "clua.linalg.stacks"
local systems = require "clua.linalg.systems"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"
local failures = require "clua.linalg.failures"

local linalg = api.namespace "linalg"

---The singular values that a tolerance keeps. It is one number, or one for each matrix.
---@param s clua.Array (count, k), falling
---@param a clua.Array the matrices, with their leading axes
---@param what string the option
---@param tolerance any
---@return clua.Array # bool
local function kept(s, a, what, tolerance)
  if not math.type(tolerance) then
    if not check.is_array(tolerance) and not check.is_table(tolerance) then check.number(tolerance, what) end
    tolerance = dtypes.beside(tolerance, s):broadcast_to {table.unpack(a.shape, 1, a.ndim - 2)}:reshape {#s, 1}
  end
  return s:gt(what == "tol" and tolerance or s[{{}, {1, math.min(s.shape[2], 1)}}] * tolerance)
end

---Which tolerance is given, and its value.
---@param options table
---@param other string the option that excludes `rtol`
---@param default number a relative one
---@return string
---@return any
local function tolerance_of(options, other, default)
  if options[other] == nil then return "rtol", options.rtol == nil and default or options.rtol end
  if options.rtol ~= nil then check.fail("give %s or rtol, not both", other) end
  return other, options[other]
end

---@param a clua.Array
---@param options table
---@return boolean
local function is_hermitian(a, options)
  return check.flag(options.hermitian, "hermitian") and stacks.square(a) >= 0
end

---@param a any
---@param options any
---@return any
function linalg.matrix_rank(a, options)
  a, options = check.array(a), check.options(options, "tol hermitian rtol", "tol")
  if a.ndim < 2 then return tracing.scalar(a:any {keepdims = true}:astype "int64") end
  local stack, restore = stacks.of(a)
  local what, tolerance = tolerance_of(options, "tol", math.max(table.unpack(stack.shape, 2)) * dtypes.epsilon(a.dtype))
  local s = (is_hermitian(a, options) and factor.hermitian_svd or factor.svd)(stack)
  return stacks.numbers(restore(kept(s, a, what, tolerance):sum(2)))
end

---NumPy's cutoff is for doubles. In single precision it is the noise that rounding leaves in singular values.
---@param stack clua.Array
---@return number
local function pinv_cutoff(stack)
  if core.dtypes[stack.dtype].real == "float64" then return 1e-15 end
  return dtypes.epsilon(stack.dtype) * math.sqrt(math.max(16, table.unpack(stack.shape, 2)))
end

---@param a any
---@param options any
---@return clua.Array
function linalg.pinv(a, options)
  a, options = check.array(a), check.options(options, "rcond hermitian rtol", "rcond")
  local stack, restore = stacks.of(a)
  local what, tolerance = tolerance_of(options, "rcond", pinv_cutoff(stack))
  local s, u, vh = (is_hermitian(a, options) and factor.hermitian_svd or factor.svd)(stack, "reduced")
  local reciprocals = cl.where(kept(s, a, what, tolerance), 1 / s, 0)
  return restore((shapes.adjoint(assert(vh)) * reciprocals:expand_dims(2)):matmul(shapes.adjoint(assert(u))))
end

---@param ord any
---@return boolean
local function is_spectral(ord)
  return ord == 2 or ord == -2 or ord == "nuc"
end

---@param stack clua.Array
---@param ord 2|-2|"nuc"
---@return clua.Array # (count)
local function spectral_norms(stack, ord)
  local s = factor.singular_values(stack)
  if ord == -2 and s.shape[2] == 0 then check.fail "an empty matrix has no smallest singular value" end
  return ord == "nuc" and s:sum(2) or s[{{}, ord == -2 and {-1, -1} or {1, math.min(s.shape[2], 1)}}]:sum(2)
end

---@param ord any
---@param what string
local function check_matrix_order(ord, what)
  local size = math.type(ord) and math.abs(ord)
  if ord ~= "fro" and size ~= 1 and size ~= math.huge and not is_spectral(ord) then
    check.fail("%s must be 'fro', 'nuc', 1, -1, 2, -2, math.huge or -math.huge; got %s", what, core.describe(ord))
  end
end

---@param a any
---@param options any
---@return any
function linalg.norm(a, options)
  a, options = check.array(a), check.options(options, "ord axis keepdims dtype", "ord")
  local axes, ord = check.axes(options.axis, a.ndim), options.ord
  if #axes == 2 and ord ~= nil then check_matrix_order(ord, "ord of a matrix") end
  if #axes ~= 2 or not is_spectral(ord) then return cl.norm(a, options) end
  local dtype = options.dtype == nil and dtypes.inexact(a.dtype) or check.dtype(options.dtype)
  if not dtypes.is_inexact(dtype) then check.fail("dtype must be a float dtype, got %s", dtype) end
  local stack, restore = stacks.of(dtypes.cast(a, dtypes.in_precision(a.dtype, dtype)):moveaxis(axes, {-2, -1}))
  local shape = a.shape
  shape[axes[1]], shape[axes[2]] = 1, 1
  return reducing.result(restore(spectral_norms(stack, ord)):reshape(shape), axes, options.keepdims)
end

---@param stack clua.Array
---@param p any
---@return clua.Array # (count), NaN or infinity where a matrix is singular
local function conditions(stack, p)
  if p == 2 or p == -2 then
    local s = factor.singular_values(stack)
    return s[{{}, p == 2 and 1 or -1}] / s[{{}, p == 2 and -1 or 1}]
  end
  local identities, over = stacks.identities(stack, stack.shape[2]), {ord = p, axis = {2, 3}}
  failures.check_finite(stack)
  local inverses, info = tape.unseen(systems.solve, stack, identities)
  local is_singular = info:ne(0) | ~cl.isfinite(inverses):all {axis = {2, 3}}
  inverses = tape.tracks(stack) and cl.linalg.inv(stack) or cl.where(is_singular:reshape {#stack, 1, 1}, 0, inverses)
  return cl.where(is_singular, math.huge, cl.linalg.norm(stack, over) * cl.linalg.norm(inverses, over))
end

---@param a any
---@param options any
---@return any
function linalg.cond(a, options)
  local p = check.options(options, "p", "p").p
  a, p = check.array(a), p == nil and 2 or p
  check_matrix_order(p, "p")
  if p ~= 2 and p ~= -2 then stacks.square(a) end
  local stack, restore = stacks.of(a)
  if stack.shape[2] == 0 or stack.shape[3] == 0 then check.fail "an empty matrix has no condition number" end
  local found = conditions(stack, p)
  return stacks.numbers(restore(cl.where(cl.isnan(found), math.huge, found)))
end
