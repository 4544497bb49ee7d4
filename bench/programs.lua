-- Checks twenty whole programs against NumPy, times them in clua and in each installed peer, and prints a table.
-- clua runs each as plain code, and with its step given to cl.compile, as JAX's and torch.compile's are to theirs.
--
-- usage: clua bench/programs.lua [--size=check|cpu|gpu] [--peers=NAME,...] [--python=COMMAND] [NAME...]
local folder = arg[0]:match "^(.*/)" or "./"
package.path = folder .. "?.lua;" .. package.path
local cl = require "clua"
local catalog = require "programs.catalog"
local measure = require "measure"
local report = require "report"
local shell = require "shell"

local NAME_WIDTH = 22

local options, names = measure.options(arg, {
  size = measure.on_gpu and "gpu" or "cpu",
  peers = measure.on_gpu and "cupy,torch,torch.compile,jax" or "numpy,jax",
  python = "python3",
})
if not catalog[1].sizes[options.size] then error("the size must be check, cpu or gpu, not " .. options.size, 0) end

---@return Program[]
local function chosen_programs()
  local by_name, programs = {}, {}
  for _, program in ipairs(catalog) do by_name[program.name] = program end
  for k, name in ipairs(names) do programs[k] = by_name[name] or error("unknown program " .. name, 0) end
  return #names > 0 and programs or catalog
end

---What a command printed. Its failure is an error.
---@param ... string
---@return string
local function output_of(...)
  local command = shell.command(...)
  local pipe = assert(io.popen(command))
  local output = pipe:read "a"
  if not pipe:close() then error("failed: " .. command, 0) end
  return output
end

---Runs twins.py, and returns what it said of each program.
---@param verb "check"|"time"
---@param subject string a folder to check, or a peer to time
---@param programs Program[]
---@return table<string, string>
local function ask_twins(verb, subject, programs)
  local words, answers = {options.python, folder .. "programs/twins.py", verb, subject}, {}
  for _, program in ipairs(programs) do
    words[#words + 1] = ("%s:%d:%d:%d:%s"):format(program.name, program.steps, program.sizes.check,
      program.sizes[options.size], program.in_place and "in_place" or "pure")
  end
  for name, answer in output_of(table.unpack(words)):gmatch "([^\t\n]+)\t([^\n]+)" do answers[name] = answer end
  return answers
end

