-- butter: Butterworth filters, designed on the host. The poles of the analog prototype are moved to the band that is
-- wanted, and then onto the z-plane by the bilinear transform.
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"

local HIGHEST_ORDER = 512

-- A narrow filter's gain can be less than this, too near the end of the dtype's range for one section to carry it.
local LEAST_GAIN = {float16 = 1e-3, float32 = 1e-30, float64 = 1e-290}

local BANDS = {
  lowpass = "lowpass", low = "lowpass", lp = "lowpass", l = "lowpass",
  highpass = "highpass", high = "highpass", hp = "highpass", h = "highpass",
  bandpass = "bandpass", band = "bandpass", pass = "bandpass", bp = "bandpass",
  bandstop = "bandstop", stop = "bandstop", bands = "bandstop", bs = "bandstop",
}

local signal, complex = api.namespace "signal", cl.complex

---@class clua.signal.Design
---@field zeros clua.Complex[]
---@field poles clua.Complex[]
---@field log_gain number

---@param z clua.Complex
---@return number
local function magnitude(z)
  return math.sqrt(z.re * z.re + z.im * z.im)
end

---The roots of s^2 - 2 `half` s + `product`.
---@param half clua.Complex
---@param product number
---@return clua.Complex
---@return clua.Complex
local function quadratic_roots(half, product)
  local square = half * half - product
  local long = math.sqrt((magnitude(square) + math.abs(square.re)) / 2)
  local short = long > 0 and math.abs(square.im) / (2 * long) or 0
  local sign = square.im < 0 and -1 or 1
  local root = square.re >= 0 and complex(long, sign * short) or complex(short, sign * long)
  return half + root, half - root
end

---@param order integer
---@param band string
---@param edges number[]
---@return clua.signal.Design
local function analog_design(order, band, edges)
  local low, high, zeros, poles = edges[1], edges[2], {}, {}
  for k = 1, order do
    local angle = math.pi * (2 * k - order - 1) / (2 * order)
    local pole = complex(-math.cos(angle), -math.sin(angle))
    if band == "highpass" or band == "bandstop" then pole = complex(pole.re, -pole.im) end
    if high then
      poles[k], poles[order + k] = quadratic_roots(pole * ((high - low) / 2), low * high)
    else
      poles[k] = pole * low
    end
    if band == "bandstop" then
      zeros[k], zeros[order + k] = complex(0, math.sqrt(low * high)), complex(0, -math.sqrt(low * high))
    elseif band ~= "lowpass" then
      zeros[k] = complex(0, 0)
    end
  end
  local scale = band == "lowpass" and low or band == "bandpass" and high - low or 1
  return {zeros = zeros, poles = poles, log_gain = order * math.log(scale)}
end

---Maps s to (1 + s) / (1 - s). The zeros at infinity go to -1.
---@param design clua.signal.Design
---@return clua.signal.Design
local function bilinear(design)
  local zeros, poles, log_gain = {}, {}, design.log_gain
  for k, pole in ipairs(design.poles) do
    local zero = design.zeros[k]
    poles[k], zeros[k] = (1 + pole) / (1 - pole), zero and (1 + zero) / (1 - zero) or complex(-1, 0)
    log_gain = log_gain + math.log((zero and magnitude(1 - zero) or 1) / magnitude(1 - pole))
  end
  return {zeros = zeros, poles = poles, log_gain = log_gain}
end

---The real coefficients of `factor` times the polynomial with those roots, from the highest power down.
---@param roots clua.Complex[]
---@param factor number
---@return number[]
local function polynomial(roots, factor)
  local terms, reals = {complex(1, 0)}, {}
  for _, root in ipairs(roots) do
    for k = #terms + 1, 2, -1 do terms[k] = (terms[k] or 0) - root * terms[k - 1] end
  end
  for k, term in ipairs(terms) do reals[k] = factor * term.re end
  return reals
end

