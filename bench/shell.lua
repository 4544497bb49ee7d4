-- Commands for the shell, for the benchmarks that start other programs.
local shell = {}

---Each word stays one word, whatever it holds.
---@param ... string
---@return string
function shell.command(...)
  local words = {...}
  for k, word in ipairs(words) do words[k] = "'" .. word:gsub("'", "'\\''") .. "'" end
  return table.concat(words, " ")
end

return shell
