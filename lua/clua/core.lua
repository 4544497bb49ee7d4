---@meta clua.core
-- What the C bindings give to lua/clua/ alone. This file only declares it.

---@class clua.core
---@field methods table<string, table<string, function>> the methods of each userdata type, by its name
---@field fields table<string, table<string, function>> the same for the getters of its fields
---@field dtypes table<string, clua.core.DtypeInfo>
---@field ops table<string, fun(...: any): clua.Array> elementwise operations with no public name: real, imag
local core = {}

---@class clua.core.DtypeInfo
---@field kind "bool"|"unsigned"|"signed"|"float"|"complex"
---@field size integer
---@field stored string its OpenCL C type in memory; float16 is ushort
---@field computed string its OpenCL C type in arithmetic; float16 is float
---@field real string the dtype of a complex number's parts, else the dtype itself

---Puts `body` behind the wrapper that all public functions share.
---@generic F: function
---@param name string
---@param body F
---@return F
function core.wrap(name, body) end

---@param message string
function core.raise(message) end

---A short account of a value, for a message.
---@param value any
---@return string
function core.describe(value) end

---The text of a file in kernels/, lua/ or cli/, by its path from the project's root.
---@param path string
---@return string
function core.embedded(path) end

---The paths of those files that begin with `prefix`, in order.
---@param prefix string
---@return string[]
function core.embedded_paths(prefix) end

---The size of the terminal that the stream goes to, or nothing for a file or a pipe.
---@param stream "stdout"|"stderr"
---@return integer? columns
---@return integer? rows
---@return integer? color_bits 0, 8 or 24
function core.terminal(stream) end

---Writing to "stderr" flushes "stdout" first.
---@param stream "stdout"|"stderr"
---@param text string
function core.write(stream, text) end

---Saves what a gnuplot script draws. The script finds the data in /dev/stdin.
---@param path string
---@param script string
---@param data string
function core.gnuplot(path, script, data) end

---@param width integer
---@param height integer
---@param title string
---@return clua.Window
function core.open_window(width, height, title) end

---Takes in the window's events, and gives its size in pixels, or nothing once it has been closed.
---@param window clua.Window
---@return integer? width
---@return integer? height
function core.attend_window(window) end

---Draws on the screen, or with `reads` gives the bytes of what that would show, as src/display/window.h describes.
---@param window clua.Window
---@param scene table the fields of a clua_scene, with strings for its pointers
---@param reads? boolean
---@return string
function core.draw_window(window, scene, reads) end

---Checks an integer or a list of up to 8, and returns a new list.
---@param value any
---@param what string
---@return integer[]
function core.integers(value, what) end

---Checks a shape, and returns a new list.
---@param value any
---@return integer[]
function core.shape(value) end

---Checks a dtype's name.
---@param name any
---@return clua.core.DtypeInfo
function core.dtype(name) end

---The dtype that arrays, dtype names and Lua numbers promote to.
---@param ... clua.Array|string|number|boolean|clua.Complex
---@return string
function core.promote(...) end

---The shape that the arrays broadcast to.
---@param ... clua.Array
---@return integer[]
function core.broadcast_shape(...) end

---Any view of the array's memory. Strides and offset are in elements of the view's dtype, from the start of the
---memory. It is read-only if `a` is, or if it repeats elements.
---@param a clua.Array
---@param shape integer[]
---@param strides integer[]
---@param offset integer
---@param dtype? string
---@return clua.Array
function core.restride(a, shape, strides, offset, dtype) end

---A pending array whose position 0 along each axis shows position `firsts` of `a`, from 0.
---@param a clua.Array not empty
---@param shape integer[]
---@param firsts integer[]
---@param mode "constant"|"edge"|"reflect"|"symmetric"|"wrap" what lies beyond the ends of `a`
---@param around? clua.Array for "constant": one element, or the result's shape, in the dtype of `a`
---@return clua.Array
function core.window(a, shape, firsts, mode, around) end

---A pending array of up to 64 pieces in a row along the axis. They have one dtype, and each has the elements of a
---section of the result.
---@param shape integer[] of the result
---@param axis integer
---@param ... clua.Array
---@return clua.Array
function core.join(shape, axis, ...) end

---A pending array of the elements of `a` at row-major positions, from 0, which must all be inside it.
---@param a clua.Array
---@param positions clua.Array int64
---@return clua.Array
function core.gather(a, positions) end

---Whether the array's elements are still to be computed.
---@param a clua.Array
---@return boolean
function core.is_pending(a) end

---Whether kernels take their CPU shape in that context.
---@param context clua.Context
---@return boolean
function core.has_cpu_shapes(context) end

