-- The windows of spectral analysis and filter design, as expressions in the device's most precise floats.
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local template = require "clua.base.template"

local pi = math.pi

local MOST_TERMS = 1000

local window = {}

---A symmetric window of `n` points, at least 2, where `k` holds their positions from 0.
---@alias clua.signal.Shape fun(k: clua.Array, n: integer, ...: any): clua.Array

---The distance from the middle, which is 1 at the ends.
---@param k clua.Array
---@param n integer
---@return clua.Array
local function radius(k, n)
  return cl.abs(2 * k - (n - 1)) / (n - 1)
end

---@param angle clua.Array
---@param terms number[] of cos(0), cos(angle), cos(2 angle) ...
---@return clua.Array
local function cosine_sum(angle, terms)
  local sum = cl.full_like(angle, terms[1] or 0)
  for j = 2, #terms do sum = sum + terms[j] * cl.cos((j - 1) * angle) end
  return sum
end

---@type table<string, clua.signal.Shape>
local formulas = {}

function formulas.general_cosine(k, n, terms)
  terms = arguments.numbers(terms, "the window's list of weights")
  if #terms > MOST_TERMS then check.fail("the window may have %d weights, got %d", MOST_TERMS, #terms) end
  return cosine_sum(pi * radius(k, n), terms)
end

for name, terms in pairs {
  boxcar = {1}, hann = {0.5, 0.5}, hamming = {0.54, 0.46}, blackman = {0.42, 0.5, 0.08},
  blackmanharris = {0.35875, 0.48829, 0.14128, 0.01168}, nuttall = {0.3635819, 0.4891775, 0.1365995, 0.0106411},
  flattop = {0.21557895, 0.41663158, 0.277263158, 0.083578947, 0.006947368},
} do
  formulas[name] = function(k, n) return formulas.general_cosine(k, n, terms) end
end

function formulas.general_hamming(k, n, alpha) return formulas.general_cosine(k, n, {alpha, 1 - alpha}) end
function formulas.bartlett(k, n) return 1 - radius(k, n) end
function formulas.triang(k, n) return 1 - radius(k, n) * ((n - 1) / (n + n % 2)) end
function formulas.cosine(k, n) return cl.cos(radius(k, n) * (pi / 2 * (n - 1) / n)) end
function formulas.gaussian(k, n, std) return formulas.general_gaussian(k, n, 1, std) end
function formulas.exponential(k, n, center, tau) return cl.exp(cl.abs(k - (center or (n - 1) / 2)) / -(tau or 1)) end

function formulas.general_gaussian(k, n, power, std)
  return cl.exp(-0.5 * cl.abs((k - (n - 1) / 2) / std) ^ (2 * power))
end

function formulas.barthann(k, n)
  local r = radius(k, n)
  return 0.62 - 0.24 * r + 0.38 * cl.cos(pi * r)
end

function formulas.bohman(k, n)
  local r = radius(k, n)
  return cl.where(r:lt(1), (1 - r) * cl.cos(pi * r) + cl.sin(pi * r) / pi, 0)
end

function formulas.parzen(k, n)
  local r = radius(k, n)
  local t = r * ((n - 1) / n)
  return cl.where(r:le(0.5), 1 - 6 * t * t * (1 - t), 2 * (1 - t) ^ 3)
end

function formulas.lanczos(k, n)
  local angle = pi * radius(k, n)
  return cl.where(angle:eq(0), 1, cl.sin(angle) / angle)
end

function formulas.tukey(k, n, alpha)
  alpha = math.min(alpha or 0.5, 1)
  if alpha <= 0 then return cl.ones_like(k) end
  return 0.5 + 0.5 * cl.cos(pi / alpha * cl.maximum(radius(k, n) - (1 - alpha), 0))
end

function formulas.kaiser(k, n, beta)
  local bessel = template("kernels/lib/signal/bessel.cl", {REAL = core.dtypes[k.dtype].computed},
    {name = "bessel_i0_" .. k.dtype, cost = 256})
  local r = radius(k, n)
  return core.call(bessel, k.dtype, beta * cl.sqrt(1 - r * r))
    / core.call(bessel, k.dtype, cl.full_like(k, beta, {shape = {}}))
end

