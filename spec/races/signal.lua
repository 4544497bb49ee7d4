local cl = require "clua"
local sample = require "spec.races.sample"

local cases = {}

-- The poles are roots of unity, so every value is a small whole number.
function cases.recursive_filters()
  local sos, comb = {{1, 1, 0, 1, 0, 1}}, cl.array {1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}
  local long, final = cl.signal.sosfilt(sos, sample {2051}, {zi = sample {1, 2}})
  return long, final, cl.signal.sosfilt(sos, sample {5, 17}, 1), cl.signal.lfilter(1, comb, sample {37})
end

-- Rounded, since the engines differ in their last bits.
function cases.real_rows()
  return cl.round(cl.fft.irfft(cl.fft.rfft(sample {3, 96}))):astype "int32"
end

function cases.peaks()
  local peaks, found = cl.signal.find_peaks(sample {70}, {distance = 4, prominence = {}})
  return peaks, found.left_bases
end

return cases
