-- A user's a + b reduction and scan beside sum and cumsum:  build/clua bench/custom.lua [elements]
local cl = require "clua"

local device = cl.current().device
local n = tonumber(arg[1]) or (device.type == "gpu" and 2^28 or 2^24)

local function compare(name, built_in, custom)
  local theirs, ours = math.huge, math.huge
  for _ = 1, 3 do theirs, ours = math.min(theirs, cl.timeit(built_in)), math.min(ours, cl.timeit(custom)) end
  print(("%-15s %8.3f ms   user's %8.3f ms   ratio %.2f"):format(name, theirs * 1e3, ours * 1e3, ours / theirs))
end

print(("%s, %d elements"):format(device.name, n))
for _, types in ipairs {{"float32", "float"}, {"int32", "int"}} do
  local dtype, c_type = table.unpack(types)
  local x <close> = (cl.arange(n) % 3):astype(dtype):eval()
  local out <close> = cl.empty(n, dtype)
  local total = cl.reduction {dtype = dtype, args = ("const %s *x"):format(c_type), map = "x[i]", reduce = "a + b",
    neutral = "0"}
  local running = cl.scan {dtype = dtype, args = ("const %s *x, %s *out"):format(c_type, c_type), input = "x[i]",
    scan = "a + b", neutral = "0", output = "out[i] = item;"}
  compare(dtype .. " sum", function() return x:sum(dtype) end, function() return total(x) end)
  compare(dtype .. " cumsum", function() return x:cumsum(dtype) end, function() running(x, out) end)
end
