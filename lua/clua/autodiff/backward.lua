-- Going back along a tape. The tapes further out see this work like any other, which gives higher derivatives.
local cl = require "clua"
local shapes = require "clua.base.shapes"
local views = require "clua.autodiff.views"

---@param variable clua.Variable
---@param flat clua.Array
local function accumulate(variable, flat)
  if variable.refusal then error(variable.refusal, 0) end
  flat = views.reinterpret(flat, variable.dtype)
  variable.gradient = variable.gradient and variable.gradient + flat or flat
end

---@param reading clua.Reading
---@param g? clua.Array
local function add_gradient(reading, g)
  if g then accumulate(reading.variable, views.place(views.fit(g, reading), reading)) end
end

---What a write left alone passes its gradient on to the storage's earlier variable.
---@param target clua.Reading of that one
---@param flat clua.Array
local function pass_around(target, flat)
  flat = views.reinterpret(flat, target.dtype)
  if shapes.size(target.shape) == #flat then return end
  local is_written = views.place(cl.ones(target.shape, {dtype = "bool", context = target.context}), target)
  accumulate(target.variable, cl.where(is_written, 0, flat))
end

---@param entry clua.Entry
local function step_back(entry)
  local rule, values, flat = entry.rule, entry.values, entry.output.variable.gradient
  if not flat then return end
  entry.output.variable.gradient = nil
  local g = views.take(flat, entry.output)
  if rule.writes and entry.inputs[1] then pass_around(entry.inputs[1], flat) end
  for k = 1, values.n do
    local input = entry.inputs[k]
    if input and rule[k] then
      add_gradient(input, rule[k](g, table.unpack(values, 0, values.n)))
    elseif input and rule.each then
      add_gradient(input, rule.each(k, g, table.unpack(values, 0, values.n)))
    end
  end
end

---Leaves in each variable of the tape that no entry made the gradient of the result by it.
---@param self clua.Tape which is closed, and is used up
---@param result clua.Reading
return function(self, result)
  add_gradient(result, cl.ones(result.shape, {dtype = result.dtype, context = result.context}))
  self.kept = {}
  while #self.entries > 0 do step_back(table.remove(self.entries)) end
end
