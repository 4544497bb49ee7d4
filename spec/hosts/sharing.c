/* Device memory that a host and its scripts both use. */
#include "host.h"

enum { COUNT = 5 };

static own_opencl own;

static cl_mem new_buffer(cl_mem_flags flags) {
    float values[COUNT] = {1, 2, 3, 4, 5};
    return clCreateBuffer(own.context, flags | CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
}

static void set_shared(lua_State *L, const char *name, cl_mem memory, int64_t count) {
    OK(L, clua_pushmem(L, memory, "float32", 1, &count));
    lua_setglobal(L, name);
}

static void write_float(cl_command_queue queue, cl_mem memory, size_t offset, float value) {
    EXPECT(!clEnqueueWriteBuffer(queue, memory, CL_TRUE, offset, sizeof value, &value, 0, NULL, NULL));
}

static float read_float(cl_command_queue queue, cl_mem memory, size_t offset) {
    float value;
    EXPECT(!clEnqueueReadBuffer(queue, memory, CL_TRUE, offset, sizeof value, &value, 0, NULL, NULL));
    return value;
}

static void test_host_buffer(lua_State *L) {
    cl_mem memory = new_buffer(CL_MEM_READ_WRITE), seen;
    size_t offset;
    cl_command_queue queue;
    set_shared(L, "a", memory, COUNT);
    RUN(L, "assert(cl.stats().live_bytes == 0) doubled = a * 2");
    write_float(own.queue, memory, 0, 10);
    RUN(L, "assert(a[1] == 10 and doubled[1] == 2) a:assign(a * 2) return a");
    EXPECT(read_float(own.queue, memory, 0) == 20 && read_float(own.queue, memory, 16) == 10);
    OK(L, clua_getmem(L, -1, &seen, &offset, &queue));
    EXPECT(seen == memory && offset == 0 && queue == own.queue);
    clReleaseMemObject(memory);
    RUN(L, "assert(a[2] == 4)");
}

static void test_overlap(lua_State *L) {
    cl_mem memory = new_buffer(CL_MEM_READ_WRITE);
    set_shared(L, "a", memory, COUNT);
    OK(L, clua_usequeue(L, own.queue));
    set_shared(L, "again", memory, COUNT);
    RUN(L, "assert(a.context == again.context) a:assign(a:flip()) assert(again[1] == 5 and again[5] == 1)"
           "a:assign(again:flip()) assert(a[1] == 1 and a[5] == 5)");
    clReleaseMemObject(memory);
}

/* The memory is the host's own, aligned as malloc would leave it, and the array stops short of its end. */
static void test_host_pointer(lua_State *L) {
    enum { LENGTH = 1001, SIZE = (LENGTH + 1) * sizeof(float) };
    static _Alignas(64) float values[4 + LENGTH + 1];
    cl_mem memory = clCreateBuffer(own.context, CL_MEM_USE_HOST_PTR, SIZE, values + 1, NULL);
    FAILS(L, clua_pushmem(L, memory, "float32", 0, NULL), "not aligned to 16 bytes");
    clReleaseMemObject(memory);

    memory = clCreateBuffer(own.context, CL_MEM_USE_HOST_PTR, SIZE, values + 4, NULL);
    set_shared(L, "a", memory, LENGTH);
    RUN(L, "a:fill(3) a:assign(a * 2) assert(a:sum() == 6006)");
    EXPECT(read_float(own.queue, memory, LENGTH * sizeof(float)) == 0);
    clReleaseMemObject(memory);
}

static void test_lent_array(lua_State *L) {
    cl_mem memory;
    size_t offset;
    RUN(L, "a = cl.array {1.0, 2, 3, 4, 5} * 2 earlier = a:eval() * 2 return a[{{2, 3}}]");
    OK(L, clua_getmem(L, -1, &memory, &offset, NULL));
    EXPECT(offset == 4 && read_float(own.queue, memory, offset) == 4);
    RUN(L, "later = a * 2");
    write_float(own.queue, memory, offset, 50);
    RUN(L, "assert(a[2] == 50 and earlier[2] == 8 and later[2] == 8) a:assign(a * 2)");
    EXPECT(read_float(own.queue, memory, offset) == 100);
}

static void test_refusals(lua_State *L) {
    cl_mem memory = new_buffer(CL_MEM_READ_ONLY), unused;
    size_t offset;
    FAILS(L, clua_pushmem(L, memory, "float32", 1, (int64_t[]){6}), "takes 24 bytes, and the cl_mem has 20");
    FAILS(L, clua_pushmem(L, NULL, "float32", 0, NULL), "clua_pushmem: memory is NULL");
    FAILS(L, clua_usequeue(L, NULL), "queue is NULL");
    set_shared(L, "a", memory, COUNT);
    FAILS(L, luaL_dostring(L, "a[1] = 0"), "read-only");
    RUN(L, "cl.use(cl.context()) return a:flip()");
    FAILS(L, clua_getmem(L, -1, &unused, &offset, NULL), "not contiguous");
    FAILS(L, clua_pushmem(L, memory, "float32", 0, NULL), "another OpenCL context");
    clReleaseMemObject(memory);

    cl_command_queue loose =
        clCreateCommandQueue(own.context, own.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    if (!loose) return;
    FAILS(L, clua_usequeue(L, loose), "in-order");
    clReleaseCommandQueue(loose);
}

int main(void) {
    void (*const tests[])(lua_State *) = {test_host_buffer, test_overlap, test_host_pointer, test_lent_array,
                                          test_refusals};
    own = open_opencl();
    for (size_t k = 0; k < sizeof tests / sizeof *tests; k++) {
        lua_State *L = open_state();
        OK(L, clua_usequeue(L, own.queue));
        tests[k](L);
        lua_close(L);
    }
    close_opencl(own);
    return 0;
}
