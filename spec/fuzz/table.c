#include "codec.h"

/* The first byte picks the dtype to read, and the separator to save with. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const extensions[] = {".csv", ".tsv", ".txt"};
    if (size == 0) return 0;
    return fuzz_codec(extensions[bytes[0] / CLUA_COMPLEX64 % 3], bytes + 1, size - 1,
                      bytes[0] % CLUA_COMPLEX64);
}
