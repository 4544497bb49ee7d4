-- usage: lua5.4 watch.lua, on a display of its own and beside the program `manager`
-- Draws in windows, and reads their pixels back.
local locale = os.setlocale()
local open = require "clua.window".open
local cl = require "clua"

local function manager(arguments)
  local pipe <close> = io.popen("./manager " .. arguments)
  return pipe:read "a"
end

-- Each key of `want` is "row column".
local function expect(window, want)
  local pixels = window:pixels()
  for place, color in pairs(want) do
    local row, column = place:match "(%d+) (%d+)"
    local got = ("%02x%02x%02x"):format(table.unpack(pixels[{tonumber(row), tonumber(column)}]:totable()))
    if got ~= color then error(("pixel %s is %s, not %s"):format(place, got, color), 2) end
  end
end

local function refuses(text, ...)
  local ok, message = pcall(...)
  assert(not ok and message:find(text, 1, true), message)
end

local window = open {width = 30, height = 10, title = "µ"}
assert(os.setlocale() == locale)
assert(table.concat(window:pixels().shape, " ") == "10 30 3" and window:pixels().dtype == "uint8")
expect(window, {["5 15"] = "000000"})

-- Pixels stay square, the first row is on top, and the screen has the same.
assert(window:show({{1, 0.0}, {0.5, 0 / 0}}, {cmap = "viridis"}) == true)
expect(window, {["1 10"] = "000000", ["1 11"] = "fde725", ["5 15"] = "fde725", ["5 16"] = "440154",
  ["6 15"] = "21918c", ["10 20"] = "000000", ["1 21"] = "000000"})
assert(manager "pixel 10 0" == "fde725" and manager "pixel 15 4" == "440154")

local photo = cl.frombytes(("\1\2\3\200\100\50\9"):rep(129):sub(1, 900), "uint8", {10, 30, 3})
window:show(photo)
assert(window:pixels():totable()[7][5][2] == photo[{7, 5, 2}] and window:pixels():tobytes() == photo:tobytes())

local limits = {xlim = {0, 30}, ylim = {0, 10}, size = 1}
local positions = cl.array {{2.5, 1.5}, {20.5, 8.5}, {0 / 0, 5}, {40, 5}}
assert(window:points(positions, limits) == true)
assert(select(2, window:pixels():tobytes():gsub("\255\255\255", "")) == 2)
expect(window, {["9 3"] = "ffffff", ["2 21"] = "ffffff"})
limits.colors = cl.array {0.0, 1, 0, 0}
window:points(positions, limits)
expect(window, {["9 3"] = "440154", ["2 21"] = "fde725"})
limits.colors, limits.size = {1, 0, 0}, 3
window:points(positions, limits)
expect(window, {["8 2"] = "ff0000", ["10 4"] = "ff0000", ["7 3"] = "000000"})
window:points(positions[{{1, 2}}], {size = 1})
expect(window, {["10 2"] = "ffffff", ["1 29"] = "ffffff"})

local second <close> = open {width = 2, height = 2}
expect(second, {["1 1"] = "000000"})
expect(window, {["10 2"] = "ffffff"})
second:free()
refuses("this window has been freed", second.show, second, photo)
refuses("show: expected a window, got an array", window.show, photo, photo)
refuses("points: positions must have shape (n, 2) or (n, 3)", window.points, window, photo)
refuses("colors must be one colour, or have shape (4), (4, 3) or (4, 4); got (2)", window.points, window, positions,
  {colors = {1, 2}})
refuses("size must be from 1 to 64", window.points, window, positions, {size = 0})
refuses("unknown option 'file'", window.show, window, photo, {file = "a.png"})

manager "resize 60 20"
assert(window:show(photo) and #window:pixels() == 20)
assert(window:points(cl.empty {0, 2}) and window:show(cl.empty {0, 2}))
manager "close"
assert(window:show(photo) == false and window:points(positions) == false)
refuses("the window has been closed", window.pixels, window)
