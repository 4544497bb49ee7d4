/* A plan in words, for `cl.plan`. */
#include "schedule/planner.h"

#include <inttypes.h>
#include <string.h>

/* Traffic */

/* What the accesses to one buffer add up to, and the elements between the first and the last. */
typedef struct {
    double touched;
    clua_extent span;
    size_t size;
} footprint;

static void touch(footprint *self, const clua_body *body, const clua_index *index, size_t size) {
    double elements = 1;
    for (int k = 0; k < index->count; k++) elements *= (double)index->terms[k].variable->extent;
    clua_extent extent = clua_index_extent(index);
    if (!self->size || extent.begin < self->span.begin) self->span.begin = extent.begin;
    if (!self->size || extent.end > self->span.end) self->span.end = extent.end;
    self->touched += elements < (double)body->size ? elements : (double)body->size;
    self->size = size;
}

static uint64_t bytes_of(const footprint *self) {
    double span = (double)(self->span.end - self->span.begin);
    return (uint64_t)(self->touched < span ? self->touched : span) * self->size;
}

static uint64_t read_traffic(const clua_body *body) {
    uint64_t bytes = 0;
    for (const clua_value *value = body->values; value; value = value->next) {
        footprint all = {0};
        const clua_value *first = NULL;
        for (const clua_value *other = body->values; other && value->kind == CLUA_VALUE_LOAD;
             other = other->next) {
            if (other->kind != CLUA_VALUE_LOAD || other->buffer != value->buffer) continue;
            if (!first && (first = other) != value) break;
            touch(&all, body, other->index, clua_value_size(other));
        }
        bytes += bytes_of(&all);
    }
    return bytes;
}

uint64_t clua_step_traffic(const clua_step *step) {
    uint64_t bytes = step->right ? read_traffic(step->right) : 0;
    for (const clua_body *body = step->body; body; body = body == step->body ? step->after : NULL) {
        bytes += read_traffic(body);
        for (const clua_output *output = body->outputs; output; output = output->next)
            if (output->index)
                bytes += (uint64_t)body->size * clua_value_size(clua_value_resolve(output->value));
    }
    return bytes;
}

/* Words */

typedef struct {
    const char *names[CLUA_OPS + 4 * CLUA_MOST_FOLDS];
    int count;
} name_list;

static void add_name(name_list *list, const char *name) {
    for (int k = 0; k < list->count; k++)
        if (strcmp(list->names[k], name) == 0) return;
    if (list->count < (int)CLUA_COUNT(list->names)) list->names[list->count++] = name;
}

static bool is_guard(const clua_value *value) {
    return value->kind == CLUA_VALUE_INSIDE ||
           (value->kind == CLUA_VALUE_OP && value->op == CLUA_OP_LOGICAL_AND &&
            is_guard(value->arguments[1]));
}

/* A body's values run from its leaves to its roots, more or less. */
static void list_work(name_list *list, const clua_body *body) {
    for (const clua_value *value = body ? body->values : NULL; value; value = value->next) {
        if (value->kind == CLUA_VALUE_OP && !is_guard(value)) add_name(list, clua_ops[value->op].name);
        if (value->kind == CLUA_VALUE_CALL || value->dtype == CLUA_ITEM)
            if (value->snippet) add_name(list, value->snippet->name);
    }
}

static void describe_extent(const clua_step *step, clua_text *text) {
    clua_space space = step->space;
    const clua_product *product = &step->product;
    if (step->kind == CLUA_STEP_PRODUCT)
        clua_text_format(text, "product %" PRId64 " x %" PRId64 " x %" PRId64, product->count * product->rows,
                         product->depth, product->columns);
    else if (step->kind == CLUA_STEP_MAP || step->kind == CLUA_STEP_LOOP || step->kind == CLUA_STEP_KERNEL)
        clua_text_format(text, "%s %" PRId64, step->skeleton.kernel, step->body->size);
    else
        clua_text_format(text, "%s %" PRId64 " x %" PRId64, step->skeleton.kernel,
                         space.slabs * space.columns, space.length);
}

static void describe_bytes(uint64_t bytes, clua_text *text) {
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB"};
    size_t unit = 0;
    for (; bytes >= 10000 && unit + 1 < CLUA_COUNT(units); unit++) bytes = (bytes + 500) / 1000;
    clua_text_format(text, "%" PRIu64 " %s", bytes, units[unit]);
}

void clua_step_describe(const clua_step *step, clua_text *text) {
    static const char *const reasons[] = {
        [CLUA_APART_RESULT] = "it gives a result",
        [CLUA_APART_WRITE] = "it writes to an array",
        [CLUA_APART_REDUCTION] = "the whole reduction must end before its use",
        [CLUA_APART_SCAN] = "the whole scan must end before its use",
        [CLUA_APART_PRODUCT] = "the whole product must end before its use",
        [CLUA_APART_OPERAND] = "computing it inside the product would cost more",
        [CLUA_APART_PARTS] = "it leaves partial results for the next",
        [CLUA_APART_REPEATED] = "computing it for each use would cost more",
        [CLUA_APART_BROADCAST] = "it is costly, and broadcast",
        [CLUA_APART_POPULAR] = "it has been asked for again and again",
        [CLUA_APART_PIECES] = "the pieces are too costly to choose between",
        [CLUA_APART_SIZE] = "its consumer is as large as a kernel may be",
    };
    name_list list = {0};
    list_work(&list, step->body);
    list_work(&list, step->right);
    if (step->right) add_name(&list, "matmul");
    list_work(&list, step->after);
    describe_extent(step, text);
    clua_text_add(text, list.count ? ":" : ": copy");
    for (int k = 0; k < list.count; k++) clua_text_format(text, "%s %s", k ? "," : "", list.names[k]);
    clua_text_add(text, "; ");
    describe_bytes(clua_step_traffic(step), text);
    clua_text_format(text, "; %s", reasons[step->reason]);
}
