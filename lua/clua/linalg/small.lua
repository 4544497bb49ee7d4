-- Factorising many small matrices on a GPU. Each function is like its namesake in clua.linalg.lapack, but gives
-- nothing for a stack that is better left to that.
local core = require "clua.core"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local stacks = require "clua.linalg.stacks"

local small = {}

-- For fewer matrices the host is as quick, and needs no kernel for their shape. One item walks a whole column, which
-- limits the rows.
local LEAST_COUNT, MOST_ROWS, MOST_COLUMNS = 8, 256, 64

-- A group goes on until its slowest matrix is done, so it is kept small. The driver may want some local memory too.
local GROUP, SPARE_BYTES = 64, 256

---@class clua.small.Kernel
---@field name string
---@field holes table<string, any>
---@field team integer items for each matrix
---@field elements integer of local memory for each

---As ROOM in kernels/algorithms/small_matrices.cl.
---@param rows integer
---@param columns integer
---@return integer
local function room(rows, columns)
  return (rows | 1) * columns | 1
end

---@param m integer
---@param n integer
---@param is_hermitian boolean
---@param with_vectors boolean
---@return clua.small.Kernel
local function jacobi(m, n, is_hermitian, with_vectors)
  return {name = "jacobi", holes = {ROWS = m, COLUMNS = n, HERMITIAN = is_hermitian, VECTORS = with_vectors},
    team = math.max(n // 2, 1), elements = room(m, n) + (with_vectors and room(n, n) or 1) + n}
end

---@param m integer
---@param n integer
---@param inner integer
---@param with_r boolean
---@param with_q boolean
---@return clua.small.Kernel
local function householder(m, n, inner, with_r, with_q)
  return {name = "householder", holes = {ROWS = m, COLUMNS = n, INNER = inner, WITH_R = with_r, WITH_Q = with_q},
    team = math.min(math.max(n, with_q and inner or 1), 32),
    elements = room(m, n) + (with_q and room(m, inner) or 1) + n}
end

---How many matrices a group can take.
---@param kernel clua.small.Kernel
---@param a clua.Array
---@param profile clua.core.Profile
---@return integer
local function teams_of(kernel, a, profile)
  return math.min(math.min(GROUP, profile.max_group_size) // kernel.team,
    (profile.local_memory - SPARE_BYTES) // (kernel.elements * a.itemsize))
end

---@param kernel clua.small.Kernel
---@param a clua.Array
---@param profile clua.core.Profile
---@return boolean
local function suits(kernel, a, profile)
  return not profile.cpu_shapes and #a >= LEAST_COUNT and a.size > 0 and kernel.holes.ROWS <= MOST_ROWS
    and kernel.holes.COLUMNS <= MOST_COLUMNS and teams_of(kernel, a, profile) > 0
end

---@param kernel clua.small.Kernel
---@param a clua.Array
---@param profile clua.core.Profile
---@param ... clua.core.Argument after the stack and its count
local function launch(kernel, a, profile, ...)
  local holes, teams = kernel.holes, teams_of(kernel, a, profile)
  holes.EPSILON = core.dtypes[a.dtype].real == "float64" and "DBL_EPSILON" or "FLT_EPSILON"
  holes.TEAM, holes.TEAMS = kernel.team, teams
  stacks.program(a, "small_matrices " .. kernel.name, holes)
    :launch(kernel.name, integers.divide_up(#a, teams), teams * kernel.team, {read = a}, #a, ...)
end

---The results as arguments. One that is not wanted is nil, and `info` stands in for it.
---@param info clua.Array
---@param ... clua.Array?
---@return clua.core.Argument ...
local function written(info, ...)
  local arguments = table.pack(info, ...)
  for k = 1, arguments.n do arguments[k] = {write = arguments[k] or info} end
  return table.unpack(arguments)
end

---@param a clua.Array
---@param inner integer
---@param with_q boolean
---@return clua.Array? info
---@return clua.Array r
---@return clua.Array? q
function small.qr(a, inner, with_q)
  local _, m, n = table.unpack(a.shape)
  local kernel = householder(m, n, inner, true, with_q)
  return kernels.fitted(a.context, function(profile)
    if not suits(kernel, a, profile) then return nil end
    local info, r = stacks.empty(a, "int32"), stacks.empty(a, a.dtype, inner, n)
    local q = with_q and stacks.empty(a, a.dtype, m, inner) or nil
    launch(kernel, a, profile, written(info, r, q))
    return info, r, q
  end)
end

---@param a clua.Array
---@param lower boolean
---@param with_vectors boolean
---@return clua.Array? info
---@return clua.Array w
---@return clua.Array? v
function small.eigh(a, lower, with_vectors)
  local n = a.shape[2]
  local kernel = jacobi(n, n, true, with_vectors)
  return kernels.fitted(a.context, function(profile)
    if not suits(kernel, a, profile) then return nil end
    local info, w = stacks.empty(a, "int32"), stacks.empty(a, core.dtypes[a.dtype].real, n)
    local v = with_vectors and stacks.empty(a, a.dtype, n, n) or nil
    launch(kernel, a, profile, lower, written(info, w, v, nil))
    return info, w, v
  end)
end

---The rotated columns give `u` through a QR, which also completes it where they vanish or are too few.
---@param a clua.Array not wide
---@param vectors? "reduced"|"full"
---@return clua.Array? info
---@return clua.Array s
---@return clua.Array? u
---@return clua.Array? vh
local function tall_svd(a, vectors)
  local _, m, n = table.unpack(a.shape)
  local inner = vectors == "full" and m or n
  local rotate, complete = jacobi(m, n, false, vectors ~= nil), householder(m, n, inner, false, true)
  return kernels.fitted(a.context, function(profile)
    if not suits(rotate, a, profile) or vectors and not suits(complete, a, profile) then return nil end
    local info, s = stacks.empty(a, "int32"), stacks.empty(a, core.dtypes[a.dtype].real, n)
    local vh, u = vectors and stacks.empty(a, a.dtype, n, n), vectors and stacks.empty(a, a.dtype, m, inner)
    local orthogonal <close> = vectors and stacks.empty(a, a.dtype, m, n)
    launch(rotate, a, profile, false, written(info, s, vh, orthogonal))
    if orthogonal then launch(complete, orthogonal, profile, written(stacks.empty(a, "int32"), nil, u)) end
    return info, s, u, vh
  end)
end

---@param a clua.Array
---@param vectors? "reduced"|"full"
---@return clua.Array? info
---@return clua.Array s
---@return clua.Array? u
---@return clua.Array? vh
function small.svd(a, vectors)
  if a.shape[2] >= a.shape[3] then return tall_svd(a, vectors) end
  local info, s, u, vh = tall_svd(a:moveaxis(2, 3), vectors)
  return info, s, vh and vh:moveaxis(2, 3):copy(), u and u:moveaxis(2, 3):copy()
end

return small
