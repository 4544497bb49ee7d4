local cl = require "clua"
local support = require "spec.support"

local same, fails = support.same, support.fails

describe("cl.struct", function()
  local Inner = cl.struct("Inner", {{"flag", "uchar"}, {"at", "float3"}})
  local Outer = cl.struct("Outer", {{"tag", "char"}, {"mass", "double"}, {"parts", Inner, 2}, {"grid", "short", {2, 3}},
    {"id", "unsigned long"}, {"last", "char[3]"}})
  local record = {tag = -3, mass = 0.1, parts = {{flag = 1, at = {1, 2, 3}}, {flag = 255, at = {4, 5, 6.5}}},
    grid = {{1, 2, 3}, {4, 5, -6}}, id = -1, last = {7, 8, 9}}

  it("has the device's layout", function()
    local p = cl.program(Inner.source .. Outer.source .. [[
      kernel void f(global Outer *all, Outer one) {
        int i = get_global_id(0);
        all[i] = one;
        all[i].id = sizeof(Outer);
        all[i].parts[1].at.z += one.grid[1][2] * i + one.last[2];
      }]])
    local all = cl.buffer(2 * Outer.size)
    p.f(2, all, Outer:pack(record))
    assert.equal(Outer.size, Outer:unpack(all:read {size = Outer.size}).id)
    same({{{1, 2, 3}, {4, 5, 15.5}}, {{1, 2, 3}, {4, 5, 9.5}}}, Outer:field(all, "parts.at"))
  end)

  it("unpacks what it packs, with zeros for what is missing", function()
    assert.same(record, Outer:unpack(Outer:pack(record)))
    assert.equal("\7" .. ("\0"):rep(31), Inner:pack {flag = 7})
  end)

  it("gives views that share the buffer's memory", function()
    local whole = cl.buffer(("\0"):rep(3 * Inner.size))
    local flags = Inner:field(whole:sub(Inner.size, 2 * Inner.size), "flag")
    assert.same({"uint8", {2}}, {flags.dtype, flags.shape})
    flags[2] = 9
    assert.equal(9, Inner:unpack(whole:read {offset = 2 * Inner.size}).flag)
    assert.same({0, 2, 3}, Outer:field(whole:sub(0, 0), "grid").shape)
  end)

  it("refuses bad definitions", function()
    fails(function() cl.struct("a b", {{"x", "int"}}) end, "struct:", "'a b'")
    fails(function() cl.struct("float4", {{"x", "int"}}) end, "float4")
    fails(function() cl.struct("S", {}) end, "list")
    fails(function() cl.struct("S", {x = "int"}) end, "list")
    fails(function() cl.struct("S", {{"x", "float32"}}) end, "'x'", "'float32'")
    fails(function() cl.struct("S", {{"x", "bool"}}) end, "'bool'")
    fails(function() cl.struct("S", {{"x", "int"}, {"x", "int"}}) end, "two fields")
    fails(function() cl.struct("S", {{"x", "int", 0}}) end, "length of 0")
    fails(function() cl.struct("S", {{"x", "int", 2^62}}) end, "16777216")
  end)

  it("refuses bad values", function()
    fails(function() Outer:pack {mas = 1} end, "pack:", "'mas'")
    fails(function() Outer:pack {parts = {{}, {flag = 256}}} end, "'parts[2].flag'", "256")
    fails(function() Outer:pack {last = {1, 2}} end, "'last'", "3, got 2")
    fails(function() Outer.pack(record) end, "struct itself")
    fails(function() Inner:unpack "abc" end, "32 bytes, got 3")
    fails(function() Inner:field(cl.buffer(33), "at") end, "33")
    fails(function() Inner:field(cl.buffer(32), "at.x") end, "'at.x'")
    fails(function() Outer:field(cl.buffer(Outer.size), "parts") end, "'parts.flag'")
    fails(function() Inner.size = 1 end, "read-only")
    local S = cl.struct("S", {{"x", "int"}})
    do local _ <close> = S end
    fails(function() return S.size end, "freed")
  end)
end)
