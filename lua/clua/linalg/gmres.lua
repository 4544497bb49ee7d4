-- Restarted GMRES, preconditioned on the right, so that what it makes least is the true residual. The device builds the
-- basis. Now and then the host reads the coefficients and solves their small least-squares problem, which tells it at
-- which vector the tolerance was met; any later ones are left unused.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local norm = require "clua.array.norm"
local template = require "clua.base.template"

local conjugate = dtypes.conjugate

local LONGEST_INTERVAL = 32 -- of steps between two checks; those of the first cycle start at 1 and double
local TIGHTENING = 4 -- of the aim, when the estimate has met it and the true residual has not

---@alias clua.Scalar any a Lua number or a complex value

---@param a number
---@param b number
---@return number
local function hypot(a, b)
  local larger = math.max(math.abs(a), math.abs(b))
  return larger > 0 and larger * math.sqrt((a / larger) ^ 2 + (b / larger) ^ 2) or math.abs(a + b)
end

---@param z clua.Scalar
---@return number
local function magnitude(z)
  return math.type(z) and math.abs(z) or hypot(z.re, z.im)
end

---The least-squares problem, which plane rotations keep triangular.
---@class clua.Triangle
---@field columns clua.Scalar[][]
---@field rotations clua.Scalar[][]
---@field side clua.Scalar[] the right-hand one, whose last entry is what the columns leave of the residual

---@param rotation clua.Scalar[]
---@param list clua.Scalar[]
---@param k integer the first of the two entries
local function rotate(rotation, list, k)
  local c, s, upper, lower = rotation[1], rotation[2], list[k], list[k + 1]
  list[k], list[k + 1] = conjugate(c) * upper + conjugate(s) * lower, c * lower - s * upper
end

---Takes the next column of the Hessenberg matrix, unless it depends on the others or is not finite.
---@param triangle clua.Triangle
---@param column clua.Scalar[]
---@param epsilon number
---@return boolean # whether the basis goes on after it
local function add_column(triangle, column, epsilon)
  local last, length = #triangle.columns + 1, 0.0
  for k = 1, last + 1 do length = hypot(length, magnitude(column[k])) end
  for k = 1, last - 1 do rotate(triangle.rotations[k], column, k) end
  local noise, below = epsilon * length, magnitude(column[last + 1])
  local pivot = hypot(magnitude(column[last]), below)
  if pivot <= noise or pivot - pivot ~= 0 then return false end
  local rotation = {column[last] / pivot, column[last + 1] / pivot}
  triangle.columns[last], triangle.rotations[last], triangle.side[last + 1] = column, rotation, 0.0
  rotate(rotation, column, last)
  rotate(rotation, triangle.side, last)
  return below > noise
end

---@param triangle clua.Triangle
---@return clua.Scalar[]
local function back_substitute(triangle)
  local weights = table.move(triangle.side, 1, #triangle.columns, 1, {})
  for last = #weights, 1, -1 do
    local column = triangle.columns[last]
    weights[last] = weights[last] / column[last]
    for k = 1, last - 1 do weights[k] = weights[k] - weights[last] * column[k] end
  end
  return weights
end

---`weights:matmul(rows)`, which would build a kernel for each number of rows.
---@param weights clua.Array
---@param rows clua.Array
---@return clua.Array
local function combination(weights, rows)
  local dtype, length = rows.dtype, rows.shape[2]
  local holes = {T = core.dtypes[dtype].computed, MULTIPLY = dtypes.is_complex(dtype) and dtype .. "_multiply" or nil}
  local sum = template("kernels/lib/weighted_rows.cl", holes, {name = "weighted_rows_" .. dtype, cost = 64})
  return core.call(sum, dtype, {read = weights}, {read = rows}, #rows, length, core.index(rows.context, {length}))
end

---@param known clua.Array orthonormal rows
---@param w clua.Array
---@return clua.Array rest of `w`, at right angles to them
---@return clua.Array parts along each
local function project_out(known, w)
  local parts = conjugate(known:matmul(conjugate(w)))
  local along <close> = combination(parts, known)
  return (w - along):eval(), parts
end

---Arnoldi's step, by classical Gram-Schmidt done twice: as accurate as the modified kind, in far fewer launches.
---@param system clua.System
---@param basis clua.Array whose row `step` is `v`
---@param coefficients clua.Array whose row `step` becomes that column of the Hessenberg matrix
---@param step integer
---@param v clua.Array
---@return clua.Array # the next vector, or zeros if there is none
local function extend(system, basis, coefficients, step, v)
  local known = basis[{{1, step}}]
  local rough, parts = project_out(known, system.A(system.M(v)):eval())
  local w, more = project_out(known, rough)
  local length = norm.along(w, 2, {1}):eval()
  coefficients[{step, {1, step}}] = parts + more
  coefficients[{step, {step + 1, step + 1}}] = length
  return cl.where(length:gt(0) & cl.isfinite(length), w / length, 0):eval()
end

---Builds a basis until the estimate of the residual meets the aim.
---@param system clua.System
---@param start clua.Guess
---@param size integer the most vectors
---@param aim number
---@param interval integer steps until the first check
---@return clua.Array? correction to `x`, before M; nil if there is none
---@return boolean is_cut_short whether the basis could have gone on
local function cycle(system, start, size, aim, interval)
  local like = {dtype = system.b.dtype, context = system.b.context}
  local basis, coefficients = cl.empty({size, #system.b}, like):eval(), cl.zeros({size, size + 1}, like):eval()
  local triangle, v = {columns = {}, rotations = {}, side = {start.norm}}, (start.residual / start.norm):eval()
  local done, goes_on, is_met = 0, true, false
  while goes_on and not is_met do
    local last = math.min(done + interval, size)
    for step = done + 1, last do
      basis[step] = v
      v = extend(system, basis, coefficients, step, v)
    end
    for _, column in ipairs(coefficients[{{done + 1, last}}]:totable()) do
      goes_on = add_column(triangle, column, system.epsilon) and #triangle.columns < size
      is_met = magnitude(triangle.side[#triangle.side]) <= aim
      if is_met or not goes_on then break end
    end
    done, interval = last, math.min(last, LONGEST_INTERVAL)
  end
  local weights = back_substitute(triangle)
  return #weights > 0 and combination(cl.array(weights, like), basis[{{1, #weights}}]):eval() or nil, goes_on
end

---A whole cycle that gains nothing is the last, since the next would be the same.
---@param system clua.System
---@param best clua.Guess
---@param restart integer
---@return clua.Guess
---@return integer cycles
---@return boolean converged
return function(system, best, restart)
  local size, aim = math.min(restart, #system.b), system.tolerance
  for count = 1, system.maxiter do
    local correction, is_cut_short = cycle(system, best, size, aim, count == 1 and 1 or LONGEST_INTERVAL)
    local guess = correction and system.guess(best.x + system.M(correction)) or best
    if guess.norm <= system.tolerance then return guess, count, true end
    if guess.norm < best.norm then
      best = guess
    elseif not is_cut_short then
      return best, count, false
    end
    if is_cut_short then aim = aim / TIGHTENING end
  end
  return best, system.maxiter, false
end
