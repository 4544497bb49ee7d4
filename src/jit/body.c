/* On a GPU a run's steps are one loop. On a CPU the compiler vectorises such a loop unless it calls the math
 * library, so the steps are split into stages: a plain loop, then library calls on whole vectors, then a
 * plain loop again. A value that outlives its stage is kept in a private array. */
#include "jit/body.h"

#include "jit/form.h"

typedef struct {
    clua_text *text;
    const clua_job *job;
    int begin, end;                 /* the steps of the function being written */
    uint16_t stage[CLUA_MAX_NODES]; /* the first loop that can use the step's value */
    bool kept[CLUA_MAX_NODES];
} writer;

#define say(self, ...) clua_text_format((self)->text, __VA_ARGS__)

static bool is_staged(const writer *self, int step) {
    return self->job->cpu && clua_form_wants_vectors(self->job->steps[step].node);
}

/* Returns the number of loops. */
static int assign_stages(writer *self) {
    int last = 0;
    for (int k = self->begin; k < self->end; k++) {
        const clua_step *step = &self->job->steps[k];
        int loop = 0;
        for (int j = 0; j < step->node->arity; j++)
            if (self->stage[step->arguments[j]] > loop) loop = self->stage[step->arguments[j]];
        for (int j = 0; j < step->node->arity; j++)
            self->kept[step->arguments[j]] |= self->stage[step->arguments[j]] < loop;
        self->kept[k] = is_staged(self, k);
        self->stage[k] = (uint16_t)(loop + is_staged(self, k));
        if (self->stage[k] > last) last = self->stage[k];
    }
    return last + 1;
}

/* Whether the operand's run goes through a private copy. */
static bool is_copied(const clua_job *job, const clua_job_operand *operand) {
    return operand->access > CLUA_ACCESS_LOCATED ||
           (operand->access == CLUA_ACCESS_FLAT && operand->block && !job->cpu && job->width > 1);
}

/* The type that moves a run of that dtype in the fewest loads. */
static const char *word_type(const clua_job *job, clua_dtype dtype) {
    size_t bytes = (size_t)job->width * clua_job_element_size(job, dtype);
    if (job->cpu && bytes % 32 == 0) return "uint8";
    return bytes % 16 == 0  ? "uint4"
           : bytes % 8 == 0 ? "uint2"
           : bytes % 4 == 0 ? "uint"
           : bytes % 2      ? "uchar"
                            : "ushort";
}

static void write_pack(writer *self, int number) {
    clua_dtype dtype = self->job->operands[number].dtype;
    say(self, "    RUN_PACK(%s, %s) a%d;\n", clua_dtypes[dtype].stored, word_type(self->job, dtype), number);
}

/* Where the element at `position` lies, from the operand's first. */
static void write_place(writer *self, const clua_job_operand *operand, const char *position) {
    if (operand->access < CLUA_ACCESS_LOCATED)
        say(self, "%s", operand->access == CLUA_ACCESS_UNIFORM ? "0" : position);
    else
        say(self, "place_of(o->n.axes, o->n.strides%d, %s)", operand->strides, position);
}

/* `verb` is READ or WRITE, and `owner` what holds the private copy. */
static void write_transfer(writer *self, const char *verb, const char *owner, int number) {
    const clua_job_operand *operand = &self->job->operands[number];
    bool whole =
        operand->access == CLUA_ACCESS_FLAT || (operand->access == CLUA_ACCESS_UNIT && !self->job->cpu);
    if (whole && self->job->width > 1) {
        say(self, "    %s_WORDS(%s, %sa%d, o->a%d + ", verb, word_type(self->job, operand->dtype), owner,
            number, number);
        write_place(self, operand, "position");
        say(self, ", count, o->n.streaming);\n");
    } else if (operand->access > CLUA_ACCESS_LOCATED) {
        say(self, "    %s_ROWS(%sa%d, o->a%d, o->n.axes, o->n.strides%d, ", verb, owner, number, number,
            operand->strides);
        if (operand->access == CLUA_ACCESS_STRIDED)
            say(self, "o->n.strides%d[AXIS_COUNT - 1], position, count);\n", operand->strides);
        else
            say(self, "%d, position, count);\n", operand->access == CLUA_ACCESS_UNIT);
    } else {
        say(self, "    FOR_RUN(k, count) o->a%d[", number);
        write_place(self, operand, "position + k");
        say(self, "] = %sa%d.at[k];\n", owner, number);
    }
}

