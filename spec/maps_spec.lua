local cl = require "clua"
local support = require "spec.support"
local scratch = require "spec.scratch"
local same, fails, sample = support.same, support.fails, support.sample

-- One section of one row. `order` is "<" or ">", and `changes` may give `nx`, `extended`, `signature`, `nversion`,
-- `dmin`, `dmax` and `imod_flags`.
local function mrc(order, mode, elements, changes)
  changes = changes or {}
  local extended = changes.extended or ""
  local signature = changes.signature or (order == "<" and "MAP DD" or "MAP \x11\x11")
  local imod = changes.imod_flags and string.pack(order .. "c40 i4 i4", "", 1146047817, changes.imod_flags) or ""
  return string.pack(order .. "i4i4i4 i4 i4i4i4 i4i4i4 fff fff i4i4i4 fff i4 i4 c8 c4 i4 c84 fff c8 f i4 c800",
    changes.nx or 2, 1, 1, mode, -1, 0, 3, 2, 4, 8, 3, 8, 20, 90, 95, 90, 3, 1, 2, changes.dmin or -1,
    changes.dmax or 1, 0, 4, #extended, "", "CCP4", changes.nversion or 20140, imod, 5, 6, 7, signature, 0.5, 1,
    "made by hand   ") .. extended .. elements
end

