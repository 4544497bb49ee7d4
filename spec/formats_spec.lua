-- TIFF, FITS, HDF5, sound, Matrix Market and gzip: their options, limits and refusals. spec/peers_spec.lua has what
-- needs another program's files.
local cl = require "clua"
local support = require "spec.support"
local scratch = require "spec.scratch"
local same, fails, sample = support.same, support.fails, support.sample

local function replace(text, old, new)
  local first, last = assert(text:find(old, 1, true))
  return text:sub(1, first - 1) .. new .. text:sub(last + 1)
end

local function gzip(content)
  local trailer = string.pack("<I4I4", scratch.crc32(content), #content)
  return "\x1f\x8b\8\0\0\0\0\0\0\3" .. scratch.deflate(content) .. trailer
end

describe("each format", function()
  local files = scratch.folder()
  local NAMES = {"a.fits", "a.flac", "a.fz", "a.h5", "a.mtx", "a.npy.gz", "a.tif", "a.wav"}
  local noise = sample({4000, 4}, "int16")

  it("is refused by name wherever it is cut", function()
    for _, name in ipairs(NAMES) do
      cl.save(files:path(name), name == "a.tif" and noise:reshape {4, 40, 100} or noise)
      local whole = files:read(name)
      for length = 41, #whole - 8, 397 do files:refuses(name, whole:sub(1, length)) end
      files:refuses(name, whole:sub(1, #whole // 2), "cut off")
    end
  end)

  it("prints nothing about a damaged file", function()
    for _, name in ipairs(NAMES) do
      cl.save(files:path(name), noise)
      local whole = files:read(name)
      files:write(name, whole:sub(1, 16) .. ("\255"):rep(100) .. whole:sub(117))
    end
    local script = [[clua -e 'for name in ("%s"):gmatch "%%S+" do assert(not pcall(cl.load, name), name) end']]
    assert.same({"", 0}, {files:shell(script:format(table.concat(NAMES, " ")))})
  end)

  it("keeps to the memory limit, however well it is compressed", function()
    local zeros = cl.frombytes(("\0"):rep(1200000), "int16"):reshape {-1, 4}
    for _, name in ipairs(NAMES) do cl.save(files:path(name), zeros) end
    local output = files:shell(([[CLUA_MEMORY_LIMIT=1M clua -e '
      for name in ("%s"):gmatch "%%S+" do print(pcall(cl.load, name)) end']]):format(table.concat(NAMES, " ")))
    for _, name in ipairs(NAMES) do assert.matches(name .. ": [^\n]*memory limit", output) end
  end)

  it("leaves the old file whole, and nothing else, when it cannot write", function()
    files:shell "mkdir full"
    for _, name in ipairs(NAMES) do files:write("full/" .. name, "old") end
    cl.save(files:path "noise.npy", noise)
    local output = files:shell(([[cd full; trap '' XFSZ; ulimit -f 8; clua -e 'local a = cl.load "../noise.npy"
      for name in ("%s"):gmatch "%%S+" do print(pcall(cl.save, name, a)) end']]):format(table.concat(NAMES, " ")))
    for _, name in ipairs(NAMES) do
      assert.matches(name .. ": [^\n]*File too large", output)
      assert.equal("old", files:read("full/" .. name))
    end
    assert.equal(table.concat(NAMES, "\n") .. "\n", (files:shell "ls -A full"))
  end)

  it("takes a path for nothing but a path", function()
    for _, stem in ipairs {"!a", "a[1]", "a(b)", "-", "mem:", "~", " a+1", "a%d"} do
      for _, extension in ipairs {".fits", ".h5"} do
        local again = files:round_trip(stem .. extension, {1, 2})
        same({1, 2}, again.data or again)
      end
    end
    fails(function() cl.load(files:path "-.fits[0]") end, "cannot open it")
  end)

  it("is read from a pipe, and under any name", function()
    for _, name in ipairs(NAMES) do cl.save(files:path(name), noise) end
    local script = [[for name in %s; do
      cat $name | clua -e 'local a = cl.load "/dev/stdin" print(#(a.data or a))'; done]]
    assert.equal(("4000\n"):rep(#NAMES), (files:shell(script:format(table.concat(NAMES, " ")))))
  end)

  it("saves Lua floats as float64", function()
    for _, name in ipairs {"a.fits", "a.fz", "a.h5", "a.mtx", "a.tif", "a.wav"} do
      cl.save(files:path(name), {{0.1, 1 / 3}})
      local again = cl.load(files:path(name), name == "a.wav" and "float64" or nil)
      assert.same({{0.1, 1 / 3}}, (again.data or again):totable())
    end
  end)

  it("loads its library only when it is used, and names the package if that is missing", function()
    local LIBRARIES = {["a.fits"] = "libcfitsio", ["a.h5"] = "libhdf5", ["a.tif"] = "libtiff", ["a.wav"] = "libsndfile"}
    local mapped = files:shell [[clua -e 'cl.save("a.npy", {1}) io.write(io.open "/proc/self/maps":read "a")']]
    for name, library in pairs(LIBRARIES) do
      assert.is_nil(mapped:find(library, 1, true))
      files:shell(("for soname in $(/sbin/ldconfig -p | grep -o '%s[^ ]*'); do touch $soname; done"):format(library))
      local output = files:shell(([[LD_LIBRARY_PATH=. clua -e 'cl.save("%s", {1.0})']]):format(name))
      assert.matches(name .. ": this needs the package " .. library, output, 1, true)
    end
  end)

  it("refuses another format's options", function()
    cl.save(files:path "a.tif", {1})
    fails(function() cl.load(files:path "a.tif", {hdu = 1}) end, "a.tif: hdu is for FITS")
    fails(function() cl.load(files:path "a.tif", {dataset = "a"}) end, "dataset is for HDF5")
    fails(function() cl.load(files:path "a.tif", {header = 1}) end, "header must be true or false")
  end)
end)

describe("gzip", function()
  local files = scratch.folder()

  it("goes around tables and maps, with their headers", function()
    local table_again, names = files:round_trip("a.CSV.GZ", {{1, 2.5}}, {"x", "y"})
    assert.same({{{1, 2.5}}, {"x", "y"}}, {table_again:totable(), names})
    local _, header = files:round_trip("a.map.gz", sample {2, 2, 2}, {voxel_size = 2})
    assert.same({{2, 2, 2}, "\x1f\x8b"}, {header.voxel_size, files:read("a.map.gz"):sub(1, 2)})
  end)

  it("passes over zeros at the end", function()
    same({{1, 2}}, files:load("a.gz", gzip "1," .. gzip "2" .. "\0\0\0"))
  end)

  it("refuses damage, and what is not one of the formats", function()
    files:refuses("a.gz", replace(gzip "1,2", "1,2", "1,3"), "damaged")
    files:refuses("a.gz", gzip(gzip "1,2"), "twice")
    files:refuses("a.gz", gzip(("\0"):rep(5000)), "content")
    fails(function() cl.save(files:path "a.gz", {1}) end, "which .gz may follow")
  end)
end)

describe("text in .npz", function()
  local files = scratch.folder()

  it("keeps strings and lists of them, also of bytes that are not UTF-8", function()
    local texts = {one = "größe", none = "", inner = "a\0b", grid = {{"a", ""}, {"π", "long"}}, bytes = {"\xff", "ab"}}
    assert.same(texts, files:round_trip("a.npz", texts))
  end)

  it("refuses lists that are ragged or mixed", function()
    fails(function() cl.save(files:path "a.npz", {a = {{"a"}, {"b", "c"}}}) end, "ragged")
    fails(function() cl.save(files:path "a.npz", {a = {"a", 2}}) end, "entry 2", "got 2")
  end)
end)

describe("TIFF", function()
  local files = scratch.folder()

  -- One strip of grey, from fields by tag.
  local function tiff(fields, pixels, description)
    description = (description or "") .. "\0\0\0\0\0"
    local entries = {}
    fields[262], fields[273], fields[279] = 1, 8, #pixels
    for tag, value in pairs(fields) do entries[#entries + 1] = string.pack(">I2I2I4I4", tag, 4, 1, value) end
    entries[#entries + 1] = string.pack(">I2I2I4I4", 270, 2, #description, 8 + #pixels)
    table.sort(entries)
    return string.pack(">c4I4", "MM\0*", 8 + #pixels + #description) .. pixels .. description
      .. string.pack(">I2", #entries) .. table.concat(entries) .. "\0\0\0\0"
  end
  local WIDTH, HEIGHT, BITS, COMPRESSION = 256, 257, 258, 259

  it("widens packed bits, and begins each row at a byte", function()
    local narrow = files:load("a.tif", tiff({[WIDTH] = 3, [HEIGHT] = 2, [BITS] = 4}, "\x12\x30\xf0\x70"))
    same({{1, 2, 3}, {15, 0, 7}}, narrow)
    local wide = files:load("a.tif", tiff({[WIDTH] = 2, [HEIGHT] = 1, [BITS] = 12}, "\xab\xc1\x23"))
    assert.same({"uint16", {{0xabc, 0x123}}}, {wide.dtype, wide:totable()})
  end)

  it("reads PackBits and LZW", function()
    local function row(compression, pixels)
      return files:load("a.tif", tiff({[WIDTH] = 3, [HEIGHT] = 1, [BITS] = 8, [COMPRESSION] = compression}, pixels))
    end
    same({{7, 7, 7}}, row(32773, "\xfe\7"))
    same({{7, 7, 7}}, row(5, "\x80\x01\xe0\x50\x10")) -- the codes clear, 7, 258 and end
  end)

  it("passes over a description that does not fit", function()
    for _, text in ipairs {'{"shape": [3, 5]}', '{"shape": [99999999999999999999999]}', "ImageJ=1\nslices=0\n"} do
      assert.same({1, 2}, files:load("a.tif", tiff({[WIDTH] = 2, [HEIGHT] = 1, [BITS] = 8}, "ab", text)).shape)
    end
  end)

  it("refuses what it cannot read, and false promises", function()
    local function page(width, height, bits, compression)
      return tiff({[WIDTH] = width, [HEIGHT] = height, [BITS] = bits, [COMPRESSION] = compression}, "abc")
    end
    files:refuses("a.tif", page(30000, 30000, 8, 1), "cut off")
    files:refuses("a.tif", page(30000, 30000, 8, 8), "promises 30000 by 30000 pixels")
    files:refuses("a.tif", page(1, 1, 24, 1), "24 bits")
    files:refuses("a.tif", page(1, 1, 8, 8), "libtiff reports")
    files:refuses("a.tif", tiff({[WIDTH] = 1, [HEIGHT] = 1, [BITS] = 8}, "a", "shape=(1,1,1,1,1,1,1,1,1)"), "8 axes")
    fails(function() cl.save(files:path "a.tif", cl.empty {0, 3}) end, "got shape (0, 3)")
  end)
end)

describe("FITS", function()
  local files = scratch.folder()

  local function unit(cards, data)
    local text = cards:gsub("(%S+)=(%S+)%s*", function(key, value)
      return ("%-8s= %20s%50s"):format(key, value, "")
    end)
    text, data = text .. "END", data or ""
    return text .. (" "):rep(-#text % 2880) .. data .. ("\0"):rep(-#data % 2880)
  end
  local function image(name, bytes)
    return replace(unit(("XTENSION=X BITPIX=8 NAXIS=1 NAXIS1=%d PCOUNT=0 GCOUNT=1 EXTNAME='%s'"):format(#bytes, name),
      bytes), ("%20s"):format "X", ("%-20s"):format "'IMAGE'")
  end
  local three = unit "SIMPLE=T BITPIX=8 NAXIS=0 ID=1 ID=2 ODD=1x BIG=1D2" .. image("SCI", "\1\2") .. image("ERR", "\3")

  it("gives the first image with data, or the unit with a name or number", function()
    same({1, 2}, files:load("a.fits", three))
    same({3}, files:load("a.fits", three, {hdu = "err"}))
    same({3}, files:load("a.fits", three .. "\n", {hdu = 3}))
    local none, header = files:load("a.fits", three, {hdu = "PRIMARY", header = true})
    assert.same({{0}, {SIMPLE = true, BITPIX = 8, NAXIS = 0, ID = 1, ODD = "1x", BIG = 100}}, {none.shape, header})
    fails(function() cl.load(files:path "a.fits", {hdu = 4}) end, "no hdu 4: the last is 3")
    fails(function() cl.load(files:path "a.fits", {hdu = "DQ"}) end, "the name 'DQ'")
    fails(function() cl.load(files:path "a.fits", {hdu = 0}) end, "hdu must be at least 1")
  end)

  it("reads a file without its last padding, but not one that is cut in a later unit", function()
    same({3}, files:load("a.fits", three:sub(1, -2880), {hdu = 3}))
    files:refuses("a.fits", three:sub(1, -3000), "cut off")
  end)

  it("refuses false promises", function()
    files:refuses("a.fits", unit "SIMPLE=T BITPIX=8 NAXIS=2 NAXIS1=1000000 NAXIS2=1000000", "cut off")
    files:refuses("a.fits", unit "SIMPLE=T BITPIX=8 NAXIS=0", "no image with data")
    cl.save(files:path "a.fz", sample {1, 50})
    local whole = files:read "a.fz"
    local length = string.unpack(">I4", whole, 5761)
    files:refuses("a.fz", whole:sub(1, 5760) .. string.pack(">I4", length - 20) .. whole:sub(5765), "tile 1", "cut off")
    files:refuses("a.fz", whole:gsub(" 50 /", " 10 /"), "tile 1", "expands to more than 80 bytes")
  end)

  it("keeps a header, and works out what describes the data", function()
    for _, name in ipairs {"a.fits", "a.fz"} do
      local given = {object = "M 31", Z = cl.complex(1, 2), COMMENT = "one", BZERO = 5, NAXIS1 = 9, CHECKSUM = "x"}
      local _, header = files:round_trip(name, sample({2, 3}, "uint16"), given)
      local again, twice = files:round_trip(name, cl.array {{0.5}}, header)
      same({{0.5}}, again)
      assert.same({16, 3, 32768}, {header.BITPIX, header.NAXIS1, header.BZERO})
      assert.same({"M 31", {"one"}, 2.0}, {twice.OBJECT, twice.COMMENT, twice.Z.im})
      assert.same({-32, 1}, {twice.BITPIX, twice.NAXIS1, twice.BZERO, twice.CHECKSUM, twice.ZIMAGE, twice.TFORM1})
    end
  end)

  it("keeps a long string under a long keyword", function()
    for length = 40, 160, 3 do
      local given = {["ESO DET CHIP1 NAME"] = ("it's"):rep(40):sub(1, length), ["A.B"] = ("b"):rep(length),
        LONGEMPTY = ""}
      local _, header = files:round_trip("a.fits", {1}, given)
      for keyword, value in pairs(given) do assert.equal(value, header[keyword]) end
    end
  end)

  it("keeps a cell of one element, and a column with no name beside one called col2", function()
    local columns = files:round_trip("a.fits", {col2 = {{1}, {2}}, other = {3, 4}})
    same({{1}, {2}}, columns.col2)
    columns = files:load("a.fits", replace(files:read "a.fits", "'other   '", "'        '"))
    support.all_same {{{{1}, {2}}, columns.col2}, {{3, 4}, columns["col2.1"]}}
  end)

  it("compresses floats without loss, and widens what it has no type for", function()
    local values = {{0.1, 0 / 0, -1 / 0, 1e-310}}
    same(values, files:round_trip("a.fz", values))
    assert.equal("int8", files:round_trip("a.fz", sample({2, 1, 2, 3}, "int8")).dtype)
    assert.equal("\1\0", files:round_trip("a.fits", {true, false}):tobytes())
    assert.equal("float32", files:round_trip("a.fits", sample(2, "float16")).dtype)
  end)

  it("keeps the order of columns, and their units with them", function()
    local columns, header = files:round_trip("a.fits", {z = {1}, a = {"x"}, m = {2.5}}, {"z", "m", TUNIT2 = "kg"})
    assert.same({"z", "m", "a", "kg"}, {header.TTYPE1, header.TTYPE2, header.TTYPE3, header.TUNIT2})
    columns.z = nil
    columns, header = files:round_trip("a.fits", columns, header)
    assert.same({"m", "kg", {"x"}}, {header.TTYPE1, header.TUNIT1, columns.a, header.TUNIT2})
  end)

  it("refuses what it cannot hold", function()
    local function refuses(value, header, ...)
      fails(function() cl.save(files:path "a.fits", value, {header = header}) end, ...)
    end
    refuses(sample(2, "complex64"), nil, "cannot hold complex64")
    refuses(2, nil, "at least 1 axis")
    refuses({a = {1, 2}, b = {1}}, nil, "'b'", "must have 2 rows")
    refuses({a = {"ø"}}, nil, "'a'", "ASCII")
    refuses({a = {1}}, {"b"}, "'b', which is no column")
    refuses({a = cl.zeros {2, 0}}, nil, "rows that hold nothing")
    refuses({1}, {[("A"):rep(17)] = cl.complex(1, 2)}, "too long a keyword for a complex number")
    refuses({1}, {A = 0 / 0}, "A must be finite")
    refuses({1}, {A = {}}, "A must be a string, a number or a boolean")
    refuses({1}, {A = "a\nEND"}, "A must be printable ASCII")
    refuses({1}, {["A=B"] = 1}, "cannot be a keyword")
  end)
end)

describe("HDF5", function()
  local files = scratch.folder()
  local a = sample({4, 5, 6}, "int16")
  setup(function() cl.save(files:path "a.h5", {entry = {data = a, names = {"a", "b", "c"}}}) end)
  local function load(dataset, slice) return cl.load(files:path "a.h5", {dataset = dataset, slice = slice}) end

  -- What indexing gives, on Lua lists.
  local function select_from(list, slice, axis)
    local selector = slice[axis]
    if selector == nil then return list end
    local function place(index) return index < 0 and #list + 1 + index or index end
    if math.type(selector) then return select_from(list[place(selector)], slice, axis + 1) end
    local chosen = {}
    for k = place(selector[1] or 1), place(selector[2] or -1), selector[3] or 1 do
      chosen[#chosen + 1] = select_from(list[k], slice, axis + 1)
    end
    return chosen
  end

  it("gives a slice as indexing does", function()
    for _, slice in ipairs {{}, {2}, {-1, {2, 4}}, {{}, {}, 3}, {{1, -1, 2}, {5, 1, -3}, {-1, 2, -2}}, {2, {3, 2}}} do
      local part = load("/entry/data", slice)
      assert.same({a[slice].shape, select_from(a:totable(), slice, 1)}, {part.shape, part:totable()})
    end
    assert.equal(a[{2, 3, 4}], load("entry/data", {2, 3, 4}))
    assert.same({"c", "b"}, load("entry/names", {{3, 2, -1}}))
    assert.same({"a", "b", "c"}, load "entry".names)
  end)

  it("reads only a slice's part", function()
    cl.save(files:path "large.h5", cl.frombytes(("x"):rep(8 << 20), "uint8"):reshape {64, -1})
    local function bytes_read() return tonumber(support.read "/proc/self/io":match "rchar: (%d+)") end
    local before = bytes_read()
    assert.same({1 << 17}, cl.load(files:path "large.h5", {dataset = "data", slice = 40}).shape)
    assert.is_true(bytes_read() - before < 1 << 18)
  end)

  it("says what is wrong with a dataset or a slice", function()
    fails(function() load "/entry/none" end, "a.h5: '/entry/none'", "doesn't exist")
    fails(function() load("entry", {1}) end, "a group")
    fails(function() load(nil, {1}) end, "slice needs the option dataset")
    fails(function() load("entry/data", {1, 6}) end, "6 is out of range for axis 2 of length 5")
    fails(function() load("entry/data", {0}) end, "indices count from 1")
    fails(function() load("entry/data", {1, 1, 1, 1}) end, "4 indices are too many for shape (4, 5, 6)")
    fails(function() load("entry/data", {{1, 2, 0}}) end, "step cannot be 0")
    fails(function() load("entry/data", {a}) end, "indices and ranges, got an array")
  end)

  it("keeps attributes as Lua values, and a lone array as /data", function()
    local header = {energy = 12.4, count = 1 << 60, ok = true, title = "å", axes = {"x", "y"}, grid = {{1, 2}, {3, 4}},
      long = {}}
    for k = 1, 10000 do header.long[k] = k / 2 end
    local tree, again = files:round_trip("b.nxs", a, header)
    same(a, tree.data)
    assert.same(header, again)
    assert.same(header, select(2, cl.load(files:path "b.nxs", {dataset = "data", header = true})))
    assert.same({empty = {}}, files:round_trip("b.hdf5", {empty = {}}))
  end)

  it("refuses names that are paths, and tables without end", function()
    local circle = {}
    circle.again = circle
    fails(function() cl.save(files:path "b.h5", circle) end, "more than 64 deep")
    fails(function() cl.save(files:path "b.h5", {["a/b"] = 1}) end, "'a/b' cannot name a dataset")
    fails(function() cl.save(files:path "b.h5", {a = "a\0"}) end, "zero byte")
    fails(function() cl.save(files:path "b.h5", {a = print}) end, "got a function")
  end)
end)

describe("a sound", function()
  local files = scratch.folder()

  it("keeps its rate", function()
    for _, name in ipairs {"a.wav", "a.flac"} do
      assert.same({rate = 8000}, select(2, files:round_trip(name, {0.5}, {rate = 8e3})))
      assert.same({rate = 44100}, select(2, files:round_trip(name, {0.5}, {})))
    end
    assert.same({0, 2}, files:round_trip("a.wav", cl.empty {0, 2}).shape)
  end)

  it("is read to its end if it was written to a pipe", function()
    cl.save(files:path "a.wav", cl.array({16384, -32768}, "int16"))
    same({0.5, -1}, files:load("a.wav", replace(files:read "a.wav", "data\4\0\0\0", "data\xff\xff\xff\xff")))
  end)

  it("refuses false promises", function()
    cl.save(files:path "a.flac", {0.5, 0.25})
    local whole = files:read "a.flac"
    files:refuses("a.flac", whole:sub(1, 22) .. "\x7f" .. whole:sub(24), "lacks some of its 2130706434 frames")
  end)

  it("refuses what it cannot hold", function()
    fails(function() cl.save(files:path "a.wav", {1, 2}) end, "cannot hold int64")
    fails(function() cl.save(files:path "a.flac", sample {2, 9}) end, "(frames, 1 to 8), got (2, 9)")
    fails(function() cl.save(files:path "a.flac", {0 / 0}) end, "NaN")
    fails(function() cl.save(files:path "a.wav", {0.5}, {header = {rate = 0}}) end, "rate must be at least 1")
    fails(function() cl.load(files:path "a.wav", "int16") end, "floats in -1..1")
  end)
end)

describe("Matrix Market", function()
  local files = scratch.folder()
  local function matrix(kind, body) return "%%MatrixMarket matrix " .. kind .. "\n" .. body end

  it("passes over comments and blank lines, with any line ends and letter case", function()
    same({{1, 3}, {2, 4}}, files:load("a.txt", "\u{feff}%matrixmarket MATRIX Array Real General\r\n% a\r\n\r\n"
      .. " 2\t2\r\n1\r\n2e0\r\n% b\r\n3.\r\n4"))
  end)

  it("reads a long file whole, with or without gaps among its entries, and finds a fault deep in it", function()
    local lines = {}
    for k = 1, 300000 do lines[k] = (" %d 1 %d.5"):format(k, k) end
    local function load()
      return files:load("a.mtx", matrix("coordinate real general", "300000 1 300000\n" .. table.concat(lines, "\n")))
    end
    local want = cl.range(300000):astype "float64" + 0.5
    assert.is_true(load().values:array_equal(want))
    lines[1000] = lines[1000] .. "\n% a comment\n"
    assert.is_true(load().values:array_equal(want))
    lines[290000] = "1 1 x"
    assert.error_matches(load, "line 290004: expected a number, got 'x'")
    local dense = (want / 7):reshape {500, 600}
    assert.is_true(files:round_trip("a.mtx", dense):array_equal(dense))
  end)

  it("says which line is wrong", function()
    files:refuses("a.mtx", matrix("array real general", "2 1\n1\n1,5\n"), "line 4: expected a number, got '1,5'")
    files:refuses("a.mtx", matrix("array integer general", "1 1\n1.5\n"), "line 3", "an integer")
    files:refuses("a.mtx", matrix("array real general", "1 1\n1\n2\n"), "line 4", "the end of the entries")
    files:refuses("a.mtx", matrix("array real general", "2 1\n1 2\n"), "line 3", "the line's end")
    files:refuses("a.mtx", matrix("coordinate real general", "2 2 1\n3 1 1\n"), "line 3", "a row", "'3'")
    files:refuses("a.mtx", matrix("coordinate real general", "2 2 2\n1 1 1.2345678\n"), "cut off")
    files:refuses("a.mtx", matrix("coordinate real general", "9 9 999999999999\n"), "promises 999999999999 entries")
    files:refuses("a.mtx", matrix("coordinate real symmetric", "2 3 0\n"), "square")
    files:refuses("a.mtx", matrix("array pattern general", "1 1\n"), "line 1", "'pattern'")
    fails(function() cl.save(files:path "a.mtx", {1}) end, "2 axes, got shape (1)")
  end)

  it("converts a sparse matrix's values, and not its indices", function()
    local path = files:write("a.mtx", matrix("coordinate real general", "2 16777217 1\n2 16777217 0.5\n"))
    cl.save(files:path "a.npz", cl.load(path))
    for _, loaded in ipairs {cl.load(path, "float32"), cl.sparse.load(files:path "a.npz", "float32")} do
      assert.same({"float32", {16777217}, {0.5}}, {loaded.dtype, loaded.columns:totable(), loaded.values:totable()})
    end
  end)
end)

describe("cl.sparse.load", function()
  local files = scratch.folder()

  it("refuses by name what is no sparse matrix", function()
    local function refuses(name, value, ...)
      cl.save(files:path(name), value)
      fails(function() cl.sparse.load(files:path(name)) end, name .. ": ", ...)
    end
    refuses("a.npy", {1}, "neither")
    refuses("a.npz", {a = {1}}, "no format csr")
    refuses("a.npz", {format = "csr", shape = {1, 1}}, "lacks an array 'data'")
    refuses("a.npz", {format = "coo", shape = {1, 1}, data = {1.0}, row = {0}, col = {5}}, "outside shape (1, 1)")
  end)
end)
