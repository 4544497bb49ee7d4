-- Snippets from the files of kernels/, whose holes are macros.
local core = require "clua.core"

local made = {}

---The snippet of that file with its holes filled, made on first use. `spec.name` fills the hole NAME, and must differ
---wherever the holes do. The macros end with the snippet, so several can share a kernel.
---@param path string from the project's root
---@param holes table<string, string|integer|nil>
---@param spec table as for `core.snippet`, without `source`
---@return clua.core.Snippet
return function(path, holes, spec)
  if made[spec.name] then return made[spec.name] end
  local keys, opening, closing = {}, {"#define NAME " .. spec.name .. "\n"}, {"#undef NAME\n"}
  for key in pairs(holes) do keys[#keys + 1] = key end
  table.sort(keys)
  for k, key in ipairs(keys) do
    opening[k + 1] = ("#define %s %s\n"):format(key, holes[key])
    closing[k + 1] = ("#undef %s\n"):format(key:match "[%w_]+")
  end
  spec.source = table.concat(opening) .. core.embedded(path) .. table.concat(closing)
  made[spec.name] = core.snippet(spec)
  return made[spec.name]
end
