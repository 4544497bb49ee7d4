-- Polynomials on a triangle, and a mesh of triangles, for waves.lua. The reference triangle has its corners at
-- (r, s) = (0, 0), (1, 0) and (0, 1), and side k runs anticlockwise from corner k.
local cl = require "clua"

local triangles = {}

---The whole numbers {i, j} whose sum is at most `degree`. They are a polynomial's powers of r and s, and also, divided
---by `degree`, evenly spread points of the triangle.
---@param degree integer
---@return integer[][] points
---@return integer[][] sides the numbers of the points along each side
local function lattice(degree)
  local points, sides = {}, {{}, {}, {}}
  for j = 0, degree do
    for i = 0, degree - j do
      table.insert(points, {i, j})
      if j == 0 then table.insert(sides[1], #points) end
      if i + j == degree then table.insert(sides[2], #points) end
      if i == 0 then table.insert(sides[3], 1, #points) end
    end
  end
  return points, sides
end

local function tabulate(rows, columns, entry)
  local matrix = {}
  for i, row in ipairs(rows) do
    matrix[i] = {}
    for j, column in ipairs(columns) do matrix[i][j] = entry(row, column) end
  end
  return cl.array(matrix, "float64")
end

local function factorial(n) return n == 0 and 1.0 or n * factorial(n - 1) end

---A polynomial is kept as its values at the nodes, in a row. Each matrix multiplies such a row from the right.
---@class Element
---@field size integer the number of nodes
---@field sides integer[][] the nodes along each side
---@field by_r clua.Array gives the derivative by r
---@field by_s clua.Array
---@field mass clua.Array the integrals of the products of two nodes' polynomials
---@field lift clua.Array from values along the three sides, each of length 1, to the polynomial with their integrals
---@field sampling fun(degree: integer): clua.Array gives the values at the nodes of another degree

---@param degree integer
---@return Element
function triangles.element(degree)
  local powers, sides = lattice(degree)
  local function at_nodes(steps, term)
    return tabulate(powers, lattice(steps), function(power, point)
      return term(point[1] / steps, point[2] / steps, power[1], power[2])
    end)
  end
  local function monomial(r, s, a, b) return r ^ a * s ^ b end
  local function by_r(r, s, a, b) return a == 0 and 0 or a * monomial(r, s, a - 1, b) end
  local function by_s(r, s, a, b) return by_r(s, r, b, a) end

  -- Row k has the coefficients of the polynomial that is 1 at node k, and 0 at the others.
  local basis = cl.linalg.inv(at_nodes(degree, monomial))
  local function products(integral)
    local of_powers = tabulate(powers, powers, function(p, q) return integral(p[1] + q[1], p[2] + q[2]) end)
    return basis:matmul(of_powers):matmul(basis.T)
  end
  local mass = products(function(a, b) return factorial(a) * factorial(b) / factorial(a + b + 2) end)
  local first_side = {1, degree + 1}
  local side_mass = products(function(a, b) return b == 0 and 1 / (a + 1) or 0 end)[{first_side, first_side}]
  return {
    size = #powers, sides = sides, mass = mass,
    by_r = basis:matmul(at_nodes(degree, by_r)), by_s = basis:matmul(at_nodes(degree, by_s)),
    lift = side_mass:matmul(cl.linalg.inv(mass):take(sides, 1)):reshape {-1, #powers},
    sampling = function(steps) return basis:matmul(at_nodes(steps, monomial)) end,
  }
end

---Where the nodes of that degree lie in each triangle.
---@param corners clua.Array (triangles, 3) of one coordinate
---@param degree integer
---@return clua.Array
function triangles.nodes(corners, degree)
  local function share(corner, point) return (point[corner - 1] or degree - point[1] - point[2]) / degree end
  return corners:matmul(tabulate({1, 2, 3}, lattice(degree), share)):eval()
end

---The unit square, cut into `cells` by `cells` uneven quadrilaterals, and each of those in two.
---@param cells integer
---@return integer[][] mesh the numbers of each triangle's corners, anticlockwise
---@return clua.Array x (triangles, 3)
---@return clua.Array y
function triangles.square(cells)
  local mesh, x, y = {}, {}, {}
  local function shaken(k) return (k + (k % cells > 0 and 0.3 * (math.random() - 0.5) or 0)) / cells end
  math.randomseed(1)
  for j = 0, cells do
    for i = 0, cells do
      local here = #x + 1
      x[here], y[here] = shaken(i), shaken(j)
      if i > 0 and j > 0 then
        local a, b, c, d = here, here - 1, here - cells - 2, here - cells - 1
        if (i + j) % 2 == 0 then a, b, c, d = b, c, d, a end
        table.move({{a, b, c}, {c, d, a}}, 1, 2, #mesh + 1, mesh)
      end
    end
  end
  return mesh, cl.take(cl.array(x, "float64"), mesh), cl.take(cl.array(y, "float64"), mesh)
end

---For each triangle, side and node along it: the node's place among those of all triangles, and the place of the node
---that faces it across the side. At a wall the two are the same.
---@param mesh integer[][]
---@param element Element
---@return clua.Array inner
---@return clua.Array outer
function triangles.connect(mesh, element)
  local inner, outer, waiting = {}, {}, {}
  for t, corners in ipairs(mesh) do
    for side, nodes in ipairs(element.sides) do
      local from, to, start = corners[side], corners[side % 3 + 1], #inner
      local other_end = waiting[to << 32 | from]
      for k, node in ipairs(nodes) do
        local own, facing = start + k, other_end and other_end + 1 - k or start + k
        inner[own] = (t - 1) * element.size + node
        outer[own], outer[facing] = inner[facing], inner[own]
      end
      waiting[from << 32 | to] = #inner
    end
  end
  return cl.array(inner):reshape {#mesh, 3, -1}, cl.array(outer):reshape {#mesh, 3, -1}
end

return triangles
