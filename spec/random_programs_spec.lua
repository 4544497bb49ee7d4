local check = require "spec.programs.check"

describe("a random program gives the same fused, eager and in plain Lua", function()
  for seed = 1, 6 do
    it("with seed " .. seed, function() assert.is_nil(check(seed)) end)
  end
end)
