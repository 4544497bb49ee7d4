-- cl.elementwise: a user's statements, run for every i by the map skeleton.
local Body = require "clua.custom.body"
local api = require "clua.base.api"
local callable = require "clua.custom.call"
local check = require "clua.base.check"
local core = require "clua.core"
local ctext = require "clua.opencl.ctext"

local Elementwise = require "clua.base.class"("elementwise", true)

---@param args any
---@param operation any
---@param options any
---@return clua.Elementwise
function api.functions.elementwise(args, operation, options)
  options = check.options(options, "preamble name")
  local about = {name = options.name or "elementwise", preamble = Body.preamble_of(options)}
  local body = Body.new(args, "i n", {{operation = ctext.string(operation, "the operation")}}, about)
  local stage, name = body.stages[1], body.name .. "_operation"

  function body.write(plan)
    return body:statements("void " .. name .. "(", stage, "operation", plan)
  end

  return Elementwise.new {call = callable(body, function(plan)
    local snippet, interface = core.snippet {source = body:source(plan), name = name}, body:interface(stage, plan)
    return function(call) core.run(snippet, table.unpack(call:operands(interface))) end
  end)}
end
