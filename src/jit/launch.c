/* Launching a job: its key, its kernel and its arguments. A hit allocates nothing and writes no text. */
#include "jit/cache.h"
#include "jit/fault.h"
#include "jit/numbers.h"
#include "jit/source.h"
#include "runtime/transfer.h"

#include <string.h>

/* Everything that the source depends on. The strings in it are static, so their addresses stand for them. */
typedef struct {
    size_t size;
    unsigned char
        bytes[512 + CLUA_MAX_NODES * (4 + sizeof(clua_digest)) + CLUA_MAX_LINKS * 2 + CLUA_MAX_OPERANDS * 8];
} job_key;

static void add(job_key *key, const void *bytes, size_t size) {
    memcpy(key->bytes + key->size, bytes, size);
    key->size += size;
}

static void add_step(job_key *key, const clua_step *step) {
    const clua_node *node = step->node;
    int detail = node->kind == CLUA_NODE_OP ? (int)node->op : 0;
    if (node->snippet) detail = node->function == node->snippet->name ? 0 : node->function[0];
    add(key, (uint8_t[]){node->kind, node->dtype, (uint8_t)detail, (uint8_t)node->arity}, 4);
    add(key, step->arguments, (size_t)node->arity * sizeof *step->arguments);
    if (node->snippet) add(key, &node->snippet->digest, sizeof node->snippet->digest);
}

static void make_key(job_key *key, const clua_job *job, const clua_skeleton *skeleton, bool by_value) {
    const char *texts[] = {skeleton->file, skeleton->helpers[0], skeleton->helpers[1], skeleton->defines};
    const int traits[] = {skeleton->group_size,
                          skeleton->unroll,
                          job->cpu,
                          job->wide,
                          job->width,
                          job->shape.ndim,
                          job->index_aligned,
                          job->step_count,
                          job->sink_begin,
                          job->operand_count,
                          job->target_begin,
                          job->work.root_count,
                          by_value,
                          job->context->settings.fast_math};
    key->size = 0;
    add(key, texts, sizeof texts);
    add(key, traits, sizeof traits);
    add(key, job->results, (size_t)(job->work.root_count + (job->work.sink != NULL)) * sizeof *job->results);
    for (int k = 0; k < job->step_count; k++) add_step(key, &job->steps[k]);
    for (int k = 0; k < job->operand_count; k++) {
        const clua_job_operand *operand = &job->operands[k];
        int strides = operand->access < CLUA_ACCESS_LOCATED ? 0 : operand->strides;
        add(key, (uint8_t[]){operand->dtype, operand->access, (uint8_t)strides}, 3);
    }
    if (job->work.fold) add(key, &job->work.fold->digest, sizeof job->work.fold->digest);
}

static cl_kernel fetch_kernel(const clua_job *job, const clua_skeleton *skeleton, bool by_value,
                              clua_error *error) {
    job_key key;
    make_key(&key, job, skeleton, by_value);
    cl_kernel kernel = clua_kernel_find(job->context, key.bytes, key.size);
    if (kernel) return kernel;
    clua_text source = {0};
    clua_source_write(&source, job, skeleton);
    if (clua_text_check(&source, error))
        kernel = clua_kernel_add(job->context, key.bytes, key.size, source.data, skeleton->kernel, error);
    clua_text_free(&source);
    return kernel;
}

typedef struct {
    cl_kernel kernel;
    cl_uint count;
    cl_int status; /* sticky */
    clua_last_use *uses[CLUA_MAX_OPERANDS + CLUA_MAX_EXTRAS + 2];
    size_t use_count;
} arguments;

static void pass(arguments *self, const void *value, size_t size) {
    if (self->status == CL_SUCCESS) self->status = clSetKernelArg(self->kernel, self->count++, size, value);
}

static void pass_block(arguments *self, clua_block *block) {
    pass(self, &block->memory, sizeof(cl_mem));
    self->uses[self->use_count++] = &block->last_use;
}

static uint64_t traffic(const clua_job *job) {
    uint64_t bytes = 0;
    for (int k = 0; k < job->operand_count; k++) {
        const clua_job_operand *operand = &job->operands[k];
        uint64_t count = operand->block != NULL;
        for (int axis = 0; axis < operand->layout.shape.ndim; axis++)
            if (operand->layout.strides[axis] || operand->access == CLUA_ACCESS_POINTER)
                count *= (uint64_t)operand->layout.shape.lengths[axis];
        bytes += count * clua_job_element_size(job, operand->dtype);
    }
    return bytes;
}

/* For the profile: the fold, or the function that is run for its effect, or else the skeleton. */
static const char *label_of(const clua_work *work, const clua_skeleton *skeleton) {
    if (work->fold) return work->fold->name;
    return work->roots[0]->dtype == CLUA_VOID ? work->roots[0]->snippet->name : skeleton->kernel;
}

/* `carrier` holds the numbers if they do not fit among the arguments. The order is KERNEL_PARAMETERS'. */
static bool enqueue(const clua_job *job, const clua_skeleton *skeleton, const clua_numbers *numbers,
                    clua_block *carrier, clua_error *error) {
    arguments given = {.kernel = fetch_kernel(job, skeleton, !carrier, error)};
    if (!given.kernel) return false;
    if (carrier)
        pass_block(&given, carrier);
    else
        pass(&given, numbers->bytes, numbers->size);
    if (job->faults) {
        clua_block *record = clua_fault_arm(job->context, error);
        if (!record) return false;
        pass_block(&given, record);
    }
    for (int k = 0; k < job->operand_count; k++)
        if (job->operands[k].block) pass_block(&given, job->operands[k].block);
    for (int k = 0; k < skeleton->block_count; k++) pass_block(&given, skeleton->blocks[k]);
    for (int k = 0; k < skeleton->number_count; k++) pass(&given, &skeleton->numbers[k], sizeof(cl_long));

    clua_launch launch = {.kernel = given.kernel,
                          .dimensions = 1,
                          .global = {(size_t)skeleton->groups * (size_t)skeleton->group_size},
                          .group = {(size_t)skeleton->group_size},
                          .uses = given.uses,
                          .use_count = given.use_count,
                          .name = label_of(&job->work, skeleton),
                          .bytes = traffic(job)};
    return clua_status_check(given.status, "clSetKernelArg", error) &&
           clua_queue_launch(job->context, &launch, error);
}

bool clua_job_launch(const clua_job *job, const clua_skeleton *skeleton, clua_error *error) {
    if (skeleton->listing) {
        clua_source_write(skeleton->listing, job, skeleton);
        return clua_text_check(skeleton->listing, error);
    }
    if (skeleton->groups == 0) return true;
    if (skeleton->groups > INT32_MAX)
        return clua_fail(error, "shape %s is too large for one kernel",
                         clua_shape_format(&job->work.shape).text);
    clua_numbers numbers;
    clua_numbers_lay_out(&numbers, job, NULL);
    if (clua_numbers_fit(&numbers, job)) return enqueue(job, skeleton, &numbers, NULL, error);
    clua_block *carrier = clua_block_allocate(job->context, numbers.size, error);
    bool ok = carrier && clua_block_write(carrier, 0, numbers.size, numbers.bytes, error) &&
              enqueue(job, skeleton, &numbers, carrier, error);
    clua_block_release(carrier);
    return ok;
}
