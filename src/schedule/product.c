/* The shapes of matrix products. bench/calls/products.lua has the cases that chose these numbers. */
#include "base/integers.h"
#include "schedule/planner.h"

enum {
    LEAST_SIDE = 16,
    LARGEST_SIDE = 128,
    WARP = 32,
    CHUNK_BYTES = 16,
    LARGEST_LOCAL = 48 << 10,
    SHALLOW = 128,
    LEAST_PART = 256,
    ACCURATE_PART = 4096, /* a longer one is cut if its results are few beside its operands */
    PART_GRAIN = 64,      /* which every tile's depth divides */
    LONG_EPILOGUE = 24,
};

/* Tiles */

static int count_planes(const clua_device_profile *profile, clua_dtype dtype) {
    if (!profile->matrix_units || dtype == CLUA_FLOAT64) return 0;
    return dtype == CLUA_FLOAT16 ? 1 : profile->fast_math ? 2 : 3;
}

/* The least that covers the length, or the larger of two unless it would be a fifth idle. */
static int choose_side(int64_t length) {
    int side = LEAST_SIDE;
    while (side < length && side < LARGEST_SIDE) side *= 2;
    bool is_idle = 4 * clua_round_up(length, side) > 5 * clua_round_up(length, side / 2);
    return side == LARGEST_SIDE && is_idle ? side / 2 : side;
}

static int64_t count_tiles(const clua_product *product, const clua_tiling *tiling) {
    return product->count * clua_divide_up(product->rows, tiling->rows) *
           clua_divide_up(product->columns, tiling->columns);
}

static int count_items(const clua_tiling *tiling) {
    return WARP * (tiling->rows / tiling->patch_rows) * (tiling->columns / tiling->patch_columns);
}

/* At least what the kernel declares. */
static int64_t local_bytes(const clua_tiling *tiling, clua_dtype dtype) {
    enum { PADDING = 4, BAND_ROWS = 16, BAND_PADDING = 8 };
    int64_t size = dtype == CLUA_FLOAT64 ? 8 : 4;
    int64_t sides = tiling->rows + tiling->columns * tiling->right_stages;
    int64_t slabs =
        sides * (tiling->planes ? tiling->depth * 2 * tiling->planes : (tiling->depth + PADDING) * size);
    int64_t bands = size * count_items(tiling) / WARP * BAND_ROWS * (tiling->patch_columns + BAND_PADDING);
    return slabs > bands ? slabs : bands;
}

static bool fits(const clua_device_profile *profile, const clua_tiling *tiling, clua_dtype dtype) {
    int64_t bytes = local_bytes(tiling, dtype);
    return count_items(tiling) <= profile->max_group_size && bytes < profile->local_memory &&
           bytes < LARGEST_LOCAL;
}

/* Chooses the rest for the tile's sides. The largest patches read least, but few of their groups run at once,
 * so a shallow product would wait for its loads. */
static void complete(clua_tiling *tiling, const clua_product *product, clua_dtype dtype) {
    int area = tiling->rows * tiling->columns, largest = LARGEST_SIDE * LARGEST_SIDE;
    bool is_large = area >= largest / 2 && tiling->rows >= 64, is_halves = tiling->planes > 0;
    tiling->patch_rows = is_large ? 64 : tiling->rows < 32 ? tiling->rows : 32;
    tiling->patch_columns = area == largest && is_halves ? 64 : tiling->columns < 32 ? tiling->columns : 32;
    bool is_thin = tiling->rows == LEAST_SIDE || tiling->columns == LEAST_SIDE;
    tiling->depth = dtype == CLUA_FLOAT16 ? 64 : is_thin && dtype == CLUA_FLOAT32 ? 32 : 16;
    while (tiling->depth > 16 && tiling->depth / 2 >= product->depth) tiling->depth /= 2;
    tiling->right_stages = dtype == CLUA_FLOAT64 && tiling->rows == LARGEST_SIDE ? 2 : 1;
}

static void halve(clua_tiling *tiling) {
    *(tiling->rows > tiling->columns ? &tiling->rows : &tiling->columns) /= 2;
}

