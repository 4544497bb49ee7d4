/* A thousand states, opened and closed with their objects alive, leave nothing behind. */
#include "host.h"

#include <dirent.h>
#include <malloc.h>

/* Making a context takes milliseconds on some drivers, so most states use the host's. */
enum { OWN_CONTEXT_EVERY = 20, WARM_UP = 40 };

static own_opencl own;
static cl_mem memory;

static void live_once(int turn, bool computes) {
    lua_State *L = open_state();
    if (turn % OWN_CONTEXT_EVERY) {
        OK(L, clua_usequeue(L, own.queue));
        OK(L, clua_pushmem(L, memory, "float32", 1, (int64_t[]){4}));
    }
    RUN(L, "a = cl.array {1.0, 2, 3} pending = a * 2 view = a:flip() buffer = cl.buffer 'bytes'"
           "read = buffer:read {blocking = false} assert(not pcall(cl.empty, -1))");
    if (computes) RUN(L, "assert(pending[3] == 6) running = (pending * 2):eval()");
    lua_close(L);
}

static int count_entries(const char *path) {
    int count = 0;
    DIR *folder = opendir(path);
    EXPECT(folder != NULL);
    while (readdir(folder)) count++;
    closedir(folder);
    return count;
}

typedef struct {
    size_t heap;
    int files, threads;
    cl_uint context_references, queue_references, memory_references;
} holdings;

static holdings measure(void) {
    holdings now = {.files = count_entries("/proc/self/fd"), .threads = count_entries("/proc/self/task")};
    struct mallinfo2 heap = mallinfo2();
    now.heap = heap.uordblks + heap.hblkhd;
    clGetContextInfo(own.context, CL_CONTEXT_REFERENCE_COUNT, sizeof(cl_uint), &now.context_references, NULL);
    clGetCommandQueueInfo(own.queue, CL_QUEUE_REFERENCE_COUNT, sizeof(cl_uint), &now.queue_references, NULL);
    clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof(cl_uint), &now.memory_references, NULL);
    return now;
}

static void expect_no_leak(int states, bool computes, size_t bytes_a_state) {
    for (int turn = 0; turn < WARM_UP; turn++) live_once(turn, computes);
    holdings before = measure();
    for (int turn = 0; turn < states; turn++) live_once(turn, computes);
    holdings after = measure();
    EXPECT(after.heap < before.heap + (size_t)states * bytes_a_state);
    EXPECT(after.files == before.files && after.threads == before.threads);
    EXPECT(after.context_references <= before.context_references);
    EXPECT(after.queue_references <= before.queue_references && after.memory_references == 1);
}

int main(void) {
    own = open_opencl();
    memory = clCreateBuffer(own.context, CL_MEM_READ_WRITE, 16, NULL, NULL);
    expect_no_leak(1000, false, 24); /* less than malloc's smallest block */
    expect_no_leak(100, true, 4096); /* PoCL keeps 1.4 kB of each program that it has loaded */
    clReleaseMemObject(memory);
    close_opencl(own);
    return 0;
}
