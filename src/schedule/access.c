#include "schedule/access.h"

enum {
    SHORTEST_PIECE = 8, /* a CPU finds each element of a shorter one by itself */
    WIDE_LOAD = 16,
    GPU_ITEM_BYTES = 64,
    CPU_ITEM_BYTES = 65536,
    CPU_STACK_BYTES = 1 << 19, /* a driver's thread may have 2 MB */
    BORROWED_WIDTH = 32, /* a GPU in the CPU's tuning reserves a run for every thread that it could start */
};

static clua_pace digit_pace(const clua_variable *digit, clua_run run) {
    clua_pace pace = clua_variable_pace(digit->base, run);
    if (pace != CLUA_PACE_STEPPING) return pace;
    int64_t period = digit->divisor == 1 ? digit->extent : digit->divisor;
    if (run.cpu ? period < SHORTEST_PIECE : period % run.width != 0) return CLUA_PACE_ERRATIC;
    return digit->divisor == 1 ? CLUA_PACE_STEPPING : CLUA_PACE_STILL;
}

clua_pace clua_variable_pace(const clua_variable *variable, clua_run run) {
    if (variable->kind == CLUA_VARIABLE_GATHERED) return CLUA_PACE_ERRATIC;
    if (variable->kind == CLUA_VARIABLE_POSITION) return CLUA_PACE_STEPPING;
    if (variable->kind == CLUA_VARIABLE_DIGIT) return digit_pace(variable, run);
    clua_access access = clua_index_access(variable->operand, run);
    if (access == CLUA_ACCESS_UNIFORM) return CLUA_PACE_STILL;
    bool steps = run.cpu && access == CLUA_ACCESS_ADJACENT && variable->extent >= SHORTEST_PIECE;
    return steps ? CLUA_PACE_STEPPING : CLUA_PACE_ERRATIC;
}

clua_access clua_index_access(const clua_index *index, clua_run run) {
    int64_t step = 0;
    int stepping = 0;
    bool aligned = !run.cpu && index->offset % run.width == 0;
    for (int k = 0; k < index->count; k++) {
        clua_pace pace = clua_variable_pace(index->terms[k].variable, run);
        if (pace == CLUA_PACE_ERRATIC) return CLUA_ACCESS_SCATTERED;
        if (pace == CLUA_PACE_STEPPING) step = index->terms[k].stride, stepping++;
        if (pace == CLUA_PACE_STILL) aligned &= index->terms[k].stride % run.width == 0;
    }
    if (stepping == 0) return CLUA_ACCESS_UNIFORM;
    if (stepping > 1 || step != 1) return CLUA_ACCESS_STRIDED;
    return aligned ? CLUA_ACCESS_ALIGNED : CLUA_ACCESS_ADJACENT;
}

bool clua_index_moves_words(const clua_index *index, size_t element_size, clua_run run) {
    return run.width > 1 && !(element_size & (element_size - 1)) &&
           clua_index_access(index, run) == CLUA_ACCESS_ALIGNED;
}

/* What the loads and stores of the bodies come to at one width. */
typedef struct {
    clua_run run;
    size_t widest; /* of the elements that lie side by side */
    int in_words;
    int in_bits; /* side by side too, so that neighbouring work-items would move them better */
    bool writes_bits;
} census;

static void count_access(census *self, const clua_index *index, size_t size, bool written) {
    if (clua_index_access(index, (clua_run){true, 1}) != CLUA_ACCESS_ADJACENT) return;
    if (size > self->widest) self->widest = size;
    bool whole = clua_index_moves_words(index, size, self->run);
    ++*(whole ? &self->in_words : &self->in_bits);
    self->writes_bits |= written && !whole;
}

static census take_census(const clua_run_wish *wish, int width) {
    census self = {.run = {false, width}};
    for (int k = 0; k < 2 && wish->bodies[k]; k++) {
        for (const clua_value *value = wish->bodies[k]->values; value; value = value->next)
            if (value->kind == CLUA_VALUE_LOAD)
                count_access(&self, value->index, clua_value_size(value), false);
        for (const clua_output *output = wish->bodies[k]->outputs; output; output = output->next)
            if (output->index)
                count_access(&self, output->index, clua_value_size(clua_value_resolve(output->value)), true);
    }
    if (!self.widest) self.widest = sizeof(float);
    return self;
}

static int choose_gpu_width(const clua_run_wish *wish, size_t widest) {
    int width = WIDE_LOAD;
    while (width > 1 &&
           ((size_t)width * widest > WIDE_LOAD || (size_t)width * wish->item_bytes > GPU_ITEM_BYTES))
        width /= 2;
    for (int least = width < 4 ? width : 4; width >= least && width > 1; width /= 2) {
        census self = take_census(wish, width);
        if (wish->period % width == 0 && !self.writes_bits && self.in_bits <= self.in_words) return width;
    }
    return 1;
}

/* A value keeps at most 16 bytes of each element. */
static int choose_cpu_width(const clua_run_wish *wish, size_t widest) {
    size_t width = (size_t)wish->cpu_width * (widest < 4 ? 4 / widest : 1), values = 0;
    for (int k = 0; k < 2 && wish->bodies[k]; k++) values += (size_t)clua_body_length(wish->bodies[k]);
    while (width > 1 && (width * wish->item_bytes > CPU_ITEM_BYTES || width * values * 16 > CPU_STACK_BYTES))
        width /= 2;
    return !wish->is_cpu && width > BORROWED_WIDTH ? BORROWED_WIDTH : (int)width;
}

clua_run clua_run_choose(const clua_run_wish *wish) {
    size_t widest = take_census(wish, 1).widest;
    return (clua_run){wish->cpu, wish->cpu ? choose_cpu_width(wish, widest) : choose_gpu_width(wish, widest)};
}
