-- firwin: an ideal filter's impulse response, through a window.
local api = require "clua.base.api"
local arguments = require "clua.signal.arguments"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local window = require "clua.signal.window"

local signal = api.namespace "signal"

---Kaiser's rule for the window that gives a transition of that width, as a fraction of the Nyquist frequency.
---@param taps integer
---@param width number
---@return number
local function kaiser_beta(taps, width)
  local decibels = 2.285 * (taps - 1) * math.pi * width + 7.95
  if decibels > 50 then return 0.1102 * (decibels - 8.7) end
  return decibels > 21 and 0.5842 * (decibels - 21) ^ 0.4 + 0.07886 * (decibels - 21) or 0.0
end

---@param pass_zero any
---@param count integer of cut-offs
---@return boolean
local function passes_zero(pass_zero, count)
  if type(pass_zero) ~= "string" then return check.flag(pass_zero, "pass_zero", true) end
  local is_band = check.choice(pass_zero, "pass_zero", "lowpass highpass bandpass bandstop"):find "band" ~= nil
  if is_band ~= (count > 1) then
    check.fail("cutoff must have %s for '%s', got %d", is_band and "at least two frequencies" or "one frequency",
      pass_zero, count)
  end
  return pass_zero == "lowpass" or pass_zero == "bandstop"
end

---@param numtaps any
---@param cutoff any
---@param options any
---@return clua.Array
function signal.firwin(numtaps, cutoff, options)
  options = check.options(options, "width window pass_zero scale fs dtype context")
  local taps, place = window.check_length(numtaps, "numtaps"), arguments.place(options)
  local nyquist = arguments.positive(options.fs or 2, "fs") / 2
  local edges = arguments.frequencies(cutoff, "cutoff", nyquist)
  if passes_zero(options.pass_zero, #edges) then table.insert(edges, 1, 0.0) end
  if #edges % 2 == 1 then
    if taps % 2 == 0 then check.fail("numtaps must be odd for a filter that passes the Nyquist frequency") end
    edges[#edges + 1] = 1.0
  end

  local spec = options.width ~= nil and kaiser_beta(taps, check.finite(options.width, "width") / nyquist)
  local weights = window.make(spec or options.window or "hamming", taps, false, place.context)
  local angle = (core.index(place.context, {taps}):astype(weights.dtype) - (taps - 1) / 2) * math.pi
  local sines, middle = cl.zeros_like(angle), 0.0
  for k, edge in ipairs(edges) do
    local sign = k % 2 == 0 and 1 or -1
    sines, middle = sines + sign * cl.sin(edge * angle), middle + sign * edge
  end
  local response = cl.where(angle:eq(0), middle, sines / angle) * weights
  if check.flag(options.scale, "scale", true) then
    local centre = edges[1] == 0 and 0 or edges[2] == 1 and 1 or (edges[1] + edges[2]) / 2
    response = response / (response * cl.cos(centre * angle)):sum {keepdims = true}
  end
  return response:astype(place.dtype):eval()
end
