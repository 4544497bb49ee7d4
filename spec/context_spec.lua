local cl = require "clua"
local support = require "spec.support"
local fails, quote = support.fails, support.quote

local function run(script, environment)
  return support.shell(("%s timeout 60 clua -e %s"):format(environment or "", quote(script)))
end

describe("devices", function()
  local device = cl.current().device

  it("have clGetDeviceInfo's fields", function()
    assert.is_true(#device.name > 0 and #device.platform > 0 and device.available)
    assert.matches("^OpenCL %d", device.version)
    assert.equal(device.max_work_item_dimensions, #device.max_work_item_sizes)
    assert.is_true(device.global_mem_size >= device.max_mem_alloc_size and device.max_compute_units >= 1)
    assert.is_nil(device.no_such_field)
    fails(function() device.name = "mine" end, "read-only")
  end)

  it("are listed by type", function()
    local found = false
    for _, other in ipairs(cl.devices {type = device.type}) do found = found or other == device end
    assert.is_true(found)
    fails(function() cl.devices {type = "abacus"} end, "abacus", "gpu")
  end)

  it("are picked by kind, number or part of a name", function()
    assert.equal(device.type, cl.context(device.type).device.type)
    assert.equal(cl.devices()[1], cl.context(1).device)
    assert.equal(device.name, cl.context(device.name:sub(2):upper()).device.name)
    fails(function() cl.context "abacus" end, "no device matches 'abacus'", device.name)
    fails(function() cl.context(0) end, "no device matches '0'")
    fails(function() cl.context {} end, "a table")
  end)

  it("divide into sub-devices", function()
    fails(function() device:partition(100000) end, "100000 parts")
    fails(function() device:partition(0) end, "0 parts")
    if device.partition_max_sub_devices < 2 then return end
    local parts = device:partition(2)
    assert.equal(2, #parts)
    for _, part in ipairs(parts) do
      local context = cl.context(part)
      assert.equal(device, part.parent_device)
      assert.equal(device.max_compute_units // 2, context.device.max_compute_units)
      assert.equal(7, (cl.array({3, 4}, {context = context}) + 4)[1])
    end
  end)

  it("that are missing come with advice", function()
    local folder <close> = support.folder()
    support.write(folder.path .. "/libnvidia-opencl.so.1", "")
    local environment = ("OCL_ICD_VENDORS=%s LD_LIBRARY_PATH=%s"):format(quote(folder.path), quote(folder.path))
    local output, status = run("print(#cl.devices()) cl.current()", environment .. " OCL_ICD_FILENAMES=")
    assert.equal(1, status)
    assert.matches("^0\n", output)
    assert.matches("apt install pocl-opencl-icd", output, 1, true)
    assert.matches(folder.path .. "/libnvidia-opencl.so.1' | sudo tee /etc/OpenCL/vendors/nvidia.icd", output, 1, true)
  end)
end)

describe("contexts", function()
  it("are one object each, and can be made current", function()
    local first, second = cl.current(), cl.context()
    assert.equal(first, cl.use(second))
    local there = cl.empty(1)
    assert.equal(second, cl.use(first))
    assert.equal(second, there.context)
    assert.equal(first.queue, first.queue)
    assert.not_equal(first.queue, second.queue)
    fails(function() cl.use(first.device) end, "expected a context")
  end)

  it("outlive their handle while an array needs them", function()
    local context = cl.context()
    local a = cl.array({1, 2}, {context = context})
    context:free()
    fails(function() context:finish() end, "freed")
    a.context:finish()
    support.same({1, 2}, a)
  end)

  it("start no driver until one is needed", function()
    local output = run [[cl.configure{eager = true} cl.sync() cl.stats() cl.sampler()
      print(io.open("/proc/self/maps"):read("a"):find "pocl")]]
    assert.equal("nil\n", output)
  end)
end)

describe("settings", function()
  it("refuse bad values, and then change nothing", function()
    fails(function() cl.configure {memory_limit = "1K", tuning = "fast"} end, "tuning", "'fast'")
    assert.equal(4096, cl.buffer(4096).size)
    fails(function() cl.configure {memory_limit = "12 parsecs"} end, "memory_limit", "512M")
    fails(function() cl.configure {memory_limit = -1} end, "memory_limit", "-1")
    fails(function() cl.configure {eager = "yes"} end, "true or false")
    fails(function() cl.configure {device = "abacus"} end, "no device matches")
    fails(function() cl.configure {colour = 1} end, "colour")
  end)

  it("come from the environment", function()
    assert.matches("memory_limit of 1572864", run("cl.buffer(1 << 21)", "CLUA_MEMORY_LIMIT=1.5M"))
    assert.matches("CLUA_TUNING must be auto, cpu or gpu; got 'tpu'", run("cl.current()", "CLUA_TUNING=tpu"))
    assert.matches("no device matches 'abacus'", run("cl.current()", "CLUA_DEVICE=abacus"))
  end)

  it("keep the current context when they name its device", function()
    local before = cl.current()
    cl.configure {device = before.device.name}
    cl.configure {device = os.getenv "CLUA_DEVICE" or ""}
    assert.equal(before, cl.current())
  end)
end)

describe("cl.timeit", function()
  it("runs what the function returns, after a call to warm up", function()
    local a, calls, seconds = cl.array {1.5}, 0, nil
    local moved = support.cost(function()
      seconds = cl.timeit(function()
        calls = calls + 1
        return "ignored", {a + 4}
      end)
    end)
    assert.is_true(seconds > 0 and calls >= 6 and calls <= 1001)
    assert.equal(calls, moved.launches)
    fails(function() cl.timeit(a) end, "timeit: expected a function")
  end)
end)
