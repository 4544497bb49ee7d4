-- cl.reduction and cl.scan: a user's operator, run by the skeletons of sum and cumsum.
local Body = require "clua.custom.body"
local Scope = require "clua.custom.scope"
local Struct = require "clua.opencl.struct"
local api = require "clua.base.api"
local callable = require "clua.custom.call"
local check = require "clua.base.check"
local class = require "clua.base.class"
local core = require "clua.core"
local ctext = require "clua.opencl.ctext"
local integers = require "clua.base.integers"
local tracing = require "clua.functions.tracing"

local Reduction, Scan = class("reduction", true), class("scan", true)

local MOST_VALUE_BYTES = 256
local FIRST_AXIS = {1}

local HOLES = [[
#define CLUA_VALUE %s
#define CLUA_SEGMENTED %d
#define CLUA_PARAMETERS %s
#define CLUA_ARGUMENTS %s
]]

-- The functions that see no arguments. The neutral is an initializer, so a struct's may be a list in braces.
local ALGEBRA = [[
typedef %s clua_value;
clua_value clua_neutral(void) { clua_value clua_result =%s; return clua_result; }
clua_value clua_combine(clua_value a, clua_value b) { return (%s); }
]]

local SINK = [[
void clua_sink(Item item, Item previous, %s) {
    clua_output(finish(item), finish_previous(item, previous), %s);
}
]]

---@class clua.custom.Fold
---@field body clua.custom.Body
---@field dtype? string nil for a struct
---@field layout? clua.struct.Layout
---@field operator string
---@field algebra string
---@field segmented boolean

-- Operators whose operands may be taken in any order, as they read without blanks.
local COMMUTING = {}
for _, form in ipairs {"%s+%s", "%s*%s", "%s&%s", "%s|%s", "%s^%s", "%s&&%s", "%s||%s",
  "min(%s,%s)", "max(%s,%s)", "fmin(%s,%s)", "fmax(%s,%s)"} do
  COMMUTING[form:format("a", "b")], COMMUTING[form:format("b", "a")] = true, true
end

---@param fold clua.custom.Fold
---@return boolean
local function commutes(fold)
  if fold.layout or fold.segmented then return false end
  local name = fold.operator:match "f?m[ia][nx]"
  local redefined = name and fold.body.preamble:find(name, 1, true)
  return not redefined and COMMUTING[fold.operator:gsub("%s", "")] == true
end

---@param fold clua.custom.Fold
---@return integer sizeof(Item) in kernels/lib/folds/custom.cl
local function item_size(fold)
  local layout = fold.layout
  local size = layout and layout.size or core.ctype(core.dtypes[fold.dtype].computed).size
  if not fold.segmented then return size end
  local alignment = math.max(4, layout and layout.alignment or size)
  return integers.round_up(size + 4, alignment)
end

---@param fold clua.custom.Fold
---@param plan clua.custom.Plan
---@param inputs clua.custom.Interface
---@return clua.core.Snippet
local function make_snippet(fold, plan, inputs)
  local info = core.dtypes[fold.dtype]
  local value = info and info.computed or "clua_value"
  local holes = HOLES:format(value, fold.segmented and 1 or 0, inputs.parameters, inputs.arguments)
  return core.snippet {
    source = fold.body:source(plan) .. holes .. core.embedded "kernels/lib/folds/custom.cl",
    name = fold.body.name,
    item_size = item_size(fold),
    commutes = commutes(fold),
    exact = info ~= nil and info.kind ~= "float" and info.kind ~= "complex",
  }
end

---@param options table
---@param key string
---@return string
local function required(options, key)
  if options[key] == nil then check.fail("the option %s is missing", key) end
  return ctext.string(options[key], key)
end

---@param options table
---@param kind "reduction"|"scan"
---@param taken string
---@param stages table<string, string>[]
---@return clua.custom.Fold
local function read_fold(options, kind, taken, stages)
  local layout, label = Struct.test(options.dtype), kind == "scan" and "scan" or "reduce"
  if options.dtype == nil then check.fail "the option dtype is missing" end
  if layout and layout.size > MOST_VALUE_BYTES then
    check.fail("dtype %s has %d bytes, and the limit is %d", layout.name, layout.size, MOST_VALUE_BYTES)
  end
  local value = layout and layout.name or options.dtype == "bool" and "bool" or core.dtype(options.dtype).computed
  local neutral = type(options.neutral) == "number" and ctext.literal(options.neutral) or required(options, "neutral")
  local operator, preamble = required(options, label), Body.preamble_of(options)
  local algebra = ALGEBRA:format(value, Scope.quote("neutral", neutral), Scope.quote(label, operator))
  local about = {name = options.name or kind, preamble = (layout and layout.source or "") .. preamble}
  about.others = algebra
  return {
    body = Body.new(required(options, "args"), taken, stages, about),
    dtype = not layout and options.dtype or nil, layout = layout,
    operator = operator, algebra = algebra, segmented = options.segment ~= nil,
  }
end

---@param options any
---@return clua.Reduction
function api.functions.reduction(options)
  options = check.options(options, "dtype args map reduce neutral preamble name")
  local fold = read_fold(options, "reduction", "i n", {{map = required(options, "map")}})
  local body, stage = fold.body, fold.body.stages[1]
  local struct = fold.layout and Struct.new(fold.layout) -- our own, which the user cannot free

  function body.write(plan)
    return fold.algebra .. body:expression("clua_value clua_input(", stage, "map", plan)
  end

  return Reduction.new {call = callable(body, function(plan)
    local inputs = body:interface(stage, plan)
    local snippet = make_snippet(fold, plan, inputs)
    return function(call)
      local total <close> = core.reduce(snippet, fold.dtype, FIRST_AXIS, table.unpack(call:operands(inputs)))
      if struct then return struct:unpack(total:tobytes()) end
      return tracing.scalar(total)
    end
  end)}
end

---@param options any
---@return clua.Scan
function api.functions.scan(options)
  options = check.options(options, "dtype args input scan neutral output segment preamble name")
  local fold = read_fold(options, "scan", "i n item prev_item", {
    {input = required(options, "input"), segment = options.segment ~= nil and required(options, "segment") or nil},
    {output = required(options, "output")},
  })
  local body, before, after = fold.body, fold.body.stages[1], fold.body.stages[2]

  function body.write(plan)
    return fold.algebra .. body:expression("clua_value clua_input(", before, "input", plan)
      .. (fold.segmented and body:expression("bool clua_segment(", before, "segment", plan) or "")
      .. body:statements("void clua_output(clua_value item, clua_value prev_item, ", after, "output", plan)
  end

  return Scan.new {call = callable(body, function(plan)
    local inputs, outputs = body:interface(before, plan), body:interface(after, plan)
    local snippet = make_snippet(fold, plan, inputs)
    local sink = core.snippet {source = SINK:format(outputs.parameters, outputs.arguments), name = "clua_sink"}
    return function(call) core.scan_into(snippet, call:operands(inputs), sink, call:operands(outputs)) end
  end)}
end
