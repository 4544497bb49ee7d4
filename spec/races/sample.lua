local cl = require "clua"

-- Small whole numbers, so that sums are exact in any order.
return function(shape, dtype)
  local values, size = {}, 1
  for _, length in ipairs(shape) do size = size * length end
  for k = 1, size do values[k] = k * 7919 % 101 end
  return cl.array(values, dtype or "float32"):reshape(shape)
end
