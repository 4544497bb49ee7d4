-- Statistics of integers. Their sums are of integers too, cut into digits that cannot overflow, so only the last few
-- steps round. Those run on the host for a result that is a Lua number, which then needs no doubles of the device.
local cl = require "clua"
local dtypes = require "clua.base.dtypes"
local integers = require "clua.base.integers"
local totals = require "clua.array.totals"
local tracing = require "clua.functions.tracing"

local exact = {}

local ROOM = 62 -- bits of an int64 that a sum may fill, which leaves one for a carry and one for the sign
local PRECISION = {float32 = 24, float64 = 53}

---The dtype of a statistic of integers, or nil for one that is worked out on the host.
---@param a clua.Array
---@param is_number boolean whether the result is a Lua number, or stands for one
---@return string?
function exact.result_dtype(a, is_number)
  if not is_number then return dtypes.default_float() end
  return tracing.symbolic and dtypes.widest_float(a.context) or nil
end

---The arrays in a float dtype; or with none, their only elements as Lua floats.
---@param dtype? string
---@param ... clua.Array
---@return any ...
local function floats(dtype, ...)
  local values = {...}
  if not dtype then cl.eval(...) end
  for k, a in ipairs(values) do
    local value = dtype and dtypes.cast(a, dtype) or a:item()
    if not dtype and a.dtype == "uint64" then value = (value >> 32) * 0x1p32 + (value & 0xffffffff) end
    values[k] = dtype and value or value + 0.0
  end
  return table.unpack(values)
end

---@param a clua.Array
---@return clua.Array # uint8 in place of bool
local function numeric(a)
  return a.dtype == "bool" and a:astype "uint8" or a
end

---@param a clua.Array
---@return integer
local function bits_of(a)
  return a.dtype == "bool" and 1 or 8 * a.itemsize
end

---How many bits a sum of that many terms has beyond theirs.
---@param count integer
---@return integer
local function growth(count)
  local bits = 0
  while 1 << bits < count do bits = bits + 1 end
  return bits
end

