-- Starting MPI jobs on this machine alone.
local support = require "spec.support"

local cluster = {}

-- Open MPI leaks from plugins that it has unloaded by the end, so no suppression can name them.
local MPIRUN = "LSAN_OPTIONS=detect_leaks=0"
  .. " mpirun --allow-run-as-root --oversubscribe --bind-to none --timeout 240 --mca plm isolated"
  .. " --mca pml ob1 --mca oob_tcp_if_include lo --mca btl_tcp_if_include lo --mca mpi_yield_when_idle 1"

-- Containers often forbid one process to read another's memory, so shared memory goes through a common segment.
local TRANSPORTS = {memory = "self,vader --mca btl_vader_single_copy_mechanism none", loopback = "self,tcp"}

-- The shell command that runs `command` on that many ranks, which talk through "memory" or "loopback".
function cluster.command(ranks, command, transport)
  return ("%s --mca btl %s -n %d %s </dev/null"):format(MPIRUN, TRANSPORTS[transport or "memory"], ranks, command)
end

-- What the ranks of a script print, and the job's exit status. The script finds the module in `mpi`.
function cluster.run(ranks, script, environment)
  local command = "clua -l mpi=clua.mpi -e " .. support.quote(script)
  return support.shell((environment or "") .. " " .. cluster.command(ranks, command))
end

return cluster