function formulas.kaiser_bessel_derived(k, n, beta)
  if n % 2 == 1 then check.fail("the window kaiser_bessel_derived needs an even length, got %d", n) end
  local sums = formulas.kaiser(k[{{1, n // 2 + 1}}], n // 2 + 1, beta):cumsum()
  local half = cl.sqrt(sums[{{1, -2}}] / sums[{{-1, -1}}])
  return cl.concatenate {half, half:flip()}
end

-- Its spectrum is a Chebyshev polynomial, delayed to the middle of the window.
function formulas.chebwin(k, n, attenuation)
  local ratio, order = 10 ^ (math.abs(attenuation) / 20), n - 1
  local growth = (ratio + math.sqrt(ratio * ratio - 1)) ^ (1 / order)
  local x = (growth + 1 / growth) / 2 * cl.cos(k * (pi / n))
  local outside = cl.cosh(order * cl.acosh(cl.abs(x))) * cl.where(x:lt(0), n % 2 * 2 - 1, 1)
  local response = cl.where(cl.abs(x):le(1), cl.cos(order * cl.acos(x)), outside) * (1 - k % 2 * 2)
  local taps = cl.fft.fft(response * cl.complex(cl.cos(k * (pi / n)), -cl.sin(k * (pi / n)))):real()
  return taps / taps:max {keepdims = true}
end

function formulas.taylor(k, n, lobes, level, normalizes)
  lobes = check.integer(lobes or 4, "the window's nbar", 1)
  if lobes > MOST_TERMS then check.fail("the window's nbar must be at most %d, got %d", MOST_TERMS, lobes) end
  local ratio, terms, middle = 10 ^ ((level or 30) / 20), {1}, 1
  local a2 = (math.log(ratio + math.sqrt(ratio * ratio - 1)) / pi) ^ 2
  local stretch = lobes ^ 2 / (a2 + (lobes - 0.5) ^ 2)
  for m = 1, lobes - 1 do
    local term = m % 2 == 1 and 1 or -1
    for j = 1, lobes - 1 do
      term = term * (1 - m * m / stretch / (a2 + (j - 0.5) ^ 2)) / (j == m and 1 or 1 - m * m / (j * j))
    end
    terms[m + 1], middle = term, middle + term
  end
  return cosine_sum(radius(k, n) * (pi * (n - 1) / n), terms) / (normalizes == false and 1 or middle)
end

-- The kind of each parameter that a window takes. A question mark says that it may be left out.
local PARAMETERS = {
  general_cosine = {"table"}, general_hamming = {"number"}, gaussian = {"number"},
  general_gaussian = {"number", "number"}, exponential = {"number?", "number?"}, tukey = {"number?"},
  kaiser = {"number"}, kaiser_bessel_derived = {"number"}, chebwin = {"number"},
  taylor = {"number?", "number?", "boolean?"},
}

local ALIASES = {}
for name, others in pairs {
  barthann = "brthan bth", bartlett = "bart brt", blackman = "black blk", blackmanharris = "blackharr bkh",
  bohman = "bman bmn", boxcar = "box ones rect rectangular", chebwin = "cheb", cosine = "halfcosine",
  exponential = "poisson", flattop = "flat flt", gaussian = "gauss gss", general_gaussian = "general_gauss ggs",
  hamming = "hamm ham", hann = "han", kaiser = "ksr", kaiser_bessel_derived = "kbd", lanczos = "sinc",
  nuttall = "nutl nut", parzen = "parz par", taylor = "taylorwin", triang = "triangle tri", tukey = "tuk",
} do
  for other in others:gmatch "%S+" do ALIASES[other] = name end
end

---@param spec table
---@param name string
---@return any ...
local function check_parameters(spec, name)
  local kinds, values = PARAMETERS[name] or {}, {}
  for key in next, spec do
    if key ~= 1 and not (math.type(key) == "integer" and kinds[key - 1]) then
      check.fail("the window %s takes %d parameters, got one at %s", name, #kinds, core.describe(key))
    end
  end
  for k, kind in ipairs(kinds) do
    local value, what = rawget(spec, k + 1), ("parameter %d of the window %s"):format(k, name)
    if value == nil and not kind:find "?" then check.fail("%s is missing: give {'%s', ...}", what, name) end
    if value ~= nil and kind:find "number" then check.finite(value, what) end
    if kind:find "boolean" then check.flag(value, what) end
    values[k] = value
  end
  return table.unpack(values, 1, #kinds)
end

---Whether the value names a window, as opposed to holding its weights.
---@param value any
---@return boolean
function window.is_named(value)
  if check.is_table(value) then return type(rawget(value, 1)) == "string" end
  return type(value) == "string" or type(value) == "number"
end

---@param spec any a name, a list of a name and its parameters, or a Kaiser window's beta
---@param length integer
---@param periodic boolean unless the name ends in `_symmetric` or `_periodic`
---@param context clua.Context
---@return clua.Array
function window.make(spec, length, periodic, context)
  if not window.is_named(spec) then
    check.fail("window must be a name, a list of a name and its parameters, or a number, got %s", core.describe(spec))
  end
  spec = type(spec) == "string" and {spec} or type(spec) == "number" and {"kaiser", spec} or spec
  local name = rawget(spec, 1):gsub(" ", "_")
  if name:find "_symmetric$" or name:find "_periodic$" then
    name, periodic = name:match "^(.*)_", name:find "_periodic$" ~= nil
  end
  name = ALIASES[name] or name
  if not formulas[name] then check.fail("there is no window named %s", core.describe(rawget(spec, 1))) end
  local n = math.max(periodic and length + 1 or length, 2)
  if periodic and name == "kaiser_bessel_derived" then check.fail("the window %s must be symmetric", name) end
  local weights = formulas[name](core.index(context, {n}):astype(dtypes.widest_float(context)), n,
    check_parameters(spec, name))
  return length == 1 and cl.ones_like(weights, {shape = 1}) or weights[{{1, length}}]
end

---@param value any
---@param what string
---@return integer
function window.check_length(value, what)
  local length = check.integer(value, what, 1)
  if length > shapes.LONGEST_FFT then check.fail("%s must be at most 2^30, got %d", what, length) end
  return length
end

---@param spec any
---@param length any
---@param options any
---@return clua.Array
api.namespace("signal").get_window = function(spec, length, options)
  options = check.options(options, "fftbins dtype context")
  local place, periodic = arguments.place(options), check.flag(options.fftbins, "fftbins", true)
  return window.make(spec, window.check_length(length, "the length"), periodic, place.context):astype(place.dtype)
end

return window
