#define _DEFAULT_SOURCE /* for madvise */
#include "runtime/memory.h"

#include "base/integers.h"
#include "base/parallel.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20, LARGE = 2 * HUGE_PAGE };

/* Large buffers start at different distances from a huge page's edge. Otherwise the same element of every
 * array would compete for one set of the processor's cache. */
enum { STAGGER_STEP = 4096 + 256, STAGGERS = 16 };

/* One thread copies several times more slowly than a GPU's bus carries. */
enum { MOST_COPIERS = 4, LEAST_SHARE = 2 << 20 };

void clua_memory_prefer_huge_pages(void *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= LARGE)
        madvise((char *)memory + skipped, (size - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

static cl_mem create(const clua_context *context, cl_mem_flags flags, size_t size, void *host,
                     clua_error *error) {
    cl_int status;
    cl_mem memory = clCreateBuffer(context->handle, CL_MEM_READ_WRITE | flags, size, host, &status);
    return clua_status_check(status, "clCreateBuffer", error) ? memory : NULL;
}

static void CL_CALLBACK free_pages(cl_mem memory, void *pages) {
    (void)memory;
    free(pages);
}

/* On a CPU the first touch of each small page costs more than the kernel that touches it. */
static cl_mem create_on_huge_pages(const clua_context *context, size_t size, clua_error *error) {
    size_t stagger = context->blocks_made % STAGGERS *
                     (size_t)clua_round_up(STAGGER_STEP, (int64_t)context->device.alignment);
    void *pages;
    if (posix_memalign(&pages, HUGE_PAGE, stagger + size) != 0) {
        clua_error_set(error, true, "out of host memory: %zu bytes wanted", size);
        return NULL;
    }
    clua_memory_prefer_huge_pages(pages, stagger + size);
    cl_mem memory = create(context, CL_MEM_USE_HOST_PTR, size, (char *)pages + stagger, error);
    if (memory && clua_status_check(clSetMemObjectDestructorCallback(memory, free_pages, pages),
                                    "clSetMemObjectDestructorCallback", error))
        return memory;
    if (memory) clReleaseMemObject(memory);
    free(pages);
    return NULL;
}

cl_mem clua_memory_create(clua_context *context, size_t size, bool pinned, clua_error *error) {
    context->blocks_made++;
    if (context->device.is_cpu && size >= LARGE) return create_on_huge_pages(context, size, error);
    return create(context, pinned ? CL_MEM_ALLOC_HOST_PTR : 0, size, NULL, error);
}

typedef struct {
    char *to;
    const char *from;
    size_t size;
} share;

static void *copy_share(void *argument) {
    const share *part = argument;
    memcpy(part->to, part->from, part->size);
    return NULL;
}

void clua_memory_copy(void *to, const void *from, size_t size) {
    share parts[MOST_COPIERS];
    size_t count = clua_parallel_count(size / LEAST_SHARE < MOST_COPIERS ? size / LEAST_SHARE : MOST_COPIERS);
    for (size_t k = 0, each = size / count; k < count; k++)
        parts[k] = (share){(char *)to + k * each, (const char *)from + k * each,
                           k + 1 < count ? each : size - k * each};
    clua_parallel_run(copy_share, parts, count, sizeof *parts);
}
