-- Proof of work: lists the endings, of eight hexadecimal digits, that give a text a SHA-256 with leading zero bits.
-- To check a line that it prints:  printf %s LINE | sha256sum
--
--     clua examples/hash.lua [--bits=20] [--tries=1e7] [text]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"

local options, text = command.parse({bits = {20, 1, 32}, tries = {1e7, 1, 1 << 32}}, 1)
text = text or "clua-"
command.expect(#text <= 47, "the text has %d bytes, and at most 47 fit one block", #text)

local BATCH, ROOM = 1 << math.min(options.bits + 6, 22), 1023 -- a batch has 64 hits or fewer on average

-- The ending is the work-item's global index, so a launch's offset says where its batch starts.
local search = cl.program([[
#define TURN(x, n) rotate(x, 32u - n)

kernel void search(global uint *hits, uint16 block, uint8 start, constant uint *rounds) {
    const uint ending = get_global_id(0);
    uint w[16];
    vstore16(block, 0, w);
    #pragma unroll
    for (int k = 0; k < 8; k++) {
        const uint digit = ending >> (28 - 4 * k) & 15, at = LENGTH + k;
        w[at / 4] |= (digit < 10 ? '0' + digit : 'a' - 10 + digit) << (24 - at % 4 * 8);
    }
    uint8 s = start;
    #pragma unroll
    for (int k = 0; k < 64; k++) {
        const uint p = w[(k + 1) % 16], q = w[(k + 14) % 16], a = s.s0, e = s.s4;
        if (k >= 16)
            w[k % 16] += (TURN(p, 7) ^ TURN(p, 18) ^ p >> 3) + w[(k + 9) % 16] + (TURN(q, 17) ^ TURN(q, 19) ^ q >> 10);
        const uint mixed = (TURN(e, 6) ^ TURN(e, 11) ^ TURN(e, 25)) + bitselect(s.s6, s.s5, e);
        const uint t = s.s7 + mixed + rounds[k] + w[k % 16];
        const uint u = (TURN(a, 2) ^ TURN(a, 13) ^ TURN(a, 22)) + bitselect(a, s.s1, a ^ s.s2);
        s = (uint8)(t + u, s.s012, s.s3 + t, s.s456);
    }
    if (clz(s.s0 + start.s0) >= BITS) hits[1 + atomic_inc(hits) % ROOM] = ending;
}]], {defines = {LENGTH = #text, BITS = options.bits, ROOM = ROOM}}).search

-- SHA-256's constants are the first 32 bits after the point in the roots of the first primes.
local function roots_of_primes(count, power)
  local words, candidate = {}, 2
  while #words < count do
    local divisor = 2
    while candidate % divisor ~= 0 do divisor = divisor + 1 end
    if divisor == candidate then words[#words + 1] = math.floor(candidate ^ (1 / power) % 1 * 2 ^ 32) end
    candidate = candidate + 1
  end
  return words
end

local padded = string.pack(">c56I8", text .. ("\0"):rep(8) .. "\x80", 8 * (#text + 8))
local block = table.move({string.unpack(">" .. ("I4"):rep(16), padded)}, 1, 16, 1, {})
local start, rounds = roots_of_primes(8, 2), cl.array(roots_of_primes(64, 3), "uint32")
local reader, found = cl.queue(), {}

-- Starts a batch, and on another queue the read of its hits.
local function launch(first)
  local hits = cl.buffer(4 * (1 + ROOM))
  hits:fill "\0"
  search({global = math.min(BATCH, options.tries - first), offset = first}, hits, block, start, rounds)
  return hits:read {queue = reader, blocking = false}
end

local function collect(read)
  local bytes = read:result()
  for k = 1, string.unpack("I4", bytes) do found[#found + 1] = string.unpack("I4", bytes, 1 + 4 * k) end
end

-- The device is always one batch ahead of the host.
local read, batches = launch(0), math.ceil(options.tries / BATCH)
for batch in cl.progress(batches) do
  local next_read = batch < batches and launch(batch * BATCH)
  collect(read)
  read = next_read
end

table.sort(found)
for _, ending in ipairs(found) do print(("%s%08x"):format(text, ending)) end
print(("%d of %d hashes start with %d zero bits"):format(#found, options.tries, options.bits))
