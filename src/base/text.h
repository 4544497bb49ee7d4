/* A growing string whose failure is sticky: append freely, and check once at the end. */
#ifndef CLUA_BASE_TEXT_H
#define CLUA_BASE_TEXT_H

#include "base/error.h"

/* Starts as {0}. Once anything is appended, `data` ends with a NUL. */
typedef struct {
    char *data;
    size_t length, capacity;
    bool failed;
} clua_text;

bool clua_text_grow(clua_text *text, size_t more);

/* Makes room for `more` bytes and the NUL after them. */
static inline bool clua_text_reserve(clua_text *text, size_t more) {
    return (more < text->capacity - text->length && !text->failed) || clua_text_grow(text, more);
}

/* Appends that many bytes for the caller to fill in, or gives NULL. */
static inline void *clua_text_extend(clua_text *text, size_t length) {
    if (!clua_text_reserve(text, length)) return NULL;
    text->data[text->length += length] = '\0';
    return text->data + text->length - length;
}

void clua_text_append(clua_text *text, const void *bytes, size_t length);
void clua_text_add(clua_text *text, const char *string);
void clua_text_format(clua_text *text, const char *format, ...) CLUA_PRINTF(2);

/* Empties it, and keeps its memory. */
void clua_text_clear(clua_text *text);

/* False if any append ran out of memory. */
bool clua_text_check(const clua_text *text, clua_error *error);

/* Leaves it empty and usable. */
void clua_text_free(clua_text *text);

#endif
