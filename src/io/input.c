#include "io/input.h"

#include "base/interrupt.h"

#include <inttypes.h>
#include <sys/stat.h>

enum { PIPE_LIMIT = 1 << 30 };

static bool fetch_from_file(void *file, void *bytes, size_t size, clua_error *error) {
    if (fread(bytes, 1, size, file) == size) return true;
    if (ferror(file)) return clua_fail_system(error, "cannot read it");
    return clua_fail(error, "the file was cut off while it was being read");
}

clua_input clua_input_adopt(FILE *file, uint64_t size) {
    return (clua_input){file, fetch_from_file, size, 0, UINT64_MAX, CLUA_DTYPES, false, NULL};
}

static bool copy_pipe(FILE *pipe, clua_input *copy, clua_error *error) {
    char bytes[1 << 14];
    for (size_t size; (size = fread(bytes, 1, sizeof bytes, pipe)) > 0; copy->size += size) {
        if (copy->size + size > PIPE_LIMIT) return clua_fail(error, "a pipe may give at most 1 GiB");
        if (fwrite(bytes, 1, size, copy->source) != size)
            return clua_fail_system(error, "cannot keep a temporary copy");
    }
    return ferror(pipe) ? clua_fail_system(error, "cannot read it") : clua_input_seek(copy, 0, error);
}

/* A pipe has no length and no way back, so a temporary file takes its place. */
static bool replace_pipe(clua_input *input, clua_error *error) {
    clua_input pipe = *input;
    *input = clua_input_adopt(tmpfile(), 0);
    bool copied = input->source ? copy_pipe(pipe.source, input, error)
                                : clua_fail_system(error, "cannot keep a temporary copy");
    clua_input_close(&pipe);
    error->out_of_memory = false; /* what was read is gone, so the call cannot be repeated */
    return copied;
}

static bool measure(clua_input *input, clua_error *error) {
    struct stat status;
    if (fstat(fileno(input->source), &status) != 0) return clua_fail_system(error, "cannot read it");
    if (S_ISFIFO(status.st_mode)) return replace_pipe(input, error);
    if (!S_ISREG(status.st_mode))
        return clua_fail(error, "it is %s, not a file", S_ISDIR(status.st_mode) ? "a folder" : "a device");
    input->size = (uint64_t)status.st_size;
    return true;
}

bool clua_input_open(const char *path, clua_input *input, clua_error *error) {
    *input = clua_input_adopt(fopen(path, "rbe"), 0);
    if (input->source ? measure(input, error) : clua_fail_system(error, "cannot open it")) return true;
    clua_input_close(input);
    return false;
}

void clua_input_close(clua_input *input) {
    if (input->source) fclose(input->source);
    *input = (clua_input){0};
}

bool clua_input_seek(clua_input *input, uint64_t position, clua_error *error) {
    if (fseeko(input->source, (off_t)position, SEEK_SET) != 0)
        return clua_fail_system(error, "cannot read it");
    input->position = position;
    return true;
}

clua_input_name clua_input_alias(const clua_input *input) {
    clua_input_name name;
    snprintf(name.text, sizeof name.text, "/proc/self/fd/%d", fileno(input->source));
    return name;
}

bool clua_input_expect(const clua_input *input, uint64_t size, const char *what, clua_error *error) {
    uint64_t left = input->position < input->size ? input->size - input->position : 0;
    return size <= left ||
           clua_fail(error, "the file is cut off: %s takes %" PRIu64 " bytes, and %" PRIu64 " are left", what,
                     size, left);
}

bool clua_input_read(clua_input *input, void *bytes, size_t size, const char *what, clua_error *error) {
    if (!clua_input_expect(input, size, what, error)) return false;
    input->position += size;
    return input->fetch(input->source, bytes, size, error);
}

bool clua_input_read_text(clua_input *input, clua_text *text, uint64_t size, const char *what,
                          clua_error *error) {
    if (!clua_input_expect(input, size, what, error)) return false;
    if (size > input->limit)
        return clua_fail(error, "%s takes %" PRIu64 " bytes, and the memory limit is %" PRIu64, what, size,
                         input->limit);
    char *bytes = clua_allocate_large(size + 1, error);
    if (!bytes) return false;
    *text = (clua_text){.data = bytes, .length = size, .capacity = size + 1};
    return clua_input_read(input, bytes, size, what, error);
}

bool clua_input_reserve(clua_input *input, uint64_t count, uint64_t size, clua_error *error) {
    if (size && count > input->limit / size)
        return clua_fail(error, "it takes %.0f bytes, and the memory limit leaves %" PRIu64,
                         (double)count * (double)size, input->limit);
    input->limit -= count * size;
    return true;
}

bool clua_input_allocate(clua_input *input, clua_dataset *data, clua_error *error) {
    if (!clua_dataset_allocate(data, input->limit, error)) return false;
    input->limit -= clua_dataset_bytes(data);
    return true;
}

/* A piece is swapped while it is in the cache. */
bool clua_input_read_numbers(clua_input *input, void *numbers, size_t size, clua_dtype dtype, bool big_endian,
                             clua_error *error) {
    enum { PIECE = 1 << 19 };
    size_t word = clua_dtypes[clua_dtype_real(dtype)].size;
    for (size_t done = 0; done < size; done += PIECE) {
        size_t piece = size - done < PIECE ? size - done : PIECE;
        char *start = (char *)numbers + done;
        if (!clua_interrupt_check(error) || !clua_input_read(input, start, piece, "the elements", error))
            return false;
        if (big_endian) clua_swap_bytes(start, piece / word, word);
    }
    return true;
}

bool clua_input_read_elements(clua_input *input, clua_dataset *data, bool big_endian, clua_error *error) {
    if (!clua_shape_check(&data->shape, error)) return false;
    char what[sizeof(clua_shape_text) + 32];
    snprintf(what, sizeof what, "shape %s of %s", clua_shape_format(&data->shape).text,
             clua_dtypes[data->dtype].name);
    size_t size = clua_dataset_bytes(data);
    return clua_input_expect(input, size, what, error) && clua_input_allocate(input, data, error) &&
           clua_input_read_numbers(input, data->elements, size, data->dtype, big_endian, error);
}
