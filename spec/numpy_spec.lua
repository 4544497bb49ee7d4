local cl = require "clua"
local support = require "spec.support"
local same, all_same, fails, sample = support.same, support.all_same, support.fails, support.sample

local nan, inf = 0 / 0, math.huge

describe("a function whose file loads at its first call", function()
  it("is the same function afterwards, behind the usual wrapper", function()
    local before = cl.isdtype
    assert.is_true(cl.isdtype("uint8", "integral"))
    assert.equal(before, cl.isdtype)
    fails(function() cl.isdtype("uint8", "bool", 1) end, "isdtype: too many arguments: it takes at most 2")
  end)
end)

describe("statistics", function()
  local gaps = cl.array {{4, nan, -2, 1}, {nan, nan, nan, nan}, {3, 5, nan, nan}}

  it("skip NaN", function()
    all_same({
      {{{-0.5, nan, 3.5}, {4, nan, 5}}, gaps:nanpercentile({25, 100}, 2)},
      {{9, nan, 2}, gaps:nanvar {axis = 2, ddof = 1}},
      {{3, 3, 1, 1}, gaps:nanargmin(1)},
    }, 1e-6)
    fails(function() gaps:nanargmin(2) end, "nanargmin: ", "all NaN")
    fails(function() gaps:percentile(101) end, "percentile: q must be from 0 to 100, got 101")
  end)

  it("weigh, and relate rows", function()
    local m = cl.array {{1.0, 2, 6}, {3, 1, 2}}
    all_same({
      {{4.5, 1.625}, m:average {axis = 2, weights = {0, 3, 5}}},
      {{5, 2}, m:ptp(2)},
      {{{7, -0.5}, {-0.5, 1}}, m:cov()},
      {{{1, -0.5 / 7 ^ 0.5}, {-0.5 / 7 ^ 0.5, 1}}, m[1]:corrcoef(m[2])},
    }, 1e-6)
    fails(function() m:average {axis = 2, weights = {1, -1, 0}} end, "average: weights must not sum to zero")
    fails(function() m:average {weights = {1, 2, 3}} end, "weights of shape (3)")
    fails(function() m:cov {1, 2} end, "cov: y has 2 observations, not 3")
  end)

  it("sum exponentials without overflow, and keep small terms", function()
    local rows = cl.array {{1e4, 1e4}, {-inf, -inf}, {inf, 1}, {nan, 0}, {0, -40}}
    local sums = rows:logsumexp(2):totable()
    sums[5] = sums[5] / math.exp(-40)
    same({1e4 + math.log(2), -inf, inf, nan, 1}, sums, 1e-6)
    same({0.5, 0.5}, rows:softmax(2)[1])
    same({0.25, 0.75}, cl.grad(cl.logsumexp)(cl.array {0, math.log(3)}), 1e-6)
  end)

  for _, tuning in ipairs {"cpu", "gpu"} do
    it("plan one launch for softmax and logsumexp of rows, in the " .. tuning .. " tuning", function()
      local x = sample {50, 300}
      support.tuned(tuning, function()
        assert.matches("^rows 50 x 300[^\n]*\n?$", cl.plan(x:softmax(2)))
        assert.matches("^rows 50 x 300[^\n]*\n?$", cl.plan(x:logsumexp(2)))
      end)
    end)
  end
end)

describe("looking up", function()
  local x = cl.array {-1, 0, 0.5, 2, 3, nan}

  it("finds bins, members and values between points", function()
    all_same {
      {{1, 2, 2, 4, 4, 4}, x:digitize {0, 1, 2}},
      {{4, 4, 3, 2, 1, 1}, x:digitize({2, 1, 0}, {right = true})},
      {{false, false, true, false, true, false}, x:isin {3, nan, 0.5}},
      {{9, 3, 4, 4, 4, nan}, x:interp({0, 1, 2}, {3, 5, 4}, {left = 9})},
    }
    fails(function() x:digitize {0, 2, 1} end, "digitize: bins must only rise or only fall")
    fails(function() x:interp({0, 1}, {3}) end, "interp: fp must have shape (2), got shape (1)")
  end)
end)