static void write_input(writer *self, int number) {
    const clua_job_operand *operand = &self->job->operands[number];
    if (operand->access == CLUA_ACCESS_POINTER) {
        say(self, "o->a%d", number);
    } else if (is_copied(self->job, operand)) {
        say(self, "a%d.at[k]", number);
    } else if (operand->block) {
        say(self, "o->a%d[", number);
        write_place(self, operand, "position + k");
        say(self, "]");
    } else if (operand->access == CLUA_ACCESS_FLAT && self->job->index_aligned) {
        say(self, "ALIGNED_INDEX(o->n.offset%d + position, k, count)", number);
    } else {
        say(self, "(long)((ulong)o->n.offset%d + ", number);
        write_place(self, operand, "position + k");
        say(self, ")");
    }
}

/* The step's value for element k, in its type in arithmetic. */
static void write_value(writer *self, int number) {
    const clua_step *step = &self->job->steps[number];
    const clua_node *node = step->node;
    bool stored = node->kind == CLUA_NODE_LOAD || node->kind == CLUA_NODE_SCALAR;
    bool is_half = node->dtype == CLUA_FLOAT16;
    const char *decoder = stored && is_half                    ? "half_from_bits"
                          : is_half && is_staged(self, number) ? "round_to_half"
                          : stored && node->dtype == CLUA_BOOL ? "truth_of"
                                                               : NULL;
    if (decoder) say(self, "%s(", decoder);
    if (clua_node_is_input(node)) write_input(self, step->operand);
    if (node->kind == CLUA_NODE_SCALAR) say(self, "o->n.scalar%d", number);
    if (node->kind == CLUA_NODE_ITEM) say(self, "run->items[k]");
    if (node->kind == CLUA_NODE_PREVIOUS) say(self, "run->previous[k]");
    if (clua_node_is_computed(node)) say(self, self->kept[number] ? "v%d[k]" : "v%d", number);
    if (decoder) say(self, ")");
}

/* With `vectors`, the arguments are the vectors x0 and x1. */
static void write_form(writer *self, const clua_step *step, bool vectors) {
    const clua_job *job = self->job;
    clua_dtype dtype = clua_form_dtype(step->node);
    for (const char *at = clua_form_of(step->node, !job->cpu); *at; at++) {
        if (*at != '$')
            clua_text_append(self->text, at, 1);
        else if (*++at == 'T')
            say(self, "%s%s", clua_dtypes[dtype].computed, vectors ? "8" : "");
        else if (*at == 'U' || *at == 'D')
            say(self, "%s", *at == 'U' ? clua_form_unsigned_type(dtype) : clua_dtypes[dtype].name);
        else if (vectors)
            say(self, "x%c", *at);
        else
            write_value(self, step->arguments[*at - '0']);
    }
}

static void write_call(writer *self, const clua_step *step) {
    const clua_snippet *snippet = step->node->snippet;
    bool faults = snippet->faults && (!snippet->item_size || step->node->dtype == CLUA_ITEM);
    say(self, "%s(%s", step->node->function, faults ? "o->fault, " : "");
    for (int k = 0; k < step->node->arity; k++) {
        if (k) say(self, ", ");
        write_value(self, step->arguments[k]);
    }
    say(self, ")");
}

/* The function that brings a computed value into its dtype, where the assignment alone would not. */
static const char *finisher_of(const clua_node *node) {
    if (node->dtype == CLUA_FLOAT16) return "round_to_half";
    if (node->dtype == CLUA_BOOL && node->kind == CLUA_NODE_CALL) return "!!";
    return node->dtype == CLUA_INT8 && node->context->device.is_nvidia ? "nvidia_int8" : NULL;
}

static void write_statement(writer *self, int number) {
    const clua_step *step = &self->job->steps[number];
    clua_dtype dtype = step->node->dtype;
    bool is_call = step->node->kind == CLUA_NODE_CALL;
    const char *finisher = finisher_of(step->node);
    say(self, "        ");
    if (self->kept[number])
        say(self, "v%d[k] = ", number);
    else if (dtype != CLUA_VOID)
        say(self, "const %s v%d = ", clua_dtypes[dtype].computed, number);
    if (finisher) say(self, "%s(", finisher);
    if (is_call)
        write_call(self, step);
    else
        write_form(self, step, false);
    say(self, finisher ? ");\n" : ";\n");
}

