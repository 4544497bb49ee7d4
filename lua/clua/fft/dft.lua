-- The discrete Fourier transform along one axis, for any length and layout. An engine that cannot do a transform says
-- what it needs instead, and each need has a detour here that leads back to it.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"

---@alias clua.dft.Kind "forward"|"inverse"|"from_real"|"to_real"

-- A shorter real transform is bound by memory, and gains less from half the length than the extra pass costs.
local SHORTEST_HALVED = 1 << 14

local section = shapes.section

local dft = {}

---@type table<string, fun(a: clua.Array, kind: clua.dft.Kind, axis: integer, n: integer): clua.Array>
local detours = {}

---The least length from `target` on that is a product of 2 and the given odd primes.
---@param target integer
---@param prime? integer
---@param ... integer
---@return integer
function dft.fast_length(target, prime, ...)
  if not prime then return integers.power_from(target) end
  local best, power = math.maxinteger, 1
  repeat
    best, power = math.min(best, power * dft.fast_length(integers.divide_up(target, power), ...)), power * prime
  until power >= best
  return best
end

---A new array, or a view of one. The inverses divide by `n`.
---@param a clua.Array not empty, and of the dtype and length that `kind` and `n` imply
---@param kind clua.dft.Kind
---@param axis integer
---@param n integer the length of the signal, at least 2
---@param expendable? boolean `a` is a temporary, which this may overwrite and will free
---@return clua.Array
local function transform(a, kind, axis, n, expendable)
  local _ <close> = expendable and a or nil
  local result, need = core.fft(a, kind, axis, n, expendable)
  return result or detours[need](a, kind, axis, n)
end

---How many frequencies each element of a real signal's half spectrum stands for.
---@param half clua.Array
---@param axis integer
---@param n integer
---@return clua.Array
function dft.multiplicity(half, axis, n)
  local k = shapes.positions(half.context, half.shape, axis)
  return cl.where(k:eq(0) | (2 * k):eq(n), 1, 2):astype(core.dtypes[half.dtype].real)
end

dft.transform = tape.primitive(transform, {function(g, _, _, kind, axis, n)
  if kind == "forward" then return dft.transform(g, "inverse", axis, n) * n end
  if kind == "inverse" then return dft.transform(g, "forward", axis, n) / n end
  if kind == "from_real" then return dft.transform(g * (n / dft.multiplicity(g, axis, n)), "to_real", axis, n, true) end
  local half = dft.transform(g, "from_real", axis, n)
  return half * (dft.multiplicity(half, axis, n) / n)
end, keeps = {}})

