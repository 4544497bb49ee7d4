/* Getting new memory from the driver and from the system. */
#ifndef CLUA_RUNTIME_MEMORY_H
#define CLUA_RUNTIME_MEMORY_H

#include "runtime/context.h"

/* A read-write buffer for the caller to release. A pinned one lies in page-locked host memory. */
cl_mem clua_memory_create(clua_context *context, size_t size, bool pinned, clua_error *error);

/* Asks for huge pages behind host memory that has not been touched yet. Small sizes are left alone. */
void clua_memory_prefer_huge_pages(void *memory, size_t size);

#endif
