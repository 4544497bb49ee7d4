local cl = require "clua"
local support = require "spec.support"
local absent = dofile "cli/absent.lua"

-- What follows "hint: " in the error of that code, which has `a`, `rng` and a plain table `t`.
local function hint(code)
  local script = "local a, rng, t = cl.array {1}, cl.random.generator(1), {} " .. code
  local output, status = support.shell("clua -e " .. support.quote(script))
  assert.equal(1, status)
  assert.matches("^clua: %(command line%):1: attempt to [^\n]* a nil value", output)
  return output:match "^[^\n]*\nhint: ([^\n]*)\nstack traceback"
end

describe("the error for a missing name", function()
  it("says what takes the place of NumPy's or SciPy's", function()
    assert.equal("In place of cl.arcsin, use `cl.asin`.", hint "cl.arcsin(a)")
    assert.equal("In place of cl.arcsin, use `cl.asin`.", hint "a:arcsin()")
    assert.equal("In place of Array:tolist, use `a:totable()`.", hint "print(nil, t, a:tolist(nil, 1))")
    assert.equal("clua has no cl.linalg.schur, and nothing in its place.", hint "cl.linalg.schur(a)")
    assert.matches("gaussian_filter", hint "local nd = cl.ndimage nd.sobel = nd.sobel return nd.gaussian(a)")
    assert.matches(":uniform", hint "cl.random.rand(3)")
    assert.matches("rng:uniform", hint "rng:random(3)")
    assert.matches("math.pi", hint "return 2 * cl.pi")
    assert.matches("cl.erf", hint "cl.special.erf(a)")
    assert.matches("cl.asin", hint "cl.compile(function(x) return cl.arcsin(x) end)(a)")
  end)

  it("names what is near", function()
    assert.equal("Did you mean cl.zeros?", hint "cl.zeroes(3)")
    assert.equal("Did you mean cl.linalg.svd?", hint "cl.svd(a)")
    assert.equal("Did you mean Array:reshape?", hint "a:rehsape {1}")
  end)

  it("has no hint for what is not clua's, or like nothing", function()
    for _, code in ipairs {"t.arcsin(a)", "t:tolist(a)", "arcsin(a)", "cl.qqqqqq()", "t[1] = cl.arcsin t.power()"} do
      assert.is_nil(hint(code))
    end
  end)

  it("leaves the field nil, and a caught error as Lua's", function()
    local script = "print(cl.arcsin, cl.linalg.lu, cl[1], cl.array {1}.tolist, pcall(function() cl.arcsin() end))"
    assert.equal("nil\tnil\tnil\tnil\tfalse\t(command line):1: attempt to call a nil value (field 'arcsin')\n",
      (support.shell("clua -e " .. support.quote(script))))
  end)
end)

describe("the list of what is absent", function()
  local objects = {Array = cl.array {1}, Generator = cl.random.generator(1), SparseMatrix = cl.sparse.eye(1)}

  local function find(path)
    local value = setmetatable({cl = cl}, {__index = objects})
    for word in path:gmatch "[%w_]+" do value = value and value[word] end
    return value
  end

  it("has each name once, and none that exists", function()
    local seen = {}
    for _, group in ipairs(absent) do
      for _, row in ipairs(group) do
        for word in row[1]:gmatch "%S+" do
          assert.is_nil(find(group.prefix .. word) or seen[group.prefix .. word], group.prefix .. word)
          seen[group.prefix .. word] = true
        end
      end
    end
  end)

  it("advises only names that exist", function()
    for _, group in ipairs(absent) do
      for _, row in ipairs(group) do
        for path in (row[2] or ""):gmatch "%f[%w]cl%.[%w_.]+" do assert.is_not_nil(find(path), path) end
        for method in (row[2] or ""):gmatch ":([%w_]+)" do
          assert.is_not_nil(objects.Array[method] or objects.Generator[method] or objects.SparseMatrix[method], method)
        end
      end
    end
  end)
end)
