-- Checks factorisations of stacks by what defines them, in plain Lua, so that the checks build no kernel.
local cl = require "clua"
local assert = require "luassert"
local support = require "spec.support"

local factors = {}

local function conjugate(z) return math.type(z) and z or cl.complex(z.re, -z.im) end
local function size(z) return math.type(z) and math.abs(z) or math.sqrt(z.re ^ 2 + z.im ^ 2) end

local function matrix(rows, columns, element)
  local result = {}
  for i = 1, rows do
    result[i] = {}
    for j = 1, columns do result[i][j] = element(i, j) end
  end
  return result
end

local function sum(count, term)
  local total = 0
  for k = 1, count do total = total + term(k) end
  return total
end

-- Asserts that `element` gives those of `want`, to rounding beside the largest.
local function expect(what, want, dtype, element, roundings)
  local largest, epsilon = 0, (dtype == "float32" or dtype == "complex64") and 2 ^ -23 or 2 ^ -52
  for _, row in ipairs(want) do
    for _, value in ipairs(row) do largest = math.max(largest, size(value)) end
  end
  for i, row in ipairs(want) do
    for j, value in ipairs(row) do
      local got = element(i, j)
      local is_near = size(got - value) <= ((roundings or 20) + 2 * (#want + #row)) * epsilon * largest
      if not is_near then error(("%s in %s at (%d, %d): %s, not %s"):format(what, dtype, i, j, got, value)) end
    end
  end
end

local function identity(n) return matrix(n, n, function(i, j) return i == j and 1 or 0 end) end

local function expect_orthonormal(what, q, dtype)
  expect(what, identity(#q[1]), dtype, function(i, j)
    return sum(#q, function(k) return conjugate(q[k][i]) * q[k][j] end)
  end)
end

-- Nine matrices, among them one of zeros, one of ones, one with a repeated column, and a huge and a tiny one.
function factors.stack(rows, columns, dtype, is_hermitian)
  local list = support.sample({9, rows, columns}, dtype):totable()
  local changes = {
    function() return 0 end,
    function() return 1 end,
    function(a, i, j) return a[i][j == columns and 1 or j] end,
    function(a, i, j) return a[i][j] * 2 ^ 100 end,
    function(a, i, j) return a[i][j] * 2 ^ -100 end,
    function(a, i, j) return a[i][j] * 0.3 ^ (i + j) end,
  }
  for k, change in ipairs(changes) do list[k] = matrix(rows, columns, function(...) return change(list[k], ...) end) end
  for k, a in ipairs(is_hermitian and list or {}) do
    list[k] = matrix(rows, rows, function(i, j) return a[i][j] + conjugate(a[j][i]) end)
  end
  return cl.array(list, dtype)
end

function factors.qr(stack, mode)
  local qs, rs = cl.linalg.qr(stack, {mode = mode})
  assert.same({stack.dtype, stack.dtype}, {qs.dtype, rs.dtype})
  qs, rs = qs:totable(), rs:totable()
  for place, a in ipairs(stack:totable()) do
    local q, r = qs[place], rs[place]
    assert.equal(mode == "complete" and #a or math.min(#a, #a[1]), #r)
    expect("QR", a, stack.dtype, function(i, j) return sum(#r, function(k) return q[i][k] * r[k][j] end) end)
    expect("R", r, stack.dtype, function(i, j) return i <= j and r[i][j] or 0 end)
    expect_orthonormal("Q", q, stack.dtype)
  end
end

function factors.svd(stack, full_matrices, roundings)
  local us, ss, vhs = cl.linalg.svd(stack, {full_matrices = full_matrices})
  us, ss, vhs = us:totable(), ss:totable(), vhs:totable()
  for place, a in ipairs(stack:totable()) do
    local u, s, vh = us[place], ss[place], vhs[place]
    assert.same(full_matrices and {#a, #a[1]} or {#s, #s}, {#u[1], #vh})
    for k = 1, #s do assert.is_true(s[k] >= (s[k + 1] or 0)) end
    expect("USV", a, stack.dtype, function(i, j)
      return sum(#s, function(k) return u[i][k] * s[k] * vh[k][j] end)
    end, roundings)
    expect_orthonormal("U", u, stack.dtype)
    expect_orthonormal("V", matrix(#vh[1], #vh, function(i, j) return vh[j][i] end), stack.dtype)
  end
  return ss
end

function factors.eigh(stack, triangle)
  local ws, vs = cl.linalg.eigh(stack, {UPLO = triangle})
  ws, vs = ws:totable(), vs:totable()
  for place, a in ipairs(stack:totable()) do
    local w, v = ws[place], vs[place]
    for k = 2, #w do assert.is_true(w[k - 1] <= w[k]) end
    expect("VWV", a, stack.dtype, function(i, j)
      return sum(#w, function(k) return v[i][k] * w[k] * conjugate(v[j][k]) end)
    end)
    expect_orthonormal("V", v, stack.dtype)
  end
  return ws
end

function factors.eig(stack)
  local ws, vs = cl.linalg.eig(stack)
  ws, vs = ws:totable(), vs:totable()
  for place, a in ipairs(stack:totable()) do
    local w, v = ws[place], vs[place]
    expect("AV - VW + A", a, stack.dtype, function(i, j)
      return sum(#w, function(k) return a[i][k] * v[k][j] end) - v[i][j] * w[j] + a[i][j]
    end)
    expect("lengths", matrix(1, #w, function() return 1 end), stack.dtype, function(_, j)
      return sum(#w, function(k) return size(v[k][j]) ^ 2 end)
    end)
  end
end

-- Asserts that values found alone are those found with their vectors.
function factors.agree(want, got)
  local values = got:totable()
  for place, row in ipairs(want) do expect("values", {row}, got.dtype, function(_, j) return values[place][j] end) end
end

return factors
