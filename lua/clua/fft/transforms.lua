-- cl.fft: NumPy's arguments and conventions, around clua.fft.dft.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dft = require "clua.fft.dft"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"

local LONGEST = shapes.LONGEST_FFT

local fft = api.namespace "fft"

---The axes to transform. Without `axes`, they are the last ones.
---@param axes any
---@param count integer how many there are by default
---@param ndim integer
---@return integer[]
local function chosen_axes(axes, count, ndim)
  if axes ~= nil then return check.axes(axes, ndim) end
  if count > ndim then check.fail("it transforms %d axes, but the array has %d", count, ndim) end
  local last = {}
  for k = 1, count do last[k] = ndim - count + k end
  return last
end

---The shape of the signal: that of the input, with the given lengths along the axes.
---@param shape integer[]
---@param kind clua.dft.Kind
---@param axes integer[]
---@param lengths? integer[] -1 keeps the input's
---@return integer[]
local function signal_shape(shape, kind, axes, lengths)
  if lengths and #lengths ~= #axes then check.fail("s has %d lengths, for %d axes", #lengths, #axes) end
  for k, axis in ipairs(axes) do
    local n = lengths and lengths[k] or shape[axis]
    if n == -1 then n = shape[axis] end
    if kind == "to_real" and k == #axes and not lengths then n = 2 * (n - 1) end
    if n < 1 or n > LONGEST then check.fail("the length along axis %d must be from 1 to 2^30, got %d", axis, n) end
    shape[axis] = n
  end
  return shape
end

---The array, cut or padded with zeros to a shape, in a dtype.
---@param a clua.Array
---@param shape integer[]
---@param dtype string
---@return clua.Array
---@return boolean # whether it has memory of its own
local function fit(a, shape, dtype)
  local common, ranges, differs, grows = a.shape, {}, false, false
  for axis, length in ipairs(shape) do
    ranges[axis] = {1, math.min(length, common[axis])}
    differs, grows = differs or length ~= common[axis], grows or length > common[axis]
  end
  if differs then a = a[ranges] end
  if not grows then return dtypes.cast(a, dtype), a.dtype ~= dtype end
  local padded = cl.zeros(shape, {dtype = dtype, context = a.context})
  padded[ranges]:assign(a):free()
  return padded, true
end

---@param norm any
---@return string
local function check_norm(norm)
  return check.choice(norm == nil and "backward" or norm, "norm", "backward ortho forward")
end

---What to multiply the result of clua.fft.dft by.
---@param norm string
---@param inverse boolean
---@param count number of points
---@return number
local function scale(norm, inverse, count)
  local factor = norm == "backward" and 1.0 or norm == "ortho" and math.sqrt(count) or count
  return inverse and factor or 1 / factor
end

---@param a clua.Array fitted already
---@param owned boolean
---@param kind clua.dft.Kind
---@param axes integer[] a real kind applies to the last, and the rest are complex
---@param shape integer[] of the signal
---@return clua.Array
local function transform_axes(a, owned, kind, axes, shape)
  local inverse = kind == "inverse" or kind == "to_real"
  for step = 1, #axes do
    local k = inverse and step or #axes + 1 - step
    local axis, way = axes[k], k == #axes and kind or inverse and "inverse" or "forward"
    if shape[axis] > 1 and a.size > 0 then
      a, owned = dft.transform(a, way, axis, shape[axis], owned), true
    elseif way == "from_real" or way == "to_real" then
      a, owned = (way == "to_real" and a:real():copy() or a:astype(dtypes.complex(a.dtype))), true
    end
  end
  return owned and a or a:copy()
end

