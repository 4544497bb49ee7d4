-- Adds the functions that are written in Lua to the module. Each file defines its own, through clua.base.api.
require "clua.array.reduce"
require "clua.array.make"
require "clua.array.views"
require "clua.array.bounds"
require "clua.array.compare"
require "clua.array.join"
require "clua.array.shift"
require "clua.array.pick"
require "clua.array.order"
require "clua.array.count"
require "clua.opencl.program"
require "clua.opencl.struct"
require "clua.custom.ufunc"
require "clua.custom.elementwise"
require "clua.custom.fold"
require "clua.linalg.matmul"
require "clua.functions.compile"
require "clua.functions.iterate"
require "clua.autodiff.grad"
require "clua.autodiff.custom"
require "clua.figures.show"
require "clua.figures.plot"
require "clua.figures.progress"
require "clua.opencl.timeit"

-- The rest load at first use, and cost start-up nothing.
local api = require "clua.base.api"
local generator = require "clua.array.generator"

for name in ("fft linalg ndimage optimize signal sparse"):gmatch "%S+" do api.autoload_namespace(name) end

api.autoload("clua.array.calculus", api.methods, "diff gradient trapezoid unwrap")
api.autoload("clua.array.distributions", generator.methods, "exponential gamma poisson binomial choice")
api.autoload("clua.array.einsum", api.functions, "einsum")
api.autoload("clua.array.lookup", api.methods, "argwhere digitize isin interp")
api.autoload("clua.array.products", api.methods, "tensordot vecdot kron cross trace diag")
api.autoload("clua.array.quantiles", api.methods, "median quantile percentile nanmedian nanquantile nanpercentile")
api.autoload("clua.array.random", generator.methods, "uniform normal integers permutation")
api.autoload("clua.array.rearrange", api.functions, "broadcast_shapes")
api.autoload("clua.array.rearrange", api.methods, "sliding_window_view swapaxes rot90 split unstack broadcast_arrays")
api.autoload("clua.array.softmax", api.methods, "softmax logsumexp")
api.autoload("clua.array.standard", api.functions, "concat")
api.autoload("clua.array.standard", api.methods, [[permute_dims matrix_transpose cumulative_sum cumulative_prod
  unique_values unique_counts unique_inverse unique_all]])
api.autoload("clua.array.statistics", api.methods, [[var std norm ptp nansum nanmean nanmin nanmax nanvar nanstd
  nanargmin nanargmax]])
api.autoload("clua.array.types", api.functions, "result_type can_cast isdtype finfo iinfo")
api.autoload("clua.array.weighted", api.methods, "average cov corrcoef")
api.autoload("clua.linalg.polynomials", api.functions, "polyfit polyval")
