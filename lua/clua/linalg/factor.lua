-- The factorisations of a stack, on the device or through the host, with their errors raised. A result may be more
-- precise than the stack.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local lapack = require "clua.linalg.lapack"
local shapes = require "clua.base.shapes"
local small = require "clua.linalg.small"
local stacks = require "clua.linalg.stacks"
local tape = require "clua.autodiff.tape"
local failures = require "clua.linalg.failures"

local factor = {}

-- LAPACK takes hardly longer over a matrix this small in doubles, and then single precision gets its last digits right.
local MOST_WIDENED = 32 * 32

-- A matrix with no more rows than this goes to the host as it is.
local MOST_SENT_ROWS = 2048

---@param info clua.Array
---@param ... any
---@return any ...
local function checked(info, ...)
  failures.check(info, "unconverged")
  return ...
end

---@param name string
---@param a clua.Array
---@param ... any
---@return any ...
local function on_host(name, a, ...)
  return checked(lapack[name](a.shape[2] * a.shape[3] <= MOST_WIDENED and dtypes.widened(a) or a, ...))
end

---@param name string
---@param a clua.Array
---@param ... any
---@return any ...
local function anywhere(name, a, ...)
  local info, first, second, third = small[name](a, ...)
  if info then return checked(info, first, second, third) end
  return on_host(name, a, ...)
end

---@param a clua.Array
---@return clua.Array h
---@return clua.Array tau
function factor.reflectors(a)
  return on_host("reflectors", a)
end

---@param a clua.Array
---@param inner integer the rows of `r`: as many as `a` has, or its shorter side
---@param with_q boolean
---@return clua.Array r
---@return clua.Array q
function factor.qr(a, inner, with_q)
  local r, q = anywhere("qr", a, inner, with_q)
  return r, q and a.size == 0 and inner > 0 and stacks.identities(a, a.shape[2])[{{}, {}, {1, inner}}]:copy() or q
end

---@param a clua.Array
---@param vectors? "reduced"|"full"
---@return clua.Array s
---@return clua.Array u
---@return clua.Array vh
function factor.svd(a, vectors)
  local s, u, vh = anywhere("svd", a, vectors)
  if a.size > 0 or vectors ~= "full" then return s, u, vh end
  return s, stacks.identities(a, a.shape[2]):copy(), stacks.identities(a, a.shape[3]):copy()
end

---@param a clua.Array
---@param lower boolean which triangle is read
---@param with_vectors boolean
---@return clua.Array w
---@return clua.Array v
function factor.eigh(a, lower, with_vectors)
  return anywhere("eigh", a, lower, with_vectors)
end

---@param a clua.Array
---@param with_vectors boolean
---@return clua.Array w
---@return clua.Array v
function factor.eig(a, with_vectors)
  return on_host("eig", a, with_vectors)
end

---As `factor.svd`, from the eigenvalues of the lower triangle.
---@param a clua.Array
---@param vectors? "reduced"|"full"
---@return clua.Array s
---@return clua.Array? u
---@return clua.Array? vh
function factor.hermitian_svd(a, vectors)
  if not vectors then return cl.abs(factor.eigenvalues(a, true)):sort {descending = true} end
  local w, v = factor.eigh(a, true, true)
  local order = cl.abs(w):argsort {descending = true}
  w, v = w:take_along_axis(order, {axis = 2}), v:take_along_axis(order:expand_dims(2), {axis = 3})
  return cl.abs(w), v, shapes.adjoint(cl.where(w:lt(0):expand_dims(2), -v, v)):copy()
end

---@type fun(a: clua.Array): clua.Array
factor.singular_values = tape.primitive(function(a) return (factor.svd(a)) end, {
  function(g, _, a)
    local _, u, vh = factor.svd(a, "reduced")
    return (u * g:expand_dims(2)):matmul(vh)
  end,
  keeps = {{1}},
})

---An element of the triangle that is read also stands for its mirror image.
---@type fun(a: clua.Array, lower: boolean): clua.Array
factor.eigenvalues = tape.primitive(function(a, lower) return (factor.eigh(a, lower, false)) end, {
  function(g, _, a, lower)
    local _, v = factor.eigh(a, lower, true)
    local whole = (v * g:expand_dims(2)):matmul(shapes.adjoint(v))
    return lower and whole:tril() + whole:tril(-1) or whole:triu() + whole:triu(1)
  end,
  keeps = {{1}},
})

---A matrix of fewer rows whose columns have the same inner products, and so the same least squares, or `a` itself. A
---GPU replaces each block of rows by its R, again and again. What is not finite stays so.
---@param a clua.Array one matrix, of two axes
---@return clua.Array
function factor.shortened(a)
  local rows, columns = table.unpack(a.shape)
  local height = math.max(4 * columns, 64)
  local blocks = integers.divide_up(rows, height)
  if rows <= MOST_SENT_ROWS then return a end
  local padded = a:pad {{0, blocks * height - rows}, {0, 0}}
  local info, r = small.qr(padded:reshape {blocks, height, columns}, columns, false)
  return info and factor.shortened(r:reshape {blocks * columns, columns}) or a
end

return factor
