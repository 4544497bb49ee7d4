local cl = require "clua"
local support = require "spec.support"

local same, fails = support.same, support.fails

describe("cl.program", function()
  it("may have kernels with no parameters", function()
    local program = cl.program [[
      typedef int number;
      kernel void idle(void) {}
      kernel void also_idle() {}
      kernel void put(global number *a, number value) { *a = value; }]]
    local a = cl.zeros(1, "int32")
    program.idle(1):wait()
    program.also_idle(1):wait()
    program.put(1, a, 7)
    assert.equal(7, a[1])
    assert.has_error(function() program.idle(1, 5) end)
  end)

  it("gives its kernels by name, even after they or it are freed", function()
    local p = cl.program "kernel void one(global int *x) { *x += 1; } kernel void build_log(global int *x) { *x *= 5; }"
    local x = cl.array({1}, "int32")
    assert.equal(p.one, p:kernel "one")
    p.one:free()
    p.one(1, x)
    fails(function() return p.two end, "no kernel 'two'", "one", "build_log")
    local hidden = p:kernel "build_log"
    p:free()
    hidden(1, x)
    assert.equal(10, x:item())
    fails(function() return p.one end, "freed")
    hidden:free()
    fails(function() hidden(1, x) end, "freed")
  end)

  it("lets a kernel and its parameters have the names of built-in functions", function()
    local step, x = cl.program "kernel void step(global int *x, int length) { *x = length; }".step, cl.empty(1, "int32")
    step(1, x, 3)
    assert.equal(3, x:item())
    fails(function() step(1, x) end, "kernel 'step'", "'length'")
  end)

  it("keeps every digit and the kind of a define", function()
    local defines = {THIRD = 1 / 3, TWO = 2.0, BIG = (1 << 60) + 1, LEAST = math.mininteger, NO = false,
      HUGE_ONE = -math.huge, SUM = "1 +\n 2", ["TWICE(x)"] = "(2 * (x))"}
    local out = cl.empty(6, "float64")
    cl.program([[kernel void f(global double *o) {
      o[0] = THIRD; o[1] = 1 / TWO; o[2] = BIG % 2 + (LEAST < 0); o[3] = NO; o[4] = HUGE_ONE; o[5] = TWICE(SUM) + FLAG;
    }]], {defines = defines, options = {"-cl-mad-enable", "-D FLAG=10"}}).f(1, out)
    same({1 / 3, 0.5, 2, 0, -math.huge, 16}, out)
  end)

  it("finds headers beside a file and in folders, and notices when they change", function()
    local folder <close> = support.folder()
    local inner = folder.path .. "/with space"
    support.shell("mkdir " .. support.quote(inner))
    support.write(inner .. "/deep.h", '#pragma once\n#include "deep.h"\nconstant int deep = 1;')
    support.write(folder.path .. "/near.h", "#include <deep.h>\n#include <deep.h>\n#include <clua/complex.h>\n")
    support.write(folder.path .. "/main.cl", '#include "near.h"\n#if 0\n#include "absent.h"\n#endif\n'
      .. "kernel void f(global int *x) { *x = deep; }")
    local function run(options)
      local x = cl.empty(1, "int32")
      options.file = folder.path .. "/main.cl"
      cl.program(options).f(1, x)
      return x:item()
    end
    assert.equal(1, run {include = inner})
    support.write(inner .. "/deep.h", "#pragma once\nconstant int deep = 2;")
    assert.equal(2, run {options = '-I "' .. inner .. '"'})
  end)

  it("notices a change in a header that a macro names", function()
    local folder <close> = support.folder()
    for value = 1, 2 do
      support.write(folder.path .. "/named.h", "#define VALUE " .. value)
      local x, options = cl.empty(1, "int32"), {defines = {HEADER = '"named.h"'}, include = folder.path}
      cl.program("#include HEADER\nkernel void f(global int *x) { *x = VALUE; }", options).f(1, x)
      assert.equal(value, x:item())
    end
  end)

  it("reports a failed build with the user's own lines", function()
    local folder <close> = support.folder()
    support.write(folder.path .. "/bad.h", "\nint g(void) { return in_header; }\n")
    local source = '#if 0\n#include <clua/random.h>\n#endif\n#include "bad.h"\nkernel void f() {\n  in_source = 1;\n}'
    fails(function() cl.program(source, {defines = {A = 1}, include = folder.path}) end,
      "bad.h:2:", "return in_header;", "source:6:", "  in_source = 1;")
    if support.runs_on "rusticl" then return end -- which does not say what is wrong with an option
    fails(function() cl.program("", {options = "-no-such-option"}) end, "-no-such-option")
  end)

  it("keeps warnings for the log, and prints none", function()
    local source = "kernel void f(global int *x) {\n#warning mind this\n}"
    if not support.runs_on "NVIDIA" and not support.runs_on "rusticl" then -- whose logs leave out such warnings
      assert.matches("source:2:.*mind this", cl.program(source).build_log)
    end
    assert.equal("", (support.shell("clua -e " .. support.quote(("cl.program(%q)"):format(source .. "// again")))))
  end)

  it("refuses bad options", function()
    fails(function() cl.program(12) end, "program:", "12")
    fails(function() cl.program "a\0b" end, "zero byte")
    fails(function() cl.program {} end, "file")
    fails(function() cl.program {file = "/no/such/file.cl"} end, "/no/such/file.cl")
    fails(function() cl.program {file = "/"} end, "cannot read '/'")
    fails(function() cl.program("", {define = {}}) end, "unknown option 'define'")
    fails(function() cl.program("", {defines = {"A"}}) end, "identifier")
    fails(function() cl.program("", {defines = {["A B"] = 1}}) end, "'A B'")
    fails(function() cl.program("", {defines = {A = {}}}) end, "define A")
    fails(function() cl.program("", {include = {1}}) end, "entry 1 of include")
    fails(function() cl.program("", {options = "-D"}) end, "-D")
    fails(function() cl.program("", {context = 1}) end, "context")
  end)
end)
