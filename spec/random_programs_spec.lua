local check = require "spec.programs.check"

-- Any 19 seeds in a row have every feature of the generator. An eager run builds a kernel for each operation, so only
-- a few get one.
describe("a random program gives the same as in plain Lua", function()
  for seed = 1, 19 do
    local others = seed % 5 == 4 and {"compiled", "eager"} or {"compiled"}
    it(("fused and %s, with seed %d"):format(table.concat(others, " and "), seed), function()
      assert.is_nil(check(seed, others))
    end)
  end
end)