---Sets a program up. Returns a function that runs all its steps from the start, and the random arrays that it drew.
---@param program Program
---@param size string
---@param compiled boolean
---@return fun(): clua.Array ...
---@return clua.Array[]
local function prepare(program, size, compiled)
  local rng, drawn = cl.random.generator(1), {}
  local step, start = program.setup(program.sizes[size], function(shape, low, high)
    drawn[#drawn + 1] = rng:uniform(shape, {low = low, high = high}):eval()
    return drawn[#drawn]
  end)
  if compiled then step = cl.compile(step) end
  for _, a in ipairs(start) do a:eval() end
  cl.sync()
  return function()
    local values = {}
    for k, a in ipairs(start) do values[k] = program.in_place and a:copy() or a end
    for _ = 1, program.steps do values = {step(table.unpack(values))} end
    return table.unpack(values)
  end, drawn
end

---Gives NumPy the same random arrays, and has it compare every element of every result.
---@param programs Program[]
---@param compiled boolean
local function check(programs, compiled)
  local scratch = output_of("mktemp", "-d"):match "[^\n]+"
  local _ <close> = setmetatable({}, {__close = function() output_of("rm", "-r", scratch) end})
  for _, program in ipairs(programs) do
    local run, drawn = prepare(program, "check", compiled)
    local arrays = {}
    for k, a in ipairs(drawn) do arrays["drawn" .. k] = a end
    for k, a in ipairs {cl.eval(run())} do arrays["result" .. k] = a end
    cl.save(("%s/%s.npz"):format(scratch, program.name), arrays)
  end
  local verdicts, problems = ask_twins("check", scratch, programs), {}
  for _, program in ipairs(programs) do
    local verdict = verdicts[program.name] or "it was not compared"
    if verdict ~= "ok" then problems[#problems + 1] = ("%s differs from NumPy: %s"):format(program.name, verdict) end
  end
  if #problems > 0 then error(table.concat(problems, "\n"), 0) end
end

---@class Timing
---@field seconds number the median of warm runs
---@field first_seconds number
---@field launches integer in a warm run

---@param program Program
---@param compiled boolean
---@return Timing
local function time_clua(program, compiled)
  collectgarbage()
  cl.current():trim()
  local run = prepare(program, options.size, compiled)
  local function once()
    local launches, start = cl.stats().launches, cl.clock()
    cl.eval(run())
    cl.sync()
    return cl.clock() - start, cl.stats().launches - launches
  end
  local first_seconds, seconds = once(), measure.seconds(run)
  return {seconds = seconds, first_seconds = first_seconds, launches = select(2, once())}
end

---@class Result
---@field plain Timing
---@field compiled Timing
---@field peers table<string, number>

---Adds the peers' times, and returns those peers that have any.
---@param programs Program[]
---@param results Result[]
---@return string[]
local function time_peers(programs, results)
  local peers = {}
  for peer in options.peers:gmatch "[^,]+" do
    local answers = ask_twins("time", peer, programs)
    for k, program in ipairs(programs) do results[k].peers[peer] = tonumber(answers[program.name] or "") end
    if next(answers) then peers[#peers + 1] = peer else io.stderr:write(peer, " is not installed, or ran nothing\n") end
  end
  return peers
end

---@param programs Program[]
---@param results Result[]
---@param peers string[]
---@param manner "plain"|"compiled"
local function print_summary(programs, results, peers, manner)
  local ratios, worst = {}, {ratio = 0}
  for k, program in ipairs(programs) do
    local _, ratio = report.against(results[k][manner].seconds, peers, results[k].peers)
    if ratio and not program.large_products then
      ratios[#ratios + 1] = ratio
      if ratio > worst.ratio then worst = {ratio = ratio, name = program.name} end
    end
  end
  if #ratios < 2 then return end
  print(("Of the %d without large products, %s, the geometric mean is %.2f and the worst is %s, %.2f"):format(#ratios,
    manner, report.geometric_mean(ratios), worst.name, worst.ratio))
end

---@param programs Program[]
---@param results Result[]
---@param peers string[]
local function print_table(programs, results, peers)
  print(("%s, %s sizes"):format(cl.current().device.name, options.size))
  print "Milliseconds. The first run builds what no cache holds, and a ratio is clua's time over the fastest peer's.\n"
  report.line(NAME_WIDTH, "", {"plain", "ratio", "launches", "first run", "compiled", "ratio", table.unpack(peers)})
  for k, program in ipairs(programs) do
    local plain, compiled = results[k].plain, results[k].compiled
    local cells, ratio = report.against(plain.seconds, peers, results[k].peers)
    report.line(NAME_WIDTH, program.name, {report.milliseconds(plain.seconds), report.cell("%.2f", ratio),
      tostring(plain.launches), report.cell("%.0f", plain.first_seconds * 1e3), report.milliseconds(compiled.seconds),
      report.cell("%.2f", ratio and ratio * compiled.seconds / plain.seconds), table.unpack(cells)})
  end
  print ""
  print_summary(programs, results, peers, "plain")
  print_summary(programs, results, peers, "compiled")
end

-- Plain code is timed before all else, which would otherwise build the kernels of its first runs.
local programs, results = chosen_programs(), {}
for k, program in ipairs(programs) do results[k] = {plain = time_clua(program, false), peers = {}} end
for k, program in ipairs(programs) do results[k].compiled = time_clua(program, true) end
check(programs, false)
check(programs, true)
collectgarbage()
cl.current():trim()
print_table(programs, results, time_peers(programs, results))
