/* SHA-256, which stands for a source text in the kernel caches. */
#ifndef CLUA_BASE_DIGEST_H
#define CLUA_BASE_DIGEST_H

#include <stddef.h>

typedef struct {
    unsigned char bytes[32];
} clua_digest;

clua_digest clua_digest_of(const void *data, size_t size);

typedef struct {
    char text[2 * sizeof(clua_digest) + 1];
} clua_digest_text;

/* In lower-case hexadecimal. */
clua_digest_text clua_digest_format(const clua_digest *digest);

#endif
