local cl = require "clua"
local example = require "spec.example"
local support = require "spec.support"

local sum, tabulate = example.sum, example.tabulate

local function clamp(x, low, high) return math.max(low, math.min(x, high)) end

-- Linear interpolation of `value(k)` for k from 1 to n, held at both ends.
local function between(n, at, value)
  local k = math.floor(at)
  return (k + 1 - at) * value(clamp(k, 1, n)) + (at - k) * value(clamp(k + 1, 1, n))
end

-- Asserts that each byte is within one of the fraction that is wanted there.
local function shows(picture, fraction)
  local bytes = picture:totable()
  tabulate(picture.shape, function(i, j, c) assert.near(255 * clamp(fraction(i, j, c), 0, 1), bytes[i][j][c], 1) end)
end

describe("the photograph example", function()
  local photo = example.named "photo"
  local height, width = 13, 18

  local function each(plane, value) return tabulate({#plane, #plane[1]}, value) end

  local function convolve(plane, taps, step)
    local h, w, centre = #plane, #plane[1], #taps // 2 + 1
    return tabulate({math.ceil(h / step), math.ceil(w / step)}, function(i, j)
      return sum({#taps, #taps}, function(u, v)
        local row, column = (i - 1) * step + 1 + u - centre, (j - 1) * step + 1 + v - centre
        return taps[u] * taps[v] * plane[clamp(row, 1, h)][clamp(column, 1, w)]
      end)
    end)
  end

  local function halve(plane) return convolve(plane, {1 / 16, 1 / 4, 3 / 8, 1 / 4, 1 / 16}, 2) end

  -- The mask's share of a difference between pictures, band by band.
  local function share(difference, mask, levels)
    if levels == 0 then return each(mask, function(i, j) return mask[i][j] * difference[i][j] end) end
    local coarse = halve(difference)
    local below = share(coarse, halve(mask), levels - 1)
    return each(mask, function(i, j)
      return mask[i][j] * difference[i][j] + between(#coarse, (i + 1) / 2, function(u)
        return between(#coarse[1], (j + 1) / 2, function(v) return below[u][v] - mask[i][j] * coarse[u][v] end)
      end)
    end)
  end

  local function to_linear(c) return c <= 0.04045 and c / 12.92 or ((c + 0.055) / 1.055) ^ 2.4 end
  local function to_srgb(c) return c <= 0.0031308 and c * 12.92 or 1.055 * c ^ (1 / 2.4) - 0.055 end

  it("gives the pixels and the mean colour of the same stages in Lua", function()
    local left, right = support.sample({height, width, 3}, "uint8"), support.sample({height, width, 3}, "uint8", 2)
    photo:give("left.png", left)
    photo:give("right.png", right)
    local mean = {photo:run("--levels=3 left.png right.png"):match "red (%S+), green (%S+), blue (%S+)"}
    local a, b, planes = left:totable(), right:totable(), {}
    local mask = each(a, function(_, j) return j <= width // 2 and 1 or 0 end)
    for c = 1, 3 do
      local base = each(b, function(i, j) return to_linear(b[i][j][c] / 255) end)
      local added = share(each(a, function(i, j) return to_linear(a[i][j][c] / 255) - base[i][j] end), mask, 3)
      planes[c] = convolve(each(a, function(i, j) return base[i][j] + added[i][j] end), {-0.125, 1.25, -0.125}, 1)
      assert.near(sum({height, width}, function(i, j) return planes[c][i][j] end) / height / width, mean[c] + 0, 1e-4)
    end
    assert.same(left.shape, photo:picture().shape)
    shows(photo:picture(), function(i, j, c) return to_srgb(planes[c][i][j]) end)
  end)
end)

describe("the rays example", function()
  local rays = example.named "rays"

  local function unit(x, y, z)
    local length = math.sqrt(x * x + y * y + z * z)
    return x / length, y / length, z / length
  end

  -- By Snell's law in angles: the ray leaves in the plane of the normal and the tangent that it came along.
  local function land(x, y, sun_x, sun_y)
    local slope_x, slope_y = 0, 0
    for k, wave in ipairs {{3, 1}, {-2, 3}, {1, -4}, {5, 2}, {-4, -3}} do
      local along_x, along_y = unit(wave[1], wave[2], 0)
      local slope = 0.08 * math.cos(math.pi * (2 * (wave[1] * x + wave[2] * y) + (k - 1) ^ 2))
      slope_x, slope_y = slope_x + slope * along_x, slope_y + slope * along_y
    end
    local nx, ny, nz = unit(slope_x, slope_y, 1)
    local ix, iy, iz = unit((sun_x - 0.5) / 100, (sun_y - 0.5) / 100, 1)
    local cosine = ix * nx + iy * ny + iz * nz
    local tx, ty, tz = unit(ix - cosine * nx, iy - cosine * ny, iz - cosine * nz)
    local angle = math.asin(math.sin(math.acos(cosine)) / 1.33)
    local cos, sin = math.cos(angle), math.sin(angle)
    local path = 1.1 / (cos * nz + sin * tz)
    return x + path * (cos * nx + sin * tx), y + path * (cos * ny + sin * ty), cosine / nz * math.exp(-0.3 * path)
  end

  it("bins the light where the same rays land in Lua", function()
    local count, n = 20000, 8
    local light, want = rays:results("--rays=20000 --size=8").light, tabulate({n, n}, function() return 0 end)
    for _, ray in ipairs(cl.random.generator(1):uniform {count, 4}:totable()) do
      local x, y, weight = land(table.unpack(ray))
      local row, column = want[math.floor(y % 1 * n) + 1], math.floor(x % 1 * n) + 1
      row[column] = row[column] + weight * n * n / count
    end
    support.same(want, light, 0.005) -- two rays may round into another bin
    assert.same({256, 256, 3}, rays:picture().shape)
  end)
end)

describe("the volume example", function()
  local volume = example.named "volume"
  local TRANSFER = {{0, 0, 0.4, 0}, {0.1, 0.2, 1, 1}, {0.1, 0.9, 1, 9}, {1, 0.3, 0.1, 25}, {1, 0.8, 0.2, 60},
    {1, 1, 1, 200}}
  local box, diagonal, n = {60, 40, 30}, math.sqrt(60 ^ 2 + 40 ^ 2 + 30 ^ 2), 12

  -- A ramp, which interpolation leaves as it is. It is 1 in the last voxel.
  local function level(x, y, z) return (clamp(x, 0, 59) + 2 * clamp(y, 0, 39) + 4 * clamp(z, 0, 29)) / 253 end

  -- In steps of a fiftieth of a voxel, from a camera on the far side in x.
  local function integrate(i, j)
    local right, up = 0.2 * ((2 * j - 1) / n - 1), 0.2 * (1 - (2 * i - 1) / n)
    local color, clear, depth = {0, 0, 0}, 1, math.sqrt(1 + right ^ 2 + up ^ 2) / 50 / diagonal
    for x = 0.01, box[1], 0.02 do
      local distance = 2 * diagonal - box[1] / 2 + x
      local y, z = box[2] / 2 - distance * right, box[3] / 2 + distance * up
      if y < 0 or y > box[2] or z < 0 or z > box[3] then break end
      local at = 1 + 5 * level(x - 0.5, y - 0.5, z - 0.5)
      local function fog(c) return between(6, at, function(k) return TRANSFER[k][c] end) end
      local stopped = clear * (1 - math.exp(-fog(4) * depth))
      for c = 1, 3 do color[c] = color[c] + stopped * fog(c) end
      clear = clear - stopped
    end
    return color
  end

  it("draws what a fine integration of emission and absorption gives", function()
    volume:give("ramp.mrc", tabulate({30, 40, 60}, function(z, y, x) return 7 * level(x - 1, y - 1, z - 1) end))
    volume:run "--around=180 --above=0 --size=12 ramp.mrc"
    local want, bytes = tabulate({n, n}, integrate), volume:picture():totable()
    assert.is_true(want[6][6][2] > 0.3)
    support.same(want, tabulate({n, n, 3}, function(i, j, c) return bytes[i][j][c] / 255 end), 0.01)
  end)
end)
