-- LAPACK answers in a CPU's tuning, so the results are made free of signs, and rounded.
local cl = require "clua"
local sample = require "spec.races.sample"

local function rounded(...)
  local texts = {}
  for k, a in ipairs {...} do
    local values = a:ravel():totable()
    for place, value in ipairs(values) do values[place] = ("%.3f"):format(math.abs(value)) end
    texts[k] = table.concat(values, " ")
  end
  return table.unpack(texts)
end

return {
  qr = function() return rounded(cl.linalg.qr(sample({9, 3, 5}, "float64"))) end,
  svd = function() return rounded(cl.linalg.svd(sample({9, 5, 4}, "float64"))) end,
  eigh = function() return rounded(cl.linalg.eigh(sample({9, 5, 5}, "float64"))) end,
}
