local cl = require "clua"
local support = require "spec.support"

local same, fails = support.same, support.fails

local SOURCE = [[
typedef double real;
typedef unsigned short count;
typedef int2 pair;
typedef struct { char tag; float weight; } record;
enum mode { FAST, EXACT };
#define I get_global_id(0)

kernel void scalars(global real *o, real r, char c, count n, uint u, ulong big, enum mode m, float f) {
  o[0] = r; o[1] = c; o[2] = n; o[3] = u; o[4] = big >> 60; o[5] = m; o[6] = f;
}
kernel void values(global float *o, float3 v, pair p, float2 z, record r) {
  o[0] = v.z; o[1] = p.y; o[2] = z.y; o[3] = r.weight;
}
kernel void add(global float *y, global const float *x, float k) { y[I] += x ? k * x[I] : -1; }
kernel void twice(global float *a, global float *b) { a[I] += 1; b[I] *= 2; }
kernel void pointers(global float4 *q, global float3 *t, global const float2 *z, global const uchar *flags,
                     constant record *any) { t[0] = q[0].xyz * z[0].y + flags[1]; }
kernel void where(global int *o, local int *room) {
  room[get_local_id(0)] = get_global_id(0) + 100 * get_global_id(1);
  barrier(CLK_LOCAL_MEM_FENCE);
  size_t x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1);
  o[y * get_global_size(0) + x] = room[get_local_size(0) - 1 - get_local_id(0)];
}
kernel __attribute__((reqd_work_group_size(2, 1, 1))) void fixed(global int *o) { o[I] = get_group_id(0); }
]]

