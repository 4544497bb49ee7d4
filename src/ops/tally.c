#include "ops/tally.h"

#include "base/integers.h"
#include "runtime/transfer.h"
#include "schedule/plan.h"

enum {
    CPU_PARTS_PER_CORE = 4,
    CPU_COPIES = 4,
    CPU_TABLE_BYTES = 16 << 10, /* copies must not crowd the first cache, */
    GPU_TABLE_BYTES = 16 << 20, /* nor a GPU's last */
    ON_CHIP_BYTES = 32 << 10,   /* as TALLY_SLOTS has it */
    GPU_PARTS_PER_UNIT = 24,
    GPU_COPIES = 32,
    LEAST_PART = 32768,
    PART_GRAIN = 16384, /* whole tiles, whatever the width of a run */
    PITCH_GRAIN = 16,   /* keeps tables on different cache lines */
};

typedef struct {
    clua_skeleton skeleton;
    int64_t part, copies, tables;
    bool on_chip;
} tally_plan;

static const char *holes_for(clua_dtype dtype, bool on_chip, bool ptx) {
#define HOLES(kind, on_chip, ptx) \
    "#define TALLY_" #kind "\n#define TALLY_ON_CHIP " #on_chip "\n#define USE_PTX " #ptx "\n"
    switch (dtype) {
    case CLUA_UINT32: return on_chip ? HOLES(UINT, 1, 0) : HOLES(UINT, 0, 0);
    case CLUA_UINT64: return on_chip ? HOLES(ULONG, 1, 0) : HOLES(ULONG, 0, 0);
    case CLUA_FLOAT32: return on_chip ? HOLES(FLOAT, 1, 0) : HOLES(FLOAT, 0, 0);
    default: break;
    }
    if (ptx) return on_chip ? HOLES(DOUBLE, 1, 1) : HOLES(DOUBLE, 0, 1);
    return on_chip ? HOLES(DOUBLE, 1, 0) : HOLES(DOUBLE, 0, 0);
#undef HOLES
}

/* A power of two, up to `most`, of tables that fit in `room` together; or 1. */
static int64_t count_copies(int64_t table, int64_t room, int64_t most) {
    int64_t copies = 1;
    while (copies < most && 2 * copies * table <= room) copies *= 2;
    return copies;
}

/* A part has at least `least` elements, so that its table costs less than they do. */
static int64_t choose_part(const clua_device_profile *profile, int64_t size, int for_each_unit,
                           int64_t least) {
    int64_t part = clua_divide_up(size, profile->compute_units * for_each_unit);
    return clua_round_up(clua_clamp(part, least > LEAST_PART ? least : LEAST_PART, INT64_MAX), PART_GRAIN);
}

static tally_plan plan_cpu(const clua_device_profile *profile, int64_t size, clua_dtype dtype, int64_t bins) {
    tally_plan plan = {.skeleton = {"tally_cpu.cl", .cpu = true, .group_size = 1}};
    plan.part = choose_part(profile, size, CPU_PARTS_PER_CORE, 4 * bins);
    plan.copies = count_copies(bins * (int64_t)clua_dtypes[dtype].size, CPU_TABLE_BYTES, CPU_COPIES);
    plan.tables = clua_divide_up(size, plan.part) * plan.copies;
    return plan;
}

static tally_plan plan_gpu(const clua_device_profile *profile, int64_t size, clua_dtype dtype, int64_t bins) {
    int64_t bytes = (int64_t)clua_dtypes[dtype].size, table = bins * bytes;
    tally_plan plan = {.on_chip = table <= ON_CHIP_BYTES && profile->local_memory >= ON_CHIP_BYTES};
    plan.skeleton =
        (clua_skeleton){"tally_gpu.cl", .helper = "tally_add.cl", .group_size = clua_group_size(profile, 0),
                        .unroll = 4, .defines = holes_for(dtype, plan.on_chip, profile->ptx_adds_doubles)};
    plan.part = choose_part(profile, size, GPU_PARTS_PER_UNIT, plan.on_chip ? 16 * bins : 0);
    int64_t room = plan.on_chip ? ON_CHIP_BYTES : clua_clamp(size / 16 * bytes, 0, GPU_TABLE_BYTES);
    plan.copies = count_copies(table, room, GPU_COPIES);
    plan.tables = plan.on_chip ? clua_divide_up(size, plan.part) : plan.copies;
    return plan;
}

static bool launch(clua_node *items, tally_plan plan, const clua_array *tables, int64_t bins,
                   clua_error *error) {
    clua_skeleton *skeleton = &plan.skeleton;
    const int64_t numbers[] = {items->size, plan.part, bins, tables->layout.shape.lengths[1], plan.copies};
    for (size_t k = 0; k < CLUA_COUNT(numbers); k++) skeleton->numbers[skeleton->number_count++] = numbers[k];
    skeleton->kernel = "tally";
    skeleton->any_order = true;
    skeleton->groups = clua_divide_up(items->size, plan.part);
    return (plan.on_chip || clua_block_clear(tables->storage->block, clua_array_bytes(tables), error)) &&
           clua_items_launch(clua_node_retain(items), skeleton, &tables->storage->block, 1, error);
}

/* Doubles that a GPU cannot add atomically take the CPU's shape, which has no atomics. */
static bool tally_items(clua_node *items, clua_dtype dtype, int64_t bins, clua_array *tables,
                        clua_error *error) {
    clua_device_profile profile = clua_context_profile(items->context);
    bool cpu = profile.cpu_shapes || (dtype == CLUA_FLOAT64 && !profile.has_long_atomics);
    tally_plan plan = (cpu ? plan_cpu : plan_gpu)(&profile, items->size, dtype, bins);
    clua_shape shape = {2, {plan.tables, clua_round_up(bins + 1, PITCH_GRAIN)}};
    if (!clua_array_empty(items->context, dtype, &shape, tables, error) ||
        !launch(items, plan, tables, bins, error))
        return false;
    tables->layout.shape.lengths[1] = bins;
    return true;
}

bool clua_array_tally(const clua_call *fold, clua_dtype dtype, int32_t bins, clua_array *result,
                      clua_error *error) {
    clua_node *items = clua_call_items(fold, error);
    clua_array tables = {0};
    bool ok = items && tally_items(items, dtype, bins, &tables, error);
    clua_node_release(items);
    return clua_array_deliver(ok, &tables, result);
}
