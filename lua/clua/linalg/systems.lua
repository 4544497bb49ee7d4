-- Where square systems are solved: by LAPACK on a CPU device, and by our own kernels elsewhere or without it. The
-- arrays are stacks of one dtype, and an `info` is as clua.linalg.failures takes it.
local blocked = require "clua.linalg.blocked"
local cl = require "clua"
local core = require "clua.core"
local kernels = require "clua.base.kernels"
local lapack = require "clua.linalg.lapack"
local shapes = require "clua.base.shapes"
local small = require "clua.linalg.small_systems"

local systems = {}

local DIAGONAL = {axis1 = 2, axis2 = 3}

---LAPACK's functions also take empty arrays, and need no library for those.
---@param a clua.Array
---@param b? clua.Array
---@return boolean
local function suits_host(a, b)
  local profile = core.profile(a.context)
  return (b or a).size == 0 or profile.is_cpu and profile.cpu_shapes and lapack.available()
end

---@param triangular clua.Array
---@return clua.Array info
local function find_zero_pivots(triangular)
  return triangular:diagonal(DIAGONAL):eq(0):any(2):astype "int32"
end

---@param a clua.Array
---@param b clua.Array
---@return clua.Array x
---@return clua.Array info
function systems.solve(a, b)
  if suits_host(a, b) then return lapack.solve(a, b) end
  return kernels.fitted(a.context, function(profile)
    if small.fits(a, profile) then return small.solve(a, b, profile) end
    local x, u = blocked.solve(a, b, profile)
    return x:copy():eval(), find_zero_pivots(u)
  end)
end

---@param a clua.Array
---@param b clua.Array
---@param triangle clua.blocked.Triangle
---@return clua.Array x
---@return clua.Array info
function systems.triangular(a, b, triangle)
  if suits_host(a, b) then return lapack.triangular(a, b, triangle) end
  return kernels.fitted(a.context, function(profile)
    if not small.fits(a, profile) then
      local x = blocked.triangular(a, b, triangle, profile):copy()
      return x, triangle.unit and cl.zeros(#a, {dtype = "int32", context = a.context}) or find_zero_pivots(a)
    end
    if not triangle.lower then return small.solve(a, b, profile, triangle) end
    local x, info = small.solve(a:flip {axis = {2, 3}}, b:flip(2), profile, triangle)
    return x:flip(2):copy(), info
  end)
end

---For each matrix, numbers whose product is its determinant.
---@param a clua.Array
---@return clua.Array
function systems.pivots(a)
  local function signed(diagonal, is_odd)
    return cl.where(is_odd:expand_dims(2) & shapes.positions(a.context, diagonal.shape, 2):eq(0), -diagonal, diagonal)
  end
  if suits_host(a) then
    local lu, rows = lapack.lu(a)
    return signed(lu:diagonal(DIAGONAL), (rows:ne(shapes.positions(a.context, rows.shape, 2, 1)):sum(2) & 1):eq(1))
  end
  return kernels.fitted(a.context, function(profile)
    if small.fits(a, profile) then return small.pivots(a, profile) end
    local diagonal, signs = blocked.pivots(a, profile)
    return signed(diagonal, signs:lt(0))
  end)
end

---@param a clua.Array only its lower triangle is read
---@return clua.Array l
---@return clua.Array info
function systems.cholesky(a)
  if suits_host(a) then return lapack.cholesky(a) end
  local l = kernels.fitted(a.context, function(profile)
    return (small.fits(a, profile) and small.cholesky or blocked.cholesky)(a, profile):eval()
  end)
  local is_finite, is_positive = a:tril():isfinite():all {axis = {2, 3}}, l:diagonal(DIAGONAL):real():gt(0):all(2)
  return l, cl.where(is_finite, cl.logical_not(is_positive):astype "int32", -1)
end

return systems