---A pending int64 array of `offset` plus the sum of stride times position (from 0) over the axes. By default each
---element is its own row-major position, from 0.
---@param context clua.Context
---@param shape integer[]
---@param strides? integer[]
---@param offset? integer
---@return clua.Array
function core.index(context, shape, strides, offset) end

---@alias clua.core.Multiplier "tiles"|"openblas"|"clblast"

---Whether its library is installed.
---@param multiplier clua.core.Multiplier
---@return boolean
function core.has_multiplier(multiplier) end

---As src/ops/matmul.h describes it. CLBlast sizes its groups by the device's limit, and gives nothing where a kernel's
---own is lower.
---@param a clua.Array
---@param b clua.Array
---@param multiplier clua.core.Multiplier
---@return clua.Array?
function core.matmul(a, b, multiplier) end

---One of the routines of src/ops/lapack/routines.c, as src/ops/lapack.h describes it.
---@param routine string
---@param options {lower?: boolean, unit?: boolean, rcond?: number}
---@param ... clua.Array
function core.lapack(routine, options, ...) end

---Whether LAPACK can be loaded.
---@return boolean
function core.has_lapack() end

---The Fourier transform along one axis, as clua.fft.dft describes it; or nil, and what the engine needs instead.
---@param a clua.Array
---@param kind clua.dft.Kind
---@param axis integer
---@param n integer
---@param expendable? boolean the result may take over the memory of `a`
---@return clua.Array?
---@return "complex"|"rows"|"small_factors"|"shorter"|nil
function core.fft(a, kind, axis, n, expendable) end

---OpenCL C for generated kernels. Equal texts are the same snippet to the kernel cache, and appear in a kernel
---once. Snippets of one kernel share a name space, so a template's names should carry its types.
---@class clua.core.Snippet

---@class clua.core.SnippetSpec
---@field source string may include <clua/...> headers, and use what kernels/lib/faults.cl defines
---@field name string the function to call; for a fold, its label in a profile
---@field needs? clua.core.Snippet a snippet to put before it
---@field cost? integer of one call, in additions; 16 by default
---@field faults? boolean the function's first parameter is `global Fault *`, for `report_index(fault, index, length)`
---@field item_size? integer for a fold: sizeof(Item)
---@field commutes? boolean for a fold: items may be combined in any order
---@field exact? boolean for a fold: the grouping does not change the bits of the result

---A function, or a fold. A fold's source defines
---
---    typedef ... Item;
---    Item neutral(void);            // only ever the left operand, unless the fold commutes
---    Item combine(Item a, Item b);  // associative; `a` comes first
---    Item lift(...);                // from one element of each operand
---    ... finish(Item item);         // the result, in its dtype's type in arithmetic
---@param spec clua.core.SnippetSpec
---@return clua.core.Snippet
function core.snippet(spec) end

---An operand of a snippet:
--- - an array broadcasts with the others, fuses, and arrives an element at a time in its type in arithmetic;
--- - `{value = v, dtype = d}` is a kernel argument; a bare integer is int64, a float float32, a boolean bool;
--- - `{read = a}` arrives as `global const T *`, T being the type in memory, pointing at the first element. The
---   function sees `a` as contiguous, with the values it has now;
--- - `{write = a}` arrives as `global T *`. `a` must be contiguous. It is not allowed in `core.call`.
---@alias clua.core.Operand clua.Array|number|boolean|table<string, any>

---A pending array of `snippet(operands...)`. At least one operand is an array, and there are at most 64.
---@param snippet clua.core.Snippet
---@param dtype string what it returns
---@param ... clua.core.Operand
---@return clua.Array
function core.call(snippet, dtype, ...) end

---Calls a void function for every element, now and in no particular order.
---@param snippet clua.core.Snippet
---@param ... clua.core.Operand
function core.run(snippet, ...) end

---A pending fold of `lift(operands...)` over the axes, which keep length 1. With a nil dtype it runs now, and the
---result is the items themselves, as a 1-D uint8 array.
---@param fold clua.core.Snippet
---@param dtype string? what `finish` returns
---@param axes integer[] distinct, from 1
---@param ... clua.core.Operand
---@return clua.Array
function core.reduce(fold, dtype, axes, ...) end

---The pending running fold of `lift(operands...)` along one axis.
---@param fold clua.core.Snippet
---@param dtype string what `finish` returns
---@param axis integer
---@param exclusive boolean
---@param ... clua.core.Operand
---@return clua.Array
function core.scan(fold, dtype, axis, exclusive, ...) end

