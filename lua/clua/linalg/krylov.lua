-- Conjugate gradients and BiCGSTAB. Their scalars stay on the device, and the host checks only now and then, so a step
-- may run after convergence or a breakdown. Such a step leaves the state as it is.
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"

local krylov = {}

local WHOLE = {keepdims = true}
local LONGEST_INTERVAL = 16 -- of steps between two checks; before that, an interval is a quarter of the steps so far

---What a method carries from step to step, while it solves A x = r from x = 0.
---@class clua.KrylovState
---@field x clua.Array
---@field r clua.Array the residual, as the steps have updated it
---@field p clua.Array the direction of the next step
---@field rho clua.Array
---@field is_met clua.Array whether `r` is within the tolerance
---@field is_running clua.Array
---@field steps clua.Array how many have moved `x`

---@param a clua.Array
---@param b clua.Array
---@return clua.Array
local function dot(a, b)
  return (dtypes.conjugate(a) * b):sum(WHOLE)
end

---@param v clua.Array
---@return clua.Array
local function squared_norm(v)
  return dtypes.is_complex(v.dtype) and core.ops.real(dot(v, v)) or dot(v, v)
end

---A coefficient that is zero or not finite is a breakdown.
---@param coefficient clua.Array
---@return clua.Array
local function is_sound(coefficient)
  return cl.isfinite(coefficient) & coefficient:ne(0)
end

---@alias clua.KrylovStep fun(state: clua.KrylovState): clua.KrylovState

---@param system clua.System
---@param first clua.Array the first residual
---@param limit number for its squared norm
---@return clua.Array p
---@return clua.Array rho
---@return clua.KrylovStep
local function conjugate_gradients(system, first, limit)
  local direction = system.M(first)
  return direction, dot(first, direction), function(state)
    local x, p, q = state.x, state.p, system.A(state.p)
    local alpha = state.rho / dot(p, q)
    local moves = state.is_running & is_sound(alpha)
    local r = cl.where(moves, state.r - alpha * q, state.r)
    local z = system.M(r)
    local rho, is_met = dot(r, z), squared_norm(r):le(limit)
    local beta = rho / state.rho
    local is_running = moves & ~is_met & is_sound(beta)
    return {
      x = cl.where(moves, x + alpha * p, x), r = r, p = cl.where(is_running, z + beta * p, p),
      rho = rho, is_met = is_met, is_running = is_running, steps = state.steps + moves,
    }
  end
end

---A step moves along `p`, and then, unless that was enough, as far along the new residual as makes it least.
---@param system clua.System
---@param first clua.Array
---@param limit number
---@return clua.Array p
---@return clua.Array rho
---@return clua.KrylovStep
local function stabilised_biconjugate_gradients(system, first, limit)
  return first, dot(first, first), function(state)
    local p, y = state.p, system.M(state.p)
    local v = system.A(y)
    local alpha = state.rho / dot(first, v)
    local moves = state.is_running & is_sound(alpha)
    local s = cl.where(moves, state.r - alpha * v, state.r)
    local z = system.M(s)
    local t = system.A(z)
    local omega = dot(t, s) / squared_norm(t)
    local moves_on = moves & squared_norm(s):gt(limit) & is_sound(omega)
    local x, r = cl.where(moves, state.x + alpha * y, state.x), cl.where(moves_on, s - omega * t, s)
    local rho, is_met = dot(first, r), squared_norm(r):le(limit)
    local beta = rho / state.rho * (alpha / omega)
    local is_running = moves_on & ~is_met & is_sound(beta)
    return {
      x = cl.where(moves_on, x + omega * z, x), r = r, p = cl.where(is_running, r + beta * (p - omega * v), p),
      rho = rho, is_met = is_met, is_running = is_running, steps = state.steps + moves,
    }
  end
end

---@param state clua.KrylovState
---@return clua.KrylovState
local function evaluated(state)
  cl.eval(state.x, state.r, state.p, state.rho, state.is_met, state.is_running, state.steps)
  return state
end

---@param step clua.KrylovStep
---@param state clua.KrylovState
---@param maxiter integer
---@return clua.KrylovState
local function run(step, state, maxiter)
  local done = 0
  repeat
    local interval = math.min(done // 4 + 1, LONGEST_INTERVAL, maxiter - done)
    for _ = 1, interval do
      local before = state
      state = evaluated(step(before))
      for _, spent in pairs(before) do spent:free() end
    end
    done = done + interval
  until done == maxiter or not state.is_running:item()
  return state
end

---Rounding parts the updated residual from the true one. As in SciPy the first decides, but not for a tolerance that
---the dtype cannot resolve, nor if nothing was really gained.
---@param system clua.System
---@param start clua.Guess
---@param last clua.Guess
---@param is_met boolean
---@return boolean
local function has_converged(system, start, last, is_met)
  if last.norm <= system.tolerance then return true end
  return is_met and system.tolerance >= system.epsilon * system.size and last.norm < math.max(start.norm, system.size)
end

for name, method in pairs {cg = conjugate_gradients, bicgstab = stabilised_biconjugate_gradients} do
  ---The residual is scaled to a norm near 1, so that its square stays in range.
  ---@param system clua.System
  ---@param start clua.Guess
  ---@return clua.Guess
  ---@return integer iterations
  ---@return boolean converged
  krylov[name] = function(system, start)
    local scale = 2.0 ^ (math.floor(math.log(start.norm, 2)) - 1)
    local first = (start.residual / scale):eval()
    local p, rho, step = method(system, first, (system.tolerance / scale) ^ 2)
    local state = evaluated {
      x = cl.zeros_like(first), r = first:copy(), p = p:copy(), rho = rho, is_met = cl.zeros_like(rho, "bool"),
      is_running = cl.ones_like(rho, "bool"), steps = cl.zeros_like(rho, "int64"),
    }
    state = run(system.calls_script and step or cl.compile(step), state, system.maxiter)
    local last = system.guess(start.x + state.x * scale)
    return last, state.steps:item(), has_converged(system, start, last, state.is_met:item())
  end
end

return krylov
