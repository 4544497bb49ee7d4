local support = require "spec.support"

describe("under a race detector", function()
  it("every kernel runs clean, and gives the same in both shapes", function()
    local cache <close> = support.folder()
    local command = "CLUA_CACHE_DIR=%s %s --data-races --check-api clua spec/races.lua %s"
    local subjects = support.shell "ls spec/races":gsub("sample%.lua", ""):gsub("%.lua\n", " "):gsub("\n", "")
    local output, status = support.shell(command:format(support.quote(cache.path), support.oclgrind, subjects))
    assert.same({"", 0}, {(output:gsub("%d+ warnings? generated%.\n", "")), status})

    -- A program's debugging information names its files. The probe is never launched.
    local files = support.shell [[grep -rlE '(SKELETON|SMALL|kernel.*) void' kernels --exclude=probe.cl]]
    assert.matches("kernels/skeletons/map_gpu.cl", files, 1, true)
    for file in files:gmatch "%S+" do
      assert.equal(0, select(2, support.shell(("grep -rqF %s %s"):format(file, support.quote(cache.path)))), file)
    end
  end)
end)
