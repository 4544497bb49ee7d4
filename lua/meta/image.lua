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
---@param source clua.Array|any[]
---@param options? table
---@return clua.Image
function cl.image(source, options) end

---A copy, in the image's original shape and dtype.
---@return clua.Array
function Image:toarray() end

---Overwrites the image with a value, which broadcasts and is cast. It returns the image.
---@param value clua.Array|any[]|number
---@return clua.Image
function Image:assign(value) end

---Lets go of the memory. Commands that use it still run.
function Image:free() end

---Options: `address` (`none`, `clamp`, `clamp_to_edge` by default, `repeat`, `mirrored_repeat`), `filter` (`nearest`
---by default, `linear`), `normalized` (coordinates from 0 to 1, which the two repeating modes need).
---@param options? table
---@return clua.Sampler
function cl.sampler(options) end

---Drops the sampler.
function Sampler:free() end
