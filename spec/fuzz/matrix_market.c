#include "codec.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    return fuzz_codec(".mtx", bytes, size, CLUA_DTYPES);
}
