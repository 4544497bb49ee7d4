/* The functions that store a run's outputs. They come after all of its loads, so that a kernel may write
 * where it reads. */
#include "kernel/writer.h"

enum { STREAMED_BYTES = 16 << 20 }; /* below this a result is likely to be read again from the cache */

#define say(...) clua_say(self->writer, __VA_ARGS__)

void clua_begin_function(clua_writer *self, const char *name, const char *more_parameters) {
    clua_say(
        self,
        "\nRUN_INLINE void %s(const KernelOperands *o, FlatIndex position, int count, ElementRun *run%s) {\n",
        name, more_parameters);
}

static size_t size_of(const clua_output *output) {
    return clua_value_size(clua_value_resolve(output->value));
}

int clua_declare_outputs(clua_text *text, const clua_body *body, clua_run run, int number) {
    for (const clua_output *output = body->outputs; output; output = output->next, number++) {
        const clua_value *value = clua_value_resolve(output->value);
        if (value->dtype != CLUA_VOID)
            clua_text_format(text, "    RUN_PACK(%s, %s) out%d;\n",
                             clua_type_name(value->dtype, value->snippet, true).text,
                             clua_word_type(run, size_of(output)), number);
    }
    return number;
}

static bool moves_words(const clua_body *body, const clua_output *output, clua_run run) {
    if (!run.cpu) return clua_index_moves_words(output->index, size_of(output), run);
    return run.width > 1 && clua_index_is_parallel(output->index, body->position);
}

static bool streams(const clua_body *body, const clua_output *output) {
    size_t bytes = 0;
    for (const clua_value *value = body->values; value; value = value->next)
        if (value->kind == CLUA_VALUE_LOAD && value->buffer == output->buffer) return false;
    for (const clua_output *other = body->outputs; other; other = other->next)
        bytes += (size_t)body->size * size_of(other);
    return bytes >= STREAMED_BYTES;
}

static void write_words(clua_indexing *self, const clua_body *body, const clua_output *output, int number) {
    say("    WRITE_WORDS(%s, run->out%d, &", clua_word_type(self->run, size_of(output)), number);
    clua_say_element(self, output->buffer, output->index, true);
    say(", count");
    if (self->run.cpu) say(", "), clua_say_streaming(self->writer, streams(body, output));
    say(");\n");
}

/* One loop for them all, so that a CPU can interleave neighbours. */
static void write_elements(clua_indexing *self, const clua_body *body, int number) {
    clua_open_run(self);
    for (const clua_output *output = body->outputs; output; output = output->next)
        clua_declare_variables(self, output->index, NULL);
    clua_open_loop(self);
    for (const clua_output *output = body->outputs; output; output = output->next, number++) {
        if (!output->index || moves_words(body, output, self->run)) continue;
        clua_declare_variables(self, output->index, NULL);
        clua_indent(self);
        clua_say_element(self, output->buffer, output->index, true);
        say(" = run->out%d.at[%s];\n", number, clua_run_place(self));
    }
    clua_close_loop(self);
}

void clua_write_stores(clua_writer *writer, const clua_body *body, clua_run run, const char *name,
                       int first_output) {
    clua_indexing self = clua_indexing_begin(writer, body, run);
    clua_begin_function(writer, name, "");
    bool has_elements = false;
    int number = first_output;
    for (const clua_output *output = body->outputs; output; output = output->next, number++) {
        if (!output->index) continue;
        if (moves_words(body, output, run)) {
            clua_declare_variables(&self, output->index, NULL);
            write_words(&self, body, output, number);
        } else {
            clua_indexing_foresee(&self, output->index, NULL);
            has_elements = true;
        }
    }
    if (has_elements) write_elements(&self, body, first_output);
    clua_close_run(&self);
}
