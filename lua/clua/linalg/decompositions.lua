-- QR, singular values and eigenvalues, with NumPy's options.
local api = require "clua.base.api"
local check = require "clua.base.check"
local dtypes = require "clua.base.dtypes"
local factor = require "clua.linalg.factor"
local stacks = require "clua.linalg.stacks"
local tracing = require "clua.functions.tracing"

local linalg = api.namespace "linalg"

---@param a any
---@return clua.Array stack
---@return fun(result: clua.Array): clua.Array restore
local function squares(a)
  a = check.array(a)
  stacks.square(a)
  return stacks.of(a)
end

---@param a any
---@param options any
---@return clua.Array
---@return clua.Array?
function linalg.qr(a, options)
  local mode = check.options(options, "mode").mode
  mode = check.choice(mode == nil and "reduced" or mode, "mode", "reduced complete r raw")
  local stack, restore = stacks.of(check.array(a))
  if mode == "raw" then
    local h, tau = factor.reflectors(stack)
    return restore(h), restore(tau)
  end
  local _, m, n = table.unpack(stack.shape)
  local r, q = factor.qr(stack, mode == "complete" and m or math.min(m, n), mode ~= "r")
  if mode == "r" then return restore(r) end
  return restore(q), restore(r)
end

---@param a any
---@param options any
---@return clua.Array
---@return clua.Array?
---@return clua.Array?
function linalg.svd(a, options)
  options = check.options(options, "full_matrices compute_uv hermitian")
  local is_full = check.flag(options.full_matrices, "full_matrices", true)
  local with_vectors = check.flag(options.compute_uv, "compute_uv", true)
  local is_hermitian = check.flag(options.hermitian, "hermitian")
  local stack, restore = (is_hermitian and squares or stacks.of)(check.array(a))
  if not with_vectors then return restore((is_hermitian and factor.hermitian_svd or factor.singular_values)(stack)) end
  local s, u, vh = (is_hermitian and factor.hermitian_svd or factor.svd)(stack, is_full and "full" or "reduced")
  return restore(assert(u)), restore(s), restore(assert(vh))
end

---@param a any
---@return clua.Array
function linalg.svdvals(a)
  local stack, restore = stacks.of(check.array(a))
  return restore(factor.singular_values(stack))
end

---@param options any
---@return boolean
local function reads_lower(options)
  local triangle = check.options(options, "UPLO").UPLO
  return triangle == nil or check.choice(triangle, "UPLO", "L U l u"):upper() == "L"
end

---@param a any
---@param options any
---@return clua.Array
---@return clua.Array
function linalg.eigh(a, options)
  local stack, restore = squares(a)
  local w, v = factor.eigh(stack, reads_lower(options), true)
  return restore(w), restore(v)
end

---@param a any
---@param options any
---@return clua.Array
function linalg.eigvalsh(a, options)
  local stack, restore = squares(a)
  return restore(factor.eigenvalues(stack, reads_lower(options)))
end

---@param a any
---@param with_vectors boolean
---@return clua.Array
---@return clua.Array?
local function general_eigen(a, with_vectors)
  local stack, restore = squares(a)
  local w, v = factor.eig(stack, with_vectors)
  local is_real = not dtypes.is_complex(stack.dtype) and not tracing.recorded and not w:imag():any()
  local function finished(result) return restore(is_real and result:real():copy() or result) end
  return finished(w), v and finished(v)
end

---@param a any
---@return clua.Array
---@return clua.Array?
function linalg.eig(a)
  return general_eigen(a, true)
end

---@param a any
---@return clua.Array
function linalg.eigvals(a)
  return (general_eigen(a, false))
end
