-- usage: clua numerals.lua LOCALE
-- Prints what comes of every place where clua reads or writes a number as text.
local cl = require "clua"
local locale = arg[1]
assert(os.setlocale(locale))
assert(("%.1f"):format(0.5) == (locale == "C" and "0.5" or "0,5"))

local a = cl.array {{1.5, -0.25}, {1e-7, 12345.5}}
print(a, a:astype "complex64", cl.complex(0.5, -1.5))
cl.save("table.csv", a)
print(io.open "table.csv":read "a", cl.load "table.csv")
io.open("commas.csv", "w"):write "1,5;2,25\n3,125e1;0,12345678901234567890123\n":close()
print(cl.load "commas.csv")
cl.save("map.mrc", a, {header = {voxel_size = 1.25}})
print(cl.array(select(2, cl.load("map.mrc", {header = true})).voxel_size))

cl.program("kernel void f(global float *x) { x[0] = K + 0.5f; }", {defines = {K = 0.25}}).f(1, a)
print(a[1], cl.reduction {dtype = "float32", args = "const float *x", map = "x[i]", reduce = "fmin(a, b)",
                          neutral = 2.5}(cl.empty(0)) == 2.5)
for _, engine in ipairs {"auto", "clfft"} do
  cl.configure {fft = engine, tuning = "gpu"}
  print(cl.fft.fft(cl.array({1, 2, 3, 4, 5, 7}, "complex64")))
end
cl.plot {0.5, 1.75, 1.25}
cl.configure {memory_limit = "1.5M"}
print(select(2, pcall(cl.buffer, 1 << 21)):match "memory_limit.*")
cl.configure {memory_limit = 2^21}
print(select(2, pcall(cl.buffer, 1 << 22)):match "memory_limit.*")
