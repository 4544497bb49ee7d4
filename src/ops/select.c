/* The first pass counts each part's chosen elements. The host adds those up, since it has to wait for the
 * size of the result anyway, and the second pass packs each part into its place. */
#include "ops/select.h"

#include "jit/fault.h"
#include "jit/reduce.h"
#include "runtime/transfer.h"

enum {
    CPU_WIDTH = 256,
    CPU_PARTS_A_CORE = 8,
    GPU_PARTS_A_UNIT = 48,
    GPU_GROUP = 256,
    GRAIN = 8192, /* of a part: whole tiles, whatever the width of a run */
    MAX_PARTS = 8192,
};

typedef struct {
    clua_fold_cut cut;
    cl_long starts[MAX_PARTS + 1];
} selection;

static bool begin_job(clua_job *job, const clua_call *call, clua_node *const *root, clua_error *error) {
    clua_work work = {.shape = (*root)->layout.shape, .roots = root, .root_count = 1, .fold = call->snippet};
    if (!clua_job_begin(job, (*root)->context, &work, error)) return false;
    job->cpu |= clua_job_group_size(job, 96) < GPU_GROUP;
    clua_job_arrange(job, NULL);
    clua_job_pack(job, CPU_WIDTH, 0);
    return true;
}

static clua_fold_cut choose_cut(const clua_job *job) {
    int64_t for_each_unit = job->cpu ? CPU_PARTS_A_CORE : GPU_PARTS_A_UNIT;
    int64_t wanted = clua_clamp(job->context->device.compute_units * for_each_unit, 1, MAX_PARTS);
    if (job->size / wanted > INT32_MAX) wanted = MAX_PARTS;
    int64_t part = clua_round_up(job->size / wanted + 1, GRAIN);
    return (clua_fold_cut){part, clua_divide_up(job->size, part), 1};
}

static bool find_starts(const clua_job *job, selection *plan, clua_error *error) {
    plan->cut = choose_cut(job);
    plan->starts[0] = 0;
    if (plan->cut.part > UINT32_MAX)
        return clua_fail(error, "a mask of shape %s is too large", clua_shape_format(&job->work.shape).text);
    if (job->size == 0) return true;
    cl_uint counts[MAX_PARTS];
    size_t bytes = (size_t)plan->cut.parts * sizeof *counts;
    clua_block *block = clua_block_allocate(job->context, bytes, error);
    bool ok = block &&
              clua_reduce_pass(job, (clua_fold_space){1, job->size, 1}, plan->cut, false, block, CLUA_ITEM,
                               false, error) &&
              clua_block_read(block, 0, bytes, counts, error) && clua_fault_check(job->context, error);
    for (int64_t k = 0; ok && k < plan->cut.parts; k++) plan->starts[k + 1] = plan->starts[k] + counts[k];
    clua_block_release(block);
    return ok;
}

static bool launch_pack(const clua_job *job, const selection *plan, clua_block *kept, clua_error *error) {
    size_t bytes = (size_t)(plan->cut.parts + 1) * sizeof *plan->starts;
    clua_block *starts = clua_block_allocate(job->context, bytes, error);
    clua_skeleton skeleton = {"kernels/select_cpu.cl",
                              "pack",
                              .group_size = 1,
                              .unroll = 1,
                              .blocks = {kept, starts},
                              .block_count = 2,
                              .numbers = {job->size, plan->cut.part},
                              .number_count = 2,
                              .groups = plan->cut.parts};
    if (!job->cpu) {
        skeleton.file = "kernels/select_gpu.cl";
        skeleton.helpers[0] = "kernels/teams.cl";
        skeleton.group_size = GPU_GROUP;
        skeleton.defines = job->context->device.is_nvidia ? "#define PTX 1\ntypedef uint Place;\n"
                                                          : "#define PTX 0\ntypedef uint Place;\n";
    }
    bool ok = starts && clua_block_write(starts, 0, bytes, plan->starts, error) &&
              clua_job_launch(job, &skeleton, error);
    clua_block_release(starts);
    return ok;
}

static bool count_parts(const clua_call *count, selection *plan, clua_error *error) {
    clua_job job;
    clua_node *root = clua_call_node(count, "lift", CLUA_ITEM, error);
    bool ok = root && begin_job(&job, count, &root, error) && find_starts(&job, plan, error);
    clua_node_release(root);
    return ok;
}

static bool pack_parts(const clua_call *choice, const selection *plan, clua_block *kept, clua_error *error) {
    clua_job job;
    clua_node *root = clua_call_node(choice, "lift", CLUA_ITEM, error);
    bool ok = root && begin_job(&job, choice, &root, error) && launch_pack(&job, plan, kept, error);
    clua_node_release(root);
    return ok;
}

bool clua_array_select(const clua_call *count, const clua_call *choice, clua_dtype dtype, clua_array *result,
                       clua_error *error) {
    selection plan;
    if (!count_parts(count, &plan, error)) return false;
    clua_shape shape = {1, {plan.starts[plan.cut.parts]}};
    clua_array kept = {0};
    bool ok = clua_array_empty(clua_array_context(count->operands[0].array), dtype, &shape, &kept, error) &&
              (shape.lengths[0] == 0 || pack_parts(choice, &plan, kept.storage->block, error));
    return clua_array_deliver(ok, &kept, result);
}
