-- Recursive filters along the middle axis of an array of shape (outer, length, inner), on the kernels of
-- kernels/algorithms/recursion/.
--
-- Lines that are too few to fill the device are cut into chunks. Each chunk is filtered from rest, which gives the
-- state that it leaves; a scan turns those into the true state at the start of each; and each is filtered again.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local kernels = require "clua.base.kernels"
local shapes = require "clua.base.shapes"

local FOLDER = "kernels/algorithms/recursion/"
local SCAN_FILES = ("kernels/lib/transpose.cl %snumber.cl %scascade.cl %scarry.cl"):format(FOLDER, FOLDER, FOLDER)
local FEEDBACK_FILES = ("%snumber.cl %sfeedback.cl"):format(FOLDER, FOLDER)

-- A chunk has at least 2^9 samples, so that the states take little memory and time beside them.
local LEAST_CHUNK_BITS = 9

-- How many chunks keep a compute unit busy.
local CHUNKS_PER_CORE, CHUNKS_PER_GPU_UNIT = 128, 512

-- A GPU's tile has a line of its cache from each chunk, in 4 KiB of local memory.
local GPU_GROUP, GPU_RUN_BYTES, CPU_SPAN = 32, 128, 64

local recursion = {}

---The most states of one cascade. They must fit in registers, and the scan costs their square.
recursion.MOST_STATES = 16

---@class clua.recursion.Job
---@field program clua.kernels.Program
---@field sections clua.Array
---@field x clua.Array
---@field y clua.Array
---@field backwards boolean
---@field group integer
---@field lanes integer
---@field lines integer
---@field states integer of one line

---@param x clua.Array
---@return table<string, any>
local function number_holes(x)
  return {REAL = core.dtypes[core.dtypes[x.dtype].real].computed, COMPLEX = dtypes.is_complex(x.dtype)}
end

---@param profile clua.core.Profile
---@return integer
local function group_of(profile)
  return profile.cpu_shapes and 1 or math.min(GPU_GROUP, profile.max_group_size)
end

---@param sections clua.Array
---@param x clua.Array
---@param backwards boolean
---@param profile clua.core.Profile
---@return clua.recursion.Job
local function prepare(sections, x, backwards, profile)
  local holes, shape = number_holes(x), x.shape
  holes.SECTIONS, holes.ORDER, holes.GROUP = #sections, sections.shape[2] // 2 - 1, group_of(profile)
  holes.LANES = profile.cpu_shapes and not holes.COMPLEX and 16 or 1
  holes.SPAN = profile.cpu_shapes and CPU_SPAN or GPU_RUN_BYTES // x.itemsize
  return {
    program = kernels.program(SCAN_FILES, holes), sections = sections, x = x, backwards = backwards,
    y = cl.empty(shape, {dtype = x.dtype, context = x.context}), group = holes.GROUP, lanes = holes.LANES,
    lines = shape[1] * shape[3], states = holes.SECTIONS * holes.ORDER,
  }
end

---Some chunks of each line.
---@class clua.recursion.Part
---@field first integer sample, from 0
---@field count integer of samples in each
---@field chunks integer
---@field writes? boolean whether the filtered samples are wanted
---@field starts? clua.Array the states before each; without them, rest
---@field ends? clua.Array receives the states after each

---@param job clua.recursion.Job
---@param part clua.recursion.Part
local function run(job, part)
  local shape, chunks = job.x.shape, part.chunks * job.lines
  job.program:launch("cascade", integers.divide_up(chunks, job.group * job.lanes), job.group, {write = job.y},
    {read = job.x}, {read = job.sections}, part.starts or job.sections, {update = part.ends or job.y},
    part.writes == true, part.starts ~= nil, part.ends ~= nil, chunks, job.lines, shape[2], shape[3], part.first,
    part.count, job.backwards)
end

---Turns the state that each chunk leaves from rest into that which it truly leaves.
---@param job clua.recursion.Job
---@param states clua.Array (2, chunks, lines, states): high and low parts; it is used up
---@param bits integer a chunk has 2^bits samples
---@return clua.Array
local function scan(job, states, bits)
  local rounds, size = 0, states.size // 2
  while 1 << rounds < states.shape[2] do rounds = rounds + 1 end
  local count, place = bits + rounds, {dtype = states.dtype, context = states.context}
  local powers <close> = cl.empty({2, count, job.states, job.states}, place)
  job.program:launch("find_powers", 1, job.group, {write = powers}, {read = job.sections}, count)
  local spare, group = cl.empty(states.shape, place), job.group * job.lanes
  for round = 0, rounds - 1 do
    job.program:launch("carry", integers.divide_up(size, group), group, {write = spare}, {read = states},
      {read = powers}, bits + round, count, size, job.lines * job.states << round)
    states, spare = spare, states
  end
  spare:free()
  return states
