/* A scan that is cut into parts first reduces each part, scans those totals, and starts each part from the
 * one before. Where look-back is known to work, and cannot change the result, one pass does it all. */
#include "jit/scan.h"

#include "jit/reduce.h"
#include "runtime/transfer.h"

enum { SHORT_ROW = 32, WARP = 32, LARGEST_SHUFFLED_ITEM = 32 };

typedef struct {
    clua_skeleton skeleton;
    clua_fold_cut cut;
    bool by_columns, looks_back;
} scan_plan;

static scan_plan plan_columns(clua_job *job, clua_fold_space space) {
    clua_fold_cut cut = clua_fold_cut_columns(job, space, false);
    clua_skeleton skeleton = clua_fold_columns_skeleton(job, space, cut, 0);
    skeleton.file = "kernels/scan_columns.cl";
    skeleton.unroll = job->cpu || job->step_count > 32 ? 1 : 4;
    return (scan_plan){skeleton, cut, true, false};
}

static scan_plan plan_cpu_rows(clua_job *job, clua_fold_space space) {
    clua_fold_cut cut = clua_fold_cut_rows(job, space);
    int64_t batch = clua_fold_batch(job, space, cut);
    clua_skeleton skeleton = {"kernels/scan_rows_cpu.cl",
                              .group_size = 1,
                              .unroll = 1,
                              .numbers = {space.slabs, space.length, cut.part, cut.parts, batch},
                              .number_count = 5,
                              .groups = clua_divide_up(space.slabs * cut.parts, batch)};
    return (scan_plan){skeleton, cut, false, false};
}

static scan_plan plan_gpu_rows(clua_job *job, clua_fold_space space) {
    enum { BYTES_AN_ITEM = 192, MANY_ROWS = 64 };
    const clua_snippet *fold = job->work.fold;
    clua_job_pack(job, 0, space.slabs > 1 ? space.length : 0);
    bool warps = job->context->device.is_nvidia && fold->item_size <= LARGEST_SHUFFLED_ITEM;
    int64_t most_unroll = job->step_count > 32 ? 1 : warps ? 12 : 2;
    int unroll = (int)clua_clamp(BYTES_AN_ITEM / (job->width * (int64_t)fold->item_size), 1, most_unroll);
    int group_size = clua_job_group_size(job, fold->item_size);
    /* Many short rows get smaller tiles, so that few items idle. */
    if (space.slabs >= MANY_ROWS && group_size > WARP &&
        space.length * 4 <= (int64_t)group_size * unroll * job->width)
        group_size = WARP, unroll = unroll > 4 ? 4 : unroll;

    int64_t tile = (int64_t)group_size * unroll * job->width, tiles = clua_divide_up(space.length, tile);
    bool looks_back = warps && fold->exact;
    clua_skeleton skeleton = {"kernels/scan_rows_gpu.cl",
                              .helpers = {"kernels/scan_teams.cl"},
                              .group_size = group_size,
                              .unroll = unroll,
                              .defines = looks_back ? "#define USE_WARPS 1\n#define LOOK_BACK 1\n"
                                         : warps    ? "#define USE_WARPS 1\n#define LOOK_BACK 0\n"
                                                    : "#define USE_WARPS 0\n#define LOOK_BACK 0\n",
                              .numbers = {space.length, tiles},
                              .number_count = 2,
                              .groups = space.slabs * tiles};
    return (scan_plan){skeleton, {tile, tiles, 1}, false, looks_back};
}

/* Replaces the totals in `block` by their running fold. */
static bool scan_totals(const clua_snippet *fold, clua_block *block, clua_fold_space space,
                        clua_error *error) {
    clua_node *totals = clua_fold_items(block, space, error);
    clua_node *item = totals ? clua_node_item(block->context, CLUA_NODE_ITEM, error) : NULL;
    bool ok = item != NULL;
    if (ok) {
        clua_target target = {block, CLUA_ITEM, totals->layout, false};
        clua_work work = {totals->layout.shape, &totals, 1, fold, item, &target};
        ok = clua_scan_launch(block->context, &work, space, error);
    }
    clua_node_release(item);
    clua_node_release(totals);
    return ok;
}

static bool reduce_parts(const clua_job *scan, clua_fold_space space, const scan_plan *plan,
                         clua_block *totals, clua_error *error) {
    clua_job job;
    clua_work work = {
        .shape = scan->work.shape, .roots = scan->work.roots, .root_count = 1, .fold = scan->work.fold};
    if (!clua_job_begin(&job, scan->context, &work, error)) return false;
    clua_job_arrange(&job, NULL);
    int64_t row_period = plan->cut.part | (space.slabs > 1 ? space.length : 0);
    clua_job_pack(&job, scan->width, plan->by_columns ? space.columns : row_period);
    return clua_reduce_pass(&job, space, plan->cut, plan->by_columns, totals, CLUA_ITEM, false, error);
}

bool clua_scan_launch(clua_context *context, const clua_work *work, clua_fold_space space,
                      clua_error *error) {
    clua_job job;
    if (!clua_job_begin(&job, context, work, error)) return false;
    if (job.size == 0) return true;
    clua_job_arrange(&job, NULL);
    bool by_columns = space.columns > 1 || (!job.cpu && space.length < SHORT_ROW);
    scan_plan plan = (by_columns ? plan_columns : job.cpu ? plan_cpu_rows : plan_gpu_rows)(&job, space);

    clua_fold_space parts = {space.slabs, plan.cut.parts, space.columns};
    size_t link_size = plan.looks_back ? (work->fold->item_size + 3) / 4 * 8 : work->fold->item_size;
    size_t bytes = parts.length > 1 ? (size_t)(parts.slabs * parts.length * parts.columns) * link_size : 0;
    clua_block *links = clua_block_allocate(context, bytes, error);
    bool ok = links != NULL;
    if (ok && bytes)
        ok = plan.looks_back ? clua_block_clear(links, bytes, error)
                             : reduce_parts(&job, space, &plan, links, error) &&
                                   scan_totals(work->fold, links, parts, error);
    plan.skeleton.kernel = "scan";
    plan.skeleton.blocks[plan.skeleton.block_count++] = links;
    ok = ok && clua_job_launch(&job, &plan.skeleton, error);
    clua_block_release(links);
    return ok;
}
