---@meta
-- # Files

---@class clua
local cl = require "clua"

---Reads a .npy, .npz, PNG, JPEG, TIFF, FITS, HDF5, MRC, WAV, FLAC or Matrix Market file, or a table of numbers,
---whatever its name, and gzipped too. A .npz, an HDF5 group and a FITS table give a table of arrays and text by name.
---Options: `dtype` (the file's own; float64 for a table), `context`, and `header = true` to get second a map's or a
---FITS header, HDF5's attributes, a sound's `{rate =}` or a table's column names (nil if it has none). For FITS, `hdu`
---is a unit's name, or its number from 1. For HDF5, `dataset` is the path of one dataset or group, and `slice` the
---indices and ranges of the part to read. What a file expands to may take at most the context's `memory_limit`.
---For a table, `columns = true` gives its columns by name, each int64, bool, float64 or a list of strings, and then the
---names in order. `usecols` picks columns by name or number, and the others may hold anything. `header = n` is the line
---that has the names, `skiprows` how many lines to pass over, `delimiter` the separator, `decimal` "." or ",",
---`encoding` a name such as "latin1", and `na_values` more marks of a missing value.
---@param path string
---@param options? table|string
---@return any value an array, a sparse matrix, text, or a table of them
---@return any header
function cl.load(path, options) end

---Writes a file in the format of the path's extension, which .gz may follow: an array as .npy, .png, .jpg, .tif, .fits,
---.fz, .h5, .mrc, .map, .wav, .flac, .mtx, .csv, .tsv or .txt; arrays and text by name as .npz or .h5 (nested), or as the
---columns of a .fits, .csv, .tsv or .txt; a sparse matrix as .mtx or .npz. Lua floats are saved as float64, or in a map
---as float32. If it fails, an old file stays whole. Option: `header`, as `cl.load` gives it; of a table's columns it
---names those to save, in order.
---@param path string
---@param value any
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
