/* The functions that compute a body's values for a run. On a GPU each is one loop. On a CPU the compiler
 * vectorises such a loop unless it calls the math library, so the values are split into stages: a plain loop,
 * then library calls on whole vectors, then a plain loop again. A value that outlives its stage is kept in a
 * private array.
 *
 * A row kernel has a function for each fold and one for its outputs. What a later one needs of an earlier
 * one's values stays in the row's state while there is room, and is computed again otherwise. */
#include "kernel/form.h"
#include "kernel/writer.h"

#include <stdio.h>
#include <string.h>

enum { CPU_ROW_BYTES = 1 << 20, ROW_PADDING = 16 }; /* which keeps a CPU's arrays in different cache sets */

typedef struct {
    int name, users;
    int phase;       /* the first function that computes it, from 1 */
    bool in_row;     /* later ones find it in the row's state */
    bool varies;     /* along a row */
    int listed;      /* the last function that needed it */
    int stage;       /* the first loop that can use it */
    bool outlives;   /* its stage */
    bool is_lazy;    /* a load that happens only if it is chosen */
    bool is_hoisted; /* out of the loops */
    int declared;    /* the loop in which a leaf last was */
} note;

typedef struct {
    clua_indexing indexing; /* first, for `say_value` */
    clua_writer *writer;
    const clua_body *body;
    note *notes;
    int name_count;
    bool is_row;
    int64_t row_room; /* in bytes for each element */

    int phase;
    clua_value **order; /* what this function computes, each after its arguments */
    int count;
    int stage;
} function;

#define say(...) clua_say(self->writer, __VA_ARGS__)

static note *note_of(const function *self, const clua_value *value) {
    return &self->notes[value->id];
}

static bool has_index(const clua_value *value) {
    return value->kind >= CLUA_VALUE_LOAD && value->kind <= CLUA_VALUE_INSIDE;
}

/* Whether it is simply named wherever it is used. */
static bool is_given(const clua_value *value) {
    return value->kind < CLUA_VALUE_LOAD;
}

/* Whether it is found again in each loop that uses it. */
static bool is_leaf(const clua_value *value) {
    return has_index(value) && value->arity == 0;
}

static bool is_recalled(const function *self, const clua_value *value) {
    return note_of(self, value)->in_row && note_of(self, value)->phase < self->phase;
}

static bool is_staged(const function *self, const clua_value *value) {
    return self->indexing.run.cpu && clua_form_wants_vectors(value, self->writer->profile);
}

static bool moves_words(const function *self, const clua_value *value) {
    return value->kind == CLUA_VALUE_LOAD && !note_of(self, value)->is_lazy &&
           clua_index_moves_words(value->index, clua_value_size(value), self->indexing.run);
}

clua_name clua_items_name(int fold) {
    clua_name name = {"items"};
    if (fold) snprintf(name.text, sizeof name.text, "items%d", fold);
    return name;
}

static clua_name type_of(const clua_value *value) {
    return clua_type_name(value->dtype, value->snippet, false);
}

/* What each function computes */

static size_t computed_size(const clua_value *value) {
    return value->dtype == CLUA_FLOAT16 ? sizeof(float) : clua_value_size(value);
}

/* A CPU reads the row again, from its cache. */
static bool try_to_keep(function *self, const clua_value *value) {
    note *own = note_of(self, value);
    if (own->in_row || !own->varies || is_given(value) || own->is_lazy) return own->in_row;
    if (!self->indexing.run.cpu) return own->in_row = true;
    if (is_leaf(value) || (int64_t)computed_size(value) > self->row_room) return false;
    self->row_room -= (int64_t)computed_size(value);
    return own->in_row = true;
}

