-- Runs each block of Lua in the README and docs/ as a script of its own, in an empty folder.
local lfs = require "lfs"
local support = require "spec.support"

describe("the Lua in", function()
  local pages = {"README.md"}
  for name in lfs.dir "docs" do pages[#pages + 1] = name:find "%.md$" and "docs/" .. name or nil end
  table.sort(pages)
  for _, page in ipairs(pages) do
    local text = support.read(page)
    for start, code in text:gmatch "\n *```lua\n()(.-\n) *```" do
      local _, lines_above = text:sub(1, start - 1):gsub("\n", "")
      it(("%s:%d runs"):format(page, lines_above + 1), function()
        local folder <close> = support.folder()
        -- The blank lines make an error's line number the page's.
        support.write(folder.path .. "/page.lua", ("\n"):rep(lines_above) .. code)
        local output, status = support.shell("cd " .. support.quote(folder.path) .. " && clua page.lua")
        assert.equal(0, status, output)
      end)
    end
  end
end)
