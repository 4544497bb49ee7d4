-- Adds the functions that are written in Lua to the module. Each file defines its own, through clua.base.api.
require "clua.array.reduce"
require "clua.array.make"
require "clua.array.views"
require "clua.array.compare"
require "clua.array.statistics"
require "clua.array.join"
require "clua.array.shift"
require "clua.array.pick"
require "clua.array.order"
require "clua.array.count"
require "clua.array.random"
require "clua.opencl.program"
require "clua.opencl.struct"
require "clua.custom.ufunc"
require "clua.custom.elementwise"
require "clua.custom.fold"
require "clua.linalg.matrices"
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

for name in ("fft linalg ndimage optimize signal sparse"):gmatch "%S+" do api.defer(name) end

api.promise("clua.array.rearrange", api.methods, "sliding_window_view")
api.promise("clua.linalg.polynomials", api.functions, "polyfit polyval")
