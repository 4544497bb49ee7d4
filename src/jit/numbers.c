#include "jit/numbers.h"

#include <string.h>

/* Below this a result is likely to be read again from the cache. */
enum { STREAMED_BYTES = 16 << 20 };

static void put(clua_numbers *numbers, const void *value, size_t size) {
    while (numbers->size % size) numbers->bytes[numbers->size++] = 0;
    memcpy(numbers->bytes + numbers->size, value, size);
    numbers->size += size;
    if (size > numbers->alignment) numbers->alignment = size;
}

static void put_position(clua_numbers *numbers, const clua_job *job, int64_t value) {
    int32_t narrow = (int32_t)value;
    put(numbers, job->wide ? (void *)&value : &narrow, job->wide ? sizeof value : sizeof narrow);
}

static void declare(clua_numbers *numbers, const char *type, const char *name, int number,
                    const char *suffix) {
    if (numbers->declaration)
        clua_text_format(numbers->declaration, "    %s %s%d%s;\n", type, name, number, suffix);
}

/* For n below 2^31, n / length is n * multiplier >> shift. */
static void put_axis(clua_numbers *numbers, const clua_job *job, int64_t length) {
    uint32_t shift = 31, multiplier = 0;
    if (!job->wide) {
        while ((int64_t)1 << (shift - 31) < length) shift++;
        multiplier = (uint32_t)((((uint64_t)1 << shift) + (uint64_t)length - 1) / (uint64_t)length);
    }
    put_position(numbers, job, length);
    put(numbers, &multiplier, sizeof multiplier);
    put(numbers, &shift, sizeof shift);
}

static void put_operand(clua_numbers *numbers, const clua_job *job, int number) {
    const clua_job_operand *operand = &job->operands[number];
    declare(numbers, "long", "offset", number, "");
    put(numbers, &operand->layout.offset, sizeof operand->layout.offset);
    if (operand->access < CLUA_ACCESS_LOCATED || operand->strides != number) return;
    declare(numbers, "FlatIndex", "strides", number, "[AXIS_COUNT]");
    for (int axis = 0; axis < job->shape.ndim; axis++)
        put_position(numbers, job, operand->layout.strides[axis]);
}

static bool streams(const clua_job *job) {
    size_t bytes = 0;
    for (int k = 0; k < job->operand_count - job->target_begin; k++) {
        if (!job->work.targets[k].fresh) return false;
        bytes += job->work.targets[k].block->size;
    }
    return bytes >= STREAMED_BYTES;
}

void clua_numbers_lay_out(clua_numbers *numbers, const clua_job *job, clua_text *declaration) {
    numbers->size = numbers->alignment = 0;
    numbers->declaration = declaration;
    if (declaration) clua_text_add(declaration, "    FlatAxis axes[AXIS_COUNT];\n    int streaming;\n");
    for (int axis = 0; axis < job->shape.ndim; axis++) put_axis(numbers, job, job->shape.lengths[axis]);
    put(numbers, &(int32_t){streams(job)}, sizeof(int32_t));
    for (int k = 0; k < job->operand_count; k++) put_operand(numbers, job, k);
    for (int k = 0; k < job->step_count; k++) {
        const clua_node *node = job->steps[k].node;
        if (node->kind != CLUA_NODE_SCALAR) continue;
        declare(numbers, clua_dtypes[node->dtype].stored, "scalar", k, "");
        put(numbers, node->scalar, clua_dtypes[node->dtype].size);
    }
    while (numbers->size % numbers->alignment) numbers->bytes[numbers->size++] = 0;
}

bool clua_numbers_fit(const clua_numbers *numbers, const clua_job *job) {
    size_t others = (size_t)(job->operand_count + 2 + 2 * CLUA_MAX_EXTRAS) * 8;
    return numbers->size + others <= job->context->device.max_parameter_size;
}
