/* Plans and launches the kernels of kernels/skeletons/sort_*.cl: one kernel for short rows, else a radix
 * sort. */
#include "ops/sort.h"

#include "base/embedded.h"
#include "base/integers.h"
#include "base/text.h"
#include "exec/cache.h"
#include "exec/read.h"
#include "runtime/task.h"
#include "runtime/transfer.h"

enum {
    CPU_SHORT_ROW = 128,
    CPU_CHUNK = 1 << 15, /* the fewest elements that are worth a work-item */
    CPU_WIDE_DIGIT = 11, /* saves passes, once a row is long enough to pay for the larger tables */
    GPU_SHORT_ROW = 2048,
    GPU_GROUP = 256,
    GPU_TABLES = (16 << 10) + 256, /* bytes of local memory beside the tile and two places a work-item */
    SWEEP_LIMIT = 1 << 30,
};

/* The twin of `Pass` in kernels/skeletons/sort_key.cl. */
typedef struct {
    cl_ulong start, rows, length, chunks, chunk_length, flip;
    cl_uint number, passes, digit_bits;
} pass;

/* The kernels' buffer parameters, in order. */
enum { KEYS, PLACES, TO_KEYS, TO_PLACES, COUNTS, BUFFERS };

typedef struct {
    clua_context *context;
    clua_device_profile profile;
    bool with_places, for_cpu, ptx, sweeps;
    size_t key_size, place_size, tile;
    clua_text preamble;
    pass pass;
    clua_block *buffers[BUFFERS];     /* borrowed, for the next launch */
    clua_block *scratch[BUFFERS - 1]; /* owned */
    size_t scratch_count;
} sorter;