---Scans `lift(inputs...)` over all elements in row-major order, and for each calls the void function
---`sink(Item item, Item previous, outputs...)`, whose source comes after the fold's. The arrays of both lists
---broadcast together. `lift` may be called twice for an element.
---@param fold clua.core.Snippet
---@param inputs clua.core.Operand[]
---@param sink clua.core.Snippet
---@param outputs clua.core.Operand[]
function core.scan_into(fold, inputs, sink, outputs) end

---An argument of a kernel of kernels/algorithms/:
--- - a number is as for a snippet, so a bare integer is a `long`;
--- - a string is a struct's bytes, of which a launch may have 512;
--- - `{read = a}` arrives as `global const T *`, at contiguous elements that start a block, copied if need be;
--- - `{write = a}` arrives as `global T *`, which may also be read. `a` must be such an array already;
--- - an array arrives as two parameters, its whole memory and a `long` offset, and `{update = a}` as the same, to be
---   written. Pass whichever of its strides the kernel needs.
---@alias clua.core.Argument clua.core.Operand|string

---Launches a kernel, as clua.base.kernels describes it. It takes up to 32 arguments.
---@param files string
---@param holes string
---@param name string
---@param groups integer|integer[]
---@param group integer|integer[]
---@param ... clua.core.Argument
function core.launch(files, holes, name, groups, group, ...) end

---The facts of src/runtime/device_profile.h.
---@class clua.core.Profile
---@field is_cpu boolean
---@field cpu_shapes boolean
---@field fast_math boolean
---@field inline_ptx boolean
---@field ptx_adds_doubles boolean
---@field has_long_atomics boolean
---@field matrix_units integer
---@field lanes integer
---@field compute_units integer
---@field max_group_size integer
---@field local_memory integer
---@field memory integer

---@param context clua.Context
---@return clua.core.Profile
function core.profile(context) end

---One of OpenCL C's types.
---@class clua.core.CType
---@field name string a built-in type's own name; empty for a struct
---@field size integer 0 if it has none
---@field dtype? string of a scalar, or of each number of a vector
---@field lanes? integer how many numbers

---@param name string
---@return clua.core.CType? # nil unless the name is a built-in type's
function core.ctype(name) end

---Checks a value as a launch does, and returns its bytes.
---@param type clua.core.CType
---@param value any
---@param what string
---@return string
function core.pack(type, value, what) end

---A number, or a vector as a list.
---@param type clua.core.CType
---@param bytes string
---@param offset integer from 0
---@return any
function core.unpack(type, bytes, offset) end

---Checks that the value is an array or a buffer.
---@param value any
---@param what string
---@return clua.Context
function core.context_of(value, what) end

---Checks an array or a buffer for a pointer to the type, as a launch does.
---@param type clua.core.CType
---@param value any
---@param written boolean
---@param what string
---@param context clua.Context
---@return integer count of values of the type
---@return boolean addressable whether it is contiguous and aligned for the type
function core.pointee(type, value, written, what, context) end

---@param context clua.Context
---@param prologue string goes before the source, without moving its line numbers
---@param text string? nil to read the file at `name`
---@param name string
---@param options string
---@param folders string[] where headers are
---@return clua.Program
function core.program(context, prologue, text, name, options, folders) end

---@class clua.core.Declaration
---@field name string
---@field type string without qualifiers; for a pointer, what it points at
---@field pointer boolean
---@field const boolean

---@param text string such as "float *out, int k"
---@return clua.core.Declaration[]
function core.parse_parameters(text) end

---The last function that the text defines.
---@param text string
---@return clua.core.Declaration result under the function's name
---@return clua.core.Declaration[] parameters
function core.parse_function(text) end

---The names at file scope, separated by spaces.
---@param text string
---@return string declared
---@return string macros
function core.list_names(text) end

---"at_i" means that the name only occurs as the value `name[i]`.
---@alias clua.core.Usage "unused"|"at_i"|"freely"

---@param text string
---@param name string
---@return clua.core.Usage
function core.find_usage(text, name) end

---The text with the subscript of each `name[i]` turned into blanks.
---@param text string
---@param name string
---@return string
function core.blank_subscripts(text, name) end

---SHA-256, in hexadecimal.
---@param text string
---@return string
function core.digest(text) end

---A table key for what the context's compiler has said. It is the same for every context of one device, and keeps none
---of them alive.
---@param context clua.Context
---@return lightuserdata
function core.compiler_of(context) end

---Compiles the source, and asks the compiler about the types with those names.
---@param context clua.Context
---@param source string
---@param names string[]
---@return clua.core.CType[]?
---@return string? problem
function core.probe(context, source, names) end

---Sorts a real array stably along its last axis, now.
---@param a clua.Array
---@param descending boolean
---@param with_places boolean gives the elements' indices in place of the elements
---@return clua.Array
function core.sort(a, descending, with_places) end