---@param a clua.Array
---@param kind clua.dft.Kind
---@param axes integer[]
---@param lengths? integer[]
---@param norm any
---@return clua.Array
local function transform(a, kind, axes, lengths, norm)
  norm = check_norm(norm)
  local real, complex = kind == "from_real" or kind == "to_real", dtypes.complex(a.dtype)
  if real and #axes == 0 then check.fail "a real transform needs at least one axis" end
  if kind == "from_real" then check.real(a, "the array") end

  local signal = signal_shape(a.shape, kind, axes, lengths)
  local spectrum = table.move(signal, 1, #signal, 1, {})
  if real then spectrum[axes[#axes]] = signal[axes[#axes]] // 2 + 1 end
  local real_dtype = core.dtypes[complex].real
  if a.size == 0 then
    local dtype = kind == "to_real" and real_dtype or complex
    return cl.zeros(kind == "from_real" and spectrum or signal, {dtype = dtype, context = a.context})
  end
  local input, owned = fit(a, kind == "to_real" and spectrum or signal, kind == "from_real" and real_dtype or complex)
  local result = transform_axes(input, owned, kind, axes, signal)
  local factor = scale(norm, kind == "inverse" or kind == "to_real", shapes.size(shapes.pick(signal, axes)) + 0.0)
  if factor == 1 then return result end
  local unscaled <close> = result
  return unscaled * factor
end

---@param a clua.Array
---@param kind clua.dft.Kind
---@param options table with `n` and `axis`
---@param norm any
---@return clua.Array
local function along_one_axis(a, kind, options, norm)
  local lengths = options.n ~= nil and {check.integer(options.n, "n", 1)} or nil
  return transform(a, kind, {check.axis(options.axis or -1, a.ndim)}, lengths, norm)
end

for name, kind in pairs {fft = "forward", ifft = "inverse", rfft = "from_real", irfft = "to_real"} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  fft[name] = function(a, options)
    a, options = check.array(a), check.options(options, "n axis norm", "n")
    return along_one_axis(a, kind, options, options.norm)
  end

  for _, suffix in ipairs {"2", "n"} do
    ---@param a any
    ---@param options any
    ---@return clua.Array
    fft[name .. suffix] = function(a, options)
      a, options = check.array(a), check.options(options, "s axes norm")
      local lengths = options.s ~= nil and core.integers(options.s, "s") or nil
      local count = suffix == "2" and 2 or lengths and #lengths or a.ndim
      return transform(a, kind, chosen_axes(options.axes, count, a.ndim), lengths, options.norm)
    end
  end
end

-- A Hermitian signal's transform is the real transform that goes the other way, with the other's scaling.
local OPPOSITE_NORMS = {backward = "forward", ortho = "ortho", forward = "backward"}

---@param a any
---@param options any
---@return clua.Array
function fft.hfft(a, options)
  a, options = check.array(a), check.options(options, "n axis norm", "n")
  return along_one_axis(cl.conj(a), "to_real", options, OPPOSITE_NORMS[check_norm(options.norm)])
end

---@param a any
---@param options any
---@return clua.Array
function fft.ihfft(a, options)
  a, options = check.array(a), check.options(options, "n axis norm", "n")
  return along_one_axis(a, "from_real", options, OPPOSITE_NORMS[check_norm(options.norm)]):conj()
end

for name, direction in pairs {fftshift = 1, ifftshift = -1} do
  ---@param a any
  ---@param options any
  ---@return clua.Array
  fft[name] = function(a, options)
    a, options = check.array(a), check.options(options, "axes", "axes")
    local axes, shape, shifts = check.axes(options.axes, a.ndim), a.shape, {}
    for k, axis in ipairs(axes) do shifts[k] = direction * (shape[axis] // 2) end
    return #axes == 0 and a:copy() or cl.roll(a, shifts, {axis = axes})
  end
end

for name, whole in pairs {fftfreq = true, rfftfreq = false} do
  ---@param n any
  ---@param options any
  ---@return clua.Array
  fft[name] = function(n, options)
    n, options = check.integer(n, "n", 1), check.options(options, "d dtype context", "d")
    local spacing, dtype = check.number(options.d or 1.0, "d"), dtypes.check_float(options.dtype)
    if spacing == 0 then check.fail "d must not be 0" end
    local cycles = core.index(check.context(options.context), {whole and n or n // 2 + 1})
    if whole then cycles = cl.where(cycles:gt((n - 1) // 2), cycles - n, cycles) end
    return dtypes.cast(cycles:astype(dtypes.working(dtype)) / ((n + 0.0) * spacing), dtype)
  end
end

---@param target any
---@param options any
---@return integer
function fft.next_fast_len(target, options)
  target, options = check.integer(target, "the target", 0), check.options(options, "real")
  if target > LONGEST then check.fail("the target must be at most 2^30, got %d", target) end
  local real = check.flag(options.real, "real")
  if target == 0 then return 0 end
  return real and dft.fast_length(target, 3, 5) or dft.fast_length(target, 3, 5, 7, 11)
end
