-- Pieces of machine learning.
local cl = require "clua"

local learning = {}
local ALONG_ROWS = {axis = -1, keepdims = true}

---@param scores clua.Array
---@return clua.Array
local function probabilities(scores)
  local odds = cl.exp(scores - scores:max(ALONG_ROWS))
  return odds / odds:sum(ALONG_ROWS)
end

---A row for each choice, with 1 in its column and 0 in the others.
---@param choices clua.Array
---@param count integer
---@return clua.Array
local function indicators(choices, count)
  return cl.eq(choices:reshape {-1, 1}, cl.range(count)):astype "float32"
end

---Normalises `n` rows, scales and shifts them, and applies GELU.
---@type Setup
function learning.layer_norm(n, draw)
  local scale, shift = draw({1024}, 0.5, 1.5), draw({1024}, -0.1, 0.1)
  return function(rows)
    local deviation = rows - rows:mean(ALONG_ROWS)
    local variance = (deviation * deviation):mean(ALONG_ROWS)
    local h = deviation / cl.sqrt(variance + 1e-5) * scale + shift
    return h * 0.5 * (cl.tanh((h + h * h * h * 0.044715) * 0.7978846) + 1)
  end, {draw({n, 1024}, -1, 1)}
end

---The mean loss of `n` predictions over a vocabulary.
---@type Setup
function learning.cross_entropy(n, draw)
  local truth = (draw({n, 1}, 0, 31999):astype "int32" + 1):eval()
  return function(scores)
    local lowered = scores - scores:max(ALONG_ROWS)
    local log_chances = lowered - cl.exp(lowered):sum(ALONG_ROWS):log()
    return -cl.take_along_axis(log_chances, truth, 2):mean {keepdims = true}
  end, {draw({n, 32000}, 0, 8)}
end

---Lloyd's iteration for 32 clusters of `n` points.
---@type Setup
function learning.kmeans(n, draw)
  local samples = draw({n, 16}, -1, 1)
  return function(means)
    local gaps = samples:reshape {n, 1, 16} - means
    local owned = indicators((gaps * gaps):sum(3):argmin(2), 32)
    return cl.matmul(owned.T, samples) / owned:sum(1):maximum(1):reshape {32, 1}
  end, {draw({32, 16}, -1, 1)}
end

---Scaled dot products of 16 heads over `n` tokens.
---@type Setup
function learning.attention(n, draw)
  return function(queries, keys, values)
    local scores = cl.matmul(queries, keys:moveaxis(2, 3)) / math.sqrt(64)
    return cl.matmul(probabilities(scores), values)
  end, {draw({16, n, 64}, -3, 3), draw({16, n, 64}, -3, 3), draw({16, n, 64}, -1, 1)}
end

---Gradient descent on a classifier with one hidden layer, for a batch of `n`.
---@type Setup
function learning.mlp(n, draw)
  local batch = draw({n, 512}, -1, 1)
  local wanted = indicators(batch:slice({}, {1, 16}):argmax(2), 16):eval()
  return function(inner, inner_bias, outer, outer_bias)
    local active = (cl.matmul(batch, inner) + inner_bias):maximum(0)
    local miss = (probabilities(cl.matmul(active, outer) + outer_bias) - wanted) / n
    local blame = cl.matmul(miss, outer.T) * active:gt(0)
    return inner - cl.matmul(batch.T, blame) * 0.1, inner_bias - blame:sum(1) * 0.1,
      outer - cl.matmul(active.T, miss) * 0.1, outer_bias - miss:sum(1) * 0.1
  end, {draw({512, 1024}, -0.1, 0.1), cl.zeros(1024), draw({1024, 16}, -0.05, 0.05), cl.zeros(16)}
end

return learning
