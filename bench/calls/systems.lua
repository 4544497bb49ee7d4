-- Square systems, large and small. systems.py has the twins.
local cl = require "clua"

---@param name string
---@param dtype string
---@param gpu integer[] how many systems, and of how many unknowns
---@param cpu integer[]
---@return Call
local function system(name, dtype, gpu, cpu)
  return {name, function(on_gpu, noise)
    local count, n = table.unpack(on_gpu and gpu or cpu)
    local a = (noise {count, n, n} - 0.5 + cl.eye(n):flip(1) * math.sqrt(n)):astype(dtype):eval()
    local b = noise({count, n, 1}, 2):astype(dtype):eval()
    return function() return cl.linalg.solve(a, b) end
  end}
end

return {
  system("solve_1024", "float32", {1, 1024}, {1, 1024}),
  system("solve_1024_float64", "float64", {1, 1024}, {1, 1024}),
  system("solve_8192", "float32", {1, 8192}, {1, 2048}),
  system("batch_of_3", "float32", {1 << 20, 3}, {1 << 16, 3}),
  system("batch_of_8", "float32", {1 << 18, 8}, {1 << 14, 8}),
  system("batch_of_16", "float32", {1 << 16, 16}, {1 << 12, 16}),
  system("batch_of_32", "float32", {1 << 14, 32}, {1 << 10, 32}),
  system("batch_of_64", "float32", {1 << 12, 64}, {1 << 8, 64}),
  system("batch_of_128", "float32", {1 << 10, 128}, {1 << 6, 128}),
}
