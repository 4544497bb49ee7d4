-- Devices that are not at hand, through spec/pretend.c, and the advice on getting one.
local scratch = require "spec.scratch"
local support = require "spec.support"
local quote = support.quote

describe("another device", function()
  local folder = scratch.folder()

  setup(function()
    assert.same({"", 0}, {support.shell("cc -shared -fPIC spec/pretend.c -o " .. folder:path "pretend.so")})
  end)

  local function run(environment, script)
    local preload = support.preloading(folder:path "pretend.so")
    local arguments = script and "-e " .. quote(script) or "--devices"
    return (support.shell(("%s %s clua %s"):format(preload, environment, arguments)))
  end

  it("that clua cannot use is refused by name", function()
    local name = run("", "io.write(cl.current().device.name)")
    for environment, reason in pairs {
      ["PRETEND_VERSION='OpenCL 1.1 Mesa'"] = "it has OpenCL 1.1, and clua needs 1.2",
      ["PRETEND_COMPILER=0"] = "its driver has no compiler",
      ["PRETEND_LITTLE_ENDIAN=0"] = "its memory is big-endian",
    } do
      assert.matches(("cannot use the device '%s': %s"):format(name, reason), run(environment, "cl.zeros(1)"), 1, true)
      assert.matches("it cannot be used: " .. reason, run(environment), 1, true)
    end
  end)

  it("with other extensions has its own entries in the disk cache", function()
    local cache = ("CLUA_CACHE_DIR=%s/cache "):format(folder.root.path)
    local script = "cl.program 'kernel void f(global int *a) { *a = 1; }' io.write(cl.stats().compiles)"
    assert.same({"1", "0", "1"}, {run(cache, script), run(cache, script), run(cache .. "PRETEND_EXTENSIONS=x", script)})
  end)

  local WORK = [[
    local a = (cl.range(9000) * 7 % 9000):eval()
    local counts = (a % 3):bincount()
    local spectrum = cl.fft.fft(cl.ones(4099))
    local ones = cl.ones {160, 170}:eval()
    print(a:sum(), a:sort()[4501], a[a:lt(10)].size, counts[2],
          cl.allclose(spectrum[{{1, 2}}], {4099, 0}, {atol = 0.01}),
          ones:matmul(ones.T)[{3, 4}], cl.ndimage.correlate(ones, cl.ones {3, 3})[{5, 5}])]]
  local DONE = "40495500\t4500\t10\t3000\ttrue\t170.0\t9.0\n"

  it("works with groups of 32 and 16 KiB of local memory", function()
    local small = "POCL_MAX_WORK_GROUP_SIZE=32 PRETEND_LOCAL_MEMORY=16384 CLUA_TUNING=gpu"
    assert.equal(DONE, run(small, WORK))
  end)

  it("works where kernels allow smaller groups than the device", function()
    local script = [[
      local a = cl.array {3, 1, 2}
      if SORT_FIRST then io.write(a:sort()[1], " ") end
      io.write(cl.ndimage.correlate(a, {1, 1})[3], " ", (a + 1):sum(), " ", a:sort()[3], "\n")
      print(pcall(cl.program "kernel void f(global int *a) {}".f, {global = 128, group = 128}, cl.zeros(1, "int32")))]]
    local limited = "PRETEND_KERNEL_GROUP=64 CLUA_TUNING=gpu"
    assert.matches("^3 9 3\nfalse.*group of 128 work%-items is more than the 64 that", run(limited, script))
    assert.matches("^1 3 9 3\n", run(limited, "SORT_FIRST = true " .. script))
  end)

  it("does without the libraries where their kernels allow too small a group", function()
    local script = [[
      local ones = cl.ones {160, 170}:eval()
      io.write(cl.fft.fft(cl.ones(4096)):real()[1], " ", ones:matmul(ones.T)[{3, 4}])]]
    assert.matches("4096 170$", run("PRETEND_KERNEL_GROUP=32 CLUA_TUNING=gpu", script))
  end)

  it("gets buffers at its own alignment", function()
    local script = [[
      local arrays = {}
      for k = 1, 3 do arrays[k] = cl.empty(1 << 21, "int32") end
      cl.program "kernel void f(global int *a) { *a = 5; }".f(1, arrays[3][{{65, 70}}])
      io.write(arrays[3][65])]]
    assert.equal("5", run("PRETEND_ALIGNMENT=1024", script))
  end)

  it("on which an FFT library is wrong gets another engine", function()
    local script = "io.write(tostring(cl.allclose(cl.fft.fft {1, 2, 3, 4}:real(), {10, -2, -2, -2})))"
    assert.equal("true", run("PRETEND_IDLE=fft_fwd CLUA_FFT=clfft", script))
    assert.equal("true", run("PRETEND_IDLE=VkFFT CLUA_TUNING=gpu", script))
  end)

  it("gets only the PTX that its compute capability has", function()
    local script = "io.write(cl.explain(cl.tanh(cl.empty(8))))"
    local nvidia = "PRETEND_PLATFORM='NVIDIA CUDA' CLUA_TUNING=gpu PRETEND_CAPABILITY="
    assert.matches("asm(", run(nvidia .. 52, script), 1, true)
    assert.not_matches("asm(", run(nvidia .. 35, script), 1, true)
  end)

  it("that is a GPU leaves nothing to advise", function()
    folder:write("libamdocl64.so", "")
    local library = ("LD_LIBRARY_PATH=%s:$LD_LIBRARY_PATH "):format(folder.root.path)
    assert.matches("AMD's OpenCL library is installed", run(library .. "PRETEND_TYPE=2"), 1, true)
    assert.not_matches("library is installed", run(library .. "PRETEND_TYPE=4"), 1, true)
  end)

  it("that is missing has its cause named", function()
    local unwritable = "env -u POCL_CACHE_DIR -u XDG_CACHE_HOME HOME=/dev/null/home OCL_ICD_VENDORS=pocl.icd"
    local advice = run(unwritable)
    assert.matches("HOME puts under '/dev/null/home'. If it cannot, set POCL_CACHE_DIR", advice, 1, true)
    assert.not_matches("apt install", advice, 1, true)
    assert.matches("RUSTICL_ENABLE", run("PRETEND_PLATFORM=rusticl " .. unwritable), 1, true)
    local empty = folder.root.path
    assert.matches(("OCL_ICD_VENDORS is '%s'"):format(empty), run("OCL_ICD_VENDORS=" .. empty), 1, true)
  end)
end)
