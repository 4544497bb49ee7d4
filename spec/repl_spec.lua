local open_screen = require "spec.screen"
local support = require "spec.support"

-- What the lines print, without the greeting and the prompts.
local function session(...)
  local input = support.quote(table.concat({...}, "\n") .. "\n")
  local output = support.shell("printf %s " .. input .. [[ | clua -e '_PROMPT, _PROMPT2 = "", ""' -i]])
  return output:match "^.-\n(.-)\n*$"
end

describe("the REPL", function()
  it("prints values, and continues over lines", function()
    assert.equal("3\tnil\n1\n2\n7", session("x = 1 +", "2", "x, nil", "for i = 1, 2 do", "print(i)", "end", "x +", "4"))
  end)

  it("keeps locals for the next line", function()
    assert.equal("6", session("local x, y = 1, 2", "local function f()", "return 3 end", "local z", "x + y + f()"))
  end)

  it("keeps its state after an error", function()
    assert.equal("input:1: no\ninput:1: unexpected symbol near ')'\n1", session("x = 1", "error 'no'", "x = )", "x"))
    assert.matches("^input:1: deep\nstack traceback:.*'f'", session("function f() error 'deep' end", "f()"))
    assert.matches("near <eof>$", session "f(")
  end)

  it("has help for functions, names, objects and texts", function()
    local sum = session "help(cl.sum)"
    assert.matches("^cl%.sum%(a, options%)\nArray:sum%(options%)\n.*axis", sum)
    assert.equal(sum, session "help 'sum'")
    assert.equal(sum, session "help(cl.array{1}.sum)")
    assert.matches("^Array\n.*Fields:.* dtype.*Methods:.* sum", session "help(cl.array{1})")
    assert.matches("^Array:totable%(%)", session "help 'totable'")
    assert.matches("fftshift", session "help(cl.fft)")
    assert.matches("Drawing in the terminal: show plot progress", session "help(cl)")
    assert.matches("cl.progress", session "help 'with a bar'")
    assert.matches("Tab completes", session "help")
    assert.matches("^There is no help for 'z%%z%['", session "help 'z%z['")
    assert.matches("^There is no help for nil", session "help(cl.nothing)")
    assert.matches("\n  Example:\n    local m = .*\n    m:sum%(%) +%-%-> 10\n", sum)
  end)

  it("has help for near names, and for NumPy's", function()
    assert.matches("Did you mean cl.linalg.cholesky?", session "help 'choleksy'", 1, true)
    assert.matches("Did you mean cl.ndimage.gaussian_filter or ", session "help 'gausian'", 1, true)
    assert.matches("Did you mean cl.linalg.svd?", session "help(cl.svd)", 1, true)
    assert.equal("In place of cl.arcsin, use `cl.asin`.", session "help 'arcsin'")
    assert.matches("help%(cl%) lists the functions%.$", session "help(('x'):rep(1e6))")
  end)

  it("prints tables", function()
    assert.equal('{1, 2}\t{}\tx\n{"a\\n\\x1b\\"é", "\\xff", [0] = true, k = {v = {1, 2} int64 (2)}, ["k 2"] = 0.5}',
      session("cl.array {{1, 2}}.shape, {}, 'x'",
        [[{'a\n\27"é', '\255', [0] = true, k = {v = cl.array {1, 2}}, ["k 2"] = 0.5}]]))
    assert.matches("^{\n  compiles = 0,\n.*\n}$", session "cl.stats()")
    assert.matches("^mine\tgenerator: ", session
      "setmetatable({}, {__tostring = function() return 'mine' end}), cl.random.generator(1)")
    assert.matches("has been freed>}$", session("a = cl.ones(1) a:free()", "{a}"))
  end)

  it("abridges them, and computes no large array", function()
    assert.equal("{array float32 (1000000, 1000000)}", session "{cl.ones {1e6, 1e6}}")
    assert.matches("^{\n  1, 2, 3, .* 40,%s+%.%.%. 960 more,\n}$",
      session("t = {} for k = 1, 1000 do t[k] = k end", "t"))
    assert.equal('{"x' .. ("é"):rep(29) .. '"... (201 bytes)}', session "{'x' .. ('é'):rep(100)}")
    assert.equal("{{}, {}, me = <cycle>}", session("e = {} t = {e, e} t.me = t", "t"))
    assert.equal("{{{{{{{...}}}}}}}", session("t = {} for _ = 1, 1e5 do t = {t} end", "t"))
    local wide = session("t = {} for _ = 1, 9 do local u = {} for k = 1, 50 do u[k] = t end t = u end", "t")
    assert.is_true(#wide < 10000)
  end)
end)

describe("the REPL on a terminal", function()
  local function start(command)
    local screen = open_screen(command or "clua")
    screen:expect "\n>$"
    return screen
  end

  it("completes globals, fields and methods", function()
    local screen <close> = start()
    screen:enter "array, t = cl.array {1}, {inner = {value = 1}}"
    for typed, completed in pairs {["collectg"] = "collectgarbage", ["print(cl.progre"] = "print%(cl%.progress",
                                   ["array:tota"] = "array:totable", ["array.dty"] = "array%.dtype",
                                   ["'x'..t.inner.v"] = "'x'%.%.t%.inner%.value", ["_VERSION:up"] = "_VERSION:upper"} do
      screen:expect "\n>$"
      screen:type(typed)
      screen:press "Tab"
      screen:expect("\n> " .. completed .. "$")
      screen:press "C-u"
    end
    screen:type "math.ma"
    screen:press "Tab"
    screen:expect "\n> math%.max$"
    screen:press "Tab"
    screen:expect "\nmax +maxinteger\n> math%.max$"
  end)

  it("takes a pasted tab as it is", function()
    local screen <close> = start()
    screen:type "x\t= 'a\tb'\nx:byte(2)\n"
    screen:expect "\n9\n>$"
  end)

  it("remembers lines between runs", function()
    local screen <close> = start "clua; clua"
    screen:enter "#'é' * 21"
    screen:expect "\n42\n>$"
    screen:press "C-d"
    screen:expect "\nclua .*\n>$"
    screen:press "Up Enter"
    screen:expect "\nclua .*\n> #'é' %* 21\n42\n>$"
    screen:press "C-d"
    screen:expect "\nexit 0$"
  end)

  it("returns to the prompt on Ctrl-C, also once the driver has compiled", function()
    local screen <close> = start()
    screen:enter "x = (cl.array {1, 2} * 2):sum()"
    screen:expect "sum%(%)\n>$"
    for round = 1, 2 do
      screen:enter(("print('spin' .. %d) while true do end"):format(round))
      screen:expect("\nspin" .. round .. "$")
      screen:press "C-c"
      screen:expect "interrupted!\n>$"
    end
    screen:enter "do x = 0"
    screen:expect "\n>>$"
    screen:press "C-c"
    screen:expect "\n>$"
    screen:enter "x, os.setlocale()"
    screen:expect "\n6%s+C\n>$"
  end)
end)
