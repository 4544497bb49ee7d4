-- cl.einsum: from a string of subscripts to labelled terms. The axes that "..." stands for get digits, 1 for the last.
local api = require "clua.base.api"
local arguments = require "clua.array.arguments"
local check = require "clua.base.check"
local contract = require "clua.array.contract"
local core = require "clua.core"

local MOST_OPERANDS = 64
local DIGITS = "87654321"

---The subscripts before and after the ellipsis; the second is nil without one.
---@param text string
---@param owner string for a message
---@return string
---@return string?
local function split_at_ellipsis(text, owner)
  local before, after = text:match "^(.-)%.%.%.(.*)$"
  local stray = (before and before .. after or text):match "[^a-zA-Z]"
  if stray == "." then check.fail("the subscripts of %s have a '.' that is not part of their one '...'", owner) end
  if stray then check.fail("the subscripts of %s must be letters, got %q", owner, stray:gsub("[^!-~]", "?")) end
  return before or text, after
end

---@param text string
---@param a clua.Array
---@param place integer of the operand
---@return string
local function input_labels(text, a, place)
  local before, after = split_at_ellipsis(text, "operand " .. place)
  local unnamed = a.ndim - #before - #(after or "")
  if unnamed < 0 or unnamed > 0 and not after then
    check.fail("the subscripts %s do not suit operand %d, of shape %s", core.describe(text), place,
      check.shape_text(a.shape))
  end
  return before .. DIGITS:sub(#DIGITS + 1 - unnamed) .. (after or "")
end

---@param label string
---@return string
local function title_of(label)
  return label:find "%d" and "an axis of '...'" or ("subscript '%s'"):format(label)
end

---Lengths broadcast between operands, but not within one.
---@param terms clua.Term[]
---@return clua.Lengths
local function lengths_of(terms)
  local lengths = {}
  for place, term in ipairs(terms) do
    local shape = term.array.shape
    for axis, label in term.labels:gmatch "()(.)" do
      local length, known, own = shape[axis], lengths[label] or 1, shape[term.labels:find(label, 1, true)]
      if length ~= own then
        check.fail("%s has lengths %d and %d in operand %d, which has no diagonal there", title_of(label), own, length,
          place)
      elseif length ~= known and length ~= 1 and known ~= 1 then
        check.fail("%s has length %d in operand %d, but %d before it", title_of(label), length, place, known)
      end
      lengths[label] = length == 1 and known or length
    end
  end
  return lengths
end

---The subscripts that occur once, in alphabetical order with capitals first.
---@param terms clua.Term[]
---@return string
local function lone_subscripts(terms)
  local counts, lone = {}, ""
  for _, term in ipairs(terms) do
    for label in term.labels:gmatch "[a-zA-Z]" do counts[label] = (counts[label] or 0) + 1 end
  end
  for code = ("A"):byte(), ("z"):byte() do
    if counts[string.char(code)] == 1 then lone = lone .. string.char(code) end
  end
  return lone
end

---@param text string
---@param lengths clua.Lengths
---@return string
local function output_labels(text, lengths)
  local before, after = split_at_ellipsis(text, "the output")
  local unnamed = DIGITS:gsub(".", function(digit) return lengths[digit] and digit or "" end)
  if unnamed ~= "" and not after then check.fail "the output needs '...', for the operands' unnamed axes" end
  local labels = before .. unnamed .. (after or "")
  for place, label in labels:gmatch "()(.)" do
    if not lengths[label] then check.fail("%s of the output is in no operand", title_of(label)) end
    if labels:find(label, 1, true) < place then check.fail("%s is twice in the output", title_of(label)) end
  end
  return labels
end

---@param spec any
---@return string[] inputs
---@return string? output
local function split(spec)
  local text, inputs = check.string(spec, "the subscripts"):gsub(" ", ""), {}
  local left, output = text:match "^(.-)%->(.*)$"
  for input in ((left or text) .. ","):gmatch "([^,]*)," do inputs[#inputs + 1] = input end
  if #inputs > MOST_OPERANDS then check.fail("%d operands are too many: the limit is %d", #inputs, MOST_OPERANDS) end
  return inputs, output
end

---@param count integer of the operands
---@param ... any those, and perhaps options
---@return clua.Array[]
---@return string dtype
local function operands_of(count, ...)
  local given, options = check.pack(...), {}
  local last = given[given.n]
  if given.n > count and (type(last) == "string" or arguments.are_options(last)) then
    given.n, options = given.n - 1, check.options(last, "dtype optimize")
  end
  if given.n ~= count then check.fail("the subscripts name %d operands, got %d", count, given.n) end
  local operands = {arguments.arrays(table.unpack(given, 1, count))}
  return operands, options.dtype == nil and core.promote(table.unpack(operands)) or check.dtype(options.dtype)
end

---@param spec any
---@param ... any
---@return any
function api.functions.einsum(spec, ...)
  local inputs, output = split(spec)
  local terms, operands, dtype = {}, operands_of(#inputs, ...)
  for place, a in ipairs(operands) do terms[place] = {array = a, labels = input_labels(inputs[place], a, place)} end
  local lengths = lengths_of(terms)
  return contract(terms, output_labels(output or ("..." .. lone_subscripts(terms)), lengths), lengths, dtype)
end
