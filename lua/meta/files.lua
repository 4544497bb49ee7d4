---@meta
-- # Files

---@class clua
local cl = require "clua"

---Reads a .npy, .npz (a table of arrays by name), PNG, JPEG, MRC map or table of numbers, whatever its name. Options:
---`dtype` (the file's own; float64 for a table), `context`, and `header = true` to get a map's header or a table's
---column names too (nil if it has none).
---@param path string
---@param options? table|string
---@return clua.Array|table<string, clua.Array>
---@return clua.MapHeader|string[]|nil header
function cl.load(path, options) end

---Writes an array as .npy, .png, .jpg, .mrc, .map, .csv, .tsv or .txt, or a table of arrays by name as .npz, by the
---path's extension. Lua floats are saved as float64, or in a map as float32. If it fails, an old file stays whole.
---Option: `header`, a map's header or a table's column names.
---@param path string
---@param value clua.Array|any[]
---@param options? table
function cl.save(path, value, options) end

---A map's header, by the names of MRC2014. Any field may be left out of one given to `cl.save`, where one number also
---serves for {x, y, z}.
---@class clua.MapHeader
---@field voxel_size number[] {x, y, z} in ångströms; on saving it sets `cella`
---@field origin number[] {x, y, z}
---@field cella number[] the cell's edges; saved only without `voxel_size`
---@field cellb number[] the cell's angles in degrees
---@field mx integer voxels along the cell's first edge
---@field my integer along its second
---@field mz integer along its third
---@field nxstart integer the first column's position in the cell
---@field nystart integer the first row's
---@field nzstart integer the first section's
---@field mapc integer the cell's axis that the columns run along: 1, 2 or 3
---@field mapr integer the same for rows
---@field maps integer the same for sections
---@field ispg integer the space group: 0 for images, 1 for a volume
---@field labels string[] up to 10, of 80 bytes each
---@field exttyp string the kind of extended header
---@field extended string the extended header's bytes
---@field nx integer columns; this field and the rest are worked out afresh on saving
---@field ny integer rows
---@field nz integer sections
---@field mode integer the dtype's number
---@field dmin number the least value
---@field dmax number the greatest
---@field dmean number the mean
---@field rms number the standard deviation
---@field nversion integer the standard's version
