local cl = require "clua"
local support = require "spec.support"
local same, fails, sample = support.same, support.fails, support.sample

local function grid()
  return cl.array {{1.0, 2, 3}, {4, 5, 6}}
end

describe("a mask", function()
  for _, tuning in ipairs {"cpu", "gpu"} do
    it("selects in order at any size, in the " .. tuning .. " shape", function()
      support.tuned(tuning, function()
        for _, n in ipairs {0, 1, 255, 2049, 8191, 8192, 100003} do
          local a, want = sample(n), {}
          for _, x in ipairs(a:totable()) do want[#want + 1] = x > 0.5 and x or nil end
          same(want, a[a:gt(0.5)])
        end
      end)
    end)
  end

  it("is fused into the selection", function()
    local a = sample(100003)
    collectgarbage()
    local kept
    local moved = support.cost(function() kept = a[a:gt(7.9)] end)
    assert.is_true(#kept > 0 and moved.live_bytes < a.size // 4)
  end)

  it("selects from views, and whole rows", function()
    local a = grid()
    same({4, 2, 5, 3, 6}, a.T[a.T:gt(1)])
    same({{4, 5, 6}}, a[cl.array {false, true}])
    same({0, 3}, a[cl.array {false, false}].shape)
  end)

  it("is assigned a number, a row, or a value for each element", function()
    local a = grid()
    a[a:gt(4)] = 0
    same({{1, 2, 3}, {4, 0, 0}}, a)
    a[cl.array {true, false}] = {7, 8, 9}
    same({{7, 8, 9}, {4, 0, 0}}, a)
    a.T[a.T:lt(8)] = {1, 2, 3, 4}
    same({{1, 8, 9}, {2, 3, 4}}, a)
    a[1][a[2]:gt(2)] = a[1][{{1, 2}}]
    same({{1, 1, 8}, {2, 3, 4}}, a)
  end)

  it("must match, and so must its values", function()
    local a = grid()
    fails(function() local _ = a[cl.array {true, false, true}] end, "mask of shape (3)", "(2, 3)")
    fails(function() a[a:gt(4)] = {1, 2, 3} end, "(3)", "(2)")
    same(grid(), a)
  end)

  it("gives its indices to nonzero", function()
    local rows, columns = cl.array {{0, 2.0, 0}, {0 / 0, 0, 1}}:nonzero()
    same({1, 2, 2}, rows)
    same({2, 1, 3}, columns)
    same({0}, cl.zeros(4):nonzero().shape)
  end)
end)

describe("an index array", function()
  it("takes from any view, along any axis", function()
    local a = grid()
    same({{4, 5, 6}, {1, 2, 3}, {4, 5, 6}}, a[cl.array {2, 1, -1}])
    same({{{3, 1}}, {{6, 4}}}, a:take({{3, 1}}, {axis = 2}))
    same({4, 6}, a.T:take {2.0, -1})
    same({6, 4}, a:flip()[1][cl.array {1, 3}])
    same({2, 0}, a:take({}, {axis = 2}).shape)
    same({{3, 1}, {5, 5}}, a:take_along_axis(cl.array {{3, 1}, {2, 2}}))
    same({{4, 5, 6}}, a:take_along_axis(cl.array {{2}}, {axis = 1}))
  end)

  it("fuses, and keeps the values that it saw", function()
    local a, indices = cl.array {1.0, 2, 3}, cl.array {3, 1}
    local doubled = a[indices] * 2
    assert.equal(1, support.cost(function() (a[indices] * 2):eval() end).launches)
    a[3], indices[2] = 0, 2
    same({6, 2}, doubled)
  end)

  it("updates a few elements of a large array without copying it", function()
    local a, indices = cl.zeros(1 << 20):eval(), cl.array {3, 1}
    local moved = support.cost(function() a[indices] = a[indices] * 2 + 1 end)
    assert.is_true(moved.copied_bytes < a.size and moved.live_bytes + moved.pooled_bytes < a.size)
    same({1, 0, 1}, a[{{1, 3}}])
  end)

  it("moves float16 and complex elements", function()
    for _, dtype in ipairs {"float16", "complex64"} do
      local a = cl.array({1, 2, 3}, dtype)
      a[cl.array {1, 3}] = 7
      same({2, 7}, a[cl.array {2, 3}])
    end
  end)

  it("is assigned to, with the last of a repeated index staying", function()
    local a, n = cl.zeros(3), 10000
    a[cl.arange(n) % 2 + 1] = cl.range(n)
    same({n - 1, n, 0}, a)
    a[cl.array {3, 2, 1}] = a
    same({0, n, n - 1}, a)
    local b = grid()
    b.T[cl.array {-1, 1}] = {{0, 7}, {8, 9}}
    same({{8, 2, 0}, {9, 5, 7}}, b)
  end)

  it("reports a bad value once, and writes nothing for it", function()
    local a = cl.array {1.0, 2, 3}
    for _, bad in ipairs {0, 4, -4, math.mininteger} do
      fails(function() a[cl.array {1, bad}]:totable() end, "index " .. bad)
    end
    fails(function() a[cl.array({-1}, "uint64")]:totable() end, "out of range")
    fails(function()
      a[cl.array {4, 1}] = {8, 9}
      a:totable()
    end, "index 4", "out of range")
    same({9, 2, 3}, a)
  end)

  it("is refused where it cannot serve", function()
    fails(function() local _ = cl.empty(3)[cl.empty(1)] end, "indices must be integers, got float32")
    fails(function() cl.empty(0):take {1} end, "take: ", "length 0")
    fails(function() grid():take_along_axis {1, 2} end, "(2)", "(2, 3)")
    fails(function() cl.empty(1):broadcast_to(3)[cl.array {1}] = 0 end, "read-only")
  end)

  it("unravels", function()
    same({2, 1, 3}, {cl.unravel_index(15, {2, 3, 4})})
    local rows, columns = cl.array {1, 4, -1}:unravel_index {2, 3}
    same({{1, 2, 2}, {1, 1, 3}}, {rows:totable(), columns:totable()})
    fails(function() cl.unravel_index(7, {2, 3}) end, "index 7 is out of range for shape (2, 3)")
  end)
end)

describe("arrays among the selectors", function()
  local rows, columns = cl.array {2, 1, -1}, cl.array {3, 1, 2}
  local function cube() return cl.array {{{1.0, 2}, {3, 4}, {5, 6}}, {{7, 8}, {9, 10}, {11, 12}}} end

  it("are paired, and broadcast", function()
    same({6, 1, 5}, grid()[{rows, columns}])
    same({6, 1, 5}, grid().T:slice(columns, rows))
    same({{6, 4, 5}, {3, 1, 2}}, grid()[{cl.array {{2}, {1}}, columns}])
    assert.equal(6, grid()[{cl.array(2), cl.array(3)}])
    same({0, 2}, cube()[{cl.empty(0, "int64"), cl.array {1}}].shape)
  end)

  it("put their axes where they stand, or first if a range parts them from each other or from a number", function()
    same({{6, 4, 5}, {3, 1, 2}}, grid()[{{2, 1, -1}, columns}])
    same({{6, 1, 4}, {12, 7, 10}}, cube()[{{}, columns, rows}])
    same({{8, 10, 12}, {1, 3, 5}, {8, 10, 12}}, cube()[{rows, {}, rows}])
    same({{10, 12}, {9, 11}, {10, 12}}, cube()[{2, {2, 3}, rows}])
  end)

  it("may be masks", function()
    same({{4, 5, 6}, {1, 2, 3}}, grid()[{{2, 1, -1}, cl.array {true, true, true}}])
    same({2, 0}, grid()[{{}, cl.array {false, false, false}}].shape)
  end)

  it("are assigned to, with the last of a repeated pair staying", function()
    local a = grid()
    a[{rows, cl.array {3, 1, 3}}] = {7, 8, 9}
    same({{8, 2, 3}, {4, 5, 9}}, a)
    a[{rows, columns}] = a[{rows, columns}] * -1
    same({{-8, 2, 3}, {4, -5, -9}}, a)
    a[{{}, cl.array {3, 1}}] = {{1}, {0}}
    same({{1, 2, 1}, {0, -5, 0}}, a)
  end)

  it("report a bad value by its own axis, and write nothing for it", function()
    local a, beyond = grid(), cl.array {3, 4, 2}
    fails(function() a[{rows, beyond}]:totable() end, "index 4", "length 3")
    fails(function()
      a[{rows, beyond}] = {7, 8, 9}
      a:totable()
    end, "index 4", "length 3")
    same({{1, 2, 3}, {4, 9, 7}}, a)
  end)

  it("are refused where they cannot serve", function()
    fails(function() return grid()[{rows, cl.array {1, 2}}] end, "(3) and (2) do not broadcast")
    fails(function() return grid()[{3, columns}] end, "3 is out of range for axis 1")
    fails(function() return grid()[{rows, cl.empty(3)}] end, "indices must be integers")
    fails(function() return grid()[{{}, cl.array {true}}] end, "a mask of shape (1)", "from axis 2")
    fails(function() cl.empty(1):broadcast_to {2, 3}[{rows, columns}] = 0 end, "read-only")
  end)

  it("have gradients, and are recorded", function()
    local function loss(a, values, i, j)
      local b = a:copy()
      b[{i, j}] = values
      return (a[{i, j}] * values):sum() + b:sum()
    end
    local gradients = cl.compile(cl.grad(loss, {argnums = {1, 2}}))
    local by_a, by_values = gradients(grid(), cl.array {10.0, 20, 30}, rows, columns)
    same({{{20, 1, 1}, {1, 30, 10}}, {7, 2, 6}}, {by_a:totable(), by_values:totable()})
    by_a, by_values = gradients(grid(), cl.array {10.0, 20, 30}, cl.array {1, 1, 2}, cl.array {2, 2, 1})
    same({{{1, 30, 1}, {30, 1, 1}}, {2, 3, 5}}, {by_a:totable(), by_values:totable()})
  end)
end)

describe("add_at", function()
  it("adds every repeat", function()
    local a, indices, values, want = cl.ones(201), sample(20001, "uint8"), sample(20001), {}
    for k = 1, 201 do want[k] = 1 end
    local addends = values:totable()
    for k, index in ipairs(indices:totable()) do want[index + 1] = want[index + 1] + addends[k] end
    same(want, a:add_at(indices + 1, values))
  end)

  it("adds in any order if it may, and a bad index touches nothing", function()
    local a, unordered = cl.array {1.0, 2, 3}, {ordered = false}
    same({31, 2, 8}, a:add_at({1, -1, 1}, {10, 5, 20}, unordered))
    fails(function() a:add_at({4, 2, 1 << 40}, {1, 1, 1}, unordered):totable() end, "out of range for length 3")
    same({31, 3, 8}, a)
    fails(function() a:add_at(1, 1, {ordered = 0}) end, "add_at: ordered must be true or false")
  end)

  it("adds rows to a view, and wraps integers", function()
    local a = cl.array({{100, 0}, {0, 0}}, "int8")
    a.T:add_at({1, 2, 1}, {{20, 1}, {3, 4}, {20, -2}})
    same({{-116, 3}, {-1, 4}}, a)
  end)
end)
