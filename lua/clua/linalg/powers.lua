-- Powers and exponentials of matrices.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local stacks = require "clua.linalg.stacks"
local tape = require "clua.autodiff.tape"
local failures = require "clua.linalg.failures"

local linalg = api.namespace "linalg"

---@param a any
---@param exponent any
---@return clua.Array
function linalg.matrix_power(a, exponent)
  a, exponent = check.array(a), check.integer(exponent, "the exponent")
  local n = stacks.square(a)
  if exponent == 0 then return cl.eye(n, {dtype = a.dtype, context = a.context}):broadcast_to(a.shape):copy() end
  local square, bits, power = exponent < 0 and cl.linalg.inv(a) or a, math.abs(exponent), nil
  while true do
    if bits & 1 == 1 then power = power and power:matmul(square) or square end
    bits = bits >> 1
    if bits == 0 then return power == a and a:copy() or assert(power) end
    square = square:matmul(square)
  end
end

-- The exponential is a Padé approximant for the matrix over a power of 2, squared as often: Al-Mohy and Higham, "A new
-- scaling and squaring algorithm for the matrix exponential" (2009). An approximant of that `degree` is exact to
-- rounding up to the size `reach`, and the sixth power of a matrix whose norm is below 2 ^ `safe` does not overflow.
local APPROXIMANTS = {
  float32 = {degree = 7, reach = 3.9, safe = 20},
  float64 = {degree = 13, reach = 4.25, safe = 160},
}

---@param degree integer
---@return number[] coefficients of the numerator, from power 0
---@return number error the first coefficient of the series of its error
local function pade(degree)
  local coefficients, last = {[0] = 1.0}, 2 * degree
  for k = 1, degree do coefficients[k] = coefficients[k - 1] * (degree - k + 1) / (k * (last - k + 1)) end
  return coefficients, coefficients[degree] ^ 2 / (last + 1)
end

---@param a clua.Array
---@return clua.Array # (count, 1, 1)
local function one_norm(a)
  return cl.abs(a):sum {axis = 2, keepdims = true}:max {axis = 3, keepdims = true}
end

---How often to halve a size for it to be at most 1.
---@param size clua.Array
---@return clua.Array
local function halvings(size)
  return cl.ceil(cl.log2(cl.maximum(size, 1)))
end

---The powers' norms may call for fewer halvings than the matrix's own. More are added where rounding would spoil the
---approximant, as it does when large elements cancel in those powers.
---@param a clua.Array
---@param fourth clua.Array
---@param sixth clua.Array
---@param approximant table
---@return clua.Array # (count, 1, 1)
local function scaling_of(a, fourth, sixth, approximant)
  local degree, norm = approximant.degree, one_norm(a)
  local least = halvings(cl.maximum(one_norm(fourth) ^ (1 / 4), one_norm(sixth) ^ (1 / 6)) / approximant.reach)
  local sizes = (cl.abs(a) * cl.exp2(-least)):eval()
  local sums = sizes:sum {axis = 2, keepdims = true}
  for _ = 1, 2 * degree do sums = (sums:moveaxis(2, 3) * sizes):sum {axis = 2, keepdims = true}:eval() end
  local spoilt = one_norm(sums) / (norm * cl.exp2(-least)) * (select(2, pade(degree)) / dtypes.epsilon(a.dtype) * 2)
  local enough, most = least + halvings(spoilt ^ (0.5 / degree)), halvings(norm / approximant.reach)
  return cl.where(enough:lt(most), enough, most)
end

---@param a clua.Array
---@param evens clua.Array[] its second, fourth and sixth powers
---@param degree integer
---@return clua.Array
local function approximate(a, evens, degree)
  local c, identity = pade(degree), stacks.identities(a, a.shape[2])
  local function terms(k) return c[k + 2] * evens[1] + c[k + 4] * evens[2] + c[k + 6] * evens[3] end
  local function half(k)
    local low = c[k] * identity + terms(k)
    return degree > 7 and low + evens[3]:matmul(terms(k + 6)) or low
  end
  local even, odd = half(0), a:matmul(half(1))
  return identity + 2 * cl.linalg.solve(even - odd, odd)
end

---@param a clua.Array
---@return clua.Array root the exponential of `a` over 2 ^ `squarings`
---@return clua.Array squarings (count, 1, 1)
local function scaled_exponential(a)
  local approximant = APPROXIMANTS[core.dtypes[a.dtype].real]
  local first = halvings(one_norm(cl.stop_gradient(a) * 2.0 ^ -approximant.safe)):eval()
  a = a * cl.exp2(-first)
  local second = a:matmul(a)
  local fourth = second:matmul(second)
  local evens = {second, fourth, fourth:matmul(second)}
  local more = tape.unseen(scaling_of, a, fourth, evens[3], approximant):eval()
  for k, power in ipairs(evens) do evens[k] = power * cl.exp2(-2 * k * more) end
  return approximate(a * cl.exp2(-more), evens, approximant.degree), first + more
end

---Where the exponential is that of the element: on the diagonal of a triangular matrix. Squaring would lose digits
---there. A gradient also leads off the triangle, so then it is nowhere.
---@param a clua.Array
---@return clua.Array
local function known_places(a)
  local over = {axis = {2, 3}, keepdims = true}
  local is_triangular = ~(a:tril(-1):any(over) & a:triu(1):any(over)) & not tape.tracks(a)
  return is_triangular:eval() & cl.eye(a.shape[2], {dtype = "bool", context = a.context})
end

---@param given any
---@return clua.Array
function linalg.expm(given)
  given = check.array(given)
  if given.size == 1 and given.ndim < 2 then given = given:reshape {1, 1} end
  stacks.square(given)
  local a, restore = stacks.of(given)
  if a.size == 0 then return restore(a:copy()) end
  failures.check_finite(a)
  local x, squarings = scaled_exponential(a)
  local is_known, diagonal = known_places(a), cl.stop_gradient(a:diagonal {axis1 = 2, axis2 = 3}):expand_dims(2)
  for left = squarings:max {keepdims = true}:item(), 0, -1 do
    x = cl.where(is_known, cl.exp(diagonal * cl.exp2(-cl.minimum(squarings, left))), x):eval()
    if left > 0 then x = cl.where(squarings:ge(left), x:matmul(x), x) end
  end
  return restore(x)
end
