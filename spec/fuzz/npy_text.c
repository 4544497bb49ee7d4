/* A member of a .npz, which may be text. */
#include "codec.h"
#include "io/npy.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const clua_format member = {.read = clua_npy_read_member, .write = clua_npy_write};
    return fuzz_format(&member, bytes, size, CLUA_DTYPES);
}
