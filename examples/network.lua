-- Trains a neural network to tell one column of a table, by default the last, from its other columns of numbers. Text,
-- or a few whole numbers, are classes to choose among; any other column is a quantity to estimate. A fifth of the rows
-- is held out to judge it. With no table, it learns which of three spirals a point lies on.
--
--     clua examples/network.lua [--steps=2000] [--width=64] [--save=network.npz] [table.csv [column]]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local samples = require "lib.samples"

local options, path, column = command.parse({steps = {2000, 1, 1e7}, width = {64, 1, 4096}}, 2)
local BATCH, RATE = 128, 0.01
local rng = cl.random.generator(1)

local function spirals(count)
  local arm, radius = rng:integers(count, 1, 3), rng:uniform(count):sqrt()
  local angle = 2 * math.pi * (arm / 3 + radius) + rng:normal(count, {std = 0.3})
  return {x = radius * cl.cos(angle), y = radius * cl.sin(angle), spiral = arm}, {"x", "y", "spiral"}
end

local columns, names
if path then columns, names = command.load_columns(path) else columns, names = spirals(4000) end
local data = samples.from_columns(columns, names, column or names[#names])
local order, kept = rng:permutation(#data.inputs), #data.inputs * 4 // 5
local training, held_out = order[{{1, kept}}], order[{{kept + 1, -1}}]

-- Each layer's weights are followed by its biases.
local function new_network(sizes)
  local network = {}
  for k = 2, #sizes do
    table.insert(network, rng:normal({sizes[k - 1], sizes[k]}, {std = sizes[k - 1] ^ -0.5}))
    table.insert(network, cl.zeros(sizes[k]))
  end
  return network
end

local function predict(network, x)
  for k = 1, #network, 2 do x = (k == 1 and x or x:tanh()):matmul(network[k]) + network[k + 1] end
  return x
end

-- The cross-entropy of classes, or the squared error of a quantity.
local function loss(network, rows)
  local outputs, targets = predict(network, data.inputs[rows]), data.targets[rows]
  if not data.classes then return ((outputs - targets) ^ 2):mean() end
  return (outputs:logsumexp(2) - (outputs * targets):sum(2)):mean()
end

local function with_moments(network)
  local state = {network = network, means = {}, squares = {}, time = cl.zeros {}}
  for k, part in ipairs(network) do state.means[k], state.squares[k] = cl.zeros_like(part), cl.zeros_like(part) end
  return state
end

-- A step of Adam on a random batch, at a rate that falls to zero. Lua runs this once, and the other steps are replays.
local train = cl.compile(function(state)
  local network, means, squares, time = state.network, state.means, state.squares, state.time + 1
  local rate = RATE * (1 - state.time / options.steps) * cl.sqrt(1 - 0.999 ^ time) / (1 - 0.9 ^ time)
  for k, gradient in ipairs(cl.grad(loss)(network, training[rng:integers(BATCH, 1, kept)])) do
    means[k] = 0.9 * means[k] + 0.1 * gradient
    squares[k] = 0.999 * squares[k] + 0.001 * gradient ^ 2
    network[k] = network[k] - rate * means[k] / (squares[k]:sqrt() + 1e-8)
  end
  state.time = time
end)

local state = with_moments(new_network {data.inputs.shape[2], options.width, options.width, data.targets.shape[2]})
for _ in cl.progress(options.steps) do train(state) end

local outputs = predict(state.network, data.inputs)
local answers = data.classes and outputs:argmax(2) or outputs:ravel() * data.spread + data.mean
print(("learnt '%s' from '%s' on %d rows"):format(data.name, table.concat(data.input_names, "', '"), kept))
if data.classes then
  print(("%.1f%% of the %d rows held out are right"):format(100 * answers:eq(data.truth)[held_out]:mean(), #held_out))
else
  local squared = ((answers - data.truth)[held_out] ^ 2):mean()
  print(("the %d rows held out have an rms error of %.4g"):format(#held_out, math.sqrt(squared)))
end
if options.save then cl.save(options.save, {answers = answers, held_out = held_out, classes = data.classes}) end

-- The class that it gives each row, over the first two inputs; or its estimates against the truth.
local curves, x, y = {}, data.input_names[1], data.input_names[2] or data.input_names[1]
for k, class in ipairs(data.classes or {}) do
  curves[k] = {columns[x], cl.where(answers:eq(k), columns[y], 0 / 0), label = class}
end
if not data.classes then curves, x, y = {{data.truth, answers}}, data.name, "estimate" end
cl.plot(curves, {file = "network.png", style = "points", xlabel = x, ylabel = y})
print "wrote network.png"