/* A staged step's first argument waits in vN, where its result will go, and its second in wN. */
static void write_staged_arguments(writer *self, int number) {
    const clua_step *step = &self->job->steps[number];
    for (int k = 0; k < step->node->arity; k++) {
        say(self, "        %c%d[k] = ", "vw"[k], number);
        write_value(self, step->arguments[k]);
        say(self, ";\n");
    }
}

static void write_staged_call(writer *self, int number) {
    const clua_step *step = &self->job->steps[number];
    for (int k = 0; k < step->node->arity; k++) say(self, "    PAD_VECTORS(%c%d, count);\n", "vw"[k], number);
    say(self, "    FOR_VECTORS(k, count) {\n");
    for (int k = 0; k < step->node->arity; k++)
        say(self, "        const %s8 x%d = vload8(0, %c%d + k);\n", clua_dtypes[step->node->dtype].computed,
            k, "vw"[k], number);
    say(self, "        vstore8(");
    write_form(self, step, true);
    say(self, ", 0, v%d + k);\n    }\n", number);
}

static void write_declarations(writer *self, int number) {
    const clua_step *step = &self->job->steps[number];
    if (clua_node_is_input(step->node) && is_copied(self->job, &self->job->operands[step->operand])) {
        write_pack(self, step->operand);
        write_transfer(self, "READ", "", step->operand);
    }
    if (!clua_node_is_computed(step->node) || !self->kept[number]) return;
    for (int k = 0; k < (is_staged(self, number) ? step->node->arity : 1); k++)
        say(self, "    %s %c%d[RUN_WIDTH + 7];\n", clua_dtypes[step->node->dtype].computed, "vw"[k], number);
}

/* Leaves the value in the run, as an item or for that target. */
static void write_result(writer *self, int number, int target, bool is_item) {
    clua_dtype dtype = self->job->steps[number].node->dtype;
    if (dtype == CLUA_VOID) return;
    if (is_item)
        say(self, "        run->items[k] = ");
    else
        say(self, "        run->a%d.at[k] = %s", self->job->target_begin + target,
            dtype == CLUA_FLOAT16 ? "half_to_bits(" : "");
    write_value(self, number);
    say(self, dtype == CLUA_FLOAT16 ? ");\n" : ";\n");
}

static void write_steps(writer *self, const int *results, int result_count, bool are_items) {
    int loops = assign_stages(self);
    for (int k = self->begin; k < self->end; k++) write_declarations(self, k);
    for (int loop = 0; loop < loops; loop++) {
        say(self, "    FOR_RUN(k, count) {\n");
        for (int k = self->begin; k < self->end; k++) {
            if (!clua_node_is_computed(self->job->steps[k].node) ||
                self->stage[k] != loop + is_staged(self, k))
                continue;
            (is_staged(self, k) ? write_staged_arguments : write_statement)(self, k);
        }
        for (int k = 0; k < result_count; k++)
            if (self->stage[results[k]] == loop) write_result(self, results[k], k, are_items);
        say(self, "    }\n");
        for (int k = self->begin; k < self->end; k++)
            if (is_staged(self, k) && self->stage[k] == loop + 1) write_staged_call(self, k);
    }
}

static void write_heading(writer *self, const char *name) {
    say(self,
        "\nRUN_INLINE void %s(const KernelOperands *o, FlatIndex position, int count, ElementRun *run) {\n",
        name);
}

void clua_body_write(clua_text *text, const clua_job *job) {
    const clua_work *work = &job->work;
    writer self = {.text = text, .job = job, .begin = 0, .end = job->sink_begin};
    say(&self, "\ntypedef struct {\n");
    if (work->fold) say(&self, "    Item items[RUN_WIDTH]%s;\n", work->sink ? ", previous[RUN_WIDTH]" : "");
    for (int k = job->target_begin; k < job->operand_count; k++) write_pack(&self, k);
    if (!work->fold && !work->targets) say(&self, "    char nothing;\n");
    say(&self, "} ElementRun;\n");

    write_heading(&self, "produce_run");
    write_steps(&self, job->results, work->root_count, work->fold);
    say(&self, "}\n");

    write_heading(&self, "consume_run");
    self.begin = job->sink_begin, self.end = job->step_count;
    if (work->sink) write_steps(&self, &job->results[work->root_count], 1, false);
    for (int k = job->target_begin; k < job->operand_count; k++) write_transfer(&self, "WRITE", "run->", k);
    say(&self, "}\n");
}