static clua_tiling choose_tiling(const clua_device_profile *profile, clua_dtype dtype,
                                 const clua_product *product) {
    clua_tiling tiling = {choose_side(product->rows), choose_side(product->columns),
                          .planes = count_planes(profile, dtype)};
    bool is_largest = tiling.rows == LARGEST_SIDE && tiling.columns == LARGEST_SIDE;
    if (is_largest && (product->depth <= SHALLOW || dtype == CLUA_FLOAT64)) halve(&tiling);
    int64_t parts = clua_clamp(product->depth / (4 * LEAST_PART), 1, profile->compute_units);
    for (;; halve(&tiling)) {
        complete(&tiling, product, dtype);
        bool fills = count_tiles(product, &tiling) * parts >= profile->compute_units * 3 / 4;
        int area = tiling.rows * tiling.columns;
        if (area == LEAST_SIDE * LEAST_SIDE || (fits(profile, &tiling, dtype) && (fills || area <= 2048)))
            break;
    }
    return tiling;
}

/* Parts */

int64_t clua_product_part(const clua_device_profile *profile, clua_dtype dtype, const clua_product *product) {
    enum { ITEMS_PER_UNIT = 256, THIN_ITEMS_PER_UNIT = 512 };
    clua_tiling tiling = choose_tiling(profile, dtype, product);
    int64_t tiles = count_tiles(product, &tiling);
    int64_t at_once = profile->compute_units *
                      (tiling.patch_rows == 64 ? ITEMS_PER_UNIT : THIN_ITEMS_PER_UNIT) / count_items(&tiling);
    int64_t shorter = product->rows < product->columns ? product->rows : product->columns;
    int64_t parts = clua_divide_up(product->depth, clua_clamp(32 * shorter, ACCURATE_PART, INT32_MAX));
    if (parts > 1 || 2 * tiles <= at_once) parts = clua_round_up(parts * tiles, at_once) / tiles;
    int64_t part = clua_round_up(clua_divide_up(product->depth, parts), PART_GRAIN);
    return clua_clamp(part, LEAST_PART, INT32_MAX);
}

/* Steps */

int64_t clua_product_rereads(const clua_planner *self, const clua_value *use) {
    const clua_group *group = use->body->group;
    if (group->step.kind != CLUA_STEP_PRODUCT || use->body == group->after) return 0;
    const clua_product *product = &group->step.product;
    clua_tiling tiling = choose_tiling(self->profile, group->body->outputs->value->dtype, product);
    return use->body == group->body ? clua_divide_up(product->columns, tiling.columns)
                                    : clua_divide_up(product->rows, tiling.rows);
}

static const char *unit_files(const clua_device_profile *profile, const clua_tiling *tiling) {
    return tiling->planes          ? "product_parts.cl vendor/product_halves.cl"
           : profile->matrix_units ? "product_parts.cl product_plain.cl vendor/product_doubles.cl"
                                   : "product_parts.cl product_plain.cl product_portable.cl";
}

void clua_shape_product(clua_planner *self, clua_step step) {
    const clua_product *product = &step.product;
    clua_dtype dtype = step.body->outputs->value->dtype;
    clua_tiling *tiling = &step.tiling;
    *tiling = choose_tiling(self->profile, dtype, product);
    int width = CHUNK_BYTES / (int)clua_dtypes[dtype].size;
    const int64_t lines[] = {product->left_by_depth ? product->depth : product->rows,
                             product->right_by_depth ? product->depth : product->columns, product->columns};
    for (size_t k = 0; k < CLUA_COUNT(lines); k++) tiling->runs[k] = lines[k] % width ? 1 : width;
    step.run = (clua_run){false, width};
    step.skeleton = (clua_skeleton){
        "product.cl",
        "product",
        unit_files(self->profile, tiling),
        .group_size = count_items(tiling),
        .unroll = clua_body_length(step.after) > LONG_EPILOGUE ? 1 : 4,
        .groups = count_tiles(product, tiling) * clua_divide_up(product->depth, product->part),
        .numbers = {product->count, product->rows, product->columns, product->depth, product->part},
        .number_count = 5};
    clua_planner_add_step(self, &step);
}