static uint64_t smaller(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static const char *unsigned_type(size_t size) {
    return clua_dtypes[clua_dtype_find(CLUA_KIND_UNSIGNED, size)].stored;
}

static const char *bits_of_infinity(clua_dtype dtype) {
    switch (dtype) {
    case CLUA_FLOAT16: return "0x7c00u";
    case CLUA_FLOAT32: return "0x7f800000u";
    case CLUA_FLOAT64: return "0x7ff0000000000000ul";
    default: return "0";
    }
}

/* The largest tile that local memory holds and registers keep up with, or 0 if the GPU shape cannot run. */
static size_t choose_tile(const sorter *sort) {
    const clua_device_profile *device = &sort->profile;
    if (device->max_group_size < GPU_GROUP || device->local_memory < 32 << 10) return 0;
    size_t room = (size_t)device->local_memory - GPU_TABLES - 2 * GPU_GROUP * sort->place_size;
    size_t element = sort->key_size + (sort->with_places ? sort->place_size : 0);
    return GPU_GROUP * smaller(room / element / GPU_GROUP, sort->ptx ? 24 : 16);
}

static bool write_preamble(sorter *sort, clua_dtype dtype, clua_error *error) {
    clua_text *text = &sort->preamble;
    clua_text_format(text,
                     "typedef %s Key;\ntypedef %s Place;\n#define INFINITE %s\n#define WITH_PLACES %d\n",
                     unsigned_type(sort->key_size), unsigned_type(sort->place_size), bits_of_infinity(dtype),
                     sort->with_places);
    clua_text_add(text, clua_embedded_find("kernels/skeletons/sort_key.cl"));
    if (sort->for_cpu) {
        clua_text_format(text, "#define SHORT_ROW %d\n#define MAX_DIGITS %d\n", CPU_SHORT_ROW,
                         1 << CPU_WIDE_DIGIT);
    } else {
        clua_text_format(text, "#define SHORT_ROW %d\n#define ITEMS %zu\n#define PTX %d\n#define SWEEPS %d\n",
                         GPU_SHORT_ROW, sort->tile / GPU_GROUP, sort->ptx, sort->sweeps);
        clua_text_add(text, clua_embedded_find("kernels/skeletons/teams.cl"));
    }
    return clua_text_check(text, error);
}

static bool launch(sorter *sort, const char *name, uint64_t groups, clua_error *error) {
    const char *file = sort->for_cpu ? "kernels/skeletons/sort_cpu.cl" : "kernels/skeletons/sort_gpu.cl";
    const clua_built *built = clua_kernel_fetch(sort->context, file, sort->preamble.data, name, error);
    size_t group = sort->for_cpu ? 1 : GPU_GROUP;
    if (!built || !clua_context_admit(sort->context, built->needs, group, error)) return false;
    cl_kernel kernel = built->handle;
    clua_last_use *uses[BUFFERS];
    clua_launch launch = {.kernel = kernel,
                          .dimensions = 1,
                          .global = {groups * group},
                          .group = {group},
                          .uses = uses,
                          .name = name,
                          .work = clua_throttle_kind(0, sort->pass.rows * sort->pass.length)};
    cl_int status = clSetKernelArg(kernel, BUFFERS, sizeof sort->pass, &sort->pass);
    for (cl_uint k = 0; k < BUFFERS && status == CL_SUCCESS; k++) {
        clua_block *block = sort->buffers[k];
        status = clSetKernelArg(kernel, k, sizeof(cl_mem), block ? &block->memory : NULL);
        if (block) uses[launch.use_count++] = &block->last_use;
    }
    return clua_status_check(status, "clSetKernelArg", error) &&
           clua_queue_launch(sort->context, &launch, error);
}

static bool borrow_scratch(sorter *sort, size_t size, clua_block **block, clua_error *error) {
    *block = clua_block_allocate(sort->context, size, error);
    if (*block) sort->scratch[sort->scratch_count++] = *block;
    return *block != NULL;
}

static bool sort_short_rows(sorter *sort, clua_block *result, clua_error *error) {
    pass *pass = &sort->pass;
    uint64_t width = 1;
    while (width < pass->length) width *= 2;
    pass->passes = 1;
    pass->chunk_length = (sort->for_cpu ? CPU_CHUNK : GPU_SHORT_ROW) / width;
    sort->buffers[sort->with_places ? TO_PLACES : TO_KEYS] = result;
    return launch(sort, "sort_short_rows", clua_divide_up(pass->rows, pass->chunk_length), error);
}

/* Shares out each row in whole tiles, among enough chunks to give every compute unit several. A chunk's
 * counts must fit in 32 bits. */
static void choose_chunks(sorter *sort, unsigned for_each_unit) {
    pass *pass = &sort->pass;
    uint64_t wanted =
        clua_divide_up((uint64_t)for_each_unit * sort->context->device.compute_units, pass->rows);
    uint64_t tiles = clua_divide_up(clua_divide_up(pass->length, sort->tile), wanted);
    pass->chunk_length = smaller(tiles, INT32_MAX / sort->tile) * sort->tile;
    pass->chunks = clua_divide_up(pass->length, pass->chunk_length);
}

/* Counts every digit of every row, and leaves the rows shared out a tile to a chunk. */
static bool prepare_sweeps(sorter *sort, clua_error *error) {
    pass *pass = &sort->pass;
    uint64_t tiles = clua_divide_up(pass->length, sort->tile);
    size_t size = pass->rows * (pass->passes + tiles) * sizeof(cl_uint) << pass->digit_bits;
    choose_chunks(sort, 16);
    if (!borrow_scratch(sort, size, &sort->buffers[COUNTS], error) ||
        !clua_block_clear(sort->buffers[COUNTS], size, error) ||
        !launch(sort, "sort_count_all", pass->rows * pass->chunks, error))
        return false;
    pass->chunks = tiles;
    pass->chunk_length = sort->tile;
    return true;
}

/* On a CPU, a row of one chunk is counted by the work-item that scatters it. */
static bool prepare_counts(sorter *sort, clua_error *error) {
    pass *pass = &sort->pass;
    choose_chunks(sort, 4);
    if (sort->for_cpu && pass->chunks == 1) return true;
    size_t size = pass->rows * pass->chunks * sizeof(cl_uint) << pass->digit_bits;
    return borrow_scratch(sort, size, &sort->buffers[COUNTS], error);
}

/* Passes write to the two sides in turn, and the last to side 0, which is the result. */
typedef struct {
    clua_block *keys, *places;
} side;

static bool prepare_sides(sorter *sort, clua_block *result, side sides[2], clua_error *error) {
    size_t size = sort->pass.rows * sort->pass.length;
    unsigned passes = sort->pass.passes;
    *(sort->with_places ? &sides[0].places : &sides[0].keys) = result;
    if (passes == 1) return true;
    if (!borrow_scratch(sort, size * sort->key_size, &sides[1].keys, error)) return false;
    if (!sort->with_places) return true;
    return borrow_scratch(sort, size * sort->place_size, &sides[1].places, error) &&
           (passes == 2 || borrow_scratch(sort, size * sort->key_size, &sides[0].keys, error));
}

static bool run_pass(sorter *sort, bool sweeps, clua_error *error) {
    uint64_t groups = sort->pass.rows * sort->pass.chunks;
    if (sweeps) return launch(sort, "sort_sweep", groups, error);
    if (sort->buffers[COUNTS] && !launch(sort, "sort_count", groups, error)) return false;
    return launch(sort, "sort_scatter", groups, error);
}

static bool sort_long_rows(sorter *sort, clua_block *result, clua_error *error) {
    pass *pass = &sort->pass;
    bool sweeps = sort->sweeps && pass->length < SWEEP_LIMIT;
    bool wide = sort->for_cpu && sort->key_size >= 4 && pass->length >= CPU_CHUNK;
    pass->digit_bits = wide ? CPU_WIDE_DIGIT : 8;
    pass->passes = clua_divide_up(8 * sort->key_size, pass->digit_bits);
    side sides[2] = {0};
    if (!prepare_sides(sort, result, sides, error) ||
        !(sweeps ? prepare_sweeps : prepare_counts)(sort, error))
        return false;
    for (; pass->number < pass->passes; pass->number++) {
        side to = sides[(pass->passes - 1 - pass->number) % 2];
        sort->buffers[TO_KEYS] = to.keys;
        sort->buffers[TO_PLACES] = to.places;
        if (!run_pass(sort, sweeps, error)) return false;
        sort->buffers[KEYS] = to.keys;
        sort->buffers[PLACES] = to.places;
        pass->start = 0;
    }
    return true;
}

typedef struct {
    clua_dtype dtype;
    clua_layout layout; /* contiguous */
    bool descending, with_places;
} request;

static sorter plan(const request *rows, clua_block *keys) {
    const clua_shape *shape = &rows->layout.shape;
    const clua_dtype_info *dtype = &clua_dtypes[rows->dtype];
    uint64_t length = shape->lengths[shape->ndim - 1];
    uint64_t sign = dtype->kind == CLUA_KIND_SIGNED ? UINT64_C(1) << (8 * dtype->size - 1) : 0;
    sorter sort = {
        .context = keys->context,
        .with_places = rows->with_places,
        .key_size = dtype->size,
        .place_size = length <= UINT32_MAX ? 4 : 8,
        .pass = {.start = rows->layout.offset,
                 .rows = clua_shape_size(shape) / length,
                 .length = length,
                 .flip = rows->descending ? ~sign : sign},
        .buffers = {[KEYS] = keys},
    };
    sort.profile = clua_context_profile(sort.context);
    sort.ptx = sort.profile.inline_ptx && sort.place_size == 4;
    sort.tile = sort.profile.cpu_shapes ? 0 : choose_tile(&sort);
    sort.for_cpu = sort.tile == 0;
    sort.sweeps = !sort.for_cpu && sort.ptx && sort.profile.ptx_orders_memory;
    if (sort.for_cpu) sort.tile = CPU_CHUNK;
    return sort;
}

static bool sort_rows(const request *rows, clua_block *const *blocks, clua_error *error) {
    sorter sort = plan(rows, blocks[1]);
    bool short_rows = sort.pass.length <= (sort.for_cpu ? CPU_SHORT_ROW : GPU_SHORT_ROW);
    bool done = write_preamble(&sort, rows->dtype, error) &&
                (short_rows ? sort_short_rows : sort_long_rows)(&sort, blocks[0], error);
    for (size_t k = 0; k < sort.scratch_count; k++) clua_block_release(sort.scratch[k]);
    clua_text_free(&sort.preamble);
    return done;
}

/* The blocks are the result and the keys. A replay cannot be repeated, so this plans again by itself when a
 * kernel turns out not to fit. */
static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    const clua_context *context = blocks[0]->context;
    for (int halvings = -1; halvings < context->group_halvings + context->local_halvings;) {
        halvings = context->group_halvings + context->local_halvings;
        if (sort_rows(details, blocks, error)) return true;
    }
    return false;
}

