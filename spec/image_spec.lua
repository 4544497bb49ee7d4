local cl = require "clua"
local support = require "spec.support"
local fails, same = support.fails, support.same

describe("images", function()
  local program = cl.program [[
    kernel void at1(global float4 *out, read_only image1d_t image, sampler_t sampler, float x) {
      *out = read_imagef(image, sampler, x);
    }
    kernel void at2(global float4 *out, read_only image2d_t image, sampler_t sampler, float2 at) {
      *out = read_imagef(image, sampler, at);
    }
    kernel void at3(global float4 *out, read_only image3d_t image, sampler_t sampler, float4 at) {
      *out = read_imagef(image, sampler, at);
    }
    kernel void whole(global int4 *out, read_only image2d_t image) { *out = read_imagei(image, (int2)(0)); }
    kernel void paint(write_only image2d_t image, float4 colour) { write_imagef(image, (int2)(1, 0), colour); }]]

  local function look(kernel, image, at, sampler)
    local out = cl.empty(4)
    program[kernel](1, out, image, cl.sampler(sampler), at)
    return out
  end

  it("give back what they were made from", function()
    for _, dtype in ipairs {"int8", "int16", "int32", "uint8", "uint16", "uint32", "float16", "float32"} do
      for _, shape in ipairs {{5}, {3, 5}, {2, 3, 5}} do
        local a = support.sample(shape, dtype)
        local back = cl.image(a):toarray()
        assert.equal(dtype, back.dtype)
        same(a, back)
      end
    end
    for channels = 1, 4 do
      local a = support.sample {2, 3, 5, channels}
      local image = cl.image(a, {channels = channels})
      assert.same({5, 3, 2, channels}, {image.width, image.height, image.depth, image.channels})
      same(a, image:toarray())
    end
  end)

  it("copy their array, which may be any view", function()
    local a = cl.array {{1.0, 2.0}, {3.0, 4.0}}
    local plain, turned, row = cl.image(a), cl.image(a.T), cl.image(a[2])
    a:assign {{0, 0}, {0, 0}}
    same({{1, 2}, {3, 4}}, plain:toarray())
    same({{1, 3}, {2, 4}}, turned:toarray())
    same({3, 4}, row:toarray())
  end)

  it("start as zeros, and take assignments", function()
    local image = cl.image {shape = {1, 2, 3}, channels = 3}
    same({{{0, 0, 0}, {0, 0, 0}}}, image:toarray())
    same({{{1, 2, 3}, {1, 2, 3}}}, image:assign({1, 2, 3}):toarray())
    fails(function() image:assign(cl.empty(5)) end, "(5)")
  end)

  it("read missing colours as 0 and a missing alpha as 1", function()
    local wanted = {{0.2, 0, 0, 1}, {0.2, 0.4, 0, 1}, {0.2, 0.4, 0.6, 1}, {0.2, 0.4, 0.6, 0.8}}
    for channels, want in ipairs(wanted) do
      local pixel = {table.unpack({51, 102, 153, 204}, 1, channels)}
      local image = cl.image(cl.array({{pixel}}, "uint8"), {channels = channels, normalized = true})
      same(want, look("at2", image, {0.5, 0.5}), 1e-6)
    end
    local out = cl.empty(4, "int32")
    program.whole(1, out, cl.image(cl.array({{{-5, 6}}}, "int32"), {channels = 2}))
    same({-5, 6, 0, 1}, out)
  end)

  it("drop what a kernel writes to missing channels", function()
    local image = cl.image {shape = {1, 2, 2}, channels = 2}
    program.paint(1, image, {5, 6, 7, 8})
    same({5, 6, 0, 1}, look("at2", image, {1.5, 0.5}))
    same({{{0, 0}, {5, 6}}}, image:toarray())
  end)

  it("are sampled in every address mode", function()
    local row = cl.array {10.0, 20.0, 30.0, 40.0}
    local beyond = {clamp = 0, clamp_to_edge = 40, ["repeat"] = 20, mirrored_repeat = 30}
    for address, want in pairs(beyond) do
      local sampler = {address = address, normalized = true}
      assert.equal(want, look("at1", cl.image(row), 1.375, sampler)[1])
      assert.equal(want, look("at2", cl.image(row:reshape {1, 4}), {1.375, 0.5}, sampler)[1])
    end
    assert.equal(30, look("at1", cl.image(row), 2.5, {address = "none"})[1])
  end)

  it("are filtered in 1 to 3 dimensions", function()
    local cube, linear = cl.array {{{0.0, 1.0}, {2.0, 3.0}}, {{4.0, 5.0}, {6.0, 7.0}}}, {filter = "linear"}
    same(0.25, look("at1", cl.image(cube[1][1]), 0.75, linear)[1], 0.01)
    same(1.25, look("at2", cl.image(cube[1]), {0.75, 1}, linear)[1], 0.01)
    same(4.25, look("at3", cl.image(cube), {0.75, 1, 1.25, 0}, linear)[1], 0.01)
  end)

  it("count as device memory", function()
    collectgarbage()
    local before = cl.stats().live_bytes
    local image = cl.image {shape = {16, 16}}
    assert.equal(before + 1024, cl.stats().live_bytes)
    image:free()
    assert.equal(before, cl.stats().live_bytes)
    fails(function() return image.width end, "freed")
  end)

  it("take a nested table as they take an array", function()
    local rows = {{0.5, 1}, {2, 3}, {4, 5}}
    local image = cl.image(rows, {channels = 2})
    assert.same({3, 1, 2}, {image.width, image.height, image.channels})
    assert.same(rows, image:toarray():totable())
  end)

  it("refuse misuse with the values", function()
    fails(function() cl.image(cl.empty(3, "int64")) end, "int64", "astype")
    fails(function() cl.image(cl.empty(3, "int32"), {normalized = true}) end, "normalized", "int32")
    fails(function() cl.image(cl.empty {2, 2, 3}, {channels = 4}) end, "channels = 4", "(2, 2, 3)")
    fails(function() cl.image(cl.empty {2, 5}, {channels = 5}) end, "1 to 4", "5")
    fails(function() cl.image(cl.empty {2, 2, 2, 2}) end, "1 to 3 axes", "(2, 2, 2, 2)")
    fails(function() cl.image {shape = {0, 3}} end, "height", "got 0")
    fails(function() cl.image {shape = {1, 1 << 30}} end, "width", "1073741824")
    fails(function() cl.image {dtype = "uint8"} end, "expected an array")
    fails(function() cl.sampler {address = "repeat"} end, "normalized = true")
    fails(function() cl.sampler {filter = "cubic"} end, "'cubic'", "linear")
  end)
end)
