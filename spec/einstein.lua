-- einsum by plain loops, for subscripts with an explicit output and no ellipsis.
local function entry(nested, labels, at)
  for label in labels:gmatch "." do nested = nested[math.min(at[label], #nested)] end
  return nested
end

return function(spec, ...)
  local inputs, output = spec:match "(.*)%->(.*)"
  local terms, lengths, summed, at = {}, {}, "", {}
  for labels in (inputs .. ","):gmatch "(%a*)," do
    local a = select(#terms + 1, ...)
    terms[#terms + 1] = {labels = labels, values = a:totable()}
    for axis, label in labels:gmatch "()(.)" do
      if not lengths[label] and not output:find(label) then summed = summed .. label end
      lengths[label] = math.max(lengths[label] or 0, a.shape[axis])
    end
  end
  local function walk(depth)
    local label, total, list = (output .. summed):sub(depth, depth), 0, {}
    if label == "" then
      local product = 1
      for _, term in ipairs(terms) do product = product * entry(term.values, term.labels, at) end
      return product
    end
    for k = 1, lengths[label] do
      at[label] = k
      if depth <= #output then list[k] = walk(depth + 1) else total = total + walk(depth + 1) end
    end
    return depth <= #output and list or total
  end
  return walk(1)
end
