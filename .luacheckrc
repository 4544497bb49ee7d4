std = "lua54"
max_line_length = 120

-- The embedded code runs where there is no io, os, package, load, print or debug.
stds.embedded = {
  read_globals = {
    "assert", "error", "getmetatable", "ipairs", "next", "pairs", "pcall", "rawequal", "rawget", "rawlen", "rawset",
    "require", "select", "setmetatable", "tonumber", "tostring", "type", "math", "string", "table", "utf8",
  },
}
files["lua"] = {std = "embedded"}
files["cli"] = {std = "embedded"}

-- Definitions name parameters and classes without using them.
files["lua/meta"] = {ignore = {"21.", "241"}}
files["lua/clua/core.lua"] = {ignore = {"21."}}

files["spec"] = {std = "+busted"}
