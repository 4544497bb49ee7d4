local cl = require "clua"
local grid = require "spec.grid"
local support = require "spec.support"
local windows = require "spec.windows"

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("a rank filter shaped for a " .. tuning, function()
    local function agrees(a, rank, options)
      local got = support.tuned(tuning, function() return cl.ndimage.rank_filter(a, rank, options) end)
      grid.same(windows.ranked(a, rank, options), got, 0)
    end

    for _, dtype in ipairs {"float16", "float64", table.unpack(support.integer_dtypes)} do
      it("takes " .. dtype, function()
        for _, rank in ipairs {1, 5, -1} do
          agrees(support.sample({6, 37}, dtype), rank, {size = {3, 4}, mode = "constant", cval = 7})
        end
        agrees(support.sample({255, 259}, dtype), 5, {size = {3, 3}})
      end)
    end

    it("has a network for any small window", function()
      agrees(support.sample {255, 259}, 13, {size = {5, 5}, mode = "mirror"})
      agrees(support.sample {39, 41, 43}, 14, {size = {3, 3, 3}, mode = "wrap"})
      agrees(support.sample {150, 151, 3}, -2, {size = {4, 2, 1}, origin = {-2, 0, 0}, mode = "nearest"})
      agrees(support.sample {70000}, 3, {footprint = support.sample(11, "bool")})
    end)
  end)
end
