-- What every rank of spec/mpi_spec.lua runs. Each check prints its name, on the first rank, once all have passed it.
local cl = require "clua"
local mpi = require "clua.mpi"
local support = require "spec.support"
local same = support.same

local rank, size = mpi.rank, mpi.size
local after, before = (rank + 1) % size, (rank - 1) % size

local function check(name, body)
  body()
  mpi.barrier()
  if rank == 0 then print("passed: " .. name) end
end

local function fails(body, text)
  local ok, message = pcall(body)
  assert(not ok and message:find "mpi_ranks.lua:%d+: " and message:find(text, 1, true), message)
end

-- The list of f(0), f(1) ... for every rank.
local function each_rank(f)
  local list = {}
  for k = 1, size do list[k] = f(k - 1) end
  return list
end

check("views and pending arrays", function()
  local grid = cl.array {{1.0, 2, 3}, {4, 5, 6}}
  if rank == 0 then
    mpi.send(grid * 2, 1)
    mpi.send(grid[{{}, 3}], 1)
    mpi.send(cl.empty(0), 1)
  elseif rank == 1 then
    local earlier = grid * 2
    assert(mpi.recv(grid, 0) == grid)
    mpi.recv(grid[{{}, 1}], 0)
    mpi.recv(cl.empty(0), 0)
    same({{3, 4, 6}, {6, 10, 12}}, grid)
    same({{2, 4, 6}, {8, 10, 12}}, earlier)
  end
end)

check("a large array round a ring, in place", function()
  local ring = cl.frombytes(string.char(rank):rep(5e6), "uint8")
  mpi.sendrecv(ring, after, ring, before)
  assert(ring:tobytes() == string.char(before):rep(5e6))
end)

check("nil neighbours and the rank itself", function()
  local got = cl.array {-1}
  mpi.sendrecv(cl.array {rank}, rank + 1 < size and rank + 1 or nil, got, rank > 0 and rank - 1 or nil)
  same({rank - 1}, got)
  mpi.send(got, nil)
  same({rank - 1}, mpi.recv(got, nil))
  same({7}, mpi.sendrecv(cl.array {7}, rank, got, rank))
end)

check("sendrecv against a plain recv and send", function()
  local big = cl.frombytes(string.char(rank):rep(1e6), "uint8")
  if rank == 0 then assert(mpi.sendrecv(big, 1, big, 1):tobytes() == ("\0"):rep(1e6)) end
  if rank == 1 then mpi.send(mpi.recv(big, 0), 0) end
end)

check("mismatched messages", function()
  if rank == 0 then
    for _, a in ipairs {cl.empty(1e5), cl.empty(2, "int32"), cl.empty(0), cl.array {1.5, 2.5}} do mpi.send(a, 1) end
  elseif rank == 1 then
    local a = cl.array {8.0, 9.0}
    fails(function() mpi.recv(a, 0) end, "recv: rank 0 sent 100000 float32 elements to an array of 2 float32 elements")
    fails(function() mpi.recv(a, 0) end, "sent 2 int32 elements")
    fails(function() mpi.recv(a, 0) end, "sent 0 float32 elements")
    same({8, 9}, a)
    same({1.5, 2.5}, mpi.recv(a, 0))
  end
end)

check("bcast and gather", function()
  same({{1, 10}}, mpi.bcast(cl.array {{rank, 10}}, 1))
  local all = mpi.gather(cl.array {{rank, 7}}, 1)
  if rank == 1 then same(each_rank(function(k) return {{k, 7}} end), all) else assert(all == nil) end
  local none = mpi.gather(cl.empty(0), 0)
  if rank == 0 then same({size, 0}, none.shape) end
end)

check("allreduce of numbers", function()
  local triangle = size * (size - 1) // 2
  assert(mpi.allreduce((1 << 60) + rank, "sum") == (size << 60) + triangle)
  assert(mpi.allreduce(rank == 1 and 0.5 or 1, "sum") == size - 0.5)
  assert(mpi.allreduce(rank, "min") == 0 and mpi.allreduce(rank, "max") == size - 1)
  same(0 / 0, mpi.allreduce(rank == 0 and 0 / 0 or 1, "max"))
  same(0 / 0, mpi.allreduce(rank == 1 and 0 / 0 or 1, "min"))
  same(cl.complex(size, triangle), mpi.allreduce(cl.complex(1, rank), "sum"))
end)

check("allreduce of arrays", function()
  for _, dtype in ipairs {"int8", "int32", "uint32", "int64", "uint64", "float16", "float32", "float64"} do
    local a = cl.array({{rank, 5}}, dtype)
    assert(mpi.allreduce(a, "sum").dtype == dtype)
    same({{size * (size - 1) // 2, 5 * size}}, mpi.allreduce(a, "sum"))
    same({{0, 5}}, mpi.allreduce(a, "min"))
    same({{size - 1, 5}}, mpi.allreduce(a, "max"))
    same({{rank, 5}}, a)
  end
  same({cl.complex(size, -size)}, mpi.allreduce(cl.array {cl.complex(1, -1)}, "sum"))
  same({-1}, mpi.allreduce(cl.array({rank == 0 and -1 or 1}, "uint64"), "max"))
  same({(100 * size + 128) % 256 - 128}, mpi.allreduce(cl.array({100}, "int8"), "sum"))
  local holed = cl.array {rank == 0 and 0 / 0 or 1.0, rank == 1 and 0 / 0 or 1.0}
  same({0 / 0, 0 / 0}, mpi.allreduce(holed, "min"))
  same({0 / 0, 0 / 0}, mpi.allreduce(holed, "max"))
end)

check("mismatched collective calls", function()
  fails(function() mpi.allreduce(cl.empty(rank == 0 and 2 or 3), "sum") end, "allreduce of 2 float32 elements by sum")
  fails(function() mpi.bcast(cl.empty(1, rank == 0 and "int8" or "uint8"), 0) end, "bcast of 1 int8 element from 0")
  fails(function() mpi.gather(cl.empty(1), rank) end, "gather of 1 float32 element to 0")
  fails(function() if rank == 0 then mpi.barrier() else mpi.allreduce(1, "max") end end, "rank 0 calls barrier")
end)

check("bad arguments", function()
  local a = cl.empty(1)
  fails(function() mpi.send(a, size) end, "send: the destination must be a rank from 0 to " .. size - 1)
  fails(function() mpi.recv(a, -1) end, "got -1")
  fails(function() mpi.recv(a, rank) end, "would wait for itself")
  fails(function() mpi.send({1}, after) end, "expected an array, got a table")
  fails(function() mpi.send(a, after, 1) end, "too many arguments")
  fails(function() mpi.bcast(a) end, "the root must be an integer, got nil")
  fails(function() mpi.allreduce(a, "mean") end, "one of sum, min, max")
  fails(function() mpi.allreduce("1", "sum") end, "expected an array or a number")
  fails(function() mpi.allreduce(cl.empty(1, "complex64"), "max") end, "complex values have no max")
end)
