local cl = require "clua"
local open_screen = require "spec.screen"
local scratch = require "spec.scratch"
local support = require "spec.support"
local same, fails = support.same, support.fails

local NAN = 0 / 0

local function command(code) return "clua -e " .. support.quote(code) end

local function piped(code)
  local output, status = support.shell(command(code))
  assert.equal(0, status, output)
  return output
end

describe("cl.colormap", function()
  it("runs from the least finite value to the greatest", function()
    same({{0, 0, 0}, {64, 64, 64}, {255, 255, 255}, {0, 0, 0}, {255, 255, 255}, {0, 0, 0}},
      cl.colormap {2, 3, 6, NAN, math.huge, -math.huge})
    same({{128, 128, 128}, {128, 128, 128}}, cl.colormap {7.5, 7.5})
    same({{0, 0, 0}, {128, 128, 128}, {255, 255, 255}}, cl.colormap {-3e38, 0, 3e38})
  end)

  it("has each map's published ends and middle", function()
    for cmap, want in pairs {
      viridis = {{68, 1, 84}, {33, 145, 140}, {253, 231, 37}}, inferno = {{0, 0, 4}, {188, 55, 84}, {252, 255, 164}},
      coolwarm = {{59, 76, 192}, {221, 220, 220}, {180, 4, 38}},
    } do
      for k, color in ipairs(cl.colormap({-9, 0.5, 9}, {cmap = cmap, vmin = 0, vmax = 1}):totable()) do
        for channel = 1, 3 do assert.near(want[k][channel], color[channel], 1) end
      end
    end
  end)

  it("is one kernel when its range is given, and reads nothing back when it is not", function()
    local a = cl.array {1.5, 2, 3}
    assert.equal(1, support.cost(function() cl.colormap(a, {vmin = 0, vmax = 1}):eval() end).launches)
    same(cl.colormap(a), cl.compile(cl.colormap)(a))
    assert.same({"uint8", {0, 2, 3}}, {cl.colormap(cl.empty {0, 2}).dtype, cl.colormap(cl.empty {0, 2}).shape})
  end)

  it("refuses a bad scale", function()
    fails(function() cl.colormap({1}, {cmap = "jet"}) end, "colormap: cmap must be one of gray, viridis")
    fails(function() cl.colormap({1}, {vmin = 2, vmax = 1}) end, "vmin is 2, which is above the vmax of 1")
    fails(function() cl.colormap({1}, {vmax = NAN}) end, "vmax must be finite")
  end)
end)

describe("a drawing in the terminal", function()
  it("has x values, several curves and their labels", function()
    local output = piped [[cl.plot({{{10, 20}, {0, 1}, label = "up"},
      {{10, 20}, {1, 0}, style = "points", label = "two"}}, {title = "T", xlabel = "time", ylabel = "height"})]]
    assert.matches("^ +T\nheight\n  1 %+o +%*+\n[^o]*\n  0 %+%*+ +o\n", output)
    assert.matches("\n +10 +20\n +time\n +%*%* up\n +oo two\n$", output)
  end)

  it("has limits, log scales and steps", function()
    assert.matches("\n 10 %+ +%*+\n", piped "cl.plot({1, 10, 100}, {yscale = 'log'})")
    assert.matches("^  1 %+ +%*\n.*\n  0 %+%*+\n", piped "cl.plot({0, 1}, {style = 'steps'})")
    assert.matches("^  1 %+ +%*+\n.*\n  0 %+ +%*+\n", piped "cl.plot({-1, 2}, {ylim = {0, 1}})")
  end)

  it("has colours for curves, and colour maps", function()
    local screen <close> = open_screen("COLORTERM=truecolor "
      .. command "cl.plot {{{0, 1}}, {{1, 0}}} cl.show({{0.0}, {1}}, {cmap = 'viridis'})")
    screen:expect "shades from 0 to 1\nexit 0$"
    assert.matches("38;2;213;94;0m.*38;2;0;114;178m.*38;2;68;1;84m.*38;2;253;231;37m", screen:text(true))
  end)

  it("shows the part of a picture within its limits", function()
    local output = piped "cl.show({{0.0, 1, 2, 9}}, {xlim = {3.5, 1.5}, vmin = 0, vmax = 2, title = 'T', xlabel = 'x'})"
    assert.equal("T\n" .. ("@@@@@@@@++++++++\n"):rep(4) .. "float32 (1, 4), shades from 0 to 2, x from 3.5 to 1.5\n",
      output)
  end)
end)

