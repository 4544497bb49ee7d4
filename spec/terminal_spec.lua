local cl = require "clua"
local open_screen = require "spec.screen"
local support = require "spec.support"

local function command(code) return "clua -e " .. support.quote(code) end

local function piped(code)
  local output, status = support.shell(command(code))
  assert.equal(0, status, output)
  return output
end

local function lines(...) return table.concat({...}, "\n") end

local function counting(shape, dtype)
  local size = 1
  for _, length in ipairs(shape) do size = size * length end
  return cl.range(size, dtype):reshape(shape)
end

describe("an array as text", function()
  it("shows its values, dtype and shape", function()
    assert.equal("{1, -20, 3} int64 (3)", tostring(cl.array {1, -20, 3}))
    assert.equal("{true, false} bool (2)", tostring(cl.array {true, false}))
    assert.equal("{} float32 (0, 3)", tostring(cl.empty {0, 3}))
    assert.equal("2.5 float32 ()", tostring(cl.array(2.5)))
    assert.equal("{18446744073709551615} uint64 (1)", tostring(cl.frombytes(("\255"):rep(8), "uint64")))
    assert.equal("{1.0-0.1i} complex64 (1)", tostring(cl.array({cl.complex(1, -0.1)}, "complex64")))
  end)

  it("gives floats the digits that their dtype has", function()
    assert.equal("{0.1, 0.333333, 123456.7, 16777216.0, 1e+20, -0.0, nan, -inf} float32 (8)",
      tostring(cl.array {0.1, 1 / 3, 123456.7, 2 ^ 24, 1e20, -0.0, 0 / 0, -math.huge}))
    assert.equal("{0.1, 0.3333} float16 (2)", tostring(cl.array({0.1, 1 / 3}, "float16")))
    assert.equal("{0.3333333333, 1e-300} float64 (2)", tostring(cl.array({1 / 3, 1e-300}, "float64")))
  end)

  it("aligns on the decimal point, and parts the planes", function()
    assert.equal(lines("{{  1.5,   -2.25},", " {100.0,    0.0 }} float32 (2, 2)"),
      tostring(cl.array {{1.5, -2.25}, {100, 0}}))
    assert.equal(lines("{{{1},", "  {2}},", "", " {{3},", "  {4}}} int64 (2, 2, 1)"),
      tostring(cl.array {{{1}, {2}}, {{3}, {4}}}))
  end)

  it("wraps long rows", function()
    local text = tostring(counting {100})
    assert.matches("^{  1,   2, .-,\n  17,  18, .* 100} int64 %(100%)$", text)
  end)

  it("shows the corners of a large one, without copying it", function()
    local a, text = counting {2000, 1000}:eval().T, nil
    local cost = support.cost(function() text = tostring(a) end)
    assert.equal(lines(
      "{{      1,    1001,    2001, ..., 1997001, 1998001, 1999001},",
      " {      2,    1002,    2002, ..., 1997002, 1998002, 1999002},",
      " {      3,    1003,    2003, ..., 1997003, 1998003, 1999003},",
      " ...,",
      " {    998,    1998,    2998, ..., 1997998, 1998998, 1999998},",
      " {    999,    1999,    2999, ..., 1997999, 1998999, 1999999},",
      " {   1000,    2000,    3000, ..., 1998000, 1999000, 2000000}} int64 (1000, 2000)"), text)
    assert.same({0, 0}, {cost.launches, cost.copied_bytes})
    assert.equal("{7, 7, 7, ..., 7, 7, 7} int64 (1099511627776)", tostring(cl.array {7}:broadcast_to {2 ^ 40}))
    assert.equal(256, select(2, tostring(cl.array {7}:broadcast_to {6, 6, 6, 6, 6, 6, 6, 6}):gsub("7", "")))
  end)
end)

