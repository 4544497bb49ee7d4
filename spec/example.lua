-- Runs a script of examples/ as its user would. The specs check it in plain Lua, which shares no code with it.
local assert = require "luassert"
local cl = require "clua"
local lfs = require "lfs"
local scratch = require "spec.scratch"
local support = require "spec.support"

local Example = {}
Example.__index = Example

function Example:shell(arguments)
  return self.folder:shell(("%s clua %s %s"):format(self.launcher, support.quote(self.script), arguments))
end

-- What it prints.
function Example:run(arguments)
  local output, status = self:shell(arguments)
  assert.equal(0, status, output)
  return output
end

-- What it saves, as nested tables by name, and what it prints.
function Example:results(arguments)
  local output = self:run("--save=results.npz " .. arguments)
  local results = cl.load(self.folder:path "results.npz")
  for name, value in pairs(results) do results[name] = type(value) == "table" and value or value:totable() end
  return results, output
end

function Example:refuses(arguments, message)
  assert.same({("%s.lua: %s\n"):format(self.name, message), 2}, {self:shell(arguments)})
end

function Example:give(name, value)
  cl.save(self.folder:path(name), value)
end

function Example:picture()
  return cl.load(self.folder:path(self.name .. ".png"))
end

local example = {}

-- Its folder lasts as long as the enclosing `describe`. `launcher` is a command that goes before clua.
function example.named(name, launcher)
  local script = ("%s/examples/%s.lua"):format(lfs.currentdir(), name)
  return setmetatable({name = name, script = script, launcher = launcher or "", folder = scratch.folder()}, Example)
end

-- Nested tables of `value(i, j, ...)`, where each index counts from 1.
function example.tabulate(shape, value)
  local function fill(axis, ...)
    if axis > #shape then return value(...) end
    local list, indices = {}, {...}
    for k = 1, shape[axis] do
      indices[axis] = k
      list[k] = fill(axis + 1, table.unpack(indices))
    end
    return list
  end
  return fill(1)
end

-- The sum of `value(i, j, ...)` over the same indices.
function example.sum(shape, value)
  local total = 0
  example.tabulate(shape, function(...) total = total + value(...) end)
  return total
end

-- From the normal distribution, by `math.random`.
function example.normal()
  return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
end

return example
