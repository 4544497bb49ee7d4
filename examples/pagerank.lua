-- Ranks the nodes of a graph by PageRank: the share of its time that a walker spends at each, if it follows a link
-- `damping` times in 100 and otherwise jumps anywhere. Entry (i, j) of the matrix is the weight of the link from i
-- to j. The default is a random web in which a few pages get most of the links.
--
--     clua examples/pagerank.lua [--damping=85] [--size=1e5] [--save=ranks.npz] [graph.mtx]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"

local options, path = command.parse({damping = {85, 1, 99}, size = {1e5, 2, 1e8}}, 1)
local TOLERANCE, LISTED = 1e-10, 10
local damping = options.damping / 100

local function random_web(n)
  local rng, count = cl.random.generator(1), 8 * n
  local to = (n * rng:uniform(count, "float64") ^ 3):astype "int64" + 1
  return cl.sparse.coo(cl.ones(count, "float64"), rng:integers(count, 1, n), to, {n, n})
end

local function load_graph()
  local graph = command.load(path, "float64")
  if graph.ndim == 2 then graph = cl.sparse.from_dense(graph) end
  command.expect(graph.nnz and graph.shape[1] == graph.shape[2], "%s must hold a square matrix", path)
  command.expect(graph.nnz > 0, "%s has no links", path)
  command.expect((graph.values:ge(0) & graph.values:isfinite()):all(), "%s has weights below 0, or not finite", path)
  return graph
end

local links = path and load_graph() or random_web(options.size)
local n = #links
local ones = cl.ones(n, "float64")
local leaving, arriving = links:matmul(ones), links.T:matmul(ones)

-- Whatever does not follow a link, which at a dead end is everything, is spread evenly.
local walk = cl.compile(function(ranks)
  local followed = damping * links.T:matmul(cl.where(leaving:gt(0), ranks / leaving, 0))
  local moved = followed + (1 - followed:sum()) / n
  return moved, (moved - ranks):abs():sum()
end)

local ranks, steps = ones / n, 0
repeat
  local change
  ranks, change = walk(ranks)
  steps = steps + 1
until change < TOLERANCE

print(("%d nodes and %d links settle in %d steps\n     node   rank"):format(n, links.nnz, steps))
for _, node in pairs(ranks:argsort {descending = true}[{{1, math.min(LISTED, n)}}]) do
  print(("%9d   %.6f"):format(node, ranks[node]))
end
if options.save then cl.save(options.save, {ranks = ranks}) end
cl.plot(arriving, ranks, {file = "pagerank.png", style = "points", xscale = "log", yscale = "log",
  xlabel = "weight of the links to a node", ylabel = "its rank"})
print "wrote pagerank.png"
