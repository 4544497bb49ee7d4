---@meta
-- # Devices, contexts and settings

---@class clua
local cl = require "clua"

---An OpenCL device. Its fields are `clGetDeviceInfo`'s names in lower case, and `==` compares devices.
---@class clua.Device
---@field type "cpu"|"gpu"|"accelerator"|"custom"
---@field platform string the name of its platform
---@field parent_device? clua.Device what a sub-device is part of
---@field driver_version string
---@field name string what the driver calls it
---@field vendor string
---@field version string
---@field profile string
---@field opencl_c_version string
---@field extensions string separated by spaces
---@field built_in_kernels string
---@field max_work_item_sizes integer[] the same along each dimension
---@field available boolean
---@field compiler_available boolean
---@field linker_available boolean
---@field endian_little boolean
---@field error_correction_support boolean
---@field host_unified_memory boolean
---@field image_support boolean
---@field preferred_interop_user_sync boolean
---@field vendor_id integer
---@field address_bits integer
---@field max_compute_units integer cores or multiprocessors
---@field max_clock_frequency integer MHz
---@field max_work_item_dimensions integer
---@field max_work_group_size integer the most work-items in a group
---@field max_parameter_size integer
---@field max_mem_alloc_size integer bytes in the largest buffer
---@field max_constant_args integer
---@field max_constant_buffer_size integer
---@field global_mem_size integer bytes
---@field global_mem_cache_size integer
---@field global_mem_cache_type integer
---@field global_mem_cacheline_size integer
---@field local_mem_size integer bytes
---@field local_mem_type integer
---@field mem_base_addr_align integer
---@field min_data_type_align_size integer
---@field max_samplers integer
---@field max_read_image_args integer
---@field max_write_image_args integer
---@field image2d_max_width integer
---@field image2d_max_height integer
---@field image3d_max_width integer
---@field image3d_max_height integer
---@field image3d_max_depth integer
---@field image_max_array_size integer
---@field image_max_buffer_size integer
---@field single_fp_config integer
---@field double_fp_config integer
---@field execution_capabilities integer
---@field queue_properties integer
---@field printf_buffer_size integer
---@field profiling_timer_resolution integer
---@field partition_max_sub_devices integer
---@field partition_affinity_domain integer
---@field native_vector_width_char integer
---@field native_vector_width_short integer
---@field native_vector_width_int integer
---@field native_vector_width_long integer
---@field native_vector_width_half integer
---@field native_vector_width_float integer
---@field native_vector_width_double integer
---@field preferred_vector_width_char integer
---@field preferred_vector_width_short integer
---@field preferred_vector_width_int integer
---@field preferred_vector_width_long integer
---@field preferred_vector_width_half integer
---@field preferred_vector_width_float integer
---@field preferred_vector_width_double integer
local Device = {}

---One device with its default queue, memory pool and kernel cache. `==` compares contexts.
---@class clua.Context
---@field device clua.Device
---@field queue clua.Queue the default queue, which all array work uses
local Context = {}

---The devices of every platform, in the order of `clua --devices`; there may be none. Option: `type` (`cpu`, `gpu`,
---`accelerator` or `all`).
---```lua
---for _, device in ipairs(cl.devices()) do print(device.type, device.name) end
---```
---@param options? table
---@return clua.Device[]
function cl.devices(options) end

---Divides the device into `n` sub-devices with equal numbers of compute units. Usually only CPUs allow it.
---```lua
---local cpu = cl.devices {type = "cpu"}[1]
---if cpu and cpu.partition_max_sub_devices >= 2 then print(cl.context(cpu:partition(2)[1])) end
---```
---@param n integer
---@return clua.Device[]
function Device:partition(n) end

---Drops this handle. Contexts on the device go on working.
---```lua
---cl.devices()[1]:free()
---```
function Device:free() end

---A new context on a device, or on the one that a selector picks: `gpu`, `cpu`, a number from `clua --devices`, or
---part of a name. By default, on the device of the `device` setting.
---```lua
---local first = cl.context(1)
---cl.zeros(3, {context = first}).context == first  --> true
---```
---@param device? clua.Device|string|integer
---@return clua.Context
function cl.context(device) end

---The context that new arrays, buffers and programs go to. It is made at its first use: on the device of the `device`
---setting, else the first GPU, else the first device.
---```lua
---print(cl.current().device.name)
---```
---@return clua.Context
function cl.current() end

---Makes a context the current one, and returns the one before.
---```lua
---local before = cl.use(cl.context(1))
---cl.zeros(3).context == before  --> false
---cl.use(before)
---```
---@param context clua.Context
---@return clua.Context
function cl.use(context) end

---Waits for every queue of the current context. It does not start pending expressions.
---```lua
---local start = cl.clock()
---cl.ones(1000):eval()
---cl.sync()
---print(cl.clock() - start)
---```
function cl.sync() end

---Waits for every queue of the context.
---```lua
---cl.current():finish()
---```
function Context:finish() end

---Gives the pool's unused memory back to the driver.
---```lua
---cl.current():trim()
---print(cl.stats().pooled_bytes)
---```
function Context:trim() end

---Drops this handle. The context lasts while it is current, or anything made in it remains.
---```lua
---local context = cl.context(1)
---local a = cl.array({1, 2}, {context = context})
---context:free()
---a  --> {1, 2}
---```
function Context:free() end

---Changes settings, in the contexts that exist too: `device`, `cache_dir` (or `off`), `memory_limit` (bytes, or as in
---`512M`; 0 for what the device has), `eager`, `float` (`float64` takes the place of every default of `float32`),
---`fast_math`, `tuning` (`cpu`, `gpu`, `auto`), `fft` (`clfft`, `vkfft`, `auto`). Each starts from its environment
---variable, such as `CLUA_DEVICE`.
---```lua
---cl.configure {float = "float64"}
---cl.zeros(3).dtype  --> float64
---cl.configure {float = "float32"}
---```
---@param settings table
function cl.configure(settings) end

---The counters of the current context: `launches`, `copied_bytes` (within the device), `programs`, `compiles` (those
---not found on disk), `live_bytes`, `pooled_bytes`, and `peak_bytes` (the most that were live).
---```lua
---local before = cl.stats().launches
---local a = (cl.array {1, 2, 3} * 2 + 1):eval()
---cl.stats().launches - before  --> 1
---```
---@return table<string, integer>
function cl.stats() end

---Wall time in seconds since some moment in the past. It never goes back, and does not wait for the device.
---```lua
---local start = cl.clock()
---print(cl.ones(1000):sum(), cl.clock() - start)
---```
---@return number
function cl.clock() end

---The median seconds of a call of `f`, with the arrays and events that it returns evaluated and awaited. After one
---call to warm up, it makes 5 to 1000 more, stopping at 0.2 seconds.
---```lua
---local a = cl.ones(1000):eval()
---print(cl.timeit(function() return a * 2 + 1 end))
---```
---@param f function
---@return number
function cl.timeit(f) end