describe("MRC", function()
  local files = scratch.folder()

  it("reads every mode in both byte orders", function()
    local modes = {
      [0] = {"int8", "bb", {-3, 4}}, [1] = {"int16", "i2i2", {-300, 4}}, [2] = {"float32", "ff", {1.5, -2}},
      [4] = {"complex64", "ffff", {1, 2, 3, 4}}, [6] = {"uint16", "I2I2", {60000, 4}},
      [12] = {"float16", "I2I2", {0x3c00, 0xc000}},
    }
    for mode, case in pairs(modes) do
      local dtype, code, values = table.unpack(case)
      for _, order in ipairs {"<", ">"} do
        local a = files:load("a.mrc", mrc(order, mode, string.pack(order .. code, table.unpack(values))))
        assert.same({dtype, {1, 1, 2}, string.pack("<" .. code, table.unpack(values))}, {a.dtype, a.shape, a:tobytes()})
      end
    end
  end)

  it("reads old maps without a signature, and maps with the wrong stamp", function()
    same({{{1, 2}}}, files:load("a.map", mrc(">", 1, "\0\1\0\2", {signature = ""})))
    same({{{1, 2}}}, files:load("a.map", mrc("<", 0, "\1\2", {signature = ""})))
    same({{{1, 2}}}, files:load("a.map", mrc(">", 1, "\0\1\0\2", {signature = "MAP DD"})))
  end)

  it("reads bytes as unsigned where IMOD's flags or an old map's range say so, and saves the same values", function()
    for changes, want in pairs {
      [{imod_flags = 0}] = {"uint8", 250}, [{imod_flags = 12}] = {"uint8", 250},
      [{imod_flags = 1, nversion = 0, dmin = 5, dmax = 250}] = {"int8", -6},
      [{nversion = 0, dmin = 5, dmax = 250}] = {"uint8", 250}, [{nversion = 0, dmin = -6, dmax = 5}] = {"int8", -6},
      [{nversion = 0, dmin = 0, dmax = 0}] = {"int8", -6}, [{dmin = 5, dmax = 250}] = {"int8", -6},
    } do
      for _, order in ipairs {"<", ">"} do
        local a, header = files:load("a.mrc", mrc(order, 0, "\5\250", changes), {header = true})
        assert.same({want[1], {{{5, want[2]}}}}, {a.dtype, a:totable()})
        same({{{5, want[2]}}}, (files:round_trip("b.mrc", a, header)))
        same({{{-7, 7}}}, (files:round_trip("b.mrc", cl.array({{-7, 7}}, "int8"), header)))
      end
    end
    same({{{-2, 1}}}, files:load("a.mrc", mrc("<", 1, "\254\255\1\0", {imod_flags = 0})))
    files:refuses("a.mrc", mrc("<", 0, "\5\250", {imod_flags = 16}), "4-bit")
  end)

  it("gives the header, and saves it again with new statistics", function()
    local want = {
      nx = 2, ny = 1, nz = 1, mode = 0, nxstart = -1, nystart = 0, nzstart = 3, mx = 2, my = 4, mz = 8,
      cella = {3, 8, 20}, cellb = {90, 95, 90}, voxel_size = {1.5, 2, 2.5}, mapc = 3, mapr = 1, maps = 2,
      dmin = -1, dmax = 1, dmean = 0, rms = 0.5, ispg = 4, exttyp = "CCP4", nversion = 20140, origin = {5, 6, 7},
      labels = {"made by hand"}, extended = "X,Y,Z\0",
    }
    local a, header = files:load("a.mrc", mrc(">", 0, "\2\6", {extended = "X,Y,Z\0"}), {header = true})
    assert.same(want, header)
    want.dmin, want.dmax, want.dmean, want.rms, want.nversion = 2, 6, 4, 2, 20141
    a, header = files:round_trip("b.map", a, header)
    same({{{2, 6}}}, a)
    assert.same(want, header)
  end)

  it("names the kind of an old map's symmetry records", function()
    local old = mrc("<", 0, "\1\2", {extended = "X, Y, Z "}):gsub("CCP4", "\0\0\0\0")
    assert.equal("CCP4", select(2, files:load("a.map", old, {header = true})).exttyp)
  end)

  it("completes a header from the array", function()
    local a = sample {2, 3, 4}
    local again, header = files:round_trip("a.mrc", a, {voxel_size = 0.5})
    same(a, again)
    assert.same({4, 3, 2, {2, 1.5, 1}, 1}, {header.nx, header.my, header.mz, header.cella, header.ispg})
    again, header = files:round_trip("a.mrc", {{1, 0 / 0}}, {cella = {4, 3, 1}})
    assert.same({{1, 1, 2}, {2, 3, 1}, 0, -1}, {again.shape, header.voxel_size, header.ispg, header.rms})
  end)

  it("widens uint8 and bool, and refuses what would lose bits", function()
    local wide = files:round_trip("a.mrc", cl.array({{200}}, "uint8"))
    assert.same({"uint16", {{{200}}}}, {wide.dtype, wide:totable()})
    same({{{1, 0}}}, files:round_trip("a.mrc", {{true, false}}))
    fails(function() cl.save(files:path "a.mrc", sample({2, 2}, "float64")) end, "float64", "astype")
    fails(function() cl.save(files:path "a.mrc", sample(2)) end, "2 or 3 axes")
  end)

  it("refuses a bad header", function()
    for text, header in pairs {
      ["unknown option 'voxel'"] = {voxel = 1}, ["origin must be"] = {origin = {1, 2}}, ["mx must be"] = {mx = 0.5},
      ["ispg is too large"] = {ispg = 2 ^ 31}, ["at most 80 bytes"] = {labels = {("x"):rep(81)}},
      ["extended must be"] = {extended = 1}, ["header must be a table"] = true,
    } do
      fails(function() cl.save(files:path "a.mrc", {{1.0}}, {header = header}) end, text)
    end
  end)

  it("refuses other modes, cut-off files and false promises", function()
    local whole = mrc("<", 1, "\1\0\2\0", {extended = "12345678"})
    for _, length in ipairs {16, 500, 1024, 1030, #whole - 1} do
      files:refuses("a.mrc", whole:sub(1, length), "cut off")
    end
    files:refuses("a.mrc", mrc("<", 3, "12345678"), "mode 3")
    files:refuses("a.mrc", mrc("<", 2, "", {nx = 2000000000}), "8000000000 bytes")
    files:refuses("a.mrc", mrc("<", 2, "", {nx = -1}), "negative")
  end)
end)