describe("samples of a function", function()
  it("are differentiated, integrated and unwrapped", function()
    local squares, at = cl.array {0.0, 1, 9, 16}, cl.array {0.0, 1, 3, 4}
    all_same({
      {{0.5, 2.25, 3.75, 3.5}, squares:gradient(2)},
      {{0, 2, 6, 8}, squares:gradient(at, {edge_order = 2})},
      {23, squares:trapezoid(at)},
      {{350, 370, 550, 725}, cl.unwrap({350, 10, 190, 5}, {period = 360})},
    }, 1e-6)
    fails(function() squares:gradient {1, 2} end, "gradient: the spacing must have the 4 coordinates of axis 1")
    fails(function() cl.gradient {1} end, "too short")
  end)
end)

describe("views", function()
  local m = cl.array {{1, 2, 3}, {4, 5, 6}}

  it("slide without a copy, and are read-only", function()
    local windows = m:sliding_window_view(2, 2)
    assert.same({{2, 2, 2}, {3, 1, 1}}, {windows.shape, windows.strides})
    same({5, 6}, windows[{2, 2}])
    fails(function() windows:fill(0) end, "read-only")
    fails(function() m:sliding_window_view {3, 1} end, "window_shape (3, 1) does not fit in shape (2, 3)")
  end)

  it("turn and split", function()
    local left, right, beyond = m:split({2, 9}, 2)
    all_same {{{{3, 6}, {2, 5}, {1, 4}}, m:rot90()}, {{{2, 3}, {5, 6}}, right}, {{4, 5, 6}, select(2, m:unstack())}}
    assert.same({{2, 1}, {2, 0}, {1, 3}, {1, 3}}, {left.shape, beyond.shape, m.mT.strides, m:swapaxes(1, -1).strides})
    fails(function() m:split(2, 2) end, "split: an axis of length 3 has no 2 equal sections")
    fails(function() cl.zeros(1 << 20):unstack() end, "the limit is 65536")
  end)

  it("broadcast", function()
    assert.same({2, 3}, cl.broadcast_arrays({1, 2, 3}, m).shape)
    assert.same({5, 0, 3}, cl.broadcast_shapes({5, 1, 1}, 3, {0, 1}))
    fails(function() cl.broadcast_shapes(2, {1, 3}) end, "shapes (2) and (1, 3) do not broadcast")
  end)
end)

describe("the array API standard's names", function()
  it("give its results", function()
    local v = cl.array {1, 2, 3}
    all_same {{{0, 1, 3, 6}, v:cumulative_sum {include_initial = true}}, {{2, 2, 3}, v:clip {min = 2}}}
    assert.is_true(cl.asarray(v) == v and cl.asarray(v, "int8").dtype == "int8" and #cl.asarray {1, 2} == 2)
    fails(function() cl.empty {2, 2}:cumulative_sum() end, "cumulative_sum: an array of 2 axes needs the option axis")
  end)

  it("answer questions about dtypes", function()
    assert.same({"int16", "float32"}, {cl.result_type("int8", "uint8"), cl.result_type(cl.array {1}, 0.5)})
    for _, pair in ipairs {"uint8 int16", "int16 float32", "int64 float64", "float32 complex64", "bool uint8"} do
      local from, to = pair:match "(%S+) (%S+)"
      assert.is_true(cl.can_cast(from, to) and not cl.can_cast(to, from), pair)
    end
    assert.is_false(cl.can_cast("int32", "float32") or cl.can_cast("uint8", "int8"))
    assert.is_true(cl.can_cast("float64", "float16", {casting = "same_kind"}))
    assert.is_false(cl.isdtype("uint8", {"signed integer", "bool"}))
    local half, single = cl.finfo "float16", cl.finfo "complex64"
    assert.same({2 ^ -10, 2 ^ -14, 65504, 2 ^ -126, 6}, {half.eps, half.tiny, half.max, single.tiny, single.precision})
    assert.same({dtype = "int8", bits = 8, min = -128, max = 127}, cl.iinfo "int8")
    fails(function() cl.finfo "int8" end, "finfo: ", "use iinfo")
  end)
end)

describe("Lua floats beside large integers", function()
  it("compare by true value", function()
    local ids = cl.array {1700000001, 1700000005, 1700000050}
    support.all_same {{{false, true, false}, ids:isin {1.7e9, 1.7e9 + 5}},
      {{2, 3, 4}, ids:digitize {1.7e9, 1.7e9 + 3, 1.7e9 + 10}},
      {{1, 5, 50}, cl.interp(ids, {1.7e9, 1.7e9 + 128}, {0, 128})}}
    assert.is_false(cl.array(1700000001):array_equal(1.7e9))
  end)
end)