describe("a figure", function()
  local files = scratch.folder()

  local function svg(draw, value, options)
    options.file = files:path "a.svg"
    draw(value, options)
    return files:read "a.svg"
  end

  local function texts(figure)
    local found, entities = {}, {amp = "&", lt = "<", ["#x26"] = "&", ["#x3e"] = ">"}
    for text in figure:gmatch "<text>(.-)</text>" do
      found[text:gsub("<.->", ""):gsub("&([#%w]+);", entities)] = true
    end
    return found
  end

  -- The points of the first curve, in the figure's units.
  local function path_of(figure)
    local points = {}
    for x, y in figure:match '<g id="gnuplot_plot_1"(.*)<g id="gnuplot_plot_2"':gmatch "[ML]([%d.]+),([%d.]+)" do
      points[#points + 1] = {tonumber(x), tonumber(y)}
    end
    return points
  end

  it("is a PNG, SVG or PDF, by its name", function()
    for name, start in pairs {["a.PNG"] = "\x89PNG", ["a.svg"] = "<?xml", ["a.pdf"] = "%PDF"} do
      cl.plot({1, 2, 4}, {3, 1, 2}, {file = files:path(name)})
      assert.equal(start, files:read(name):sub(1, #start))
    end
    assert.same({1050, 1500}, {table.unpack(cl.load(files:path "a.PNG").shape, 1, 2)})
  end)

  it("takes text, and its own name, as they are", function()
    for _, text in ipairs {
      "`touch made`", "@a $1 %s", [["; system "touch made"; "]], "'; !touch made", [[x_1^2 {/Symbol a} \U+221E \]],
      "<b>&amp; &#x41; ]]> µ #",
    } do
      local found = texts(svg(cl.plot, {{{1, 2}, label = "4" .. text}},
        {title = "1" .. text, xlabel = "2" .. text, ylabel = "3" .. text}))
      for k = 1, 4 do assert(found[k .. text], text) end
    end
    local found = texts(svg(cl.plot, {1}, {title = "one\n!touch made"}))
    assert.is_true(found.one and found["!touch made"])
    local name = "|touch made `x` '.svg"
    assert.same({"", 0}, {files:shell(command(("cl.plot({1}, {file = %q, title = '`touch made`'})"):format(name)))})
    assert.matches("^<%?xml", files:read(name))
    assert.is_nil(io.open(files:path "made"))
  end)

  it("has ticks that differ, whatever the scale", function()
    local found = texts(svg(cl.plot, {{{60310.1, 60310.2}, {3, 70}}}, {yscale = "log"}))
    assert.is_true(found["60310.10"] and found["60310.15"] and found["5"] and found["50"])
    assert.is_true(texts(svg(cl.plot, {1, 2, 3}, {xlim = {-40, 40}}))["−20"])
    found = texts(svg(cl.plot, {{{1, 1e40}, {-1.5e-7, 1e-7}}}, {xscale = "log"}))
    assert.is_true(found["−1.0×10−7"] and found["0.5×10−7"] and found["0"] and found["1036"])
  end)

  it("keeps the peaks of a long curve, and one dot a place", function()
    local y = cl.zeros(100001)
    y[54321], y[54322] = 9, -9
    local points = path_of(svg(cl.plot, {{y}, {{0}}}, {}))
    assert.is_true(#points < 10000)
    table.sort(points, function(a, b) return a[2] < b[2] end)
    local top, middle, bottom = points[1][2], points[#points // 2][2], points[#points][2]
    assert.is_true(middle - top > 100 and math.abs(top + bottom - 2 * middle) < 1)
    assert.equal(3, select(2, svg(cl.plot, {{y, y}}, {style = "points"}):gsub("#gpPt6' transform", "")))
  end)

  it("of a picture has its first row on top, its extent and a colour bar", function()
    cl.show({{0.0, 0}, {1, 1}}, {file = files:path "a.png", cmap = "viridis"})
    local figure = cl.load(files:path "a.png")
    same({{68, 1, 84}, {253, 231, 37}}, figure[{{300, 700, 400}, 700, {1, 3}}])
    local found = texts(svg(cl.show, {{0.0, 1}}, {extent = {100, 200, 7, 8}, vmin = -30, vmax = 30}))
    assert.is_true(found["160"] and found["7.4"] and found["−20"])
  end)

  it("needs no points", function()
    assert.matches("</svg>", svg(cl.plot, {{{}}, {{NAN, NAN}}, {{-1, 0}}}, {yscale = "log"}))
  end)

  it("leaves the old file when gnuplot fails or is missing", function()
    files:write("old.png", "old")
    files:write("gnuplot", "#!/bin/sh\necho part; echo 'line 1: no room' >&2; exit 1\n")
    local plot = [[PATH=$PWD "$clua" -e 'cl.plot({1}, {file = "old.png"})']]
    assert.matches("plot: old.png: gnuplot failed: line 1: no room",
      (files:shell("clua=$(command -v clua); chmod +x gnuplot; " .. plot)))
    assert.matches("needs the package gnuplot%-nox", (files:shell("clua=$(command -v clua); rm gnuplot; " .. plot)))
    assert.equal("old", files:read "old.png")
    fails(function() cl.plot({1}, {file = files:path "none/a.png"}) end, "none/a.png: cannot write it")
  end)

  it("refuses bad options", function()
    for message, options in pairs {
      ["file must end with .png, .svg or .pdf"] = {file = "a.gif"}, ["title must be UTF-8"] = {title = "\27[2J"},
      ["xlabel must be UTF-8"] = {xlabel = "\xff"}, ["ylabel takes at most 1000 bytes"] = {ylabel = ("x"):rep(1001)},
      ["xlim must have 2 numbers"] = {xlim = {1}}, ["ylim has both ends at 1"] = {ylim = {1, 1}},
      ["xlim must be above 0 on a log scale"] = {xlim = {0, 1}, xscale = "log"},
      ["style must be one of line, points, steps"] = {style = "bars"}, ["unknown option 'cmap'"] = {cmap = "gray"},
    } do
      fails(function() cl.plot({1, 2}, options) end, "plot: " .. message)
    end
    fails(function() cl.plot({1, 2}, {1, 2, 3}) end, "x has 2 values, and y has 3")
    fails(function() cl.plot {{{1}, {2}, {3}}} end, "a curve is {y} or {x, y}")
    fails(function() cl.show({{1}}, {xlim = {5, 6}}) end, "show: xlim leaves out the whole picture")
    fails(function() cl.show({{1}}, {extent = {0, 1, 0, 1}, yscale = "log"}) end, "ylim must be given")
    fails(function() cl.show(cl.empty {0, 2}, {file = "a.png"}) end, "a figure needs pixels")
  end)
end)