static void list(function *self, clua_value *value, bool deciding) {
    note *own = note_of(self, value);
    if (own->listed == self->phase) return;
    own->listed = self->phase;
    if (own->phase && own->phase < self->phase && (deciding ? try_to_keep(self, value) : own->in_row)) return;
    bool scans = value->kind >= CLUA_VALUE_RESULT && value->kind <= CLUA_VALUE_PREVIOUS &&
                 self->writer->step->folds[value->fold].scans;
    own->varies = scans || (has_index(value) && value->index->count > 0);
    for (int k = 0; k < value->arity; k++) {
        list(self, clua_value_argument(value, k), deciding);
        own->varies |= note_of(self, clua_value_argument(value, k))->varies;
    }
    if (!own->phase) own->phase = self->phase;
    if (!own->name && !is_given(value)) own->name = ++self->name_count;
    self->order[self->count++] = value;
}

/* The folds whose items a function gives, as a range. A row kernel takes them one by one, from the last. */
static void find_folds(const function *self, int *first, int *end) {
    const clua_step *step = self->writer->step;
    *first = self->is_row ? step->fold_count - self->phase : 0;
    *end = self->is_row ? *first + 1 : self->body == step->body ? step->fold_count : 0;
    if (*first < 0) *first = *end = 0;
}

static const clua_output *find_outputs(const function *self) {
    return !self->is_row || self->phase > self->writer->step->fold_count ? self->body->outputs : NULL;
}

static void list_phase(function *self, int phase, bool deciding) {
    int first, end;
    self->phase = phase;
    self->count = 0;
    find_folds(self, &first, &end);
    for (int k = first; k < end; k++)
        list(self, clua_value_resolve(self->writer->step->folds[k].items), deciding);
    for (const clua_output *output = find_outputs(self); output; output = output->next)
        list(self, clua_value_resolve(output->value), deciding);
}

static void find_lazy_loads(function *self) {
    for (const clua_value *value = self->body->values; value; value = value->next)
        for (int k = 0; k < value->arity && value->kind != CLUA_VALUE_ALIAS; k++)
            note_of(self, clua_value_argument(value, k))->users++;
    for (const clua_output *output = self->body->outputs; output; output = output->next)
        note_of(self, clua_value_resolve(output->value))->users++;
    for (const clua_value *value = self->body->values; value; value = value->next) {
        for (int k = 1; k < value->arity && value->kind == CLUA_VALUE_CHOOSE; k++) {
            const clua_value *side = clua_value_argument(value, k);
            note_of(self, side)->is_lazy =
                side->kind == CLUA_VALUE_LOAD && is_leaf(side) && k == 2 && note_of(self, side)->users == 1;
        }
    }
}

static int stage_of(const function *self, const clua_value *value) {
    return is_recalled(self, value) ? 0 : note_of(self, value)->stage;
}

static bool is_uniform(const function *self, const clua_value *value) {
    if (value->kind == CLUA_VALUE_CONSTANT || value->kind == CLUA_VALUE_POINTER) return true;
    if (is_given(value)) return self->is_row && !note_of(self, value)->varies;
    return note_of(self, value)->is_hoisted && !is_recalled(self, value);
}

/* A CPU's compiler does not vectorise a loop that it cannot first take these out of. */
static bool can_hoist(const function *self, const clua_value *value) {
    clua_run run = self->indexing.run;
    if (is_given(value) || note_of(self, value)->is_lazy || (has_index(value) && value->arity)) return false;
    if (value->kind == CLUA_VALUE_INSIDE)
        return clua_variable_pace(value->variable, run) != CLUA_PACE_ERRATIC;
    if (is_leaf(value)) return clua_index_access(value->index, run) == CLUA_ACCESS_UNIFORM;
    bool is_pure = value->kind != CLUA_VALUE_CALL || (value->function && !value->snippet->faults);
    bool can = run.cpu && is_pure && !is_staged(self, value);
    for (int k = 0; k < value->arity; k++) can &= is_uniform(self, clua_value_argument(value, k));
    return can;
}

