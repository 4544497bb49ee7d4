/* A thousand states, opened and closed with their objects alive, leave nothing behind. */
#include "host.h"

#include <dirent.h>
#include <malloc.h>

enum { STATES = 1000, WARM_UP = 40, HEAP_SLACK = 16 * STATES };

/* Loading a kernel or making a context takes milliseconds on some drivers, so not every state does. */
enum { COMPUTE_EVERY = 10, OWN_CONTEXT_EVERY = 20 };

static void live_once(int turn, own_opencl own, cl_mem memory) {
    lua_State *L = open_state();
    if (turn % OWN_CONTEXT_EVERY) {
        OK(L, clua_usequeue(L, own.queue));
        OK(L, clua_pushmem(L, memory, "float32", 1, (int64_t[]){4}));
    }
    RUN(L, "a = cl.array {1.0, 2, 3} pending = a * 2 view = a:flip() buffer = cl.buffer 'bytes'"
           "read = buffer:read {blocking = false} assert(not pcall(cl.empty, -1))");
    if (turn % COMPUTE_EVERY == 0) RUN(L, "assert(pending[3] == 6) running = (pending * 2):eval()");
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

static holdings measure(own_opencl own, cl_mem memory) {
    holdings now = {.files = count_entries("/proc/self/fd"), .threads = count_entries("/proc/self/task")};
    struct mallinfo2 heap = mallinfo2();
    now.heap = heap.uordblks + heap.hblkhd;
    clGetContextInfo(own.context, CL_CONTEXT_REFERENCE_COUNT, sizeof(cl_uint), &now.context_references, NULL);
    clGetCommandQueueInfo(own.queue, CL_QUEUE_REFERENCE_COUNT, sizeof(cl_uint), &now.queue_references, NULL);
    clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof(cl_uint), &now.memory_references, NULL);
    return now;
}

int main(void) {
    own_opencl own = open_opencl();
    cl_mem memory = clCreateBuffer(own.context, CL_MEM_READ_WRITE, 16, NULL, NULL);
    for (int turn = 0; turn < WARM_UP; turn++) live_once(turn, own, memory);
if (getenv("SHOW")) for (int r=0;r<4;r++) { size_t h=measure(own,memory).heap; for (int t=0;t<200;t++) live_once(r==0?1:r==1?10:r==2?(t<40?0:1):t,own,memory); printf("r%d %ld\n",r,(long)(measure(own,memory).heap-h)); } //DBG
    holdings before = measure(own, memory);
    for (int turn = 0; turn < STATES; turn++) live_once(turn, own, memory);
    holdings after = measure(own, memory);
if (getenv("SHOW")) printf("%ld %d %d %d %d\n", (long)(after.heap-before.heap), before.context_references, after.context_references, before.queue_references, after.queue_references); //DBG
    EXPECT(after.heap < before.heap + HEAP_SLACK);
    EXPECT(after.files == before.files && after.threads == before.threads);
    EXPECT(after.context_references <= before.context_references);
    EXPECT(after.queue_references <= before.queue_references && after.memory_references == 1);
    clReleaseMemObject(memory);
    close_opencl(own);
    return 0;
}
