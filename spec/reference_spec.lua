local cl = require "clua"
local lfs = require "lfs"
local support = require "spec.support"
local reference = dofile "cli/reference.lua"

local function documented()
  local entries = {}
  for name in lfs.dir "lua/meta" do
    if name:find "%.lua$" then
      local area = reference.parse(support.read("lua/meta/" .. name))
      assert.are_not.equal("", area.title, name .. " has no title")
      table.move(area.entries, 1, #area.entries, #entries + 1, entries)
    end
  end
  return entries
end

local function private_module()
  for _, value in pairs(debug.getregistry()) do
    if type(value) == "table" and rawget(value, "clua") == cl and value["clua.core"] then return value["clua.core"] end
  end
end

-- Its Lua half has every name, and starts no MPI job.
local function mpi_module()
  local embedded_require = debug.getregistry()["clua " .. cl.version .. " require"]
  return embedded_require "clua.mpi" {rank = 0, size = 1, local_rank = 0}
end

local function add_namespace(names, prefix, namespace)
  for key, value in pairs(namespace) do
    local name = prefix .. key
    if type(value) == "table" then add_namespace(names, name .. ".", value) else names[name] = true end
  end
end

-- A type with nothing but `free` may be one of clua's own, which no script ever holds: its names are optional.
local function public_names()
  local names, core = {}, private_module()
  add_namespace(names, "cl.", cl)
  add_namespace(names, "mpi.", mpi_module())
  add_namespace(names, "window.", require "clua.window")
  for class, methods in pairs(core.methods) do
    local prefix, members = reference.class_name(class), {}
    for name in pairs(methods) do table.insert(members, prefix .. ":" .. name) end
    for name in pairs(core.fields[class] or {}) do table.insert(members, prefix .. "." .. name) end
    names[prefix] = #members > 1 or "optional"
    for _, name in ipairs(members) do names[name] = names[prefix] end
  end
  return names
end

local function sorted(set)
  local list = {}
  for name in pairs(set) do list[#list + 1] = name end
  table.sort(list)
  return table.concat(list, " ")
end

describe("the reference", function()
  it("has an entry for every public name", function()
    local missing = {}
    for name, need in pairs(public_names()) do missing[name] = need ~= "optional" or nil end
    for _, entry in ipairs(documented()) do
      for _, name in ipairs(reference.names(entry)) do missing[name] = nil end
    end
    assert.equal("", sorted(missing))
  end)

  it("has no entry without a public name", function()
    local public, stale = public_names(), {}
    for _, entry in ipairs(documented()) do
      for _, name in ipairs(reference.names(entry)) do stale[name] = not public[name] or nil end
    end
    assert.equal("", sorted(stale))
  end)

  it("says something about each name, once", function()
    local seen, silent, repeated = {}, {}, {}
    for _, entry in ipairs(documented()) do
      silent[entry.name] = entry.prose == "" and entry.kind ~= "field" or nil
      for _, name in ipairs(reference.names(entry)) do repeated[name], seen[name] = seen[name], true end
    end
    assert.equal("", sorted(silent))
    assert.equal("", sorted(repeated))
  end)

  it("is read from LuaLS definitions", function()
    local area = reference.parse(table.concat({
      "---@meta", "-- # Things", "---A box.", "---@class clua.Box", "---@field size integer | nil in bytes",
      "local Box = {}", "---Adds up.", "---@param a clua.Array",
      "---@param options? {axis: integer, k: fun(x): any} how",
      "---@return number # the total", "function cl.total(a, options) end", "---@return number",
      "function Array:total(options) end"}, "\n"))
    local box, size, total = table.unpack(area.entries)
    assert.same({"Things", 3, "Box", "A box."}, {area.title, #area.entries, box.name, box.prose})
    assert.same({"Box.size", "integer | nil", "in bytes"}, {size.name, size.type, size.prose})
    assert.same({"cl.total", "Array:total"}, reference.names(total))
    assert.same({name = "options?", type = "{axis: integer, k: fun(x): any}", prose = "how"}, total.parameters[2])
    assert.same({{type = "number", prose = "the total"}}, total.results)
  end)
end)
