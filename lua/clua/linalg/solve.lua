-- Linear systems. Each step of the elimination is one kernel over every element of every matrix in the batch.
local api = require "clua.base.api"
local check = require "clua.base.check"
local cl = require "clua"
local core = require "clua.core"
local dtypes = require "clua.base.dtypes"
local shapes = require "clua.base.shapes"
local tape = require "clua.autodiff.tape"
local template = require "clua.base.template"
local tracing = require "clua.functions.tracing"

local linalg = api.namespace "linalg"

---One of the functions of kernels/lib/eliminate.cl.
---@param name string
---@param dtype string
---@return clua.core.Snippet
local function step(name, dtype)
  local steps = template("kernels/lib/eliminate.cl", {
    T = core.dtypes[dtype].computed,
    ["OWN(name)"] = "name##_" .. dtype,
    ["COMPLEX(name)"] = dtypes.is_complex(dtype) and dtype .. "_##name" or nil,
  }, {name = "eliminate_" .. dtype})
  return core.snippet {source = "", name = name .. "_" .. dtype, needs = steps}
end

---Each element's position along each of the three axes.
---@param a clua.Array
---@return clua.Array system
---@return clua.Array row
---@return clua.Array column
local function places(a)
  local context, shape = a.context, a.shape
  return shapes.positions(context, shape, 1), shapes.positions(context, shape, 2), shapes.positions(context, shape, 3)
end

---The systems with their coefficients upper triangular. What lies below the diagonal is left over, not zero.
---@param systems clua.Array (count, n, width); it is used up
---@return clua.Array
local function triangular(systems)
  local dtype, n, width = systems.dtype, systems.shape[2], systems.shape[3]
  local find_pivot, clear_below = step("pivot", dtype), step("clear_below", dtype)
  local system, row, column = places(systems)
  for k = 0, n - 2 do
    local before <close> = systems
    local pivot <close> = core.call(find_pivot, "int64", {read = before}, system, n, width, k):eval()
    systems = core.call(clear_below, dtype, {read = before}, system, n, width, k, row, column, pivot):eval()
  end
  return systems
end

---@param systems clua.Array triangular
---@return clua.Array
local function unknowns(systems)
  local dtype, n, width = systems.dtype, systems.shape[2], systems.shape[3]
  local substitute, known = step("substitute", dtype), systems[{{}, {}, {n + 1, width}}]:copy()
  local system, row, column = places(known)
  for k = n - 1, 0, -1 do
    local before <close> = known
    known = core.call(substitute, dtype, {read = systems}, system, n, width, k, row, column, {read = before}):eval()
  end
  return known
end

---In a compiled function the error comes when a result is read.
---@param systems clua.Array triangular
local function refuse_singular(systems)
  local singular = systems:diagonal {axis1 = 2, axis2 = 3}:eq(0)
  if tracing.recorded then
    local regular = template("kernels/lib/regular.cl", {}, {name = "check_regular", cost = 1, faults = true})
    core.run(regular, singular, shapes.positions(systems.context, singular.shape, 1, 1), #systems)
    return
  end
  if not singular:any() then return end
  if #systems == 1 then check.fail "the matrix is singular" end
  check.fail("matrix %d of %d is singular", singular:any(2):argmax {keepdims = true}:item(), #systems)
end

---@param a clua.Array
---@return integer
local function side_of(a)
  local shape = a.shape
  if #shape < 2 or shape[#shape] ~= shape[#shape - 1] then
    check.fail("expected square matrices, got shape %s", check.shape_text(shape))
  end
  return shape[#shape]
end

---@param a clua.Array (..., n, n)
---@param b clua.Array (..., n, r)
---@return clua.Array
local function eliminate(a, b)
  local dtype = dtypes.inexact(core.promote(a, b))
  local shape, coefficients, sides = shapes.batches(a, b)
  table.move(sides.shape, 2, 3, #shape + 1, shape)
  if sides.size == 0 then return cl.empty(shape, {dtype = dtype, context = a.context}) end
  local systems <close> = triangular(cl.concatenate({coefficients, sides}, {axis = 3, dtype = dtypes.working(dtype)}))
  refuse_singular(systems)
  return dtypes.cast(unknowns(systems), dtype):reshape(shape)
end

local solve
solve = tape.primitive(eliminate, {
  function(g, x, a) return cl.negative(solve(shapes.adjoint(a), g):matmul(shapes.adjoint(x))) end,
  function(g, _, a) return solve(shapes.adjoint(a), g) end,
  keeps = {{0, 1}, {1}},
})

---@param a any
---@param b any
---@return clua.Array
function linalg.solve(a, b)
  a, b = dtypes.operands(a, b)
  if side_of(a) ~= b.shape[math.max(b.ndim - 1, 1)] then
    check.fail("matrices of shape %s do not suit right-hand sides of shape %s", check.shape_text(a.shape),
      check.shape_text(b.shape))
  end
  return b.ndim == 1 and solve(a, b:expand_dims(2)):squeeze(-1) or solve(a, b)
end

---@param a any
---@return clua.Array
function linalg.inv(a)
  a = check.array(a)
  return solve(a, cl.eye(side_of(a), {dtype = a.dtype, context = a.context}))
end
