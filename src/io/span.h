/* A borrowed piece of text. Nothing here depends on the locale. */
#ifndef CLUA_IO_SPAN_H
#define CLUA_IO_SPAN_H

#include <stdbool.h>
#include <string.h>

typedef struct {
    const char *begin, *end;
} clua_span;

static inline size_t clua_span_length(clua_span span) {
    return (size_t)(span.end - span.begin);
}

static inline bool clua_span_is_empty(clua_span span) {
    return span.begin == span.end;
}

static inline bool clua_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline char clua_lower(char c) {
    return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

/* Any byte past ASCII counts as one. */
static inline bool clua_is_letter(char c) {
    return (clua_lower(c) >= 'a' && clua_lower(c) <= 'z') || c & 0x80;
}

/* Moves past `prefix`, which is in lower case, if the span begins with it in any case. */
static inline bool clua_span_skip(clua_span *span, const char *prefix) {
    const char *at = span->begin;
    for (; *prefix; prefix++, at++)
        if (at == span->end || clua_lower(*at) != *prefix) return false;
    span->begin = at;
    return true;
}

static inline clua_span clua_span_take_digits(clua_span *text) {
    const char *begin = text->begin;
    while (text->begin < text->end && clua_is_digit(*text->begin)) text->begin++;
    return (clua_span){begin, text->begin};
}

/* Whether it is that lower-case word, in any case. */
static inline bool clua_span_is(clua_span span, const char *word) {
    return clua_span_skip(&span, word) && clua_span_is_empty(span);
}

/* The same for a list that ends with NULL. */
static inline bool clua_span_is_one_of(clua_span span, const char *const *words) {
    while (*words && !clua_span_is(span, *words)) words++;
    return *words != NULL;
}

#endif
