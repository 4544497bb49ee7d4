---@meta
-- # Images and samplers

---@class clua
local cl = require "clua"

---An OpenCL image of 1 to 3 dimensions and 1 to 4 channels. Missing colours read as 0, and a missing alpha as 1.
---@class clua.Image
---@field width integer
---@field height integer 1 for a 1-D image
---@field depth integer 1 unless it is 3-D
---@field channels integer
local Image = {}

---How a kernel reads an image. It works in any context.
---@class clua.Sampler
local Sampler = {}

---An image with a copy of an array, or of zeros from a table with `shape`, `dtype`, `context` and the options. The
---axes are (w), (h, w) or (d, h, w), then with `channels` one more of that length. Other options: `normalized` (8- and
---16-bit integers read as fractions), `access` (`r`, `w`, `rw`). It holds float32, float16 or integers up to 32 bits.
---```lua
---local image = cl.image(cl.zeros({2, 4, 3}, "uint8"), {channels = 3, normalized = true})
---image.width, image.height, image.channels  --> 4, 2, 3
---```
---@param source clua.Array|any[]
---@param options? table
---@return clua.Image
function cl.image(source, options) end

---A copy, in the image's original shape and dtype.
---```lua
---cl.image(cl.array {{1.0, 2}, {3, 4}}):toarray()  --> {{1.0, 2.0}, {3.0, 4.0}}
---```
---@return clua.Array
function Image:toarray() end

---Overwrites the image with a value, which broadcasts and is cast. It returns the image.
---```lua
---cl.image {shape = {2, 2}, dtype = "float32"}:assign(0.5):toarray()  --> {{0.5, 0.5}, {0.5, 0.5}}
---```
---@param value clua.Array|any[]|number
---@return clua.Image
function Image:assign(value) end

---Lets go of the memory. Commands that use it still run.
---```lua
---cl.image(cl.zeros {2, 2}):free()
---```
function Image:free() end

---Options: `address` (`none`, `clamp`, `clamp_to_edge` by default, `repeat`, `mirrored_repeat`), `filter` (`nearest`
---by default, `linear`), `normalized` (coordinates from 0 to 1, which the two repeating modes need).
---```lua
---local program = cl.program [[kernel void look(global float *out, read_only image2d_t image, sampler_t sampler) {
---  *out = read_imagef(image, sampler, (float2)(1.0f, 0.5f)).x;
---}]]
---local out = cl.empty(1)
---program.look(1, out, cl.image(cl.array {{2.0, 4}}), cl.sampler {filter = "linear"})
---out  --> {3.0}
---```
---@param options? table
---@return clua.Sampler
function cl.sampler(options) end

---Drops the sampler.
---```lua
---cl.sampler {address = "clamp"}:free()
---```
function Sampler:free() end
