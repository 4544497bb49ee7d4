local support = require "spec.support"

local quote, shell = support.quote, support.shell

-- Prints a result, and how many of its two programs it had to compile.
local SCRIPT = [[
local x = cl.array({20}, "int32")
cl.program("typedef int T; kernel void f(global T *x, T k) { *x += k + FLAG; }", {options = "-DFLAG=%d"}).f(1, x, 1)
io.write((x * 2):item(), " ", cl.stats().compiles, ";")
]]

local function command(folder, flag)
  return ("CLUA_CACHE_DIR=%s clua -e %s"):format(quote(folder), quote(SCRIPT:format(flag or 0)))
end

local function run(folder, flag) return (shell(command(folder, flag))) end
local function inside(folder, line) return (shell(("cd %s && %s"):format(quote(folder), line))) end
local function name(number) return ("%064x.clua"):format(number) end

describe("the disk cache", function()
  local home, cache
  local filled

  lazy_setup(function()
    home = support.folder()
    filled = home.path .. "/new/filled"
    assert.equal("42 2;", run(filled))
  end)
  lazy_teardown(function() local _ <close> = home end)

  before_each(function()
    cache = home.path .. "/cache"
    shell(("chmod -R u+w %s; rm -rf %s; cp -a %s %s"):format(quote(cache), quote(cache), quote(filled), quote(cache)))
  end)

  it("leaves a second run nothing to compile, until an option changes", function()
    assert.equal("42 0;", run(cache))
    assert.equal("44 1;", run(cache, 1))
  end)

  it("is private, and ignores what others could have written", function()
    assert.equal("", inside(filled, "find .. -perm /077"))
    inside(cache, "chmod g+w *")
    assert.equal("42 2;42 0;", run(cache) .. run(cache))
  end)

  it("replaces entries that are cut short, changed or swapped", function()
    inside(cache, [[set -- $(ls -S); truncate -s 100 $1; echo junk | dd of=$2 bs=1 seek=500 conv=notrunc; cp $4 $3]])
    assert.equal("42 2;42 0;", run(cache) .. run(cache))
  end)

  it("serves eight processes at once", function()
    inside(cache, "rm $(ls -S | head -1)")
    local output = shell((command(cache) .. " & "):rep(8) .. "wait")
    assert.equal(("42;"):rep(8), (output:gsub(" %d", "")))
    assert.equal("42 0;", run(cache))
    assert.equal(inside(filled, "ls"), inside(cache, "ls"))
  end)

  it("does without a folder that it cannot write", function()
    support.write(cache .. "/file", "")
    assert.equal("42 2;", run(cache .. "/file/below"))
    inside(cache, "chmod 500 .")
    assert.equal("44 1;", run(cache, 1))
  end)

  it("stays bounded, and removes only its own files", function()
    inside(cache, ("truncate -s 200M %s %s; touch -d '2 days ago' %s %s.aaaaaa notes.clua; touch -d '1 day ago' %s")
      :format(name(1), name(2), name(1), name(3), name(2)))
    run(cache, 1)
    assert.equal(name(2) .. "\nnotes.clua\n", inside(cache, "ls 00000000* notes*"))
    inside(cache, [[seq -f '%064.0f.clua' 10 5000 | xargs touch -d '3 days ago']])
    run(cache, 2)
    assert.equal("4096\n", inside(cache, "ls | grep -vc notes"))
    assert.equal("42 0;", run(cache))
  end)
end)
