-- Text for the prompt, fitted to the terminal's width.
local core = require "clua.core"

local layout = {}

---@return integer
function layout.width()
  return math.min(100, core.terminal "stdout" or 80) - 1
end

---Fills lines with the words of the text.
---@param text string
---@param first string begins the first line
---@param indent string begins the others
---@return string
function layout.paragraph(text, first, indent)
  local lines, line, most = {}, nil, layout.width()
  for word in text:gmatch "%S+" do
    if line and #line + 1 + #word > most then
      lines[#lines + 1], line = line, indent .. word
    else
      line = line and line .. " " .. word or first .. word
    end
  end
  lines[#lines + 1] = line or first:gsub(" +$", "")
  return table.concat(lines, "\n")
end

---The words in columns, read downwards.
---@param words string[]
---@return string
function layout.columns(words)
  local longest = 0
  for _, word in ipairs(words) do longest = math.max(longest, #word) end
  local height = math.ceil(#words / math.max(1, layout.width() // (longest + 2)))
  local lines = {}
  for k, word in ipairs(words) do
    local row = (k - 1) % height + 1
    lines[row] = (lines[row] or "") .. word .. (k + height <= #words and (" "):rep(longest + 2 - #word) or "")
  end
  return table.concat(lines, "\n")
end

return layout
