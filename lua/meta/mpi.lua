---@meta clua.mpi
-- # More than one machine

---The module `require "clua.mpi"`, for scripts that run under `mpirun`.
---@class clua.mpi
local mpi = {}

---This process's number, from 0.
---@type integer
mpi.rank = 0

---How many ranks the job has: 1 without `mpirun`.
---@type integer
mpi.size = 1

---Sends any array, view or pending expression. It may wait until the other rank receives it.
---```lua
---local mpi = require "clua.mpi"
---if mpi.rank == 0 then mpi.send(cl.array {1, 2}, 1) end
---if mpi.rank == 1 then print(mpi.recv(cl.empty(2, "int64"), 0)) end
---```
---@param a clua.Array
---@param to integer? nil sends nothing
function mpi.send(a, to) end

---Overwrites `a` with the next array that `from` sent. Another size or dtype is an error, and that message is dropped.
---```lua
---local mpi = require "clua.mpi"
---local a = cl.array {mpi.rank}
---if mpi.rank == 0 then mpi.send(a, 1) elseif mpi.rank == 1 then mpi.recv(a, 0) end
---```
---@param a clua.Array
---@param from integer? nil leaves `a` as it is
---@return clua.Array a
function mpi.recv(a, from) end

---Sends and receives at once, so that ranks in a line or a ring cannot block one another. A nil rank skips its half.
---```lua
---local mpi = require "clua.mpi"
---local right, left = (mpi.rank + 1) % mpi.size, (mpi.rank - 1) % mpi.size
---mpi.sendrecv(cl.array {mpi.rank}, right, cl.empty(1, "int64"), left):item() == left  --> true
---```
---@param out clua.Array?
---@param to integer?
---@param into clua.Array?
---@param from integer?
---@return clua.Array? into
function mpi.sendrecv(out, to, into, from) end

---Overwrites `a` on every rank with the root's.
---```lua
---local mpi = require "clua.mpi"
---mpi.bcast(cl.array {100 + mpi.rank}, 0)  --> {100}
---```
---@param a clua.Array
---@param root integer
---@return clua.Array a
function mpi.bcast(a, root) end

---Gives every rank the combination of all their values: a number, or a new array of `a`'s shape and dtype. NaN spreads.
---```lua
---local mpi = require "clua.mpi"
---mpi.allreduce(1, "sum") == mpi.size  --> true
---```
---@generic T: clua.Array|clua.Complex|number
---@param a T
---@param operation "sum"|"min"|"max"
---@return T
function mpi.allreduce(a, operation) end

---Stacks the ranks' arrays along a new first axis, on the root. The other ranks get nil.
---```lua
---local mpi = require "clua.mpi"
---local ranks = mpi.gather(cl.array {mpi.rank}, 0)
---if ranks then print(ranks) end
---```
---@param a clua.Array
---@param root integer
---@return clua.Array?
function mpi.gather(a, root) end

---Waits until every rank has called it. It does not wait for the device.
---```lua
---local mpi = require "clua.mpi"
---mpi.barrier()
---if mpi.rank == 0 then print "every rank has come this far" end
---```
function mpi.barrier() end

return mpi
