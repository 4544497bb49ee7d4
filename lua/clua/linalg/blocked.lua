-- LU, Cholesky and triangular systems of any size on a GPU. Each halves its matrix, and leaves most of the work to a
-- product, until a part suits its kernels. None of the arrays is empty.
local check = require "clua.base.check"
local cl = require "clua"
local integers = require "clua.base.integers"
local product = require "clua.linalg.product"
local shapes = require "clua.base.shapes"
local small = require "clua.linalg.small_systems"
local stacks = require "clua.linalg.stacks"

local blocked = {}

-- Up to this many columns, the kernels' own updates cost less than a product's build and launches.
local LEAF = 1024

-- An item keeps its rows of a panel in registers. Few heights have a kernel of their own, since each takes a build.
local GROUP, PANEL_BYTES, WIDEST_PANEL, USUAL_ROWS, MOST_ROWS = 256, 512, 32, 4, 256
local SIDES, WIDEST_BLOCK_BYTES = 8, 256

---The first of two parts, as a multiple of every panel's width.
---@param length integer
---@return integer
local function half(length)
  local grain = math.min(WIDEST_PANEL, integers.power_from(length) // 2)
  return integers.round_up(length // 2, grain)
end

---@param height integer
---@param profile clua.core.Profile
---@return integer
local function group_for(height, profile)
  local most = math.min(GROUP, integers.power_up_to(profile.max_group_size))
  return math.min(most, math.max(integers.power_from(height), 64))
end

---@param a clua.Array
---@return clua.Array
local function transposed(a)
  return a:moveaxis(2, 3)
end

---The stacks side by side, in memory of their own that lies by columns.
---@param ... clua.Array
---@return clua.Array
local function by_columns(...)
  local pieces = {...}
  for k, piece in ipairs(pieces) do pieces[k] = transposed(piece) end
  return transposed(cl.concatenate(pieces, 2):eval())
end

---Takes `a:matmul(b)` from `c`, which lies by columns.
---@param c clua.Array
---@param a clua.Array
---@param b clua.Array
local function subtract_product(c, a, b)
  local target, taken <close> = transposed(c), product(transposed(b), transposed(a))
  local rest <close> = target - taken
  target:assign(rest)
end

-- Triangular systems

---@param a clua.Array
---@param profile clua.core.Profile
---@param width integer of a panel
---@return fun(a: clua.Array, b: clua.Array, is_unit: boolean) substitute the kernel of that name, for such matrices
local function substitution(a, profile, width)
  local group = group_for(a.shape[2], profile)
  local block = math.min(width, group, WIDEST_BLOCK_BYTES // a.itemsize)
  local program = stacks.program(a, "substitute", {GROUP = group, BLOCK = block, SIDES = SIDES})
  return function(trapezoid, b, is_unit)
    local count, height, sides = table.unpack(b.shape)
    local of_a, of_b = trapezoid.strides, b.strides
    local groups = count * integers.divide_up(sides, SIDES)
    program:launch("substitute", groups, group, trapezoid, of_a[1], of_a[2], of_a[3],
      {update = b}, of_b[1], of_b[2], of_b[3], height, trapezoid.shape[3], sides, is_unit and 1 or 0)
  end
end

---@alias clua.blocked.Triangle {lower?: boolean, unit?: boolean}

---@param a clua.Array
---@param b clua.Array becomes the solution; both lie by columns
---@param triangle clua.blocked.Triangle
---@param profile clua.core.Profile
local function solve_in_place(a, b, triangle, profile)
  local n = a.shape[2]
  if n <= LEAF then
    if not triangle.lower then a, b = a:flip {axis = {2, 3}}, b:flip(2) end
    substitution(a, profile, WIDEST_PANEL)(a, b, triangle.unit == true)
    return
  end
  local early, late = {1, half(n)}, {half(n) + 1, n}
  if not triangle.lower then early, late = late, early end
  solve_in_place(a[{{}, early, early}], b[{{}, early}], triangle, profile)
  subtract_product(b[{{}, late}], a[{{}, late, early}], b[{{}, early}])
  solve_in_place(a[{{}, late, late}], b[{{}, late}], triangle, profile)
end

---@param a clua.Array
---@param b clua.Array
---@param triangle clua.blocked.Triangle
---@param profile clua.core.Profile
---@return clua.Array
function blocked.triangular(a, b, triangle, profile)
  local x = by_columns(b)
  solve_in_place(a.strides[2] == 1 and a or by_columns(a), x, triangle, profile)
  return x
end

-- LU

---@class clua.blocked.LU
---@field matrices clua.Array by columns; any beyond the square are right-hand sides
---@field moves clua.Array
---@field signs clua.Array
---@field profile clua.core.Profile

---Factorises the columns from `first` to `last` panel by panel, and eliminates in those up to `reach`.
---@param lu clua.blocked.LU
---@param first integer
---@param last integer
---@param reach integer
local function factor_panels(lu, first, last, reach)
  local a, memory = lu.matrices, {write = transposed(lu.matrices)}
  local count, n, columns = table.unpack(a.shape)
  local group = group_for(n, lu.profile)
  local rows = integers.power_from(math.max(n - first + 1, math.min(n, USUAL_ROWS * group)) / group)
  local width = math.max(1, math.min(WIDEST_PANEL, group, PANEL_BYTES // (rows * a.itemsize)))
  if rows > MOST_ROWS then check.fail("a matrix may have at most %d rows on this device", MOST_ROWS * group) end
  local program = stacks.program(a, "lu_panel", {GROUP = group, WIDTH = width, ROWS = rows})
  local substitute = substitution(a, lu.profile, width)
  for top = first, last, width do
    local right = math.min(top + width, n + 1)
    program:launch("factor_panel", count, group, memory, {write = lu.moves}, {write = lu.signs}, n, columns, top - 1)
    program:launch("move_rows", integers.divide_up(count * columns * width, group), group, memory, {read = lu.moves}, n,
      columns, top - 1, count)
    if right <= reach then substitute(a[{{}, {top, n}, {top, right - 1}}], a[{{}, {top, n}, {right, reach}}], true) end
  end
end

---@param lu clua.blocked.LU
---@param first integer
---@param last integer
---@param reach integer
local function factor(lu, first, last, reach)
  local a, length = lu.matrices, last - first + 1
  local n = a.shape[2]
  if length <= WIDEST_PANEL or length * (n - first + 1) <= LEAF * LEAF and reach - first < 2 * LEAF then
    factor_panels(lu, first, last, reach)
    return
  end
  local middle = first + half(length)
  local left, below, right = {first, middle - 1}, {middle, n}, {middle, reach}
  factor(lu, first, middle - 1, middle - 1)
  solve_in_place(a[{{}, left, left}], a[{{}, left, right}], {lower = true, unit = true}, lu.profile)
  subtract_product(a[{{}, below, right}], a[{{}, below, left}], a[{{}, left, right}])
  factor(lu, middle, last, reach)
end

---@param profile clua.core.Profile
---@param a clua.Array
---@param b? clua.Array
---@return clua.blocked.LU
local function factorise(profile, a, b)
  local lu = {matrices = by_columns(a, b), moves = stacks.empty(a, "int32", 2 * WIDEST_PANEL),
    signs = stacks.empty(a, "int32"), profile = profile}
  factor(lu, 1, a.shape[2], lu.matrices.shape[3])
  return lu
end

---@param a clua.Array
---@param b clua.Array
---@param profile clua.core.Profile
---@return clua.Array x
---@return clua.Array u in the upper triangle
function blocked.solve(a, b, profile)
  local n, both = a.shape[2], factorise(profile, a, b).matrices
  local u, x = both[{{}, {}, {1, n}}], both[{{}, {}, {n + 1, -1}}]
  solve_in_place(u, x, {}, profile)
  return x, u
end

---@param a clua.Array
---@param profile clua.core.Profile
---@return clua.Array diagonal of U
---@return clua.Array signs of the rows' permutations
function blocked.pivots(a, profile)
  local lu = factorise(profile, a)
  return lu.matrices:diagonal {axis1 = 2, axis2 = 3}, lu.signs
end

-- Cholesky

---@param a clua.Array by columns; its lower triangle becomes the factor
---@param profile clua.core.Profile
local function cholesky_in_place(a, profile)
  if small.fits(a, profile) then
    a:assign(small.cholesky(a, profile))
    return
  end
  local n = a.shape[2]
  local early, late = {1, half(n)}, {half(n) + 1, n}
  local corner, below, rest = a[{{}, early, early}], a[{{}, late, early}], a[{{}, late, late}]
  cholesky_in_place(corner, profile)
  local across = blocked.triangular(corner, shapes.adjoint(below), {lower = true}, profile)
  below:assign(shapes.adjoint(across))
  subtract_product(rest, shapes.adjoint(across), across)
  cholesky_in_place(rest, profile)
end

---@param a clua.Array
---@param profile clua.core.Profile
---@return clua.Array
function blocked.cholesky(a, profile)
  local l = by_columns(a)
  cholesky_in_place(l, profile)
  return l:tril()
end

return blocked