---The values where the mask is true, in row-major order, now.
---@param count clua.core.Snippet from kernels/lib/pick/count.cl
---@param choice clua.core.Snippet from kernels/lib/pick/choice.cl
---@param mask clua.Array
---@param values clua.Array of the same shape
---@return clua.Array
function core.select(count, choice, mask, values) end

---Adds up the values by their keys from 0 into private tables, now. Keys outside the bins are skipped.
---@param fold clua.core.Snippet from kernels/lib/pick/run_sum.cl
---@param dtype "uint32"|"uint64"|"float32"|"float64" of its sums
---@param bins integer below 2^31
---@param keys clua.Array int32
---@param values clua.Array
---@return clua.Array # (tables, bins)
function core.tally(fold, dtype, bins, keys, values) end

---Makes this state choose among equal devices by its place among the MPI ranks on this machine.
---@param rank integer from 0
function core.set_local_rank(rank) end

---@param snippet clua.core.Snippet
---@return string
function core.snippet_name(snippet) end

---Whether an element that is indexed, and a list of arrays, go to clua.functions.tracing.
---@param on boolean
function core.set_tracing(on) end

---Has `interceptor(name, call, ...)` run in place of each C function but those that are exempt. With nil, none does.
---@param interceptor? function
---@param exempt table<string, true> by name
function core.intercept(interceptor, exempt) end

---@param a clua.Array
---@return integer serial which only arrays of the same storage have
---@return integer writes how many that storage has had
---@return integer bytes of the storage
function core.identity(a) end

---The same view again. With `is_number` it stands for a Lua number: it takes the precision of the arrays beside it, and
---operators on such arrays give another.
---@param a clua.Array
---@param is_number? boolean
---@return clua.Array
function core.alias(a, is_number) end

---@param a clua.Array
---@return boolean
function core.is_number(a) end

---All that a recording depends on, of a call's arguments and the settings. Nothing if the setting is eager.
---@param fixed? table<integer, true> storages whose arrays are part of the key, as captured ones are of the function
---@param ... any
---@return string? key
---@return clua.Array[] arrays those that a recording takes as arguments, each once
---@return table[]? tables each once
---@return any[]? objects those that the key names by their address
function core.signature(fixed, ...) end

---@class clua.core.Recording
---@field free fun(self: clua.core.Recording)

---@return clua.core.Recording
function core.recording() end

---From now until `stop_recording`, device work is recorded and not run.
---@param recording clua.core.Recording
---@param arguments clua.Array[]
---@return clua.Array[] proxies that stand for them
function core.start_recording(recording, arguments) end

---@param recording clua.core.Recording
---@param results clua.Array[]
function core.finish_recording(recording, results) end

---While a recording is paused, work runs at once. It may read only arrays from before the recording.
---@param recording clua.core.Recording
---@param pauses boolean true and false in turn
function core.pause_recording(recording, pauses) end

---@param recording clua.core.Recording
function core.stop_recording(recording) end

---@param recording clua.core.Recording
---@param arguments clua.Array[]
---@return clua.Array[]? results
---@return integer shared without results: an argument that shares memory in a way that was not recorded
function core.replay(recording, arguments) end

---@class clua.core.File: userdata

---Owns what reading or writing a file holds, until it is closed.
---@param path any
---@return clua.core.File
function core.file(path) end

---Opens the file for reading into that context.
---@param file clua.core.File
---@param context clua.Context
---@param is_text boolean makes it a table, whatever its bytes
---@return string module of clua.io.formats
---@return string extension
function core.format_of_content(file, context, is_text) end

---Reads an open file from its start. The header holds Lua numbers, never arrays.
---@param file clua.core.File
---@param options clua.io.Dataset
---@param dtype? string to convert numbers to
---@param only? string the one member to convert
---@return any value
---@return any header
function core.read_file(file, options, dtype, only) end

---@param file clua.core.File
---@return string module of clua.io.formats
---@return string extension
function core.format_of_path(file) end

---Writes a file in the format of its path.
---@param file clua.core.File
---@param dataset clua.io.Dataset
function core.write_file(file, dataset) end

---An array like `first` that stands for a loop's state in any turn.
---@param first clua.Array
---@param number integer
---@return clua.Array
function core.loop_state(first, number) end

---Begins or ends a step in the context of `first`, during which earlier arrays cannot be written.
---@param first clua.Array
---@param begins boolean
function core.loop_step(first, begins) end

---Runs a loop, whose `nexts` and `active` are expressions in its states, and writes the last states to `results`.
---@param firsts clua.Array[] of one shape
---@param nexts clua.Array[]
---@param active clua.Array
---@param times integer
---@param results clua.Array[]
function core.loop(firsts, nexts, active, times, results) end

return core
