-- cl.fft.dct and idct: the four cosine transforms, each through one Fourier transform.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local windows = require "clua.array.windows"

local LONGEST, INVERSE_TYPES = 1 << 29, {1, 3, 2, 4}

local fft, section = api.namespace "fft", shapes.section

---exp(i pi (step k + start) / n) for k from 0 along the last axis of `a`, in its precision.
---@param a clua.Array
---@param step number
---@param start number
---@param n integer
---@return clua.Array
local function turns(a, step, start, n)
  local k = core.index(a.context, {a.shape[a.ndim]}):astype(core.dtypes[a.dtype].real)
  local angle = (k * step + start) * (math.pi / n)
  return cl.complex(cl.cos(angle), cl.sin(angle))
end

---Makhoul's order: the elements at even positions, and then those at odd ones backwards and times `sign`.
---@param a clua.Array
---@param n integer
---@param sign integer
---@return clua.Array
local function folded(a, n, sign)
  if n == 1 then return a end
  return cl.concatenate({section(a, a.ndim, {1, n, 2}), section(a, a.ndim, {n - n % 2, 2, -2}) * sign}, -1)
end

---The inverse of that order.
---@param a clua.Array
---@param n integer
---@return clua.Array
local function unfolded(a, n)
  local half, rows = (n + 1) // 2, a:reshape {-1, n}
  local pairs = cl.stack({rows[{{}, {1, half}}], rows[{{}, {n, n - half + 1, -1}}]}, 3)
  return pairs:reshape {-1, 2 * half}[{{}, {1, n}}]:reshape(a.shape)
end

---SciPy's unscaled transforms of a real array's last axis, by type.
---@type (fun(a: clua.Array, n: integer): clua.Array)[]
local transforms = {
  function(a, n)
    return cl.fft.rfft(cl.concatenate({a, section(a, a.ndim, {n - 1, 2, -1})}, -1)):real()
  end,
  function(a, n)
    local half = cl.fft.rfft(folded(a, n, 1))
    local turned = half * (2 * turns(half, -0.5, 0, n))
    if n <= 2 then return core.ops.real(turned) end
    return cl.concatenate({core.ops.real(turned), -section(core.ops.imag(turned), a.ndim, {(n + 1) // 2, 2, -1})}, -1)
  end,
  function(a, n)
    local known = n // 2 + 1
    local mirrored = windows.shift(a:flip(-1), a.ndim, known, -1)
    local half = cl.complex(section(a, a.ndim, {1, known}), -mirrored)
    return unfolded(cl.fft.irfft(half * turns(half, 0.5, 0, n), {n = n, norm = "forward"}), n)
  end,
  function(a, n)
    local spectrum = cl.fft.fft(folded(a, n, -1) * turns(a, -1, 0, n))
    return core.ops.real(spectrum * (2 * turns(a, -0.5, -0.25, n)))
  end,
}

---The array with the first element of its last axis, and perhaps the last, multiplied.
---@param a clua.Array
---@param factor number
---@param both boolean
---@return clua.Array
local function scale_ends(a, factor, both)
  local k = shapes.positions(a.context, a.shape, a.ndim)
  return cl.where(both and k:eq(0) | k:eq(k.size - 1) or k:eq(0), a * factor, a)
end

---@param a clua.Array
---@param kind integer
---@param n integer
---@param orthogonal boolean the ends are weighted so that the matrix is a multiple of an orthogonal one
---@return clua.Array
local function transform(a, kind, n, orthogonal)
  if dtypes.is_complex(a.dtype) then
    return cl.complex(transform(a:real(), kind, n, orthogonal), transform(a:imag(), kind, n, orthogonal))
  end
  if orthogonal and kind % 2 == 1 then a = scale_ends(a, math.sqrt(2), kind == 1) end
  a = transforms[kind](a, n)
  return orthogonal and kind <= 2 and scale_ends(a, math.sqrt(0.5), kind == 1) or a
end

for name, inverse in pairs {dct = false, idct = true} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  fft[name] = function(a, options)
    a, options = check.array(a), check.options(options, "type n axis norm orthogonalize", "type")
    local kind, axis = check.integer(options.type or 2, "type"), check.axis(options.axis or -1, a.ndim)
    local norm = check.choice(options.norm or "backward", "norm", "backward ortho forward")
    local n, least = check.integer(options.n or a.shape[axis], "n"), kind == 1 and 2 or 1
    if not transforms[kind] then check.fail("type must be 1, 2, 3 or 4, got %d", kind) end
    if n < least or n > LONGEST then check.fail("n must be from %d to 2^29 for type %d, got %d", least, kind, n) end
    local orthogonal = check.flag(options.orthogonalize, "orthogonalize")
      or options.orthogonalize == nil and norm == "ortho"

    local dtype = dtypes.working(a.dtype)
    a = windows.shift(dtypes.cast(a, dtype), axis, n, 0)
    if a.size == 0 then return a:copy() end
    local period = 2.0 * (kind == 1 and n - 1 or n)
    local divisor = norm == "ortho" and math.sqrt(period) or (norm == "backward") == inverse and period or 1.0
    local result = transform(a:moveaxis(axis, -1), inverse and INVERSE_TYPES[kind] or kind, n, orthogonal)
    return result:moveaxis(-1, axis) * (1 / divisor)
  end
end
