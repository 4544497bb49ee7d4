-- Square systems, determinants and Cholesky's factor, with their gradients.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local stacks = require "clua.linalg.stacks"
local systems = require "clua.linalg.systems"
local tape = require "clua.autodiff.tape"
local failures = require "clua.linalg.failures"

local linalg = api.namespace "linalg"
local adjoint = shapes.adjoint

-- Systems

---@param a clua.Array
---@param triangle? clua.blocked.Triangle
---@return clua.Array
local function part_that_counts(a, triangle)
  if not triangle then return a end
  local beyond = triangle.unit and 1 or 0
  return triangle.lower and a:tril(-beyond) or a:triu(beyond)
end

local solve

---@param g clua.Array
---@param a clua.Array
---@param triangle? clua.blocked.Triangle
---@return clua.Array
local function solve_adjoint(g, a, triangle)
  return solve(adjoint(a), g, triangle and {lower = not triangle.lower, unit = triangle.unit})
end

---For two stacks of one dtype, and the triangle of `a` if only one counts.
solve = tape.primitive(function(a, b, triangle)
  local x, info = (triangle and systems.triangular or systems.solve)(a, b, triangle)
  failures.check(info, "singular")
  return x
end, {
  function(g, x, a, _, triangle)
    return -part_that_counts(solve_adjoint(g, a, triangle):matmul(adjoint(x)), triangle)
  end,
  function(g, _, a, _, triangle) return solve_adjoint(g, a, triangle) end,
  keeps = {{0, 1}, {1}},
})

---@param a clua.Array
---@param b clua.Array a vector, or matrices whose leading axes broadcast with those of `a`
---@param triangle? clua.blocked.Triangle
---@return clua.Array
local function solve_any(a, b, triangle)
  if stacks.square(a) ~= b.shape[math.max(b.ndim - 1, 1)] then
    check.fail("matrices of shape %s do not suit right-hand sides of shape %s", check.shape_text(a.shape),
      check.shape_text(b.shape))
  end
  check.same_context(b, a.context)
  local dtype = dtypes.inexact(core.promote(a, b))
  local working = dtypes.working(dtype)
  local shape, matrices, sides =
    shapes.batches(dtypes.cast(a, working), dtypes.cast(b.ndim == 1 and b:expand_dims(2) or b, working))
  table.move(sides.shape, 2, b.ndim == 1 and 2 or 3, #shape + 1, shape)
  return dtypes.cast(solve(matrices, sides, triangle), dtype):reshape(shape)
end

---@param a any
---@param b any
---@return clua.Array
function linalg.solve(a, b)
  return solve_any(dtypes.operands(a, b))
end

---@param a any
---@return clua.Array
function linalg.inv(a)
  a = check.array(a)
  return solve_any(a, cl.eye(stacks.square(a), {dtype = a.dtype, context = a.context}))
end

local TRANSPOSES = {N = "N", T = "T", C = "C", [0] = "N", "T", "C"}

---@param a any
---@param b any
---@param options? table
---@return clua.Array
function linalg.solve_triangular(a, b, options)
  a, b = dtypes.operands(a, b)
  options = check.options(options, "trans lower unit_diagonal", "trans")
  local trans = TRANSPOSES[options.trans == nil and "N" or options.trans] or check.fail 'trans must be "N", "T" or "C"'
  local lower, unit = check.flag(options.lower, "lower"), check.flag(options.unit_diagonal, "unit_diagonal")
  stacks.square(a)
  if trans ~= "N" then a, lower = trans == "C" and adjoint(a) or a:moveaxis(-1, -2), not lower end
  return solve_any(a, b, {lower = lower, unit = unit})
end

-- Determinants

---The gradient by the matrices, from that by the logarithms of their determinants.
---@param g clua.Array
---@param a clua.Array
---@return clua.Array
local function through_logarithm(g, a)
  return g:reshape {#a, 1, 1} * solve(adjoint(a), stacks.identities(a, a.shape[2]))
end

local sign_of = tape.primitive(function(_, pivots) return pivots:sign():prod(2) end, {function(g, sign, a)
  if dtypes.is_complex(a.dtype) then return through_logarithm((g * sign:conj()):imag() * cl.complex(0, 1), a) end
end})

local logarithm_of = tape.primitive(function(_, pivots) return pivots:abs():log():sum(2) end,
  {function(g, _, a) return through_logarithm(g, a) end})

---The plain product is the more accurate, unless it leaves the range on its way.
local determinant_of = tape.primitive(function(a, pivots)
  local plain = pivots:prod(2)
  return cl.where(plain:isfinite() & plain:ne(0), plain, sign_of(a, pivots) * logarithm_of(a, pivots):exp())
end, {function(g, determinant, a) return through_logarithm(g * determinant:conj(), a) end})

---@param a any
---@param ... fun(stack: clua.Array, pivots: clua.Array): clua.Array
---@return any ...
local function from_pivots(a, ...)
  a = check.array(a)
  stacks.square(a)
  local stack, restore = stacks.of(a)
  local pivots, results = tape.unseen(systems.pivots, stack), {}
  for k, measure in ipairs {...} do results[k] = stacks.numbers(restore(measure(stack, pivots))) end
  return table.unpack(results)
end

---@param a any
---@return any
function linalg.det(a)
  return from_pivots(a, determinant_of)
end

---@param a any
---@return any sign
---@return any logarithm
function linalg.slogdet(a)
  return from_pivots(a, sign_of, logarithm_of)
end

-- Cholesky

---The lower triangle, with half the diagonal.
---@param a clua.Array
---@return clua.Array
local function lower_half(a)
  return (a:tril() + a:tril(-1)) / 2
end

local cholesky = tape.primitive(function(a)
  local l, info = systems.cholesky(a)
  failures.check(info, "indefinite")
  return l
end, {function(g, l)
  local upper = adjoint(l)
  local both = solve(upper, adjoint(solve(upper, lower_half(upper:matmul(g:tril())), {})), {})
  return lower_half(both + adjoint(both))
end, keeps = {{0}}})

---@param a any
---@param options? table
---@return clua.Array
function linalg.cholesky(a, options)
  a = check.array(a)
  local upper = check.flag(check.options(options, "upper").upper, "upper")
  stacks.square(a)
  local stack, restore = stacks.of(a)
  return restore(upper and cholesky(stack:moveaxis(2, 3)):moveaxis(2, 3) or cholesky(stack))
end
