-- What every format shares, and NumPy's two.
local cl = require "clua"
local support = require "spec.support"
local scratch = require "spec.scratch"
local same, fails, sample = support.same, support.fails, support.sample

local function npy(dictionary, elements, version)
  version = version or 1
  return "\x93NUMPY" .. string.pack(version == 1 and "<BBs2" or "<BBs4", version, 0, dictionary) .. (elements or "")
end

local function described(descr, shape, fortran)
  return ("{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n"):format(descr, fortran and "True" or "False", shape)
end

-- A zip archive of {name, content, deflated =, zip64 =, claimed =}; `claimed` is a false size.
local function zip(entries)
  local body, directory = "", ""
  for _, entry in ipairs(entries) do
    local name, content = entry[1], entry[2]
    local stored = entry.deflated and scratch.deflate(content) or content
    local size, stored_size, extra = entry.claimed or #content, #stored, ""
    if entry.zip64 then
      extra, size, stored_size = string.pack("<I2I2I8I8", 1, 16, size, stored_size), 0xffffffff, 0xffffffff
    end
    local common = string.pack("<I2I2I2I4I4I4I4I2I2", 45, 0, entry.deflated and 8 or 0, 0, scratch.crc32(content),
      stored_size, size, #name, #extra)
    directory = directory .. "PK\1\2\45\0" .. common .. string.pack("<I2I2I2I4I4", 0, 0, 0, 0, #body) .. name .. extra
    body = body .. "PK\3\4" .. common .. name .. extra .. stored
  end
  return body .. directory .. "PK\5\6" .. string.pack("<I4I2I2I4I4I2", 0, #entries, #entries, #directory, #body, 0)
end

local three = npy(described("'<i2'", "(3,)"), string.pack("<i2i2i2", 1, -2, 3))

describe(".npy", function()
  local files = scratch.folder()

  it("keeps every dtype's bits", function()
    for dtype in ("bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64 complex64 complex128")
      :gmatch "%S+" do
      local a = sample({2, 3}, dtype)
      local again = files:round_trip("a.npy", a)
      assert.same({dtype, {2, 3}, a:tobytes()}, {again.dtype, again.shape, again:tobytes()})
    end
  end)

  it("keeps shapes with no axes, no elements and eight axes", function()
    for _, shape in ipairs {{}, {0}, {3, 0, 2}, {1, 2, 1, 1, 2, 1, 1, 1}} do
      assert.same(shape, files:round_trip("a.npy", cl.empty(shape)).shape)
    end
  end)

  it("writes the bytes that NumPy does", function()
    cl.save(files:path "a.npy", cl.array({1, -2, 3}, "int16"))
    local dictionary = "{'descr': '<i2', 'fortran_order': False, 'shape': (3,), }"
    assert.equal(npy(dictionary .. (" "):rep(117 - #dictionary) .. "\n", "\1\0\xfe\xff\3\0"), files:read "a.npy")
  end)

  it("reads every version, and any spelling of the header", function()
    for version = 1, 3 do same({7}, files:load("a.npy", npy(described("'|u1'", "(1,)"), "\7", version))) end
    same({{1, 2}}, files:load("a.npy", npy('{"shape":(1L,2L),"descr":"u1","fortran_order":False}', "\1\2")))
  end)

  it("reads big-endian elements", function()
    same({258, -2}, files:load("a.npy", npy(described("'>i2'", "(2,)"), string.pack(">i2i2", 258, -2))))
    same({0.1}, files:load("a.npy", npy(described("'>f8'", "(1,)"), string.pack(">d", 0.1))))
    same({cl.complex(1, -2)}, files:load("a.npy", npy(described("'>c8'", "(1,)"), string.pack(">ff", 1, -2))))
  end)

  it("makes column-major elements row-major", function()
    local a = files:load("a.npy", npy(described("'|u1'", "(2, 3, 2)", true), "\1\2\3\4\5\6\7\8\9\10\11\12"))
    same({{{1, 7}, {3, 9}, {5, 11}}, {{2, 8}, {4, 10}, {6, 12}}}, a)
    assert.same({6, 2, 1}, a.strides)
  end)

  it("makes every true byte 1", function()
    assert.equal("\0\1\1", files:load("a.npy", npy(described("'|b1'", "(3,)"), "\0\1\200")):tobytes())
  end)

  it("refuses what is not an array of numbers", function()
    files:refuses("a.npy", npy(described("'|O'", "(1,)"), "\x80\4N."), "Python objects")
    files:refuses("a.npy", npy(described("[('x', '<f4')]", "(1,)"), "\0\0\0\0"), "records")
    files:refuses("a.npy", npy(described("'<U1'", "(1,)"), "a\0\0\0"), "'<U1'")
    files:refuses("a.npy", npy(described("'|u1'", "(1,1,1,1,1,1,1,1,1)"), "\0"), "8 axes")
    files:refuses("a.npy", npy(described("'|u1'", "(-1,)")), "damaged")
    files:refuses("a.npy", npy "{'descr': '|u1'}", "damaged")
    files:refuses("a.npy", npy(described("'|u1'", "(0,)"), "", 4), "version 4.0")
  end)

  it("refuses a file cut anywhere, and a header that promises too much", function()
    for length = 0, #three - 1 do files:refuses("a.npy", three:sub(1, length)) end
    files:refuses("a.npy", npy(described("'<f8'", "(1000000, 1000000)")), "cut off", "8000000000000 bytes")
    files:refuses("a.npy", npy(described("'<f8'", "(4294967296, 4294967296)")), "too large")
    files:refuses("a.npy", "\x93NUMPY\2\0\xff\xff\xff\xff", "limit")
  end)
end)

describe(".npz", function()
  local files = scratch.folder()

  it("keeps arrays by name", function()
    local a = sample {2, 3}
    local again = files:round_trip("a.npz", {a = a, ["layer/größe"] = {1, 2}, none = cl.empty(0)})
    same(a, again.a)
    same({1, 2}, again["layer/größe"])
    assert.same({0}, again.none.shape)
    assert.same({}, files:round_trip("a.npz", {}))
  end)

  it("reads stored, deflated and ZIP64 entries, and passes over folders", function()
    local arrays = files:load("a.npz", zip {
      {"a.npy", three}, {"b.npy", three, deflated = true}, {"c.npy", three, zip64 = true}, {"folder/", ""},
    })
    for _, name in ipairs {"a", "b", "c"} do
      same({1, -2, 3}, arrays[name])
      arrays[name] = nil
    end
    assert.same({}, arrays)
  end)

  it("refuses damage and false promises", function()
    local whole = zip {{"a.npy", three}}
    files:refuses("a.npz", whole:sub(1, -30), "cut off")
    files:refuses("a.npz", whole:gsub("\xfe\xff", "\xfe\x7f"), "'a.npy'", "CRC")
    files:refuses("a.npz", zip {{"a.npy", three:sub(1, -2)}}, "'a.npy'", "cut off")
    files:refuses("a.npz", zip {{"a.npy", three, deflated = true, claimed = 1 << 31}}, "promises 2147483648 bytes")
    files:refuses("a.xlsx", zip {{"xl/workbook.xml", "<a/>"}}, "spreadsheet")
  end)

  it("refuses values without proper names", function()
    local path = files:path "a.npz"
    fails(function() cl.save(path, sample(2)) end, "table of arrays by name")
    for name, object in pairs {generator = cl.random.generator(1), buffer = cl.buffer(4)} do
      fails(function() cl.save(path, object) end, "table of arrays by name, got a " .. name)
    end
    fails(function() cl.save(path, {sample(2)}) end, "name must be a string")
    for _, name in ipairs {"", "../up", "/root", "a\\..\\..\\b", "\xff"} do
      fails(function() cl.save(path, {[name] = sample(2)}) end, "cannot name an array")
    end
  end)
end)

describe("load", function()
  local files = scratch.folder()

  it("goes by content, not by name", function()
    same({1, -2, 3}, files:load("a.png", three))
    same({{1, 2}}, files:load("no extension", "1,2"))
  end)

  it("returns one value, and a header only when asked", function()
    local path = files:write("a.npy", three)
    assert.equal(1, select("#", cl.load(path)))
    assert.is_nil(select(2, cl.load(path, {header = true})))
  end)

  it("takes a dtype and a context", function()
    local context <close> = cl.context(cl.current().device)
    local a <close> = files:load("a.npy", three, {dtype = "float32", context = context})
    assert.same({"float32", {1, -2, 3}}, {a.dtype, a:totable()})
    assert.equal(context, a.context)
  end)

  it("reads a pipe", function()
    assert.equal("2.5\n", (support.shell [[echo 1,2.5 | clua -e 'print(cl.load("/dev/stdin")[{1, 2}])']]))
  end)

  it("says what is wrong with a path", function()
    fails(function() cl.load(files:path "absent.npy") end, "load: ", "absent.npy", "cannot open")
    fails(function() cl.load(files:path "") end, "a folder")
    fails(function() cl.load "a\0b" end, "zero byte")
    fails(function() cl.load(3) end, "path must be a string")
    fails(function() cl.load("a.npy", {heading = true}) end, "unknown option 'heading'")
    files:refuses("a.npy", "", "empty")
    files:refuses("a.map.gz", "\x1f\x8b\8\0", "the gzip file is cut off")
    files:refuses("a.bin", ("\0\0\0\200"):rep(100), "content")
  end)

  it("refuses more than the memory limit", function()
    local member = npy(described("'|u1'", "(600000,)"), ("\0"):rep(600000))
    files:write("big.npy", npy(described("'<i2'", "(600000,)"), ("\0"):rep(1200000)))
    files:write("big.npz", zip {{"a.npy", member}, {"b.npy", member}})
    files:write("big.csv", ("1\n"):rep(200000))
    for _, name in ipairs {"big.npy", "big.npz", "big.csv"} do
      local output = files:shell(([[CLUA_MEMORY_LIMIT=1M clua -e 'cl.load "%s"']]):format(name))
      assert.matches(name .. ": .*memory limit", output)
    end
  end)

  it("closes a refused file at once", function()
    files:write("cut.npy", three:sub(1, -2))
    local output = files:shell [[ulimit -n 64; clua -e 'collectgarbage "stop"
      for _ = 1, 100 do pcall(cl.load, "cut.npy") end
      print(select(2, pcall(cl.load, "cut.npy")))']]
    assert.matches("cut off", output)
  end)
end)

describe("save", function()
  local files = scratch.folder()

  it("takes views, pending arrays and tables", function()
    local a = cl.array {{1, 2, 3}, {4, 5, 6}}
    same({4, 5, 6}, files:round_trip("a.npy", a[2]))
    same({{1, 4}, {2, 5}, {3, 6}}, files:round_trip("a.npy", a.T))
    same({{2, 4, 6}, {8, 10, 12}}, files:round_trip("a.npy", a * 2))
    same({1.5, 2}, files:round_trip("a.npy", {1.5, 2}))
  end)

  it("keeps every digit of Lua floats", function()
    local rows = {{1, 60310.123456}, {1e300, 0.1}}
    for _, name in ipairs {"a.npy", "a.csv", "a.tsv", "a.txt"} do
      local again = files:round_trip(name, rows)
      assert.same({"float64", rows}, {again.dtype, again:totable()})
    end
    local arrays = files:round_trip("a.npz", {
      rows = rows, number = 0.1, complex = {cl.complex(0.1, 0.2), 3},
      mixed = {cl.array {0.5, 2}, cl.array({-1, 1}, "uint64"), {0.1, true}},
    })
    assert.same(rows, arrays.rows:totable())
    assert.same({{}, 0.1}, {arrays.number.shape, arrays.number:item()})
    assert.equal(string.pack("dddd", 0.1, 0.2, 3, 0), arrays.complex:tobytes())
    assert.same({{0.5, 2}, {2 ^ 64, 1}, {0.1, 1}}, arrays.mixed:totable())
  end)

  it("keeps a long list of Lua floats in order", function()
    local list = {}
    for k = 1, 2001 do list[k] = k / 7 end
    assert.same(list, files:round_trip("a.npy", list):totable())
  end)

  it("keeps the dtype of tables without Lua floats", function()
    local arrays = files:round_trip("a.npz", {int64 = {1 << 60 | 1}, bool = {true}, float32 = {cl.array {0.5}, {1}}})
    for _, dtype in ipairs {"int64", "bool", "float32"} do assert.equal(dtype, arrays[dtype].dtype) end
    assert.equal(1 << 60 | 1, arrays.int64[1])
  end)

  it("gives Lua floats to formats without float64", function()
    assert.equal(string.pack("ff", 0.1, 2), files:round_trip("a.mrc", {{0.1, 2}}):tobytes())
    assert.equal(string.pack("ff", 0.1, 2), files:round_trip("a.mrc", {{cl.complex(0.1, 2)}}):tobytes())
    same({{51, 255}}, files:round_trip("a.png", {{0.2, 1}}))
    same({{51}}, files:round_trip("a.jpg", {{0.2}}))
  end)

  it("goes by the extension, in any case", function()
    cl.save(files:path "a.b.NpY", {1})
    assert.equal("\x93NUMPY", files:read("a.b.NpY"):sub(1, 6))
    fails(function() cl.save(files:path "a.gif", {1}) end, "save: ", "a.gif", ".npy, .npz")
    fails(function() cl.save(files:path "absent/a.npy", {1}) end, "absent/a.npy", "cannot write")
    fails(function() cl.save(files:path "a.npy", {1}, {header = {"x"}}) end, "header is for maps and tables")
  end)

  it("leaves the old file whole, and nothing else, when it cannot write", function()
    files:shell "mkdir full"
    local names = {"a.csv", "a.jpg", "a.mrc", "a.npy", "a.npz", "a.png"}
    for _, name in ipairs(names) do files:write("full/" .. name, "old") end
    cl.save(files:path "noise.npy", sample({200, 200}, "uint8"))
    local output = files:shell(([[cd full; trap '' XFSZ; ulimit -f 8; clua -e 'local a = cl.load "../noise.npy"
      for name in ("%s"):gmatch "%%S+" do print(pcall(cl.save, name, name == "a.npz" and {a = a} or a)) end']])
      :format(table.concat(names, " ")))
    for _, name in ipairs(names) do
      assert.matches(name .. ": [^\n]*File too large", output)
      assert.equal("old", files:read("full/" .. name))
    end
    assert.equal(table.concat(names, "\n") .. "\n", (files:shell "ls -A full"))
  end)

  it("follows a link, and keeps permissions", function()
    files:shell "echo old > real.csv; chmod 640 real.csv; ln -s real.csv link.csv"
    cl.save(files:path "link.csv", {7})
    assert.equal("7\n", files:read "real.csv")
    assert.equal("640\nreal.csv\n", (files:shell "stat -c %a real.csv; readlink link.csv"))
  end)
end)
