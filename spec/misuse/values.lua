-- The arguments of the sweep. Each is Lua source, so that a failure can be printed as the call that it was.
-- No string here is a path outside the current folder.
local cl = require "clua"

local values = {}

-- Two spaces part the values on a line.
local function lines(text)
  local list = {}
  for line in text:gmatch "[^\n]+" do
    for source in (line .. "  "):gmatch "(%S.-)  " do list[#list + 1] = source end
  end
  return list
end

-- One of each kind of object. `kept` ones are costly to make, and last until they are freed.
values.objects = lines [[
  cl.array {1.5, 2, 3}  cl.complex(1, 2)  cl.buffer(48)  cl.current().queue  cl.buffer(4):read {blocking = false}
  cl.current()  cl.devices()[1]  cl.image {shape = {2, 2}}  cl.sampler()  cl.local_memory(16)  cl.random.generator(1)
  cl.struct("S", {{"x", "float4"}, {"id", "int"}})  kept "program"  kept "program".f  kept "program".g  kept "ufunc"
  kept "elementwise"  kept "reduction"  kept "scan"  kept "sparse"]]

-- What many functions accept.
values.plain = lines [[
  nil  1  2  3  0.5  true  {}  {2, 2}  {3}  {1, 2, 3}  "float32"  "int32"  cl.array {1.5, 2, 3}  cl.array {1, 2, 3}
  cl.array {{1.5, 2}, {3, 4}}  cl.array {true, false, true}  {cl.empty(1), {2.5}}  cl.buffer(48)
  cl.current()  "a.npy"  "a.csv"  "a.mrc"  "a.png"  "a.npz"  ("x"):rep(32)  "x"  "f"  "a + b"  "0"  "x[i]"  "x[i] = 1;"
  cl.image {shape = {2, 2}}  cl.sampler()  cl.local_memory(16)
  "float *x"  "float f(float x) { return x; }"  {{"x", "int"}}  {x = {1, 2, 3, 4}, id = 1}  function() end
  {dtype = "float32", args = "float *x", map = "x[i]", reduce = "a + b", neutral = "0"}  {shape = {2, 2}}
  {dtype = "float32", args = "float *x", input = "x[i]", scan = "a + b", neutral = "0", output = "x[i] = item;"}]]

values.odd = lines [[
  false  0  -1  -2  9  255  1 << 31  1 << 32  1 << 53  1 << 62  math.maxinteger  math.mininteger  -0.0  2.0
  -1.5  2^63  -2^63  1e308  -1e308  5e-324  math.huge  -math.huge  0 / 0  ""  "1"  "\0"  "a\0b"  "%s%n%d"  "\xff\xfe"
  "\n#error"  ("x"):rep(1e5)  "bool"  "uint8"  "uint64"  "float16"  "complex64"  io.stdout  coroutine.create(print)
  function() error "mine" end  function() coroutine.yield() end  function() return cyclic(), freed(cl.empty(1)) end
  {0}  {-1}  {1, 0}  {0.5}  {0 / 0}  {0 / 0, 1}  {-math.huge, math.huge}  {-1e308, 1e308}  {math.maxinteger}  {"x"}
  {math.mininteger, math.maxinteger}  {1, 2, math.mininteger}  {1 << 32, 1 << 32}  {0, 1 << 55}  {1, nil, 3}  {true}
  {{}}  {{1, 2}, {3}}  {{1, 0}, {0, 1}}  {{math.mininteger, math.maxinteger}}  {1, 1, 1, 1, 1, 1, 1, 1, 1}  {x = 1}
  {1, x = 1}  {[0] = 1}  {[true] = 1}  {[{}] = {}}  {x = {}}  {x = 0 / 0}  {{"x", {}}}  {{"x", "int", 1 << 62}}  {print}
  cyclic()  cyclic "x"  {1, cyclic()}  {{"x", cyclic()}}  kept "long"  kept "deep"  kept "shared"  sparse()  {sparse()}
  endless(1)  endless(cl.array {1})  endless {1, 2}  touchy()  {touchy()}  setmetatable({}, {__name = {}})
  setmetatable({}, {__metatable = "clua.array"})  setmetatable({}, {__metatable = "clua.context"})
  cl.array(1.5)  cl.array(1)  cl.array(true)  cl.empty(0)  cl.empty {0, 3}  cl.empty {3, 0}  cl.empty(0, "int64")
  cl.empty {0, 1 << 55}  cl.array {{{{{{{{1.5}}}}}}}}  cl.array {{{{{{{{1}}}}}}}}  cl.array {cl.complex(1, 2)}
  cl.array {0 / 0, math.huge, -math.huge}  cl.array {math.mininteger, 0, math.maxinteger}  cl.array({-1}, "uint64")
  cl.array({1, 2, 3}, "float16")  cl.array({{1, 2}, {3, 4}}, "uint8").T  cl.array {1.5, 2, 3}:flip() * 2
  cl.array {1.5}:broadcast_to {3}  cl.array({1.5, 2, 3}, {context = kept "context"})  kept "context"
  {freed(cl.empty(1))}  {x = freed(cl.empty(1))}  cl.buffer(0)  cl.buffer(48, {access = "r"})]]

-- Calls on these may be right and still take hours, so they are for runs that launch no new kernel.
values.vast = lines [[
  65537  cl.zeros(1 << 55)  cl.ones({1 << 20, 1 << 20}, "int32")  cl.array {true}:broadcast_to(1 << 40)]]

local makers = {}

function makers.context() return cl.context() end
function makers.sparse() return cl.sparse.eye(3) end
function makers.ufunc() return cl.ufunc "float twice(float x) { return 2 * x; }" end
function makers.elementwise() return cl.elementwise("float *x, int k", "x[i] = k;") end

function makers.program()
  return cl.program [[
    kernel void f(global float *x, int k, float2 v) {}
    kernel void g(read_only image2d_t picture, sampler_t how, local int *scratch) {}]]
end

function makers.reduction()
  return cl.reduction {dtype = "float32", args = "const float *x", map = "x[i]", reduce = "a + b", neutral = "0"}
end

function makers.scan()
  return cl.scan {dtype = "float32", args = "float *x", input = "x[i]", scan = "a + b", neutral = "0",
                  output = "x[i] = item;"}
end

function makers.long()
  local list = {}
  for k = 1, 2000 do list[k] = 1 end
  return list
end

function makers.deep()
  local nest = {}
  for _ = 1, 300 do nest = {nest} end
  return nest
end

-- 100^8 entries in eight tables.
function makers.shared()
  local rows = 1
  for _ = 1, 8 do
    local row = rows
    rows = {}
    for k = 1, 100 do rows[k] = row end
  end
  return rows
end

local helpers, made = setmetatable({cl = cl}, {__index = _G}), {}

function helpers.kept(name)
  made[name] = made[name] or makers[name]()
  return made[name]
end

function helpers.freed(object)
  object:free()
  return object
end

function helpers.with(options, more)
  for key, value in pairs(more) do options[key] = value end
  return options
end

function helpers.cyclic(key)
  local loop = {}
  loop[key or 1] = loop
  return loop
end

-- Forty entries, placed so that Lua finds its length to be 2^39.
local sparse_entries = {}
for power = 39, 0, -1 do sparse_entries[#sparse_entries + 1] = ("[%d] = 1"):format(1 << power) end
helpers.sparse = load("return {" .. table.concat(sparse_entries, ", ") .. "}")

function helpers.endless(entry)
  return setmetatable({}, {__index = function() return entry end, __len = function() return math.maxinteger end})
end

function helpers.touchy()
  local function refuse() error "mine" end
  return setmetatable({}, {__index = refuse, __newindex = refuse, __len = refuse, __pairs = refuse, __eq = refuse})
end

local thunks = {}

function values.make(source)
  thunks[source] = thunks[source] or assert(load("return " .. source, "=value", "t", helpers))
  return (thunks[source]())
end

-- To be called after anything may have freed or changed a kept value.
function values.forget() made = {} end

for _, source in ipairs(values.objects) do
  table.insert(values.odd, source)
  table.insert(values.odd, (source:find "^kept" and "spent [[%s]]" or "freed(%s)"):format(source))
end

-- A costly object that has been freed.
local spent = {}
function helpers.spent(source)
  if not spent[source] then
    values.forget()
    spent[source] = helpers.freed(values.make(source))
    values.forget()
  end
  return spent[source]
end

return values
