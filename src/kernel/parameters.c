/* A kernel's lengths, strides, offsets and constants travel in one struct, which is laid out as the code that
 * needs them is written. So the text does not depend on their values. */
#include "kernel/writer.h"

#include <stdio.h>
#include <string.h>

enum { LINE_LENGTH = 90, FARTHEST_LITERAL = 32 };

struct clua_number {
    const char *role;
    int name, source;
    int64_t value;
    const clua_index *index; /* of an offset, */
    int low, high;           /* and the literals that have been added to it */
    clua_number *next;
};

static clua_number *find_number(const clua_writer *self, const char *role, int source, int64_t value) {
    clua_number *number = self->numbers;
    while (number && (number->source != source || number->value != value || strcmp(number->role, role) != 0))
        number = number->next;
    return number;
}

/* Returns its place. */
static size_t put(clua_writer *self, const void *value, size_t size) {
    static const char zeros[16];
    clua_text *bytes = &self->drafts->numbers;
    clua_text_append(bytes, zeros, -bytes->length & (size - 1));
    clua_text_append(bytes, value ? value : zeros, size);
    if (size > self->alignment) self->alignment = size;
    return bytes->length - size;
}

static void put_position(clua_writer *self, int64_t value) {
    int32_t narrow = (int32_t)value;
    put(self, self->wide ? (void *)&value : &narrow, self->wide ? sizeof value : sizeof narrow);
}

static void put_patch(clua_writer *self, clua_patch patch, size_t size) {
    patch.place = put(self, NULL, size);
    clua_text_append(&self->drafts->patches, &patch, sizeof patch);
}

static void wrap_line(clua_text *text) {
    size_t start = text->length;
    while (start > 0 && text->data[start - 1] != '\n') start--;
    if (text->length - start > LINE_LENGTH) clua_text_add(text, "\n   ");
}

/* The caller puts its bytes next. */
static clua_number *declare(clua_writer *self, const char *type, const char *role, int source,
                            int64_t value) {
    clua_number *number = CLUA_NEW(self->arena, clua_number, 1);
    *number = (clua_number){role, self->number_count++, source, value, .next = self->numbers};
    wrap_line(&self->drafts->members);
    clua_text_format(&self->drafts->members, " %s %s%d;", type, role, number->name);
    return self->numbers = number;
}

static void say_name(clua_writer *self, const clua_number *number) {
    clua_say(self, "o->n.%s%d", number->role, number->name);
}

void clua_say_number(clua_writer *self, const char *role, int64_t value) {
    clua_number *number = find_number(self, role, 0, value);
    if (!number) number = declare(self, "FlatIndex", role, 0, value), put_position(self, value);
    say_name(self, number);
}

/* For n below 2^31, n / value is n * multiplier >> shift. */
void clua_say_divisor(clua_writer *self, int64_t value) {
    clua_number *number = find_number(self, "divisor", 0, value);
    if (!number) {
        uint32_t shift = 31, multiplier = 0;
        if (!self->wide) {
            while ((int64_t)1 << (shift - 31) < value) shift++;
            multiplier = (uint32_t)((((uint64_t)1 << shift) + (uint64_t)value - 1) / (uint64_t)value);
        }
        number = declare(self, "Divisor", "divisor", 0, value);
        put_position(self, value);
        put(self, &multiplier, sizeof multiplier);
        put(self, &shift, sizeof shift);
    }
    say_name(self, number);
}

void clua_say_constant(clua_writer *self, const clua_value *constant) {
    clua_number *number = find_number(self, "scalar", constant->entry, 0);
    if (!number) {
        number = declare(self, clua_dtypes[constant->dtype].stored, "scalar", constant->entry, 0);
        put_patch(self, (clua_patch){CLUA_PATCH_CONSTANT, .source = constant->entry},
                  clua_dtypes[constant->dtype].size);
    }
    say_name(self, number);
}

void clua_say_streaming(clua_writer *self, bool streams) {
    clua_number *number = declare(self, "int", "streams", 0, 0);
    put(self, &(int32_t){streams}, sizeof(int32_t));
    say_name(self, number);
}

void clua_say_origin(clua_writer *self, const clua_value *position) {
    int64_t offset = position->index->offset;
    clua_number *number = find_number(self, "origin", position->entry, offset);
    if (!number) {
        number = declare(self, "long", "origin", position->entry, offset);
        put_patch(self, (clua_patch){CLUA_PATCH_POSITION, position->entry, .offset = offset}, sizeof offset);
    }
    say_name(self, number);
}

/* Buffers */

/* One that is both read and written is passed twice, so that the kernel is the same as if they were two. */
static int name_buffer(clua_writer *self, int buffer, bool written) {
    int name = 0, *count = &self->result->parameters.buffer_count;
    while (name < *count && (self->buffers[name] != buffer || self->written[name] != written)) name++;
    if (name == *count) self->buffers[(*count)++] = buffer;
    self->written[name] = written;
    return name;
}

/* Neighbouring elements share an offset, which shows the compiler that they are neighbours. */
static clua_number *find_neighbour(const clua_writer *self, int pointer, const clua_index *index) {
    for (clua_number *number = self->numbers; number; number = number->next) {
        int64_t distance = index->offset - number->value;
        if (!number->index || number->source != pointer || !clua_index_is_parallel(number->index, index) ||
            distance < number->low - 1 || distance > number->high + 1 || distance > FARTHEST_LITERAL)
            continue;
        if (distance < number->low) number->low--;
        if (distance > number->high) number->high++;
        return number;
    }
    return NULL;
}

