-- The kernels that the scheduler writes, and those of src/ops/.
local cl = require "clua"
local sample = require "spec.races.sample"

local line, bytes, table2d = sample {4501}, sample({4501}, "uint8"), sample {67, 71}
local cases = {}

function cases.maps()
  local written = line:copy()
  written[{{4, -3, 3}}] = -1
  return line * 2, line[{{2, -1}}] + bytes[{{1, -2}}], bytes + 1, line:astype "float16", table2d + table2d[1], written,
    line[{{1, 1}}] * 2
end

function cases.tiles()
  return table2d.T:copy(), sample {68, 72}.T:copy(), sample({2, 65, 67}, "uint8"):transpose {1, 3, 2}:copy()
end

function cases.row_reductions()
  local long = sample {33001}
  return long:sum(), long:argmax(), line:max(), bytes:sum(), table2d:sum(2), table2d:argmin(2), sample {301, 3}:sum(2)
end

function cases.column_reductions()
  return table2d:sum(1), table2d:argmax(1), sample {131, 68}:sum(1), sample({3, 5, 130}, "int16"):max(2)
end

local BY_ROW = {axis = 2, keepdims = true}

function cases.rows()
  local function centred(x) return (x - x:max(BY_ROW)) * 2 - (x - x:min(BY_ROW)):sum(BY_ROW) end
  return centred(table2d), centred(sample {3, 1500}), centred(sample {37, 20}), table2d:cumsum(2):max(2),
    table2d:cummin(2) * 2, sample {3, 600}:cumsum {axis = 2, exclusive = true}:sum(2)
end

function cases.siblings()
  local long, doubled = sample {2, 33001}, table2d * 2
  local results = {long:min(2), long:max(2), long:argmax(2), doubled, doubled:sum(1), doubled:max(1) + 1}
  cl.eval(table.unpack(results))
  return table.unpack(results)
end

function cases.rearrangements()
  local doubled, field = table2d * 2, table2d:copy():eval()
  field[{{2, -2}, {2, -2}}] = field[{{1, -3}, {2, -2}}] + field[{{2, -2}, {3, -1}}]
  field[{{2, -1}}] = field[{{2, -1}}] * 2
  return field, doubled:roll(3, 2) + doubled:pad(1)[{{1, -3}, {3, -1}}], cl.stack({doubled, table2d}, 3),
    cl.concatenate {line * 2, bytes, line[{{1, 7}}]} + 1, doubled.T[cl.array {71, 1, 5}]
end

function cases.loops()
  return cl.iterate(function(x, n) return x // 2 + bytes[n], n + 1 end, {line, 1},
    {times = 9, active = function(x) return x:gt(60) end})
end

function cases.ordered_reductions()
  local last_odd = cl.reduction {dtype = "int32", args = "const float *x", map = "(int)x[i] & 1 ? i : -1",
                                 reduce = "b < 0 ? a : b", neutral = "-1"}
  return last_odd(line), last_odd(sample {33001}), last_odd(sample {1})
end

function cases.scans()
  return line:cumsum(), bytes:cumsum {exclusive = true}, table2d:cummax(2), table2d:cumsum(1), sample {9, 5}:cumsum(2),
    sample {1031, 3}:cumsum(1), sample {2, 2100}:cumsum(2)
end

function cases.segmented_scans()
  local out = cl.zeros_like(line)
  cl.scan {dtype = "float32", args = "const float *x, float *out", input = "x[i]", scan = "a + b", neutral = "0",
           segment = "x[i] == 3", output = "out[i] = item + prev_item;"}(line, out)
  return out
end

function cases.sorting()
  return line:astype "int16":sort(), bytes:argsort(), sample {300}:argsort(), sample {5, 71}:sort {descending = true}
end

function cases.picking()
  local target, counts = cl.zeros(3), cl.zeros(37, "uint8"):eval()
  target[cl.array {1, 1, 3}] = {4, 5, 6}
  counts:add_at(cl.array {37, 37, 2}, 1)
  local refused = pcall(function() return line[cl.array {0, 4502, 5}]:sum() end)
  return line[line:ge(50)], bytes:nonzero(), line[bytes + 1], target, counts, refused, cl.range(99):searchsorted(bytes)
end

function cases.counting()
  local function count(bins, weights) return (line:histogram {bins = bins, range = {0, 101}, weights = weights}) end
  return count(4), count(4, line), count(8200), count(8200, bytes), bytes:bincount()
end

function cases.filters()
  local picture = sample {19, 37}
  return cl.ndimage.correlate(picture, sample {3, 5}), cl.ndimage.sobel(picture, {mode = "constant"}),
    cl.ndimage.correlate1d(sample {5, 3}, sample {41}, {axis = 1}), cl.ndimage.zoom(picture, 1.5)
end

function cases.compositions()
  local square = cl.eye(5) * 2
  return table2d:pad(2, {mode = "reflect"}), line:roll(7), square:matmul(square), line:nanmax(),
    cl.random.generator(1):uniform(1001)
end

-- Thirty strided inputs of eight axes need more than the 1024 bytes of arguments that Oclgrind allows.
function cases.many_arguments()
  local total = 0
  for k = 1, 30 do
    local shape, ranges = {3, 2, 2, 2, 2, 2, 2, 2 + k}, {{}, {}, {}, {}, {}, {}, {}, {1, 2}}
    total = total + sample(shape, "uint8")[ranges]:flip {axis = {2, 4, 6}}
  end
  assert(cl.explain(total):find "global const KernelNumbers", "the arguments fit")
  return total, total:sum()
end

-- On a GPU the transforms are a library's.
function cases.transforms()
  cl.configure {tuning = "cpu"}
  local signal = sample {17, 42}
  assert(cl.allclose(cl.fft.irfft2(cl.fft.rfft2(signal)), signal, {atol = 1e-3}))
end

return cases
