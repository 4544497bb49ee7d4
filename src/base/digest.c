#include "base/digest.h"

#include <sha2.h>

clua_digest clua_digest_of(const void *data, size_t size) {
    SHA2_CTX state;
    clua_digest digest;
    SHA256Init(&state);
    SHA256Update(&state, data, size);
    SHA256Final(digest.bytes, &state);
    return digest;
}

clua_digest_text clua_digest_format(const clua_digest *digest) {
    clua_digest_text hex = {{0}};
    for (size_t k = 0; k < 2 * sizeof digest->bytes; k++)
        hex.text[k] = "0123456789abcdef"[digest->bytes[k / 2] >> (k % 2 ? 0 : 4) & 15];
    return hex;
}
