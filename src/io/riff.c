#include "io/riff.h"

#include <string.h>

typedef struct {
    char id[4];
    uint32_t size;
} chunk;

static bool is(const chunk *self, const char *id) {
    return memcmp(self->id, id, sizeof self->id) == 0;
}

/* What programs that write to a pipe put down, since they cannot go back: the largest size, or SoX's. */
static bool is_unknown(uint32_t size) {
    return size == UINT32_MAX || (size >= 0x7fffe000 && size <= 0x80000000);
}

bool clua_riff_check(clua_input *input, clua_error *error) {
    chunk file, next;
    uint64_t wide_sizes[2] = {0}; /* RF64's, of the file and of the samples */
    if (!clua_input_seek(input, 0, error) || !clua_input_read(input, &file, sizeof file, "the header", error))
        return false;
    if (is(&file, "fLaC")) return true;
    for (uint64_t at = sizeof file + strlen("WAVE");; at += sizeof next + next.size + next.size % 2) {
        if (!clua_input_seek(input, at, error) ||
            !clua_input_read(input, &next, sizeof next, "a chunk", error))
            return false;
        if (is(&file, "RIFX")) clua_swap_bytes(&next.size, 1, sizeof next.size);
        if (is(&next, "data"))
            return clua_input_expect(input, is_unknown(next.size) ? wide_sizes[1] : next.size, "the sound",
                                     error);
        if (is(&next, "ds64") && !clua_input_read(input, wide_sizes, sizeof wide_sizes, "a chunk", error))
            return false;
    }
}
