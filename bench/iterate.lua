-- cl.iterate against hand-written kernels that do the same arithmetic, an element for each work-item.
package.path = (arg[0]:match "^(.*/)" or "./") .. "?.lua;" .. package.path
local cl = require "clua"
local measure = require "measure"
local motion = require "programs.motion"
local report = require "report"

local NAME_WIDTH, TIMES = 22, 100

local program = cl.program [[
#pragma OPENCL FP_CONTRACT OFF
kernel void mandelbrot(global int *ages, global const float *c_re, global const float *c_im, int times) {
    const int column = get_global_id(0), row = get_global_id(1);
    const float a = c_re[column], b = c_im[row];
    float re = 0, im = 0;
    int age = 0;
    for (; age < times && re * re + im * im <= 4; age++) {
        const float next = re * re - im * im + a;
        im = re * im * 2 + b, re = next;
    }
    ages[row * get_global_size(0) + column] = age;
}

float3 slope(float3 p, float rayleigh) {
    return (float3)((p.y - p.x) * 10, p.x * (rayleigh - p.z) - p.y, p.x * p.y - p.z * (8.0f / 3));
}

kernel void lorenz(global float *out, global const float *x, global const float *y, global const float *z,
                   global const float *rayleighs, int times) {
    const int i = get_global_id(0), n = get_global_size(0);
    const float h = 0.005f, r = rayleighs[i];
    float3 p = (float3)(x[i], y[i], z[i]);
    for (; times > 0; times--) {
        const float3 a = slope(p, r), b = slope(p + a * (h / 2), r), c = slope(p + b * (h / 2), r);
        p += (a + (b + c) * 2 + slope(p + c * h, r)) * (h / 6);
    }
    out[i] = p.x, out[n + i] = p.y, out[2 * n + i] = p.z;
}]]

---@param name string
---@param iterated fun(): clua.Array
---@param written fun(): clua.Array
local function compare(name, iterated, written)
  if not cl.allclose(iterated(), written(), {rtol = 1e-3, atol = 1e-3}) then error(name .. " differs", 0) end
  local theirs, cells = measure.seconds(written), {}
  for _, work in ipairs {iterated, cl.compile(iterated)} do
    local seconds = measure.seconds(work)
    table.move({report.milliseconds(seconds), ("%.2f"):format(seconds / theirs)}, 1, 2, #cells + 1, cells)
  end
  report.line(NAME_WIDTH, name, {report.milliseconds(theirs), table.unpack(cells)})
end

---@param n integer
local function mandelbrot(n)
  local ticks = cl.arange(n, "float32") * (2.5 / n)
  local c_re, c_im = cl.eval(ticks - 2, ticks:reshape {n, 1} - 1.25)
  local function step(re, im, age) return re * re - im * im + c_re, re * im * 2 + c_im, age + 1 end
  local options = {times = TIMES, active = function(re, im) return cl.le(re * re + im * im, 4) end}
  compare(("mandelbrot, %d^2"):format(n), function()
    return select(3, cl.iterate(step, {cl.zeros {n, n}, cl.zeros {n, n}, cl.zeros({n, n}, "int32")}, options))
  end, function()
    local ages = cl.empty({n, n}, "int32")
    program.mandelbrot({n, n}, ages, c_re, c_im, TIMES)
    return ages
  end)
end

---@param n integer
local function lorenz(n)
  local rng, drawn = cl.random.generator(1), {}
  local step, start = motion.ode_ensemble(n, function(shape, low, high)
    drawn[#drawn + 1] = rng:uniform(shape, {low = low, high = high}):eval()
    return drawn[#drawn]
  end)
  compare(("ode_ensemble, %d"):format(n), function() return (cl.iterate(step, start, {times = TIMES})) end, function()
    local out = cl.empty {3, n}
    program.lorenz(n, out, start[1], start[2], start[3], drawn[1], TIMES)
    return out[1]
  end)
end

print(cl.current().device.name)
report.line(NAME_WIDTH, "", {"by hand, ms", "iterate", "ratio", "compiled", "ratio"})
mandelbrot(measure.on_gpu and 4096 or 512)
lorenz(4096)
lorenz(measure.on_gpu and 1 << 22 or 1 << 16)