---The digits of `width` bits, from the lowest. The highest has the sign.
---@param a clua.Array
---@param width integer
---@return clua.Array[]
local function digits_of(a, width)
  local digits, bits = {}, bits_of(a)
  for shift = 0, bits - 1, width do
    local digit = shift > 0 and a >> shift or a
    digits[#digits + 1] = shift + width < bits and digit & (1 << width) - 1 or digit
  end
  return digits
end

---@param a clua.Array
---@param axes integer[]
---@param dtype? string int64 by default
---@return clua.Array
local function sum(a, axes, dtype)
  return totals.reduce.sum(dtypes.cast(a, dtype or "int64"), dtype or "int64", axes)
end

---How far `high` is above `low`, in an unsigned dtype, where it cannot overflow.
---@param low clua.Array
---@param high clua.Array
---@return clua.Array
local function distance(low, high)
  return dtypes.cast(high - low, "uint" .. 8 * low.itemsize)
end

---The distances from the least element along the axes, as doubles, which hold a spread to far more than float32's
---precision. Narrow integers stay where they are.
---@param a clua.Array not empty
---@param axes integer[]
---@return clua.Array
function exact.near_zero(a, axes)
  return (a.itemsize == 8 and distance(totals.reduce.min(a, a.dtype, axes), a) or a):astype "float64"
end

---The sum over the count, by long division.
---@param a clua.Array
---@param axes integer[]
---@param count integer at least 1
---@return clua.Array whole the integer nearest to the mean, in the dtype of `a`
---@return clua.Array rest int64: the sum is `whole * count + rest`
local function divide_sum(a, axes, count)
  local width = ROOM - growth(count)
  local digits, whole, rest = digits_of(a, width), nil, nil
  for k = #digits, 1, -1 do
    local dividend = rest and (rest << width) + sum(digits[k], axes) or sum(digits[k], axes)
    local quotient = (k > 1 and dividend or dividend + count // 2) // count
    whole, rest = whole and (whole << width) + quotient or quotient, dividend - quotient * count
  end
  return dtypes.cast(whole, a.dtype), rest
end

---@param a clua.Array
---@param axes integer[]
---@param count integer of the elements along those, at least 1
---@param result? string as `result_dtype` gives
---@return any # a Lua float, or an array of floats with every axis kept
function exact.mean(a, axes, count, result)
  local bits = bits_of(a) + growth(count)
  local working = result and (bits <= PRECISION.float32 and dtypes.working(result) or dtypes.widest_float(a.context))
  local precision = PRECISION[working or "float64"]
  if bits <= (precision == PRECISION.float64 and ROOM or precision) then
    return floats(working, sum(a, axes, bits < 32 and "int32" or "int64")) / count
  end
  if working == "float64" and result ~= working and growth(count) + 32 <= ROOM then -- spares the slow division
    local low, high = sum(a & 0xffffffff, axes), sum(a >> 32, axes)
    high, low = floats(working, high + (low >> 32), low & 0xffffffff)
    return (high * 0x1p32 + low) / count
  end
  local whole, rest = divide_sum(numeric(a), axes, count)
  -- A sum that a float holds exactly is divided whole, so that it is rounded only once.
  local limit = 2 ^ precision / count
  local kept = cl.where(whole:lt(limit) & whole:gt(-limit), 0, whole)
  local base, excess = floats(working, kept, dtypes.cast(whole - kept, "int64") * count + rest)
  return base + excess / count
end

---The sum of the squared distances from `whole`, as the sums for each power of 2^width.
---@param a clua.Array
---@param axes integer[]
---@param count integer
---@param whole clua.Array
---@param rest clua.Array
---@return clua.Array[] sums
---@return integer width
local function sum_squares(a, axes, count, whole, rest)
  local room = ROOM - growth(count)
  if 2 * bits_of(a) <= room then -- these need not wait for the mean
    local wide, origin = a:astype "int64", whole:astype "int64"
    return {sum(wide * wide, axes) - origin * (origin * count + 2 * rest)}, 0
  end
  local gap = distance(cl.minimum(a, whole), cl.maximum(a, whole))
  if dtypes.has_cheap_doubles(a.context) then return {sum(cl.square(gap:astype "float64"), axes, "float64")}, 0 end
  local width = room // 2 -- a sum takes as many products of two digits as there are digits
  while width > 1 and 2 * width + growth(integers.divide_up(bits_of(a), width)) > room do width = width - 1 end
  local digits, sums = digits_of(gap, width), {}
  for k, digit in ipairs(digits) do digits[k] = digit:astype "int64" end
  for i = 1, #digits do
    for j = i, #digits do
      local term = i == j and digits[i] * digits[i] or digits[i] * digits[j] << 1
      sums[i + j - 1] = sums[i + j - 1] and sums[i + j - 1] + term or term
    end
  end
  for k, terms in ipairs(sums) do sums[k] = sum(terms, axes) end
  return sums, width
end

---Distances are from the integer nearest to the mean, so that allowing for the difference cancels at most one bit.
---@param a clua.Array
---@param axes integer[]
---@param count integer of the elements along those, at least 1
---@param freedom number what to divide by
---@param result? string as `result_dtype` gives
---@return any # a Lua float, or an array of floats with every axis kept
function exact.variance(a, axes, count, freedom, result)
  a = numeric(a)
  local whole, rest = divide_sum(a, axes, count)
  local sums, width = sum_squares(a, axes, count, whole, rest)
  local parts = {floats(result and dtypes.widest_float(a.context), rest, table.unpack(sums))}
  local unit = 2.0 ^ -growth(count) -- keeps the total within float32's range
  local squares = (parts[2] - parts[1] * parts[1] / count) * unit
  for k = 2, #sums do squares = squares + parts[k + 1] * (2.0 ^ (width * (k - 1)) * unit) end
  return squares / (freedom * unit)
end

---The values each share of the way from `low` to `high`. They step from the nearer end, or from the exact middle.
---@param low clua.Array (shares, rows)
---@param high clua.Array
---@param shares number[] from 0 to 1
---@param result? string as `result_dtype` gives
---@return any # a Lua float, or an array of floats
function exact.between(low, high, shares, result)
  local steps, sides, working = {}, {}, result and dtypes.widest_float(low.context)
  for k, share in ipairs(shares) do
    steps[k], sides[k] = {share > 0.5 and share - 1 or share}, {share < 0.5 and -1 or share > 0.5 and 1 or 0}
  end
  low, high = numeric(low), numeric(high)
  local side, gap = cl.array(sides, {dtype = "int8", context = low.context}), distance(low, high)
  local start = cl.where(side:eq(0), low + dtypes.cast(gap >> 1, low.dtype), cl.where(side:lt(0), low, high))
  local from, across = floats(working, start, cl.where(side:eq(0), gap & 1, gap))
  return from + across * (working and cl.array(steps, {dtype = working, context = low.context}) or steps[1][1])
end

return exact
