local cl = require "clua"
local lfs = require "lfs"
local scratch = require "spec.scratch"
local support = require "spec.support"
local fails, quote = support.fails, support.quote

local PRELOAD = support.preloading "./guard.so"

describe("misuse of every function, method, field and operator", function()
  local folder, root = scratch.folder(), lfs.currentdir()
  setup(function()
    local command = "cc -shared -fPIC -pthread $(pkg-config --cflags lua5.4) %s -o guard.so"
    assert.same({"", 0}, {folder:shell(command:format(quote(root .. "/spec/misuse/guard.c")))})
  end)

  -- Without a simulator nothing is compiled. Oclgrind compiles quickly, and reports any access out of bounds.
  local function sweep(seed, steps, simulator)
    local command = "LUA_PATH=%s %s clua %s ./guard.so %d %d %s >/dev/null"
    local output, status = folder:shell(command:format(quote(root .. "/?.lua"), simulator or PRELOAD,
      quote(root .. "/spec/misuse/sweep.lua"), seed, steps, simulator ~= nil))
    assert.equal(0, status, output .. "in " .. folder:read "call":match "[^\n]*")
    local summary = "^%d+ calls of (%d+) targets, of which (%d+) accepted some\n$"
    local targets, working = output:gsub("[^\n]* generated%.\n", ""):match(summary)
    assert.is_true(targets ~= nil and working / targets > 0.8, output)
  end

  it("is a clear error at the caller's line", function() sweep(1, 300) end)

  if os.getenv "CLUA_LONG_TESTS" then
    it("is that in a longer search", function() sweep(2, 1500) end)
    it("is that where its kernels run too", function() sweep(3, 60, support.oclgrind) end)
  end
end)

describe("a mistake that could pass unseen is refused:", function()
  local a = cl.array {{1.5, 2}, {3, 4}}

  it("an option inside a list", function()
    fails(function() cl.array {1, 2, dtype = "int8"} end, "array: expected a list", "'dtype'")
    fails(function() cl.concatenate {a, a, axis = 2} end, "concatenate: the arrays must be a list", "'axis'")
    fails(function() return a[{{1, 2, step = 2}}] end, "a range is", "'step'")
    fails(function() a:quantile {0.5, axis = 1} end, "q must be a list", "'axis'")
    fails(function() a:pad {{1, 1}, mode = "wrap"} end, "width must be a list", "'mode'")
    fails(function() cl.ndimage.gaussian_filter(a, {1, 1, mode = "wrap"}) end, "sigma must be a list", "'mode'")
    assert.same({4, 2}, cl.concatenate(table.pack(a, a)).shape)
  end)

  it("a table that poses as an array, or as an endless list", function()
    fails(function() cl.ravel(setmetatable({x = 1}, {__metatable = "clua.array"})) end, "ravel: expected a list")
    fails(function() cl.stack(setmetatable({}, {__len = function() return math.maxinteger end})) end, "no arrays")
  end)
end)

describe("a huge argument", function()
  it("is refused by its shape, before it is downloaded", function()
    local a, rows = cl.array {1.5, 2}, cl.empty {1 << 30, 0}
    fails(function() cl.ndimage.gaussian_filter(a, rows) end, "sigma has shape (1073741824, 0), for 1 axes")
    fails(function() cl.ndimage.affine_transform(a, rows) end, "a matrix of shape (1073741824, 0)")
  end)

  it("is refused by the device, before the host takes memory to save it", function()
    local folder <close> = support.folder()
    fails(function() cl.save(folder.path .. "/a.npy", cl.zeros(1 << 40)) end, "out of device memory")
  end)

  it("does not overflow the stack of cl.timeit", function()
    local chain = {cl.array {1.5}}
    for _ = 1, 300000 do chain = {chain} end
    assert.is_true(cl.timeit(function() return chain end) > 0)
  end)
end)