describe("a launch", function()
  local p
  lazy_setup(function() p = cl.program(SOURCE) end)

  local function floats(n) return cl.frombytes(support.sample(n):tobytes(), "float32") end
  local function launch(kernel, good, position, value)
    local arguments = table.move(good, 1, #good, 1, {})
    arguments[position] = value
    return function() kernel(1, table.unpack(arguments, 1, #good)) end
  end

  it("converts scalars by their declared types, through typedefs", function()
    local good = {cl.empty(7, "float64"), 0.1, -128, 2^16 - 1, 4000000000, -1, true, 3}
    p.scalars(1, table.unpack(good)):wait()
    same({0.1, -128, 65535, 4000000000, 15, 1, 3}, good[1])
    fails(launch(p.scalars, good, 1, cl.empty(7)), "kernel 'scalars'", "'o'", "float64", "float32")
    fails(launch(p.scalars, good, 2, nil), "'r' (real)", "nil")
    fails(launch(p.scalars, good, 2, "0.5"), "'r'", "string")
    fails(launch(p.scalars, good, 2, cl.complex(1, 1)), "'r'", "complex")
    fails(launch(p.scalars, good, 3, 128), "'c'", "128")
    fails(launch(p.scalars, good, 4, 2.5), "'n'", "2.5")
    fails(launch(p.scalars, good, 4, 0 / 0), "'n'", "nan")
    fails(launch(p.scalars, good, 5, -1), "'u'", "-1")
    fails(launch(p.scalars, good, 8, 1e300), "'f'", "1e+300")
    fails(function() p.scalars(1, good[1]) end, "'r'", "missing")
    fails(function() p.fixed(2, cl.empty(2, "int32"), 1) end, "too many")
  end)

  it("takes vectors and structs by value", function()
    local good = {cl.empty(4), {1, 2, 3.5}, cl.array {7, 8}, cl.complex(1, -2), string.pack("<bxxxf", 1, 0.25)}
    p.values(1, table.unpack(good))
    same({3.5, 8, -2, 0.25}, good[1])
    launch(p.values, good, 3, string.pack("<i4i4", 5, 6))()
    assert.equal(6, good[1][2])
    fails(launch(p.values, good, 2, {1, 2, 3, 4}), "'v'", "3 numbers, got 4")
    fails(launch(p.values, good, 2, 1), "'v'")
    fails(launch(p.values, good, 3, {1, 1.5}), "'p'", "1.5")
    fails(launch(p.values, good, 3, {1, "2"}), "'p'", "'2'")
    fails(launch(p.values, good, 5, "short"), "'r' (record)", "8 bytes")
    fails(launch(p.values, good, 5, {}), "'r'", "8 bytes")
  end)

  it("sees any view as contiguous, and writes through it", function()
    local selectors = {{3, 6}, {257, 260}, {1, 8, 2}, {300, 297, -1}, {1, 4}}
    for _, selector in ipairs(selectors) do
      local y, x = floats(300), floats(400)
      local want, source = y:totable(), x:totable()
      for k = 0, 3 do
        local at = selector[1] + k * (selector[3] or 1)
        want[at] = want[at] + 2 * source[at]
      end
      p.add(4, y[{selector}], x[{selector}], 2)
      same(want, y)
    end
  end)

  it("takes rows of one array side by side, and one row twice", function()
    local rows = cl.ones {3, 1024}
    p.twice(1024, rows[1], rows[2])
    p.twice(1024, rows[3], rows[3])
    same({2, 2, 4}, rows[{{}, -1}])
  end)

  it("gives a view that is passed twice one memory", function()
    local a = cl.array {1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0}
    p.twice(4, a[{{1, 8, 2}}], a[{{1, 8, 2}}])
    same({4, 2, 8, 4, 12, 6, 16, 8}, a)
  end)

  it("leaves pending expressions the values they had", function()
    local y = cl.array {1.0, 2.0, 3.0, 4.0}
    local before, pending = y * 2, y * 2
    p.add(4, y, y * 2, 1)
    p.add(4, pending, nil, 0)
    same({3, 6, 9, 12}, y)
    same({2, 4, 6, 8}, before)
    same({1, 3, 5, 7}, pending)
  end)

  it("takes buffers and their parts, and keeps its arguments alive", function()
    local buffer = cl.buffer(string.pack("<fffff", 1, 2, 3, 4, 5))
    do
      local x <close> = cl.array {10.0, 20.0, 30.0, 40.0}
      p.add({global = 4, queue = cl.queue()}, buffer:sub(4, 16), x, 1)
    end
    cl.array {0.0, 0.0, 0.0, 0.0}
    assert.equal(string.pack("<fffff", 1, 12, 23, 34, 45), buffer:read())
  end)

  it("checks an array against what the pointer points at", function()
    local good = {cl.array {1.0, 2.0, 3.0, 4.0}, cl.array {{0.0, 0.0, 0.0, 0.0}}, cl.array {cl.complex(0, 2)},
      cl.array {false, true}, cl.empty(3, "int16")}
    p.pointers(1, table.unpack(good))
    same({3, 5, 7}, {table.unpack(good[2]:totable()[1], 1, 3)})
    fails(launch(p.pointers, good, 1, cl.empty(6)), "'q' (global float4 *)", "multiple of 4")
    fails(launch(p.pointers, good, 1, cl.empty(1):broadcast_to(4)), "'q'", "read-only")
    fails(launch(p.pointers, good, 1, {1, 2, 3, 4}), "'q'", "a table")
    fails(launch(p.pointers, good, 1, io.stdout), "'q'", "FILE")
    fails(launch(p.pointers, good, 2, cl.empty {4, 3}), "'t'", "(4, 3)")
    fails(launch(p.pointers, good, 3, cl.empty(1, "complex128")), "'z'", "complex128")
    fails(launch(p.pointers, good, 4, cl.empty(2, "int8")), "'flags'", "int8")
    fails(launch(p.pointers, good, 4, cl.empty(2, {dtype = "bool", context = cl.context()})), "'flags'", "context")
    local limit = cl.current().device.max_constant_buffer_size
    fails(launch(p.pointers, good, 5, cl.empty(1, "uint8"):broadcast_to(limit + 1)), "'any'", tostring(limit))
    good[1]:free()
    fails(launch(p.pointers, good, 1, good[1]), "'q'", "freed")
  end)

  it("takes groups, offsets and local memory", function()
    local o, room = cl.empty({2, 4}, "int32"), cl.local_memory(8)
    local first = p.where({groups = {2, 2}, group = {2, 1}, offset = {10, 1}}, o, room)
    same({{111, 110, 113, 112}, {211, 210, 213, 212}}, o)
    p.where({global = {4, 2}, group = {2, 1}, wait_for = {first}}, o, room)
    same({{1, 0, 3, 2}, {101, 100, 103, 102}}, o)
    p.fixed(2^3, o)
    same({{0, 0, 1, 1}, {2, 2, 3, 3}}, o)
    assert.is_true(p.fixed(0, cl.empty(0, "int32")):elapsed() >= 0)
  end)

  it("refuses bad sizes", function()
    local o, room = cl.empty(8, "int32"), cl.local_memory(8)
    for size, text in pairs {
      [-1] = "-1", [1.5] = "1.5", [{1, 1, 1, 1}] = "4 dimensions", [{}] = "global", [o] = "an array", [2^50] = "2^40",
      [{global = 8, group = 3}] = "3 does not divide", [{global = 8, group = {2, 2}}] = "dimensions",
      [{global = 8, group = 0}] = "at least 1", [{global = 2^20, group = 2^20}] = "1048576", [{groups = 2}] = "group",
      [{global = 8, groups = 2, group = 4}] = "either", [{global = 8, size = 2}] = "'size'", [{8, group = 2}] = "list",
      [{groups = 2^62, group = 8}] = "2^40",
    } do
      fails(function() p.where(size, o, room) end, text)
    end
    fails(function() p.fixed({global = 8, group = 4}, o) end, "{2, 1, 1}")
    fails(function() p.where(1, o, 8) end, "'room'", "local_memory")
    fails(function() p.where(1, o, cl.local_memory(2^40)) end, "local memory")
    fails(function() cl.local_memory(0) end, "at least 1")
  end)

  it("takes more arguments than usual", function()
    local names, values, out = {}, {}, cl.empty(1, "int32")
    for k = 1, 40 do names[k], values[k] = "v" .. k, k end
    local source = "kernel void f(global int *o, int %s) { *o = %s; }"
    cl.program(source:format(table.concat(names, ", int "), table.concat(names, " + "))).f(1, out, table.unpack(values))
    assert.equal(820, out:item())
  end)

  it("checks images and samplers, through typedefs too", function()
    local copy = cl.program [[
      typedef read_only image2d_t picture;
      typedef sampler_t reader;
      kernel void copy(picture from, reader s, write_only image2d_t to) {
        write_imagef(to, (int2)(0, 0), read_imagef(from, s, (int2)(5, 0)));
      }]].copy
    local pixels = cl.array {{1.0, 2.0}}
    local good = {cl.image(pixels), cl.sampler(), cl.image(pixels)}
    copy(1, table.unpack(good))
    same({{2, 2}}, good[3]:toarray())
    fails(launch(copy, good, 1, pixels), "'from'", "an image")
    fails(launch(copy, good, 1, cl.image(pixels[1])), "'from'", "2-D", "1-D")
    fails(launch(copy, good, 1, cl.image(pixels, {access = "w"})), "'from'", "'w'")
    fails(launch(copy, good, 2, 0), "'s'", "a sampler")
    fails(launch(copy, good, 3, cl.image(pixels, {access = "r"})), "'to'", "'r'")
  end)
end)
