/* Variables and indices as OpenCL C. On a CPU a run is taken in pieces, within which each variable stands
 * still or steps by one, so that the loop over a piece is one that the compiler vectorises. */
#include "kernel/writer.h"

#include <stdlib.h>

enum { EVERYWHERE = -1, LARGEST_LITERAL_STRIDE = 4 }; /* a CPU loads such strides as vectors */

#define say(...) clua_say(self->writer, __VA_ARGS__)

const char *clua_word_type(clua_run run, size_t element_size) {
    size_t bytes = (size_t)run.width * element_size;
    if (run.cpu && bytes % 32 == 0) return "uint8";
    return bytes % 16 == 0  ? "uint4"
           : bytes % 8 == 0 ? "uint2"
           : bytes % 4 == 0 ? "uint"
           : bytes % 2      ? "uchar"
                            : "ushort";
}

clua_indexing clua_indexing_begin(clua_writer *writer, const clua_body *body, clua_run run) {
    return (clua_indexing){writer, run, .depth = 1,
                           .names = CLUA_NEW(writer->arena, int, body->variable_count),
                           .declared = CLUA_NEW(writer->arena, int, body->variable_count)};
}

void clua_indent(const clua_indexing *self) {
    say("%*s", 4 * self->depth, "");
}

static clua_pace pace_of(const clua_indexing *self, const clua_variable *variable) {
    return clua_variable_pace(variable, self->run);
}

/* Whether the variable keeps its pace only so far. */
static bool ends_pieces(const clua_indexing *self, const clua_variable *variable) {
    if (!self->run.cpu || pace_of(self, variable) == CLUA_PACE_ERRATIC) return false;
    if (variable->base) return pace_of(self, variable->base) == CLUA_PACE_STEPPING;
    return variable->kind == CLUA_VARIABLE_BORDER && pace_of(self, variable) == CLUA_PACE_STEPPING;
}

void clua_indexing_foresee(clua_indexing *self, const clua_index *index, const clua_variable *variable) {
    for (int k = 0; index && k < index->count; k++)
        clua_indexing_foresee(self, NULL, index->terms[k].variable);
    if (!variable || self->pieced) return;
    self->pieced = ends_pieces(self, variable);
    clua_indexing_foresee(self, variable->operand, variable->base);
}

const char *clua_run_place(const clua_indexing *self) {
    return self->pieced ? "done + k" : "k";
}

const char *clua_run_count(const clua_indexing *self) {
    return self->pieced ? "piece" : "count";
}

void clua_open_run(clua_indexing *self) {
    if (!self->pieced) return;
    say("    for (int done = 0, piece; done < count; done += piece, position += piece) {\n");
    say("        piece = count - done;\n");
    self->depth++;
}

void clua_close_run(clua_indexing *self) {
    say(self->pieced ? "    }\n}\n" : "}\n");
}

void clua_open_loop(clua_indexing *self) {
    clua_indent(self);
    say("FOR_RUN (k, %s) {\n", clua_run_count(self));
    self->depth++;
    self->loop++;
}

void clua_close_loop(clua_indexing *self) {
    self->depth--;
    clua_indent(self);
    say("}\n");
}

/* Expressions */

static void say_variable(clua_indexing *self, const clua_variable *variable) {
    bool steps = self->loop && pace_of(self, variable) == CLUA_PACE_STEPPING;
    if (variable->kind == CLUA_VARIABLE_POSITION)
        say(steps ? "(position + k)" : "position");
    else
        say(steps ? "(i%d + k)" : "i%d", self->names[variable->id]);
}

void clua_say_terms(clua_indexing *self, const clua_index *index) {
    if (index->count == 0) say("0");
    for (int k = 0; k < index->count; k++) {
        clua_term_of_index term = index->terms[k];
        if (k) say(" + ");
        say_variable(self, term.variable);
        if (term.stride == 1) continue;
        say(" * ");
        if (self->run.cpu && llabs(term.stride) <= LARGEST_LITERAL_STRIDE &&
            pace_of(self, term.variable) == CLUA_PACE_STEPPING)
            say("%d", (int)term.stride);
        else
            clua_say_number(self->writer, "stride", term.stride);
    }
}

