-- clua.mpi: arrays between ranks, by way of the host. bindings/mpi/ calls this with its means of moving bytes.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

---@class clua.mpi.Transport
---@field rank integer
---@field size integer
---@field local_rank integer among the ranks on this machine
---@field label_size integer
---@field exchange fun(label: string, bytes: string, to?: integer, size: integer, from?: integer): string, string
---@field allgather fun(bytes: string): string
---@field broadcast fun(bytes: string?, size: integer, root: integer): string?
---@field gather fun(bytes: string, root: integer): string
---@field reduce fun(bytes: string, type: string, operation: string): string
local transport

local mpi = {}
local functions = api.publisher(mpi)

-- MPI has no float16, and some versions of Open MPI saturate sums of narrow integers.
local REDUCED_AS = {bool = "int32", int8 = "int32", int16 = "int32", uint8 = "int32", uint16 = "int32",
                    float16 = "float32"}
local PARTS = {complex64 = "float32", complex128 = "float64"}

-- A Lua number between ranks: whether it is an integer, as an integer, and as a float.
local NUMBER = "Bjn"

---@param value any
---@return clua.Array
local function check_array(value)
  if not check.is_array(value) then check.fail("expected an array, got %s", core.describe(value)) end
  return value
end

---@param value any
---@param what string
---@return integer
local function check_rank(value, what)
  local rank = check.integer(value, what)
  if rank < 0 or rank >= transport.size then
    check.fail("%s must be a rank from 0 to %d, got %d", what, transport.size - 1, rank)
  end
  return rank
end

---What two sides must agree on.
---@param a clua.Array
---@return string
local function contents(a)
  return ("%d %s element%s"):format(a.size, a.dtype, a.size == 1 and "" or "s")
end

---Waits for every rank, and fails on all of them unless they describe their call alike.
---@param format string
---@param ... any
local function agree(format, ...)
  local label, size = format:format(...), transport.label_size
  local mine = label .. ("\0"):rep(size - #label)
  local labels = transport.allgather(mine)
  if labels == mine:rep(transport.size) then return end
  for rank = 0, transport.size - 1 do
    local theirs = ("z"):unpack(labels, rank * size + 1)
    if theirs == "" then check.fail("rank %d has ended", rank) end
    if theirs ~= label then
      check.fail("rank %d calls %s, but rank %d calls %s", transport.rank, label, rank, theirs)
    end
  end
end

---@param a clua.Array
---@param bytes string
local function overwrite(a, bytes)
  local values <close> = cl.frombytes(bytes, a.dtype, a.shape, {context = a.context})
  a:assign(values)
end

---@param out any
---@param to any
---@param into any
---@param from any
---@return clua.Array? into
local function exchange(out, to, into, from)
  if to ~= nil then out, to = check_array(out), check_rank(to, "the destination") end
  if from ~= nil then into, from = check_array(into), check_rank(from, "the source") end
  if (to == transport.rank) ~= (from == transport.rank) then
    check.fail("rank %d would wait for itself: only sendrecv with it on both sides can work", transport.rank)
  end
  local label, bytes = transport.exchange(to and contents(out) or "", to and out:tobytes() or "", to,
                                          from and into.nbytes or 0, from)
  if not from then return into end
  if label ~= contents(into) then check.fail("rank %d sent %s to an array of %s", from, label, contents(into)) end
  overwrite(into, bytes)
  return into
end

---@param a any
---@param to any
function functions.send(a, to)
  exchange(a, to, nil, nil)
end

---@param a any
---@param from any
---@return clua.Array?
function functions.recv(a, from)
  return exchange(nil, nil, a, from)
end

functions.sendrecv = exchange

---@param a any
---@param root any
---@return clua.Array
function functions.bcast(a, root)
  a, root = check_array(a), check_rank(root, "the root")
  local sent = root == transport.rank and a:tobytes() or nil
  agree("bcast of %s from %d", contents(a), root)
  local received = transport.broadcast(sent, a.nbytes, root)
  if received then overwrite(a, received) end
  return a
end

---@param a any
---@param root any
---@return clua.Array?
function functions.gather(a, root)
  a, root = check_array(a), check_rank(root, "the root")
  local sent = a:tobytes()
  agree("gather of %s to %d", contents(a), root)
  local all = transport.gather(sent, root)
  if root ~= transport.rank then return nil end
  return cl.frombytes(all, a.dtype, {transport.size, table.unpack(a.shape)}, {context = a.context})
end

---Every rank folds all the numbers in the same order, so that integers and floats can mix.
---@param value number
---@param operation string
---@return number
local function reduce_number(value, operation)
  local whole = math.type(value) == "integer"
  local all = transport.allgather(NUMBER:pack(whole and 1 or 0, whole and value or 0, value))
  local total
  for start = 1, #all, NUMBER:packsize() do
    local is_integer, integer, float = NUMBER:unpack(all, start)
    local number = is_integer == 1 and integer or float
    if not total or number ~= number then
      total = number
    else
      total = operation == "sum" and total + number or math[operation](total, number)
    end
  end
  return total
end

---@param a clua.Array
---@param operation string
---@return clua.Array
local function reduce_array(a, operation)
  local dtype = REDUCED_AS[a.dtype] or a.dtype
  local sent = dtypes.cast(a, dtype):tobytes()
  agree("allreduce of %s by %s", contents(a), operation)
  local all = transport.reduce(sent, PARTS[dtype] or dtype, operation)
  return dtypes.cast(cl.frombytes(all, dtype, a.shape, {context = a.context}), a.dtype)
end

---@param value any
---@param operation any
---@return clua.Array|clua.Complex|number
function functions.allreduce(value, operation)
  operation = check.choice(operation, "the operation", "sum min max")
  local is_array, is_complex = check.is_array(value), check.is(value, "clua.complex")
  if operation ~= "sum" and (is_complex or is_array and PARTS[value.dtype]) then
    check.fail("complex values have no %s", operation)
  end
  if is_array then return reduce_array(value, operation) end
  if not is_complex and not math.type(value) then
    check.fail("expected an array or a number, got %s", core.describe(value))
  end
  agree("allreduce of a %s by %s", is_complex and "complex value" or "number", operation)
  if is_complex then return cl.complex(reduce_number(value.re, operation), reduce_number(value.im, operation)) end
  return reduce_number(value, operation)
end

function functions.barrier()
  agree "barrier"
end

---@param given clua.mpi.Transport
---@return table
return function(given)
  transport, mpi.rank, mpi.size = given, given.rank, given.size
  core.set_local_rank(given.local_rank)
  return mpi
end