/* Returns the number of loops. */
static int assign_stages(function *self) {
    int last = 0;
    for (int k = 0; k < self->count; k++) {
        const clua_value *value = self->order[k];
        note *own = note_of(self, value);
        int loop = 0;
        for (int j = 0; j < value->arity; j++)
            if (stage_of(self, clua_value_argument(value, j)) > loop)
                loop = stage_of(self, clua_value_argument(value, j));
        for (int j = 0; j < value->arity; j++) {
            const clua_value *argument = clua_value_argument(value, j);
            if (stage_of(self, argument) < loop && !is_given(argument) && !is_leaf(argument) &&
                !is_uniform(self, argument))
                note_of(self, argument)->outlives = true;
        }
        own->outlives = is_staged(self, value);
        own->stage = loop + is_staged(self, value);
        own->is_hoisted = can_hoist(self, value), own->declared = 0;
        if (own->stage > last) last = own->stage;
    }
    return last + 1;
}

/* Expressions */

static const char *decoder_of(const clua_value *value) {
    return value->dtype == CLUA_FLOAT16 ? "half_from_bits(" : value->dtype == CLUA_BOOL ? "!!(" : NULL;
}

static void say_load(function *self, const clua_value *value) {
    if (decoder_of(value)) say("%s", decoder_of(value));
    if (value->kind == CLUA_VALUE_CONSTANT)
        clua_say_constant(self->writer, value);
    else if (value->kind == CLUA_VALUE_STATE)
        say("run->out%d.at[%s]", value->fold, clua_run_place(&self->indexing));
    else if (moves_words(self, value))
        say("w%d.at[k]", note_of(self, value)->name);
    else
        clua_say_element(&self->indexing, value->buffer, value->index, false);
    if (decoder_of(value)) say(")");
}

static void say_result(function *self, const clua_value *value) {
    const char *place = clua_run_place(&self->indexing);
    clua_name items = clua_items_name(value->fold);
    if (!self->is_row)
        say("run->%s[%s]", value->kind == CLUA_VALUE_PREVIOUS ? "previous" : items.text, place);
    else if (self->writer->step->folds[value->fold].scans)
        say("row->%s[slot + %s]", items.text, place);
    else
        say("row->%s", items.text);
}

/* The value for element k, in its type in arithmetic. */
static void say_value(clua_indexing *indexing, clua_value *value) {
    function *self = (function *)indexing;
    const note *own = note_of(self, value);
    if (value->kind == CLUA_VALUE_CONSTANT || value->kind == CLUA_VALUE_STATE || own->is_lazy) {
        say_load(self, value);
    } else if (value->kind == CLUA_VALUE_POINTER) {
        int literal = clua_say_pointer(self->writer, value->buffer, value->index, value->is_written);
        if (literal) say(" + %d", literal);
    } else if (is_given(value)) {
        say_result(self, value);
    } else if (is_recalled(self, value)) {
        say("row->v%d[slot + %s]", own->name, clua_run_place(indexing));
    } else if (is_staged(self, value) && value->dtype == CLUA_FLOAT16) {
        say("round_to_half(v%d[k])", own->name);
    } else {
        say(own->outlives ? "v%d[k]" : "v%d", own->name);
    }
}

static void say_argument(function *self, const clua_value *value, int k) {
    say_value(&self->indexing, clua_value_argument(value, k));
}

/* Doubles go in fours: with AVX-512, PoCL 3.1's pow of eight lets a zero in one lane spoil another. */
static const char *lanes_of(const clua_value *value) {
    return value->dtype == CLUA_FLOAT64 ? "4" : "8";
}