void clua_say_element(clua_indexing *self, int buffer, const clua_index *index, bool written) {
    int literal = clua_say_pointer(self->writer, buffer, index, written);
    say("[");
    if (literal) say("(long)(");
    clua_say_terms(self, index);
    if (literal) say(") %c %d", literal < 0 ? '-' : '+', abs(literal));
    say("]");
}

static void say_operand(clua_indexing *self, const clua_variable *variable) {
    clua_say_terms(self, variable->operand);
    say(" + ");
    clua_say_number(self->writer, "shift", variable->operand->offset);
}

static void say_border_call(clua_indexing *self, const char *function, const clua_variable *variable) {
    say("%s(", function);
    say_operand(self, variable);
    say(", ");
    clua_say_number(self->writer, "length", variable->extent);
    say(")");
}

void clua_say_inside(clua_indexing *self, const clua_variable *variable) {
    say_border_call(self, "border_holds", variable);
}

static void say_division(clua_indexing *self, const char *function, const clua_variable *base,
                         int64_t divisor) {
    say("%s(", function);
    say_variable(self, base);
    say(", ");
    clua_say_divisor(self->writer, divisor);
    say(")");
}

/* Neighbouring digits divide by the same numbers, so each division is done once. */
static void say_digit(clua_indexing *self, const clua_variable *digit) {
    if (digit->divisor == 1) {
        say_division(self, "remainder_of", digit->base, digit->extent);
        return;
    }
    say_division(self, "quotient_of", digit->base, digit->divisor);
    if (!digit->wraps) return;
    say(" - ");
    say_division(self, "quotient_of", digit->base, digit->divisor * digit->extent);
    say(" * ");
    clua_say_number(self->writer, "length", digit->extent);
}

static const char *border_function(const clua_variable *variable) {
    static const char *const names[] = {"border_fill", "border_edge", "border_reflect", "border_symmetric",
                                        "border_wrap"};
    clua_extent extent = clua_index_extent(variable->operand);
    bool is_near = extent.begin >= -variable->extent && extent.end <= 2 * variable->extent;
    return variable->border == CLUA_BORDER_WRAP && is_near ? "border_wrap_once" : names[variable->border];
}

/* Declarations */

static void shorten_piece(clua_indexing *self, const clua_variable *variable) {
    clua_indent(self);
    say("piece = min((FlatIndex)piece, ");
    if (variable->base) {
        say_division(self, "steps_to_multiple", variable->base,
                     variable->divisor == 1 ? variable->extent : variable->divisor);
    } else if (variable->border == CLUA_BORDER_WRAP) {
        clua_say_number(self->writer, "length", variable->extent);
        say(" - i%d", self->names[variable->id]);
    } else {
        say_border_call(self, variable->border == CLUA_BORDER_FILL ? "border_fill_steps" : "border_steps",
                        variable);
    }
    say(");\n");
}

static void define(clua_indexing *self, const clua_variable *variable) {
    if (!self->names[variable->id]) self->names[variable->id] = ++self->name_count;
    self->declared[variable->id] = self->loop ? self->loop : EVERYWHERE;
    clua_indent(self);
    say("const FlatIndex i%d = ", self->names[variable->id]);
    switch (variable->kind) {
    case CLUA_VARIABLE_DIGIT: say_digit(self, variable); break;
    case CLUA_VARIABLE_SUM: say_operand(self, variable); break;
    case CLUA_VARIABLE_BORDER: say_border_call(self, border_function(variable), variable); break;
    default: self->say_value(self, clua_value_resolve(variable->value)); break;
    }
    say(";\n");
    if (ends_pieces(self, variable)) shorten_piece(self, variable);
}

void clua_declare_variables(clua_indexing *self, const clua_index *index, const clua_variable *variable) {
    for (int k = 0; index && k < index->count; k++)
        clua_declare_variables(self, NULL, index->terms[k].variable);
    if (!variable || variable->kind == CLUA_VARIABLE_POSITION) return;
    int declared = self->declared[variable->id];
    if (declared == EVERYWHERE || (self->loop && declared == self->loop)) return;
    clua_declare_variables(self, variable->operand, variable->base);
    if (self->loop || pace_of(self, variable) != CLUA_PACE_ERRATIC) define(self, variable);
}