int clua_say_pointer(clua_writer *self, int buffer, const clua_index *index, bool written) {
    int name = name_buffer(self, buffer, written);
    clua_number *number = find_neighbour(self, name, index);
    if (!number) {
        number = declare(self, "long", "offset", name, index->offset);
        number->index = index;
        if (buffer < self->plan->memory_count)
            put_patch(self, (clua_patch){CLUA_PATCH_MEMORY, buffer, .offset = index->offset},
                      sizeof(int64_t));
        else
            put(self, &index->offset, sizeof(int64_t));
    }
    clua_say(self, "(o->a%d + o->n.offset%d)", name, number->name);
    return (int)(index->offset - number->value);
}

/* Types and snippets */

clua_name clua_fold_tag(const clua_snippet *fold) {
    clua_name tag;
    const unsigned char *bytes = fold->digest.bytes;
    snprintf(tag.text, sizeof tag.text, "_%.64s_%02x%02x%02x%02x", fold->name, bytes[0], bytes[1], bytes[2],
             bytes[3]);
    return tag;
}

clua_name clua_type_name(clua_dtype dtype, const clua_snippet *fold, bool stored) {
    clua_name name;
    const char *type = stored ? clua_dtypes[dtype].stored : clua_dtypes[dtype].computed;
    snprintf(name.text, sizeof name.text, "%s%.80s", type,
             dtype == CLUA_ITEM ? clua_fold_tag(fold).text : "");
    return name;
}

void clua_need_snippet(clua_writer *self, const clua_snippet *snippet) {
    clua_kernel_text *result = self->result;
    if (!snippet) return;
    for (int k = 0; k < result->snippet_count; k++)
        if (result->snippets[k] == snippet) return;
    clua_need_snippet(self, snippet->needs);
    if (result->snippet_count == self->snippet_room) {
        const clua_snippet **grown = CLUA_NEW(self->arena, const clua_snippet *, self->snippet_room += 16);
        for (int k = 0; k < result->snippet_count; k++) grown[k] = result->snippets[k];
        result->snippets = grown;
    }
    result->snippets[result->snippet_count++] = snippet;
    result->parameters.faults |= snippet->faults;
}

/* Declarations */

/* Each pointer, as "global const float *a0", between the two texts. */
static void add_pointers(const clua_writer *self, clua_text *text, const char *before, const char *after) {
    const clua_parameters *parameters = &self->result->parameters;
    if (parameters->faults) clua_text_format(text, "%sglobal Fault *fault%s", before, after);
    for (int k = 0; k < parameters->buffer_count; k++) {
        const clua_buffer *buffer = &self->plan->buffers[self->buffers[k]];
        if (*after) wrap_line(text);
        clua_text_format(text, "%sglobal %s%s *a%d%s", before, self->written[k] ? "" : "const ",
                         clua_type_name(buffer->dtype, buffer->fold, true).text, k, after);
    }
}

static void complete(clua_writer *self) {
    clua_parameters *parameters = &self->result->parameters;
    clua_drafts *drafts = self->drafts;
    for (int k = 0; k < self->step->extra_count; k++) {
        self->written[parameters->buffer_count] = true;
        self->buffers[parameters->buffer_count++] = self->step->extras[k];
    }
    parameters->buffers = self->buffers;
    parameters->written = self->written;
    parameters->numbers = clua_arena_keep(self->arena, &drafts->numbers);
    parameters->patches = clua_arena_keep(self->arena, &drafts->patches);
    parameters->patch_count = (int)(drafts->patches.length / sizeof(clua_patch));
}

void clua_declare_parameters(clua_writer *self, clua_text *text) {
    static const char zeros[16];
    clua_parameters *parameters = &self->result->parameters;
    clua_text *bytes = &self->drafts->numbers;
    if (!self->numbers) declare(self, "int", "unused", 0, 0), put(self, NULL, sizeof(int32_t));
    clua_text_append(bytes, zeros, -bytes->length & (self->alignment - 1));
    parameters->numbers_size = bytes->length;
    size_t others = (size_t)(parameters->buffer_count + 2 + CLUA_MAX_EXTRAS + CLUA_MAX_SKELETON_NUMBERS) * 8;
    parameters->by_value = bytes->length + others <= (size_t)self->profile->max_parameter_size;

    clua_text_format(text, "typedef struct {%s } KernelNumbers;\ntypedef struct { KernelNumbers n;",
                     (const char *)clua_arena_keep(self->arena, &self->drafts->members));
    add_pointers(self, text, " ", ";");
    clua_text_format(text, " } KernelOperands;\n#define KERNEL_PARAMETERS %s",
                     parameters->by_value ? "KernelNumbers numbers" : "global const KernelNumbers *numbers");
    add_pointers(self, text, ", ", "");
    clua_text_format(text, "\n#define KERNEL_OPERANDS {%snumbers%s", parameters->by_value ? "" : "*",
                     parameters->faults ? ", fault" : "");
    for (int k = 0; k < parameters->buffer_count; k++) clua_text_format(text, ", a%d", k);
    clua_text_add(text, "}\n");
    complete(self);
}
