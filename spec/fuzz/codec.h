/* What the codecs' targets share: any bytes are read or refused, and what is read survives being saved. */
#ifndef CLUA_FUZZ_CODEC_H
#define CLUA_FUZZ_CODEC_H

#include "io/format.h"

#include <stdlib.h>
#include <string.h>

static inline void require(bool holds, const char *claim) {
    if (holds) return;
    fprintf(stderr, "not true: %s\n", claim);
    abort();
}

static inline clua_input open_bytes(const void *bytes, size_t size) {
    clua_input input = clua_input_adopt(fmemopen((void *)bytes, size, "rb"), size);
    require(input.source, "a stream can be opened");
    return input;
}

/* There is no limit, so the fuzzer's cap finds any header that is believed without the bytes to back it. */
static inline bool decode(const clua_format *format, const void *bytes, size_t size, clua_dtype dtype,
                          clua_dataset *data) {
    clua_input input = open_bytes(bytes, size);
    clua_error error = {0};
    clua_format_of_content(&input, &error);
    input.dtype = dtype;
    error.message[0] = '\0';
    bool read = clua_format_read(format, &input, data, &error);
    require(read || error.message[0], "a refusal has a message");
    clua_input_close(&input);
    return read;
}

static inline bool are_equal(const clua_dataset *a, const clua_dataset *b) {
    if (a->form != b->form || !clua_shape_equal(&a->shape, &b->shape)) return false;
    if (a->form == CLUA_NUMBERS)
        return a->dtype == b->dtype && memcmp(a->elements, b->elements, clua_dataset_bytes(a)) == 0;
    return a->text.length == b->text.length &&
           (!a->text.length || memcmp(a->text.data, b->text.data, a->text.length) == 0);
}

static inline void check_round_trip(const clua_format *format, clua_dataset *data) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    clua_error error = {0};
    require(file && format->write(file, data, &error) && fclose(file) == 0, "what was read can be saved");
    clua_dataset again = {0};
    require(decode(format, bytes, size, data->dtype, &again), "what was saved can be read");
    require(are_equal(&again, data), "saving keeps the values");
    clua_dataset_release(&again);
    free(bytes);
}

/* A group is written from other members than it is read as. */
static inline int fuzz_format(const clua_format *format, const uint8_t *bytes, size_t size,
                              clua_dtype dtype) {
    clua_dataset data = {0};
    if (size > 0 && decode(format, bytes, size, dtype, &data) && data.form != CLUA_GROUP)
        check_round_trip(format, &data);
    clua_dataset_release(&data);
    return 0;
}

static inline int fuzz_codec(const char *extension, const uint8_t *bytes, size_t size, clua_dtype dtype) {
    clua_error error;
    return fuzz_format(clua_format_of_path(extension, &error), bytes, size, dtype);
}

#endif
