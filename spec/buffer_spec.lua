local cl = require "clua"
local support = require "spec.support"
local fails, same = support.fails, support.same

describe("buffers", function()
  it("read and write at any offset", function()
    for _, options in ipairs {{}, {pinned = true}, {access = "r"}} do
      local b = cl.buffer("01234\0" .. "6789", options)
      b:write("abc", {offset = 1})
      assert.same({10, "0abc4\0" .. "6789"}, {b.size, b:read()})
      assert.same({"789", "bc"}, {b:read {offset = 7}, b:read {offset = 2, size = 2}})
    end
  end)

  it("may be empty", function()
    local b = cl.buffer(0)
    b:write ""
    b:fill "xyz"
    b:copy_from(cl.buffer "")
    assert.same({0, "", ""}, {b.size, b:read(), b:read {blocking = false}:result()})
  end)

  it("repeat a pattern of any size", function()
    for _, pattern in ipairs {"a", "ab", "abc", "abcd", ("xy"):rep(64), ("z"):rep(255) .. "!"} do
      for _, count in ipairs {1, 2, 5, 64} do
        for _, offset in ipairs {0, 3} do
          local b = cl.buffer(("."):rep(offset + #pattern * count + 2))
          b:fill(pattern, {offset = offset, size = #pattern * count})
          assert.equal(("."):rep(offset) .. pattern:rep(count) .. "..", b:read())
        end
      end
    end
    local b = cl.buffer(3)
    b:fill(255, {blocking = false}):wait()
    assert.equal("\255\255\255", b:read())
  end)

  it("share memory with their parts, which outlive them", function()
    local whole = cl.buffer "0123456789"
    local part = whole:sub(1, 8):sub(2, 3)
    part:fill "x"
    assert.equal("012xxx6789", whole:read())
    whole:free()
    assert.equal("xxx", part:read())
    fails(function() whole:read() end, "freed")
  end)

  it("copy, even between overlapping ranges", function()
    local b = cl.buffer "0123456789"
    assert.equal(3, support.cost(function() b:copy_from(cl.buffer "abc", {dst_offset = 7}) end).copied_bytes)
    b:copy_from(b, {dst_offset = 2})
    assert.equal("010123456a", b:read())
    b:copy_from(b:sub(1, 9), {src_offset = 1, size = 5})
    assert.equal("012343456a", b:read())
  end)

  it("carry large transfers whole, in both tunings", function()
    local data = ("%d,"):rep(1000):format(table.unpack(support.sample(1000, "int32"):totable())):rep(11000)
    assert.is_true(#data > 32 << 20)
    for _, tuning in ipairs {"cpu", "gpu"} do
      support.tuned(tuning, function()
        local b <close> = cl.buffer(#data + 5)
        b:write(data, {offset = 5, queue = cl.queue()})
        assert.is_true(({[data] = true})[b:read {offset = 5}])
        assert.is_true(b:read {offset = 6, size = 16 << 20} == data:sub(2, (16 << 20) + 1))
      end)
    end
  end)

  it("refuse misuse with the values", function()
    local b = cl.buffer(4)
    fails(function() b:write("abc", {offset = 2}) end, "write: 3 bytes at offset 2", "buffer of 4")
    fails(function() b:read {offset = 5} end, "offset 5")
    fails(function() b:read {offset = math.maxinteger, size = math.maxinteger} end, "do not fit")
    fails(function() b:sub(2, 3) end, "do not fit")
    fails(function() b:sub(-1, 1) end, "offset", "-1")
    fails(function() b:write(12) end, "must be a string")
    fails(function() b:fill "abc" end, "3 bytes does not divide 4")
    fails(function() b:fill "" end, "empty")
    fails(function() b:fill(256) end, "256")
    fails(function() b:copy_from(cl.buffer(9), {size = 5}) end, "5 bytes")
    fails(function() b:copy_from(cl.buffer(4, {context = cl.context()})) end, "another context")
    fails(function() cl.buffer(1.5) end, "1.5")
    fails(function() cl.buffer {} end, "a table")
    fails(function() cl.buffer(1, {access = "x"}) end, "access", "'x'")
  end)
end)

describe("buffers and arrays", function()
  it("share memory both ways", function()
    local b = cl.buffer(string.pack("i4i4i4i4i4", 1, 2, 3, 4, 5))
    local square = cl.asarray(b, "int32", {2, 2}, {offset = 4})
    b:write(string.pack("i4", 30), {offset = 8})
    same({{2, 30}, {4, 5}}, square)
    same({4, 5}, cl.asarray(b:sub(4, 16), "int32", {offset = 8}))
    square:assign {{6, 7}, {8, 9}}
    assert.equal(string.pack("i4i4i4i4i4", 1, 6, 7, 8, 9), b:read())
    assert.equal(b:read(), square[2].buffer:read())
  end)

  it("leave earlier expressions their values", function()
    local writes = {
      function(b) b:write(string.pack("f", 9)) end,
      function(b) b:sub(0, 4):fill(string.pack("f", 9)) end,
      function(b) b:copy_from(cl.buffer(string.pack("f", 9))) end,
    }
    for _, write in ipairs(writes) do
      local a = cl.array {1.0, 2.0} + 4
      local b = a.buffer
      local earlier = a + 4
      write(b)
      same({9, 6}, a)
      same({9, 10}, earlier)
    end
  end)

  it("refuse what does not fit or align", function()
    local b = cl.buffer(10)
    fails(function() cl.asarray(b, "int32") end, "10 bytes", "int32")
    fails(function() cl.asarray(b, "int32", 3) end, "12 bytes", "buffer of 10")
    fails(function() cl.asarray(b, "int32", {offset = 2}) end, "byte 2")
    fails(function() cl.asarray(b:sub(1, 4), "int32") end, "byte 1")
    fails(function() cl.empty(1):broadcast_to(3).buffer:fill(0) end, "read-only")
  end)
end)

describe("queues and events", function()
  it("keep program order on a buffer across queues", function()
    local size, queues = 1 << 18, {cl.queue(), cl.current().queue, cl.queue()}
    local b, copy, reads = cl.buffer(size), cl.buffer(size), {}
    for turn = 1, 200 do
      b:fill(turn, {queue = queues[turn % 3 + 1], blocking = false})
      copy:copy_from(b, {queue = queues[turn // 2 % 3 + 1], blocking = false})
      reads[turn] = copy:read {offset = size - 1, queue = queues[turn // 5 % 3 + 1], blocking = false}
    end
    for turn, read in ipairs(reads) do assert.equal(turn, read:result():byte()) end
  end)

  it("follow work from before there was a second queue", function()
    local context = cl.context()
    local b = cl.buffer(32 << 20, {context = context})
    b:fill(7, {blocking = false})
    assert.equal("\7", b:read {offset = b.size - 1, queue = cl.queue {context = context}})
  end)

  it("wait for events, and time them", function()
    local first = cl.buffer(16 << 20):fill(1, {blocking = false, queue = cl.queue()})
    local second = cl.buffer(1):write("x", {blocking = false, wait_for = {first}})
    cl.wait {second}
    assert.is_true(first:done() and second:done())
    assert.is_true(first:elapsed() > 0)
  end)

  it("finish the work of a queue that is gone", function()
    local queue = cl.queue()
    local filled = cl.buffer(32 << 20):fill(1, {blocking = false, queue = queue})
    queue:free()
    cl.sync()
    assert.is_true(filled:done())
    fails(function() queue:flush() end, "freed")
  end)

  it("keep the string of a write that nobody waits for", function()
    local b = cl.buffer(4 << 20)
    b:write(("ab"):rep(2 << 20), {blocking = false})
    b:read {blocking = false}
    collectgarbage()
    assert.equal("ab", b:read {offset = b.size - 2})
  end)

  it("refuse misuse", function()
    local b, other = cl.buffer(1), cl.context()
    local foreign = cl.buffer(1, {context = other}):fill(0, {blocking = false})
    fails(function() b:read {queue = other.queue} end, "queue belongs to another context")
    fails(function() b:read {queue = 1} end, "queue must be a queue")
    fails(function() b:read {wait_for = {foreign}} end, "another context")
    fails(function() b:read {wait_for = {b}} end, "entry 1 is a buffer")
    fails(function() cl.wait() end, "list of events")
    fails(function() foreign:result() end, "read")
    foreign:free()
    fails(function() cl.wait {foreign} end, "freed")
  end)
end)