/* With `vectors`, the arguments are the vectors x0 and x1. */
static void say_form(function *self, const clua_value *value, const char *form, bool vectors) {
    clua_dtype dtype = clua_form_dtype(value);
    for (const char *at = form; *at; at++) {
        if (*at != '$') {
            clua_text_append(&self->writer->drafts->code, at, 1);
        } else if (*++at == 'T') {
            say("%s%s", clua_dtypes[dtype].computed, vectors ? lanes_of(value) : "");
        } else if (*at == 'U') {
            say("%s", clua_form_unsigned_type(dtype));
        } else if (*at == 'D') {
            say("%s", clua_dtypes[dtype].name);
            self->writer->result->libraries |= 1U << dtype;
        } else if (vectors) {
            say("x%c", *at);
        } else {
            say_argument(self, value, *at - '0');
        }
    }
}

static void say_call(function *self, const clua_value *value) {
    const clua_snippet *snippet = value->snippet;
    bool faults = snippet->faults && (!value->function || strcmp(value->function, "lift") == 0);
    clua_need_snippet(self->writer, snippet);
    if (value->function)
        say("%s%s(", value->function, clua_fold_tag(snippet).text);
    else
        say("%s(", snippet->name);
    if (faults) say("o->fault, ");
    for (int k = 0; k < value->arity; k++) {
        if (k) say(", ");
        say_argument(self, value, k);
    }
    say(")");
}

/* An aligned run's positions share their high bits, and the compiler can share what depends on those. */
static void say_position(function *self, const clua_value *value) {
    clua_indexing *indexing = &self->indexing;
    bool aligned = clua_index_moves_words(value->index, 1, indexing->run);
    int loop = indexing->loop;
    if (aligned) say("ALIGNED_INDEX("), indexing->loop = 0;
    clua_say_origin(self->writer, value);
    say(" + (");
    clua_say_terms(indexing, value->index);
    say(aligned ? "), k, count)" : ")");
    indexing->loop = loop;
}

/* The function that brings a computed value into its dtype, where the assignment alone would not. */
static const char *finisher_of(const function *self, const clua_value *value) {
    if (value->kind != CLUA_VALUE_OP && value->kind != CLUA_VALUE_CALL) return NULL;
    if (value->dtype == CLUA_FLOAT16) return "round_to_half";
    if (value->dtype == CLUA_BOOL && value->kind == CLUA_VALUE_CALL) return "!!";
    return value->dtype == CLUA_INT8 && self->writer->profile->inline_ptx ? "nvidia_int8" : NULL;
}

/* Statements */

static void write_statement(function *self, const clua_value *value) {
    const note *own = note_of(self, value);
    const char *finisher = finisher_of(self, value);
    if (has_index(value)) clua_declare_variables(&self->indexing, value->index, NULL);
    clua_indent(&self->indexing);
    if (own->outlives)
        say("v%d[k] = ", own->name);
    else if (value->dtype != CLUA_VOID)
        say("const %s v%d = ", type_of(value).text, own->name);
    if (finisher) say("%s(", finisher);
    switch (value->kind) {
    case CLUA_VALUE_LOAD: say_load(self, value); break;
    case CLUA_VALUE_POSITION: say_position(self, value); break;
    case CLUA_VALUE_INSIDE: clua_say_inside(&self->indexing, value->variable); break;
    case CLUA_VALUE_CHOOSE: say_form(self, value, "$0 ? $1 : $2", false); break;
    case CLUA_VALUE_CALL: say_call(self, value); break;
    default: say_form(self, value, clua_form_of(value, self->writer->profile), false); break;
    }
    say(finisher ? ");\n" : ";\n");
}

static void reach(function *self, const clua_value *value) {
    note *own = note_of(self, value);
    if (!is_leaf(value) || is_recalled(self, value) || own->is_hoisted ||
        own->declared == self->indexing.loop)
        return;
    own->declared = self->indexing.loop;
    if (own->is_lazy)
        clua_declare_variables(&self->indexing, value->index, NULL);
    else
        write_statement(self, value);
}

