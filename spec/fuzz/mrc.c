#include "codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    return fuzz_codec(".mrc", bytes, size, CLUA_FLOAT64);
}
