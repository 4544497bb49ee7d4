-- cl.signal, and real transforms of rows. The data has 2^26 samples on a GPU, and 2^22 on a CPU.
local cl = require "clua"

local signal = cl.signal

---The data as one line, or as rows of that length.
---@param on_gpu boolean
---@param length? integer
---@return integer[]
local function shape_of(on_gpu, length)
  local size = on_gpu and 1 << 26 or 1 << 22
  return length and {size // length, length} or {size}
end

local calls = {}

---@param name string
---@param length? integer|"square"
---@param prepare fun(x: clua.Array, noise: function): function
local function add(name, length, prepare)
  calls[#calls + 1] = {name, function(on_gpu, noise)
    return prepare(noise(shape_of(on_gpu, length == "square" and (on_gpu and 8192 or 2048) or length)), noise)
  end}
end

for _, length in ipairs {256, 1000, 1024, 4096, 8192, 16384} do
  add("rfft_" .. length, length, function(x) return function() return cl.fft.rfft(x) end end)
end

for _, case in ipairs {{"fftconvolve", nil, {1025}}, {"fftconvolve_image", "square", {65, 65}}} do
  add(case[1], case[2], function(x, noise)
    local kernel = noise(case[3], 2)
    return function() return signal.fftconvolve(x, kernel, {mode = "same"}) end
  end)
end

add("fftconvolve_halves", nil, function(x)
  local first, second = x[{{1, #x // 2}}], x[{{#x // 2 + 1, -1}}]
  return function() return signal.fftconvolve(first, second) end
end)

for _, case in ipairs {{"sosfilt"}, {"sosfilt_rows", "square"}} do
  add(case[1], case[2], function(x)
    local sos = signal.butter(8, 0.1)
    return function() return signal.sosfilt(sos, x) end
  end)
end

add("spectrogram", nil, function(x)
  return function() return (select(3, signal.spectrogram(x, {nperseg = 1024}))) end
end)

add("welch", nil, function(x)
  return function() return (select(2, signal.welch(x, {nperseg = 1024}))) end
end)

add("hilbert", nil, function(x) return function() return signal.hilbert(x) end end)

add("find_peaks", nil, function(x)
  return function() return (signal.find_peaks(x, {distance = 20, prominence = 0.5})) end
end)

return calls