describe("cl.show", function()
  it("draws in plain shades in a pipe", function()
    local row = "    ++++@@@@????\n"
    assert.equal(row .. row .. "float32 (1, 4), shades from 1 to 3\n", piped "cl.show {{1, 2, 3, 0 / 0}}")
    assert.equal("float32 (0, 3)\n", piped "cl.show(cl.empty {0, 3})")
  end)

  it("averages a large array down to fit", function()
    local output = piped "a = cl.zeros {40, 1440}; a[{{}, {721, -1, 2}}] = 8; cl.show(a)"
    assert.equal((" "):rep(36) .. ("@"):rep(36) .. "\nfloat32 (40, 1440), shades from 0 to 4\n", output)
  end)

  it("draws a picture in colour on a terminal", function()
    local show = command [[cl.show(cl.array({{{255, 0, 0}}, {{0, 0, 255}}}, "uint8"))]]
    local screen <close> = open_screen(show .. "; COLORTERM=truecolor " .. show)
    screen:expect "^▀▀▀▀▀▀▀▀\n.*uint8 %(2, 1, 3%)\nexit 0$"
    assert.matches("38;5;196m.*38;5;21m.*38;2;255;0;0m.*38;2;0;0;255m", screen:text(true))
  end)

  it("refuses what is no picture", function()
    support.fails(function() cl.show {1, 2} end, "show: expected shape (h, w)", "got (2)")
    support.fails(function() cl.show(cl.empty {2, 2, 5}) end, "got (2, 2, 5)")
    support.fails(function() cl.show(cl.empty({2, 2}, "complex64")) end, "cannot draw complex64")
  end)
end)

describe("cl.plot", function()
  it("draws in asterisks in a pipe", function()
    local output = piped "cl.plot {0, 10, 0 / 0, 4}"
    assert.matches("^10 %+ +%*+\n.*\n 5 %+ +%*+\n   | +%*+ +%*\n.*\n 0 %+%*+\n   %+%-+\n    1 +4\n$", output)
    assert.matches("\n *5 %+%*\n", piped "cl.plot {5}")
    assert.not_matches("%*", piped "cl.plot {0 / 0, math.huge}")
  end)

  it("keeps the peaks of a long curve, in braille on a terminal", function()
    local screen <close> = open_screen(command "y = cl.zeros(100001); y[54321] = 9; y[-1] = -3; cl.plot(y)")
    screen:expect "^ 9 ┤ +\xE2[\xA0-\xA3].*\n%-3 ┤ +\xE2[\xA0-\xA3].\n.* 100001\nexit 0$"
  end)

  it("refuses what is no curve", function()
    support.fails(function() cl.plot {{1, 2}} end, "plot: expected one axis, got shape (1, 2)")
  end)
end)

describe("cl.progress", function()
  it("only counts in a pipe", function()
    assert.equal("123", piped "for i in cl.progress(3.0) do io.write(i) end for i in cl.progress(0) do print(i) end")
    support.fails(function() cl.progress(1.5) end, "progress: the count must be an integer, got 1.5")
  end)

  it("draws a bar on a terminal, below what the loop prints", function()
    local screen <close> = open_screen(command [[
      for i in cl.progress(2) do print(i) end
      for i in cl.progress(4) do if i == 3 then break end end]])
    local text = screen:expect "exit 0$":gsub("%d:%d%d", "T")
    assert.equal(lines("1", "2", ("█"):rep(40) .. " 100% 2/2  T",
      ("█"):rep(20) .. ("░"):rep(20) .. "  50% 2/4  T, T left", "exit 0"), text)
  end)
end)

describe("cl.clock", function()
  it("counts the seconds that the process sleeps, and never goes back", function()
    local start = cl.clock()
    assert.equal("float", math.type(start))
    support.shell "sleep 0.1"
    local last = cl.clock()
    assert.is_true(last - start >= 0.1)
    for _ = 1, 1000 do
      local now = cl.clock()
      assert.is_true(now >= last)
      last = now
    end
  end)
end)

describe("a long build", function()
  local BUILD = [[cl.program '#define GATE "gate.h"\n#include GATE\nkernel void f() {}']]

  -- The compiler waits at a header that is a named pipe, until the second command has run.
  local function gated(folder, code)
    local enter = "cd " .. support.quote(folder.path) .. " && "
    assert.same({"", 0}, {support.shell(enter .. "mkfifo gate.h && touch plain.h")})
    return enter .. command(code), function(seconds)
      return enter .. ("timeout 60 sh -c 'exec 3>gate.h; sleep %g; mv plain.h gate.h'"):format(seconds)
    end
  end

  it("says so on a terminal, beside a bar, and leaves no trace", function()
    local folder <close> = support.folder()
    local build, open_gate = gated(folder, "for _ in cl.progress(1) do " .. BUILD .. " os.execute 'cat' end")
    local screen <close> = open_screen(build)
    local bar = "^" .. ("░"):rep(40) .. "   0%% 0/1  %d:%d%d"
    screen:expect(bar .. " compiling%.%.%.$")
    support.shell(open_gate(0))
    screen:expect(bar .. "$")
  end)

  it("says nothing in a pipe", function()
    local folder <close> = support.folder()
    local build, open_gate = gated(folder, BUILD)
    assert.same({"", 0}, {support.shell(("(%s) & %s"):format(open_gate(1.5), build))})
  end)
end)
