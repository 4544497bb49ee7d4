-- Joins the left of one photograph to the right of another without a seam, by blending their Laplacian pyramids, and
-- sharpens the result. Every stage is an RGBA image in linear light, and the first one's alpha is the mask.
--
--     clua examples/photo.lua [--levels=6] [--size=384] [left.png [right.png]]
package.path = (arg[0]:match ".*/" or "") .. "?.lua;" .. package.path
local cl = require "clua"
local command = require "lib.command"
local picture = require "lib.picture"

local options, left_path, right_path = command.parse({levels = {6, 1, 16}, size = {384, 8, 8192}}, 2)

local kernels = cl.program [[
constant sampler_t exact = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
constant sampler_t smooth = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;
#define HERE (int2)(get_global_id(0), get_global_id(1))

kernel void from_srgb(write_only image2d_t out, read_only image2d_t in) {
    const float3 c = read_imagef(in, exact, HERE).xyz;
    const float3 linear = c <= 0.04045f ? c / 12.92f : powr((c + 0.055f) / 1.055f, 2.4f);
    write_imagef(out, HERE, (float4)(linear, HERE.x < get_image_width(in) / 2));
}

kernel void to_srgb(write_only image2d_t out, read_only image2d_t in) {
    const float3 c = read_imagef(in, exact, HERE).xyz;
    write_imagef(out, HERE, (float4)(c <= 0.0031308f ? c * 12.92f : 1.055f * powr(c, 1 / 2.4f) - 0.055f, 1));
}

kernel void convolve(write_only image2d_t out, read_only image2d_t in, constant float *taps, int reach, int step) {
    float4 sum = 0;
    for (int y = -reach; y <= reach; y++)
        for (int x = -reach; x <= reach; x++)
            sum += taps[reach + y] * taps[reach + x] * read_imagef(in, exact, HERE * step - (int2)(x, y));
    write_imagef(out, HERE, sum);
}

/* A macro, since Mesa loses an image that is passed to a function. */
#define ENLARGED(coarse) read_imagef(coarse, smooth, convert_float2(HERE) / 2 + 0.5f)

/* The blend of the level below, and the mixed detail that each picture has beyond that level. */
kernel void merge(write_only image2d_t out, read_only image2d_t below, read_only image2d_t left,
                  read_only image2d_t left_below, read_only image2d_t right, read_only image2d_t right_below) {
    const float4 a = read_imagef(left, exact, HERE), b = read_imagef(right, exact, HERE);
    write_imagef(out, HERE, ENLARGED(below) + mix(b - ENLARGED(right_below), a - ENLARGED(left_below), a.w));
}]]

local BLUR, SHARPEN = cl.array {1 / 16, 4 / 16, 6 / 16, 4 / 16, 1 / 16}, cl.array {-0.125, 1.25, -0.125}
local NOTHING = cl.image {shape = {1, 1, 4}, channels = 4}

-- A new image, `shrink` times smaller than `like`, that the kernel fills.
local function apply(kernel, like, shrink, ...)
  local width, height = math.ceil(like.width / shrink), math.ceil(like.height / shrink)
  local out = cl.image {shape = {height, width, 4}, channels = 4}
  kernel({width, height}, out, ...)
  return out
end

local function blend(left, right, levels)
  if levels == 0 then return apply(kernels.merge, left, 1, NOTHING, left, NOTHING, right, NOTHING) end
  local left_below = apply(kernels.convolve, left, 2, left, BLUR, 2, 2)
  local right_below = apply(kernels.convolve, right, 2, right, BLUR, 2, 2)
  return apply(kernels.merge, left, 1, blend(left_below, right_below, levels - 1), left, left_below, right, right_below)
end

local function linear_image(colors)
  local image = cl.image(colors, {channels = 3})
  return apply(kernels.from_srgb, image, 1, image)
end

local left = left_path and picture.load(left_path) or picture.ball(options.size, {0.45, 0.85, 0.2}, 40, 0)
local right = right_path and picture.load(right_path) or left_path and left:flip(3)
  or picture.ball(options.size, {1, 0.55, 0.1}, 70, 70)
local shared = {{1, math.min(#left, #right)}, {1, math.min(left.shape[2], right.shape[2])}}

local joined = blend(linear_image(left[shared]), linear_image(right[shared]), options.levels)
local sharp = apply(kernels.convolve, joined, 1, joined, SHARPEN, 1, 1)
print(("mean colour in linear light: red %.4f, green %.4f, blue %.4f")
  :format(table.unpack(sharp:toarray():mean {axis = {1, 2}}:totable())))
cl.save("photo.png", apply(kernels.to_srgb, sharp, 1, sharp):toarray()[{{}, {}, {1, 3}}])
print "wrote photo.png"
