local cl = require "clua"
local support = require "spec.support"
local scratch = require "spec.scratch"
local same, fails = support.same, support.fails

local NAN = 0 / 0

local function utf16(text, order)
  return (text:gsub(utf8.charpattern, function(character)
    local code = utf8.codepoint(character)
    if code < 0x10000 then return string.pack(order .. "I2", code) end
    return string.pack(order .. "I2I2", 0xd7c0 + (code >> 10), 0xdc00 + (code & 0x3ff))
  end))
end

describe("reading a table", function()
  local files = scratch.folder()

  local function reads(want, names, text)
    local a, header = files:load("a.csv", text, {header = true})
    assert.equal("float64", a.dtype)
    same(want, a)
    assert.same(names, header)
  end

  for form, text in pairs {
    commas = "x,y\n1.5,2\n3,-40\n",
    semicolons = "x;y\n1.5;2\n3;-40\n",
    tabs = "x\ty\n1.5\t2\n3\t-40\n",
    ["columns of blanks"] = "   x    y\n 1.5    2 \n   3 \t-40\n",
    ["padded cells"] = "x , y\n1.5,\t2\n 3 , -40 \n",
    ["decimal commas"] = "x;y\n1,5;2\n3;-4,0e1\n",
    ["decimal commas between tabs"] = "x\ty\n1,500\t2\n3\t-40,0\n",
    ["decimal commas between spaces"] = "x y\n1,5 2\n3 -40\n",
    ["decimal commas in quotes"] = 'x,y\n"1,5",2\n3,-40\n',
    quotes = '"x","y"\n"1.5"," 2"\n"3", "-40"\n',
    ["Windows' line ends and mark"] = "\u{feff}x,y\r\n1.5,2\r\n3,-40\r\n",
    ["mixed line ends"] = "x,y\r1.5,2\r\r\n3,-40",
    ["UTF-16"] = utf16("\u{feff}x\ty\r\n1.5\t2\r\n3\t-40\r\n", "<"),
    bars = "x|y\n1.5|2\n3|-40\n",
    ["short units"] = "x,y\ns,kPa\n1.5,2\n3,-40\n",
    ["blank lines and comments"] = "\n# made; today\nx,y\n# a, b\n\n1.5,2 # first\n  \n # 7,8\n3,-40\n\n",
    ["names in a comment"] = "# run 7 of 9\n# x y\n1.5 2\n3 -40\n",
    ["a title"] = 'Run 7, with a 5" pipe, cold\n\nx,y\n1.5,2\n3,-40\n',
    ["a spreadsheet's title"] = "Results,\n,\nx,y\n1.5,2\n3,-40\n",
    settings = "Operator,Kim\nRate,1000\n\nx,y\n1.5,2\n3,-40\n",
    units = "x,y\nmm,[N]\n1.5,2\n3,-40\n",
    ["a declared separator"] = "sep=|\nx|y\n1.5|2\n3|-40\n",
    ["separators at the ends"] = "x,y,\n1.5,2,\n3,-40\n,,\n,,\n",
    ["rules of hashes"] = "########\n## Run 7\n########\nx y\n1.5 2 #### first\n####\n## 2\n### 7 8\n3 -40\n",
    ["a spreadsheet's rules of hashes"] = "####,\nx,y\n1.5,2\n#### 7,8\n3,-40\n",
    ["other spellings"] = "x,y\n+.15E1,2.\n0.3D+01,\u{2212}40\n",
  } do
    it("takes " .. form, function() reads({{1.5, 2}, {3, -40}}, {"x", "y"}, text) end)
  end

  it("needs no names", function()
    for _, above in ipairs {"", "Run 7\n\n", "Rate,1000\n\n", "# 1,2\n"} do reads({{1, 2}}, nil, above .. "1,2") end
    reads({{1, 2, 3}}, nil, "Run 7\n1 2 3")
  end)

  it("tells titles and names from rows", function()
    for _, title in ipairs {"Run 7", "% run", "2024 results in full", "Taken on 5 May"} do
      same({{1, 2}}, files:load("a.txt", title .. "\n1 2"))
    end
    same({{1, 2, 3, 4}}, files:load("a.txt", "Taken on 5 May\n1 2 3 4"))
    for _, name in ipairs {"Na", "400nm", "2theta", "2024-01-31", "1号"} do reads({{1}}, {name}, name .. "\n1") end
    reads({{1, 2}}, {"2024-01", "10%"}, "2024-01,10%\n1,2")
    for _, title in ipairs {"Results", "Results in full", "======="} do reads({{1}}, {"x"}, title .. "\nx\n1") end
    for _, mark in ipairs {"-------", "[Data]"} do same({{1, 2}}, files:load("a.txt", "x y\n" .. mark .. "\n1 2")) end
    reads({{1}}, {"x"}, "########\n# Results\n########\nx\n(mm)\n1")
  end)

  it("takes blanks before three digits as separators where nothing shows thousands", function()
    reads({{1, 250}, {3, 500}}, nil, "1 250\n3 500\n")
    reads({{1, 250}, {3, 500}}, {"x", "y"}, "x y\n1 250\n3 500\n")
    reads({{1, 250}, {3, 50}}, nil, "Results\n1 250\n3 50\n")
    reads({{0.5, 250}}, nil, "Results\n0.5 250\n")
    reads({{2024, 7}}, nil, "2024 007\n")
    reads({{1, 7}}, nil, "sep= \nResults\n1 007\n")
  end)

  it("keeps rows of quoted empty cells at either end", function()
    reads({{NAN}, {1.5}, {NAN}, {NAN}}, {"y"}, 'y\n""\n1.5\n""\n""\n\n')
    reads({{NAN}, {1.5}}, nil, '""\n1.5\n')
    reads({{1, 2}, {NAN, NAN}}, nil, '"1","2"\n"",""\n,\n')
    local path = files:write("a.csv", '1\n""\n')
    fails(function() cl.load(path, "int32") end, "line 2, cell 1", "empty")
  end)

  it("refuses every way of grouping thousands", function()
    for _, text in ipairs {
      "count\n1 250\n3 500\n", "1 250\n12 000\n", "count\n950\n1 250\n", "1 250\n950\n", "x\n-1 250,5\n3 500,25\n",
      "x,y\n1 250,3\n3 500,4\n", "x,y\n3,1 250\n4,3 500\n", "total x,y\n1 250,3\n", "1 250\t3\n3 500\t4\n",
      "x      y\n1 250  3\n3 500  4\n", "x;y\n1 250;3\n", "1 250;3 500\n5;6\n", '"1,234,567"\n5\n', "1'250\n5\n",
      "x\n1\u{a0}250\n3\u{a0}500\n", "1\u{202f}250\n950\n", "1\u{2009}250\n950\n",
    } do
      files:refuses("a.csv", text, "thousands")
    end
  end)

  it("refuses a faulty first row, and does not skip it as a title", function()
    for text, cell in pairs {
      ["-nan(ind) 2\n3 4\n"] = "-nan(ind)", ["1.#INF 1.#INF\n3 4\n"] = "1.#INF", ["1.2.3 2\n3 4\n"] = "1.2.3",
      ["one 2\n3 4\n"] = "one", ["Error 2 3\n4 5 6\n"] = "Error", ["***** 2\n3 4\n"] = "*****",
      ["1 2x\n3 4 5\n"] = "2x", ["x y z\n1 two\n3 4 5\n"] = "two",
      ["#DIV/0!\n2\n"] = "#DIV/0!", ["<0.1\n2\n"] = "<0.1", ["x,y\nfailed,\n3,4\n"] = "failed",
    } do
      files:refuses("a.csv", text, ("'%s' is not a number"):format(cell))
    end
  end)

  it("refuses a spreadsheet's overflow marks, and does not skip them as a comment", function()
    for _, text in ipairs {
      "1;2\n####;4\n5;6\n", "####,2\n3,4\n", "x\ty\n1\t2\n####\t####\n", "1 2\n #### 4\n", "1,2\n####,\n",
      "x\n1\n####\n", "x\n####\n2\n", "x;y\n####;2\n####;4\n", "x y z\n1 #### 3\n4 #### 6\n", "1 ####\n3 ####\n",
    } do
      files:refuses("a.csv", text, "'####' is not a number: widen")
    end
  end)

  it("gives names as UTF-8", function()
    reads({{1, 2}}, {"a, \"b\"", "two lines"}, '"a, ""b""","two\r\nlines"\n1,2\n')
    reads({{1, 2}}, {"µ", "Sample #"}, "µ;Sample #\n1;2\n")
    reads({{1, 2}}, {"é", "\u{1d465}"}, utf16("\u{feff}é,\u{1d465}\n1,2", ">"))
    reads({{1, 2}}, {"nm", "400"}, "#nm,400\n1,2\n")
  end)

  it("makes empty cells NaN", function()
    reads({{NAN, 2, NAN}, {NAN, NAN, NAN}, {4, NAN, 6}}, nil, ',2,\n,,\n4,"",6\n')
    reads({{1, NAN}, {2, 3}}, nil, "1\t\n2\t3\n")
    reads({{NAN, NAN}, {1, NAN}}, {"x", "y"}, "x,y\n,\n1,\n")
  end)

  it("reads one column", function()
    reads({{1}, {2.5}}, {"x, mm"}, "x, mm\n1\n2.5\n")
    reads({{1.5}, {2}, {3.25}}, {"x"}, "x\n1,5\n2\n3,25\n")
    reads({{1.5}}, {"x"}, "sep=;\nx\n1,5\n")
    reads({{NAN}, {1}}, {"x"}, 'x\n""\n1\n')
    reads({{1}}, {"Sensor 1"}, "Results\n\nSensor 1\n1\n")
  end)

  it("takes three digits after a mark as decimals where something shows that they are", function()
    reads({{1.125, 2}}, nil, "1,125;2")
    reads({{1.125, 0.25}}, nil, "1.125;0.250")
    reads({{1.125, 2}}, nil, "sep=;\n1.125;2")
    reads({{1.125, 2}}, nil, "1.125,2")
  end)

  it("rounds every number correctly", function()
    local texts = {
      "0.1", "1e22", "1e23", "9007199254740993", "1.7976931348623157e308", "1e999", "4.9e-324", "2e-324", "-0.0",
      "123456789012345678901234567890", "0.000000000000000000000000000001e30", "1" .. ("0"):rep(150) .. "e-150",
    }
    math.randomseed(1)
    for k = 1, 2000 do
      texts[#texts + 1] = ("%." .. k % 20 .. "e"):format((math.random() - 0.5) * 10.0 ^ math.random(-30, 30))
    end
    local got = files:load("a.txt", table.concat(texts, "\n")):totable()
    for k, text in ipairs(texts) do assert.equal(("%a"):format(tonumber(text)), ("%a"):format(got[k][1])) end
    same({{2 ^ 53 + 2}}, files:load("a.txt", "9007199254740993." .. ("0"):rep(1000) .. "1"))
    same({{NAN, math.huge, -math.huge}}, files:load("a.txt", "NaN inf -Infinity"))
  end)

  it("reads integers exactly, and only if they fit", function()
    same({{math.mininteger, 9007199254740993, 12, 1000}},
      files:load("a.csv", "-9223372036854775808,9007199254740993,12.0,1e3,", "int64"))
    same({{-1}}, files:load("a.csv", "18446744073709551615", "uint64"))
    for _, case in ipairs {{"128", "int8"}, {"-1", "uint32"}, {"1.5", "int32"}, {"nan", "int64"}, {"2", "bool"}} do
      local path = files:write("a.csv", "0," .. case[1])
      fails(function() cl.load(path, case[2]) end, ("line 1, cell 2: '%s' does not fit %s"):format(case[1], case[2]))
    end
    local path = files:write("a.csv", "1,2\n,4\n")
    fails(function() cl.load(path, "int32") end, "line 2, cell 1", "empty")
  end)

  for complaint, text in pairs {
    ["line 3, cell 2: 'six' is not a number"] = "1,2\r\n3,4\r\n5,six\r\n",
    ["line 1, cell 2: 'two' is not"] = "1,two\n3,4\n",
    ["line 2, cell 1: 'about 1' is not"] = "x,y\nabout 1,2\n3,4\n",
    ["line 2, cell 1: 'about' is not"] = "x y\nabout 1 2\n3 4\n",
    ["line 2, cell 1: 'one' is not"] = "x y\none 2\n3 4\n",
    ["line 2, cell 1: '#DIV/0!' is not"] = "1,2\n#DIV/0!,4\n",
    ["columns = true loads text"] = "day,y\nMon,2\n",
    ["line 2, cell 1: '(3)' is not"] = "x\n(3)\n2\n",
    ["line 3, cell 1: '2024-01-31' is not"] = "Run 7\nday,y\n2024-01-31,2\n",
    ["line 2, cell 3: 'note' is not"] = "1,2\n3,4,note\n",
    ["'nm' is not a number (if the line is a title or names, begin it with #)"] = "nm,400\n1,2\n",
    ["line 2, cell 1: 'about 1' is not a"] = "x\nabout 1\n2\n",
    ["line 2, cell 1: '\u{ff11}' is not"] = "x\n\u{ff11}\n2\n",
    ["line 1, cell 1: '1.200' is ambiguous"] = "1.200;3\n",
    ["line 2, cell 1: '1,234.5' is not a number: save the table without thousands"] = "x;y\n1,234.5;2\n",
    ["line 2 has 1 cell, but the table has 2"] = "1,2\n3",
    ["line 2 has 3 cells, but the table has 2"] = "1,2\n3,4,5\n",
    ["line 2, cell 1: '2,5' has a comma, and line 1, cell 1 a point"] = "1.234;1\n2,5;1\n",
    ["line 1, cell 2: '1,234' is ambiguous"] = "5\t1,234\n",
    ["line 2, cell 1: '1,5' is ambiguous"] = "x\n1,5\n2,5\n",
    ["there are no numbers"] = "Run\t7\nlost\n",
    ["no numbers"] = "x,y\n",
    ["cut off"] = utf16("\u{feff}1,2", "<") .. "3",
    ["byte 2000 is zero"] = ("1\n"):rep(1000) .. "\0",
  } do
    it("refuses with " .. complaint, function() files:refuses("a.csv", text, complaint) end)
  end
end)

describe("a table's options", function()
  local files = scratch.folder()
  local MIXED = 'id,day,site,depth\n1,2024-05-01,"Oslo, N",1.5\n2,,#3 east,NA\n'

  local function reads(want, names, text, options)
    options.header = options.header or true
    local a, header = files:load("a.csv", text, options)
    same(want, a)
    assert.same(names, header)
  end

  local function refuses(text, options, ...)
    fails(function() cl.load(files:write("a.csv", text), options) end, ...)
  end

  it("are not needed for the usual marks of a missing value", function()
    for mark in ("NA N/A n/a #N/A #NA <NA> NaN -nan null NULL None 1.#IND -1.#QNAN"):gmatch "%S+" do
      reads({{NAN, NAN}, {1, NAN}}, {"x", "y"}, ("x,y\n?,?\n1,?\n"):gsub("?", mark), {})
    end
    reads({{NAN}, {2}}, nil, "NA\n2\n", {})
  end)

  it("add such marks", function()
    reads({{NAN, NAN}, {NAN, 4}}, {"x", "y"}, "x,y\n-,?\n-999.0,4\n", {na_values = {"-", "?", -999}})
    reads({{NAN, 1}}, nil, "-99.00,1", {na_values = "-99"})
  end)

  it("pick columns in the order given, whatever the others hold", function()
    reads({{1.5, 1}, {NAN, 2}}, {"depth", "id"}, MIXED, {usecols = {"depth", 1}})
    reads({{1}, {2}}, nil, "a b 1\nc d 2\n", {usecols = -1})
    reads({{2}}, {"1991"}, "land,1990,1991\nNorway,1,2\n", {usecols = {"1991"}})
    refuses(MIXED, {usecols = {"deep"}}, "'deep', which is not among the names on line 1: id,day")
    refuses(MIXED, {usecols = {5}}, "usecols has 5, and the table has 4 columns")
    refuses(MIXED, {usecols = {"site"}}, "line 2, cell 3: 'Oslo, N' is not a number")
    reads({{3}}, {"500"}, "400,500\n2,3\n", {usecols = {"500"}})
    reads({{2}, {4}}, nil, ",2\n3,4\n", {usecols = 2})
  end)

  it("say where the names and the rows are", function()
    reads({{2.5, 3.5}}, {"400", "500"}, "400,500\n2.5,3.5\n", {header = 1})
    reads({{3, 4}}, {"nm", "400"}, "7,7,7\nnm,400\n1,2\n3,4\n", {header = 2, skiprows = 3})
    reads({{1, 2}}, {"x", "y"}, "# x y\nmetres seconds\n1 2\n", {header = 1})
    reads({{1, 2}}, {"x", "y"}, '3 "\n5,6,7\nx,y\n1,2\n', {skiprows = 2})
    refuses("1,2\n", {header = 2}, "header is 2, and there is no such line")
  end)

  it("settle the separator and the decimal mark", function()
    reads({{1, 250}}, nil, "Results\n1 250\n", {delimiter = " "})
    reads({{1, 2}}, {"x, mm", "y"}, "x, mm:y\n1:2\n", {delimiter = ":"})
    reads({{1.5}, {2.5}}, {"x"}, "x\n1,5\n2,5\n", {decimal = ","})
    reads({{5, 1.234}}, nil, "5\t1,234\n", {decimal = ","})
    reads({{1.2, 3}}, nil, "1.200;3\n", {decimal = "."})
    refuses("1;2\n1.200;3\n", {decimal = ","}, "'1.200' is not a number")
  end)

  it("name the encoding", function()
    local latin, unmarked = "\xb5;y\n1;2\n", utf16("µ,y\n1,2", ">")
    reads({{1, 2}}, {"µ", "y"}, latin, {encoding = "latin-1"})
    reads({{1, 2}}, {"µ", "y"}, latin, {})
    reads({{1, 2}}, {"µ", "y"}, unmarked, {encoding = "UTF-16BE"})
    refuses(unmarked, nil, "encoding")
    refuses("x;y\n\xb5;2\n", {columns = true}, "column 1 is not UTF-8: give the file's encoding")
    refuses(latin, {encoding = "utf-8"}, "byte 0 is not text in the encoding utf-8")
    refuses(latin, {encoding = "klingon"}, "encoding 'klingon' is not")
  end)

  it("are checked", function()
    for message, options in pairs {
      ["usecols has 0"] = {usecols = {0}}, ["usecols names no column"] = {usecols = {}},
      ["usecols must be names or numbers"] = {usecols = {true}}, ["header must be at least 1"] = {header = 0},
      ["skiprows must be at least 0"] = {skiprows = -1}, ["delimiter must be one ASCII"] = {delimiter = ", "},
      ["decimal must be '.' or ','"] = {decimal = ";"}, ["encoding must be a name"] = {encoding = "utf-8//IGNORE"},
      ["na_values must be strings or numbers"] = {na_values = {{}}}, ["columns must be true or"] = {columns = 1},
    } do
      refuses("1,2\n", options, "load: " .. message)
    end
  end)
end)

describe("a table by columns", function()
  local files = scratch.folder()

  -- Each column as its name, its dtype or "text", and its values.
  local function listed(columns, names)
    local list = {}
    for k, name in ipairs(names) do
      local column = columns[name]
      list[k] = {name, column.dtype or "text", table.unpack(column.dtype and column:totable() or column)}
      for at, value in ipairs(list[k]) do list[k][at] = value ~= value and "NAN" or value end
    end
    return list
  end

  local function reads(want, text, options)
    options = options or {}
    options.columns = true
    assert.same(want, listed(cl.load(files:write("a.csv", text), options)))
  end

  it("gives each the type that holds it", function()
    reads({
      {"id", "int64", 9007199254740993, -2}, {"x", "float64", 1, 2}, {"gap", "float64", 1, "NAN"},
      {"ok", "bool", true, false}, {"land", "text", "NA", "NO"}, {"late", "text", "01", "b"},
      {"long", "text", "18446744073709551616", "1"}, {"maybe", "text", "true", ""},
    }, "id,x,gap,ok,land,late,long,maybe\n9007199254740993,1.0,1,TRUE,NA,01,18446744073709551616,true\n"
      .. "-2,2,NA,False,NO,b,1,\n")
    reads({{"x", "float32", 1}, {"s", "text", "a"}}, "x,s\n1,a\n", {dtype = "float32"})
    fails(function() reads({}, "x\n1.5\n", {dtype = "int8"}) end, "'1.5' does not fit int8")
  end)

  it("keeps text whole", function()
    reads({{"a", "text", 'say "no",\r\nthen go', "#ff0000", 'a 5" pipe'}, {"b", "text", " x ", "no. # 2", "y"}},
      'a,b\n"say ""no"",\r\nthen go"," x "\n# a remark, too\n#ff0000,no. # 2\na 5" pipe, y \n')
    fails(function() reads({}, 'a,b\n"1\n2",x\n3\n') end, "line 4 has 1 cell, but the table has 2")
    fails(function() reads({}, 'a,b\n1,"Osl') end, "line 2 has a quote that is never closed")
  end)

  it("finds the form among words", function()
    local want = {{"site", "text", "Oslo N", "Ås"}, {"depth", "float64", 1.5, 2}}
    for _, text in ipairs {
      "site;depth\r\nOslo N;1,5\r\nÅs;2\r\n;\r\n", 'site,depth\nOslo N,"1,5"\nÅs,2', 'site depth\n"Oslo N" 1.5\nÅs 2\n',
      "Wells of 2024\t\t\n\nsite\tdepth\t\nOslo N\t1.5\t\nÅs\t2\t\n", "# site,depth\nOslo N,1.5\nÅs,2\n",
    } do
      reads(want, text)
    end
    reads({{"d", "int64", 3}}, "Where,,,What,\na,b,c,d,e\nx,1,2,3,4\n", {usecols = "d"})
    reads({{"city", "text", "New York", "San José"}}, "city\nNew York\nSan José\n")
    reads({{"code", "text", "A12", "13", "14"}}, "code\nA12\n13\n14\n")
    reads({{"n", "text", "1,234"}, {"x", "float64", 0.5}}, 'n,x\n"1,234",0.5\n')
    reads({{"x", "float64"}, {"y", "float64"}}, "x,y\n")
  end)

  it("has a name for each", function()
    reads({{"col1", "int64", 0}, {"a", "text", "x"}, {"a.1", "int64", 5}}, ",a,a\n0,x,5\n")
    assert.same({"col1.1", "col1", "a", "a.2", "a.1"},
      select(2, cl.load(files:write("a.csv", ",col1,a,a,a.1\n1,2,3,4,5\n"), {columns = true})))
    reads({{"col2", "text", "a", "b"}}, "1.5,a\n2.5,b\n", {usecols = {2}})
    reads({{"id", "int64", 1}, {"2020", "int64", 5}}, "id,2020\n1,5\n")
    reads({{"col1", "int64", 0}, {"0", "float64", 1.5}}, ",0\n0,1.5\n")
    reads({{"col1", "text", "food"}, {"1940", "float64", 22.2}}, '"","1940"\n"food",22.2\n')
  end)

  it("is saved exactly, with text that stays text", function()
    local names = {"text", "id", "x", "ok", "7"}
    local columns = {
      text = {"=1+1", "007", "NA", "", "true", 'a "b",\nc', "#", " x", "'q", "2024-05-01"},
      id = cl.array {math.mininteger, 2, 3, 4, 5, 6, 7, 8, 9, 9007199254740993},
      x = {1.0, 2, 3, 4, 5, 6, 7, 8, 9, 1e15}, ok = support.sample(10, "bool"), ["7"] = {},
    }
    for k = 1, 10 do columns["7"][k] = tostring(k) end
    local want = listed(columns, names)
    want[3][2] = "float64"
    for _, name in ipairs {"a.txt", "a.tsv", "a.csv"} do
      cl.save(files:path(name), columns, {header = names})
      assert.same(want, listed(cl.load(files:path(name), {columns = true})))
    end
    assert.matches("^text,id,x,ok,'7\n'=1%+1,%-9223372036854775808,1%.0,%a+,'1\n'007,2,", files:read "a.csv")
    cl.save(files:path "a.csv", {b = {0.1, NAN}, a = {"x", "y"}})
    assert.equal("a,b\nx,0.1\ny,nan\n", files:read "a.csv")
  end)

  it("is saved only if its columns make a table", function()
    for message, columns in pairs {
      ["column 'b' has 1 rows, and 'a' has 2"] = {a = {1, 2}, b = {"x"}}, ["got shape (1, 1)"] = {a = {{1}}},
      ["column 'a' must be a list or an array of one axis, got 'x'"] = {a = "x"}, ["is not UTF-8"] = {a = {"\xb5"}},
      complex64 = {a = support.sample(1, "complex64")}, ["should be a string"] = {a = {"x", 1}},
    } do
      fails(function() cl.save(files:path "a.csv", columns) end, message)
    end
    fails(function() cl.save(files:path "a.csv", {a = {1}}, {header = {"b"}}) end, "header has 'b', and there is no")
  end)
end)

describe("a long table", function()
  local files = scratch.folder()
  local ROWS, PADDING = 30000, (" "):rep(80) -- enough bytes for several threads

  -- Row k is `k,k.5,sk`, unless `others` has another.
  local function write(others)
    local lines = {"n,x,s"}
    for k = 1, ROWS do lines[k + 1] = others[k] or ("%d,%d.5,%ss%d"):format(k, k, PADDING, k) end
    return files:write("a.csv", table.concat(lines, "\n") .. "\n")
  end

  it("keeps its rows in order, whatever lies between them", function()
    local wrapped = ('"%s"'):format(("7,7.5,s\n"):rep(ROWS))
    for _, others in ipairs {{}, {[9] = "\n# remark\n9,9.5,s9"}, {[15000] = "15000,15000.5," .. wrapped}} do
      local path = write(others)
      local columns, rows = cl.load(path, {columns = true}), cl.load(path, {usecols = {"x", "n"}}):totable()
      local n, wrong = columns.n:totable(), 0
      for k = 1, ROWS do
        local s = k == 15000 and others[k] and wrapped:sub(2, -2) or "s" .. k
        if n[k] ~= k or columns.s[k] ~= s or rows[k][1] ~= k + 0.5 or rows[k][2] ~= k then wrong = wrong + 1 end
      end
      assert.same({ROWS, ROWS, ROWS, 0}, {#n, #columns.s, #rows, wrong})
    end
  end)

  it("takes its types from all rows", function()
    local path = write {[ROWS] = ",late,s"}
    local columns = cl.load(path, {columns = true})
    assert.same({"float64", 7, "7.5", "late"}, {columns.n.dtype, columns.n[7], columns.x[7], columns.x[ROWS]})
    assert.equal("7.5", cl.load(path, {columns = true, usecols = "x", dtype = "int32"}).x[7])
  end)

  it("names the line of a late fault", function()
    fails(function() cl.load(write {[29000] = "1,two,s"}, {usecols = 2}) end, "line 29001, cell 2: 'two'")
    fails(function() cl.load(write {[29000] = '1,"2,5",s'}, {usecols = 2}) end, "line 29001", "and line 2, cell 2")
  end)
end)

describe("writing a table", function()
  local files = scratch.folder()

  local function text_of(name, value, header)
    cl.save(files:path(name), value, {header = header})
    return files:read(name)
  end

  it("separates by the extension", function()
    local a, names = {{0.1, 2}, {NAN, -math.huge}}, {"x", "y z"}
    assert.equal('x,"y z"\n0.1,2\nnan,-inf\n', text_of("a.csv", a, names))
    assert.equal('x\t"y z"\n0.1\t2\nnan\t-inf\n', text_of("a.tsv", a, names))
    assert.equal('# x "y z"\n0.1 2\nnan -inf\n', text_of("a.txt", a, names))
    assert.equal("1\n0\n", text_of("a.csv", {true, false}))
    assert.equal("18446744073709551615\n", text_of("a.csv", cl.array({-1}, "uint64")))
  end)

  it("keeps every bit", function()
    for _, dtype in ipairs(support.float_dtypes) do
      local a = cl.array({{1 / 3, 0.1 + 0.2, -0.0, 5e-324, 1e-7, 65504, 1e300}}, dtype)
      assert.equal(a:tobytes(), files:load("b.csv", text_of("a.csv", a), dtype):tobytes())
    end
  end)

  it("keeps names as text in a spreadsheet, and reads them back", function()
    local names = {"=1+1", "+a", "-b", "@c", "\t=d", "x;=e", "400", "1/2", "'=f", "'g", 'a "b"', "#", "", "nan"}
    local a = support.sample {1, #names}
    assert.equal([['=1+1,'+a,'-b,'@c,"']] .. "\t" .. [[=d","x;=e",'400,'1/2,''=f,'g,"a ""b""","#","",'nan]],
      text_of("a.csv", a, names):match "[^\n]*")
    for _, name in ipairs {"a.csv", "a.tsv", "a.txt"} do
      assert.same(names, select(2, files:round_trip(name, a, names)))
    end
  end)

  it("keeps a name that looks like a declaration, a byte-order mark or a faulty row", function()
    for _, name in ipairs {"sep=5", "\u{feff}2", "<0.1", "1\u{a0}250", "####", "?"} do
      local a, names = files:round_trip("a.csv", {15}, {name})
      assert.same({{{15}}, {name}}, {a:totable(), names})
    end
  end)

  it("adds no row for a lone blank name", function()
    for _, name in ipairs {"", " "} do same({{15}}, (files:round_trip("a.csv", {15}, {name}))) end
  end)

  it("refuses what a table cannot hold", function()
    fails(function() text_of("a.csv", support.sample {1, 1, 1}) end, "1 or 2 axes")
    fails(function() text_of("a.csv", support.sample(1, "complex64")) end, "complex64")
    fails(function() text_of("a.csv", {{1, 2}}, {"x"}) end, "1 names", "2 columns")
    fails(function() text_of("a.csv", {1}, {"x\n=1"}) end, "header[1] holds a line break")
    fails(function() text_of("a.csv", {1}, {x = "y"}) end, "header[1] must be a string")
    fails(function() text_of("a.csv", {1}, "x") end, "list of strings")
  end)
end)

describe("a table between blanks", function()
  local files = scratch.folder()

  it("is not cut at the commas in its quotes, and keeps its names with no rows", function()
    for _, columns in ipairs {{a = {"Oslo, N", "A, B"}, b = {1.5, 2}}, {a = cl.zeros(0), b = cl.zeros(0)}} do
      cl.save(files:path "a.txt", columns)
      local again, names = cl.load(files:path "a.txt", {columns = true})
      assert.same({{"a", "b"}, #columns.b}, {names, #again.b})
    end
  end)
end)
