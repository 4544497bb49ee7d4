-- Who multiplies two stacks of matrices. docs/linalg.md has the rules.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

-- A fused sum takes the rest: it needs no library, its kernel is built sooner, and a vector is read only once anyway.
local LEAST_DEPTH, LEAST_RESULTS, LEAST_MATRIX = 5, 16, 512
local LEAST_WORK_PER_UNIT, LEAST_HOST_WORK = 1 << 15, 1 << 18

-- CLBlast needs each matrix to fill the device, counts in 32 bits with its padding, and adds the whole depth in turn.
local LEAST_CLBLAST_SIDE, MOST_CLBLAST_ELEMENTS, MOST_CLBLAST_DEPTH = 512, 1 << 29, 1 << 15

---@type table<string, boolean>
local installed = setmetatable({}, {__index = function(known, name)
  known[name] = core.has_multiplier(name)
  return known[name]
end})

---@param a clua.Array
---@param b clua.Array
---@param profile clua.core.Profile
---@return boolean
local function suits_clblast(a, b, profile)
  local count, m, k = table.unpack(a.shape)
  local n = b.shape[3]
  local reach = math.max(1.0 * count * m * n, select(3, core.identity(a)) / 4, select(3, core.identity(b)) / 4)
  return profile.matrix_units == 0 and profile.max_group_size >= 256 and profile.local_memory >= 32768
    and math.min(m, n, k) >= LEAST_CLBLAST_SIDE and k <= MOST_CLBLAST_DEPTH and reach <= MOST_CLBLAST_ELEMENTS
end

---@param a clua.Array
---@param b clua.Array
---@return clua.core.Multiplier? multiplier none for a fused sum
---@return boolean? takes_halves
local function choose(a, b)
  local count, m, k = table.unpack(a.shape)
  local n = b.shape[3]
  local results, work = 1.0 * m * n, 1.0 * count * m * n * k
  if not dtypes.is_inexact(a.dtype) or m == 1 or n == 1 or k < LEAST_DEPTH or results < LEAST_RESULTS
    or results * k < LEAST_MATRIX or work < LEAST_WORK_PER_UNIT then
    return nil
  end
  local profile = core.profile(a.context)
  if profile.is_cpu and profile.cpu_shapes then
    return work >= LEAST_HOST_WORK and math.max(m, n, k) < 1 << 31 and installed.openblas and "openblas" or nil
  end
  if work < LEAST_WORK_PER_UNIT * profile.compute_units or profile.max_group_size < 32 then return nil end
  return suits_clblast(a, b, profile) and installed.clblast and "clblast" or "tiles", profile.matrix_units > 0
end

---@param parts clua.Array
---@return clua.Array
local function added(parts)
  return #parts == 1 and parts[1] or parts:sum(1)
end

---A complex matrix is a real one with twice the columns. Times `b`, with `1i * b` between its rows, that gives the
---real and imaginary parts side by side.
---@param a clua.Array
---@param b clua.Array
---@return clua.Array
local function by_real_tiles(a, b)
  local count, k, n = table.unpack(b.shape)
  local re, im = b:real(), b:imag()
  local turned = cl.stack({cl.stack({re, im}, 4), cl.stack({-im, re}, 4)}, 3):reshape {count, 2 * k, 2 * n}
  local interleaved = (a.strides[3] == 1 and a or a:copy()):view(re.dtype)
  return added(assert(core.matmul(interleaved, turned, "tiles"))):view(a.dtype)
end

---@param a clua.Array
---@param b clua.Array
---@param multiplier clua.core.Multiplier
---@return clua.Array
local function multiply(a, b, multiplier)
  if multiplier == "tiles" and dtypes.is_complex(a.dtype) then return by_real_tiles(a, b) end
  local parts = core.matmul(a, b, multiplier)
  return parts and added(parts) or multiply(a, b, "tiles")
end

local product

local by_multiplier = tape.primitive(multiply, {
  function(g, _, _, b) return product(dtypes.cast(g, b.dtype), shapes.adjoint(b)) end,
  function(g, _, a) return product(shapes.adjoint(a), dtypes.cast(g, a.dtype)) end,
  keeps = {{2}, {1}},
})

---The products of (count, m, k) and (count, k, n), which have one dtype. Those of float16 are float32.
---@param a clua.Array
---@param b clua.Array
---@return clua.Array
function product(a, b)
  local multiplier, takes_halves = choose(a, b)
  if a.dtype == "float16" and not takes_halves then a, b = a:astype "float32", b:astype "float32" end
  if multiplier then return by_multiplier(a, b, multiplier) end
  a, b = a:expand_dims(4), b:expand_dims(2)
  return a.dtype == "bool" and (a & b):any(3) or (a * b):sum {axis = 3, dtype = a.dtype}
end

return product
