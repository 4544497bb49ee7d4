-- cl.linalg.cg, bicgstab and gmres: their arguments and their results. The methods are in krylov.lua and gmres.lua.
local Matrix = require "clua.sparse.matrix"
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local gmres = require "clua.linalg.gmres"
local krylov = require "clua.linalg.krylov"
local norm = require "clua.array.norm"
local product = require "clua.sparse.product"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"

local linalg = api.namespace "linalg"

local OPTIONS, DEFAULT_RTOL, DEFAULT_RESTART, ITERATIONS_PER_UNKNOWN = "x0 rtol atol maxiter M", 1e-5, 20, 10

---@alias clua.Operator fun(v: clua.Array): clua.Array

---The equations A x = b. Its vectors have one axis and one dtype.
---@class clua.System
---@field A clua.Operator
---@field M clua.Operator
---@field b clua.Array
---@field size number the norm of `b`
---@field tolerance number for the norm of the residual
---@field epsilon number of the dtype
---@field maxiter integer
---@field calls_script boolean whether an operator is a script's function, which cannot be assumed fit for cl.compile
---@field guess fun(x: clua.Array): clua.Guess

---@class clua.Guess
---@field x clua.Array
---@field residual clua.Array b - A x
---@field norm number of that

---@param a clua.Array
local function refuse_gradient(a)
  if not tape.tracks(a) then return end
  check.fail "cl.grad has no rule for this solver: give it one with cl.custom_grad, or use cl.linalg.solve"
end

---@param v clua.Array
---@return number
local function norm_of(v)
  return norm.along(v, 2, {1}):item()
end

---@param f function
---@param name string
---@param shape integer[] of the arrays that it takes and gives
---@return clua.Operator
local function function_operator(f, name, shape)
  return function(v)
    local result = f(v:reshape(shape):copy())
    if not check.is_array(result) then check.fail("%s must return an array, got %s", name, core.describe(result)) end
    if not shapes.equal(result.shape, shape) then
      check.fail("%s must return shape %s, as b has; got %s", name, check.shape_text(shape),
        check.shape_text(result.shape))
    end
    if dtypes.is_complex(result.dtype) and not dtypes.is_complex(v.dtype) then
      check.fail("%s returns %s, so b must be complex too", name, result.dtype)
    end
    refuse_gradient(result)
    return result:astype(v.dtype):ravel()
  end
end

---@param shape integer[]
---@param values clua.Array
---@param name string
---@param b clua.Array
local function check_matrix(shape, values, name, b)
  if #shape ~= 2 or shape[1] ~= shape[2] then
    check.fail("%s must be a square matrix or a function, got shape %s", name, check.shape_text(shape))
  end
  if not (shapes.equal(b.shape, {shape[1]}) or shapes.equal(b.shape, {shape[1], 1})) then
    check.fail("%s has shape %s, so b must have shape (%d); got %s", name, check.shape_text(shape), shape[1],
      check.shape_text(b.shape))
  end
  check.same_context(values, b.context, name .. " and b")
  refuse_gradient(values)
end

---@param given any
---@param name string
---@param b clua.Array
---@return clua.Operator
---@return clua.Array? values of a matrix
local function operator_of(given, name, b)
  local sparse = Matrix.test(given)
  if sparse then
    check_matrix(sparse.pattern.shape, sparse.values, name, b)
    return function(v) return product.times(sparse, v) end, sparse.values
  end
  if not check.is_array(given) and not (check.is_table(given) and getmetatable(given) == nil) then
    return function_operator(check.callable(given, name .. ", if not a matrix,"), name, b.shape)
  end
  local dense = dtypes.beside(given, b)
  check_matrix(dense.shape, dense, name, b)
  return function(v) return dense:matmul(v) end, dense
end

---@param given any
---@param name string
---@param default number
---@return number
local function check_tolerance(given, name, default)
  local tolerance = check.number(given == nil and default or given, name)
  if tolerance < 0 or tolerance ~= tolerance then check.fail("%s must be at least 0, got %s", name, tolerance) end
  return tolerance
