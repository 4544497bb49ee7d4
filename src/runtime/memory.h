/* New memory from the driver, and the handling of large pieces of host memory. */
#ifndef CLUA_RUNTIME_MEMORY_H
#define CLUA_RUNTIME_MEMORY_H

#include "runtime/context.h"

/* A read-write buffer for the caller to release. A pinned one lies in page-locked host memory. */
cl_mem clua_memory_create(clua_context *context, size_t size, bool pinned, clua_error *error);

/* Asks for huge pages behind host memory that has not been touched yet. Small sizes are left alone. */
void clua_memory_prefer_huge_pages(void *memory, size_t size);

/* memcpy, on several threads if it is large. */
void clua_memory_copy(void *to, const void *from, size_t size);

#endif
