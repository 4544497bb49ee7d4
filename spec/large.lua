-- Checks reductions, scans, sorting and selection past 2^31 and 2^32 elements. It needs a device with about 40 GB.
--
-- usage: clua spec/large.lua
local cl = require "clua"

local function check(name, want, got)
  assert(got == want, ("%s gave %s, not %s"):format(name, got, want))
  print("ok " .. name)
  collectgarbage()
end

-- Ones, with a 7 near the start and a 9 near the end.
local function marked(n)
  local a = cl.ones(n, "uint8"):eval()
  a[3], a[n - 2] = 7, 9
  return a
end

for _, n in ipairs {(1 << 31) + 1000, (1 << 32) + 1000} do
  local a <close> = marked(n)
  print(n .. " elements")
  check("map", 18, (a * 2)[n - 2])
  check("reversed map", 10, (a:flip() + a)[n - 1] + 8)
  check("sum", n + 14, a:sum())
  check("argmax", n - 2, a:argmax())
  check("column sums", n // 4 + 8, a:reshape {-1, 4}:sum(1)[2])
  check("row sums", 16, a:reshape {-1, 8}:sum(2)[-1])
  check("cumsum", (n + 14) % (1 << 32), a:cumsum "uint32"[-1])
  check("float cumsum", true, math.abs(a:cumsum "float32"[-1] / n - 1) < 1e-6)
  check("cumsum down columns", (n // 4 + 8) % 256, a:reshape {-1, 4}:cumsum {axis = 1, dtype = "uint8"}[{-1, 2}])
  check("nonzero", n - 2, a:gt(1):nonzero()[2])
  do
    local kept <close> = a[a:ne(7)]
    check("selection", 9, #kept == n - 1 and kept[-3])
  end
  if n < 1 << 32 then
    local sorted <close> = a:sort()
    check("sort", "1 7 9", table.concat(sorted[{{-3, -1}}]:totable(), " "))
    check("sort's order", true, sorted[{{1, -3}}]:eq(1):all())
  end
end