end

---@param given any
---@param b clua.Array
---@return clua.Array
local function check_start(given, b)
  local x0 = dtypes.beside(given, b)
  if x0.size ~= b.size or x0.ndim ~= 1 and b.ndim ~= 1 and not shapes.equal(x0.shape, b.shape) then
    check.fail("x0 must have shape %s, as b has; got %s", check.shape_text(b.shape), check.shape_text(x0.shape))
  end
  check.same_context(x0, b.context, "x0 and b")
  refuse_gradient(x0)
  return x0
end

---@param matrix any
---@param b clua.Array
---@param options table
---@return clua.System
---@return clua.Guess start
---@return string dtype of the result
local function system_of(matrix, b, options)
  local rtol, atol = check_tolerance(options.rtol, "rtol", DEFAULT_RTOL), check_tolerance(options.atol, "atol", 0)
  local maxiter = options.maxiter == nil and ITERATIONS_PER_UNKNOWN * b.size
    or check.integer(options.maxiter, "maxiter", 0)
  local x0 = options.x0 ~= nil and check_start(options.x0, b)
  local A, of_A = operator_of(matrix, "A", b)
  local M, of_M = function(v) return v end, b ---@type clua.Operator, clua.Array?
  if options.M ~= nil then M, of_M = operator_of(options.M, "M", b) end

  local dtype = dtypes.inexact(core.promote(b, of_A or b, of_M or b, x0 or b))
  local working = dtypes.working(dtype)
  b = b:astype(working):ravel():eval()
  local size = norm_of(b)
  local function guess(x)
    local residual = (b - A(x:eval())):eval()
    return {x = x, residual = residual, norm = norm_of(residual)}
  end
  local system = {
    A = A, M = M, b = b, size = size, tolerance = size > 0 and math.max(atol, rtol * size) or atol, maxiter = maxiter,
    epsilon = dtypes.epsilon(working), calls_script = not (of_A and of_M), guess = guess,
  }
  if x0 and size ~= 0 and x0:any() then return system, guess(x0:astype(working):ravel()), dtype end
  return system, {x = cl.zeros_like(b), residual = b, norm = size}, dtype
end

---@param method fun(system: clua.System, start: clua.Guess): clua.Guess, integer, boolean
---@param matrix any
---@param given any
---@param options table
---@return clua.Array x
---@return {converged: boolean, iterations: integer, residual: number}
local function solve(method, matrix, given, options)
  if tracing.recorded or tracing.in_loop then
    check.fail "it reads its residual, which cannot be done inside cl.compile or cl.iterate"
  end
  local sparse = Matrix.test(matrix)
  local beside = sparse and sparse.values or check.is_array(matrix) and matrix
  local b = beside and dtypes.beside(given, beside) or check.array(given)
  refuse_gradient(b)
  local system, guess, dtype = system_of(matrix, b, options)
  local is_finite = guess.norm < math.huge
  local iterations, converged = 0, is_finite and guess.norm <= system.tolerance
  if is_finite and not converged and system.maxiter > 0 then guess, iterations, converged = method(system, guess) end
  local info = {converged = converged, iterations = iterations, residual = guess.norm}
  return dtypes.cast(guess.x, dtype):reshape(b.shape), info
end

for name, method in pairs(krylov) do
  ---@param A any
  ---@param b any
  ---@param options any
  ---@return clua.Array
  ---@return table
  linalg[name] = function(A, b, options)
    return solve(method, A, b, check.options(options, OPTIONS))
  end
end

---@param A any
---@param b any
---@param options any
---@return clua.Array
---@return table
function linalg.gmres(A, b, options)
  options = check.options(options, OPTIONS .. " restart")
  local restart = check.integer(options.restart == nil and DEFAULT_RESTART or options.restart, "restart", 1)
  return solve(function(system, start) return gmres(system, start, restart) end, A, b, options)
end
