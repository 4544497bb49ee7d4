-- The errors of factorisations. An `info` is an int32 array with an entry for each matrix of a stack: 0 where all is
-- well, negative where the matrix is not finite, and positive where the factorisation failed.
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local template = require "clua.base.template"
local tracing = require "clua.functions.tracing"

local failures = {}

---@alias clua.failures.Cause "singular"|"indefinite"|"unconverged"

local COMPLAINTS = {
  singular = "is singular",
  indefinite = "is not positive definite",
  unconverged = "has a factorisation that does not converge",
  not_finite = "is not finite: it has NaN or infinity in it",
}

-- A longer `info` is searched on the device, and fetched only if something is wrong.
local MOST_FETCHED = 4096

---@param info clua.Array
---@param cause clua.failures.Cause
local function report_when_read(info, cause)
  local report = template("kernels/lib/matrix_failure.cl", {CAUSE = "FAULT_" .. cause:upper()},
    {name = "check_" .. cause, cost = 1, faults = true})
  core.run(report, info, shapes.positions(info.context, info.shape, 1, 1), #info)
end

---@param info clua.Array
---@param cause clua.failures.Cause
local function report_now(info, cause)
  if #info > MOST_FETCHED and not info:any() then return end
  local bytes = info:tobytes()
  local found = bytes:find "[^\0]"
  if not found then return end
  local place = (found + 3) // 4
  local complaint = COMPLAINTS[("i4"):unpack(bytes, 4 * place - 3) < 0 and "not_finite" or cause]
  if #info == 1 then check.fail("the matrix %s", complaint) end
  check.fail("matrix %d of %d %s", place, #info, complaint)
end

---@param info clua.Array
---@param cause clua.failures.Cause
---@param a? clua.Array
local function report(info, cause, a)
  if info.size == 0 then return end
  if a then info = cl.where(cl.isfinite(a):all {axis = {2, 3}}, info, -1) end
  if tracing.recorded then report_when_read(info, cause) else report_now(info, cause) end
end

---Raises the error of the first matrix that has one, after one read. In a compiled function the error comes when a
---result is read.
---@param info clua.Array
---@param cause clua.failures.Cause what a positive entry means
---@param a? clua.Array the stack, of three axes, if `info` does not yet tell whether it is finite
function failures.check(info, cause, a)
  tape.unseen(report, info, cause, a)
end

---@param a clua.Array a stack, of three axes
function failures.check_finite(a)
  failures.check(cl.zeros(#a, {dtype = "int32", context = a.context}), "unconverged", a)
end

return failures