---One root of each conjugate pair, and then the real ones, each kind from left to right.
---@param roots clua.Complex[]
---@return clua.Complex[]
local function upper_half(roots)
  local kept = {}
  for _, root in ipairs(roots) do
    if math.abs(root.im) <= 100 * 0x1p-52 * magnitude(root) then root = complex(root.re, 0) end
    if root.im >= 0 then kept[#kept + 1] = root end
  end
  table.sort(kept, function(a, b)
    if (a.im == 0) ~= (b.im == 0) then return b.im == 0 end
    return a.re < b.re
  end)
  return kept
end

---Removes the roots of one section: that with the least score, and its conjugate or else the next real one.
---@param roots clua.Complex[] from `upper_half`
---@param score fun(root: clua.Complex): number
---@param most integer 1 or 2
---@return clua.Complex[]
local function take_best(roots, score, most)
  local taken = {}
  while #taken < most do
    local best, least = nil, math.huge
    for k, root in ipairs(roots) do
      if (#taken == 0 or root.im == 0) and (not best or score(root) < least) then best, least = k, score(root) end
    end
    if not best then break end
    local root = table.remove(roots, best)
    taken[#taken + 1] = root
    if root.im ~= 0 then taken[2] = complex(root.re, -root.im) end
  end
  return taken
end

---SciPy's pairing: the poles nearest to instability come last, each with the zeros nearest to it.
---@param design clua.signal.Design
---@param analog boolean
---@param spreads boolean each section has a share of the gain, which otherwise is all in the first
---@return number[][]
local function sections_of(design, analog, spreads)
  local zeros, poles, count, rows = design.zeros, design.poles, (#design.poles + 1) // 2, {}
  if count == 0 then return {analog and {0, 0, 1, 0, 0, 1} or {1, 0, 0, 1, 0, 0}} end
  if not analog and #poles % 2 == 1 then zeros[#zeros + 1], poles[#poles + 1] = complex(0, 0), complex(0, 0) end
  zeros, poles = upper_half(zeros), upper_half(poles)
  for k = count, 1, -1 do
    local own = take_best(poles, function(p) return math.abs(analog and p.re or 1 - magnitude(p)) end, 2)
    local gain = spreads and math.exp(design.log_gain / count) or k == 1 and math.exp(design.log_gain) or 1.0
    local nearest = take_best(zeros, function(z) return magnitude(z - own[1]) end, #own)
    local b, a = polynomial(nearest, gain), polynomial(own, 1)
    rows[k] = table.move(a, 1, #a, 7 - #a, table.move(b, 1, #b, 4 - #b, {0, 0, 0, 0, 0, 0}))
  end
  return rows
end

---@param options table
---@param cutoffs any
---@param analog boolean
---@return string band
---@return number[] edges
local function check_band(options, cutoffs, analog)
  local name = options.btype or "lowpass"
  local band = BANDS[type(name) == "string" and name:lower()]
    or check.choice(name, "btype", "lowpass highpass bandpass bandstop")
  if analog and options.fs ~= nil then check.fail "an analog filter takes no fs" end
  local nyquist = analog and math.huge or arguments.positive(options.fs or 2, "fs") / 2
  local edges, wanted = arguments.frequencies(cutoffs, "Wn", nyquist), band:find "band" and 2 or 1
  if #edges ~= wanted then check.fail("Wn must have %d frequencies for btype '%s', got %d", wanted, band, #edges) end
  return band, edges
end

---@param order any
---@param cutoffs any
---@param options any
---@return clua.Array
---@return clua.Array?
---@return number?
function signal.butter(order, cutoffs, options)
  order, options = check.integer(order, "the order", 0), check.options(options, "btype analog output fs dtype context")
  if order > HIGHEST_ORDER then check.fail("the order must be at most %d, got %d", HIGHEST_ORDER, order) end
  local output, place = check.choice(options.output or "sos", "output", "sos ba zpk"), arguments.place(options)
  local analog = check.flag(options.analog, "analog")
  local band, edges = check_band(options, cutoffs, analog)
  for k, edge in ipairs(edges) do edges[k] = analog and edge or math.tan(math.pi / 2 * edge) end
  local design = analog_design(order, band, edges)
  if not analog then design = bilinear(design) end

  local gain = math.exp(design.log_gain)
  if output == "sos" then return cl.array(sections_of(design, analog, gain < LEAST_GAIN[place.dtype]), place) end
  if output == "ba" then
    return cl.array(polynomial(design.zeros, gain), place), cl.array(polynomial(design.poles, 1), place)
  end
  place.dtype = place.dtype == "float64" and "complex128" or "complex64"
  return cl.array(design.zeros, place), cl.array(design.poles, place), gain
end
