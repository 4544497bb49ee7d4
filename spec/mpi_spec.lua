local cluster = require "spec.cluster"
local support = require "spec.support"

describe("clua.mpi", function()
  local build = support.shell('dirname "$(command -v clua)"'):gsub("\n", "")
  local _, checks = support.read("spec/mpi_ranks.lua"):gsub("\ncheck%(", "")

  local function passes(command)
    local output, status = support.shell(command)
    assert.equal(0, status, output)
    assert.equal(checks, select(2, output:gsub("passed: ", "")), output)
  end

  it("passes its checks on two ranks, through shared memory", function()
    passes(cluster.command(2, "clua spec/mpi_ranks.lua", "memory"))
  end)

  it("passes them on three ranks of a stock Lua, through the loopback", function()
    local path = support.quote(("%s/?.so;%s/modules/?.so;;"):format(build, build))
    passes("LUA_CPATH=" .. path .. " " .. cluster.command(3, "lua5.4 spec/mpi_ranks.lua", "loopback"))
  end)

  it("is a job of one rank without mpirun", function()
    local alone = "OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self LSAN_OPTIONS=detect_leaks=0"
    local output =
      support.shell(alone .. [[ clua -l mpi=clua.mpi -e 'print(mpi.rank, mpi.size, mpi.allreduce(4, "sum"))']])
    assert.equal("0\t1\t4\n", output)
  end)

  it("refuses a thread that the granted level does not allow", function()
    local folder <close> = support.folder()
    support.write(folder.path .. "/single.c", [[
      int MPI_Query_thread(int *level) { return *level = 0; }
      int MPI_Is_thread_main(int *is_main) { return *is_main = 0; }]])
    support.shell(("cd %s; cc -shared -fPIC single.c -o single.so"):format(folder.path))
    local preload = support.preloading(folder.path .. "/single.so")
    assert.matches("only the thread that started it", (cluster.run(1, "mpi.barrier()", preload)))
  end)

  it("ends the job when one rank has an uncaught error", function()
    local output, status = cluster.run(2, "if mpi.rank == 1 then error 'no luck' end mpi.recv(cl.empty(1), 1)")
    assert.matches("no luck", output)
    assert.equal(1, status, output)
  end)

  it("ends it with the status that a rank exits with", function()
    local output, status = cluster.run(2, "if mpi.rank == 0 then os.exit(7) end mpi.barrier()")
    assert.equal(7, status, output)
  end)

  it("fails a collective call that a rank has left before", function()
    local output, status = cluster.run(2, "if mpi.rank == 0 then print(pcall(mpi.barrier)) end")
    assert.matches("barrier: rank 1 has ended", output)
    assert.equal(0, status, output)
  end)

  it("spreads the ranks of a machine over its devices, unless one is named", function()
    local function devices(selector)
      local script = "print(('%d=%s'):format(mpi.rank, cl.current().device.name))"
      local output, chosen = cluster.run(3, script, "POCL_DEVICES='basic pthread' CLUA_DEVICE=" .. selector), {}
      for rank, driver in output:gmatch "(%d)=(%a+)" do chosen[tonumber(rank) + 1] = driver end
      return chosen
    end
    local first, second, third = table.unpack(devices "portable")
    assert.are_not.equal(first, second)
    assert.equal(first, third)
    assert.same({second, second, second}, devices(second))
  end)

  it("is the only part of clua that links MPI", function()
    local function links_mpi(file)
      return support.shell("readelf -d " .. support.quote(build .. "/" .. file)):find "NEEDED[^\n]*libmpi" ~= nil
    end
    assert.same({true, false, false, false},
                {links_mpi "modules/clua/mpi.so", links_mpi "clua", links_mpi "clua.so", links_mpi "libclua.so"})
  end)
end)
