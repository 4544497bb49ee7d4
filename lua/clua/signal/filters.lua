-- lfilter, sosfilt and sosfiltfilt. Inside, a signal has the shape (outer, length, inner), and the states of a filter
-- (outer, states, inner).
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local convolution = require "clua.signal.convolution"
local dtypes = require "clua.base.dtypes"
local recursion = require "clua.signal.recursion"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local tracing = require "clua.functions.tracing"
local windows = require "clua.array.windows"

local MOST_SECTIONS = 1 << 12

local signal, section = api.namespace "signal", shapes.section

---The samples from `first` (from 0) on of the signal's convolution with a list of coefficients.
---@param x clua.Array
---@param taps clua.Array
---@param first integer
---@param length integer
---@return clua.Array
local function convolved(x, taps, first, length)
  local spans = {{axis = 2, first = first, length = length}}
  return convolution(x, dtypes.cast(taps, x.dtype):reshape {1, #taps, 1}, spans, "direct")
end

---As `recursion.all_pole`. The transpose of a filter is the same filter run the other way.
local all_pole
all_pole = tape.primitive(recursion.all_pole, {
  function(g, y, a, _, backwards)
    local back = all_pole(cl.conj(a), g, not backwards)
    if backwards then back, y = back:flip(2), y:flip(2) end
    local lags = {{axis = 2, first = y.shape[2], length = #a - 1}}
    local fed = convolution(back, cl.conj(y):flip(2), lags, "auto"):sum {axis = {1, 3}}
    return windows.shift(cl.negative(fed), 1, #a, -1)
  end,
  function(g, _, a, _, backwards) return all_pole(cl.conj(a), g, not backwards) end,
  keeps = {{0, 1}, {1}},
})

---One filter as a convolution and then feedback, which suits any order, and has a gradient by everything.
---@param b clua.Array
---@param a clua.Array whose first counts as 1
---@param x clua.Array not empty
---@param initial? clua.Array
---@return clua.Array y
---@return clua.Array? final
local function in_two_steps(b, a, x, initial)
  local length, order = x.shape[2], math.max(#b, #a) - 1
  local y = convolved(x, b, 0, length)
  if initial then y = y + windows.shift(initial, 2, length, 0) end
  if #a > 1 then y = all_pole(a, y, false) end
  if not initial or order == 0 then return y, initial and initial:copy() end
  local final = convolved(x, b, length, order) + windows.shift(initial, 2, order, length)
  return y, #a > 1 and final - convolved(y, a, length, order) or final
end

---Second-order sections, in as many cascades as they need.
---@param sos clua.Array
---@param x clua.Array not empty
---@param initial? clua.Array
---@param backwards boolean
---@return clua.Array y
---@return clua.Array? final
local function through_sections(sos, x, initial, backwards)
  local is_tracked = tape.tracks(sos, x, initial)
  local at_once, y, finals = is_tracked and 1 or recursion.MOST_STATES // 2, x, {}
  for first = 1, #sos, at_once do
    local last, before = math.min(first + at_once - 1, #sos), y
    local states = initial and section(initial, 2, {2 * first - 1, 2 * last})
    if is_tracked then
      y, states = in_two_steps(sos[{first, {1, 3}}], sos[{first, {4, 6}}], backwards and y:flip(2) or y, states)
      y = backwards and y:flip(2) or y
    else
      y, states = recursion.cascade(sos[{{first, last}}], y, states, backwards)
    end
    if first > 1 then before:free() end
    finals[#finals + 1] = states
  end
  return y, finals[2] and cl.concatenate(finals, 2) or finals[1]
end

---@param x clua.Array
---@param axis integer
---@return clua.Array
local function as_lines(x, axis)
  local shape = x.shape
  return x:reshape {shapes.size(shape, 1, axis - 1), shape[axis], shapes.size(shape, axis + 1)}
end

---Real coefficients stay real beside a complex signal, which halves the work.
---@param given any
---@param coefficients clua.Array
---@return clua.Array
local function narrowed(given, coefficients)
  local is_cast = dtypes.is_complex(coefficients.dtype) and not dtypes.is_complex(check.array(given).dtype)
  return is_cast and coefficients:real() or coefficients
end

---The coefficients as Lua values, unless a function is being recorded and they are in an array.
---@param given any
---@return any
local function on_host(given)
  if not check.is_array(given) then return given end
  return not tracing.recorded and tape.unseen(given.totable, given) or nil
end

---Whether it is known to be that number. An array that stands for a number is not.
---@param value any
---@param number number
---@return boolean
local function equals(value, number)
  return value == number or check.is(value, "clua.complex") and value.re == number and value.im == 0
end

---The option `zi`, in the shape that the states have. Any axis of the signal but its own may be 1 there.
---@param zi clua.Array
---@param shape integer[]
---@param exact table<integer, true> the axes that may not
---@return clua.Array
local function check_states(zi, shape, exact)
  local fits = zi.ndim == #shape
  for axis, length in ipairs(zi.shape) do fits = fits and (length == shape[axis] or length == 1 and not exact[axis]) end
  if not fits then check.fail("zi must have shape %s, got %s", check.shape_text(shape), check.shape_text(zi.shape)) end
  return zi:broadcast_to(shape)
end

---@param given any
---@param coefficients clua.Array
---@param what string
---@return clua.Array
local function check_coefficients(given, coefficients, what)
  if coefficients.ndim > 1 or coefficients.size == 0 then
    check.fail("%s must have one axis and not be empty, got shape %s", what, check.shape_text(coefficients.shape))
  end
  return narrowed(given, coefficients):reshape(coefficients.size)
end

---@param b clua.Array
---@param a clua.Array
---@param x clua.Array
---@param initial? clua.Array
---@return clua.Array y
---@return clua.Array? final
local function through_one_filter(b, a, x, initial)
  if x.size == 0 then return x:copy(), initial and initial:copy() end
  local size, first = math.max(#b, #a), a[{{1, 1}}]
  if #a == 1 or size - 1 > recursion.MOST_STATES or tape.tracks(b, a, x, initial) then
    return in_two_steps(b / first, a / first, x, initial)
  end
  local row = cl.concatenate {windows.shift(b, 1, size, 0), windows.shift(a, 1, size, 0)} / first
  return recursion.cascade(row:expand_dims(1), x, initial, false)
end

---@param b any
---@param a any
---@param x any
---@param options any
---@return clua.Array y
---@return clua.Array? zf
function signal.lfilter(b, a, x, options)
  options = check.options(options, "axis zi", "axis")
  if b == nil or a == nil or x == nil then check.fail "it needs b, a and x" end
  local arrays, dtype = arguments.together {b = b, a = a, x = x, zi = options.zi}
  local samples, axis = arguments.signal(arrays.x, options.axis)
  local numerator, denominator = check_coefficients(b, arrays.b, "b"), check_coefficients(a, arrays.a, "a")
  local known = on_host(check.is_array(a) and a:ravel()[{{1, 1}}] or a)
  if equals(type(known) == "table" and known[1] or known, 0) then check.fail "the first of a must not be 0" end

  local shape = samples.shape
  shape[axis] = math.max(#numerator, #denominator) - 1
  local initial = arrays.zi and check_states(arrays.zi, shape, {[axis] = true})
  local y, final = through_one_filter(numerator, denominator, as_lines(samples, axis),
    initial and as_lines(initial, axis))
  y = dtypes.cast(y:reshape(samples.shape), dtype)
  if not final then return y end
  return y, dtypes.cast(final:reshape(shape), dtype)
end

---@param given any
---@param sos clua.Array
---@return clua.Array # (sections, 6)
---@return any[][]? # the same on the host, if it is known
local function check_sections(given, sos)
  local shape = sos.shape
  if #shape > 2 or shape[#shape] ~= 6 or sos.size == 0 or sos.size > 6 * MOST_SECTIONS then
    check.fail("sos must have shape (sections, 6), with 1 to %d sections, got %s", MOST_SECTIONS,
      check.shape_text(shape))
  end
  local rows = not tracing.holds_arrays(type(given) == "table" and given) and on_host(given) or nil
  if rows and #shape == 1 then rows = {rows} end
  for k, row in ipairs(rows or {}) do
    if not equals(row[4], 1) then check.fail("column 4 of sos must be all ones, but row %d has %s", k, row[4]) end
  end
  return narrowed(given, sos):reshape {-1, 6}, rows
end

---@param sos any
---@param x any
---@param options any
---@return clua.Array y
---@return clua.Array? zf
function signal.sosfilt(sos, x, options)
  options = check.options(options, "axis zi", "axis")
  if sos == nil or x == nil then check.fail "it needs sos and x" end
  local arrays, dtype = arguments.together {sos = sos, x = x, zi = options.zi}
  local samples, axis = arguments.signal(arrays.x, options.axis)
  local sections, lines = check_sections(sos, arrays.sos), as_lines(samples, axis)
  if not arrays.zi then
    local y = lines.size > 0 and through_sections(sections, lines, nil, false) or lines:copy()
    return dtypes.cast(y:reshape(samples.shape), dtype)
  end

  local count, outer, inner, shape = #sections, #lines, lines.shape[3], samples.shape
  shape[axis] = 2
  table.insert(shape, 1, count)
  local initial = check_states(arrays.zi, shape, {true, [axis + 1] = true})
  if lines.size == 0 then return samples:astype(dtype), initial:astype(dtype) end
  initial = initial:reshape {count, outer, 2, inner}:transpose {2, 1, 3, 4}:reshape {outer, 2 * count, inner}
  local y, final = through_sections(sections, lines, initial, false)
  final = assert(final):reshape {outer, count, 2, inner}:transpose {2, 1, 3, 4}:reshape(shape)
  return dtypes.cast(y:reshape(samples.shape), dtype), final:astype(dtype)
end

---The states that the sections settle in under a constant input of 1.
---@param sos clua.Array
---@return clua.Array # (1, states, 1)
local function steady_states(sos)
  local function column(k) return sos[{{}, k}] end
  local gain = (column(1) + column(2) + column(3)) / (1 + column(5) + column(6))
  local states = cl.stack({gain - column(1), column(3) - column(6) * gain}, 2)
  return (states * gain:cumprod {exclusive = true}:expand_dims(2)):reshape {1, 2 * #sos, 1}
end

---Three times the length of the whole filter, less the zeros that an odd order leaves at its end.
---@param rows? any[][]
---@return integer
local function default_padding(rows)
  if not rows then check.fail "padlen must be given where sos is not known, as inside cl.compile" end
  local short_b, short_a = 0, 0
  for _, row in ipairs(rows --[[@as any[][] ]]) do
    short_b, short_a = short_b + (equals(row[3], 0) and 1 or 0), short_a + (equals(row[6], 0) and 1 or 0)
  end
  return 3 * (2 * #rows + 1 - math.min(short_b, short_a))
end

---@param x clua.Array
---@param width integer
---@param padtype string
---@return clua.Array
local function extended(x, width, padtype)
  if width == 0 then return x:copy() end
  local padded = x:pad({{0, 0}, {width, width}, {0, 0}}, {mode = padtype == "constant" and "edge" or "reflect"})
  if padtype ~= "odd" then return padded end
  local position = shapes.positions(x.context, padded.shape, 2, -width)
  local ends = cl.where(position:lt(0), section(x, 2, {1, 1}), section(x, 2, {-1, -1}))
  return cl.where(position:lt(0) | position:ge(x.shape[2]), 2 * ends - padded, padded)
end

---@param sos any
---@param x any
---@param options any
---@return clua.Array
function signal.sosfiltfilt(sos, x, options)
  options = check.options(options, "axis padtype padlen", "axis")
  if sos == nil or x == nil then check.fail "it needs sos and x" end
  local arrays, dtype = arguments.together {sos = sos, x = x}
  local samples, axis = arguments.signal(arrays.x, options.axis)
  local sections, rows = check_sections(sos, arrays.sos)
  local padtype = options.padtype ~= false and check.choice(options.padtype or "odd", "padtype", "odd even constant")
  local width = padtype and check.integer(options.padlen or default_padding(rows), "padlen", 0) or 0
  local length = samples.shape[axis]
  if length <= width then check.fail("the signal must be longer than padlen, %d, got %d samples", width, length) end
  if samples.size == 0 then return samples:astype(dtype) end

  local steady, y = steady_states(sections), extended(as_lines(samples, axis), width, padtype or "odd")
  for _, first in ipairs {1, -1} do
    local before <close> = y
    local edge <close> = section(before, 2, {first, first})
    y = through_sections(sections, before, (steady * edge):eval(), first == -1)
  end
  local whole <close> = y
  return section(whole, 2, {width + 1, width + length}):astype(dtype):reshape(samples.shape)
end
