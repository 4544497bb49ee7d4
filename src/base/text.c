#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool clua_text_grow(clua_text *text, size_t more) {
    if (text->failed) return false;
    size_t capacity = 2 * text->capacity + more + 256;
    char *data = realloc(text->data, capacity);
    text->failed = !data;
    if (!data) return false;
    text->data = data;
    text->capacity = capacity;
    return true;
}

void clua_text_append(clua_text *text, const void *bytes, size_t length) {
    char *place = clua_text_extend(text, length);
    if (place && length) memcpy(place, bytes, length);
}

void clua_text_add(clua_text *text, const char *string) {
    clua_text_append(text, string, strlen(string));
}

void clua_text_format(clua_text *text, const char *format, ...) {
    for (size_t length = 0; clua_text_reserve(text, length);) {
        size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        length = (size_t)vsnprintf(text->data + text->length, room, format, arguments);
        va_end(arguments);
        if (length < room) {
            text->length += length;
            return;
        }
        text->data[text->length] = '\0';
    }
}

void clua_text_clear(clua_text *text) {
    text->length = 0;
    text->failed = false;
    if (text->data) *text->data = '\0';
}

bool clua_text_check(const clua_text *text, clua_error *error) {
    return !text->failed || clua_fail_memory(error, "out of host memory for text");
}

void clua_text_free(clua_text *text) {
    free(text->data);
    *text = (clua_text){0};
}
