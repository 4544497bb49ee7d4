local cl = require "clua"
local support = require "spec.support"
local scratch = require "spec.scratch"
local same, fails, sample = support.same, support.fails, support.sample

local GREY, RGB, PALETTE, GREY_ALPHA = 0, 2, 3, 4

local function chunk(kind, content)
  return string.pack(">I4", #content) .. kind .. content .. string.pack(">I4", scratch.crc32(kind .. content))
end

local function zlib(bytes)
  local low, high = 1, 0
  for k = 1, #bytes do
    low = (low + bytes:byte(k)) % 65521
    high = (high + low) % 65521
  end
  return "\x78\1" .. scratch.deflate(bytes) .. string.pack(">I2I2", high, low)
end

-- A PNG of unfiltered rows. `chunks` come before them.
local function png(width, height, depth, colour, rows, chunks, interlace)
  return "\x89PNG\r\n\x1a\n" .. chunk("IHDR", string.pack(">I4I4BBxxB", width, height, depth, colour, interlace or 0))
    .. (chunks or "") .. chunk("IDAT", zlib("\0" .. table.concat(rows, "\0"))) .. chunk("IEND", "")
end

local function segment(marker, content)
  return string.pack(">BBI2", 0xff, marker, #content + 2) .. content
end

-- A progressive JPEG of one flat block a channel, each 128 ± 64..127 as `levels` say. It has no scan but the first.
local function flat_jpeg(width, height, levels)
  local frame, scan, bits = "", "", 0
  for channel, level in ipairs(levels) do
    frame, scan = frame .. string.char(channel, 0x11, 0), scan .. string.char(channel, 0)
    bits = bits << 8 | (level > 128 and level - 128 or level - 1)
  end
  return "\xff\xd8" .. segment(0xdb, "\0" .. ("\8"):rep(64))
    .. segment(0xc2, string.pack(">BI2I2B", 8, height, width, #levels) .. frame)
    .. segment(0xc4, "\0\1" .. ("\0"):rep(15) .. "\7")
    .. segment(0xda, string.char(#levels) .. scan .. "\0\0\0") .. string.pack(">I" .. #levels, bits) .. "\xff\xd9"
end

describe("PNG", function()
  local files = scratch.folder()

  it("keeps 1 to 4 channels of 8 and 16 bits", function()
    for _, dtype in ipairs {"uint8", "uint16"} do
      for _, shape in ipairs {{3, 5}, {3, 5, 2}, {3, 5, 3}, {3, 5, 4}} do
        local a = sample(shape, dtype)
        local again = files:round_trip("a.png", a)
        assert.same({dtype, shape, a:tobytes()}, {again.dtype, again.shape, again:tobytes()})
      end
    end
    assert.same({3, 5}, files:round_trip("a.png", sample({3, 5, 1}, "uint8")).shape)
  end)

  it("scales grey of few bits, and orders the bytes of 16", function()
    same({{255, 0, 255}}, files:load("a.png", png(3, 1, 1, GREY, {"\xa0"})))
    same({{0, 85, 170, 255}}, files:load("a.png", png(4, 1, 2, GREY, {"\x1b"})))
    same({{17, 238}}, files:load("a.png", png(2, 1, 4, GREY, {"\x1e"})))
    same({{{0x0102, 0xfffe}}}, files:load("a.png", png(1, 1, 16, GREY_ALPHA, {"\1\2\xff\xfe"})))
  end)

  it("expands a palette, with alpha if it has it", function()
    local palette = chunk("PLTE", "\1\2\3\4\5\6")
    same({{{4, 5, 6}, {1, 2, 3}}}, files:load("a.png", png(2, 1, 4, PALETTE, {"\x10"}, palette)))
    same({{{4, 5, 6, 255}, {1, 2, 3, 9}}},
      files:load("a.png", png(2, 1, 8, PALETTE, {"\1\0"}, palette .. chunk("tRNS", "\9"))))
  end)

  it("applies neither gamma nor a transparent colour", function()
    local extras = chunk("gAMA", string.pack(">I4", 100000)) .. chunk("tRNS", "\0\1\0\2\0\3")
    same({{{1, 2, 3}}}, files:load("a.png", png(1, 1, 8, RGB, {"\1\2\3"}, extras)))
  end)

  it("reads interlaced rows", function()
    same({{1, 2}, {3, 4}}, files:load("a.png", png(2, 2, 8, GREY, {"\1", "\2", "\3\4"}, "", 1)))
  end)

  it("saves floats from 0..1, bools and integers that fit", function()
    same({{0, 0, 128, 255, 255, 0}}, files:round_trip("a.png", {{-1, 0, 0.5, 1, math.huge, 0 / 0}}))
    same({{255, 0}}, files:round_trip("a.png", {{true, false}}))
    same({{0, 7, 255}}, files:round_trip("a.png", {{0, 7, 255}}))
  end)

  it("refuses what is no picture", function()
    local path = files:path "a.png"
    fails(function() cl.save(path, {{0, 256}}) end, "int64 value 256")
    fails(function() cl.save(path, sample(3)) end, "got (3)")
    fails(function() cl.save(path, sample {2, 2, 5}) end, "got (2, 2, 5)")
    fails(function() cl.save(path, cl.empty {0, 2}) end, "each side")
    fails(function() cl.save(path, sample({2, 2}, "complex64")) end, "complex64")
  end)

  it("refuses a file cut anywhere, damage, and a header that promises too much", function()
    local whole = png(2, 1, 8, GREY, {"ab"})
    for length = 8, #whole - 1 do files:refuses("a.png", whole:sub(1, length), "cut off") end
    files:refuses("a.png", (whole:gsub("ab", "ac")), "IDAT")
    files:refuses("a.png", png(2, 2, 8, GREY, {"ab"}), "libpng")
    files:refuses("a.png", png(30000, 30000, 8, GREY, {"ab"}), "promises 30000 by 30000")
    files:refuses("a.png", png(1000001, 1, 8, GREY, {"ab"}), "limit is 1000000")
  end)
end)

describe("JPEG", function()
  local files = scratch.folder()

  it("keeps smooth grey and colour to within a few levels", function()
    local grey, colour = {}, {}
    for y = 1, 9 do
      grey[y], colour[y] = {}, {}
      for x = 1, 11 do grey[y][x], colour[y][x] = 100 + 5 * x + 3 * y, {100 + 5 * x, 200 - 4 * y, 150} end
    end
    same(grey, files:round_trip("a.jpg", grey), 0.03)
    same(colour, files:round_trip("a.JPEG", colour), 0.03)
  end)

  it("reads progressive files, and turns CMYK into RGB", function()
    same({{200, 200, 200}, {200, 200, 200}}, files:load("a.jpg", flat_jpeg(3, 2, {200})))
    same({{{200, 40, 160}}}, files:load("a.jpg", flat_jpeg(1, 1, {250, 50, 200, 204})))
  end)

  it("refuses alpha and 16 bits", function()
    fails(function() cl.save(files:path "a.jpg", sample({2, 2, 4}, "uint8")) end, "1 or 3 channels, got 4")
    fails(function() cl.save(files:path "a.jpg", sample({2, 2}, "uint16")) end, "uint16")
  end)

  it("has limits on scans and pixels", function()
    local whole = flat_jpeg(1, 1, {200})
    files:refuses("a.jpg", (whole:gsub("\xff\xda.*\72", ("%0"):rep(501))), "more than 500 scans")
    files:refuses("a.jpg", flat_jpeg(40000, 40000, {200}) .. ("\0"):rep(4000000), "limit of 2^30")
  end)

  it("never makes up missing pixels", function()
    cl.save(files:path "a.jpg", sample({32, 32}, "uint8"))
    local whole = files:read "a.jpg"
    for length = 3, #whole - 1, 37 do files:refuses("a.jpg", whole:sub(1, length)) end
    files:refuses("a.jpg", whole:sub(1, -200), "cut off")
    files:refuses("a.jpg", whole:sub(1, -200) .. "\xff\xd9", "premature end")
    files:refuses("a.jpg", flat_jpeg(30000, 30000, {200}), "promises 30000 by 30000")
  end)

  it("is refused where its arithmetic code goes wrong", function()
    local header = "\xff\xd8" .. segment(0xdb, "\0" .. ("\8"):rep(64))
      .. segment(0xc9, string.pack(">BI2I2B", 8, 8, 16, 1) .. "\1\x11\0") .. segment(0xda, "\1\1\0\0\63\0")
    assert.same({8, 16}, files:load("a.jpg", header .. "\xff\xd9").shape)
    files:refuses("a.jpg", header .. ("\xff\0"):rep(16) .. "\xff\xd9", "bad arithmetic code")
  end)
end)
