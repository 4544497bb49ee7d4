/* What the files that write one kernel share. */
#ifndef CLUA_KERNEL_WRITER_H
#define CLUA_KERNEL_WRITER_H

#include "kernel/text.h"
#include "schedule/index.h"

typedef struct clua_number clua_number;

typedef struct {
    clua_arena *arena;
    clua_drafts *drafts;
    const clua_plan *plan;
    const clua_step *step;
    const clua_device_profile *profile;
    clua_kernel_text *result;
    bool wide;

    clua_number *numbers;
    int number_count;
    size_t alignment;
    int *buffers;
    bool *written;
    int snippet_room;
} clua_writer;

#define clua_say(writer, ...) clua_text_format(&(writer)->drafts->code, __VA_ARGS__)

/* parameters.c. Each of these writes an expression, and makes a parameter of what it needs. */

/* `role` is a word such as "stride". */
void clua_say_number(clua_writer *self, const char *role, int64_t value);
void clua_say_divisor(clua_writer *self, int64_t value);
void clua_say_constant(clua_writer *self, const clua_value *constant);
void clua_say_streaming(clua_writer *self, bool streams);

/* The offset of a position's index, as a long. */
void clua_say_origin(clua_writer *self, const clua_value *position);

/* A pointer to which the index's terms are still to be added, and the literal that this returns. */
int clua_say_pointer(clua_writer *self, int buffer, const clua_index *index, bool written);

/* The OpenCL C type of that dtype or fold, in memory or in arithmetic. */
clua_name clua_type_name(clua_dtype dtype, const clua_snippet *fold, bool stored);

void clua_need_snippet(clua_writer *self, const clua_snippet *snippet);

/* Appends the declarations of all that, and completes the result's parameters. */
void clua_declare_parameters(clua_writer *self, clua_text *text);

/* indexing.c */

/* One function's view of a body's variables. Those that keep their pace are declared before its loops, and
 * the others in each loop that needs them. */
typedef struct clua_indexing {
    clua_writer *writer;
    clua_run run;
    bool pieced; /* the run is taken in pieces, each from `done` on */
    int depth;   /* of indentation */
    int loop;    /* a stamp, or 0 before the loops */
    int *names, *declared;
    int name_count;
    void (*say_value)(struct clua_indexing *self, clua_value *value);
} clua_indexing;

clua_indexing clua_indexing_begin(clua_writer *writer, const clua_body *body, clua_run run);

/* Call it for each index before `clua_open_run`. */
void clua_indexing_foresee(clua_indexing *self, const clua_index *index, const clua_variable *variable);

/* Around all that a function does with a run, and around each loop over its elements. */
void clua_open_run(clua_indexing *self);
void clua_close_run(clua_indexing *self);
void clua_open_loop(clua_indexing *self);
void clua_close_loop(clua_indexing *self);

void clua_indent(const clua_indexing *self);

/* Declares what the index and the variable, either of which may be NULL, need here. */
void clua_declare_variables(clua_indexing *self, const clua_index *index, const clua_variable *variable);

/* For element k inside a loop, and for the first before the loops. */
void clua_say_terms(clua_indexing *self, const clua_index *index);
void clua_say_inside(clua_indexing *self, const clua_variable *variable);
void clua_say_element(clua_indexing *self, int buffer, const clua_index *index, bool written);

/* Element k's place in the run, and how many elements a loop takes. */
const char *clua_run_place(const clua_indexing *self);
const char *clua_run_count(const clua_indexing *self);

/* function.c */

/* The type that moves a run of elements of that size in the fewest loads. */
const char *clua_word_type(clua_run run, size_t element_size);

/* What a fold's items are called in a run. */
clua_name clua_items_name(int fold);

/* Writes the functions that compute a body's items and outputs: `name`, and for a row kernel one for each
 * fold and the state that they share. Its first output has the number `first_output` in a run. */
void clua_write_computation(clua_writer *self, const clua_body *body, clua_run run, const char *name,
                            int first_output);

/* outputs.c */

/* Appends a member of a run for each output, and returns the next number. */
int clua_declare_outputs(clua_text *text, const clua_body *body, clua_run run, int first_output);

/* Writes the function that stores them. */
void clua_write_stores(clua_writer *self, const clua_body *body, clua_run run, const char *name,
                       int first_output);

/* Begins one of the functions that skeletons call. */
void clua_begin_function(clua_writer *self, const char *name, const char *more_parameters);

#endif
