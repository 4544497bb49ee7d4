-- Plans, for both kinds of device. Nothing here builds or launches a kernel.
local cl = require "clua"
local support = require "spec.support"

local BY_COLUMN, BY_ROW, WHOLE = {axis = 1, keepdims = true}, {axis = 2, keepdims = true}, {keepdims = true}

local function lines_of(...)
  local lines = {}
  for line in cl.plan(...):gmatch "[^\n]+" do lines[#lines + 1] = line end
  return lines
end

-- Asserts that the plan has a line for each pattern, which matches it.
local function plans(patterns, ...)
  local lines = lines_of(...)
  assert.equal(#patterns, #lines, table.concat(lines, "\n"))
  for k, pattern in ipairs(patterns) do assert.matches(pattern, lines[k]) end
end

local function softmax(x, options)
  local e = cl.exp(x - x:max(options))
  return e / e:sum(options)
end

local function laplacian(u)
  return u:roll(1, 1) + u:roll(-1, 1) + u:roll(1, 2) + u:roll(-1, 2) - 4 * u
end

for _, tuning in ipairs {"cpu", "gpu"} do
  describe("a plan in the " .. tuning .. " tuning", function()
    local x, y, z, before

    setup(function()
      cl.configure {tuning = tuning}
      x, y, z = cl.empty {3000, 200}, cl.empty {3000, 200}, cl.empty {3000, 200}
      before = cl.stats()
    end)

    after_each(function()
      assert.same({before.launches, before.programs}, {cl.stats().launches, cl.stats().programs})
    end)

    teardown(function() cl.configure {tuning = os.getenv "CLUA_TUNING" or "auto"} end)

    it("says what a kernel fuses, what it moves and why it is there", function()
      assert.equal("map 600000: multiply, add; 7200 kB; it gives a result\n", cl.plan(x * 2 + y))
    end)

    it("is empty for what is computed already, or has no elements", function()
      assert.equal("", cl.plan(x, x.T, cl.empty(0) + 1))
    end)

    it("gives results of one size a kernel together", function()
      plans({"^map 600000: .*; 9600 kB"}, x + y, x - y)
      plans({"^map", "^map"}, x + y, x[1] * 2)
    end)

    it("computes equal work once", function()
      assert.equal(#lines_of(x:cumsum(1)) + 1, #lines_of(x:cumsum(1) + x:cumsum(1).T.T))
      plans({"^reduce 3000 x 200: sum_float32, add; 2424 kB"}, x:sum(2) + x:sum(2))
    end)

    it("fuses views, joins, windows and gathers of pending work", function()
      plans({"^map 20000: "}, (x * 2).T[{{}, {1, 300, 3}}] + 1)
      plans({"^map 1212404: "}, cl.concatenate {x + 1, y * 2}:pad(1) - 3)
      plans({"^map 600000: .*; 4800 kB"}, laplacian(x * 2))
      plans({"^map 1000: .*gather"}, (x * 2):take(cl.empty(5, "int32"), {axis = 1}) + 1)
    end)

    it("computes only the part that is used", function()
      plans({"^map 4: .*; 32 B"}, (cl.range(2 ^ 40) * 2)[{{5, 8}}]:copy())
    end)

    it("stores a costly value that a stencil reads", function()
      plans({"sin.*each use would cost more", "^map 600000: [^s]*subtract"}, laplacian(cl.sin(x) * cl.exp(y)))
    end)

    it("stores a costly operand before it is broadcast, and not a cheap one", function()
      plans({"^map 200: exp; .*broadcast", "^map 600000: multiply;"}, x * cl.exp(y[1]))
      plans({"^map 600000: "}, x * (y[1] + 1))
    end)

    it("stores in passing what two kernels would each read several arrays for", function()
      local many, one = x * y + z, x * 2
      plans({"; 960%d kB", "^reduce 1 x", "^map 600000: divide; 4800 kB"}, many / many:sum(WHOLE))
      plans({"; 240%d kB", "^reduce 1 x", "^map 600000: multiply, divide; 4800 kB"}, one / one:sum(WHOLE))
    end)

    it("writes costly pieces to their places", function()
      plans({"pieces are too costly", "^map 1200000: multiply;"}, cl.concatenate {cl.gamma(x) ^ y, cl.gamma(y) ^ x} * 2)
    end)

    it("keeps a row on chip from its reductions to their uses", function()
      local centred = x - x:mean(BY_ROW)
      plans({"^rows 3000 x 200: .*; 4824 kB"}, softmax(x, BY_ROW))
      plans({"^rows 3000 x 200: "}, centred / cl.sqrt((centred * centred):mean(BY_ROW) + 1e-5) * y[1])
      local scans_rows = tuning == "gpu" or cl.current().device.type == "cpu"
      plans(scans_rows and {"^rows 3000 x 200: "} or {"^scan", "^reduce"}, x:cumsum(2):mean(2))
    end)

    it("reads columns, and a few very long rows, again", function()
      for _, plan in ipairs {cl.plan(softmax(x, BY_COLUMN)), cl.plan(softmax(x:reshape {2, -1}, BY_ROW))} do
        assert.equal(2, select(2, plan:gsub("reduction must end before its use", "")))
        assert.matches("\nmap 600000: [^\n]*\n$", plan)
      end
    end)

    it("runs a short reduction inside its consumer", function()
      local points = x:reshape {-1, 3}
      plans({"^map 200000: .*sum_float32"}, cl.sqrt((points * points):sum(2)) + 1)
      plans({"^map 200000: .*; 4800 kB"}, softmax(points, BY_ROW))
    end)

    it("lets sibling reductions share one read", function()
      plans({"^reduce 3000 x 200: min_float32, max_float32, sum_float32, divide; 2448 kB"},
        x:min(2), x:max(2), x:mean(2))
    end)

    it("reads its input once for a standard deviation", function()
      plans({"^reduce 3000 x 200: .*; 24%d%d kB"}, x:std(2))
      plans({"; 24%d%d kB; it leaves partial results", "; %d+ B"}, x:std(WHOLE))
    end)

    it("stores no n by n array for n bodies", function()
      local places = cl.empty {6000, 3}
      local d = places:expand_dims(1) - places:expand_dims(2)
      plans({"^reduce 6000 x 6000: .*; 144 kB"},
        (d * cl.rsqrt((d * d):sum {axis = 3, keepdims = true} + 0.01) ^ 3):sum(2))
    end)

    it("gives each turn of a loop the same kernels", function()
      local u, v = x, y
      for _ = 1, 4 do u, v = u + laplacian(u) * v * 0.1, v - laplacian(v) * u * 0.1 end
      local step = "^map 600000: .*; 9600 kB"
      plans({step, step, step, step}, u, v)
    end)

    it("splits a kernel that would take too many buffers", function()
      local total = 0
      for _ = 1, 60 do total = total + cl.empty(100) end
      plans({"as large as a kernel may be", "it gives a result"}, total)
    end)

    it("stores a value when rearrangements have tangled its index", function()
      local tangled = x
      for _ = 1, 40 do tangled = tangled.T:reshape {3000, 200} + 1 end
      assert.matches("as large as a kernel may be", cl.plan(tangled))
    end)

    it("has a short source, with only the functions that it calls", function()
      local source = cl.explain(x + 1)
      assert.is_true(select(2, source:gsub("\n", "")) <= 80)
      assert.is_nil(source:find "exp")
      assert.matches("void rows", cl.explain(softmax(x, BY_ROW)))
      assert.matches("void map", cl.explain(x.T))
    end)

    it("is refused without an array", function()
      support.fails(function() cl.plan(3) end, "plan: ", "expected an array")
    end)
  end)
end
