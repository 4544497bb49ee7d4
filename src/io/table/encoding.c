#include "io/table/encoding.h"

#include "io/table.h"

typedef enum { BYTES, UTF16_LITTLE, UTF16_BIG } encoding;

/* Without a mark, UTF-16 shows by the zero halves of its digits, which are all on one side. */
static encoding detect(const unsigned char *bytes, size_t size) {
    if (size >= 2 && bytes[0] == 0xff && bytes[1] == 0xfe) return UTF16_LITTLE;
    if (size >= 2 && bytes[0] == 0xfe && bytes[1] == 0xff) return UTF16_BIG;
    size_t zeros[2] = {0, 0}, seen = size < 1024 ? size : 1024;
    for (size_t k = 0; k < seen; k++) zeros[k % 2] += bytes[k] == 0;
    if (zeros[1] > seen / 8 + 4 * zeros[0]) return UTF16_LITTLE;
    return zeros[0] > seen / 8 + 4 * zeros[1] ? UTF16_BIG : BYTES;
}

static uint32_t unit_at(const unsigned char *bytes, encoding form) {
    return form == UTF16_BIG ? (uint32_t)bytes[0] << 8 | bytes[1] : (uint32_t)bytes[1] << 8 | bytes[0];
}

bool clua_table_recognize(const unsigned char *start, size_t size) {
    encoding form = detect(start, size);
    if (form == BYTES) return size > 0 && !memchr(start, 0, size);
    for (size_t k = 0; k + 1 < size; k += 2)
        if (unit_at(start + k, form) == 0) return false;
    return true;
}

static void append_character(clua_text *text, uint32_t code) {
    unsigned char bytes[4];
    size_t size = code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4;
    for (size_t k = size - 1; k > 0; k--, code >>= 6) bytes[k] = 0x80 | (code & 0x3f);
    bytes[0] = (unsigned char)(size == 1 ? code : 0xff00u >> size | code);
    clua_text_append(text, bytes, size);
}

static bool from_utf16(clua_text *text, encoding form, clua_error *error) {
    if (text->length % 2) return clua_fail(error, "the file is cut off in the middle of a UTF-16 character");
    const unsigned char *at = (const unsigned char *)text->data, *end = at + text->length;
    clua_text utf8 = {0};
    for (; at < end; at += 2) {
        uint32_t code = unit_at(at, form), low = at + 2 < end ? unit_at(at + 2, form) : 0;
        if (code >> 10 == 0x36 && low >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (low & 0x3ff));
            at += 2;
        }
        append_character(&utf8, code >> 11 == 0x1b ? 0xfffd : code);
    }
    clua_text_free(text);
    *text = utf8;
    return clua_text_check(text, error);
}

bool clua_encoding_decode(clua_text *text, clua_span *content, clua_error *error) {
    encoding form = detect((const unsigned char *)text->data, text->length);
    if (form != BYTES && !from_utf16(text, form, error)) return false;
    const char *zero = memchr(text->data, 0, text->length);
    if (zero) return clua_fail(error, "it is not text, or is damaged: byte %td is zero", zero - text->data);
    *content = (clua_span){text->data, text->data + text->length};
    clua_span_skip(content, "\xef\xbb\xbf");
    return true;
}

/* The size of the UTF-8 character that begins the span, or 0 if there is none. */
static size_t character_size(clua_span span) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)span.begin;
    if (*bytes < 0x80) return 1;
    size_t size = *bytes >= 0xf0 ? 4 : *bytes >= 0xe0 ? 3 : 2;
    if (*bytes < 0xc0 || size > clua_span_length(span)) return 0;
    uint32_t code = *bytes & 0xffu >> size;
    for (size_t k = 1; k < size; k++) {
        if (bytes[k] >> 6 != 2) return 0;
        code = code << 6 | (bytes[k] & 0x3f);
    }
    return code >= least[size] && code <= 0x10ffff && code >> 11 != 0x1b ? size : 0;
}

void clua_encoding_append(clua_text *text, clua_span span) {
    while (!clua_span_is_empty(span)) {
        size_t size = character_size(span);
        if (size)
            clua_text_append(text, span.begin, size);
        else
            append_character(text, (unsigned char)*span.begin);
        span.begin += size ? size : 1;
    }
}