static void write_word_load(function *self, const clua_value *value) {
    const char *word = clua_word_type(self->indexing.run, clua_value_size(value));
    int name = note_of(self, value)->name;
    say("    RUN_PACK(%s, %s) w%d;\n", clua_type_name(value->dtype, value->snippet, true).text, word, name);
    say("    READ_WORDS(%s, w%d, &", word, name);
    clua_say_element(&self->indexing, value->buffer, value->index, false);
    say(", count);\n");
}

/* Whether the output is a product's operand that is simply loaded. It then keeps its bits, and its words stay
 * whole in registers. */
static bool is_passed_on(const function *self, const clua_output *output) {
    return self->writer->step->right && self->body != self->writer->step->after &&
           moves_words(self, clua_value_resolve(output->value));
}

static void write_heading(function *self) {
    clua_indexing *indexing = &self->indexing;
    for (int k = 0; k < self->count; k++)
        if (has_index(self->order[k]))
            clua_indexing_foresee(indexing, self->order[k]->index, self->order[k]->variable);
    clua_open_run(indexing);
    for (int k = 0; k < self->count; k++)
        if (has_index(self->order[k]))
            clua_declare_variables(indexing, self->order[k]->index, self->order[k]->variable);
    for (int k = 0; k < self->count; k++) {
        const clua_value *value = self->order[k];
        note *own = note_of(self, value);
        if (moves_words(self, value)) write_word_load(self, value);
        if (own->is_hoisted) write_statement(self, value);
        for (int j = 0; own->outlives && j < (is_staged(self, value) ? value->arity : 1); j++) {
            clua_indent(indexing);
            say("%s %c%d[RUN_WIDTH + 7];\n", type_of(value).text, "vw"[j], own -> name);
        }
    }
}

/* A staged value's first argument waits in vN, where its result will go, and its second in wN. */
static void write_staged_arguments(function *self, const clua_value *value) {
    for (int k = 0; k < value->arity; k++) {
        clua_indent(&self->indexing);
        say("%c%d[k] = ", "vw"[k], note_of(self, value) -> name);
        say_argument(self, value, k);
        say(";\n");
    }
}

static void write_staged_call(function *self, const clua_value *value) {
    const char *count = clua_run_count(&self->indexing), *lanes = lanes_of(value);
    int name = note_of(self, value)->name;
    for (int k = 0; k < value->arity; k++) {
        clua_indent(&self->indexing);
        say("PAD_VECTORS(%c%d, %s);\n", "vw"[k], name, count);
    }
    clua_indent(&self->indexing);
    say("FOR_VECTORS (k, %s, %s) {", count, lanes);
    for (int k = 0; k < value->arity; k++)
        say(" const %s%s x%d = vload%s(0, %c%d + k);", type_of(value).text, lanes, k, lanes, "vw"[k], name);
    say(" vstore%s(", lanes);
    say_form(self, value, clua_form_of(value, self->writer->profile), true);
    say(", 0, v%d + k); }\n", name);
}

/* Leaves a value of this stage in an array, for element k. */
static void write_result(function *self, clua_value *value, const char *array, const char *first,
                         bool stored) {
    if (stage_of(self, value) != self->stage || value->dtype == CLUA_VOID) return;
    bool encodes = stored && value->dtype == CLUA_FLOAT16;
    reach(self, value);
    clua_indent(&self->indexing);
    say("%s[%s%s] = %s", array, first, clua_run_place(&self->indexing), encodes ? "half_to_bits(" : "");
    say_value(&self->indexing, value);
    say(encodes ? ");\n" : ";\n");
}

static void write_results(function *self, int number) {
    clua_name array;
    int first, end;
    find_folds(self, &first, &end);
    for (int k = first; k < end; k++) {
        snprintf(array.text, sizeof array.text, "run->%.16s", clua_items_name(k).text);
        write_result(self, clua_value_resolve(self->writer->step->folds[k].items), array.text, "", false);
    }
    for (const clua_output *output = find_outputs(self); output; output = output->next) {
        snprintf(array.text, sizeof array.text, "run->out%d.at", number++);
        write_result(self, clua_value_resolve(output->value), array.text, "", true);
    }
    for (int k = 0; k < self->count; k++) {
        if (!note_of(self, self->order[k])->in_row) continue;
        snprintf(array.text, sizeof array.text, "row->v%d", note_of(self, self->order[k])->name);
        write_result(self, self->order[k], array.text, "slot + ", false);
    }
}

