---@meta
-- # Fitting

---@class clua
local cl = require "clua"

---The polynomial of that degree, below 4096, that fits `y` best at the points `x`, highest power first. Each column of
---a 2-D `y` is fitted by itself. `w` weights the residuals, so it is 1 / sigma, and `rcond` is as for `lstsq`. With
---`cov = true` the coefficients' covariance follows, scaled by the residuals unless `cov = "unscaled"`. With
---`full = true` the residuals, the rank, the singular values and `rcond` follow instead; only that rank tells of a
---degree that the points cannot determine.
---```lua
---cl.polyfit({0, 1, 2, 3}, {1, 3, 5, 7}, 1)  --> {2.0, 1.0}
---```
---@param x clua.Array|any[]
---@param y clua.Array|any[]
---@param degree integer
---@param options? {w: any, rcond: number?, cov: boolean|"unscaled"|nil, full: boolean?}|number
---@return clua.Array coefficients
---@return any ...
function cl.polyfit(x, y, degree, options) end

---The polynomial with up to 4096 coefficients `p`, highest power first, at each element of `x`. It fuses.
---```lua
---cl.polyval({2, 0, 1}, {0, 1, 3})  --> {1, 3, 19}
---```
---@param p clua.Array|any[]
---@param x clua.Array|any[]|number|clua.Complex
---@return clua.Array
function cl.polyval(p, x) end

cl.optimize = {}

---The parameters, up to 1000 and starting from `p0`, for which `f(x, p)` fits the real values `y` best, and their
---covariance, by Levenberg and Marquardt's method. `sigma` is the deviation of all values or of each, or their
---covariance matrix; it gives only relative weights unless `absolute_sigma = true`. The covariance is infinite where
---the data cannot give it. `maxfev` limits the steps that are tried, by default to 500 times one more than there are
---parameters. A fit that does not converge is an error, and so is NaN or infinity in the data.
---```lua
---local function decay(t, p) return p[1] * cl.exp(-p[2] * t) end
---local p = cl.optimize.curve_fit(decay, {0.0, 1, 2, 3}, {8.0, 4, 2, 1}, {5, 1})
---p  --> {8.0, 0.6931}
---```
---@param f fun(x: clua.Array, p: clua.Array): clua.Array
---@param x clua.Array|any[]
---@param y clua.Array|any[]
---@param p0 clua.Array|number[]|number
---@param options? {sigma: any, absolute_sigma: boolean?, maxfev: integer?}
---@return clua.Array parameters
---@return clua.Array covariance
function cl.optimize.curve_fit(f, x, y, p0, options) end

---A local minimum of `f`, which takes a real array like `x0` and which `cl.grad` can differentiate, by L-BFGS. It has
---converged when no element of the gradient exceeds `gtol`, or when rounding allows no more progress. By default `gtol`
---is 1e-9, or 1e-6 in `float32`, times the first gradient's largest element if that is below 1. `maxiter` is 15000 by
---default, and `maxcor`, the number of steps that it remembers, 10 (at most 1000).
---```lua
---local x, result = cl.optimize.minimize(function(x) return (x[1] - 1) ^ 2 + (x[2] + 2) ^ 2 end, {0.0, 0})
---x, result.converged  --> {1.0, -2.0}, true
---```
---@param f fun(x: clua.Array): any
---@param x0 clua.Array|any[]|number
---@param options? {gtol: number?, maxiter: integer?, maxcor: integer?}
---@return clua.Array x
---@return {converged: boolean, iterations: integer, value: number} result
function cl.optimize.minimize(f, x0, options) end
