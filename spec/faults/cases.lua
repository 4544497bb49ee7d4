-- The script that faults are injected into, in cases that each start from a new Lua state.
--
-- A case is a list of steps. A step takes the module, the arrays of trial.lua and a table of its case's own, and
-- returns something to compare. A step that fails is run again, so one that writes in place makes only that write.
-- None ends in a tail call, which would take its line out of the error.
local cases = {}

cases.maps = {
  function(cl, given) return cl.sqrt(given.a * given.a + given.pending) / 2 end,
  function(cl, given) return (cl.where(given.a:gt(3), given.a.T.T, given.a[1]):astype "int16") end,
  function(cl, given, own)
    own.left, own.right = given.a + 1, given.a - given.pending
    cl.eval(own.left, own.right)
    return own.right
  end,
  function(_, given) return (given.a.T:reshape {-1}:totable()) end,
  function(cl) return (tostring(cl.array {{1, 2}, {3, 4}})) end,
}

cases.loop = {
  function(_, given)
    local x = given.a
    for _ = 1, 50 do x = x * 0.5 + 1 end
    return x
  end,
}

cases.writes = {
  function(_, given) given.target[2] = given.target[1] + given.target[2] end,
  function(_, given, own) own.reader, own.row = given.target * 2, given.target[3] * 2 end,
  function(_, given) given.target[{3, 2}] = -1 end,
  function(_, given) given.target:assign(given.target * 2 + 1) end,
  function(_, given) given.target[{{2, -1}}] = given.target[{{1, -2}}] end,
  function(_, given) given.target[given.target:gt(40)] = 0 end,
  function(_, _, own) return own.reader end,
  function(_, _, own) return own.row end,
}

cases.functions = {
  function(cl, given, own)
    own.step = cl.compile(function(a, k) return (a * k + given.pending):sort() + cl.array {1.0}, a:max() end)
    return (own.step(given.a, 2))
  end,
  function(_, given, own) return (own.step(given.a:flip(), 2)) end,
  function(cl, given) return (cl.iterate(function(a) return a * 2 end, {given.a}, {times = 3})) end,
  function(cl, given) return (cl.grad(function(a) return (a * a[1]):sum() end)(given.a)) end,
}

cases.reduce = {
  function(_, given) return (given.pending:sum()) end,
  function(_, given) return (given.a:argmax(1)) end,
  function(cl) return (cl.ones(1 << 20):sum()) end,
}

cases.scan = {
  function(_, given) return (given.a:cumsum(1)) end,
  function(cl) return cl.ones(1 << 20, "int32"):cumsum "int32"[-1] end,
}

cases.select = {
  function(_, given) return given.a[given.a:gt(7)] end,
  function(_, given) return given.a:ravel()[given.keys] end,
}

cases.sort = {
  function(_, given) return (given.keys:argsort()) end,
  function(cl) return cl.range(70000, 1, -1, "int32"):sort()[5] end,
}

cases.histogram = {
  function(cl, given) return (cl.histogram(given.pending, {bins = 5, range = {0, 50}})) end,
}

cases.kernel = {
  function(cl, _, own)
    own.add = cl.program([[typedef float real;
      kernel void add(global real *to, global const float *from, real k, local float *unused) {
        to[get_global_id(0)] += k * from[get_global_id(0)];
      }]]).add
    own.event = false -- so that keeping it allocates nothing after the launch
  end,
  function(cl, given, own) own.event = own.add(24, given.target, given.pending, 2, cl.local_memory(16)) end,
  function(_, _, own) return own.event:elapsed() >= 0 end,
  function(cl, given, own) own.add(6, given.target[2], given.a[{{}, {1, 3}}], 1, cl.local_memory(16)) end,
  function(cl, given, own) own.add(24, given.target.T, given.a, 1, cl.local_memory(16)) end,
}

cases.custom = {
  function(cl, given) return (cl.ufunc "float twice(float x) { return 2 * x; }"(given.pending)) end,
  function(cl, _, own) own.add = cl.elementwise("float *to, const float *x", "to[i] += x[i];") end,
  function(_, given, own) own.add(given.target, given.a) end,
}

cases.buffer = {
  function(cl, _, own) own.buffer, own.queue = cl.buffer(("x"):rep(64)), cl.queue() end,
  function(_, _, own) own.buffer:write("late", {offset = 3, blocking = false, queue = own.queue}) end,
  function(_, _, own) own.buffer:sub(9, 6):fill "ab" end,
  function(_, given, own) own.buffer:copy_from(given.a.buffer, {size = 8, dst_offset = 32}) end,
  function(_, _, own) return (own.buffer:read {blocking = false, queue = own.queue}:result()) end,
  function(_, given) given.target.buffer:write "full" end,
  function(cl, _, own) return (cl.asarray(own.buffer, "uint8")) end,
  function(cl) return (cl.buffer(5 << 20, {pinned = true}):read {size = 0}) end,
}

cases.image = {
  function(cl, given, own) own.image = cl.image(given.a:reshape {2, 4, 3}, {channels = 3}) end,
  function(_, given, own) own.image:assign(given.pending:reshape {2, 4, 3}) end,
  function(_, _, own) return (own.image:toarray()) end,
  function(cl) cl.sampler {filter = "linear"} end,
}

cases.fft = {
  function(cl, given, own) own.spectrum = cl.fft.rfft(given.pending) end,
  function(cl, _, own) return (cl.fft.ifft(own.spectrum)) end,
}

-- The engine of GPUs. A length with a large prime factor makes it launch kernels while it plans.
cases.vkfft = {
  function(cl) cl.configure {fft = "vkfft"} end,
  function(cl, given) return (cl.fft.fft(given.a:ravel()[{{1, 17}}]:astype "complex64")) end,
}

local function round_trip(extension, choose)
  return {
    function(cl, given) cl.save(given.folder .. "/saved" .. extension, choose(given)) end,
    function(cl, given) return (cl.load(given.folder .. "/saved" .. extension)) end,
  }
end

cases.npy = round_trip(".npy", function(given) return given.pending end)
cases.npz = round_trip(".npz", function(given) return {given = given.a} end)
cases.csv = round_trip(".csv", function(given) return given.a end)
cases.mrc = round_trip(".mrc", function(given) return given.a end)
for _, extension in ipairs {"fits", "fz", "mtx", "npy.gz", "tif", "wav"} do
  cases[extension] = round_trip("." .. extension, function(given) return given.a end)
end
cases.png = round_trip(".png", function(given) return given.bytes end)
cases.jpg = round_trip(".jpg", function(given) return given.bytes end)

cases.factorisations = {
  function(cl, given) return (cl.linalg.svd(given.pending)) end,
  function(cl, given) return (cl.linalg.lstsq(given.a, given.pending)) end,
}

cases.context = {
  function(cl, _, own) own.context = cl.context(cl.devices()[1]) end,
  function(_, given, own) return (given.a:to(own.context)) end,
  function(_, _, own) return own.context.device.name end,
}

-- Lua does not finalize what is made while a state closes.
cases.closing = {
  function(cl)
    local function make() return cl.buffer("late", {context = cl.context()}):read {blocking = false} end
    package.loaded.last = setmetatable({}, {__gc = make})
  end,
}

-- A kernel that is compiled and stored, where the others are read from the disk cache.
cases.compile = {
  function(cl, given) cl.configure {cache_dir = given.new_folder} end,
  function(_, given) return -given.a end,
}

-- Here the module is not open yet, and no array exists.
cases.require = {
  unopened = true,
  function() return require "clua".version end,
  function() return (require "clua".frombytes("ab", "uint8")) end,
}

return cases
