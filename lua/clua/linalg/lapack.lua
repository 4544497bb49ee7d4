-- LAPACK on the host, for stacks of matrices of shape (count, rows, columns), which may be empty. The arrays of a call
-- have one float or complex dtype other than float16, and are left alone. Every function also gives `info`, as
-- clua.linalg.failures takes it. `lu`, `solve` and `triangular` pass NaN on, and the others report it there.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local stacks = require "clua.linalg.stacks"

local lapack = {}

local each = stacks.empty

---@type boolean?
local is_available

---Whether the libraries are installed. Without them every other function raises an error that names their packages.
---@return boolean
function lapack.available()
  if is_available == nil then is_available = core.has_lapack() end
  return is_available
end

---@param a clua.Array
---@return string
local function real_dtype(a)
  return core.dtypes[a.dtype].real
end

---The host is sent an array's whole memory, so a small view of it is copied out first.
---@param a clua.Array
---@return clua.Array
local function compact(a)
  local _, _, bytes = core.identity(a)
  return bytes > 2 * a.nbytes and not core.profile(a.context).is_cpu and a:copy() or a
end

---@param routine string
---@param options table
---@param inputs clua.Array[]
---@param outputs clua.Array[]
---@return clua.Array info
local function run(routine, options, inputs, outputs)
  local a, operands = inputs[1], {}
  if a.size == 0 or inputs[#inputs].size == 0 then return cl.zeros(#a, {dtype = "int32", context = a.context}) end
  for k, input in ipairs(inputs) do operands[k] = compact(input) end
  table.move(outputs, 1, #outputs, #operands + 1, operands)
  operands[#operands + 1] = each(a, "int32")
  core.lapack(routine, options, table.unpack(operands))
  return operands[#operands]
end

---@param a clua.Array square
---@return clua.Array lu U, and below its diagonal L
---@return clua.Array pivots int32: row k changed places with row `pivots[k]`, in order
---@return clua.Array info
function lapack.lu(a)
  local n = a.shape[2]
  local lu, pivots = each(a, a.dtype, n, n), each(a, "int32", n)
  return lu, pivots, run("lu", {}, {a}, {lu, pivots})
end

---@param a clua.Array square
---@param b clua.Array
---@return clua.Array x
---@return clua.Array info
function lapack.solve(a, b)
  local _, n, k = table.unpack(b.shape)
  local x, pivots <close> = each(a, a.dtype, n, k), each(a, "int32", n)
  return x, run("solve", {}, {a, b}, {x, pivots})
end

---@param a clua.Array square; only its lower triangle is read
---@return clua.Array l with zeros above the diagonal
---@return clua.Array info
function lapack.cholesky(a)
  local l = each(a, a.dtype, a.shape[2], a.shape[2])
  return l, run("cholesky", {}, {a}, {l})
end

---@param a clua.Array square
---@param b clua.Array
---@param options clua.blocked.Triangle which triangle is read, and whether its diagonal counts as ones
---@return clua.Array x
---@return clua.Array info
function lapack.triangular(a, b, options)
  local x = each(a, a.dtype, table.unpack(b.shape, 2))
  return x, run("triangular", options, {a, b}, {x})
end

---Householder's reflectors, as NumPy's raw QR gives them.
---@param a clua.Array
---@return clua.Array info
---@return clua.Array h
---@return clua.Array tau
function lapack.reflectors(a)
  local _, m, n = table.unpack(a.shape)
  local tau, h = each(a, a.dtype, math.min(m, n)), each(a, a.dtype, n, m)
  return run("reflectors", {}, {a}, {tau, h}), h, tau
end

---@param a clua.Array
---@param inner integer the rows of `r`: as many as `a` has, or its shorter side
---@param with_q boolean
---@return clua.Array info
---@return clua.Array r
---@return clua.Array? q
function lapack.qr(a, inner, with_q)
  local _, m, n = table.unpack(a.shape)
  local tau <close> = each(a, a.dtype, math.min(m, n))
  local r, q = each(a, a.dtype, inner, n), with_q and each(a, a.dtype, m, inner) or nil
  return run("qr", {}, {a}, {tau, r, q}), r, q
end

---@param a clua.Array
---@param vectors? "reduced"|"full"
---@return clua.Array info
---@return clua.Array s
---@return clua.Array? u
---@return clua.Array? vh
function lapack.svd(a, vectors)
  local _, m, n = table.unpack(a.shape)
  local k, is_full = math.min(m, n), vectors == "full"
  local s = each(a, real_dtype(a), k)
  local u, vh = vectors and each(a, a.dtype, m, is_full and m or k), vectors and each(a, a.dtype, is_full and n or k, n)
  return run("svd", {}, {a}, {s, u, vh}), s, u, vh
end

---@param a clua.Array square
---@param lower boolean which triangle is read
---@param with_vectors boolean
---@return clua.Array info
---@return clua.Array w
---@return clua.Array? v
function lapack.eigh(a, lower, with_vectors)
  local n = a.shape[2]
  local w, v = each(a, real_dtype(a), n), with_vectors and each(a, a.dtype, n, n) or nil
  return run("eigh", {lower = lower}, {a}, {w, v}), w, v
end

---@param a clua.Array square
---@param with_vectors boolean
---@return clua.Array info
---@return clua.Array w complex
---@return clua.Array? v complex
function lapack.eig(a, with_vectors)
  local n, dtype = a.shape[2], dtypes.in_precision("complex64", a.dtype)
  local w, v = each(a, dtype, n), with_vectors and each(a, dtype, n, n) or nil
  return run("eig", {}, {a}, {w, v}), w, v
end

---@param a clua.Array
---@param b clua.Array
---@param rcond number
---@return clua.Array info
---@return clua.Array x the solution, and below it, for a tall `a` of full rank, the residuals in another basis
---@return clua.Array s
---@return clua.Array rank int32
function lapack.lstsq(a, b, rcond)
  local _, m, n = table.unpack(a.shape)
  local x, s = each(a, a.dtype, math.max(m, n), b.shape[3]), each(a, real_dtype(a), math.min(m, n))
  local rank = each(a, "int32")
  return run("lstsq", {rcond = rcond}, {a, b}, {x, s, rank}), x, s, rank
end

return lapack