static void write_loop(function *self, int first_output) {
    clua_open_loop(&self->indexing);
    for (int k = 0; k < self->count; k++) {
        const clua_value *value = self->order[k];
        if (is_given(value) || is_leaf(value) || note_of(self, value)->is_hoisted ||
            stage_of(self, value) != self->stage + is_staged(self, value))
            continue;
        for (int j = 0; j < value->arity; j++) reach(self, clua_value_argument(value, j));
        (is_staged(self, value) ? write_staged_arguments : write_statement)(self, value);
    }
    write_results(self, first_output);
    clua_close_loop(&self->indexing);
    for (int k = 0; k < self->count; k++)
        if (is_staged(self, self->order[k]) && stage_of(self, self->order[k]) == self->stage + 1)
            write_staged_call(self, self->order[k]);
}

static void write_function(function *self, const char *name, int first_output) {
    self->indexing = clua_indexing_begin(self->writer, self->body, self->indexing.run);
    self->indexing.say_value = say_value;
    int loops = assign_stages(self);
    clua_begin_function(self->writer, name, self->is_row ? ", RowState *row, int slot" : "");
    write_heading(self);
    const clua_output *first = self->body->outputs;
    if (is_passed_on(self, first))
        say("    run->out%d.words[0] = w%d.words[0];\n", first_output,
            note_of(self, clua_value_resolve(first->value))->name);
    else
        for (self->stage = 0; self->stage < loops; self->stage++) write_loop(self, first_output);
    clua_close_run(&self->indexing);
}

/* Row kernels */

static void declare_row_state(function *self) {
    const clua_step *step = self->writer->step;
    int64_t slots = step->row_slots + (step->run.cpu ? ROW_PADDING : 0);
    self->row_room = step->row_slots ? CPU_ROW_BYTES / slots : 0;
    for (int phase = 1; phase <= step->fold_count + 1; phase++) list_phase(self, phase, true);

    say("\n#define ROW_SLOTS %d\ntypedef struct {\n", (int)slots);
    for (int k = 0; k < step->fold_count; k++)
        say("    Item%s %s%s;\n", clua_fold_tag(step->folds[k].snippet).text, clua_items_name(k).text,
            step->folds[k].scans ? "[ROW_SLOTS]" : "");
    for (const clua_value *value = self->body->values; value; value = value->next) {
        note *own = note_of(self, value);
        if (own->in_row) say("    %s v%d[ROW_SLOTS];\n", type_of(value).text, own->name);
        own->listed = 0;
    }
    say("} RowState;\n");
}

void clua_write_computation(clua_writer *writer, const clua_body *body, clua_run run, const char *name,
                            int first_output) {
    const clua_step *step = writer->step;
    function self = {.indexing.run = run,
                     .writer = writer,
                     .body = body,
                     .notes = CLUA_NEW(writer->arena, note, body->value_count),
                     .is_row = step->kind == CLUA_STEP_ROW && body == step->body,
                     .order = CLUA_NEW(writer->arena, clua_value *, body->value_count)};
    find_lazy_loads(&self);
    if (self.is_row) declare_row_state(&self);
    int phase = 1;
    for (; self.is_row && phase <= step->fold_count; phase++) {
        clua_name own;
        snprintf(own.text, sizeof own.text, "produce_%.16s", clua_items_name(step->fold_count - phase).text);
        list_phase(&self, phase, false);
        write_function(&self, own.text, 0);
    }
    list_phase(&self, phase, false);
    write_function(&self, name, first_output);
}
