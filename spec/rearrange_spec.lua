local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local function grid() return cl.array {{1, 2, 3}, {4, 5, 6}} end

describe("rearranging", function()
  it("ravels as a view and flattens as a copy", function()
    local a = grid()
    a:ravel()[2], a:flatten()[3] = 0, 0
    same({{1, 0, 3}, {4, 5, 6}}, a)
    same({1, 4, 0, 5, 3, 6}, a.T:ravel())
  end)

  it("flips", function()
    local a = grid()
    same({{6, 5, 4}, {3, 2, 1}}, a:flip())
    same({{3, 2, 1}, {6, 5, 4}}, a:flip(-1))
    assert.same({0, 2}, cl.empty {0, 2}:flip().shape)
    a:flip {axis = {1}}[{1, 1}] = 0
    assert.equal(0, a[{2, 1}])
  end)

  it("adds, drops and moves axes", function()
    local a = sample {2, 1, 3, 1}
    assert.same({2, 3}, a:squeeze().shape)
    assert.same({2, 1, 3}, a:squeeze(-1).shape)
    assert.same({1, 2, 1, 3, 1, 1}, a:expand_dims {-1, 1}.shape)
    assert.same({1, 3, 1, 2}, a:moveaxis(1, -1).shape)
    assert.same(a:transpose {3, 2, 4, 1}.strides, a:moveaxis({1, 3}, {4, 1}).strides)
    fails(function() a:squeeze(1) end, "squeeze: axis 1 of shape (2, 1, 3, 1) does not have length 1")
    fails(function() a:expand_dims(6) end, "axis 6 is out of range")
    fails(function() a:moveaxis({1, 2}, 1) end, "source names 2 axes")
  end)

  it("views diagonals", function()
    local a = grid()
    same({2, 6}, a:diagonal {offset = 1})
    same({4}, a:diagonal {offset = -1})
    same({}, a:diagonal {offset = 9})
    same({{1, 7}, {2, 8}}, cl.array {{{1, 2}, {3, 4}}, {{5, 6}, {7, 8}}}:diagonal())
    a:diagonal():fill(0)
    same({{0, 2, 3}, {4, 0, 6}}, a)
    fails(function() a[1]:diagonal() end, "at least 2 axes")
  end)

  it("views the parts of complex numbers", function()
    local z = cl.array {cl.complex(1, 2), cl.complex(3, 4)}
    same({4, 2}, z:flip():imag())
    z:real()[2] = 9
    same({cl.complex(1, 2), cl.complex(9, 4)}, z)
    same({{1, 2, 3}, {4, 5, 6}}, grid():real())
    same({{0, 0, 0}, {0, 0, 0}}, grid():imag())
  end)

  it("views bytes as another dtype", function()
    local bytes = cl.array({{1, 0, 2, 0}, {3, 0, 0, 1}}, "uint8")
    same({{1, 2}, {3, 256}}, bytes:view "uint16")
    same({{2}, {256}}, bytes[{{}, {3, 4}}]:view "uint16")
    same(bytes, bytes:view "int32":view "uint8")
    same({0x3F800000}, cl.array {1.0}:view "uint32")
    fails(function() bytes.T:view "uint16" end, "view: ", "must be contiguous")
    fails(function() bytes:view "int64" end, "the last axis is 4 bytes")
    fails(function() bytes[{{}, {2, 3}}]:view "uint16" end, "the offset is 1 bytes")
  end)
end)
