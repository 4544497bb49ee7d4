-- Runs the C programs of spec/hosts/, which the build leaves beside the clua program.
local lfs = require "lfs"
local scratch = require "spec.scratch"
local support = require "spec.support"

describe("a host", function()
  local folder = scratch.folder()
  local build = support.shell('dirname "$(command -v clua)"'):gsub("\n", "")

  local function run(name)
    local output, status = folder:shell(support.quote(build .. "/hosts/" .. name))
    assert.equal(0, status, output)
    return output
  end

  it("pushes and reads arrays, and caps memory, with Lua's basic library alone", function()
    assert.equal("", run "arrays")
  end)

  it("shares its queue and its buffers", function() assert.equal("", run "sharing") end)

  it("runs states on several threads", function() assert.equal("", run "threads") end)

  it("opens and closes a thousand states without a leak", function() assert.equal("", run "reopen") end)

  it("keeps its signals, its locale and its streams", function()
    -- The driver's compiler counts a bad kernel's errors aloud.
    assert.equal("", (run "manners":gsub("^1 error generated.\n", "")))
  end)

  it("finds in the library the functions of clua.h, and nothing else", function()
    local declared, exported = {}, {}
    for name in support.read "bindings/clua.h":gmatch "\nCLUA_API int ([%w_]+)" do declared[name] = true end
    local symbols = support.shell("nm -D --defined-only " .. support.quote(build .. "/libclua.so"))
    for name in symbols:gmatch "%x+ %a (%S+)" do exported[name] = true end
    assert.is_true(declared.luaopen_clua)
    assert.same(declared, exported)
  end)

  it("may be strict C99 or C++", function()
    local flags = ("-Wall -Wextra -pedantic -Werror -I%s $(pkg-config --cflags lua5.4)"):format(
      support.quote(lfs.currentdir() .. "/bindings"))
    folder:write("host.c", "#include <clua.h>\nint cap(lua_State *L) { return clua_capmemory(L, lua_gettop(L)); }\n")
    for _, compiler in ipairs {"cc -std=c99", "c++ -x c++ -std=c++11"} do
      local output = folder:shell(("%s %s -c host.c && nm -u host.o"):format(compiler, flags))
      assert.matches("U clua_capmemory\n%s+U lua_gettop\n", output)
    end
  end)
end)
