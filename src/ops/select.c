/* The first pass counts each part's chosen elements. The host adds those up, since it has to wait for the
 * size of the result anyway, and the second pass packs each part into its place. */
#include "ops/select.h"

#include "base/integers.h"
#include "exec/compute.h"
#include "exec/fault.h"
#include "runtime/transfer.h"
#include "schedule/plan.h"

#include <inttypes.h>

enum {
    CPU_PARTS_PER_CORE = 8,
    GPU_PARTS_PER_UNIT = 48,
    GPU_GROUP = 256,
    GPU_BYTES_PER_ITEM = 96, /* of local memory */
    GRAIN = 8192,            /* of a part: whole tiles, whatever the width of a run */
    MAX_PARTS = 8192,
};

typedef struct {
    clua_context *context;
    clua_device_profile profile;
    bool cpu;
    int64_t size, part, parts;
    cl_long starts[MAX_PARTS + 1];
} selection;

static void cut(selection *self, const clua_node *items) {
    self->context = items->context;
    self->profile = clua_context_profile(self->context);
    self->cpu = self->profile.cpu_shapes || clua_group_size(&self->profile, GPU_BYTES_PER_ITEM) < GPU_GROUP;
    self->size = items->size;
    int64_t for_each_unit = self->cpu ? CPU_PARTS_PER_CORE : GPU_PARTS_PER_UNIT;
    int64_t wanted = clua_clamp(self->profile.compute_units * for_each_unit, 1, MAX_PARTS);
    if (self->size / wanted > INT32_MAX) wanted = MAX_PARTS;
    self->part = clua_round_up(self->size / wanted + 1, GRAIN);
    self->parts = clua_divide_up(self->size, self->part);
    self->starts[0] = 0;
}

static bool find_starts(selection *self, clua_node *items, clua_error *error) {
    if (self->part > UINT32_MAX)
        return clua_fail(error, "a mask of %" PRId64 " elements is too large", self->size);
    if (self->size == 0) return true;
    clua_folding by_parts = {{1, {self->size}}, 1, .part = self->part};
    clua_node *root = clua_node_reduce(clua_node_retain(items), CLUA_UINT32, &by_parts, error);
    clua_block *block = NULL;
    cl_uint counts[MAX_PARTS];
    bool ok = root && clua_compute(&root, 1, &block, error) &&
              clua_block_read(block, 0, (size_t)self->parts * sizeof *counts, counts, error) &&
              clua_fault_check(self->context, error);
    for (int64_t k = 0; ok && k < self->parts; k++) self->starts[k + 1] = self->starts[k] + counts[k];
    clua_block_release(block);
    clua_node_release(root);
    return ok;
}

static bool count_parts(selection *self, const clua_call *count, clua_error *error) {
    clua_node *items = clua_call_items(count, error);
    if (items) cut(self, items);
    bool ok = items && find_starts(self, items, error);
    clua_node_release(items);
    return ok;
}

static bool pack_parts(const selection *self, const clua_call *choice, clua_block *kept, clua_error *error) {
    clua_skeleton skeleton = {"select_cpu.cl",
                              "pack",
                              .cpu = self->cpu,
                              .group_size = 1,
                              .numbers = {self->size, self->part},
                              .number_count = 2,
                              .groups = self->parts};
    if (!self->cpu) {
        skeleton.file = "select_gpu.cl";
        skeleton.helper = "teams.cl";
        skeleton.group_size = GPU_GROUP;
        skeleton.defines = self->profile.inline_ptx ? "#define PTX 1\ntypedef uint Place;\n"
                                                    : "#define PTX 0\ntypedef uint Place;\n";
    }
    size_t bytes = (size_t)(self->parts + 1) * sizeof *self->starts;
    clua_block *blocks[] = {kept, clua_block_allocate(self->context, bytes, error)};
    bool ok = blocks[1] && clua_block_write(blocks[1], 0, bytes, self->starts, error) &&
              clua_items_launch(clua_call_items(choice, error), &skeleton, blocks, CLUA_COUNT(blocks), error);
    clua_block_release(blocks[1]);
    return ok;
}

bool clua_array_select(const clua_call *count, const clua_call *choice, clua_dtype dtype, clua_array *result,
                       clua_error *error) {
    selection self;
    if (!count_parts(&self, count, error)) return false;
    clua_shape shape = {1, {self.starts[self.parts]}};
    clua_array kept = {0};
    bool ok = clua_array_empty(self.context, dtype, &shape, &kept, error) &&
              (shape.lengths[0] == 0 || pack_parts(&self, choice, kept.storage->block, error));
    return clua_array_deliver(ok, &kept, result);
}
