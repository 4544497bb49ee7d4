-- Runs each block of Lua in the README and docs/ as a script of its own, in an empty folder, and checks what it shows.
-- The tutorial's blocks are one script, and the reference's are run by reference_examples_spec.lua.
local lfs = require "lfs"
local support = require "spec.support"

local pages = {"README.md"}
for name in lfs.dir "docs" do pages[#pages + 1] = name:find "%.md$" and "docs/" .. name or nil end
table.sort(pages)

local function count_lines(text) return select(2, text:gsub("\n", "")) end

-- Blank lines make an error's line number the page's.
local function scripts_of(page)
  local text, scripts = support.read(page), {}
  for start, code in text:gmatch "\n *```lua\n()(.-\n) *```" do
    local lines_above = count_lines(text:sub(1, start - 1))
    if page ~= "docs/tutorial.md" or #scripts == 0 then table.insert(scripts, {line = lines_above + 1, code = ""}) end
    local script = scripts[#scripts]
    script.code = script.code .. ("\n"):rep(lines_above - count_lines(script.code)) .. code
  end
  return scripts
end

describe("the Lua in", function()
  for _, page in ipairs(pages) do
    for _, script in ipairs(page == "docs/reference.md" and {} or scripts_of(page)) do
      it(("%s:%d runs"):format(page, script.line), function()
        local folder <close> = support.folder()
        support.write(folder.path .. "/page.lua", script.code)
        local output, status = support.shell(("cd %s && %s page.lua"):format(support.quote(folder.path), support.shown))
        assert.equal(0, status, output)
      end)
    end
  end
end)

describe("the manual", function()
  local function has_heading(path, anchor)
    for title in support.read(path):gmatch "\n#+ ([^\n]*)" do
      if title:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then return true end
    end
  end

  it("has no broken link", function()
    local broken = {}
    for _, page in ipairs(pages) do
      for target, anchor in support.read(page):gsub("```.-```", ""):gmatch "%]%(([%w_./-]*)#?([%w_-]*)%)" do
        local path = target == "" and page or page:gsub("[^/]*$", "", 1) .. target
        if not lfs.attributes(path) or anchor ~= "" and not has_heading(path, anchor) then
          table.insert(broken, ("%s: %s#%s"):format(page, target, anchor))
        end
      end
    end
    assert.same({}, broken)
  end)

  it("has every page in the README", function()
    local readme = support.read "README.md"
    for k = 2, #pages do assert.matches("(" .. pages[k] .. ")", readme, 1, true) end
  end)
end)