end

---Filters the whole chunks of each line.
---@param job clua.recursion.Job
---@param bits integer
---@param initial? clua.Array (lines, states)
---@return clua.Array # the states after them
local function run_chunks(job, bits, initial)
  local chunks = job.x.shape[2] >> bits
  local alone = cl.zeros({2, chunks + 1, job.lines, job.states}, {dtype = job.x.dtype, context = job.x.context})
  if initial then alone[{1, 1}]:assign(initial):free() end
  run(job, {first = 0, count = 1 << bits, chunks = chunks, ends = alone[{1, 2}]})
  local states <close> = scan(job, alone, bits)
  run(job, {first = 0, count = 1 << bits, chunks = chunks, starts = states, writes = true})
  return states[{1, -1}]
end

---The base-2 logarithm of a chunk's length, or nil if the lines are better left whole.
---@param job clua.recursion.Job
---@param profile clua.core.Profile
---@return integer?
local function chunk_bits(job, profile)
  local wanted = profile.compute_units * (profile.cpu_shapes and CHUNKS_PER_CORE or CHUNKS_PER_GPU_UNIT)
  local length, bits = job.x.shape[2], LEAST_CHUNK_BITS
  while job.lines * (length >> bits) > wanted do bits = bits + 1 end
  return length >> bits >= 4 and bits or nil
end

---Runs the sections one after another.
---@param sections clua.Array a row for each: b, then as many of a, whose first counts as 1
---@param x clua.Array not empty, in their dtype
---@param initial? clua.Array (outer, states, inner); without it they start at rest
---@param backwards boolean from the last sample to the first
---@return clua.Array y
---@return clua.Array? final states, if there are initial ones
function recursion.cascade(sections, x, initial, backwards)
  if dtypes.is_complex(x.dtype) and not dtypes.is_complex(sections.dtype) then
    local re, re_final = recursion.cascade(sections, x:real(), initial and initial:real(), backwards)
    local im, im_final = recursion.cascade(sections, x:imag(), initial and initial:imag(), backwards)
    return cl.complex(re, im), re_final and cl.complex(re_final, im_final)
  end
  return kernels.fitted(x.context, function(profile)
    local packed <close> = shapes.equal(x.strides, {x.size // #x, x.shape[3], 1}) and x.offset == 0 and x:slice()
      or x:copy()
    local job, length = prepare(sections, packed, backwards, profile), x.shape[2]
    local starts = initial and initial:transpose {1, 3, 2}:copy():reshape {job.lines, job.states}
    local bits, done = chunk_bits(job, profile), 0
    if bits then starts, done = run_chunks(job, bits, starts), length >> bits << bits end
    local final = initial and cl.empty({#x, x.shape[3], job.states}, {dtype = x.dtype, context = x.context})
    if final or done < length then
      run(job, {first = done, count = length - done, chunks = 1, starts = starts, ends = final, writes = true})
    end
    return job.y, final and final:transpose {1, 3, 2}
  end)
end

---The filter with no b but a first of 1, of any order.
---@param a clua.Array at least two coefficients, of which the first counts as 1
---@param x clua.Array not empty
---@param backwards boolean
---@return clua.Array
function recursion.all_pole(a, x, backwards)
  if #a - 1 <= recursion.MOST_STATES then
    local b = cl.eye(1, {M = #a, dtype = a.dtype, context = a.context})
    return (recursion.cascade(cl.concatenate({b, a:expand_dims(1)}, 2), x, nil, backwards))
  end
  return kernels.fitted(x.context, function(profile)
    local holes, rows = number_holes(x), (backwards and x:flip(2) or x):transpose {1, 3, 2}:copy()
    holes.GROUP = group_of(profile)
    kernels.program(FEEDBACK_FILES, holes):launch("feed_back", #x * x.shape[3], holes.GROUP, {write = rows},
      {read = dtypes.cast(a, x.dtype)}, #a - 1, x.shape[2])
    return (backwards and rows:flip(3) or rows):transpose {1, 3, 2}
  end)
end

return recursion
