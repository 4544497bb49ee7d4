#include "ops/tally.h"

#include "jit/job.h"
#include "jit/map.h"
#include "runtime/transfer.h"

enum {
    CPU_WIDTH = 256,
    CPU_PARTS_A_CORE = 4,
    CPU_COPIES = 4,
    CPU_TABLE_BYTES = 16 << 10, /* copies must not crowd the first cache, */
    GPU_TABLE_BYTES = 16 << 20, /* nor a GPU's last */
    ON_CHIP_BYTES = 32 << 10,   /* as TALLY_SLOTS has it */
    GPU_PARTS_A_UNIT = 24,
    GPU_COPIES = 32,
    LEAST_PART = 32768,
    PITCH_GRAIN = 16, /* keeps tables on different cache lines */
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
static int64_t choose_part(const clua_job *job, int for_each_unit, int64_t least, int64_t grain) {
    int64_t part = clua_divide_up(job->size, (int64_t)job->context->device.compute_units * for_each_unit);
    return clua_round_up(clua_clamp(part, least > LEAST_PART ? least : LEAST_PART, INT64_MAX), grain);
}

static tally_plan plan_cpu(const clua_job *job, clua_dtype dtype, int64_t bins) {
    tally_plan plan = {.skeleton = {"kernels/tally_cpu.cl", .group_size = 1, .unroll = 1}};
    plan.part = choose_part(job, CPU_PARTS_A_CORE, 4 * bins, job->width);
    plan.copies = count_copies(bins * (int64_t)clua_dtypes[dtype].size, CPU_TABLE_BYTES, CPU_COPIES);
    plan.tables = clua_divide_up(job->size, plan.part) * plan.copies;
    return plan;
}

static tally_plan plan_gpu(const clua_job *job, clua_dtype dtype, int64_t bins) {
    const clua_device *device = &job->context->device;
    int64_t size = (int64_t)clua_dtypes[dtype].size, table = bins * size;
    tally_plan plan = {.on_chip = table <= ON_CHIP_BYTES && device->local_memory >= ON_CHIP_BYTES};
    plan.skeleton =
        (clua_skeleton){"kernels/tally_gpu.cl", .helpers = {"kernels/tally_add.cl"},
                        .group_size = clua_job_group_size(job, 0), .unroll = job->step_count > 48 ? 1 : 4,
                        .defines = holes_for(dtype, plan.on_chip, device->is_nvidia)};
    int64_t grain = (int64_t)plan.skeleton.group_size * plan.skeleton.unroll * job->width;
    plan.part = choose_part(job, GPU_PARTS_A_UNIT, plan.on_chip ? 16 * bins : 0, grain);
    int64_t room = plan.on_chip ? ON_CHIP_BYTES : clua_clamp(job->size / 16 * size, 0, GPU_TABLE_BYTES);
    plan.copies = count_copies(table, room, GPU_COPIES);
    plan.tables = plan.on_chip ? clua_divide_up(job->size, plan.part) : plan.copies;
    return plan;
}

/* The order of the elements is free, so it follows the largest input's. Doubles that a GPU cannot add
 * atomically take the CPU's shape, which has no atomics. */
static tally_plan plan_job(clua_job *job, clua_dtype dtype, int64_t bins) {
    int order[CLUA_MAX_AXES] = {0, 1, 2, 3, 4, 5, 6, 7};
    const clua_layout *input = clua_job_largest_input(job);
    if (input) clua_order_by_stride(input, order, job->work.shape.ndim);
    job->cpu |= dtype == CLUA_FLOAT64 && !job->context->device.has_long_atomics;
    clua_job_arrange(job, order);
    clua_job_pack(job, CPU_WIDTH, 0);
    return job->cpu ? plan_cpu(job, dtype, bins) : plan_gpu(job, dtype, bins);
}

static bool launch(const clua_job *job, tally_plan plan, const clua_array *tables, int64_t bins,
                   clua_error *error) {
    clua_skeleton *skeleton = &plan.skeleton;
    const int64_t numbers[] = {job->size, plan.part, bins, tables->layout.shape.lengths[1], plan.copies};
    for (size_t k = 0; k < CLUA_COUNT(numbers); k++) skeleton->numbers[skeleton->number_count++] = numbers[k];
    skeleton->kernel = "tally";
    skeleton->blocks[skeleton->block_count++] = tables->storage->block;
    skeleton->groups = clua_divide_up(job->size, plan.part);
    return (plan.on_chip || clua_block_clear(tables->storage->block, clua_array_bytes(tables), error)) &&
           clua_job_launch(job, skeleton, error);
}

static bool tally_node(const clua_snippet *fold, clua_node *root, clua_dtype dtype, int64_t bins,
                       clua_array *tables, clua_error *error) {
    clua_job job;
    clua_work work = {.shape = root->layout.shape, .roots = &root, .root_count = 1, .fold = fold};
    if (!clua_job_begin(&job, root->context, &work, error)) return false;
    tally_plan plan = plan_job(&job, dtype, bins);
    clua_shape shape = {2, {plan.tables, clua_round_up(bins + 1, PITCH_GRAIN)}};
    if (!clua_array_empty(root->context, dtype, &shape, tables, error) ||
        !launch(&job, plan, tables, bins, error))
        return false;
    tables->layout.shape.lengths[1] = bins;
    return true;
}

bool clua_array_tally(const clua_call *fold, clua_dtype dtype, int32_t bins, clua_array *result,
                      clua_error *error) {
    clua_node *root = clua_call_node(fold, "lift", CLUA_ITEM, error);
    clua_array tables = {0};
    bool ok = root && tally_node(fold->snippet, root, dtype, bins, &tables, error);
    clua_node_release(root);
    return clua_array_deliver(ok, &tables, result);
}
