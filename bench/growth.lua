-- How the time of the image and signal functions grows with their data, and how much scratch memory they take.
--
-- usage: clua bench/growth.lua
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local measure = require "measure"
local report = require "report"

local NAME_WIDTH, LARGE = 24, measure.on_gpu and 1 << 27 or 1 << 24
local ndimage, signal = cl.ndimage, cl.signal

---Uniform values in a cube of so many axes, with about `size` elements.
---@param ndim integer
---@return fun(size: integer): clua.Array
local function cube(ndim)
  return function(size)
    local shape = {}
    for axis = 1, ndim do shape[axis] = math.floor(size ^ (1 / ndim) + 0.5) end
    return measure.uniform(shape)
  end
end

---@param size integer
---@return clua.Array
local function mask(size)
  local values <close> = cube(2)(size)
  return values:gt(0.5):eval()
end

---@param size integer
---@return clua.Array values
---@return clua.Array labels
---@return clua.Array index
local function labelled(size)
  local marks <close> = mask(size)
  local labels, count = ndimage.label(marks)
  return cube(2)(size), labels:eval(), cl.range(count):eval()
end

---A name, what makes the arguments, and the call.
---@type {[1]: string, [2]: fun(size: integer): clua.Array, ..., [3]: fun(...: clua.Array): clua.Array}[]
local cases = {
  {"median_filter", cube(2), function(a) return ndimage.median_filter(a, 5) end},
  {"minimum_filter", cube(2), function(a) return ndimage.minimum_filter(a, 15) end},
  {"binary_erosion", mask, ndimage.binary_erosion},
  {"label", mask, function(a) return (ndimage.label(a)) end},
  {"sum_labels", labelled, ndimage.sum_labels},
  {"distance_transform_edt", mask, ndimage.distance_transform_edt},
  {"rotate", cube(2), function(a) return ndimage.rotate(a, 30) end},
  {"zoom", cube(3), function(a) return ndimage.zoom(a, 1.25, {order = 3}) end},
  {"fftconvolve", cube(1), function(a) return signal.fftconvolve(a, a[{{1, 1025}}], {mode = "same"}) end},
  {"sosfilt", cube(1), function(a) return signal.sosfilt(signal.butter(8, 0.1), a) end},
  {"spectrogram", cube(1), function(a) return (select(3, signal.spectrogram(a, {nperseg = 1024}))) end},
}

---The seconds for an element, and the most memory beside arguments and result over the input's at the result's width.
---@param case table
---@param size integer
---@return number
---@return number
local function try(case, size)
  local context <close> = cl.context(cl.current().device)
  local before = cl.use(context)
  local arguments = {case[2](size)}
  local function work() return case[3](table.unpack(arguments)) end
  collectgarbage()
  local held, result = cl.stats().live_bytes, work():eval()
  local scratch = (cl.stats().peak_bytes - held - result.nbytes) / (arguments[1].size * result.itemsize)
  local seconds = measure.seconds(work) / arguments[1].size
  cl.use(before)
  return seconds, scratch
end

print(("%s, %d elements against a tenth of them"):format(cl.current().device.name, LARGE))
print "Scratch is an upper bound, since making the arguments counts too.\n"
report.line(NAME_WIDTH, "", {"time", "scratch"})
for _, case in ipairs(cases) do
  local small, large, scratch = try(case, LARGE // 10), try(case, LARGE)
  report.line(NAME_WIDTH, case[1], {report.cell("%.1f", 10 * large / small), report.cell("%.2f", scratch)})
end
