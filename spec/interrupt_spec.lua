-- What lets Ctrl-C act soon: a host that stays near the device, and long calls that look for it.
local cl = require "clua"
local support = require "spec.support"

-- Runs the script, and sends it Ctrl-C once the shell's condition holds.
local function interrupt(folder, script, condition)
  local command = [[cd %s; clua -e %s & until ! kill -0 $! || %s; do sleep 0.01; done; kill -INT $!; wait $!]]
  return support.shell(command:format(support.quote(folder.path), support.quote(script), condition))
end

describe("the host", function()
  it("stays within a few commands of the device, until it has timed them", function()
    local busy = cl.program [[kernel void busy(global uint *a, int turns) {
      for (int k = 0; k < turns; k++) *a = *a * *a + 1; }]].busy
    local a = cl.zeros(1, "uint32")
    for _ = 1, 600 do busy(1, a, 1) end
    local events = {}
    for k = 1, 10 do events[k] = busy(1, a, 1 << 22) end
    assert.is_true(events[2]:done())
  end)
end)

describe("Ctrl-C", function()
  it("ends a long save, and leaves the old file", function()
    local shapes = {["a.csv"] = "{20000, 1000}", ["a.png"] = "{12000, 12000}", ["a.jpg"] = "{20000, 20000}"}
    for name, shape in pairs(shapes) do
      local folder <close> = support.folder()
      support.write(folder.path .. "/" .. name, "old")
      local script = ("cl.save('%s', cl.broadcast_to(cl.array({1}, 'uint8'), %s))"):format(name, shape)
      local output = interrupt(folder, script, "ls -A | grep -q tmp")
      assert.matches("interrupted!", output, 1, true)
      assert.equal(name .. "\nold", (support.shell(("cd %s; ls -A; cat *"):format(support.quote(folder.path)))))
    end
  end)

  it("ends a long replay", function()
    local folder <close> = support.folder()
    local script = [==[
      local add = cl.program [=[kernel void add(global uint *a) {
        for (int k = 0; k < a[2]; k++) a[1] *= a[1] + 3;
        a[0]++; }]=].add
      local f = cl.compile(function(x) for _ = 1, 5000 do add(1, x) end end)
      local a = cl.array({0, 0, 0}, "uint32")
      f(a)
      a[3] = 1 << 22
      local _, message = pcall(function() io.open("started", "w") f(a) end)
      print(message, a[1] < 10000)]==]
    assert.matches("interrupted!\ttrue", interrupt(folder, script, "{ [ -e started ] && sleep 0.3; }"), 1, true)
  end)
end)
