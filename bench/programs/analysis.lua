-- Statistics of tables, and measurements in images.
local cl = require "clua"

local analysis = {}
local DOWN_COLUMNS = {axis = 1, keepdims = true}

---Prices an Asian and a European call from `n` paths of a year's trading days.
---@type Setup
function analysis.monte_carlo(n, draw)
  local trend, swing = (0.03 - 0.2 * 0.2 / 2) / 252, 0.2 / math.sqrt(252)
  local function worth(prices) return (prices - 100):maximum(0):mean(DOWN_COLUMNS) * math.exp(-0.03) end
  return function(surprises)
    local prices = cl.cumsum(surprises * swing + trend, 2):exp() * 100
    return worth(prices:mean(2)), worth(prices:slice({}, 252))
  end, {draw({n, 252}, -math.sqrt(3), math.sqrt(3))}
end

---The mean of a detector's image in rings 3 pixels wide.
---@type Setup
function analysis.azimuthal_integration(n, draw)
  local offsets = (cl.arange(n, "float32") - (n - 1) / 2):eval()
  return function(pixels)
    local squares = offsets * offsets
    local bins = (cl.sqrt(squares:reshape {n, 1} + squares) / 3):astype "int32":reshape(-1)
    local light = cl.bincount(bins, {weights = pixels:reshape(-1), minlength = n // 4})
    return light / cl.bincount(bins, {minlength = n // 4}):maximum(1)
  end, {draw({n, n}, 0, 3)}
end

---Undoes a Gaussian blur, with convolutions by FFT.
---@type Setup
function analysis.richardson_lucy(n, draw)
  local function convolved(image, spectrum) return cl.fft.irfft2(spectrum * cl.fft.rfft2(image), {s = {n, n}}) end
  local offsets = cl.arange(n, "float32") - 4
  local bell = cl.exp(offsets * offsets * -0.25)
  local spot = bell:reshape {n, 1} * bell
  local response = cl.fft.rfft2(spot / spot:sum()):eval()
  local photo = convolved(draw({n, n}, 0, 6):exp(), response):eval()
  return function(guess)
    local shortfall = photo / (convolved(guess, response) + 1e-6)
    return guess * convolved(shortfall, response:conj())
  end, {cl.ones {n, n}}
end

---The z-scores of 64 skewed columns, and three summaries of each.
---@type Setup
function analysis.standardise(n, draw)
  return function(records)
    local scores = (records - records:mean(DOWN_COLUMNS)) / records:std(DOWN_COLUMNS)
    return scores, cl.min(scores, 1), cl.max(scores, 1), cl.mean(cl.abs(scores), 1)
  end, {cl.exp(draw({n, 64}, 0, 1) * draw({64}, 1, 3))}
end

---The covariances and correlations of 128 columns that share one factor.
---@type Setup
function analysis.covariance(n, draw)
  return function(records)
    local deviations = records - records:mean(DOWN_COLUMNS)
    local moments = cl.matmul(deviations.T, deviations) / (n - 1)
    local spreads = moments:diagonal():sqrt()
    return moments, moments / (spreads * spreads:reshape {128, 1})
  end, {draw({n, 1}, 0, 1) * draw({128}, -1, 1) + draw({n, 128}, 0, 1)}
end

return analysis
