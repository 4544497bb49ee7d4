-- usage: shimmed spec/faults/sharing.lua
-- Hands over a GL buffer on a driver that seems to share with GL, and checks the order of clua's calls.
local cl = require "clua"
local sharing = require "sharing"
local shim = require "shim"

local WATCHED = {
  glFinish = "glFinish", clCreateFromGLBuffer = "create", clEnqueueAcquireGLObjects = "acquire", clFinish = "clFinish",
  clEnqueueNDRangeKernel = "kernel", clEnqueueReleaseGLObjects = "release", clEnqueueBarrierWithWaitList = "barrier",
  clEnqueueReadBuffer = "read", clEnqueueWriteBuffer = "write", clEnqueueCopyBuffer = "copy",
}

local function expect(want, body, ...)
  sharing.calls()
  local result, seen = body(...), {}
  for _, call in ipairs(sharing.calls()) do seen[#seen + 1] = WATCHED[call] end
  assert(table.concat(seen, " ") == want, ("the calls were '%s', not '%s'"):format(table.concat(seen, " "), want))
  return result
end

local function refuses(text, ...)
  local ok, message = pcall(...)
  assert(not ok and message:find(text, 1, true), message)
end

local add = cl.program "kernel void add(global float *a) { a[get_global_id(0)] += 1; }".add
local a = expect("create", sharing.push, 16, 4)
for frame = 1, 2 do
  expect("glFinish acquire kernel kernel release clFinish", function()
    sharing.acquire(a)
    add(4, a)
    add(4, a)
    sharing.release(a)
  end)
  a:assign {-1, -1, -1, -1} -- which must not reach the buffer
  sharing.acquire(a)
  assert(a[4] == 2 * frame)
  sharing.release(a)
end

-- The release follows a kernel on another queue.
local queue = cl.queue()
sharing.acquire(a)
add({global = 4, queue = queue}, a)
expect("barrier release clFinish", sharing.release, a)

refuses("is not acquired", sharing.release, a)
sharing.acquire(a)
refuses("acquired already", sharing.acquire, a)
refuses("takes 20 bytes, and the GL buffer has 16", sharing.push, 16, 5)
refuses("an array that clua_pushglbuffer gave", sharing.acquire, cl.empty(4))
sharing.release(a)

-- A failed call leaves the buffer with one side or the other, and the next frame works.
for call = 1, 6 do
  shim.plan("opencl", call, math.maxinteger)
  if not shim.try(sharing.acquire, a) then sharing.acquire(a) end
  if not shim.try(sharing.release, a) then pcall(sharing.release, a) end
  expect("glFinish acquire", sharing.acquire, a)
  assert(a[1] == 5)
  sharing.release(a)
end

-- An array that is dropped while it is acquired gives the buffer back.
sharing.acquire(a)
expect("release clFinish", function()
  a = nil
  collectgarbage()
  collectgarbage()
end)
assert(shim.held "clCreateFromGLBuffer" == 0)
