local lfs = require "lfs"
local support = require "spec.support"
local quote = support.quote

local function run(script, environment)
  return support.shell(("%s timeout 60 clua -e %s"):format(environment or "", quote(script)))
end

describe("the process", function()
  local busy = [[local a = cl.empty(1 << 16) local spin = cl.program("kernel void spin(global float *x) {"
    .. "for (int k = 0; k < 100; k++) x[get_global_id(0)] *= 0.5f; }").spin
    for _ = 1, 20 do spin({global = a.size, queue = cl.queue()}, a) end
    local reading = a.buffer:read{blocking = false} ]]

  it("exits silently with work in flight", function()
    for ending, want in pairs {[""] = 0, ["os.exit(3)"] = 3, ["os.exit(4, true)"] = 4} do
      assert.same({"", want}, {run(busy .. ending, "POCL_KERNEL_CACHE=0 CLUA_CACHE_DIR=off")})
    end
  end)

  it("says only the error that ends it, with work in flight", function()
    for _, program in ipairs {"clua", "lua5.4 -l cl=clua"} do
      local output, status = support.shell(("%s -e %s"):format(program, quote(busy .. "error('mine', 0)")))
      assert.matches("^[%w.]+: mine\nstack traceback:\n$", (output:gsub("\t[^\n]*\n", "")))
      assert.equal(1, status)
    end
  end)

  it("exits silently from a coroutine or a finalizer, and after a transform by each engine", function()
    local transforms = [[for _, engine in ipairs {"auto", "clfft"} do
      cl.configure {fft = engine} kept = cl.fft.fft(cl.array({1, 2, 3, 4}, "complex64")) end ]]
    for _, ending in ipairs {transforms, transforms .. "os.exit(0)", "coroutine.wrap(os.exit)(0, true)",
      "setmetatable({}, {__gc = function() os.exit(0) end}) collectgarbage()"} do
      assert.same({"", 0}, {run(busy .. ending)})
    end
  end)

  it("lets a finalizer that runs at exit use objects that are gone, or make new ones", function()
    local script = [[last = setmetatable({}, {__gc = function()
        print(pcall(function() return a[1] end))
        pcall(function() return cl.array {1, 2}:totable(), cl.buffer "abc":read() end)
      end})
      a = cl.array {1.5}]]
    local output, status = run(script)
    assert.matches("^false\t[^\n]* has been freed\n$", output)
    assert.equal(0, status)
  end)

  it("gives the same under a locale with a decimal comma", function()
    local folder <close> = support.folder()
    assert.same({"", 0}, {support.shell("localedef -i de_DE -f ISO-8859-1 " .. quote(folder.path .. "/de_DE"))})
    local script = quote(lfs.currentdir() .. "/spec/numerals.lua")
    local function under(locale)
      local command = "cd %s && LOCPATH=$PWD CLUA_CACHE_DIR=off clua %s %s"
      return {support.shell(command:format(quote(folder.path), script, locale))}
    end
    local plain = under "C"
    assert.equal(0, plain[2], plain[1])
    assert.same(plain, under "de_DE")
  end)

  describe("that forks", function()
    local folder = support.folder()
    local prelude = ("local fork = package.loadlib(%q, 'fork_and_wait') "):format(folder.path .. "/fork.so")
    setup(function()
      local command = "cc -shared -fPIC $(pkg-config --cflags lua5.4) spec/fork.c -o %s/fork.so"
      assert.same({"", 0}, {support.shell(command:format(quote(folder.path)))})
    end)
    teardown(function() local _ <close> = folder end)

    it("before the first use works on both sides", function()
      assert.equal("child\n0\n", run(prelude .. "print(cl.buffer(tostring(fork() or 'child')):read())"))
    end)

    it("later gets errors in the child, which still ends cleanly", function()
      local output = run(prelude .. [[
        local b, q, a = cl.buffer("abc"), cl.queue(), cl.array{1.5}
        local e, image = b:read{blocking = false, queue = q}, cl.image(a)
        local status = fork()
        if status then print(status, b:read()) return end
        for _, use in ipairs{cl.sync, cl.devices, cl.context, cl.queue, function() return b:read() end,
            function() return cl.buffer(1) end, function() e:wait() end, function() return (a + 1):item() end,
            function() image:toarray() end, function() cl.program "kernel void f() {}" end} do
          assert(select(2, pcall(use)):find "forked")
        end]], "LSAN_OPTIONS=detect_leaks=0") -- the child cannot release anything
      assert.equal("0\tabc\n", output)
    end)
  end)
end)
