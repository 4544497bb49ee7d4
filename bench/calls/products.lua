-- Matrix products of many shapes. products.py has the twins.

---@param name string
---@param dtype string
---@param gpu integer[] the count, m, k and n
---@param cpu integer[]
---@return Call
local function product(name, dtype, gpu, cpu)
  return {name, function(on_gpu, noise)
    local count, m, k, n = table.unpack(on_gpu and gpu or cpu)
    local a = (noise {count, m, k} - 0.5):astype(dtype):eval()
    local b = (noise({count, k, n}, 2) - 0.5):astype(dtype):eval()
    return function() return a:matmul(b) end
  end}
end

---@param name string
---@param columns integer
---@return Call
local function tall(name, columns)
  return {name, function(on_gpu, noise)
    local x = noise {(on_gpu and 1 << 27 or 1 << 23) // columns, columns}
    return function() return x.T:matmul(x) end
  end}
end

return {
  product("square_float32", "float32", {1, 8192, 8192, 8192}, {1, 1000, 1000, 1000}),
  product("square_float64", "float64", {1, 8192, 8192, 8192}, {1, 1000, 1000, 1000}),
  product("square_float16", "float16", {1, 8192, 8192, 8192}, {1, 256, 256, 256}),
  product("square_complex64", "complex64", {1, 4096, 4096, 4096}, {1, 1000, 1000, 1000}),
  product("square_1000", "float32", {1, 1000, 1000, 1000}, {1, 300, 300, 300}),
  product("square_odd", "float32", {1, 4097, 4097, 4097}, {1, 1001, 1001, 1001}),
  product("batch_of_4", "float32", {1 << 22, 4, 4, 4}, {1 << 16, 4, 4, 4}),
  product("batch_of_16", "float32", {1 << 18, 16, 16, 16}, {1 << 12, 16, 16, 16}),
  product("batch_of_64", "float32", {1 << 14, 64, 64, 64}, {1 << 8, 64, 64, 64}),
  product("batch_of_256", "float32", {1 << 9, 256, 256, 256}, {1 << 4, 256, 256, 256}),
  product("few_columns", "float32", {1, 1 << 17, 1024, 16}, {1, 1 << 13, 1024, 16}),
  product("shallow", "float32", {1, 1 << 14, 16, 1 << 13}, {1, 1 << 12, 16, 1 << 11}),
  tall("tall_8", 8),
  tall("tall_32", 32),
  tall("tall_128", 128),
}