static bool sort_into(const clua_array *array, bool descending, bool with_places, clua_block *result,
                      clua_error *error) {
    clua_array rows;
    if (!clua_array_contiguous(array, &rows, error)) return false;
    request wanted = {rows.dtype, rows.layout, descending, with_places};
    clua_block *blocks[] = {result, rows.storage->block};
    bool done = clua_task_perform(result->context,
                                  &(clua_task){run, &wanted, sizeof wanted, blocks, .count = 2}, error);
    clua_array_release(&rows);
    return done;
}

bool clua_array_sort(const clua_array *array, bool descending, bool with_places, clua_array *result,
                     clua_error *error) {
    const clua_shape *shape = &array->layout.shape;
    if (shape->ndim == 0) return clua_fail(error, "an array of shape () has no axis to sort along");
    if (clua_dtypes[array->dtype].kind == CLUA_KIND_COMPLEX)
        return clua_fail(error, "%s values have no order", clua_dtypes[array->dtype].name);
    clua_array sorted;
    if (!clua_array_empty(clua_array_context(array), with_places ? CLUA_INT64 : array->dtype, shape, &sorted,
                          error))
        return false;
    if (clua_shape_size(shape) > 0 &&
        !sort_into(array, descending, with_places, sorted.storage->block, error)) {
        clua_array_release(&sorted);
        return false;
    }
    *result = sorted;
    return true;
}
