local check = require "spec.programs.check"

-- Any 19 seeds in a row have every feature of the generator. An eager run builds a kernel for each operation, so only
-- a few get one.
describe("a random program gives the same fused as in plain Lua", function()
  for seed = 1, 19 do
    local eager_too = seed % 5 == 4
    it(("%swith seed %d"):format(eager_too and "and eager, " or "", seed), function()
      assert.is_nil(check(seed, not eager_too))
    end)
  end
end)
