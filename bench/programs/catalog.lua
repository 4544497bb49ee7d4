-- Every program, with its sizes. Each Lua file here has a Python twin of the same name, with the same functions.
local analysis = require "programs.analysis"
local grids = require "programs.grids"
local learning = require "programs.learning"
local motion = require "programs.motion"

---Uniform float32 values from `low` up to `high`, in memory.
---@alias Draw fun(shape: integer[], low: number, high: number): clua.Array

---Returns one step and the arrays that the first step takes. Each later step takes what the one before returned.
---@alias Setup fun(n: integer, draw: Draw): function, clua.Array[]

---@class Program
---@field name string
---@field setup Setup
---@field steps integer
---@field sizes table<string, integer> `n`, by the value of --size
---@field in_place boolean a step writes to its arguments, so a run starts with copies
---@field large_products boolean matrix products take most of its time, so it is left out of the summary

-- subject, name, steps, n for check, cpu and gpu, trait
local ROWS = {
  {learning, "layer_norm", 4, 8, 2048, 131072},
  {learning, "cross_entropy", 1, 8, 256, 16384},
  {learning, "kmeans", 5, 512, 16384, 1048576},
  {motion, "nbody", 5, 64, 640, 8192},
  {grids, "jacobi2d", 20, 48, 640, 8192, "in place"},
  {grids, "heat3d", 20, 20, 96, 384, "in place"},
  {grids, "fdtd2d", 20, 48, 640, 4096, "in place"},
  {grids, "horizontal_diffusion", 10, 16, 96, 1024, "in place"},
  {grids, "gray_scott", 50, 48, 512, 4096},
  {grids, "lattice_boltzmann", 20, 32, 256, 2048},
  {grids, "conjugate_gradient", 50, 64, 512, 512},
  {motion, "mandelbrot", 100, 128, 384, 4096},
  {motion, "ode_ensemble", 100, 64, 4096, 4096},
  {analysis, "monte_carlo", 1, 64, 32768, 1048576},
  {analysis, "azimuthal_integration", 1, 64, 2048, 8192},
  {analysis, "richardson_lucy", 10, 48, 512, 4096},
  {analysis, "standardise", 1, 128, 131072, 4194304},
  {learning, "attention", 1, 24, 768, 4096, "large products"},
  {learning, "mlp", 5, 64, 1024, 16384, "large products"},
  {analysis, "covariance", 1, 256, 131072, 2097152, "large products"},
}

---@type Program[]
local catalog = {}
for k, row in ipairs(ROWS) do
  local subject, name, steps, check, cpu, gpu, trait = table.unpack(row)
  catalog[k] = {name = name, setup = subject[name], steps = steps, sizes = {check = check, cpu = cpu, gpu = gpu},
    in_place = trait == "in place", large_products = trait == "large products"}
end
return catalog