---exp(-2 pi i k / n) for a forward transform, and its conjugate for an inverse one.
---@param k clua.Array integers from 0 to below n
---@param n integer
---@param kind clua.dft.Kind
---@param dtype string complex
---@return clua.Array
local function roots(k, n, kind, dtype)
  local nearest = cl.where(k:gt(n // 2), k - n, k) -- a small angle rounds less
  local angle = nearest:astype(core.dtypes[dtype].real) * ((kind == "forward" and -2 or 2) * math.pi / n)
  return cl.complex(cl.cos(angle), cl.sin(angle))
end

function detours.rows(a, kind, axis, n)
  local moved <close> = a:moveaxis(axis, -1)
  local result <close> = dft.transform(moved:copy(), kind, a.ndim, n, true)
  return result:moveaxis(-1, axis)
end

---The spectrum of `n` real numbers, from its first half.
---@param half clua.Array
---@param axis integer
---@param n integer
---@return clua.Array
local function whole_spectrum(half, axis, n)
  local shape, known = half.shape, n // 2 + 1
  shape[axis] = n
  local whole = cl.empty(shape, {dtype = half.dtype, context = half.context})
  section(whole, axis, {1, known}):assign(half):free()
  if n > known then
    section(whole, axis, {known + 1, n}):assign(section(half, axis, {n - known + 1, 2, -1}):conj()):free()
  end
  return whole
end

---What takes the spectrum of a real signal's samples in pairs, as complex numbers, to its own, or back.
---@param spectrum clua.Array (outer, n / 2 + 1, inner)
---@param n integer
---@param kind clua.dft.Kind "forward" or "inverse"
---@return clua.Array
local function untangled(spectrum, n, kind)
  local mirrored = spectrum:flip(2):conj()
  local turns = roots(core.index(spectrum.context, {n // 2 + 1, 1}), n, kind, spectrum.dtype)
  return (spectrum + mirrored) / 2 + (spectrum - mirrored) * turns * cl.complex(0, kind == "forward" and -0.5 or 0.5)
end

---A real transform of even length, through a complex one of half the length.
---@param a clua.Array
---@param kind clua.dft.Kind
---@param axis integer
---@param n integer
---@return clua.Array
local function halved(a, kind, axis, n)
  local shape, half = a.shape, n // 2
  local lines <close> = a:reshape {shapes.size(shape, 1, axis - 1), shape[axis], shapes.size(shape, axis + 1)}
  shape[axis] = kind == "from_real" and half + 1 or n
  if kind == "from_real" then
    local pairs = cl.complex(section(lines, 2, {1, n, 2}), section(lines, 2, {2, n, 2}))
    local spectrum <close> = dft.transform(pairs, "forward", 2, half, true)
    return untangled(spectrum:pad({{0, 0}, {0, 1}, {0, 0}}, {mode = "wrap"}), n, "forward"):reshape(shape)
  end
  local symmetric = cl.where(dft.multiplicity(lines, 2, n):eq(1), core.ops.real(lines), lines)
  local spectrum = section(untangled(symmetric, n, "inverse"), 2, {1, half}):copy()
  local pairs <close> = dft.transform(spectrum, "inverse", 2, half, true)
  return cl.stack({pairs:real(), pairs:imag()}, 3):reshape(shape)
end

function detours.complex(a, kind, axis, n)
  if n % 2 == 0 and n >= SHORTEST_HALVED then return halved(a, kind, axis, n) end
  if kind == "from_real" then
    local spectrum <close> = dft.transform(a:astype(dtypes.complex(a.dtype)), "forward", axis, n, true)
    local half <close> = section(spectrum, axis, {1, n // 2 + 1})
    return half:copy()
  end
  local signal <close> = dft.transform(whole_spectrum(a, axis, n), "inverse", axis, n, true)
  local real <close> = signal:real()
  return real:copy()
end

-- Bluestein's method: since 2jk = j^2 + k^2 - (j - k)^2, the transform is a convolution with a chirp, which can be
-- done at any length that leaves it room.
function detours.small_factors(a, kind, axis, n)
  local shape, length = a.shape, dft.fast_length(2 * n - 1, 3, 5)
  local position = core.index(a.context, {length})
  local distance = cl.minimum(position, length - position)
  local chirp <close> = cl.where(distance:lt(n), roots(distance * distance % (2 * n), 2 * n, kind, a.dtype), 0)
  local factors <close> = chirp[{{1, n}}]:reshape(shapes.along(#shape, axis, n, 1))
  local response <close> = dft.transform(chirp:conj(), "forward", 1, length, true)

  shape[axis] = length
  local padded = cl.zeros(shape, {dtype = a.dtype, context = a.context})
  section(padded, axis, {1, n}):assign(a * factors):free()
  local spectrum <close> = dft.transform(padded, "forward", axis, length, true)
  local product = spectrum * response:reshape(shapes.along(#shape, axis, length, 1))
  local convolved <close> = dft.transform(product, "inverse", axis, length, true)
  local wanted <close> = section(convolved, axis, {1, n})
  return wanted * factors * (kind == "inverse" and 1 / n or 1.0)
end

-- The four-step method: as a matrix, the signal is transformed down its columns, turned by roots of unity, transformed
-- along its rows, and transposed.
function detours.shorter(a, kind, axis, n)
  local shape, rows = a.shape, math.floor(math.sqrt(n))
  while n % rows ~= 0 do rows = rows - 1 end
  local columns = n // rows
  local matrix <close> = a:reshape {shapes.size(shape, 1, axis - 1), rows, columns, shapes.size(shape, axis + 1)}
  local turns = core.index(a.context, {rows, 1, 1}) * core.index(a.context, {1, columns, 1})
  local first <close> = dft.transform(matrix, kind, 2, rows)
  local second <close> = dft.transform(first * roots(turns, n, kind, a.dtype), kind, 3, columns, true)
  local transposed <close> = second:transpose {1, 3, 2, 4}
  return transposed:copy():reshape(shape)
end

return dft
