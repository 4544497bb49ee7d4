-- Windows and GL buffers, on a virtual display with Mesa.
local lfs = require "lfs"
local scratch = require "spec.scratch"
local support = require "spec.support"
local fails, quote = support.fails, support.quote

local folder, root = scratch.folder(), lfs.currentdir()
local build = support.shell('dirname "$(command -v clua)"'):gsub("\n", "")

local function source(path) return quote(root .. "/" .. path) end

local function run(command)
  local output, status = folder:shell(command)
  assert.equal(0, status, output)
  return output
end

local function on_display(command) return run(support.on_display(command)) end

local function build_host(path, name)
  run(("cc -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=120 -I%s %s -o %s -L%s -Wl,-rpath,%s -lclua %s"):format(
    source "bindings", source(path), name, quote(build), quote(build),
    "$(pkg-config --cflags --libs lua5.4 OpenCL glfw3 gl)"))
end

describe("clua.window", function()
  it("shows pictures and points until it is closed", function()
    run(("cc %s -o manager -lX11"):format(source "spec/display/manager.c"))
    assert.equal("", on_display("lua5.4 " .. source "spec/display/watch.lua"))
  end)

  it("says when there is no display", function()
    local output = folder:shell [[env -u DISPLAY -u WAYLAND_DISPLAY clua -e 'require "clua.window".open()']]
    assert.matches(":1: open: there is no display for a window (", output, 1, true)
  end)

  it("checks its options first", function()
    local open = require "clua.window".open
    fails(function() open {width = 0} end, "open: width must be at least 1")
    fails(function() open {height = 1e6} end, "height must be at most 8192")
    fails(function() open {title = 1} end, "title must be a string")
  end)

  it("leaves GLFW and OpenGL out of the library", function()
    local needed = run("readelf -d " .. quote(build .. "/libclua.so"))
    assert.matches("libOpenCL", needed)
    assert.is_nil(needed:find "libglfw" or needed:find "libGL")
  end)
end)

describe("a host's GL buffer", function()
  it("is copied where OpenCL does not share it", function()
    build_host("spec/display/gl_host.c", "gl_host")
    assert.equal("", on_display "./gl_host")
  end)

  it("is acquired before kernels and released after them, where it does", function()
    assert.equal("", run("shimmed " .. source "spec/faults/sharing.lua"))
  end)

  it("holds the particles that the example draws", function()
    build_host("examples/embed/particles.c", "particles")
    local output = on_display(("./particles %s 3"):format(source "examples/embed/particles.lua"))
    local lit = tonumber(output:match "^3 frames, %a+, (%d+) pixels lit\n$")
    assert.is_true(lit > 15000 and lit <= 20000, output)
  end)
end)
