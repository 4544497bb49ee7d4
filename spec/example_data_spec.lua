-- The examples that find something in a user's data. Each gets data in which the answer was planted.
local cl = require "clua"
local example = require "spec.example"
local support = require "spec.support"

local normal, sum, tabulate = example.normal, example.sum, example.tabulate

describe("the network example", function()
  local network = example.named "network"

  it("learns a rule that no line separates, from columns of any scale with gaps and text", function()
    math.randomseed(1)
    local lines, kinds = {"name,mass,kind,length"}, {}
    for row = 1, 500 do
      local u, v = 2 * math.random() - 1, 2 * math.random() - 1
      kinds[row] = u * u + v * v < 0.25 and "core" or u * v > 0 and "even" or "odd"
      lines[row + 1] = ("no. %d,%s,%s,%.9f"):format(row, row == 7 and "NA" or 1e6 + 1e3 * u, kinds[row], 1e-3 * v)
    end
    network.folder:write("table.csv", table.concat(lines, "\n"))
    local results, output = network:results "--steps=400 table.csv kind"
    local right = sum({100}, function(k)
      local row = results.held_out[k]
      return results.classes[results.answers[row]] == kinds[row] and 1 or 0
    end)
    assert.is_true(right >= 93, right)
    assert.equal(("learnt 'kind' from 'mass', 'length' on 400 rows\n%d.0%% of the 100 rows held out are right\n"
      .. "wrote network.png\n"):format(right), output)
  end)

  it("refuses a table that it cannot learn from", function()
    local rows = tabulate({21}, function(k) return ("%d,text %d"):format(k, k) end)
    network.folder:write("long.csv", "a,b\n" .. table.concat(rows, "\n"))
    network.folder:write("short.csv", "a,b\n1,2\n")
    network:refuses("long.csv c", "there is no column 'c' among 'a', 'b'")
    network:refuses("long.csv a", "there is no column of numbers to learn 'a' from")
    network:refuses("long.csv", "'b' has more than 20 different texts")
    network:refuses("short.csv", "the table needs at least 10 rows, and has 1")
  end)
end)

describe("the sources example", function()
  local sources = example.named "sources"
  local shape = {100, 140}
  local STARS = {{30.3, 20.8, 9000}, {134.6, 93.1, 5000}, {71.5, 60.25, 2500}, {8.9, 80.4, 1200}} -- x, y and flux

  local function sky(y, x) return 500 + 0.4 * x - 0.3 * y end

  local function frame(stars)
    math.randomseed(1)
    return cl.array(tabulate(shape, function(y, x)
      if x > 96 and y <= 10 or x == 50 and y == 50 then return 0 / 0 end
      return sky(y, x) + 2 * normal() + sum({#stars}, function(k)
        local star_x, star_y, flux = table.unpack(stars[k])
        return flux / (4 * math.pi) * math.exp(-((x - star_x) ^ 2 + (y - star_y) ^ 2) / 4)
      end)
    end))
  end

  it("gives each star's place and flux, on a sloping sky with blank pixels", function()
    sources:give("frame.fits", frame(STARS))
    local results = sources:results "frame.fits"
    support.same(tabulate(shape, sky), results.background, 0.006)
    local catalogue, names = cl.load(sources.folder:path "sources.csv", {header = true})
    assert.same({"x", "y", "flux", "peak", "pixels"}, names)
    assert.equal(#STARS, #catalogue)
    for k, found in ipairs(catalogue:totable()) do
      local x, y, flux = table.unpack(STARS[k])
      assert.near(x, found[1], 0.1)
      assert.near(y, found[2], 0.1)
      support.same(flux, found[3], 0.06)
      support.same(flux / (4 * math.pi), found[4], 0.15)
      local label = results.labels[math.floor(y)][math.floor(x)]
      assert.equal(sum(shape, function(i, j) return results.labels[i][j] == label and 1 or 0 end), found[5])
    end
  end)

  it("finds nothing in an empty sky", function()
    sources:give("empty.tif", frame {})
    assert.matches("^0 sources", sources:run "empty.tif")
    assert.equal("x,y,flux,peak,pixels\n", sources.folder:read "sources.csv")
  end)

  it("refuses a stack, a small frame and a flat one", function()
    sources:give("stack.tif", support.sample {2, 40, 40})
    sources:give("flat.fits", tabulate(shape, function() return 7.0 end))
    sources:refuses("stack.tif", "stack.tif must hold an array of 2 axes")
    sources:refuses("--tile=128 flat.fits", "the frame of 140 x 100 is smaller than a --tile")
    sources:refuses("flat.fits", "flat.fits has no noise to measure sources against")
  end)
end)

describe("the wavelets example", function()
  local wavelets = example.named "wavelets"
  local shape = {75, 90, 3}

  local function denoised(pixels)
    wavelets:give("photograph.npy", cl.array(pixels))
    local results, output = wavelets:results "--levels=2 --shifts=2 photograph.npy"
    return results.denoised, output
  end

  it("reconstructs a picture that has fine detail and no noise", function()
    math.randomseed(1)
    local pixels = tabulate(shape, function(i, j) return i > 60 and j > 70 and math.random() or 0.0 end)
    local result, output = denoised(pixels)
    support.same(pixels, result, 1e-5)
    assert.is_true(tonumber(output:match "to within (%S+)") < 1e-5)
  end)

  it("measures the noise, and takes most of it away", function()
    math.randomseed(1)
    local function clean(i, j, c) return ((i - 40) ^ 2 + (j - 40) ^ 2 < 600 and 0.3 or 0) + i * c / 500 + 0.2 end
    local result, output = denoised(tabulate(shape, function(i, j, c) return clean(i, j, c) + 0.1 * normal() end))
    assert.near(25.5, tonumber(output:match "noise is (%S+)"), 2)
    local left = math.sqrt(sum(shape, function(i, j, c) return (result[i][j][c] - clean(i, j, c)) ^ 2 end) / 20250)
    assert.is_true(left < 0.04, left)
    assert.same({75, 180, 3}, wavelets:picture().shape)
  end)
end)
